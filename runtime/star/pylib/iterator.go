package pylib

import (
	"iter"
	"slices"
	"unicode/utf8"

	"go.starlark.net/starlark"
)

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

func isEndless(v value) bool {
	it, ok := v.(*iterator)
	return ok && it.endless
}

// Iterable makes a string iterable by code point and bytes by number, and returns anything else as it is.
func Iterable(x starlark.Value) starlark.Value {
	switch x := x.(type) {
	case str:
		return newIterator(func() (char value) {
			if _, size := utf8.DecodeRuneInString(string(x)); size > 0 {
				char, x = x[:size], x[size:]
			}
			return char
		}, false)
	case starlark.Bytes:
		return tuple(mapped([]byte(x), func(b byte) value { return integer(int(b)) }))
	}
	return x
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
	if isEndless(v) {
		panic(failf("this iterator never ends; cut it with itertools.islice or zip"))
	}
	return slices.AppendSeq(make([]value, 0, bounded(starlark.Len(v))), each(v))
}

// Live is x as a loop runs over it. It locks nothing, so that the body may change a list, or the values of a dict.
// active gives the thread that is running.
func Live(active func() *starlark.Thread, x starlark.Value) starlark.Value {
	switch x := x.(type) {
	case *starlark.List:
		return indexIterator(x, 0, 1)
	case *starlark.Dict, *subdict, *starlark.Set:
		return keyIterator(active, x, collect(x))
	}
	return Iterable(x)
}

func indexIterator(items starlark.Indexable, at, step int) *iterator {
	return newIterator(func() value {
		if at < 0 || at >= items.Len() {
			at = -1
			return nil
		}
		at += step
		return items.Index(at - step)
	}, false)
}

// keyIterator starts with some of the keys of a dict or a set, and copies the others only if they are reached.
func keyIterator(active func() *thread, x value, keys []value) *iterator {
	i, size := -1, starlark.Len(x)
	return newIterator(func() value {
		switch i++; {
		case i <= size && starlark.Len(x) != size:
			panic(stepFailure(active(), x.Type()+" changed size during iteration; loop over a copy: for key in list(x)"))
		case i >= size:
			return nil
		case i == len(keys):
			keys = collect(x)
		}
		return keys[i]
	}, false)
}

// stepFailure notes where a thread is, which the interpreter does not do for an iterator.
func stepFailure(th *thread, message string) failure {
	return failure{&starlark.EvalError{Msg: message, CallStack: th.CallStack()}}
}
