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
	"codemode/runtime/install"
	"codemode/runtime/render"
	"codemode/runtime/script"
	"codemode/runtime/spec"
	"codemode/store"
	"codemode/store/config"
)

// A Runtime runs scripts and calls for one user, under one config. It is safe for concurrent use.
type Runtime struct {
	*config.Config
	User      store.Editor
	Account   store.Account
	Executor  script.Executor
	Directory *gate.Directory
	Spec      *spec.Spec
	Saved     *store.Tools
	Mask      *render.Mask
	Installer *install.Installer

	// Admit waits until a run may start, and returns what to call when it ends.
	Admit func(context.Context) (leave func(), err error)
	// OnFinished is given each run's entry in the history.
	OnFinished func(context.Context, *store.Run)
	// Explain, when set, sums up a failure report, or gives "".
	Explain func(ctx context.Context, report string) string

	sites siteCache
}

// Options are the settings of one run. The zero Options are the defaults.
type Options struct {
	Timeout time.Duration
	DryRun  bool
	// Resume is the id of a run whose journal this one goes on with.
	Resume string
	// Uncut leaves the report without Content, for a reader who takes the whole value.
	Uncut bool
	// OnLog, when set, is given each log entry as it is written, whole.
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

	// onSites, when set, is given the call sites, and returns those that are to be checked.
	onSites func([]script.CallSite) []script.CallSite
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
	body := func(ctx context.Context, r *run) (jsontext.Value, error) { return r.execute(ctx, s, place{}) }
	return rt.conduct(ctx, job{kind: string(s.Language), source: s.Source, params: s.Params, checkOnly: s.CheckOnly, body: body}, options)
}

// Call calls one tool, of an upstream or a saved one.
func (rt *Runtime) Call(ctx context.Context, call Call, options Options) *render.Report {
	body := func(ctx context.Context, r *run) (jsontext.Value, error) {
		// A script cannot write a key twice, but a client can, and servers differ on which one counts.
		if len(call.Args) > 0 && !call.Args.IsValid(jsontext.AllowInvalidUTF8(true)) {
			return nil, script.Errorf(script.InvalidArguments, "the arguments give one key twice")
		}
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
		return result.In(script.Unwrapped), nil
	}
	return rt.conduct(ctx, job{kind: "call", title: render.Prefix(call.Server+"."+call.Tool, titleBytes), params: call.Args, body: body}, options)
}
