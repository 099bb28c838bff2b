package catalog

import (
	"bytes"
	"encoding/json/jsontext"
	"fmt"

	"github.com/tidwall/gjson"

	"codemode/typesgen/rawjson"
)

// Wrapper returns the output schema's one property, when it is there only because
// MCP wants an object: SDKs put any other value under "result" or "content".
func (t *Tool) Wrapper() (key string, ok bool) {
	count := 0
	for name := range gjson.GetBytes(t.Output, "properties").ForEach {
		key = name.Str
		count++
	}
	return key, count == 1 && (key == "result" || key == "content")
}

// Returns is the schema of the value that a script gets, or nil when none is declared.
func (t *Tool) Returns() jsontext.Value {
	key, wrapped := t.Wrapper()
	if !wrapped {
		return t.Output
	}
	// The inner schema's references start at the wrapper, so the whole is kept and pointed into.
	const home = "#/$defs/wrapper"
	if !bytes.Contains(t.Output, []byte(`"$ref"`)) {
		return jsontext.Value(gjson.GetBytes(t.Output, "properties."+key).Raw)
	}
	moved := bytes.ReplaceAll(rawjson.Compact(t.Output), []byte(`"$ref":"#`), []byte(`"$ref":"`+home))
	return fmt.Appendf(nil, `{"$ref":"%s/properties/%s","$defs":{"wrapper":%s}}`, home, key, moved)
}
