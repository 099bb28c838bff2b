package proxy

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"sync"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"golang.org/x/sync/semaphore"

	"codemode/store/config"
)

// dial connects to a remote server. With no type given, one that turns streamable HTTP away is tried as SSE.
func (u *Upstream) dial(ctx context.Context) (*session, *Error) {
	if u.Config.Type == config.SSE {
		return u.dialAs(ctx, config.SSE, handshakeEra)
	}
	s, failure := u.dialAs(ctx, config.HTTP, latestEra)
	if failure == nil || u.Config.Type != "" || !failure.Sent || failure.Fault != Refused && failure.Fault != Garbled {
		return s, failure
	}
	s, second := u.dialAs(ctx, config.SSE, handshakeEra)
	if second == nil || second.Fault == NeedsLogin {
		return s, second
	}
	if second.Error() != failure.Error() {
		failure.Err = fmt.Errorf("%w; tried as SSE, %w", failure.Err, second.Err)
	}
	return nil, failure
}

func (u *Upstream) dialAs(ctx context.Context, transport config.Transport, era string) (*session, *Error) {
	c, err := u.newCourier()
	if err != nil {
		return nil, &Error{Err: err}
	}
	l := &remoteLink{courier: c, legacy: transport == config.SSE, limit: u.pool.options.MessageBytes, underway: semaphore.NewWeighted(everyRequest)}
	l.life, l.end = context.WithCancel(context.Background())
	s, failure := u.handshake(ctx, l, era)
	if first := l.undiscovered.Load(); failure != nil && failure.Fault != NeedsLogin && first != nil && !first.Sent {
		// The SDK went on to initialize, which a server of the newer era refuses for a reason beside the point.
		return nil, first
	}
	return s, failure
}

// A remoteLink leads to a server over HTTP. It is the SDK's RoundTripper too, and so sees each request and its answer.
type remoteLink struct {
	courier *courier
	// legacy means the SSE transport, whose answers all come on one stream.
	legacy bool
	limit  int

	connection mcp.Connection
	life       context.Context // every request ends with it
	end        context.CancelFunc
	underway   *semaphore.Weighted // one for each request whose status has yet to come
	listening  sync.RWMutex        // shared by the streams being followed, and taken for good by close
	loss       atomic.Pointer[Error]
	// undiscovered is why server/discover failed.
	undiscovered atomic.Pointer[Error]
	closing      sync.Once
}

const (
	everyRequest = 1 << 30
	// farewell bounds each wait that closing a link involves.
	farewell = time.Second
)

func (l *remoteLink) Connect(ctx context.Context) (_ mcp.Connection, err error) {
	client, endpoint := &http.Client{Transport: l}, l.courier.server.URL
	// Events are bounded before the SDK sees them.
	var transport mcp.Transport = &mcp.StreamableClientTransport{Endpoint: endpoint, HTTPClient: client, MaxEventSize: -1}
	if l.legacy {
		transport = legacyTransport{transport: &mcp.SSEClientTransport{Endpoint: endpoint, HTTPClient: client, MaxEventSize: -1}}
	}
	l.connection, err = transport.Connect(ctx)
	return l.connection, err
}

func (l *remoteLink) diagnose(err error, sent bool) *Error {
	if failure, ok := errors.AsType[*Error](err); ok {
		return &Error{Fault: failure.Fault, Sent: sent && failure.Sent, Err: failure.Err, isolated: failure.isolated && !l.broken()}
	}
	if request, ok := errors.AsType[*url.Error](err); ok {
		// Its text would show the whole URL.
		return &Error{Sent: sent, Err: request.Err, isolated: true}
	}
	if refusal := refusalIn(err); refusal != nil && sent {
		return refusal
	}
	if loss := l.loss.Load(); loss != nil {
		return &Error{Fault: loss.Fault, Sent: sent, Err: loss.Err}
	}
	return &Error{Sent: sent, Err: err}
}

// lose records that the session is over, and returns the cause.
func (l *remoteLink) lose(cause *Error) *Error {
	l.loss.CompareAndSwap(nil, cause)
	return cause
}

func (l *remoteLink) broken() bool { return l.loss.Load() != nil }

func (l *remoteLink) close() {
	l.closing.Do(func() {
		grace, cancel := context.WithTimeout(context.Background(), farewell)
		defer cancel()
		defer context.AfterFunc(grace, l.end)()
		if l.broken() {
			// Others are about to be told that the session is unknown, which makes them safe to send again.
			_ = l.underway.Acquire(grace, everyRequest)
			l.end()
		}
		if l.connection != nil {
			_ = l.connection.Close()
		}
		l.end()
		l.listening.Lock()
		l.courier.transport.CloseIdleConnections()
	})
}

// A legacyTransport taps the SSE transport, and keeps one failed request from ending the session.
type legacyTransport struct {
	*tap
	transport mcp.Transport
}

func (t legacyTransport) Connect(ctx context.Context) (mcp.Connection, error) {
	t.tap = &tap{transport: t.transport}
	if _, err := t.tap.Connect(ctx); err != nil {
		return nil, err
	}
	return t, nil
}

// errRejected is how the SDK knows a failed write that leaves the connection sound.
var errRejected = &jsonrpc.Error{Code: -32005, Message: "rejected by transport"}

func (t legacyTransport) Write(ctx context.Context, message jsonrpc.Message) error {
	err := t.tap.Write(ctx, message)
	if _, ours := errors.AsType[*Error](err); !ours {
		return err
	}
	if request, ok := message.(*jsonrpc.Request); ok {
		t.waiting.Delete(request.ID)
	}
	return errors.Join(err, errRejected)
}
