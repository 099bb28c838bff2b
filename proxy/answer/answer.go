// Package answer splits a server's answer into its parts. It makes one pass, since an answer may be very large,
// and every part is a slice of the text.
package answer

import (
	"encoding/json/jsontext"
	"strings"

	"codemode/typesgen/rawjson"
)

// A Result is the result of a request, with the parts that a tool's has.
type Result struct {
	Whole      jsontext.Value
	Blocks     []Block
	Structured jsontext.Value
	// SoleKey and SoleValue are the member of Structured, if it is an object with only one.
	SoleKey   string
	SoleValue jsontext.Value
	IsError   bool
	// AsksInput means that the server wants answers to its questions before it gives a result.
	AsksInput bool
}

// A Block is one item of a result's content.
type Block struct {
	Raw jsontext.Value
	// Text is the JSON string of a text block, and nil for any other.
	Text jsontext.Value
}

// Message validates a JSON-RPC message, and returns its other members and its result, which is nil if it has none.
func Message(text []byte) (members map[string]jsontext.Value, result *Result, err error) {
	members = make(map[string]jsontext.Value, 4)
	err = rawjson.Scan(text, func(s *rawjson.Scanner) {
		s.EachMember(func(key string) {
			if key == "result" {
				result = scan(s)
			} else {
				members[key] = s.Value()
			}
		})
	})
	return members, result, err
}

// Parse validates and splits a result on its own.
func Parse(whole jsontext.Value) (result *Result, err error) {
	err = rawjson.Scan(whole, func(s *rawjson.Scanner) { result = scan(s) })
	return result, err
}

func scan(s *rawjson.Scanner) *Result {
	if s.Kind() != '{' {
		return &Result{Whole: s.Value()}
	}
	r, strange := new(Result), false
	r.Whole = s.EachMember(func(key string) {
		switch kind := s.Kind(); {
		case kind == 'n' || key == "_meta":
			s.Value()
		case key == "content" && kind == '[':
			r.Blocks = []Block{}
			s.EachItem(func() { r.Blocks = append(r.Blocks, scanBlock(s)) })
		case key == "content":
			// Content that is no list is still the answer, and is not dropped.
			r.Blocks = []Block{scanBlock(s)}
		case key == "structuredContent":
			r.scanStructured(s)
		case key == "isError":
			r.IsError = strings.Trim(string(s.Value()), `"`) == "true"
		case key == "resultType":
			r.AsksInput = string(s.Value()) == `"input_required"`
		default:
			s.Value()
			strange = true
		}
	})
	// So is a result in a form of the server's own, such as the toolResult of the first protocol.
	if strange && r.Blocks == nil && r.Structured == nil {
		r.Blocks = []Block{{Raw: r.Whole}}
	}
	return r
}

func scanBlock(s *rawjson.Scanner) (b Block) {
	if s.Kind() != '{' {
		return Block{Raw: s.Value()}
	}
	isText := false
	b.Raw = s.EachMember(func(key string) {
		if value := s.Value(); key == "type" {
			isText = string(value) == `"text"`
		} else if key == "text" && value.Kind() == '"' {
			b.Text = value
		}
	})
	if !isText {
		b.Text = nil
	}
	return b
}

func (r *Result) scanStructured(s *rawjson.Scanner) {
	members := 0
	if s.Kind() == '{' {
		r.Structured = s.EachMember(func(key string) {
			members++
			r.SoleKey, r.SoleValue = key, s.Value()
		})
	} else {
		r.Structured = s.Value()
	}
	if members != 1 {
		r.SoleKey, r.SoleValue = "", nil
	}
}
