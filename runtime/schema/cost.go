package schema

import (
	"errors"
	"maps"
	"slices"

	"github.com/santhosh-tekuri/jsonschema/v6"
)

// The validator cannot be interrupted, and references can make it take exponential time. So its work is counted first.
const (
	// mostBranches bounds the schemas that one value is tried against.
	mostBranches = 10_000
	// A call may take this many steps, and more by its length.
	baseSteps, stepsPerByte = 50_000, 10
)

// affordable reports whether applying s to a value, whose JSON has this length, takes few enough steps.
func affordable(s *jsonschema.Schema, value any, length int) bool {
	steps := baseSteps + stepsPerByte*length
	var apply func(s *jsonschema.Schema, value any, depth int)
	apply = func(s *jsonschema.Schema, value any, depth int) {
		// The validator stops at a reference that leads back to itself.
		if s == nil || steps < 0 || depth > deepest {
			return
		}
		steps--
		for _, branch := range branches(s) {
			apply(branch, value, depth+1)
		}
		switch value := value.(type) {
		case []any:
			for i, item := range value {
				for _, each := range schemasOfItem(s, i) {
					apply(each, item, 0)
				}
			}
		case map[string]any:
			for key, member := range value {
				for _, each := range schemasOfMember(s, key) {
					apply(each, member, 0)
				}
			}
		}
	}
	apply(s, value, 0)
	return steps >= 0
}

// schemasOfItem returns the schemas that may apply to an item of an array. Some are nil.
func schemasOfItem(s *jsonschema.Schema, i int) []*jsonschema.Schema {
	tuple, _ := s.Items.([]*jsonschema.Schema)
	if tuple == nil {
		tuple = s.PrefixItems
	}
	if i < len(tuple) {
		return []*jsonschema.Schema{tuple[i], s.Contains}
	}
	return []*jsonschema.Schema{itemSchema(s), s.Contains, s.UnevaluatedItems}
}

// schemasOfMember returns the schemas that may apply to a member of an object. Some are nil.
func schemasOfMember(s *jsonschema.Schema, key string) []*jsonschema.Schema {
	schemas := slices.Collect(maps.Values(s.PatternProperties))
	if declared := s.Properties[key]; declared != nil {
		return append(schemas, declared)
	}
	other, _ := s.AdditionalProperties.(*jsonschema.Schema)
	return append(schemas, other, s.UnevaluatedProperties)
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
	var dynamic *jsonschema.Schema
	if s.DynamicRef != nil {
		dynamic = s.DynamicRef.Ref
	}
	return slices.Concat([]*jsonschema.Schema{s.Ref, s.RecursiveRef, dynamic, s.Not, s.If, s.Then, s.Else}, s.AllOf, s.AnyOf, s.OneOf,
		slices.Collect(maps.Values(s.DependentSchemas)))
}

// itemSchema returns the schema of every item of an array, or nil.
func itemSchema(s *jsonschema.Schema) *jsonschema.Schema {
	if items, ok := s.Items.(*jsonschema.Schema); ok {
		return items
	}
	return s.Items2020
}
