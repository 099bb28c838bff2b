package proxy

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"
	"golang.org/x/time/rate"

	"codemode/proxy/answer"
	"codemode/proxy/catalog"
	"codemode/typesgen/rawjson"
)

// A session is one life of a server: from the handshake until it is stopped or lost.
type session struct {
	upstream *Upstream
	link     link
	client   *mcp.ClientSession
	audience audience
	ended    chan struct{}
	// end makes the next caller start another session. It may be called twice.
	end func()
	// called means that a tool has run, so the server may hold state that someone would miss.
	called atomic.Bool
	// mourned means that the breaker has been told of the session's loss.
	mourned atomic.Bool

	refetches  *rate.Limiter
	refetchDue atomic.Bool

	listing chan struct{} // held while the tools are fetched
	mu      sync.Mutex
	tools   *catalog.Catalog // nil when not fetched, or out of date
	changes int              // counts list_changed, so that a fetch can tell that it was overtaken
}

func (s *session) alive() bool {
	select {
	case <-s.ended:
		return false
	default:
		return !s.link.broken()
	}
}

// request makes one request through send, and returns its raw result.
func (s *session) request(ctx context.Context, e *exchange, send func(context.Context) error) (*answer.Result, *Error) {
	err := send(e.attach(ctx))
	if e.forget != nil {
		e.forget()
	}
	result, sent := e.outcome()
	var failure *Error
	switch {
	case result != nil:
		return result, nil
	case err == nil:
		failure = &Error{Fault: Garbled, Sent: sent, Err: errors.New("its answer held no result")}
	case ctx.Err() != nil:
		failure = &Error{Fault: Abandoned, Sent: sent, Err: context.Cause(ctx)}
	case e.failure.Load() != nil:
		failure = s.link.diagnose(e.failure.Load(), sent)
	default:
		failure = s.link.diagnose(err, sent)
	}
	if s.link.broken() {
		s.end()
	}
	return nil, failure
}

// pages gathers the items under key from every page of a list. A server without the method has none.
func (s *session) pages(ctx context.Context, key string, send func(ctx context.Context, cursor string) error) (items []gjson.Result, _ *Error) {
	const mostPages = 10_000
	seen, room := map[string]bool{}, s.upstream.pool.options.MessageBytes
	for cursor := ""; !seen[cursor]; {
		if seen[cursor] = true; len(seen) > mostPages {
			return nil, &Error{Fault: TooLarge, Err: fmt.Errorf("its list of %s goes on past %d pages", key, mostPages)}
		}
		page, failure := s.request(ctx, new(exchange), func(ctx context.Context) error { return send(ctx, cursor) })
		if failure != nil {
			if refusal, ok := errors.AsType[*jsonrpc.Error](failure); ok && refusal.Code == jsonrpc.CodeMethodNotFound {
				break
			}
			return nil, failure
		}
		if room -= len(page.Whole); room < 0 {
			return nil, &Error{Fault: TooLarge, Err: fmt.Errorf("its list of %s goes on past %d bytes (limits.messageBytes)", key, s.upstream.pool.options.MessageBytes)}
		}
		items = append(items, rawjson.View(page.Whole).Get(key).Array()...)
		cursor = rawjson.View(page.Whole).Get("nextCursor").String()
	}
	return items, nil
}

func (s *session) forgetTools() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.tools = nil
	s.changes++
}

// toolsChanged fetches the tools again, on the side: a notification's handler holds up the connection.
// Some servers announce a change at every listing, so the fetches are spaced.
func (s *session) toolsChanged() {
	s.forgetTools()
	if !s.refetchDue.Swap(true) {
		time.AfterFunc(s.refetches.Reserve().Delay(), func() {
			if s.refetchDue.Store(false); s.alive() {
				_, _ = s.upstream.Catalog(s.upstream.pool.life, Cached)
			}
		})
	}
}

func (s *session) knownTools() (*catalog.Catalog, int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.tools, s.changes
}

// catalog returns the tools, fetching them once however many callers wait.
func (s *session) catalog(ctx context.Context) (*catalog.Catalog, *Error) {
	select {
	case s.listing <- struct{}{}:
		defer func() { <-s.listing }()
	case <-ctx.Done():
		return nil, abandoned(ctx)
	}
	tools, changes := s.knownTools()
	if tools != nil {
		return tools, nil
	}
	entries, failure := s.listTools(ctx)
	if failure != nil {
		return nil, failure
	}
	tools, changed := s.upstream.memory.keep(ctx, catalog.New(s.client.InitializeResult().Instructions, catalog.ParseTools(entries)))
	s.mu.Lock()
	if changes == s.changes {
		s.tools = tools
	}
	s.mu.Unlock()
	if changed {
		s.upstream.pool.announce()
	}
	return tools, nil
}
