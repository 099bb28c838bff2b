package proxy

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/go-json-experiment/json/jsontext"

	"codemode/proxy/catalog"
	"codemode/store/config"
)

// An Upstream is one configured server. It starts on first use, and again after it is lost.
// Every error from its methods is an *Error.
type Upstream struct {
	Config config.Server
	pool   *Pool
	memory memory

	mu      sync.Mutex
	current *start
}

// A start is one attempt to bring the server up, shared by all who wait for it.
type start struct {
	done    chan struct{}
	session *session
	err     error
}

// over reports whether the attempt failed, or its session has since ended.
func (s *start) over() bool {
	select {
	case <-s.done:
		return s.err != nil || !s.session.alive()
	default:
		return false
	}
}

// A Call is one use of a tool.
type Call struct {
	// Tool is the exact name.
	Tool string
	Args jsontext.Value
	// OnSent, when set, is called once the request is on its way, so that a caller can keep calls in order.
	OnSent func()
}

// Freshness says how current a catalogue must be.
type Freshness int

const (
	// Cached takes the last one known rather than start the server.
	Cached Freshness = iota
	// Live is the running server's.
	Live
	// Refetched asks the running server again, since not all tell of their changes.
	Refetched
)

// Catalog returns the server's tools.
func (u *Upstream) Catalog(ctx context.Context, freshness Freshness) (*catalog.Catalog, error) {
	if freshness == Cached && u.Config.Problem == nil && u.State() != Running {
		if tools := u.memory.recall(ctx); tools != nil {
			return tools, nil
		}
	}
	s, err := u.session(ctx)
	if err != nil {
		return nil, err
	}
	if freshness == Refetched {
		s.forgetTools()
	}
	return s.catalog(ctx)
}

// Reads reports whether a tool only reads, by its own word or by the config's.
func (u *Upstream) Reads(tool *catalog.Tool) bool {
	return tool.ReadOnly || u.Config.ReadOnly.Match(tool.Name)
}

// Call calls a tool, and returns the MCP result as it came.
func (u *Upstream) Call(ctx context.Context, call Call) (jsontext.Value, error) {
	s, err := u.session(ctx)
	if err != nil {
		return nil, err
	}
	bounded := ctx
	if limit := u.Config.Timeout; limit > 0 {
		var cancel context.CancelFunc
		bounded, cancel = context.WithTimeoutCause(ctx, limit.Duration(), fmt.Errorf("it did not answer within its timeoutMs of %d", limit))
		defer cancel()
	}
	result, err := s.call(bounded, call)
	if failure, ok := errors.AsType[*Error](err); ok && failure.Fault == Abandoned && ctx.Err() == nil {
		failure.Fault = TimedOut
	}
	return result, err
}

// session returns the live session. A caller who gives up does not stop the start for the others.
func (u *Upstream) session(ctx context.Context) (*session, error) {
	if u.Config.Problem != nil {
		return nil, &Error{Err: fmt.Errorf("its entry in the config is wrong: %w", u.Config.Problem)}
	}
	u.mu.Lock()
	if u.current == nil || u.current.over() {
		u.current = u.begin()
	}
	attempt := u.current
	u.mu.Unlock()
	select {
	case <-attempt.done:
		return attempt.session, attempt.err
	case <-ctx.Done():
		return nil, &Error{Fault: Abandoned, Err: context.Cause(ctx)}
	}
}

func (u *Upstream) begin() *start {
	attempt := &start{done: make(chan struct{})}
	u.pool.running.Go(func() {
		s, err := u.launch(u.pool.life)
		if err != nil {
			attempt.err = &Error{Err: fmt.Errorf("it could not start: %w", err)}
			close(attempt.done)
			return
		}
		attempt.session = s
		close(attempt.done)
		select {
		case <-s.ended:
		case <-u.pool.life.Done():
		}
		s.stop()
	})
	return attempt
}

// A State says whether a server is running.
type State string

// The states.
const (
	Idle     State = "idle"
	Starting State = "starting"
	Running  State = "running"
)

// State returns the server's state.
func (u *Upstream) State() State {
	u.mu.Lock()
	defer u.mu.Unlock()
	if u.current == nil || u.current.over() {
		return Idle
	}
	select {
	case <-u.current.done:
		return Running
	default:
		return Starting
	}
}
