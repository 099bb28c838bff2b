package pylib

import (
	"slices"
	"sort"
	"strings"
	"sync"
	"unicode/utf8"
	"unsafe"
)

const (
	markEvery = 64
	longText  = 256
)

// A recent holds the few things that were last used.
type recent[T any] struct {
	sync.Mutex
	slots [6]*T
}

// use brings to the front the first thing that fits, or else a new one in place of the oldest. The caller holds the lock.
func (r *recent[T]) use(fits func(*T) bool) *T {
	i := slices.IndexFunc(r.slots[:], func(thing *T) bool { return thing != nil && fits(thing) })
	if i < 0 {
		i = len(r.slots) - 1
		r.slots[i] = new(T)
	}
	thing := r.slots[i]
	copy(r.slots[1:], r.slots[:i])
	r.slots[0] = thing
	return thing
}

// distance is how many bytes s starts after text in memory. It tells in constant time whether one is cut from the other.
func distance(text, s string) uintptr {
	return uintptr(unsafe.Pointer(unsafe.StringData(s))) - uintptr(unsafe.Pointer(unsafe.StringData(text))) //nolint:gosec // The addresses are only compared.
}

var builders recent[strings.Builder]

// concat is x + y. A long x that it gave lately grows in place, so that a loop of += takes linear time.
func concat(x, y string) string {
	if len(x) < 4*longText {
		return x + y
	}
	builders.Lock()
	defer builders.Unlock()
	b := builders.use(func(b *strings.Builder) bool { return b.Len() == len(x) && distance(b.String(), x) == 0 })
	if b.Len() == 0 {
		b.Grow(len(x) + len(y))
		b.WriteString(x)
	}
	b.WriteString(y)
	return b.String()
}

// A ruler has counted the characters of a long string. It serves the string's slices too, and grows with it.
type ruler struct {
	text  string
	count int
	marks []int // the offset of every markEvery-th character, unless each is one byte
}

var rulers recent[ruler]

// extend takes in a string that starts with the ruler's.
func (r *ruler) extend(s string) {
	r.text, r.count = s, r.count+utf8.RuneCountInString(s[len(r.text):])
	if r.count == len(s) {
		return
	}
	if r.marks == nil {
		r.marks = []int{0}
	}
	for len(r.marks)*markEvery <= r.count {
		r.marks = append(r.marks, skip(s, r.marks[len(r.marks)-1], markEvery))
	}
}

// before counts the characters before a byte.
func (r *ruler) before(offset int) int {
	if r.marks == nil {
		return offset
	}
	mark := sort.SearchInts(r.marks, offset+1) - 1
	return mark*markEvery + utf8.RuneCountInString(r.text[r.marks[mark]:offset])
}

// skip moves an offset on by n characters.
func skip(s string, at, n int) int {
	for range n {
		_, size := utf8.DecodeRuneInString(s[at:])
		at += size
	}
	return at
}

// codePoints finds the characters of a string by number.
type codePoints struct {
	text  string
	count int
	// A long string lies on a ruler, after start bytes and first characters.
	ruler        *ruler
	start, first int
}

func measure(s string) codePoints {
	if len(s) < longText {
		return codePoints{text: s, count: utf8.RuneCountInString(s)}
	}
	rulers.Lock()
	defer rulers.Unlock()
	r := rulers.use(func(r *ruler) bool {
		start := distance(r.text, s)
		return start == 0 || len(s) <= len(r.text) && start <= uintptr(len(r.text)-len(s))
	})
	if len(s) > len(r.text) {
		r.extend(s)
	}
	start := int(distance(r.text, s))
	first := r.before(start)
	if start+len(s) == len(r.text) {
		return codePoints{s, r.count - first, r, start, first}
	}
	return codePoints{s, r.before(start+len(s)) - first, r, start, first}
}

// offset is the byte at which character i starts.
func (p codePoints) offset(i int) int {
	switch {
	case i >= p.count:
		return len(p.text)
	case p.count == len(p.text):
		return i
	case p.ruler == nil:
		return skip(p.text, 0, i)
	}
	i += p.first
	return skip(p.ruler.text, p.ruler.marks[i/markEvery], i%markEvery) - p.start
}

// position is the inverse of offset.
func (p codePoints) position(offset int) int {
	if p.ruler == nil {
		return utf8.RuneCountInString(p.text[:offset])
	}
	return p.ruler.before(p.start+offset) - p.first
}

func (p codePoints) cut(from, to int) string { return p.text[p.offset(from):p.offset(max(from, to))] }
