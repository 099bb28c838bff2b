// Package shape infers a type from JSON values. A shape holds field names and kinds only:
// never a value, and never a key that looks like data.
package shape

import (
	"encoding/json/jsontext"
	"slices"

	"codemode/typesgen/rawjson"
)

// A Shape describes every value that has been merged into it. A nil Shape has seen none.
// Shapes never change, and their JSON is a stored format.
type Shape struct {
	Kinds Kinds `json:"k"`
	// Items describes an array's items.
	Items *Shape `json:"i,omitzero"`
	// Fields are an object's named members, and Values its others.
	Fields []Field `json:"f,omitempty"`
	Values *Shape  `json:"v,omitzero"`
}

// A Field is a named member of an object.
type Field struct {
	Name     string `json:"n"`
	Optional bool   `json:"o,omitzero"`
	Shape    *Shape `json:"s"`
}

// Kinds is a set of JSON types.
type Kinds uint8

// The kinds. Unknown stands for a part that was too deep or too large to describe.
const (
	String Kinds = 1 << iota
	Number
	Boolean
	Array
	Object
	Null
	Unknown
)

var kindNames = []string{"string", "number", "boolean", "array", "object", "null"}

// Merge returns the shape of the values of both.
func Merge(a, b *Shape) *Shape {
	switch {
	case a == nil:
		return b
	case b == nil:
		return a
	case a.isScalar() && b.isScalar() && a.Kinds&b.Kinds == b.Kinds:
		return a
	}
	merged := &Shape{Kinds: a.Kinds | b.Kinds, Items: Merge(a.Items, b.Items), Values: Merge(a.Values, b.Values)}
	switch {
	case a.Kinds&Object == 0:
		merged.Fields = b.Fields
	case b.Kinds&Object == 0:
		merged.Fields = a.Fields
	default:
		merged.Fields = mergeFields(a.Fields, b.Fields)
		if a.isRecord() || b.isRecord() || changesKeys(a.Fields, b.Fields, merged.Fields) || tooWide(merged.Fields) {
			merged.forgetNames()
		}
	}
	return merged
}

func (s *Shape) isScalar() bool { return s.Kinds&(Array|Object) == 0 }

func (s *Shape) isRecord() bool { return s.Values != nil && len(s.Fields) == 0 }

// forgetNames turns a new shape's object into a record.
func (s *Shape) forgetNames() {
	for _, field := range s.Fields {
		s.Values = Merge(s.Values, field.Shape)
	}
	s.Fields = nil
}

func mergeFields(a, b []Field) []Field {
	merged := slices.Clone(a)
	shared := make([]bool, len(a))
	for at, field := range b {
		// Rows of one list mostly have their keys in one order.
		if at >= len(a) || a[at].Name != field.Name {
			at = slices.IndexFunc(a, func(f Field) bool { return f.Name == field.Name })
		}
		if at < 0 {
			merged = append(merged, Field{field.Name, true, field.Shape})
			continue
		}
		shared[at] = true
		merged[at] = Field{field.Name, a[at].Optional || field.Optional, Merge(a[at].Shape, field.Shape)}
	}
	for at := range a {
		merged[at].Optional = merged[at].Optional || !shared[at]
	}
	return merged
}

// Schema writes the shape as a JSON Schema.
func (s *Shape) Schema() jsontext.Value {
	var schema, properties rawjson.Object
	if s == nil || s.Kinds&Unknown != 0 {
		return schema.Value()
	}
	var types, required []jsontext.Value
	for bit, name := range kindNames {
		if s.Kinds&(1<<bit) != 0 {
			types = append(types, rawjson.Quote(name))
		}
	}
	schema.Add("type", rawjson.Array(types))
	if s.Items != nil {
		schema.Add("items", s.Items.Schema())
	}
	for _, field := range s.Fields {
		properties.Add(field.Name, field.Shape.Schema())
		if !field.Optional {
			required = append(required, rawjson.Quote(field.Name))
		}
	}
	if len(s.Fields) > 0 {
		schema.Add("properties", properties.Value())
		schema.Add("required", rawjson.Array(required))
	}
	if s.Values != nil {
		schema.Add("additionalProperties", s.Values.Schema())
	}
	return schema.Value()
}

// FieldNames returns the names of the fields at every depth, with repeats.
func (s *Shape) FieldNames() (names []string) {
	if s == nil {
		return nil
	}
	for _, field := range s.Fields {
		names = append(append(names, field.Name), field.Shape.FieldNames()...)
	}
	return slices.Concat(names, s.Items.FieldNames(), s.Values.FieldNames())
}

// Bounded returns s with its deepest levels made unknown, as far as it takes to leave about this many fields.
func (s *Shape) Bounded(fields int) *Shape {
	for depth := deepest; depth > 1 && len(s.FieldNames()) > fields; depth-- {
		s = s.cut(depth)
	}
	return s
}

func (s *Shape) cut(depth int) *Shape {
	switch {
	case s == nil || s.isScalar():
		return s
	case depth == 0:
		return &Shape{Kinds: Unknown}
	}
	cut := &Shape{Kinds: s.Kinds, Items: s.Items.cut(depth - 1), Values: s.Values.cut(depth - 1)}
	for _, field := range s.Fields {
		cut.Fields = append(cut.Fields, Field{field.Name, field.Optional, field.Shape.cut(depth - 1)})
	}
	return cut
}
