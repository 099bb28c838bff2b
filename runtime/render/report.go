// Package render decides what the reader of a run sees: its value, its notes, or the report of its failure.
package render

import (
	"encoding/json/jsontext"
	"slices"
	"strings"

	"codemode/runtime/gate"
	"codemode/runtime/script"
)

// A Report is all that is known of a finished run.
type Report struct {
	ID string
	// Source is the text in which Err's position lies.
	Source string

	// Value is the result, unless Err is set.
	Value jsontext.Value
	// Blocks, when set, is the same result as an upstream's own content.
	Blocks []jsontext.Value
	Err    *script.Diagnostic
	// exact is Value before it was masked, if it has been.
	exact jsontext.Value

	gate.Account
	DryRun bool
	Logs   string
	// Summary is a model's word on the failure, if one was asked.
	Summary string

	// Content and Stash are set by Present. Stash is the key of a value that was too large to show.
	Content []Block
	Stash   string
}

// A Block is one item of a reply's content: text, or else an MCP content block as JSON.
type Block struct {
	Text   string
	Native jsontext.Value
	// Annotated is the block that Text came in, if that said more.
	Annotated jsontext.Value
}

// Present sets Content to what a model is given: about limit bytes of text, and any media.
func (r *Report) Present(limit int, keep Keeper) {
	if r.Err != nil {
		r.Content = []Block{{Text: r.Failure(limit)}}
		if media := slices.DeleteFunc(passThrough(r.Blocks), func(b Block) bool { return !isBinary(b.Native) }); fit(media, limit) {
			r.Content = append(r.Content, media...)
		}
		return
	}
	r.Content = r.valueBlocks(limit, keep)
	if notes := r.Notes(max(limit-textBytes(r.Content), limit/4)); notes != "" {
		r.Content = append(r.Content, Block{Text: notes})
	}
}

// Brief is the value in at most limit bytes.
func (r *Report) Brief(limit int) string {
	if len(r.Content) > 0 {
		return Clip(r.Content[0].Text, limit)
	}
	return Clip(Text(r.Value), limit)
}

// ShownBytes is how much of Content a model reads as text.
func (r *Report) ShownBytes() int { return textBytes(r.Content) }

// Notes is what accompanies a value: logs, warnings and a count of the writes. It is often empty.
func (r *Report) Notes(limit int) string {
	var head, tail sections
	tail.addTitled("Warnings", Clip(strings.Join(r.Warnings, "\n"), limit/2))
	if slices.ContainsFunc(r.Warnings, func(warning string) bool { return strings.Contains(warning, "undefined") }) {
		tail.add(misspeltFields(r.Source, r.Samples))
	}
	tail.add(r.tally())
	if r.DryRun {
		tail.add(r.preview(limit / 2))
	}
	head.addTitled("Logs", Clip(r.Logs, limit-len(tail.String())))
	return append(head, tail...).String()
}
