package pylib

import (
	"fmt"

	"go.starlark.net/starlark"
)

const (
	none     = starlark.None
	maxItems = 1 << 26 // of a sequence or padding whose size one number decides
)

func integer(n int) value      { return starlark.MakeInt(n) }
func float(f float64) value    { return starlark.Float(f) }
func boolean(b bool) value     { return starlark.Bool(b) }
func list(items []value) value { return starlark.NewList(items) }

func mapped[T, U any](items []T, convert func(T) U) []U {
	out := make([]U, len(items))
	for i, item := range items {
		out[i] = convert(item)
	}
	return out
}

func integers(ns ...int) tuple { return mapped(ns, integer) }

func texts(items []string) value { return list(mapped(items, func(s string) value { return str(s) })) }

// Number turns a bool into an int, and leaves the rest.
func Number(v starlark.Value) starlark.Value { return number(v) }

func number(v value) value {
	switch v {
	case starlark.True:
		return integer(1)
	case starlark.False:
		return integer(0)
	}
	return v
}

func text(v value) string {
	s, ok := v.(str)
	if !ok {
		panic(failf("got %s, want string", v.Type()))
	}
	return string(s)
}

func toInt(v value) (n int) {
	check(starlark.AsInt(number(v), &n))
	return n
}

func toFloat(v value) float64 {
	if d, ok := v.(decimal); ok {
		return must(d.Float64())
	}
	f, ok := starlark.AsFloat(number(v))
	if !ok {
		panic(failf("got %s, want a number", v.Type()))
	}
	return f
}

func bounded(size int) int {
	if size > maxItems {
		panic(failf("a size of %d is too large", size))
	}
	return max(size, 0)
}

func lookup(m starlark.Mapping, key value) (value, bool) {
	v, found, err := m.Get(key)
	check(err)
	return v, found
}

// An object gives the methods that most of this package's types have in common.
type object struct{ kind string }

func (o object) Type() string          { return o.kind }
func (o object) String() string        { return "<" + o.kind + ">" }
func (object) Freeze()                 {}
func (object) Truth() starlark.Bool    { return true }
func (o object) Hash() (uint32, error) { return 0, fmt.Errorf("unhashable type: %s", o.kind) }

// A record is an object with fixed attributes.
type record struct {
	object
	attrs members
}

func (r *record) Attr(name string) (value, error) { return r.attrs[name], nil }
func (r *record) AttrNames() []string             { return r.attrs.Keys() }
