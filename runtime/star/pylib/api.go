package pylib

import (
	"errors"

	"go.starlark.net/starlark"
	"go.starlark.net/syntax"
)

func builtins() members { return nil }

// Method returns Python's method, bound to recv, where Starlark lacks it or differs; or nil.
func Method(recv starlark.Value, name string) starlark.Value { return nil }

// Binary applies an operator, which may be syntax.STARSTAR, with Python's meaning.
func Binary(th *starlark.Thread, op syntax.Token, x, y starlark.Value) (starlark.Value, error) {
	return starlark.Binary(op, x, y)
}

// Index is x[i].
func Index(th *starlark.Thread, x, i starlark.Value) (starlark.Value, error) {
	return nil, errors.ErrUnsupported
}

// Slice is x[lo:hi:step]; an absent bound is None or nil.
func Slice(x, lo, hi, step starlark.Value) (starlark.Value, error) { return nil, errors.ErrUnsupported }

// Iterable makes a string iterable by code point, and returns anything else as it is.
func Iterable(x starlark.Value) starlark.Value { return x }

// Str is str(v).
func Str(v starlark.Value) string { return v.String() }

// Repr is repr(v).
func Repr(v starlark.Value) string { return v.String() }

// Format is format(v, spec).
func Format(v starlark.Value, spec string) (string, error) { return "", errors.ErrUnsupported }

// Dumps is json.dumps.
func Dumps(th *starlark.Thread, fn *starlark.Builtin, args starlark.Tuple, kwargs []starlark.Tuple) (starlark.Value, error) {
	return nil, errors.ErrUnsupported
}
