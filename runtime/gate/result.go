package gate

import (
	"bytes"
	"cmp"
	"encoding/json/jsontext"
	"fmt"
	"regexp"
	"strings"
	"sync"

	"codemode/proxy/answer"
	"codemode/proxy/catalog"
	"codemode/runtime/script"
	"codemode/typesgen/rawjson"
)

var null = jsontext.Value("null")

// A Result is a tool's answer, split into its parts but not decoded.
type Result struct {
	answer.Result
	// previewed stands for a write that a dry run did not send.
	previewed bool
	// inner is the value inside structured, when that is only a wrapper.
	inner jsontext.Value
	// fromBlocks keeps the value of the blocks, which may have had to be unescaped.
	fromBlocks jsontext.Value
}

// newResult reads a result as its tool declares it.
func newResult(parts *answer.Result, tool *catalog.Tool) *Result {
	r := &Result{Result: *parts, inner: parts.Structured}
	if wrapper, wrapped := tool.Wrapper(); wrapped && parts.SoleValue != nil && parts.SoleKey == wrapper {
		r.inner = parts.SoleValue
	}
	return r
}

// parseResult reads a result that was stored.
func parseResult(whole jsontext.Value, tool *catalog.Tool) (*Result, error) {
	parts, err := answer.Parse(whole)
	if err != nil {
		return nil, err
	}
	return newResult(parts, tool), nil
}

// resultOf dresses a saved tool's value as an MCP result.
func resultOf(value jsontext.Value) *Result {
	return &Result{inner: value}
}

// dressed returns r with the blocks that a saved tool's value would have come in. Only .raw needs them.
func (r *Result) dressed() *Result {
	if r.Whole != nil {
		return r
	}
	text := r.inner
	if text.Kind() != '"' {
		text = rawjson.Quote(string(text))
	}
	b := textOf(text)
	whole := fmt.Appendf(nil, `{"content":[%s],"structuredContent":%s}`, b.Raw, r.inner)
	return &Result{Whole: whole, Blocks: []answer.Block{b}, Structured: r.inner, inner: r.inner}
}

// In returns the result in the form that a script asked for.
func (r *Result) In(form script.Form) jsontext.Value {
	switch {
	case r.previewed:
		return null
	case form == script.Whole:
		return r.dressed().Whole
	case form == script.Flat:
		return r.dressed().flat()
	default:
		return r.unwrapped()
	}
}

func (r *Result) unwrapped() jsontext.Value {
	if r.inner != nil {
		return r.inner
	}
	if r.fromBlocks == nil {
		r.fromBlocks = valueOf(r.Blocks)
	}
	return r.fromBlocks
}

func valueOf(blocks []answer.Block) jsontext.Value {
	switch len(blocks) {
	case 0:
		return null
	case 1:
		return blockValue(blocks[0])
	}
	values := make([]jsontext.Value, len(blocks))
	for i, b := range blocks {
		values[i] = blockValue(b)
	}
	return rawjson.Array(values)
}

// blockValue parses text that is a JSON object or array. Other text stays text, so that "007" does.
func blockValue(b answer.Block) jsontext.Value {
	if b.Text == nil {
		return b.Raw
	}
	if start := bytes.TrimLeft(b.Text[1:], ` \nrt`); start[0] == '{' || start[0] == '[' {
		text, _ := rawjson.Unquote(b.Text)
		if parsed := rawjson.Bytes(strings.TrimSpace(text)); parsed.IsValid(rawjson.Lenient) {
			return parsed
		}
	}
	return b.Text
}

func (r *Result) flat() jsontext.Value {
	content := make([]jsontext.Value, len(r.Blocks))
	for i, b := range r.Blocks {
		if content[i] = b.Text; b.Text == nil {
			content[i] = b.Raw
		}
	}
	structured := r.Structured
	if structured == nil {
		structured = null
	}
	return fmt.Appendf(nil, `{"content":%s,"structured":%s,"isError":%t}`, rawjson.Array(content), structured, r.IsError)
}

// colourCodes are what a server's error has in it when it was written for a terminal.
var colourCodes = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("\x1b\\[[0-9;]*m") })

// complaint is all that a result with isError says. Media is only named.
func (r *Result) complaint() string {
	var parts []string
	for _, b := range r.Blocks {
		block := rawjson.View(b.Raw)
		text, isText := rawjson.Unquote(b.Text)
		if !isText {
			text = cmp.Or(block.Get("resource.text").Str, fmt.Sprintf("[%s block; .raw(…) gives it]", block.Get("type").Str))
		}
		parts = append(parts, text)
	}
	said := colourCodes().ReplaceAllString(strings.Join(parts, "\n"), "")
	inner, _ := rawjson.Unquote(r.inner)
	if r.Structured != nil && (inner != said || said == "") && !bytes.Equal(rawjson.Compact(r.Structured), rawjson.Compact(rawjson.Bytes(said))) {
		said = strings.TrimSpace(said + "\n" + string(rawjson.Compact(r.Structured)))
	}
	return cmp.Or(said, "the tool failed and gave no reason")
}

// failureOf dresses a saved tool's failure as an MCP result, for .raw.
func failureOf(failure *script.Diagnostic) *Result {
	b := textOf(rawjson.Quote(failure.Error()))
	whole := fmt.Appendf(nil, `{"content":[%s],"isError":true}`, b.Raw)
	return &Result{Whole: whole, Blocks: []answer.Block{b}, IsError: true}
}

func textOf(quoted jsontext.Value) answer.Block {
	return answer.Block{Raw: fmt.Appendf(nil, `{"type":"text","text":%s}`, quoted), Text: quoted}
}
