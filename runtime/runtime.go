// Package runtime conducts a run: it hands the script to an executor, leads its calls
// through the gate, and gathers the report.
package runtime

import (
	"context"
	"time"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"codemode/proxy"
	"codemode/runtime/gate"
	"codemode/runtime/render"
	"codemode/runtime/script"
	"codemode/runtime/spec"
	"codemode/store"
	"codemode/store/config"
)

// A Runtime runs scripts and calls. It is safe for concurrent use.
type Runtime struct {
	Executor  script.Executor
	Directory *gate.Directory
	Spec      *spec.Spec
	Saved     *store.Tools
	Account   store.Account
	Mask      *render.Mask
	Limits    config.Limits
}

// Options are the settings of one run. The zero Options are the defaults.
type Options struct {
	Timeout time.Duration
	// Uncut leaves the report without Content, for a reader who takes the whole value.
	Uncut bool
	// OnLog, when set, is given each log entry as it is written, whole, in place of the report.
	OnLog func(entry string)
	// OnProgress, when set, is told how the run is going. It must not block.
	OnProgress func(proxy.Progress)
	// Ask, when set, puts a question to a person. The run's clock stops meanwhile.
	Ask func(context.Context, *mcp.ElicitParams) (*mcp.ElicitResult, error)
}

// A Script is source text and its input.
type Script struct {
	Language script.Language
	Source   string
	Params   jsontext.Value
	// CheckOnly stops after compiling and checking the call sites.
	CheckOnly bool

	// savedAs is the name under which the script is about to be saved.
	savedAs string
}

// A Call is one tool call, made without a script.
type Call struct {
	Server, Tool string
	Args         jsontext.Value
	// ShownOnly refuses a tool that the config hides from the model.
	ShownOnly bool
}

// Run runs a script.
func (rt *Runtime) Run(ctx context.Context, s Script, options Options) *render.Report {
	return rt.conduct(ctx, options, func(ctx context.Context, r *run) (err error) {
		r.report.Source = s.Source
		r.report.Value, err = r.execute(ctx, s, 0)
		return err
	})
}

// Call calls one tool, of an upstream or a saved one.
func (rt *Runtime) Call(ctx context.Context, call Call, options Options) *render.Report {
	return rt.conduct(ctx, options, func(ctx context.Context, r *run) error {
		caller := r.gate.Caller(ctx, func(ctx context.Context, tool *store.Tool, args jsontext.Value) (jsontext.Value, error) {
			r.report.Source = tool.Code
			return r.execute(ctx, savedScript(tool, args), 1)
		})
		defer caller.Close()
		caller.ShownOnly = call.ShownOnly
		result, err := caller.Call(script.Call{Server: call.Server, Tool: call.Tool, Args: call.Args})
		if err == nil {
			r.report.Value, r.report.Blocks = result.In(script.Unwrapped), result.Blocks()
		}
		return err
	})
}
