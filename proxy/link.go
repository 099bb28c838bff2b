package proxy

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"golang.org/x/time/rate"
)

const (
	// startTimeout allows for a package manager that downloads the server first.
	startTimeout = 2 * time.Minute

	// handshakeEra is the last protocol version that begins with initialize.
	handshakeEra = "2025-11-25"
	// latestEra lets the SDK choose.
	latestEra = ""
)

// A link is the way to a server, for the life of one session. It serves the [exchange] of each request.
type link interface {
	mcp.Transport
	// diagnose classes a failure of the SDK's. It is not asked about a request whose context has ended.
	diagnose(err error, sent bool) *Error
	// broken reports whether the link has become useless, although the SDK may not know it yet.
	broken() bool
	// close releases the link, and returns when nothing of it is left. It may be called twice.
	close()
}

// open starts or dials the server.
func (u *Upstream) open(ctx context.Context) (*session, *Error) {
	ctx, cancel := context.WithTimeoutCause(ctx, startTimeout, fmt.Errorf("it did not answer within %s", startTimeout))
	defer cancel()
	open, verb := u.launch, "start"
	if u.Config.URL != "" {
		open, verb = u.dial, "be reached"
	}
	s, failure := open(ctx)
	switch {
	case failure == nil:
		return s, nil
	case failure.Fault == NeedsLogin:
		return nil, &Error{Fault: NeedsLogin, Err: failure.Err}
	}
	return nil, &Error{Err: fmt.Errorf("it could not %s: %w", verb, failure.Err)}
}

// handshake opens a session over a link, and closes the link if it cannot.
func (u *Upstream) handshake(ctx context.Context, l link, era string) (*session, *Error) {
	s := &session{upstream: u, link: l, ended: make(chan struct{}), listing: make(chan struct{}, 1), refetches: rate.NewLimiter(1, 5)}
	s.end = sync.OnceFunc(func() { close(s.ended) })
	client := mcp.NewClient(&mcp.Implementation{Name: "codemode", Version: u.pool.options.Version}, &mcp.ClientOptions{
		Capabilities: &mcp.ClientCapabilities{
			Elicitation: &mcp.ElicitationCapabilities{Form: &mcp.FormElicitationCapabilities{}, URL: &mcp.URLElicitationCapabilities{}},
		},
		ToolListChangedHandler:      func(context.Context, *mcp.ToolListChangedRequest) { s.toolsChanged() },
		ProgressNotificationHandler: s.audience.progress,
		ElicitationHandler:          s.audience.elicit,
	})
	var err error
	if s.client, err = client.Connect(ctx, l, &mcp.ClientSessionOptions{ProtocolVersion: era}); err != nil {
		defer l.close()
		if ctx.Err() != nil {
			err = context.Cause(ctx)
		}
		return nil, l.diagnose(err, true)
	}
	go func() {
		_ = s.client.Wait()
		s.end()
	}()
	return s, nil
}

// refusalIn returns the JSON-RPC error that a server answered with, if err is one.
func refusalIn(err error) *Error {
	refusal, ok := errors.AsType[*jsonrpc.Error](err)
	if !ok || errors.Is(err, mcp.ErrConnectionClosed) {
		return nil
	}
	failure := &Error{Fault: Refused, Sent: true, Err: refusal}
	if len(refusal.Data) > 0 {
		failure.Err = fmt.Errorf("%w %s", refusal, refusal.Data)
	}
	// A bridge such as mcp-remote passes on that it has lost the answer of the server behind it.
	if isTransportCode(refusal.Code) && lostAnswer.MatchString(refusal.Message) {
		failure.Fault = TimedOut
	}
	return failure
}

var lostAnswer = regexp.MustCompile(`(?i)(request timed out|timeout exceeded|connection closed)$`)

// isTransportCode reports whether a code is one that the TypeScript SDK gives to a transport's own failures.
func isTransportCode(code int64) bool { return code == -32000 || code == -32001 }
