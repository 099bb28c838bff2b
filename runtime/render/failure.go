package render

import (
	"fmt"
	"strings"

	"codemode/runtime/gate"
	"codemode/runtime/script"
)

// Diagnostic words a failure: what went wrong, where in the source, and the fix.
func Diagnostic(d *script.Diagnostic, source string, limit int) string {
	var s sections
	s.add(Clip(Headline(d), limit*3/4))
	s.add(Excerpt(source, d.Position))
	if d.Hint != "" {
		s.add("Fix: " + Clip(d.Hint, limit/4))
	}
	return s.String()
}

// Headline is a failure's code and message.
func Headline(d *script.Diagnostic) string { return string(d.Code) + ": " + subject(d) + d.Message }

// subject names the tool that failed, unless the message is sure to.
func subject(d *script.Diagnostic) string {
	if d.Tool == "" || d.Code == script.UnknownTool {
		return ""
	}
	return d.Server + "." + d.Tool + ": "
}

// Excerpt shows a position with its line of source, or the part of a long line around it.
func Excerpt(source string, at script.Position) string {
	const reach = 100
	lines := strings.SplitN(source, "\n", at.Line+1)
	if at.Line < 1 || at.Line > len(lines) {
		return ""
	}
	line := []rune(lines[at.Line-1])
	column := min(at.Column, len(line))
	from, to := max(0, column-reach), min(len(line), max(column, reach)+reach)
	text := strings.TrimSpace(string(line[from:to]))
	if from > 0 {
		text = "…" + text
	}
	if to < len(line) {
		text += "…"
	}
	return fmt.Sprintf("  at %s: %s", at, text)
}

// Failure is the whole report on a failed run, in about limit bytes: all that the next attempt needs.
func (r *Report) Failure(limit int) string {
	var head, tail sections
	head.add(Diagnostic(r.Err, r.Source, limit/3))
	tail.addTitled("Warnings", Clip(strings.Join(r.Warnings, "\n"), limit/8))
	tail.addTitled("Writes already made", listWrites(r.callsWhere((*gate.Record).TookEffect), limit/5, 0))
	tail.addTitled("Recorded writes that this run has not made", listWrites(r.Unmatched, limit/8, 0))
	tail.addTitled("Waiting for approval", listWrites(r.decided(gate.Awaiting, true), limit/8, 0))
	if r.DryRun {
		tail.add(r.preview(limit / 5))
	}
	if reads := len(r.decided(gate.Replayed, false)); reads > 0 {
		tail.add(Count(reads, "read") + " gave the earlier run's results, not fresh ones. To use data that has since changed, pass it in params.")
	}
	if r.Refreshed > 0 {
		tail.add("A new write came first, so " + Count(r.Refreshed, "recorded read") + " went live and saw the earlier writes' effects. That write is now recorded too.")
	}
	if r.Err.Code == script.ScriptError && !strings.HasPrefix(r.Err.Message, "ReferenceError") || r.Err.Code == script.InvalidArguments {
		if r.Err.Hint == "" {
			head.add(misspeltFields(r.Source, r.Samples))
		}
		tail.addTitled("What the tools returned", listShapes(r.Samples, limit/6))
	}
	tail.addTitled("Summary, by a model", Clip(r.Summary, limit/10))
	tail.add(r.wayOn())
	head.addTitled("Logs", Clip(r.Logs, limit-len(head.String())-len(tail.String())-len("\nLogs:\n\n")))
	return append(head, tail...).String()
}

// wayOn gives the run's id and, where that is the way to go on, says how to resume.
func (r *Report) wayOn() string {
	switch {
	case r.DryRun && len(r.decided(gate.Previewed, true)) > 0:
		return "The preview is incomplete, since the script failed. In a dry run a write gives null, so code that uses its result fails; guard that code, or run it for real.\nRun: " + r.ID
	case !r.DryRun && (r.EarlierWrites > 0 || len(r.callsWhere((*gate.Record).TookEffect)) > 0 || r.Err.Code == script.ApprovalRequired):
		return fmt.Sprintf("Run: %s. To go on, send the whole script or call again, fixed, with resume: %[1]q. Writes already made are then not sent again%s.", r.ID, r.aboutReads())
	}
	return "Run: " + r.ID
}

func (r *Report) aboutReads() string {
	if len(r.decided(gate.Allowed, false)) == 0 {
		return ""
	}
	return ", and reads give these same results until the first new write"
}
