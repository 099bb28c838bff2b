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
	s.add(string(d.Code) + ": " + Clip(subject(d)+d.Message, limit*3/4))
	s.add(Excerpt(source, d.Position))
	if d.Hint != "" {
		s.add("Fix: " + Clip(d.Hint, limit/4))
	}
	return s.String()
}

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
	lines := strings.Split(source, "\n")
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
	tail.addTitled("Writes already made", listWrites(r.writesMade(), limit/4))
	if r.Err.Code == script.ScriptError || r.Err.Code == script.InvalidArguments {
		if r.Err.Hint == "" {
			head.add(misspeltFields(r.Source, r.Samples))
		}
		tail.addTitled("What the tools returned", listShapes(r.Samples, limit/6))
	}
	tail.add("Run: " + r.ID)
	head.addTitled("Logs", Clip(r.Logs, limit-len(head.String())-len(tail.String())-len("\nLogs:\n\n")))
	return append(head, tail...).String()
}

// writesMade returns the writes that took effect, or may have.
func (r *Report) writesMade() (writes []*gate.Record) {
	for _, record := range r.Calls {
		if record.Write && record.Outcome != gate.Failed {
			writes = append(writes, record)
		}
	}
	return writes
}

// listWrites gives a line to each write, and in a long list to the first and last, which show how far the run got.
func listWrites(writes []*gate.Record, limit int) string {
	const argsBytes = 200
	if len(writes) == 0 {
		return ""
	}
	lines := NewLogs(limit)
	for i, write := range writes {
		line := fmt.Sprintf("%d. %s.%s(%s)", i+1, write.Server, write.Tool, Clip(string(write.Args), argsBytes))
		if write.Outcome == gate.Unknown {
			line += " (sent, outcome unknown)"
		}
		lines.Add(line)
	}
	return lines.String()
}
