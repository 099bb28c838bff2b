package proxy

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"codemode/proxy/answer"
)

// An exchange follows one request past the SDK, by way of its context. The SDK would decode
// the result, which loses key order and fails on anything new; the exchange takes it raw instead.
type exchange struct {
	onSent   func()
	passedOn <-chan struct{}
	// forget is set by a link that waits for the response, which may never come. Only the requester touches it.
	forget func()
	// failure is set by a link that cannot pass the cause through the SDK.
	failure atomic.Pointer[Error]

	mu     sync.Mutex
	sent   bool
	result *answer.Result
	call   httpCall // the latest round, over HTTP
}

type exchangeKey struct{}

func (e *exchange) attach(ctx context.Context) context.Context {
	return context.WithValue(ctx, exchangeKey{}, e)
}

func exchangeOf(ctx context.Context) *exchange {
	e, _ := ctx.Value(exchangeKey{}).(*exchange)
	return e
}

// markSent records that the server may have the request.
func (e *exchange) markSent() {
	if e.setSent(true); e.onSent != nil {
		e.onSent()
	}
}

// take keeps a result, and returns what the SDK should see in its place.
// A request for input is the SDK's to answer, and passes through.
func (e *exchange) take(result *answer.Result) []byte {
	if result.AsksInput {
		return result.Whole
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	e.result = result
	return []byte("{}")
}

func (e *exchange) outcome() (result *answer.Result, sent bool) {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.result, e.sent
}

// claim reports whether a call is the exchange's own. The SDK may make others under the same context.
func (e *exchange) claim(call httpCall) bool {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.call.method != "" && e.call.method != call.method {
		return false
	}
	e.call = httpCall{id: call.id, method: call.method, exchange: e}
	return true
}

func (e *exchange) claimed() httpCall {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.call
}

func (e *exchange) setSent(sent bool) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.sent = sent
}

func (e *exchange) fail(failure *Error) { e.failure.Store(failure) }

// A tap is a transport that serves the exchanges of the requests that pass through it.
type tap struct {
	mcp.Connection
	transport mcp.Transport
	waiting   sync.Map // jsonrpc.ID to *exchange
	// bulky is the passedOn of the last message, if that was a large result.
	bulky <-chan struct{}
}

// After a result of bulkyBytes, a tap reads no more until the result has been passed on, or for longestPause.
// A server could otherwise fill this process faster than a script takes the results.
const (
	bulkyBytes   = 512 << 10
	longestPause = time.Second
)

func (t *tap) Connect(ctx context.Context) (_ mcp.Connection, err error) {
	t.Connection, err = t.transport.Connect(ctx)
	return t, err
}

func (t *tap) Write(ctx context.Context, message jsonrpc.Message) error {
	request, _ := message.(*jsonrpc.Request)
	e := exchangeOf(ctx)
	if e == nil || request == nil || !request.IsCall() {
		return t.Connection.Write(ctx, message)
	}
	t.waiting.Store(request.ID, e)
	e.forget = func() { t.waiting.Delete(request.ID) }
	err := t.Connection.Write(ctx, message)
	if err == nil {
		e.markSent()
	}
	return err
}

func (t *tap) Read(ctx context.Context) (jsonrpc.Message, error) {
	if t.bulky != nil {
		select {
		case <-t.bulky:
		case <-time.After(longestPause):
		}
		t.bulky = nil
	}
	message, err := t.Connection.Read(ctx)
	if response, ok := message.(*jsonrpc.Response); ok {
		if e, ok := t.waiting.LoadAndDelete(response.ID); ok && response.Error == nil {
			result, split := response.Extra.(*answer.Result)
			if !split {
				// The SDK's transport has validated it.
				result, _ = answer.Parse(response.Result)
			}
			if len(result.Whole) >= bulkyBytes && !result.AsksInput {
				t.bulky = e.(*exchange).passedOn
			}
			response.Result = e.(*exchange).take(result)
		}
	}
	return message, err
}
