// Package runtime conducts a run: it hands the script to an executor, leads its calls
// through the gate, and gathers the report.
package runtime

import (
	"context"
	"encoding/json/jsontext"
	"time"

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

	// Latest gives the config as it was last seen, which may be newer than this runtime's.
	Latest func() *config.Config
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

// Run runs a script.
func (rt *Runtime) Run(ctx context.Context, s Script, options Options) *render.Report {
	body := func(ctx context.Context, r *run) (jsontext.Value, error) { return r.execute(ctx, s, place{}) }
	return rt.conduct(ctx, job{kind: string(s.Language), source: s.Source, params: s.Params, checkOnly: s.CheckOnly, body: body}, options)
}
