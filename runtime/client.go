package runtime

import (
	"context"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"fmt"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"codemode/proxy"
	"codemode/runtime/gate"
	"codemode/runtime/render"
	"codemode/store"
	"codemode/typesgen/rawjson"
)

// Listener is the way back to whoever made a request. What goes that way is masked.
func (rt *Runtime) Listener(options Options) (client proxy.Listener) {
	client.User = rt.Account.Owner()
	if options.OnProgress != nil {
		client.Progress = func(p proxy.Progress) {
			const longest = 1000
			p.Message = render.Clip(rt.Mask.Text(p.Message), longest)
			options.OnProgress(p)
		}
	}
	if options.Ask != nil {
		client.Ask = func(ctx context.Context, question *mcp.ElicitParams) (*mcp.ElicitResult, error) {
			hidden := *question
			hidden.Meta, hidden.Message = nil, rt.Mask.Text(question.Message)
			if form, err := json.Marshal(question.RequestedSchema, rawjson.Lenient); err == nil && question.RequestedSchema != nil {
				hidden.RequestedSchema = rt.Mask.JSON(form)
			}
			return options.Ask(ctx, &hidden)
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
