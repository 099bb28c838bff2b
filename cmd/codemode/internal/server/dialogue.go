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

// A dialogue is the way back to the client during one tool call.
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

// converse lets each tool call report progress and ask questions, in the manner of the client's protocol.
func (s *Server) converse(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
		req, isCall := request.(*mcp.CallToolRequest)
		if !isCall || req.Params == nil {
			return next(ctx, method, request)
		}
		if req.Params.RequestState != "" {
			return s.parked.continueWith(ctx, req)
		}
		var d dialogue
		if req.Params.GetProgressToken() != nil {
			d.reports = make(chan proxy.Progress, 64)
		}
		work := func(ctx context.Context, d dialogue) (mcp.Result, error) {
			return next(context.WithValue(ctx, dialogueKey{}, d), method, request)
		}
		if capabilities := req.ClientCapabilities(); capabilities != nil && capabilities.Elicitation != nil {
			if req.ProtocolVersion() >= StatelessEra {
				return s.parked.begin(ctx, req, d, work)
			}
			d.ask = askDirectly(ctx, req.Session)
		}
		defer reportTo(ctx, req, d.reports)()
		return work(ctx, d)
	}
}

// reportTo sends progress to the client of req, if it wants any, until stop is called.
func reportTo(ctx context.Context, req *mcp.CallToolRequest, reports <-chan proxy.Progress) (stop func()) {
	if token := req.Params.GetProgressToken(); token != nil {
		return report(ctx, req.Session, token, reports).stop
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
