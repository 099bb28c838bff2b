package runtime

import (
	"context"
	"fmt"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"codemode/proxy"
	"codemode/runtime/gate"
	"codemode/runtime/render"
	"codemode/store"
)

// client is the way back to whoever asked for the run. What goes that way is masked.
func (r *run) client() (client proxy.Listener) {
	if r.options.OnProgress != nil {
		client.Progress = func(p proxy.Progress) {
			const longest = 1000
			p.Message = render.Clip(r.Mask.Text(p.Message), longest)
			r.options.OnProgress(p)
		}
	}
	if r.options.Ask != nil {
		client.Ask = func(ctx context.Context, question *mcp.ElicitParams) (*mcp.ElicitResult, error) {
			hidden := *question
			hidden.Meta, hidden.Message = nil, r.Mask.Text(question.Message)
			return r.options.Ask(ctx, &hidden)
		}
	}
	return client
}

const consentForm = `{"type":"object","properties":{"all":{"type":"boolean","title":"Also allow the later calls of the same tools in this run","default":false}}}`

// approver asks for consent as a server asks a question.
func (r *run) approver() gate.Approver {
	if r.options.Ask == nil {
		return nil
	}
	return func(ctx context.Context, calls []store.Approval) (gate.Consent, error) {
		answer, err := r.options.Ask(ctx, &mcp.ElicitParams{
			Mode:            "form",
			Message:         fmt.Sprintf("Allow %s?\n\n%s", render.Count(len(calls), "call"), render.Calls(calls, r.Mask)),
			RequestedSchema: jsontext.Value(consentForm),
		})
		if err != nil {
			return gate.Consent{}, err
		}
		return gate.Consent{Given: answer.Action == "accept", ToAll: answer.Content["all"] == true}, nil
	}
}
