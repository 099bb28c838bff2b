package pylib

import (
	"go.starlark.net/starlark"
)

func length(x value) int {
	if s, ok := x.(str); ok {
		return measure(string(s)).count
	}
	n := starlark.Len(x)
	if n < 0 {
		panic(failf("len: value of type %s has no len", x.Type()))
	}
	return n
}

// Index is x[i].
func Index(x, i starlark.Value) (_ starlark.Value, err error) {
	defer catch(&err)
	return index(x, i), nil
}

func index(x, i value) value {
	switch x := x.(type) {
	case starlark.Mapping:
		if v, found := lookup(x, Key(x, i)); found {
			return v
		}
		panic(failf("key %s not in %s", i, x.Type()))
	case str:
		p := measure(string(x))
		at := position(x, i, p.count)
		return str(p.cut(at, at+1))
	case starlark.Bytes:
		return integer(int(x[position(x, i, len(x))]))
	case starlark.Indexable:
		return x.Index(position(x, i, x.Len()))
	}
	panic(failf("unhandled index operation %s[%s]", x.Type(), i.Type()))
}

// SetIndex is list[i] = item.
func SetIndex(list *starlark.List, i, item starlark.Value) (err error) {
	defer catch(&err)
	return list.SetIndex(position(list, i, list.Len()), item)
}

func position(x, i value, size int) int {
	at, err := starlark.AsInt32(number(i))
	switch {
	case err != nil:
		panic(failf("%s index: %w", x.Type(), err))
	case at < -size || at >= size:
		panic(failf("%s index %d out of range: its length is %d", x.Type(), at, size))
	case at < 0:
		return at + size
	}
	return at
}

// sliceBound reads a bound: a negative one counts from the end, and the result lies in [low, high].
func sliceBound(v value, size, fallback, low, high int) int {
	if absent(v) {
		return fallback
	}
	at := toInt(v)
	if at < 0 {
		at += size
	}
	return min(max(at, low), high)
}

// spanOf reads the bounds of a slice that runs forward.
func spanOf(lo, hi value, size int) (from, to int) {
	from = sliceBound(lo, size, 0, 0, size)
	return from, max(from, sliceBound(hi, size, size, 0, size))
}

func slice(x, lo, hi, step value) value {
	sliceable, ok := x.(starlark.Sliceable)
	if !ok {
		panic(failf("invalid slice operand %s", x.Type()))
	}
	size, stride := length(x), 1
	if !absent(step) {
		stride = max(-size-1, min(toInt(step), size+1))
	}
	var from, to int
	switch {
	case stride == 0:
		panic(failf("zero is not a valid slice step"))
	case stride > 0:
		from, to = spanOf(lo, hi, size)
	default:
		from = sliceBound(lo, size, size-1, -1, size-1)
		to = min(from, sliceBound(hi, size, -1, -1, size-1))
	}
	s, isText := x.(str)
	if !isText || len(s) == size {
		return sliceable.Slice(from, to, stride)
	}
	p := measure(string(s))
	if stride == 1 {
		return str(p.cut(from, to))
	}
	var out []byte
	for i := from; (to-i)*stride > 0; i += stride {
		out = append(out, p.cut(i, i+1)...)
	}
	return str(out)
}
