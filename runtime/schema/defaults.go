package schema

import (
	"bytes"
	"encoding/json/jsontext"

	"github.com/tidwall/gjson"

	"codemode/typesgen/rawjson"
)

// WithDefaults adds the schema's default for each absent argument, in nested objects too.
// An upstream does this for itself; for a saved tool, codemode is the server.
func WithDefaults(schema, args jsontext.Value) jsontext.Value {
	if !bytes.Contains(schema, []byte(`"default"`)) {
		return args
	}
	return fill(rawjson.View(schema), rawjson.View(args))
}

func fill(schema, value gjson.Result) jsontext.Value {
	properties := schema.Get("properties")
	if !value.IsObject() || !properties.IsObject() {
		return rawjson.Bytes(value.Raw)
	}
	var filled rawjson.Object
	declared := properties.Map()
	for key, member := range value.ForEach {
		filled.Add(key.Str, fill(declared[key.Str], member))
	}
	for key, property := range properties.ForEach {
		if fallback := property.Get("default"); fallback.Exists() {
			filled.Add(key.Str, fill(property, fallback))
		}
	}
	return filled.Value()
}
