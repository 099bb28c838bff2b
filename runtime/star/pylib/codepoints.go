package pylib

import (
	"sort"
	"sync/atomic"
	"unicode/utf8"
	"unsafe"

	"go.starlark.net/starlark"
)

const (
	markEvery = 64
	longText  = 256
)

// codePoints finds the characters of a string by number.
type codePoints struct {
	text  string
	count int
	marks []int // the offset of every markEvery-th character of a long string
}

// recent remembers the last long strings, so that a loop over one measures it once.
var recent struct {
	slots [8]atomic.Pointer[codePoints]
	turn  atomic.Uint32
}

// sameText tells in constant time whether two strings are one. With ==, an equal copy would be read through at every use.
func sameText(a, b string) bool {
	return len(a) == len(b) && unsafe.StringData(a) == unsafe.StringData(b)
}

func measure(s string) codePoints {
	if len(s) < longText {
		return codePoints{text: s, count: utf8.RuneCountInString(s)}
	}
	for i := range recent.slots {
		if known := recent.slots[i].Load(); known != nil && sameText(known.text, s) {
			return *known
		}
	}
	p := &codePoints{text: s, count: utf8.RuneCountInString(s)}
	if p.count < len(s) {
		n := 0
		for offset := range s {
			if n%markEvery == 0 {
				p.marks = append(p.marks, offset)
			}
			n++
		}
	}
	recent.slots[int(recent.turn.Add(1))%len(recent.slots)].Store(p)
	return *p
}

// offset is the byte at which character i starts.
func (p codePoints) offset(i int) (at int) {
	switch {
	case i >= p.count:
		return len(p.text)
	case p.count == len(p.text):
		return i
	case p.marks != nil:
		at, i = p.marks[i/markEvery], i%markEvery
	}
	for range i {
		_, size := utf8.DecodeRuneInString(p.text[at:])
		at += size
	}
	return at
}

// position is the inverse of offset.
func (p codePoints) position(offset int) int {
	if p.count == len(p.text) {
		return offset
	}
	if p.marks == nil {
		return utf8.RuneCountInString(p.text[:offset])
	}
	mark := sort.SearchInts(p.marks, offset+1) - 1
	return mark*markEvery + utf8.RuneCountInString(p.text[p.marks[mark]:offset])
}

func (p codePoints) cut(from, to int) string { return p.text[p.offset(from):p.offset(max(from, to))] }

// characters is a string that can be iterated.
type characters struct {
	object
	text string
}

func (c characters) Iterate() starlark.Iterator {
	return newIterator(func() (char value) {
		if _, size := utf8.DecodeRuneInString(c.text); size > 0 {
			char, c.text = str(c.text[:size]), c.text[size:]
		}
		return char
	}, false)
}

// Iterable makes a string iterable by code point and bytes by number, and returns anything else as it is.
func Iterable(x starlark.Value) starlark.Value {
	switch x := x.(type) {
	case str:
		return characters{object{"string"}, string(x)}
	case starlark.Bytes:
		return tuple(mapped([]byte(x), func(b byte) value { return integer(int(b)) }))
	}
	return x
}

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
func Index(_ *starlark.Thread, x, i starlark.Value) (_ starlark.Value, err error) {
	defer catch(&err)
	return index(x, i), nil
}

func index(x, i value) value {
	switch x := x.(type) {
	case starlark.Mapping:
		if v, found := lookup(x, i); found {
			return v
		}
		panic(failf("key %s not in %s", i, x.Type()))
	case str:
		p := measure(string(x))
		at := place(x, i, p.count)
		return str(p.cut(at, at+1))
	case starlark.Bytes:
		return integer(int(x[place(x, i, len(x))]))
	case starlark.Indexable:
		return x.Index(place(x, i, x.Len()))
	}
	panic(failf("unhandled index operation %s[%s]", x.Type(), i.Type()))
}

func place(x, i value, size int) int {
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

// Slice is x[lo:hi:step]; an absent bound is None or nil.
func Slice(x, lo, hi, step starlark.Value) (_ starlark.Value, err error) {
	defer catch(&err)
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
		from = sliceBound(lo, size, 0, 0, size)
		to = max(from, sliceBound(hi, size, size, 0, size))
	default:
		from = sliceBound(lo, size, size-1, -1, size-1)
		to = min(from, sliceBound(hi, size, -1, -1, size-1))
	}
	s, isText := x.(str)
	if !isText || len(s) == size {
		return sliceable.Slice(from, to, stride), nil
	}
	p := measure(string(s))
	if stride == 1 {
		return str(p.cut(from, to)), nil
	}
	var out []byte
	for i := from; (to-i)*stride > 0; i += stride {
		out = append(out, p.cut(i, i+1)...)
	}
	return str(out), nil
}
