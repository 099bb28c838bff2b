package schema

import (
	"errors"
	"maps"
	"slices"

	"github.com/santhosh-tekuri/jsonschema/v6"
)

const (
	deepest = 200
	// mostBranches bounds the schemas that one value is tried against.
	mostBranches = 10_000
)

// relax rewrites a decoded schema to mean what its author meant: "format" is advice in every draft,
// and OpenAPI's "nullable", like a default of null, allows null.
func relax(node any, depth int) error {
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
		for keyword, value := range node {
			switch keyword {
			case "enum", "const", "default", "examples", "dependentRequired":
			case "properties", "patternProperties", "$defs", "definitions", "dependentSchemas", "dependencies":
				named, _ := value.(map[string]any)
				children = slices.AppendSeq(children, maps.Values(named))
			default:
				children = append(children, value)
			}
		}
	}
	for _, child := range children {
		if err := relax(child, depth+1); err != nil {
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

// checkCost refuses a schema whose references multiply, which would take exponential time to apply.
func checkCost(root *jsonschema.Schema) error {
	costs := map[*jsonschema.Schema]int{}
	var cost func(s *jsonschema.Schema) int
	queue := []*jsonschema.Schema{root}
	cost = func(s *jsonschema.Schema) int {
		if known, seen := costs[s]; seen || s == nil {
			return known
		}
		costs[s] = 1
		total := 1
		for _, branch := range branches(s) {
			total = min(total+cost(branch), mostBranches)
		}
		costs[s] = total
		queue = append(slices.AppendSeq(slices.AppendSeq(queue, maps.Values(s.Properties)), maps.Values(s.PatternProperties)), itemSchema(s))
		if extra, ok := s.AdditionalProperties.(*jsonschema.Schema); ok {
			queue = append(queue, extra)
		}
		return total
	}
	for ; len(queue) > 0; queue = queue[1:] {
		if cost(queue[0]) >= mostBranches {
			return errors.New("the schema's references multiply too far")
		}
	}
	return nil
}

// branches returns the schemas that may apply to the same value as s. Some are nil.
func branches(s *jsonschema.Schema) []*jsonschema.Schema {
	return slices.Concat([]*jsonschema.Schema{s.Ref, s.Not, s.If, s.Then, s.Else}, s.AllOf, s.AnyOf, s.OneOf,
		slices.Collect(maps.Values(s.DependentSchemas)))
}

// itemSchema returns the schema of every item of an array, or nil.
func itemSchema(s *jsonschema.Schema) *jsonschema.Schema {
	if items, ok := s.Items.(*jsonschema.Schema); ok {
		return items
	}
	return s.Items2020
}
