package pylib

import (
	"fmt"
	"iter"
	"slices"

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

// number turns a bool into an int, and leaves the rest.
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

func iterate(v value) starlark.Iterator {
	it := starlark.Iterate(Iterable(v))
	if it == nil {
		panic(failf("%s value is not iterable", v.Type()))
	}
	return it
}

func each(v value) iter.Seq[value] {
	return func(yield func(value) bool) {
		it := iterate(v)
		defer it.Done()
		var item value
		for it.Next(&item) {
			if !yield(item) {
				return
			}
		}
	}
}

func collect(v value) []value {
	if it, ok := v.(*iterator); ok && it.endless {
		panic(failf("this iterator never ends; cut it with itertools.islice or zip"))
	}
	return slices.AppendSeq(make([]value, 0, bounded(starlark.Len(v))), each(v))
}

func setOf(items []value) *starlark.Set {
	set := starlark.NewSet(0)
	for _, item := range items {
		check(set.Insert(item))
	}
	return set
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

// An iterator is used up as it is read. Its next gives nil at the end.
type iterator struct {
	object
	next    func() value
	endless bool
}

func newIterator(next func() value, endless bool) *iterator {
	return &iterator{object{"iterator"}, next, endless}
}

func iteratorOver(items []value) *iterator {
	return newIterator(func() (item value) {
		if len(items) > 0 {
			item, items = items[0], items[1:]
		}
		return item
	}, false)
}

func (it *iterator) Iterate() starlark.Iterator { return it }
func (*iterator) Done()                         {}

func (it *iterator) Next(p *value) bool {
	item := it.next()
	if item != nil {
		*p = item
	}
	return item != nil
}
