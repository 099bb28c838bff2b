package pylib

import (
	"slices"
	"strings"

	"go.starlark.net/starlark"
	"go.starlark.net/syntax"
)

func setOf(items []value) *starlark.Set {
	set := starlark.NewSet(0)
	for _, item := range items {
		insert(set, item)
	}
	return set
}

func insert(set *starlark.Set, item value)      { check(set.Insert(Key(set, item))) }
func remove(set *starlark.Set, item value) bool { return must(set.Delete(Key(set, item))) }

// isFrozen asks the only way that Starlark lets one: by removing what the set cannot hold.
func isFrozen(set *starlark.Set) bool {
	_, err := set.Delete(starlark.Universe["dir"])
	return err != nil
}

func toSet(v value) *starlark.Set {
	if set, ok := v.(*starlark.Set); ok {
		return set
	}
	return setOf(collect(v))
}

// asSet lets the lists that keys() and items() give take part in set operations. It is nil for other values.
func asSet(v value) *starlark.Set {
	if is[*starlark.List](v) || is[*starlark.Set](v) {
		return toSet(v)
	}
	return nil
}

func isSetLike(v value) bool {
	part, isView := v.(*view)
	return isView && part.part != "values" || is[*starlark.Set](v)
}

func subset(x, y value) bool {
	for item := range each(x) {
		if !contains(y, item) {
			return false
		}
	}
	return true
}

func compareSets(op syntax.Token, x, y value) bool {
	order := length(x) - length(y)
	if op == syntax.NEQ {
		return order != 0 || !subset(x, y)
	}
	if order > 0 {
		x, y = y, x
	}
	return holds(op, order) && subset(x, y)
}

// combineSets reads no more of a large set than its result needs.
func combineSets(op syntax.Token, x, y *starlark.Set) *starlark.Set {
	sift := func(items, other value, shared bool) []value {
		return slices.DeleteFunc(collect(items), func(item value) bool { return contains(other, item) != shared })
	}
	switch {
	case op == syntax.PIPE:
		return setOf(append(collect(x), collect(y)...))
	case op == syntax.MINUS:
		return setOf(sift(x, y, false))
	case op == syntax.CIRCUMFLEX:
		return setOf(append(sift(x, y, false), sift(y, x, false)...))
	case x.Len() < y.Len():
		return setOf(sift(x, y, true))
	}
	return setOf(sift(y, x, true))
}

func setTable() table {
	self := func(c *call) *starlark.Set { return c.recv.(*starlark.Set) }
	t := table{
		"copy()":            func(c *call) value { return setOf(collect(c.recv)) },
		"add(item)":         func(c *call) value { insert(self(c), c.arg[0]); return none },
		"discard(item)":     func(c *call) value { remove(self(c), c.arg[0]); return none },
		"remove(item)":      func(c *call) value { return c.inherited("remove", Key(c.recv, c.arg[0])) },
		"issubset(other)":   func(c *call) value { return boolean(subset(c.recv, toSet(c.arg[0]))) },
		"issuperset(other)": func(c *call) value { return boolean(subset(c.arg[0], c.recv)) },
		"isdisjoint(other)": func(c *call) value { return !combineSets(syntax.AMP, self(c), toSet(c.arg[0])).Truth() },
	}
	for name, op := range map[string]syntax.Token{
		"union": syntax.PIPE, "intersection": syntax.AMP, "difference": syntax.MINUS, "symmetric_difference": syntax.CIRCUMFLEX,
	} {
		t[name+"(*)"] = func(c *call) value {
			if len(c.rest) == 0 {
				return setOf(collect(c.recv))
			}
			return fold(op, c.recv, tuple(mapped(c.rest, func(other value) value { return toSet(other) })))
		}
		t[strings.TrimPrefix(name+"_update(*)", "union_")] = func(c *call) value {
			for _, other := range c.rest {
				updateSet(op, self(c), other)
			}
			return none
		}
	}
	return t
}

func updateSet(op syntax.Token, set *starlark.Set, other value) {
	switch op {
	case syntax.AMP:
		other, op = combineSets(syntax.MINUS, set, toSet(other)), syntax.MINUS
	case syntax.CIRCUMFLEX:
		other = toSet(other)
	}
	for _, item := range collect(other) {
		if op == syntax.PIPE || !remove(set, item) && op == syntax.CIRCUMFLEX {
			insert(set, item)
		}
	}
}
