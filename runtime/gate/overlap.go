package gate

import (
	"bytes"
	"encoding/json/jsontext"

	"codemode/proxy/answer"
	"codemode/typesgen/rawjson"
)

// A result's content and its structuredContent should say the same, and a reader is given only one.
// This file notices when the other said more.

// Dropped names what a script does not see because structuredContent stands for the content, or is empty.
func (r *Result) Dropped() string {
	if r.Structured == nil {
		return ""
	}
	textBytes := 0
	for _, b := range r.Blocks {
		textBytes += len(b.Text)
		if b.Text == nil && !r.repeats(b) {
			return "a block of type " + rawjson.View(b.Raw).Get("type").String()
		}
	}
	if textBytes > len(r.Structured) && r.textSubstance() > substance(r.Structured) {
		return "a longer text"
	}
	return ""
}

// repeats reports whether structuredContent holds a media block's payload too.
func (r *Result) repeats(b answer.Block) bool {
	for _, payload := range []string{"data", "resource.blob", "resource.text", "uri"} {
		if found := rawjson.View(b.Raw).Get(payload); found.Exists() {
			return bytes.Contains(r.Structured, rawjson.Bytes(found.Raw))
		}
	}
	return false
}

// Content returns the content as it came, followed by structuredContent as text when the content does not stand for it.
// A saved tool's result has none.
func (r *Result) Content() []jsontext.Value {
	blocks := make([]jsontext.Value, len(r.Blocks))
	blockBytes := 0
	for i, b := range r.Blocks {
		blocks[i] = b.Raw
		if blockBytes += len(b.Text); b.Text == nil {
			blockBytes += len(b.Raw)
		}
	}
	if r.Structured != nil && 2*blockBytes < len(r.inner) {
		blocks = append(blocks, textOf(rawjson.Quote(string(rawjson.Compact(r.Structured)))).Raw)
	}
	return blocks
}

func (r *Result) textSubstance() (total int) {
	for _, b := range r.Blocks {
		if b.Text != nil {
			total += substance(blockValue(b))
		}
	}
	return total
}

// substance is the length of JSON without its layout and needless escapes.
func substance(value jsontext.Value) int {
	plain := value.Clone()
	_ = plain.Format(rawjson.Lenient, jsontext.PreserveRawStrings(false), jsontext.CanonicalizeRawFloats(true))
	return len(plain)
}
