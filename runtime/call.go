package runtime

import (
	"context"
	"fmt"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"codemode/proxy"
	"codemode/runtime/render"
	"codemode/runtime/script"
	"codemode/store"
	"codemode/typesgen/rawjson"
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
		rt.liftOptions(ctx, &call, &options)
	}
	body := func(ctx context.Context, r *run) (jsontext.Value, error) {
		if ambiguous {
			return nil, script.Errorf(script.InvalidArguments, "the arguments give one key twice")
		}
		return r.call(ctx, call)
	}
	return rt.conduct(ctx, job{kind: "call", title: render.Prefix(call.Server+"."+call.Tool, titleBytes), params: call.Args, body: body}, options)
}

// liftOptions takes resume and dry_run from among the arguments, where a listed tool's caller has to put them,
// unless the tool declares them. Passed on, they would be ignored, and writes made that were not meant to be.
func (rt *Runtime) liftOptions(ctx context.Context, call *Call, options *Options) {
	args := rawjson.View(call.Args)
	resume, dryRun := isID(args.Get("resume").Str), args.Get("dry_run").Type == gjson.True
	if !resume && !dryRun {
		return
	}
	server, err := rt.Directory.Server(call.Server)
	if err != nil {
		return
	}
	target, err := server.Tool(ctx, call.Tool, proxy.Cached)
	if err != nil {
		return
	}
	declared := rawjson.View(target.Input).Get("properties")
	resume, dryRun = resume && !declared.Get("resume").Exists(), dryRun && !declared.Get("dry_run").Exists()
	if options.DryRun = options.DryRun || dryRun; resume {
		options.Resume = args.Get("resume").Str
	}
	// A saved tool may read dry_run without declaring it.
	keep := target.Saved != nil && strings.Contains(target.Saved.Code, "dry_run")
	var rest rawjson.Object
	for key, value := range args.ForEach {
		if lifted := resume && key.Str == "resume" || dryRun && !keep && key.Str == "dry_run"; !lifted {
			rest.Add(key.Str, rawjson.Bytes(value.Raw))
		}
	}
	call.Args = rest.Value()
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
