package server

import (
	"context"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"codemode/runtime/script"
)

// A Drain follows the tool calls of any number of servers, so that a process can end after them.
type Drain struct {
	aborted context.Context
	abort   context.CancelFunc

	mu      sync.RWMutex
	closing bool
	calls   sync.WaitGroup
}

// NewDrain returns a drain that lets calls in.
func NewDrain() *Drain {
	d := new(Drain)
	d.aborted, d.abort = context.WithCancel(context.Background())
	return d
}

var errClosing = script.Errorf(script.Cancelled, "codemode is shutting down")

// Enter admits some work, which must end with the context returned and then call leave. Once closing, it admits none.
func (d *Drain) Enter(ctx context.Context) (_ context.Context, leave func(), err error) {
	d.mu.RLock()
	defer d.mu.RUnlock()
	if d.closing {
		return nil, nil, errClosing.WithHint("Nothing was done. Try again.")
	}
	d.calls.Add(1)
	ctx, cancel := context.WithCancelCause(ctx)
	stop := context.AfterFunc(d.aborted, func() { cancel(errClosing) })
	return ctx, func() {
		stop()
		cancel(nil)
		d.calls.Done()
	}, nil
}

// Closing reports whether Close has been called.
func (d *Drain) Closing() bool {
	d.mu.RLock()
	defer d.mu.RUnlock()
	return d.closing
}

// Close refuses new calls, gives those in flight some time, cancels the rest, and returns when all have ended.
func (d *Drain) Close(grace time.Duration) {
	d.mu.Lock()
	d.closing = true
	d.mu.Unlock()
	defer time.AfterFunc(grace, d.abort).Stop()
	d.calls.Wait()
}

func (s *Server) followCalls(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, req mcp.Request) (mcp.Result, error) {
		call, isCall := req.(*mcp.CallToolRequest)
		if !isCall {
			return next(ctx, method, req)
		}
		ctx, leave, err := s.drain.Enter(ctx)
		if err != nil {
			return s.failed(err, ""), nil
		}
		defer leave()
		return next(withTraceParent(ctx, call), method, req)
	}
}
