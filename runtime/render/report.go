// Package render decides what the reader of a run sees: its value, its notes, or the report of its failure.
package render

import (
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"codemode/runtime/gate"
	"codemode/runtime/script"
	"codemode/typesgen/rawjson"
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

	Logs     string
	Warnings []string
	Calls    []*gate.Record
}

// A Block is one item of a reply's content: text, or else an MCP content block as JSON.
type Block struct {
	Text   string
	Native jsontext.Value
}

// Reply returns the content that a model is given.
func (r *Report) Reply(limit int) []Block {
	if r.Err != nil {
		return []Block{{Text: r.Failure(limit)}}
	}
	blocks := []Block{{Text: Text(r.Value)}}
	if len(r.Blocks) > 0 {
		blocks = passThrough(r.Blocks)
	}
	if notes := r.Notes(limit); notes != "" {
		blocks = append(blocks, Block{Text: notes})
	}
	return blocks
}

// Text writes a value as its reader wants it: a string as it is, anything else as compact JSON.
func Text(value jsontext.Value) string {
	if text, ok := rawjson.Unquote(value); ok {
		return text
	}
	return string(rawjson.Compact(value))
}

// Notes is what accompanies a value: logs, warnings and a count of the writes. It is often empty.
func (r *Report) Notes(limit int) string {
	var head, tail sections
	tail.addTitled("Warnings", clip(strings.Join(r.Warnings, "\n"), limit/2))
	if writes := r.writesMade(); len(writes) > 0 && len(r.Blocks) == 0 {
		tail.add(Count(len(writes), "write") + " made.")
	}
	head.addTitled("Logs", clip(r.Logs, limit-len(tail.String())))
	return append(head, tail...).String()
}
