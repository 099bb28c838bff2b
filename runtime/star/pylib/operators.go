package pylib

import (
	"math"
	"math/big"

	"codemode/runtime/precise"

	"go.starlark.net/starlark"
	"go.starlark.net/syntax"
)

// Binary applies an operator with Python's meaning. Besides those of [starlark.Binary] it takes
// syntax.STARSTAR and the comparisons, in which a type equals its Starlark name.
func Binary(op syntax.Token, x, y starlark.Value) (_ starlark.Value, err error) {
	defer catch(&err)
	return binary(op, x, y), nil
}

// Update is [Binary] for an augmented assignment, which changes a collection itself. It gives the variable's new value.
func Update(op syntax.Token, x, y starlark.Value) (_ starlark.Value, err error) {
	defer catch(&err)
	switch target := x.(type) {
	case *starlark.List:
		if op == syntax.STAR {
			y = binary(op, x, y)
			check(target.Clear())
		}
		if op == syntax.STAR || op == syntax.PLUS {
			extend(target, y)
			return x, nil
		}
	case *starlark.Dict, *subdict:
		if counter, ok := x.(*subdict); ok && x.Type() == "Counter" && y.Type() == "Counter" {
			counter.Dict = binary(op, x, y).(*subdict).Dict
			return x, nil
		}
		if op == syntax.PIPE {
			must(attribute(x, "update").(*starlark.Builtin).CallInternal(nil, tuple{y}, nil))
			return x, nil
		}
	case *starlark.Set:
		if !isFrozen(target) && (op == syntax.PIPE || op == syntax.MINUS || op == syntax.AMP || op == syntax.CIRCUMFLEX) {
			updateSet(op, target, y)
			return x, nil
		}
	}
	return binary(op, x, y), nil
}

func binary(op syntax.Token, x, y value) value {
	switch a := x.(type) { // The commonest cases come first.
	case starlark.Int:
		if is[starlark.Int](y) && (op == syntax.PLUS || op == syntax.MINUS || op == syntax.STAR || op == syntax.PERCENT) {
			return must(starlark.Binary(op, x, y))
		}
	case str:
		if b, ok := y.(str); ok && op == syntax.PLUS {
			return str(concat(string(a), string(b)))
		}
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
			return str(interpolate(string(template), unnamed(y)))
		}
	case syntax.AMP, syntax.PIPE, syntax.CIRCUMFLEX:
		if is[starlark.Bool](x) && is[starlark.Bool](y) {
			return binary(op, number(x), number(y)).Truth()
		}
		if op == syntax.PIPE && (is[*class](x) || is[*class](y)) {
			return tuple{asType(x), asType(y)}
		}
		fallthrough
	case syntax.MINUS:
		if a, b := asSet(x), asSet(y); a != nil && b != nil {
			return combineSets(op, a, b)
		}
	}
	x, y = number(unnamed(x)), number(unnamed(y))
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
