package gate

import (
	"bytes"
	"cmp"
	"fmt"
	"regexp"
	"strings"
	"sync"

	"github.com/go-json-experiment/json/jsontext"

	"codemode/proxy/catalog"
	"codemode/runtime/script"
	"codemode/typesgen/rawjson"
)

var null = jsontext.Value("null")

// A Result is a tool's answer, split into its parts but not decoded.
type Result struct {
	whole      jsontext.Value
	blocks     []block
	structured jsontext.Value
	isError    bool
	// previewed stands for a write that a dry run did not send.
	previewed bool
	// inner is the value inside structured, when that is only a wrapper.
	inner jsontext.Value
	// fromBlocks keeps the value of the blocks, which may have had to be unescaped.
	fromBlocks jsontext.Value
}

// A block is one item of a result's content.
type block struct {
	raw jsontext.Value
	// text is the JSON string of a text block, and nil for any other.
	text jsontext.Value
}

// parseResult makes one pass over a result, which may be very large.
func parseResult(whole jsontext.Value, tool *catalog.Tool) (*Result, error) {
	r := &Result{whole: whole}
	return r, rawjson.Scan(whole, func(s *rawjson.Scanner) {
		s.Each('{', func(key string) {
			switch kind := s.Kind(); {
			case key == "content" && kind == '[':
				s.Each('[', func(string) { r.blocks = append(r.blocks, scanBlock(s)) })
			case key == "content" && kind != 'n':
				// Content that is no list is still the answer, and is not dropped.
				r.blocks = append(r.blocks, scanBlock(s))
			case key == "structuredContent" && kind != 'n':
				r.scanStructured(s, tool)
			case key == "isError":
				r.isError = s.Value().Kind() == 't'
			default:
				s.Value()
			}
		})
	})
}

func scanBlock(s *rawjson.Scanner) (b block) {
	if s.Kind() != '{' {
		return block{raw: s.Value()}
	}
	isText := false
	b.raw = s.Each('{', func(key string) {
		if value := s.Value(); key == "type" {
			isText = string(value) == `"text"`
		} else if key == "text" && value.Kind() == '"' {
			b.text = value
		}
	})
	if !isText {
		b.text = nil
	}
	return b
}

func (r *Result) scanStructured(s *rawjson.Scanner, tool *catalog.Tool) {
	wrapper, wrapped := tool.Wrapper()
	if !wrapped || s.Kind() != '{' {
		r.structured = s.Value()
		r.inner = r.structured
		return
	}
	r.structured = s.Each('{', func(key string) {
		r.inner = s.Value()
		wrapped = wrapped && key == wrapper
	})
	if !wrapped || r.inner == nil {
		r.inner = r.structured
	}
}

// resultOf dresses a saved tool's value as an MCP result.
func resultOf(value jsontext.Value) *Result {
	return &Result{inner: value}
}

// dressed returns r with the blocks that a saved tool's value would have come in. Only .raw needs them.
func (r *Result) dressed() *Result {
	if r.whole != nil {
		return r
	}
	text := r.inner
	if text.Kind() != '"' {
		text = rawjson.Quote(string(text))
	}
	b := textOf(text)
	whole := fmt.Appendf(nil, `{"content":[%s],"structuredContent":%s}`, b.raw, r.inner)
	return &Result{whole: whole, blocks: []block{b}, structured: r.inner, inner: r.inner}
}

// In returns the result in the form that a script asked for.
func (r *Result) In(form script.Form) jsontext.Value {
	switch {
	case r.previewed:
		return null
	case form == script.Whole:
		return r.dressed().whole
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
		r.fromBlocks = valueOf(r.blocks)
	}
	return r.fromBlocks
}

func valueOf(blocks []block) jsontext.Value {
	switch len(blocks) {
	case 0:
		return null
	case 1:
		return blocks[0].value()
	}
	values := make([]jsontext.Value, len(blocks))
	for i, b := range blocks {
		values[i] = b.value()
	}
	return rawjson.Array(values)
}

// value parses text that is a JSON object or array. Other text stays text, so that "007" does.
func (b block) value() jsontext.Value {
	if b.text == nil {
		return b.raw
	}
	if start := bytes.TrimLeft(b.text[1:], ` \nrt`); start[0] == '{' || start[0] == '[' {
		text, _ := rawjson.Unquote(b.text)
		if parsed := rawjson.Bytes(strings.TrimSpace(text)); parsed.IsValid(rawjson.Lenient) {
			return parsed
		}
	}
	return b.text
}

func (r *Result) flat() jsontext.Value {
	content := make([]jsontext.Value, len(r.blocks))
	for i, b := range r.blocks {
		if content[i] = b.text; b.text == nil {
			content[i] = b.raw
		}
	}
	structured := r.structured
	if structured == nil {
		structured = null
	}
	return fmt.Appendf(nil, `{"content":%s,"structured":%s,"isError":%t}`, rawjson.Array(content), structured, r.isError)
}

// colourCodes are what a server's error has in it when it was written for a terminal.
var colourCodes = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("\x1b\\[[0-9;]*m") })

// complaint is all that a result with isError says. Media is only named.
func (r *Result) complaint() string {
	var parts []string
	for _, b := range r.blocks {
		block := rawjson.View(b.raw)
		text, isText := rawjson.Unquote(b.text)
		if !isText {
			text = cmp.Or(block.Get("resource.text").Str, fmt.Sprintf("[%s block; .raw(…) gives it]", block.Get("type").Str))
		}
		parts = append(parts, text)
	}
	said := colourCodes().ReplaceAllString(strings.Join(parts, "\n"), "")
	inner, _ := rawjson.Unquote(r.inner)
	if r.structured != nil && inner != said && !bytes.Equal(rawjson.Compact(r.structured), rawjson.Compact(rawjson.Bytes(said))) {
		said = strings.TrimSpace(said + "\n" + string(rawjson.Compact(r.structured)))
	}
	return cmp.Or(said, "the tool failed and gave no reason")
}

// failureOf dresses a saved tool's failure as an MCP result, for .raw.
func failureOf(failure *script.Diagnostic) *Result {
	b := textOf(rawjson.Quote(failure.Error()))
	return &Result{whole: fmt.Appendf(nil, `{"content":[%s],"isError":true}`, b.raw), blocks: []block{b}, isError: true}
}

func textOf(quoted jsontext.Value) block {
	return block{raw: fmt.Appendf(nil, `{"type":"text","text":%s}`, quoted), text: quoted}
}
