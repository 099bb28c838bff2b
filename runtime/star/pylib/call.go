package pylib

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"go.starlark.net/starlark"
)

// A failure is a Python exception on its way up, as a panic. Every way into the package ends it with catch.
type failure struct{ err error }

func failf(format string, args ...any) failure { return failure{fmt.Errorf(format, args...)} }

func check(err error) {
	if err != nil {
		panic(failure{err})
	}
}

func must[T any](result T, err error) T {
	check(err)
	return result
}

func catch(err *error) {
	switch r := recover().(type) {
	case nil:
	case failure:
		*err = r.err
	default:
		panic(r)
	}
}

// Guard turns the failure of an iterator, whose Next cannot return one, back into an error.
// It must stand around all code that runs a script's loops.
func Guard[T any](f func() (T, error)) (_ T, err error) {
	defer catch(&err)
	return f()
}

// A call holds a function's arguments, in the order of its signature.
type call struct {
	th     *thread
	name   string
	recv   value
	params []string
	arg    []value // nil where absent
	rest   tuple
	named  []tuple
}

// A table holds functions by signature, as in "max(*, key?, default?)". A parameter with ? is optional;
// * takes the remaining positional arguments and ** the remaining named ones.
type table map[string]func(*call) value

func (t table) members() members {
	all := make(members, len(t))
	for signature, body := range t {
		fn := function(signature, body)
		all[fn.Name()] = fn
	}
	return all
}

func lazily(build func() table) func() members {
	return sync.OnceValue(func() members { return build().members() })
}

// bound returns the method of that name, or nil.
func bound(methods members, recv value, name string) value {
	if method, ok := methods[name].(*starlark.Builtin); ok {
		return method.BindReceiver(recv)
	}
	return nil
}

func function(signature string, body func(*call) value) *starlark.Builtin {
	name, list, _ := strings.Cut(signature, "(")
	words := strings.FieldsFunc(list, func(r rune) bool { return strings.ContainsRune(", )", r) })
	var params []string
	star, required, open := -1, 0, slices.Contains(words, "**")
	for _, word := range words {
		if param, optional := strings.CutSuffix(word, "?"); word == "*" {
			star = len(params)
		} else if word != "**" {
			if params = append(params, param); !optional {
				required++
			}
		}
	}
	positional := len(params)
	if star >= 0 {
		positional = star
	}
	return starlark.NewBuiltin(name, func(th *thread, fn *starlark.Builtin, args tuple, kwargs []tuple) (_ value, err error) {
		defer catch(&err)
		c := &call{th: th, name: name, recv: fn.Receiver(), params: params, arg: make([]value, len(params))}
		if c.rest = args[copy(c.arg[:positional], args):]; len(c.rest) > 0 && star < 0 {
			return nil, fmt.Errorf("%s: got %d arguments; it is %s", name, len(args), signature)
		}
		for _, pair := range kwargs {
			if i := slices.Index(params, text(pair[0])); i >= 0 && c.arg[i] == nil {
				c.arg[i] = pair[1]
			} else if c.named = append(c.named, pair); !open {
				return nil, fmt.Errorf("%s: the argument %s is repeated or not supported; it is %s", name, pair[0], signature)
			}
		}
		if i := slices.Index(c.arg[:required], nil); i >= 0 {
			return nil, fmt.Errorf("%s: missing argument for %s", name, params[i])
		}
		return body(c), nil
	})
}

func absent(v value) bool { return v == nil || v == starlark.None }

func (c *call) has(i int) bool  { return !absent(c.arg[i]) }
func (c *call) flag(i int) bool { return c.has(i) && bool(c.arg[i].Truth()) }
func (c *call) self() string    { return text(c.recv) }

func (c *call) or(i int, fallback value) value {
	if c.has(i) {
		return c.arg[i]
	}
	return fallback
}

func argument[T value](c *call, i int, v value, want string) T {
	typed, ok := v.(T)
	if !ok {
		panic(failf("%s: for parameter %s: got %s, want %s", c.name, c.params[i], v.Type(), want))
	}
	return typed
}

func (c *call) text(i int) string { return string(argument[str](c, i, c.arg[i], "string")) }
func (c *call) bytes(i int) []byte {
	return []byte(argument[starlark.Bytes](c, i, c.arg[i], "bytes, as from text.encode()"))
}
func (c *call) integer(i int) starlark.Int {
	return argument[starlark.Int](c, i, number(c.arg[i]), "int")
}
func (c *call) int(i int) int                       { return toInt(c.integer(i)) }
func (c *call) float(i int) float64                 { return toFloat(c.arg[i]) }
func (c *call) items(i int) []value                 { return collect(c.arg[i]) }
func (c *call) apply(fn value, args ...value) value { return must(starlark.Call(c.th, fn, args, nil)) }
func (c *call) plain(name string, args ...value) value {
	return c.apply(starlark.Universe[name], args...)
}

func (c *call) intOr(i, fallback int) int {
	if c.has(i) {
		return c.int(i)
	}
	return fallback
}

func (c *call) textOr(i int, fallback string) string {
	if c.has(i) {
		return c.text(i)
	}
	return fallback
}

// keyed applies the optional key function in argument i.
func (c *call) keyed(i int, v value) value {
	if c.has(i) {
		return c.apply(c.arg[i], v)
	}
	return v
}

// inherited calls Starlark's own method on the receiver.
func (c *call) inherited(name string, args ...value) value {
	return c.apply(must(c.recv.(starlark.HasAttrs).Attr(name)), args...)
}

// active gives the thread that is running, for a value that calls a function after this call has returned.
func (c *call) active() func() *thread { return c.th.Local(ActiveKey).(func() *thread) }
