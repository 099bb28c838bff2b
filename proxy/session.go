package proxy

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"codemode/proxy/catalog"
	"codemode/proxy/stdio"
	"codemode/typesgen/rawjson"
)

// A session is one life of a server: from the handshake until it is stopped or lost.
type session struct {
	client *mcp.ClientSession
	child  *stdio.Child
	ended  chan struct{}
	// end marks the session as lost, so that the next caller starts another. It may be called twice.
	end func()

	memory  *memory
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
		return true
	}
}

func (s *session) stop() { s.child.Stop() }

// request makes one request through send, and returns its raw result.
func (s *session) request(ctx context.Context, onSent func(), send func(context.Context) error) (jsontext.Value, error) {
	e := &exchange{onSent: onSent}
	err := send(e.attach(ctx))
	result, sent := e.outcome()
	if result != nil {
		return result, nil
	}
	if s.child.Conn.Closed() {
		s.end()
	}
	failure := &Error{Sent: sent, Err: err}
	tooLarge, _ := errors.AsType[*stdio.TooLargeError](err)
	refusal, _ := errors.AsType[*jsonrpc.Error](err)
	switch {
	case tooLarge != nil:
		failure.Fault, failure.Err = TooLarge, tooLarge
	case errors.Is(err, stdio.ErrMalformed):
		failure.Fault = Garbled
	case ctx.Err() != nil:
		failure.Fault, failure.Err = Abandoned, context.Cause(ctx)
	case refusal != nil && sent && !errors.Is(err, mcp.ErrConnectionClosed):
		failure.Fault, failure.Err = Refused, describeRefusal(refusal)
	default:
		failure.Err = s.child.Postmortem(err)
		s.end()
	}
	return nil, failure
}

func describeRefusal(refusal *jsonrpc.Error) error {
	if len(refusal.Data) > 0 {
		return fmt.Errorf("%w %s", refusal, refusal.Data)
	}
	return refusal
}

func (s *session) call(ctx context.Context, call Call) (jsontext.Value, error) {
	return s.request(ctx, call.OnSent, func(ctx context.Context) error {
		_, err := s.client.CallTool(ctx, &mcp.CallToolParams{Name: call.Tool, Arguments: call.Args})
		return err
	})
}

func (s *session) forgetTools() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.tools = nil
	s.changes++
}

func (s *session) knownTools() (*catalog.Catalog, int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.tools, s.changes
}

// catalog returns the tools, fetching them once however many callers wait.
func (s *session) catalog(ctx context.Context) (*catalog.Catalog, error) {
	select {
	case s.listing <- struct{}{}:
		defer func() { <-s.listing }()
	case <-ctx.Done():
		return nil, &Error{Fault: Abandoned, Err: context.Cause(ctx)}
	}
	tools, changes := s.knownTools()
	if tools != nil {
		return tools, nil
	}
	tools, err := s.listTools(ctx)
	if err != nil {
		return nil, err
	}
	tools, _ = s.memory.keep(ctx, tools)
	s.mu.Lock()
	defer s.mu.Unlock()
	if changes == s.changes {
		s.tools = tools
	}
	return tools, nil
}

func (s *session) listTools(ctx context.Context) (*catalog.Catalog, error) {
	var tools []*catalog.Tool
	seen := map[string]bool{}
	for cursor := ""; !seen[cursor]; {
		seen[cursor] = true
		page, err := s.request(ctx, nil, func(ctx context.Context) error {
			_, err := s.client.ListTools(ctx, &mcp.ListToolsParams{Cursor: cursor})
			return err
		})
		if refusal, ok := errors.AsType[*jsonrpc.Error](err); ok && refusal.Code == jsonrpc.CodeMethodNotFound {
			break
		}
		if err != nil {
			return nil, err
		}
		tools = append(tools, catalog.ParseTools(rawjson.View(page).Get("tools"))...)
		cursor = rawjson.View(page).Get("nextCursor").String()
	}
	return catalog.New(s.client.InitializeResult().Instructions, tools), nil
}
