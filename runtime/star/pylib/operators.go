package pylib

import (
	"math"
	"math/big"
	"slices"

	"codemode/runtime/precise"

	"go.starlark.net/starlark"
	"go.starlark.net/syntax"
)

// Binary applies an operator with Python's meaning. Besides those of [starlark.Binary] it takes
// syntax.STARSTAR and the comparisons, in which a type equals its Starlark name.
func Binary(_ *starlark.Thread, op syntax.Token, x, y starlark.Value) (_ starlark.Value, err error) {
	defer catch(&err)
	return binary(op, x, y), nil
}

func binary(op syntax.Token, x, y value) value {
	if op != syntax.IN && op != syntax.NOT_IN {
		x, y = unnamed(x), unnamed(y)
	}
	switch op {
	case syntax.EQL, syntax.NEQ, syntax.LT, syntax.LE, syntax.GT, syntax.GE:
		return boolean(compare(op, x, y))
	case syntax.IN, syntax.NOT_IN:
		return boolean(contains(y, x) == (op == syntax.IN))
	case syntax.STARSTAR:
		return power(number(x), number(y))
	case syntax.PERCENT:
		if template, ok := x.(str); ok {
			return str(interpolate(string(template), y))
		}
	case syntax.AMP, syntax.PIPE, syntax.CIRCUMFLEX:
		if is[starlark.Bool](x) && is[starlark.Bool](y) {
			return binary(op, number(x), number(y)).Truth()
		}
		x, y = asSet(x), asSet(y)
	case syntax.MINUS:
		x, y = asSet(x), asSet(y)
	}
	x, y = number(x), number(y)
	if (op == syntax.PERCENT || op == syntax.SLASHSLASH) && (is[starlark.Float](x) || is[starlark.Float](y)) && isNumber(x) && isNumber(y) {
		return floatDivision(op, toFloat(x), toFloat(y))
	}
	if op == syntax.SLASH && is[starlark.Int](x) && is[starlark.Int](y) && bool(y.Truth()) && max(math.Abs(toFloat(x)), math.Abs(toFloat(y))) >= 1<<53 {
		return nearest(new(big.Rat).Quo(exact(x), exact(y)))
	}
	return must(starlark.Binary(op, x, y))
}

func is[T any](v value) bool {
	_, ok := v.(T)
	return ok
}

func isNumber(v value) bool { return is[starlark.Int](v) || is[starlark.Float](v) }

// asSet lets the lists that keys() and items() give take part in set operations.
func asSet(v value) value {
	if is[*starlark.List](v) {
		return setOf(collect(v))
	}
	return v
}

func floatDivision(op syntax.Token, x, y float64) value {
	if y == 0 {
		panic(failf("floating-point division by zero"))
	}
	rest := math.Mod(x, y)
	quotient := math.Round((x - rest) / y)
	if rest != 0 && (rest < 0) != (y < 0) {
		rest, quotient = rest+y, quotient-1
	}
	if op == syntax.PERCENT {
		return float(math.Copysign(rest, y))
	}
	return float(math.Copysign(quotient, x/y))
}

func power(x, y value) value {
	if d, ok := y.(decimal); ok && !is[starlark.Float](x) {
		x = d.context.convert(x)
	}
	if d, ok := x.(decimal); ok {
		return d.power(y)
	}
	base, isInt := x.(starlark.Int)
	if exponent, ok := y.(starlark.Int); ok && isInt && exponent.Sign() >= 0 {
		if bits := base.BigInt().BitLen(); bits > 1 && float64(bits)*toFloat(y) > 1<<22 {
			panic(failf("the result of ** is too large"))
		}
		return starlark.MakeBigInt(new(big.Int).Exp(base.BigInt(), exponent.BigInt(), nil))
	}
	a, b := toFloat(x), toFloat(y)
	return realResult("**", precise.Pow(a, b), a, b)
}

func compare(op syntax.Token, x, y value) bool {
	if is[decimal](x) && isNumber(number(y)) || isNumber(number(x)) && is[decimal](y) {
		if a, b := toFloat(x), toFloat(y); a != b {
			return must(starlark.Compare(op, float(a), float(b)))
		}
		return must(starlark.Compare(op, integer(exact(x).Cmp(exact(y))), integer(0)))
	}
	if a, ok := x.(*subdict); ok && x.Type() == y.Type() {
		switch b := y.(*subdict); {
		case a.kind == "OrderedDict" && (op == syntax.EQL || op == syntax.NEQ):
			x, y = list(a.pairs()), list(b.pairs())
		case a.kind == "Counter": // An absent key counts as 0.
			keys := append(a.Keys(), b.Keys()...)
			if op == syntax.EQL || op == syntax.NEQ {
				return slices.ContainsFunc(keys, func(key value) bool { return !equal(index(a, key), index(b, key)) }) == (op == syntax.NEQ)
			}
		}
	}
	return must(starlark.Compare(op, operand(x, y), operand(y, x)))
}

func equal(x, y value) bool { return compare(syntax.EQL, x, y) }

// operand is x in the form in which Starlark compares it with other as Python would.
func operand(x, other value) value {
	switch x := x.(type) {
	case *class:
		if is[str](other) {
			return str(x.plain)
		}
	case interface{ base() value }:
		return x.base()
	}
	return number(x)
}

func contains(container, x value) bool {
	if is[*iterator](container) || is[*class](x) || (is[starlark.Bool](x) || is[decimal](x) || is[interface{ base() value }](x)) && is[starlark.Indexable](container) {
		for item := range each(container) {
			if equal(item, x) {
				return true
			}
		}
		return false
	}
	return bool(must(starlark.Binary(syntax.IN, x, container)).Truth())
}

// sortedBy sorts stably by the optional key function in argument key.
func sortedBy(c *call, items []value, key int, reverse bool) []value {
	type entry struct {
		key, item value
		place     int
	}
	entries := make([]entry, len(items))
	for i, item := range items {
		entries[i] = entry{c.keyed(key, item), item, i}
	}
	slices.SortFunc(entries, func(a, b entry) int {
		x, y := a.key, b.key
		if reverse {
			x, y = y, x
		}
		if a.place < b.place && !compare(syntax.LT, y, x) || a.place > b.place && compare(syntax.LT, x, y) {
			return -1
		}
		return 1
	})
	return mapped(entries, func(e entry) value { return e.item })
}

func sorted(items []value) []value { return sortedBy(&call{arg: []value{nil}}, items, 0, false) }
