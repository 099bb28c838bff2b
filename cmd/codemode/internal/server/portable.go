package server

import (
	"bytes"
	"encoding/json/jsontext"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"codemode/typesgen/rawjson"
)

// portable rewrites an input schema so that strict clients accept it: one that they refuse ends their
// whole session. It only ever loosens, and the gate still validates against the original.
func portable(schema jsontext.Value) jsontext.Value {
	root := rawjson.View(schema)
	var out rawjson.Object
	out.Add("type", jsontext.Value(`"object"`))
	var properties variants
	addProperties := func(from gjson.Result) {
		for name, property := range from.Get("properties").ForEach {
			// What the root says of a property holds in every branch.
			if name.Type == gjson.String && (from.Raw == root.Raw || !root.Get("properties").Get(gjson.Escape(name.Str)).Exists()) {
				properties.add(name.Str, portableNode(property, 0))
			}
		}
	}
	addProperties(root)
	merged := false
	for keyword, value := range root.ForEach {
		switch keyword.Str {
		case "oneOf", "anyOf", "allOf":
			// Model APIs refuse these at the top, so the branches' properties become optional ones.
			merged = true
			for _, branch := range value.Array() {
				addProperties(resolveLocal(root, branch))
			}
		case "$ref":
			addProperties(resolveLocal(root, root))
		}
	}
	out.Add("properties", properties.joined())
	for keyword, value := range root.ForEach {
		switch keyword.Str {
		case "type", "properties", "oneOf", "anyOf", "allOf", "$ref", "not", "enum":
		case "required":
			if value.IsArray() && !slices.ContainsFunc(value.Array(), func(name gjson.Result) bool { return name.Type != gjson.String }) {
				out.Add(keyword.Str, rawjson.Bytes(value.Raw))
			}
		case "additionalProperties", "unevaluatedProperties":
			if !merged {
				out.Add(keyword.Str, portableValue(keyword.Str, value, 0))
			}
		default:
			out.Add(keyword.Str, portableValue(keyword.Str, value, 0))
		}
	}
	return out.Value()
}

// variants gathers the schemas that the branches give to each property.
type variants struct {
	names   []string
	schemas map[string][]jsontext.Value
}

func (v *variants) add(name string, schema jsontext.Value) {
	if v.schemas == nil {
		v.schemas = map[string][]jsontext.Value{}
	}
	known := v.schemas[name]
	if known == nil {
		v.names = append(v.names, name)
	}
	if !slices.ContainsFunc(known, func(other jsontext.Value) bool { return bytes.Equal(other, schema) }) {
		v.schemas[name] = append(known, schema)
	}
}

func (v *variants) joined() jsontext.Value {
	var properties rawjson.Object
	for _, name := range v.names {
		schema := v.schemas[name][0]
		if len(v.schemas[name]) > 1 {
			schema = fmt.Appendf(nil, `{"anyOf":%s}`, rawjson.Array(v.schemas[name]))
		}
		properties.Add(name, schema)
	}
	return properties.Value()
}

// intoBranch reports whether a reference points into a union at the root, which is not kept.
func intoBranch(reference string) bool {
	return slices.ContainsFunc([]string{"#/oneOf/", "#/anyOf/", "#/allOf/"}, func(root string) bool { return strings.HasPrefix(reference, root) })
}

// resolveLocal follows a reference to a definition, and leaves any other node as it is.
func resolveLocal(root, node gjson.Result) gjson.Result {
	for _, home := range []string{"$defs", "definitions"} {
		for name, definition := range root.Get(gjson.Escape(home)).ForEach {
			if node.Get(`\$ref`).Str == "#/"+home+"/"+name.Str {
				return definition
			}
		}
	}
	return node
}

// portableNode makes a subschema an object, gives an array its items, and drops the SDK's header annotations.
func portableNode(node gjson.Result, depth int) jsontext.Value {
	const deepest = 32
	var out rawjson.Object
	if !node.IsObject() || depth > deepest {
		return out.Value()
	}
	for keyword, value := range node.ForEach {
		if keyword.Str != "x-mcp-header" && (keyword.Str != "$ref" || !intoBranch(value.Str)) {
			out.Add(keyword.Str, portableValue(keyword.Str, value, depth))
		}
	}
	isArray := slices.ContainsFunc(node.Get("type").Array(), func(name gjson.Result) bool { return name.Str == "array" })
	if isArray && !out.Has("items") {
		out.Add("items", jsontext.Value("{}"))
	}
	return out.Value()
}

func portableValue(keyword string, value gjson.Result, depth int) jsontext.Value {
	switch keyword {
	case "properties", "patternProperties", "$defs", "definitions":
		var named rawjson.Object
		for name, node := range value.ForEach {
			named.Add(name.String(), portableNode(node, depth+1))
		}
		return named.Value()
	case "anyOf", "oneOf", "allOf", "prefixItems":
		var nodes []jsontext.Value
		for _, node := range value.Array() {
			nodes = append(nodes, portableNode(node, depth+1))
		}
		return rawjson.Array(nodes)
	case "items":
		return portableNode(value, depth+1)
	case "additionalProperties":
		if value.IsObject() {
			return portableNode(value, depth+1)
		}
	}
	return rawjson.Bytes(value.Raw)
}
