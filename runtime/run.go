package runtime

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"codemode/proxy"
	"codemode/proxy/clock"
	"codemode/runtime/gate"
	"codemode/runtime/render"
	"codemode/runtime/script"
)

// A run is one request, with the saved tools that it calls.
type run struct {
	*Runtime
	options Options
	gate    *gate.Run
	logs    *render.Logs
	nesting nesting
	stash   stash
	report  *render.Report
}

// conduct does what every run needs around its body.
func (rt *Runtime) conduct(ctx context.Context, options Options, body func(context.Context, *run) error) *render.Report {
	r := &run{
		Runtime: rt, options: options, gate: gate.NewRun(gate.Setup{Directory: rt.Directory, Limits: rt.Limits, Observer: rt.Spec.Observer, Client: rt.client(options)}),
		logs: render.NewLogs(rt.Limits.OutputBytes), report: &render.Report{ID: newID()},
	}
	r.stash = stash{account: rt.Account, maxBytes: rt.Limits.MessageBytes}
	err := r.within(ctx, body)
	if err == nil {
		err = r.stash.commit(ctx)
	}
	report := r.report
	report.Err = script.Diagnose(err, script.ScriptError)
	report.Logs, report.Warnings, report.Calls, report.Samples = r.logs.String(), r.gate.Warnings(), r.gate.Records(), r.gate.Samples()
	report.Hide(rt.Mask)
	if !options.Uncut {
		report.Present(rt.Limits.OutputBytes, func(value jsontext.Value) (string, error) { return r.stash.keep(ctx, value) })
	}
	return report
}

// client is the way back to whoever asked for the run. What goes that way is masked.
func (rt *Runtime) client(options Options) (client proxy.Listener) {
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
			return options.Ask(ctx, &hidden)
		}
	}
	return client
}

// within runs body against the clock.
func (r *run) within(ctx context.Context, body func(context.Context, *run) error) error {
	if r.options.Timeout > r.Limits.MaxTimeout.Duration() {
		return script.Errorf(script.Limit, "a run may take at most %d ms (limits.maxTimeoutMs)", r.Limits.MaxTimeout)
	}
	timeout := cmp.Or(r.options.Timeout, r.Limits.Timeout.Duration())
	ctx, cancel := clock.WithLimit(ctx, timeout, timedOut(timeout))
	defer cancel()
	return body(ctx, r)
}

// newID returns 60 random bits, short enough for a model to copy.
func newID() string { return strings.ToLower(rand.Text()[:12]) }

func timedOut(timeout time.Duration) error {
	return &script.Diagnostic{
		Code:    script.Timeout,
		Message: fmt.Sprintf("the run passed its time limit of %d ms", timeout.Milliseconds()),
		Hint:    "If the work is only slow, raise timeout_ms or make the calls concurrently.",
	}
}

// execute runs one script of the run. depth counts the saved tools that it is inside, itself included.
func (r *run) execute(ctx context.Context, s Script, depth int) (jsontext.Value, error) {
	if len(s.Source) > r.Limits.SourceBytes {
		return nil, script.Errorf(script.Limit, "the script is %d bytes long, over the limit of %d (limits.sourceBytes)", len(s.Source), r.Limits.SourceBytes).
			WithHint("Pass data in params, not in the source.")
	}
	h := &host{run: r, ctx: ctx, savedAs: s.savedAs, caller: r.gate.Caller(ctx, r.savedRunner(depth+1))}
	defer h.caller.Close()
	request := script.Request{Language: s.Language, Source: s.Source, Params: s.Params, Servers: r.Directory.Names(), CheckOnly: s.CheckOnly}
	result, err := r.Executor.Execute(ctx, request, h)
	for _, warning := range result.Warnings {
		r.gate.Warn(warning)
	}
	return result.Value, err
}
