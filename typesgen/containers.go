package typesgen

import (
	"slices"

	"github.com/tidwall/gjson"
)

func (c *converter) object(n *node, depth int) *expr {
	e := &expr{form: object, fields: make([]field, 0, len(n.entries("properties")))}
	// Required fields come first, where a reader looks for them.
	required := map[string]bool{}
	for _, name := range n.list("required") {
		if key := validText(name.Str); name.is(gjson.String) && !required[key] {
			required[key] = true
			e.fields = append(e.fields, c.field(key, n.get("properties").get(key), false, depth))
		}
	}
	for _, property := range n.entries("properties") {
		if !required[property.key] {
			e.fields = append(e.fields, c.field(property.key, property, true, depth))
		}
	}
	e.rest, e.silent = c.furtherKeys(n, depth)
	e.plain = len(e.fields) == 0 && (e.silent || e.rest != nil && e.rest.isKeyword("unknown"))
	if e.rest != nil && len(e.fields) > 0 {
		e.rest = indexType(e.rest, e.fields)
	}
	return e
}

func (c *converter) field(name string, schema *node, optional bool, depth int) field {
	typ := c.schema(schema, anything, depth)
	if optional && isObjectMethod(name) {
		// An object that lacks the key still inherits the method, and the compiler checks that.
		typ = unionOf(typ, keyword("Function"))
	}
	return field{name, typ, optional, c.describe(schema)}
}

// furtherKeys returns the type of the keys that properties does not list.
func (c *converter) furtherKeys(n *node, depth int) (rest *expr, silent bool) {
	additional, patterns := n.get("additionalProperties"), n.entries("patternProperties")
	if additional == nil && len(patterns) == 0 {
		// These can declare keys that the type does not show.
		declares := slices.ContainsFunc([]string{"then", "else", "dependencies", "dependentSchemas", "unevaluatedProperties"},
			func(key string) bool { return len(n.entries(key)) > 0 })
		if declares {
			return unknown(), false
		}
		return nil, true
	}
	choices := []*expr{c.schema(additional, anything, depth)}
	for _, pattern := range patterns {
		choices = append(choices, c.schema(pattern, anything, depth))
	}
	if rest = unionOf(choices...); rest.isKeyword("never") {
		return nil, false
	}
	return rest, false
}

// indexType widens the type of an index signature, which TypeScript also applies to the fields beside it.
func indexType(rest *expr, fields []field) *expr {
	choices := []*expr{rest}
	for _, f := range fields {
		if !f.typ.scalar() {
			return unknown()
		}
		choices = append(choices, f.typ)
		if f.optional {
			choices = append(choices, keyword("undefined"))
		}
	}
	return unionOf(choices...)
}

func (c *converter) array(n *node, depth int) *expr {
	prefix, further := n.list("prefixItems"), n.get("items")
	if further != nil && further.IsArray() {
		prefix, further = further.members(), n.get("additionalItems")
	}
	rest := c.schema(further, anything, depth)
	if len(prefix) == 0 {
		return &expr{form: array, rest: rest, plain: rest.isKeyword("unknown")}
	}
	e := &expr{form: tuple}
	for _, element := range prefix {
		e.parts = append(e.parts, c.schema(element, anything, depth))
	}
	if least := n.get("minItems"); least.is(gjson.Number) {
		e.required = int(min(least.Num, float64(len(prefix))))
	}
	most := n.get("maxItems")
	if bounded := most.is(gjson.Number) && most.Num <= float64(len(prefix)); !bounded && !rest.isKeyword("never") {
		e.rest = rest
	}
	return e
}
