package runtime

import (
	"context"
	"log/slog"
	"strings"
	"time"

	"codemode/runtime/gate"
	"codemode/runtime/render"
	"codemode/store"
	"codemode/typesgen/rawjson"
)

// The history keeps enough of each text to show what happened. The journal has a write's arguments whole.
const (
	titleBytes  = 120
	paramsBytes = 64 << 10
	replyBytes  = 4000
	argsBytes   = 500
)

// newEntry returns a run's entry in the history as it stands while the run goes on.
func (r *run) newEntry(j job) *store.Run {
	source := render.Clip(r.Mask.Text(j.source), r.Limits.SourceBytes)
	title := j.title
	if title == "" {
		title = render.Prefix(strings.Join(strings.Fields(render.Prefix(source, 4*titleBytes)), " "), titleBytes)
	}
	return &store.Run{
		ID: newID(), Started: time.Now(), Kind: j.kind, Title: title, Outcome: store.RunRunning, DryRun: r.options.DryRun,
		Detail: &store.RunDetail{Source: source, Params: render.Clip(r.Mask.Text(rawjson.String(j.params)), paramsBytes)},
	}
}

// finish closes the run's journal, and completes its entry.
func (r *run) finish(ctx context.Context) {
	entry := r.finalEntry()
	if err := r.chain.Finish(ctx, entry, r.gate.Ending(r.report.Err)); err != nil {
		slog.Warn("the end of a run was not recorded", "run", entry.ID, "error", err)
		if r.report.Err != nil && r.report.Content != nil {
			r.report.Content = append(r.report.Content, render.Block{Text: "The end of this run could not be recorded: " + r.Mask.Text(err.Error())})
		}
	}
	slog.Debug("run", "id", entry.ID, "user", entry.Owner, "outcome", entry.Outcome, "took", entry.Took, "calls", entry.Calls, "writes", entry.Writes)
	r.OnFinished(ctx, entry)
}

func (r *run) finalEntry() *store.Run {
	entry, detail, report := *r.entry, *r.entry.Detail, r.report
	entry.Detail, entry.Took, entry.Outcome = &detail, store.MicrosOf(time.Since(entry.Started)), store.RunOK
	entry.Calls, entry.Shown = len(report.Calls), report.ShownBytes()
	detail.Source, detail.Logs = render.Clip(report.Source, r.Limits.SourceBytes), report.Logs
	if report.Err != nil {
		entry.Outcome, detail.Line = string(report.Err.Code), report.Err.Position.Line
		detail.Reply = render.Diagnostic(report.Err, report.Source, replyBytes)
	} else {
		detail.Reply = report.Brief(replyBytes)
	}
	for _, call := range report.Calls {
		if entry.Fetched += call.ResultBytes; call.TookEffect() && call.Decision != gate.Replayed {
			entry.Writes++
		}
		detail.Calls = append(detail.Calls, store.RunCall{
			Server: call.Server, Tool: call.Tool, Write: call.Write, Args: render.Clip(call.Args, argsBytes), Decision: string(call.Decision), Outcome: call.Outcome,
			Began: store.MicrosOf(call.Started.Sub(entry.Started)), Took: store.MicrosOf(call.Took), Bytes: call.ResultBytes,
		})
	}
	return &entry
}
