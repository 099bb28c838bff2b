package schema

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"sync"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"codemode/typesgen/ident"
)

// An outline is what the branches of a schema say, taken together, of an object's keys or an array's items.
type outline struct {
	properties map[string][]*jsonschema.Schema
	items      []*jsonschema.Schema
	// free means that some branch welcomes keys that it does not name, and closed that one forbids them.
	free, closed bool
}

func outlineOf(schemas []*jsonschema.Schema) outline {
	o := outline{properties: map[string][]*jsonschema.Schema{}}
	seen := map[*jsonschema.Schema]bool{nil: true}
	for queue := slices.Clone(schemas); len(queue) > 0; queue = queue[1:] {
		s := queue[0]
		if seen[s] {
			continue
		}
		seen[s] = true
		queue = append(queue, branches(s)...)
		for key, property := range s.Properties {
			o.properties[key] = append(o.properties[key], property)
		}
		for _, key := range s.Required {
			o.properties[key] = append(o.properties[key], nil)
		}
		if items := itemSchema(s); items != nil {
			o.items = append(o.items, items)
		}
		o.closed = o.closed || s.AdditionalProperties == false
		o.free = o.free || s.AdditionalProperties != nil && s.AdditionalProperties != false ||
			len(s.PatternProperties) > 0 || s.UnevaluatedProperties != nil || s.PropertyNames != nil
	}
	return o
}

// checkKeys looks, at every depth, for keys that the schema does not declare: servers ignore them
// in silence. One that is a near miss of an absent key is a fault. computed names more keys of value.
func (f *Findings) checkKeys(s *jsonschema.Schema, value any, computed []string, at path) {
	f.walk(outlineOf([]*jsonschema.Schema{s}), value, computed, at)
}

func (f *Findings) walk(o outline, value any, computed []string, at path) {
	switch value := value.(type) {
	case []any:
		if len(o.items) > 0 {
			each := outlineOf(o.items)
			for i, item := range value {
				f.walk(each, item, nil, append(at, strconv.Itoa(i)))
			}
		}
	case map[string]any:
		given := append(slices.Sorted(maps.Keys(value)), computed...)
		absent := sync.OnceValue(func() []string {
			return slices.DeleteFunc(slices.Sorted(maps.Keys(o.properties)), func(name string) bool { return slices.Contains(given, name) })
		})
		for _, key := range given {
			schemas, declared := o.properties[key]
			switch {
			case declared && isContainer(value[key]):
				f.walk(outlineOf(schemas), value[key], nil, append(at, key))
			case !declared && !o.free && len(o.properties) > 0:
				f.stray(o, key, absent(), at)
			}
		}
	}
}

func (f *Findings) stray(o outline, key string, absent []string, at path) {
	const mostUndeclared = 10
	if meant, near := ident.NearMiss(key, absent); near {
		f.add(fmt.Sprintf("%s is not an argument; did you mean %s?", append(at, key), meant))
	} else if !o.closed && len(f.Undeclared) < mostUndeclared {
		f.Undeclared = append(f.Undeclared, append(at, key).String())
	}
}

func isContainer(value any) bool {
	switch value.(type) {
	case []any, map[string]any:
		return true
	}
	return false
}
