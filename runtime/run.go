package runtime

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/json/jsontext"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode/utf8"

	"codemode/proxy/clock"
	"codemode/runtime/gate"
	"codemode/runtime/render"
	"codemode/runtime/script"
	"codemode/store"
	"codemode/typesgen/ident"
	"codemode/typesgen/rawjson"
)

// announceAfter is when a run that is still going appears in the history.
const announceAfter = 250 * time.Millisecond

// A job is what was asked for, as the history has it. A call has its arguments as params.
type job struct {
	kind, title, source string
	params              jsontext.Value
	// checkOnly leaves no trace in the history.
	checkOnly bool
	body      func(context.Context, *run) (jsontext.Value, error)
}

// A run is one request, with the saved tools that it calls.
type run struct {
	*Runtime
	options Options
	entry   *store.Run
	chain   *store.Chain
	gate    *gate.Run
	logs    *render.Logs
	nesting nesting
	stash   stash
	report  *render.Report
}

// conduct does what every run needs around its job.
func (rt *Runtime) conduct(ctx context.Context, j job, options Options) *render.Report {
	r := &run{Runtime: rt, options: options, logs: render.NewLogs(rt.Limits.OutputBytes), stash: stash{account: rt.Account, maxBytes: rt.Limits.MessageBytes}}
	r.entry = r.newEntry(j)
	r.report = &render.Report{ID: r.entry.ID, Source: j.source, DryRun: options.DryRun}
	leave, err := r.begin(ctx, j)
	if err == nil {
		r.report.Value, err = r.within(ctx, j)
		leave()
	}
	if err == nil && !options.DryRun {
		err = r.stash.commit(ctx)
	}
	r.report.Err, r.report.Logs = script.Diagnose(err, script.ScriptError), r.logs.String()
	if r.gate != nil {
		r.report.Account = r.gate.Account()
	}
	r.report.Hide(rt.Mask)
	if !j.checkOnly {
		r.explain(ctx)
	}
	r.present(ctx)
	if r.gate != nil && !j.checkOnly {
		r.finish(ctx)
	}
	return r.report
}

// newID returns 60 random bits, short enough for a model to copy.
func newID() string { return strings.ToLower(rand.Text()[:12]) }

// begin admits the run, takes up its chain and opens its gate.
func (r *run) begin(ctx context.Context, j job) (leave func(), err error) {
	if r.options.Timeout > r.Limits.MaxTimeout.Duration() {
		return nil, script.Errorf(script.Limit, "a run may take at most %d ms (limits.maxTimeoutMs)", r.Limits.MaxTimeout)
	}
	if leave, err = r.Admit(ctx); err != nil {
		return nil, err
	}
	if r.options.Resume == "" || j.checkOnly {
		r.chain = r.Account.NewChain(r.entry)
	} else if r.chain, err = r.Account.ResumeChain(ctx, r.options.Resume, r.entry); err != nil {
		leave()
		return nil, script.Errorf(script.InvalidArguments, "cannot resume: %v", err)
	}
	r.gate = gate.NewRun(gate.Setup{
		ID: r.entry.ID, Directory: r.Directory, Limits: r.Limits, Policy: r.Policy, Latest: r.Latest, Chain: r.chain, DryRun: r.options.DryRun,
		Observer: r.Spec.Observer, Approver: r.approver(), Client: r.Listener(r.options),
		Abridge:  func(text string, limit int) string { return render.Clip(r.Mask.Text(text), limit) },
		ScriptID: sync.OnceValue(func() string { return r.identify(j) }),
	})
	if r.Spec.Notice != "" {
		r.gate.Warn(r.Spec.Notice)
	}
	return leave, nil
}

// identify digests all that decides what a job does: its source, its params, and any saved tool that it could reach.
func (r *run) identify(j job) string {
	parts := []string{j.kind, j.title, j.source, string(rawjson.Compact(j.params))}
	if text := j.title + j.source; strings.Contains(text, "servers") || strings.Contains(ident.Fold(text), script.SavedServer) {
		tools, _ := r.Saved.List()
		for _, tool := range tools {
			parts = append(parts, tool.Name, tool.Code)
		}
	}
	return digest(parts...)
}

func digest(parts ...string) string {
	return fmt.Sprintf("%.16x", sha256.Sum256(fmt.Appendf(nil, "%q", parts)))
}

// within does the job against the clock.
func (r *run) within(ctx context.Context, j job) (jsontext.Value, error) {
	if !j.checkOnly {
		r.chain.Begin()
		defer time.AfterFunc(announceAfter, r.chain.Announce).Stop()
	}
	timeout := cmp.Or(r.options.Timeout, r.Limits.Timeout.Duration())
	ctx, cancel := clock.WithLimit(ctx, timeout, &script.Diagnostic{
		Code:    script.Timeout,
		Message: fmt.Sprintf("the run passed its time limit of %d ms", timeout.Milliseconds()),
		Hint:    "If the work is only slow, raise timeout_ms or make the calls concurrently.",
	})
	defer cancel()
	return j.body(ctx, r)
}

// execute runs one script of the run.
func (r *run) execute(ctx context.Context, s Script, at place) (jsontext.Value, error) {
	if len(s.Source) > r.Limits.SourceBytes {
		return nil, script.Errorf(script.Limit, "the script is %d bytes long, over the limit of %d (limits.sourceBytes)", len(s.Source), r.Limits.SourceBytes).
			WithHint("Pass data in params, not in the source.")
	}
	if !utf8.ValidString(s.Source) {
		return nil, notUTF8(s.Source)
	}
	h := &host{run: r, ctx: ctx, onSites: s.onSites, caller: r.gate.Caller(ctx, r.savedRunner(at.depth+1))}
	defer h.caller.Close()
	result, err := r.Executor.Execute(ctx, script.Request{
		Language: s.Language, Source: s.Source, Params: s.Params, Servers: r.Directory.Names(), CheckOnly: s.CheckOnly, Tape: h.caller.Tape(at.name),
	}, h)
	h.caller.KeepClock(result.Clock)
	for _, warning := range result.Warnings {
		r.gate.Warn(warning)
	}
	return result.Value, err
}

func notUTF8(source string) *script.Diagnostic {
	line := 1 + slices.IndexFunc(strings.Split(source, "\n"), func(line string) bool { return !utf8.ValidString(line) })
	return script.Errorf(script.Syntax, "the script is not UTF-8 text").At(script.Position{Line: line, Column: 1}).WithHint("Save the file as UTF-8.")
}

func (r *run) explain(ctx context.Context) {
	if r.report.Err != nil && r.Explain != nil && ctx.Err() == nil && r.report.Err.Code != script.ApprovalRequired {
		r.report.Summary = r.Mask.Text(r.Explain(ctx, r.report.Failure(r.Limits.OutputBytes)))
	}
}

// present words the report for its reader.
func (r *run) present(ctx context.Context) {
	if !r.options.Uncut {
		r.report.Present(r.Limits.OutputBytes, func(value jsontext.Value) (string, error) {
			if r.options.DryRun {
				return "", errors.New("this is a dry run")
			}
			return r.stash.keep(ctx, value)
		})
	}
}
