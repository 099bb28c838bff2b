package gate

import (
	"bytes"
	"fmt"
	"strings"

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

func parseResult(whole jsontext.Value, tool *catalog.Tool) (*Result, error) {
	members, err := rawjson.Members(whole)
	if err != nil {
		return nil, err
	}
	r := &Result{whole: whole, isError: members["isError"].Kind() == 't'}
	if content := members["content"]; content != nil && content.Kind() != 'n' {
		items, err := rawjson.Items(content)
		if err != nil {
			// Content that is no list is still the answer, and is not dropped.
			items = []jsontext.Value{content}
		}
		for _, item := range items {
			b := block{raw: item}
			if fields, _ := rawjson.Members(item); string(fields["type"]) == `"text"` && fields["text"].Kind() == '"' {
				b.text = fields["text"]
			}
			r.blocks = append(r.blocks, b)
		}
	}
	if structured := members["structuredContent"]; structured.Kind() != 'n' {
		r.structured, r.inner = structured, structured
	}
	if key, wrapped := tool.Wrapper(); wrapped {
		if fields, _ := rawjson.Members(r.structured); len(fields) == 1 && fields[key] != nil {
			r.inner = fields[key]
		}
	}
	return r, nil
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
	b := block{raw: fmt.Appendf(nil, `{"type":"text","text":%s}`, text), text: text}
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

// complaint is what a result with isError says.
func (r *Result) complaint() string {
	var texts []string
	for _, b := range r.blocks {
		if text, ok := rawjson.Unquote(b.text); ok {
			texts = append(texts, text)
		}
	}
	switch {
	case len(texts) > 0:
		return strings.Join(texts, "\n")
	case r.structured != nil:
		return string(r.structured)
	}
	return "the tool failed and gave no reason"
}
