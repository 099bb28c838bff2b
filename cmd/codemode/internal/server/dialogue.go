package server

import (
	"context"
	"errors"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"codemode/proxy"
	"codemode/runtime"
)

// StatelessEra is the first protocol version in which a server cannot send a request of its own.
const StatelessEra = "2026-07-28"

// A dialogue is the way back to the client during one request.
type dialogue struct {
	// reports is nil unless the client asked for progress.
	reports chan proxy.Progress
	// ask is nil unless the client can show a question.
	ask func(context.Context, *mcp.ElicitParams) (*mcp.ElicitResult, error)
}

type dialogueKey struct{}

// optionsOf returns the settings that connect a run to the client of the request.
func optionsOf(ctx context.Context) (options runtime.Options) {
	d, _ := ctx.Value(dialogueKey{}).(dialogue)
	if options.Ask = d.ask; d.reports != nil {
		options.OnProgress = func(p proxy.Progress) {
			select {
			case d.reports <- p:
			default: // A client that is behind misses a report, and holds up nothing.
			}
		}
	}
	return options
}

// A turn is a request that may lead to questions, or that brings their answers.
type turn struct {
	method  string
	session *mcp.ServerSession
	// progressToken is nil unless the client wants progress.
	progressToken any
	capabilities  *mcp.ClientCapabilities
	stateless     bool
	state         string
	answers       mcp.InputResponseMap
	// asking makes the result that puts questions to the client.
	asking func(state string, questions mcp.InputRequestMap) mcp.Result
}

// turnOf returns nil for a request that cannot have questions.
func turnOf(method string, request mcp.Request) (t *turn) {
	switch req := request.(type) {
	case *mcp.CallToolRequest:
		if req.Params != nil {
			t = newTurn(method, req, req.Params.GetProgressToken(), req.Params.RequestState, req.Params.InputResponses)
			t.asking = func(state string, questions mcp.InputRequestMap) mcp.Result {
				return &mcp.CallToolResult{RequestState: state, InputRequests: questions}
			}
		}
	case *mcp.GetPromptRequest:
		t = newTurn(method, req, req.Params.GetProgressToken(), req.Params.RequestState, req.Params.InputResponses)
		t.asking = func(state string, questions mcp.InputRequestMap) mcp.Result {
			return &mcp.GetPromptResult{RequestState: state, InputRequests: questions}
		}
	case *mcp.ReadResourceRequest:
		t = newTurn(method, req, req.Params.GetProgressToken(), req.Params.RequestState, req.Params.InputResponses)
		t.asking = func(state string, questions mcp.InputRequestMap) mcp.Result {
			return &mcp.ReadResourceResult{Cacheable: private, RequestState: state, InputRequests: questions}
		}
	}
	return t
}

func newTurn[P mcp.Params](method string, req *mcp.ServerRequest[P], progressToken any, state string, answers mcp.InputResponseMap) *turn {
	return &turn{
		method: method, session: req.Session, progressToken: progressToken, state: state, answers: answers,
		capabilities: req.ClientCapabilities(), stateless: req.ProtocolVersion() >= StatelessEra,
	}
}

// converse lets each tool call, prompt and read of a resource report progress and ask questions, in the manner of the client's protocol.
func (s *Server) converse(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
		t := turnOf(method, request)
		if t == nil {
			return next(ctx, method, request)
		}
		if t.state != "" {
			return s.parked.continueWith(ctx, t)
		}
		var d dialogue
		if t.progressToken != nil {
			d.reports = make(chan proxy.Progress, 64)
		}
		work := func(ctx context.Context, d dialogue) (mcp.Result, error) {
			return next(context.WithValue(ctx, dialogueKey{}, d), method, request)
		}
		if t.capabilities != nil && t.capabilities.Elicitation != nil {
			if t.stateless {
				return s.parked.begin(ctx, t, d, work)
			}
			d.ask = askDirectly(ctx, t.session)
		}
		defer reportTo(ctx, t, d.reports)()
		return work(ctx, d)
	}
}

// reportTo sends progress to the client of t, if it wants any, until stop is called.
func reportTo(ctx context.Context, t *turn, reports <-chan proxy.Progress) (stop func()) {
	if t.progressToken != nil {
		return report(ctx, t.session, t.progressToken, reports).stop
	}
	return func() {}
}

// askDirectly sends questions as a part of the request that call belongs to, which is how HTTP routes them.
func askDirectly(call context.Context, session *mcp.ServerSession) func(context.Context, *mcp.ElicitParams) (*mcp.ElicitResult, error) {
	return func(asker context.Context, question *mcp.ElicitParams) (*mcp.ElicitResult, error) {
		ctx, cancel := context.WithTimeoutCause(call, answerWithin, errUnanswered)
		defer cancel()
		defer context.AfterFunc(asker, cancel)()
		answer, err := session.Elicit(ctx, question)
		if errors.Is(context.Cause(ctx), errUnanswered) {
			return nil, errUnanswered
		}
		return answer, err
	}
}
