// Package rawjson looks into JSON, and builds it, without decoding it.
package rawjson

import (
	"bytes"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"unsafe"

	"github.com/tidwall/gjson"
)

// Lenient reads JSON as other programs really write it:
// the last of two equal keys wins, and invalid UTF-8 becomes U+FFFD.
var Lenient = json.JoinOptions(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))

// View returns a cursor on valid JSON. It does not copy: text must never change again.
func View(text []byte) gjson.Result { return gjson.Parse(String(bytes.TrimSpace(text))) }

// String returns text as a string, on the same terms as View.
func String(text []byte) string { return unsafe.String(unsafe.SliceData(text), len(text)) }

// Bytes returns a string's own bytes, such as the Raw of a cursor. They must never be changed.
func Bytes(text string) jsontext.Value {
	return unsafe.Slice(unsafe.StringData(text), len(text))
}

// Quote returns text as a JSON string.
func Quote(text string) jsontext.Value {
	// The only error reports invalid UTF-8, which has been replaced.
	quoted, _ := jsontext.AppendQuote(make([]byte, 0, len(text)+len(`""`)), text)
	return quoted
}

// Array joins JSON values into an array.
func Array(items []jsontext.Value) jsontext.Value {
	array := jsontext.Value("[")
	for i, item := range items {
		if i > 0 {
			array = append(array, ',')
		}
		array = append(array, item...)
	}
	return append(array, ']')
}

// Compact returns valid JSON without its white space, leaving text itself unchanged.
func Compact(text []byte) jsontext.Value {
	compact := jsontext.Value(text).Clone()
	if compact.Compact() != nil {
		return text
	}
	return compact
}
