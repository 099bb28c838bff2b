package schema

import (
	"errors"
	"maps"
	"slices"
)

const deepest = 200

// relax rewrites a decoded schema to mean what its author meant: "format" is advice in every draft,
// and OpenAPI's "nullable", like a default of null, allows null. A key with a default may be left out.
// Inside a test, to ask for less would be to ask for more elsewhere.
func relax(node any, depth int, inTest bool) error {
	if depth > deepest {
		return errors.New("the schema is nested too deeply")
	}
	var children []any
	switch node := node.(type) {
	case []any:
		children = node
	case map[string]any:
		delete(node, "format")
		delete(node, "contentEncoding")
		delete(node, "contentMediaType")
		if fallback, has := node["default"]; node["nullable"] == true || has && fallback == nil {
			allowNull(node)
		}
		if !inTest {
			excuseDefaults(node)
		}
		for keyword, value := range node {
			switch keyword {
			case "enum", "const", "default", "examples", "dependentRequired":
			case "properties", "patternProperties", "$defs", "definitions", "dependentSchemas", "dependencies":
				named, _ := value.(map[string]any)
				children = slices.AppendSeq(children, maps.Values(named))
			case "if", "not":
				if err := relax(value, depth+1, true); err != nil {
					return err
				}
			default:
				children = append(children, value)
			}
		}
	}
	for _, child := range children {
		if err := relax(child, depth+1, inTest); err != nil {
			return err
		}
	}
	return nil
}

// allowNull makes the schema's tests of a whole value apply only when it is not null.
// Its other keywords stay in place, since references may point into them.
func allowNull(node map[string]any) {
	if _, conditional := node["if"]; conditional {
		return
	}
	tests := map[string]any{}
	for _, keyword := range []string{"enum", "const", "$ref", "allOf", "oneOf", "not"} {
		if value, has := node[keyword]; has {
			tests[keyword] = value
			delete(node, keyword)
		}
	}
	if len(tests) > 0 {
		node["if"], node["else"] = map[string]any{"type": "null"}, tests
	}
	if branches, ok := node["anyOf"].([]any); ok {
		node["anyOf"] = append(branches, map[string]any{"type": "null"})
	}
	types, isList := node["type"].([]any)
	if name, isName := node["type"].(string); isName {
		types, isList = []any{name}, true
	}
	if isList && !slices.ContainsFunc(types, func(name any) bool { return name == "null" }) {
		node["type"] = append(types, "null")
	}
}

// excuseDefaults mends the schemas that describe arguments after their defaults have been filled in, as Zod's do.
func excuseDefaults(node map[string]any) {
	properties, _ := node["properties"].(map[string]any)
	required, _ := node["required"].([]any)
	if len(required) == 0 {
		return
	}
	node["required"] = slices.DeleteFunc(required, func(key any) bool {
		name, _ := key.(string)
		property, _ := properties[name].(map[string]any)
		return property["default"] != nil
	})
	if len(node["required"].([]any)) == 0 {
		delete(node, "required") // The oldest draft refuses an empty list.
	}
}
