package pylib

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"go.starlark.net/starlark"
	"go.starlark.net/syntax"
)

func compare(op syntax.Token, x, y value) bool { return compareWithin(0, op, x, y) }
func equal(x, y value) bool                    { return compare(syntax.EQL, x, y) }

// same compares two items of containers, where a NaN counts as itself.
func same(depth int, x, y value) bool {
	return compareWithin(depth, syntax.EQL, x, y) || isNaN(x) && isNaN(y)
}

func isNaN(x value) bool {
	f, ok := x.(starlark.Float)
	return ok && math.IsNaN(float64(f))
}

// holds reports whether a comparison is true of operands whose difference has the sign of order.
func holds(op syntax.Token, order int) bool {
	switch {
	case order < 0:
		return op == syntax.LT || op == syntax.LE || op == syntax.NEQ
	case order > 0:
		return op == syntax.GT || op == syntax.GE || op == syntax.NEQ
	}
	return op == syntax.EQL || op == syntax.LE || op == syntax.GE
}

func isEquality(op syntax.Token) bool { return op == syntax.EQL || op == syntax.NEQ }

// compareWithin descends into containers itself, since Starlark would tell True from 1 there.
func compareWithin(depth int, op syntax.Token, x, y value) bool {
	switch a := x.(type) {
	case str:
		if b, ok := y.(str); ok {
			return holds(op, strings.Compare(string(a), string(b)))
		}
	case starlark.Int:
		if b, ok := y.(starlark.Int); ok {
			return holds(op, must(a.Cmp(b, 1)))
		}
	case *subdict:
		if b, ok := y.(*subdict); ok && a.kind == b.kind && isEquality(op) {
			return a.equals(b, depth) == (op == syntax.EQL)
		}
	}
	if depth > maxNesting {
		panic(failf("cannot compare values that contain themselves or are nested more than %d deep", maxNesting))
	}
	x, y = operand(asKeys(op, x, y), y), operand(asKeys(op, y, x), x)
	switch {
	case is[tuple](x) && is[tuple](y), is[*starlark.List](x) && is[*starlark.List](y), is[*deque](x) && is[*deque](y):
		return compareSequences(depth, op, x.(starlark.Indexable), y.(starlark.Indexable))
	case is[*starlark.Dict](x) && is[*starlark.Dict](y) && isEquality(op):
		return equalDicts(depth, x.(*starlark.Dict), y.(*starlark.Dict)) == (op == syntax.EQL)
	case isSetLike(x) && isSetLike(y):
		return compareSets(op, x, y)
	case isNaN(x) || isNaN(y):
		return op == syntax.NEQ
	case is[decimal](x) && isNumber(y), isNumber(x) && is[decimal](y):
		if order := cmp.Compare(toFloat(x), toFloat(y)); order != 0 {
			return holds(op, order)
		}
		return holds(op, exact(x).Cmp(exact(y)))
	}
	return must(starlark.Compare(op, x, y))
}

// asKeys takes a list for a saved keys() or items() where Python could not compare a real one.
func asKeys(op syntax.Token, x, other value) value {
	if is[*starlark.List](x) && isSetLike(other) && (is[*view](other) || !isEquality(op)) {
		return toSet(x)
	}
	return x
}

// operand is x in the form in which it is compared with other.
func operand(x, other value) value {
	switch x := x.(type) {
	case *class:
		if is[str](other) {
			return str(x.plain)
		}
	case *view:
		if !isSetLike(x) || !isSetLike(other) && !is[*starlark.List](other) {
			return list(collect(x))
		}
	case *subdict:
		return x.Dict
	case *namedTuple:
		return x.tuple
	}
	return number(x)
}

func compareSequences(depth int, op syntax.Token, x, y starlark.Indexable) bool {
	if isEquality(op) && x.Len() != y.Len() {
		return op == syntax.NEQ
	}
	if !is[tuple](x) && x == y {
		return holds(op, 0)
	}
	for i := range min(x.Len(), y.Len()) {
		if a, b := x.Index(i), y.Index(i); !same(depth+1, a, b) {
			return op == syntax.NEQ || op != syntax.EQL && compareWithin(depth+1, op, a, b)
		}
	}
	return holds(op, x.Len()-y.Len())
}

func equalDicts(depth int, x, y *starlark.Dict) bool {
	if x == y || x.Len() != y.Len() {
		return x == y
	}
	for key, item := range x.Entries() {
		if other, found := lookup(y, Key(y, key)); !found || !same(depth+1, item, other) {
			return false
		}
	}
	return true
}

func contains(container, x value) bool {
	x = Key(container, x)
	switch container.(type) {
	case str, starlark.Bytes:
	case starlark.Indexable, *iterator:
		if container.Type() != "range" || !is[starlark.Int](x) {
			return occurs(container, x)
		}
	}
	return bool(must(starlark.Binary(syntax.IN, x, container)).Truth())
}

func occurs(items, x value) bool {
	if d, ok := items.(*deque); ok { // A loop over one starts with a copy.
		items = indexIterator(d, 0, 1)
	}
	for item := range each(items) {
		if same(0, item, x) {
			return true
		}
	}
	return false
}

// sortedBy sorts stably by the optional key function in argument key. NaN counts as the greatest.
func sortedBy(c *call, items []value, key int, reverse bool) []value {
	type entry struct {
		key, item value
		place     int
	}
	entries := make([]entry, len(items))
	for i, item := range items {
		entries[i] = entry{c.keyed(key, item), item, i}
	}
	less := func(x, y value) bool { return compare(syntax.LT, x, y) || isNaN(y) && !isNaN(x) }
	slices.SortFunc(entries, func(a, b entry) int {
		x, y := a.key, b.key
		if reverse {
			x, y = y, x
		}
		if a.place < b.place && !less(y, x) || a.place > b.place && less(x, y) {
			return -1
		}
		return 1
	})
	return mapped(entries, func(e entry) value { return e.item })
}

func sorted(items []value) []value { return sortedBy(&call{arg: []value{nil}}, items, 0, false) }
