package pylib

import (
	"cmp"
	"slices"
	"strings"

	"go.starlark.net/starlark"
)

// A class is a type: it makes values, and is what type() returns.
type class struct {
	object
	name    string
	plain   string // what Type() gives for its instances
	make    *starlark.Builtin
	statics members
}

func newClass(signature, plain string, body func(*call) value) *class {
	fn := function(signature, body)
	return &class{object: object{"type"}, name: fn.Name(), plain: cmp.Or(plain, fn.Name()), make: fn}
}

func (c *class) with(statics table) *class {
	c.statics = statics.members()
	return c
}

func withClasses(functions table, classes ...*class) members {
	all := functions.members()
	for _, c := range classes {
		all[c.name] = c
	}
	return all
}

func (c *class) Name() string          { return c.name }
func (c *class) String() string        { return "<class '" + c.name + "'>" }
func (c *class) Hash() (uint32, error) { return str(c.plain).Hash() }
func (c *class) AttrNames() []string   { return append(c.statics.Keys(), "__name__") }

func (c *class) Cmp(other value, _ int) (int, error) {
	return strings.Compare(c.name, other.(*class).name), nil
}

func (c *class) CallInternal(th *thread, args tuple, kwargs []tuple) (value, error) {
	return c.make.CallInternal(th, args, kwargs)
}

// Attr gives a static member, or else a method that takes its receiver first, as in key=str.lower.
func (c *class) Attr(name string) (value, error) {
	if name == "__name__" {
		return str(c.name), nil
	}
	if static := c.statics[name]; static != nil {
		return static, nil
	}
	return function(name+"(self, *, **)", func(call *call) value {
		if !isInstance(call.arg[0], c) {
			panic(failf("%s.%s: got %s, want %s", c.name, name, call.arg[0].Type(), c.name))
		}
		return must(starlark.Call(call.th, methodOf(call.arg[0], name), call.rest, call.named))
	}), nil
}

func methodOf(v value, name string) value {
	if method := Method(v, name); method != nil {
		return method
	}
	return attribute(v, name)
}

var parents = map[string]string{
	"bool": "int", "Counter": "dict", "defaultdict": "dict", "OrderedDict": "dict", AttemptErrorType: "dict", failedAttemptType: "dict",
	"datetime": "date", "namedtuple": "tuple",
}

func isInstance(v, kind value) bool {
	switch kind := kind.(type) {
	case tuple:
		return slices.ContainsFunc(kind, func(one value) bool { return isInstance(v, one) })
	case *class:
		if t, ok := v.(*namedTuple); ok && kind.plain == "namedtuple "+t.name {
			return true
		}
		return kind.plain == "object" || v.Type() == kind.plain || parents[v.Type()] == kind.plain
	}
	panic(failf("isinstance: got %s, want a type or a tuple of types", kind.Type()))
}

// asType reads an operand of a union such as int | None.
func asType(v value) value {
	if v == none {
		return typeOf(v)
	}
	return v
}

func typeOf(v value) value {
	name := v.Type()
	if t, ok := v.(*namedTuple); ok {
		name = t.name
	}
	if name == "string" {
		name = "str"
	}
	if known, ok := Builtin(name).(*class); ok {
		return known
	}
	return newClass(name+"(*, **)", "", func(*call) value { panic(failf("cannot make a %s this way", name)) })
}

var exceptionNames = strings.Fields(`Exception ArithmeticError AssertionError AttributeError ConnectionError
	FileNotFoundError IndexError KeyError LookupError NotImplementedError OSError OverflowError PermissionError
	RuntimeError StopIteration TimeoutError TypeError ValueError ZeroDivisionError`)

// An exception is a value for raise. Its Type is its class's name, and Str gives its message.
type exception struct {
	record
	args tuple
}

func newException(c *call) value {
	args := slices.Clone(c.rest)
	return &exception{record{object{c.name}, members{"args": args}}, args}
}

func (e *exception) String() string {
	return e.kind + "(" + strings.Join(mapped(e.args, Repr), ", ") + ")"
}

func (e *exception) str() string {
	switch {
	case len(e.args) == 0:
		return ""
	case len(e.args) > 1:
		return Repr(e.args)
	case e.kind == "KeyError":
		return Repr(e.args[0])
	}
	return Str(e.args[0])
}
