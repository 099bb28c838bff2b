package gate

import (
	"bytes"

	"github.com/go-json-experiment/json/jsontext"

	"codemode/typesgen/rawjson"
)

// A result's content and its structuredContent should say the same, and a reader is given only one.
// This file notices when the other said more.

// dropped names what a script does not see because structuredContent stands for the content, or is empty.
func (r *Result) dropped() string {
	if r.structured == nil {
		return ""
	}
	textBytes := 0
	for _, b := range r.blocks {
		textBytes += len(b.text)
		if b.text == nil && !r.repeats(b) {
			return "a block of type " + rawjson.View(b.raw).Get("type").String()
		}
	}
	if textBytes > len(r.structured) && r.textSubstance() > substance(r.structured) {
		return "a longer text"
	}
	return ""
}

// repeats reports whether structuredContent holds a media block's payload too.
func (r *Result) repeats(b block) bool {
	for _, payload := range []string{"data", "resource.blob", "resource.text", "uri"} {
		if found := rawjson.View(b.raw).Get(payload); found.Exists() {
			return bytes.Contains(r.structured, rawjson.Bytes(found.Raw))
		}
	}
	return false
}

// Blocks returns the content as it came, followed by structuredContent as text when the content does not stand for it.
// A saved tool's result has none.
func (r *Result) Blocks() []jsontext.Value {
	blocks := make([]jsontext.Value, len(r.blocks))
	blockBytes := 0
	for i, b := range r.blocks {
		blocks[i] = b.raw
		if blockBytes += len(b.text); b.text == nil {
			blockBytes += len(b.raw)
		}
	}
	if r.structured != nil && 2*blockBytes < len(r.inner) {
		blocks = append(blocks, textOf(rawjson.Quote(string(rawjson.Compact(r.structured)))).raw)
	}
	return blocks
}

func (r *Result) textSubstance() (total int) {
	for _, b := range r.blocks {
		if b.text != nil {
			total += substance(b.value())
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
