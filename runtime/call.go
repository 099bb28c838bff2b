package runtime

import (
	"context"
	"encoding/json/jsontext"
	"fmt"

	"codemode/runtime/render"
	"codemode/runtime/script"
	"codemode/store"
)

// A Call is one tool call, made without a script.
type Call struct {
	Server, Tool string
	Args         jsontext.Value
	// ShownOnly refuses a tool that the config hides from the model.
	ShownOnly bool
}

// Call calls one tool, of an upstream or a saved one.
func (rt *Runtime) Call(ctx context.Context, call Call, options Options) *render.Report {
	// A script cannot write a key twice, but a client can, and servers differ on which one counts.
	ambiguous := len(call.Args) > 0 && !call.Args.IsValid(jsontext.AllowInvalidUTF8(true))
	if !ambiguous {
		rt.readIntent(ctx, &call, &options)
	}
	body := func(ctx context.Context, r *run) (jsontext.Value, error) {
		if ambiguous {
			return nil, script.Errorf(script.InvalidArguments, "the arguments give one key twice")
		}
		return r.call(ctx, call)
	}
	return rt.conduct(ctx, job{kind: "call", title: render.Prefix(call.Server+"."+call.Tool, titleBytes), params: call.Args, body: body}, options)
}

func (r *run) call(ctx context.Context, call Call) (jsontext.Value, error) {
	caller := r.gate.Caller(ctx, func(ctx context.Context, tool *store.Tool, args jsontext.Value) (jsontext.Value, error) {
		r.report.Source = tool.Code
		return r.execute(ctx, savedScript(tool, args), placeOf(tool, args, 1))
	})
	defer caller.Close()
	caller.ShownOnly = call.ShownOnly
	result, err := caller.Call(script.Call{Server: call.Server, Tool: call.Tool, Args: call.Args})
	if result != nil {
		r.report.Blocks = result.Content()
	}
	if err != nil {
		return nil, err
	}
	switch what := result.Dropped(); {
	case what == "":
	case r.options.Uncut:
		r.gate.Warn(fmt.Sprintf("This is the structuredContent, but the result also held %s; in a script, .raw(…) gives all of it.", what))
	default:
		// The value is what is stashed if the blocks are too large to show.
		return result.In(script.Flat), nil
	}
	return result.In(script.Unwrapped), nil
}
