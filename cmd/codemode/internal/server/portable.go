package server

import (
	"slices"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"codemode/typesgen/rawjson"
)

// portable rewrites an input schema so that strict clients accept it: one that they refuse ends their
// whole session. It only ever loosens, and the gate still validates against the original.
func portable(schema jsontext.Value) jsontext.Value {
	root := rawjson.View(schema)
	var out, properties rawjson.Object
	out.Add("type", jsontext.Value(`"object"`))
	addProperties := func(from gjson.Result) {
		for name, property := range from.Get("properties").ForEach {
			if name.Type == gjson.String && !properties.Has(name.Str) {
				properties.Add(name.Str, portableNode(property, 0))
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
	out.Add("properties", properties.Value())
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
		if keyword.Str != "x-mcp-header" {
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
