package star

import (
	"errors"
	"fmt"
	"slices"

	"go.starlark.net/starlark"
	"go.starlark.net/syntax"

	"codemode/runtime/star/pylib"
)

// An iterationFailure is the panic that carries an error out of an iterator, whose Next cannot return one.
// The interpreter unwinds cleanly, and [guard] turns it back.
type iterationFailure struct{ error }

func guard[T any](f func() (T, error)) (result T, err error) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case iterationFailure:
			err = cause.error
		default:
			panic(cause)
		}
	}()
	return f()
}

// guardedCall is [starlark.Call] for a caller that handles the function's failure.
func (b *branch) guardedCall(function starlark.Value, args starlark.Tuple, kwargs []starlark.Tuple) (starlark.Value, error) {
	return guard(func() (starlark.Value, error) { return starlark.Call(b.thread, function, args, kwargs) })
}

func itemsOf(x starlark.Value) ([]starlark.Value, error) {
	iterable, ok := pylib.Iterable(x).(starlark.Iterable)
	if !ok {
		return nil, fmt.Errorf("%s value is not iterable", x.Type())
	}
	return slices.Collect(starlark.Elements(iterable)), nil
}

// A stream is an iterable that is used up as it is read, and locks nothing meanwhile. Its next gives nil at the end.
type stream struct {
	opaque
	next func() starlark.Value
}

func (*stream) String() string               { return "<generator>" }
func (*stream) Type() string                 { return "generator" }
func (s *stream) Iterate() starlark.Iterator { return s }
func (*stream) Done()                        {}

func (s *stream) Next(p *starlark.Value) bool {
	item := s.next()
	if item != nil {
		*p = item
	}
	return item != nil
}

// Binary implements x in generator.
func (s *stream) Binary(op syntax.Token, x starlark.Value, side starlark.Side) (starlark.Value, error) {
	if op != syntax.IN || side != starlark.Right {
		return nil, nil
	}
	for item := s.next(); item != nil; item = s.next() {
		if same, err := pylib.Binary(nil, syntax.EQL, item, x); err != nil || same.Truth() {
			return same, err
		}
	}
	return starlark.False, nil
}

// viewItems is what a loop runs over. As in Python, its body may change a list, or the values of a dict.
func (r *run) viewItems(x starlark.Value) starlark.Value {
	i := -1
	switch x := x.(type) {
	case *starlark.List:
		return &stream{next: func() starlark.Value {
			if i++; i >= x.Len() {
				return nil
			}
			return x.Index(i)
		}}
	case starlark.IterableMapping, *starlark.Set:
		keys, _ := itemsOf(x)
		return &stream{next: func() starlark.Value {
			if i++; i <= len(keys) && starlark.Len(x) >= 0 && starlark.Len(x) != len(keys) {
				panic(iterationFailure{r.active.failure(x.Type()+" changed size during iteration", "Loop over a copy: for key in list(x).")})
			}
			if i >= len(keys) {
				return nil
			}
			return keys[i]
		}}
	}
	return pylib.Iterable(x)
}

// skipped is what a generator's function gives for an item that a condition leaves out.
var skipped starlark.Value = new(stream)

func newGenerator(b *branch, args starlark.Tuple, _ []starlark.Tuple) (starlark.Value, error) {
	r, function, nested := b.run, args[1], args[2].Truth()
	source := starlark.Iterate(r.viewItems(args[0]))
	if source == nil {
		return nil, errors.New(args[0].Type() + " value is not iterable")
	}
	var inner *stream
	return &stream{next: func() (item starlark.Value) {
		for source != nil {
			if inner != nil && inner.Next(&item) {
				return item
			}
			if inner = nil; !source.Next(&item) {
				source.Done()
				source = nil
				break
			}
			value, err := starlark.Call(r.active.thread, function, starlark.Tuple{item}, nil)
			switch made, _ := value.(*stream); {
			case err != nil:
				panic(iterationFailure{err})
			case made == skipped:
			case bool(nested):
				inner = made
			default:
				return value
			}
		}
		return nil
	}}, nil
}
