package typesgen

import (
	"math"
	"slices"
	"strconv"

	"github.com/tidwall/gjson"
)

// Whatever lies beyond these limits in one schema is unknown.
const (
	maxDepth   = 40
	maxAliases = 1000
	maxSchemas = 50_000
)

// kinds is a set of the kinds of JSON value.
type kinds uint8

const (
	objects kinds = 1 << iota
	arrays
	texts
	numbers
	booleans
	nulls
	anything = nulls<<1 - 1
)

func kindNamed(name string) kinds {
	switch name {
	case "object":
		return objects
	case "array":
		return arrays
	case "string":
		return texts
	case "number", "integer":
		return numbers
	case "boolean":
		return booleans
	case "null":
		return nulls
	}
	return anything
}

// A converter turns one schema document into a type.
type converter struct {
	*document
	aliases       map[aliasKey]*alias
	queue         []*alias
	current       *alias
	intersections []*expr
	converted     int
}

type aliasKey struct {
	schema *node
	kinds  kinds
}

// convert returns the type of those values of a schema that are of the allowed kinds.
func convert(schema []byte, allowed kinds) *expr {
	c := converter{document: newDocument(schema), aliases: map[aliasKey]*alias{}, current: &alias{}}
	root := c.refer(c.root, allowed, 0)
	// Breadth first, so that a definition is cut off only if every way to it is too deep.
	for i := 0; i < len(c.queue); i++ {
		c.current = c.queue[i]
		c.current.typ = c.schema(c.current.schema, c.current.kinds, c.current.depth)
	}
	for _, a := range c.queue {
		(&expr{form: reference, alias: a}).settle()
	}
	for _, e := range c.intersections {
		e.settle()
	}
	return root
}

func (c *converter) refer(target *node, allowed kinds, depth int) *expr {
	if target == nil {
		return unknown()
	}
	key := aliasKey{target, allowed & c.declaredKinds(target)}
	a := c.aliases[key]
	if a == nil {
		if len(c.queue) == maxAliases {
			return unknown()
		}
		a = &alias{schema: target, kinds: key.kinds, depth: depth}
		c.aliases[key] = a
		c.queue = append(c.queue, a)
	}
	a.uses++
	c.current.refs = append(c.current.refs, a)
	return &expr{form: reference, alias: a}
}

func (c *converter) onlyRef(n *node) bool { return c.legacy && n.get("$ref") != nil }

func (c *converter) declaredKinds(n *node) kinds {
	names := n.list("type")
	if c.onlyRef(n) {
		return anything
	}
	var declared kinds
	for _, name := range names {
		declared |= kindNamed(name.Str)
	}
	if len(names) == 0 {
		declared = kindNamed(n.text("type"))
	}
	if n.get("nullable").is(gjson.True) {
		declared |= nulls
	}
	return declared
}

func (c *converter) schema(n *node, allowed kinds, depth int) *expr {
	if n.is(gjson.False) {
		return keyword("never")
	}
	if c.converted++; n == nil || depth > maxDepth || c.converted > maxSchemas {
		return unknown()
	}
	e := c.constraints(n, allowed&c.declaredKinds(n), depth+1)
	if allowed&nulls != 0 && n.get("nullable").is(gjson.True) {
		return unionOf(e, keyword("null"))
	}
	return e
}

// constraints intersects all that n's keywords say.
func (c *converter) constraints(n *node, allowed kinds, depth int) *expr {
	if c.onlyRef(n) {
		return c.refer(c.target(n), allowed, depth)
	}
	if value := n.get("const"); value != nil {
		return literalType(value, depth)
	}
	if values := n.list("enum"); len(values) > 0 {
		choices := make([]*expr, len(values))
		for i, value := range values {
			choices[i] = literalType(value, depth)
		}
		return unionOf(choices...)
	}
	own := c.byKind(n, allowed, depth)
	parts := []*expr{own}
	if target := c.target(n); target != nil {
		parts = append(parts, c.refer(target, allowed, depth))
	}
	for _, part := range n.list("allOf") {
		allowed &= c.declaredKinds(part)
	}
	for _, part := range n.list("allOf") {
		parts = append(parts, c.schema(part, allowed, depth))
	}
	for _, key := range []string{"anyOf", "oneOf"} {
		if branches := n.list(key); len(branches) > 0 {
			parts = append(parts, c.choices(branches, allowed, depth))
		}
	}
	return c.intersect(parts)
}

// intersect leaves out the parts that only repeat the allowed kinds, which the later parts were built within.
func (c *converter) intersect(parts []*expr) *expr {
	narrowest := parts[0]
	for _, part := range parts {
		if !part.isKeyword("unknown") {
			narrowest = part
		}
	}
	switch parts = slices.DeleteFunc(parts, func(part *expr) bool { return part.plain }); len(parts) {
	case 0:
		return narrowest
	case 1:
		return parts[0]
	}
	e := &expr{form: intersection, parts: parts}
	c.intersections = append(c.intersections, e)
	return e
}

func (c *converter) choices(branches []*node, allowed kinds, depth int) *expr {
	choices := make([]*expr, len(branches))
	sole := soleBranch(branches)
	for i, branch := range branches {
		choices[i] = c.schema(branch, allowed, depth)
		if sole == nil {
			choices[i].doc = note{text: branch.text("description")}
		}
	}
	return unionOf(choices...)
}

// byKind has one choice for each allowed kind, since a keyword such as properties says nothing of the other kinds.
func (c *converter) byKind(n *node, allowed kinds, depth int) *expr {
	var choices []*expr
	if allowed&objects != 0 {
		choices = append(choices, c.object(n, depth))
	}
	if allowed&arrays != 0 {
		choices = append(choices, c.array(n, depth))
	}
	if allowed == anything && choices[0].plain && choices[1].plain {
		return unknown()
	}
	for i, name := range []string{"string", "number", "boolean", "null"} {
		if allowed&(texts<<i) != 0 {
			choices = append(choices, &expr{text: name, plain: true})
		}
	}
	return unionOf(choices...)
}

// literalType returns the type of just one JSON value.
func literalType(value *node, depth int) *expr {
	switch {
	case depth > maxDepth:
		return unknown()
	case value.IsArray():
		e := &expr{form: tuple, required: len(value.members())}
		for _, element := range value.members() {
			e.parts = append(e.parts, literalType(element, depth+1))
		}
		return e
	case value.IsObject():
		e := &expr{form: object}
		for _, member := range value.members() {
			e.fields = append(e.fields, field{name: member.key, typ: literalType(member, depth+1)})
		}
		return e
	}
	switch value.Type {
	case gjson.String:
		return &expr{form: literal, text: quote(value.Str)}
	case gjson.Number:
		if gjson.Valid(value.Raw) && !math.IsInf(value.Num, 0) {
			return &expr{form: literal, text: value.Raw}
		}
		return keyword("number")
	case gjson.True, gjson.False:
		return &expr{form: literal, text: strconv.FormatBool(value.Bool())}
	}
	return keyword("null")
}
