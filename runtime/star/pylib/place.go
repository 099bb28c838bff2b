package pylib

import (
	"fmt"

	"go.starlark.net/starlark"

	"codemode/runtime/star/pysyntax"
)

// A place is something that translated code reads and assigns through its one attribute.
type place struct{ object }

func (place) AttrNames() []string { return []string{pysyntax.Contents} }

// A cell is a variable that global, nonlocal or := assigns.
type cell struct {
	place
	name  string
	value value
}

func newCell(args tuple) value {
	c := &cell{place: place{object{"variable"}}, name: Str(args[0])}
	if len(args) > 1 {
		c.value = args[1]
	}
	return c
}

func store(args tuple) value {
	args[0].(*cell).value = args[1]
	return args[1]
}

func (c *cell) Attr(string) (value, error) {
	if c.value == nil {
		return nil, fmt.Errorf("variable %s referenced before assignment", c.name)
	}
	return c.value, nil
}

func (c *cell) SetField(_ string, v value) error {
	c.value = v
	return nil
}

// Variable returns the value of a global, which translated code may keep in a cell; or nil.
func Variable(global starlark.Value) starlark.Value {
	if c, ok := global.(*cell); ok {
		return c.value
	}
	return global
}

// A span is a slice of a list, as a target.
type span struct {
	place
	list     *starlark.List
	from, to int
}

func newSpan(args tuple) value {
	items, ok := args[0].(*starlark.List)
	if !ok {
		panic(failf("cannot change a slice of a %s", args[0].Type()))
	}
	if args[3] != none {
		panic(failf("cannot change a slice with a step; assign its items in a loop"))
	}
	from, to := spanOf(args[1], args[2], items.Len())
	return &span{place{object{"slice"}}, items, from, to}
}

func (s *span) Attr(string) (value, error) { return s.list.Slice(s.from, s.to, 1), nil }

// SetField moves the rest of the list only if the length changes.
func (s *span) SetField(_ string, v value) (err error) {
	defer catch(&err)
	items := collect(v)
	from, to := spanOf(integer(s.from), integer(s.to), s.list.Len()) // Making the items may have shortened the list.
	if len(items) != to-from {
		items, to = append(items, collect(s.list.Slice(to, s.list.Len(), 1))...), s.list.Len()
	}
	for pop := attribute(s.list, "pop").(*starlark.Builtin); to > from+len(items); to-- {
		must(pop.CallInternal(nil, nil, nil))
	}
	for i, item := range items[:to-from] {
		check(s.list.SetIndex(from+i, item))
	}
	extend(s.list, tuple(items[to-from:]))
	return nil
}
