package shape

import (
	"encoding/json/jsontext"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"codemode/typesgen/rawjson"
)

const (
	deepest = 8
	// Of a long array or record, the first members are all read, and then one in every stride.
	firstMembers = 200
	stride       = 101
)

// Of infers the shape of a value. It keeps no reference to the value's bytes.
func Of(value jsontext.Value) *Shape {
	if value.Kind() == '"' {
		// A cursor would unescape all of it.
		return &Shape{Kinds: String}
	}
	return infer(rawjson.View(value), 0)
}

func infer(value gjson.Result, depth int) *Shape {
	switch {
	case value.Type == gjson.String:
		return &Shape{Kinds: String}
	case value.Type == gjson.Number:
		return &Shape{Kinds: Number}
	case value.IsBool():
		return &Shape{Kinds: Boolean}
	case value.Type == gjson.Null:
		return &Shape{Kinds: Null}
	case depth == deepest:
		return &Shape{Kinds: Unknown}
	case value.IsObject():
		return inferObject(value, depth)
	}
	array := &Shape{Kinds: Array}
	sample(value, func(_ string, item gjson.Result) { array.Items = Merge(array.Items, infer(item, depth+1)) })
	return array
}

func inferObject(value gjson.Result, depth int) *Shape {
	object := &Shape{Kinds: Object}
	dataKeys := 0
	sample(value, func(key string, member gjson.Result) {
		repeated := func(f Field) bool { return f.Name == key }
		if looksLikeData(key) || len(object.Fields) > widest || slices.ContainsFunc(object.Fields, repeated) {
			dataKeys++
			object.Values = Merge(object.Values, infer(member, depth+1))
		} else {
			object.Fields = append(object.Fields, Field{Name: strings.Clone(key), Shape: infer(member, depth+1)})
		}
	})
	// Where many keys are plainly data, so are the rest: a Makefile among main.go and go.mod.
	if 2*dataKeys >= len(object.Fields) || tooWide(object.Fields) || holdsRows(object.Fields) {
		object.forgetNames()
	}
	return object
}

func sample(container gjson.Result, visit func(key string, member gjson.Result)) {
	n := 0
	for key, member := range container.ForEach {
		if n < firstMembers || n%stride == 0 {
			visit(key.Str, member)
		}
		n++
	}
}
