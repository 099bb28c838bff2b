package star

import (
	"fmt"
	"strings"

	"go.starlark.net/starlark"
	"go.starlark.net/starlarkstruct"

	"codemode/runtime/star/pylib"
)

// opaque gives the methods of a value that holds no data of the script's.
type opaque struct{}

func (opaque) Freeze()               {}
func (opaque) Truth() starlark.Bool  { return true }
func (opaque) Hash() (uint32, error) { return 0, nil }

// A lens shows a value in another way for the length of one operation: x.key is rewritten as lens[x].key.
// Indexing costs no call frame, and the result can be assigned to as well as read.
type lens struct {
	opaque
	view func(starlark.Value) starlark.Value
}

func (*lens) String() string { return "<lens>" }
func (*lens) Type() string   { return "lens" }

func (l *lens) Get(x starlark.Value) (starlark.Value, bool, error) { return l.view(x), true, nil }

func viewFields(x starlark.Value) starlark.Value {
	if dict, ok := pylib.Fields(x).(*starlark.Dict); ok {
		return dictFields{dict}
	}
	if _, settable := x.(starlark.HasSetField); settable {
		return x
	}
	return methods{x}
}

// viewItems is what a loop runs over.
func (r *run) viewItems(x starlark.Value) starlark.Value { return pylib.Live(r.activeThread, x) }

func viewMethods(x starlark.Value) starlark.Value { return methods{x} }

func viewKeys(x starlark.Value) starlark.Value {
	switch x := x.(type) {
	case *starlark.Dict:
		return dictFields{x}
	case *starlark.List:
		return listItems{x}
	case starlark.String, starlark.Bytes, starlark.Tuple:
		return sequence{x}
	case *server:
		return byName{x, x.tool}
	case serverSet:
		return byName{x, x.server}
	}
	return x
}

// dictFields reads and writes a dict's keys, by attribute or by index, and explains a missing one.
type dictFields struct{ *starlark.Dict }

func (d dictFields) Get(key starlark.Value) (starlark.Value, bool, error) {
	value, found, err := d.Dict.Get(pylib.Key(d.Dict, key))
	if err == nil && !found {
		err = missingKey(d.Dict, key)
	}
	return value, found, err
}

func (d dictFields) SetKey(key, value starlark.Value) error {
	return d.Dict.SetKey(pylib.Key(d.Dict, key), value)
}

func (d dictFields) Attr(name string) (starlark.Value, error) {
	if value, found, _ := d.Dict.Get(starlark.String(name)); found {
		return value, nil
	}
	// A method is passed on as in key=d.get. These three are far more often meant as data.
	if name != "items" && name != "keys" && name != "values" {
		if method, _ := (methods{d.Dict}).Attr(name); method != nil {
			return method, nil
		}
	}
	if strings.HasPrefix(name, "__") && strings.HasSuffix(name, "__") {
		return nil, nil
	}
	return nil, missingKey(d.Dict, starlark.String(name))
}

// AttrNames is empty, since hasattr takes a listed name to be present.
func (dictFields) AttrNames() []string { return nil }

func (d dictFields) SetField(name string, value starlark.Value) error {
	return d.SetKey(starlark.String(name), value)
}

// methods gives a value Python's methods before its own. For a dict, a function under that key comes last.
type methods struct{ starlark.Value }

func (m methods) Attr(name string) (starlark.Value, error) {
	if method := pylib.Method(m.Value, name); method != nil {
		return method, nil
	}
	switch x := m.Value.(type) {
	case *starlark.Dict:
		if method, _ := x.Attr(name); method != nil {
			return method, nil
		}
		value, _, err := x.Get(starlark.String(name))
		if value == starlark.None {
			return nil, err
		}
		return value, err
	case *starlarkstruct.Module:
		if !x.Members.Has(name) {
			return nil, missingMember(x, name)
		}
		return x.Members[name], nil
	case starlark.HasAttrs:
		return x.Attr(name)
	}
	return nil, nil
}

func (m methods) AttrNames() []string {
	if x, ok := m.Value.(starlark.HasAttrs); ok {
		return x.AttrNames()
	}
	return nil
}

// A sequence is indexed as in Python: text by code point, and anything by a bool too.
type sequence struct{ starlark.Value }

func (s sequence) Get(i starlark.Value) (starlark.Value, bool, error) {
	item, err := pylib.Index(s.Value, i)
	return item, true, err
}

// listItems is a sequence that can be assigned to.
type listItems struct{ *starlark.List }

func (l listItems) Get(i starlark.Value) (starlark.Value, bool, error) {
	return sequence{l.List}.Get(i)
}
func (l listItems) SetKey(i, item starlark.Value) error { return pylib.SetIndex(l.List, i, item) }

// byName indexes a value for which every string names something.
type byName struct {
	starlark.Value
	find func(name string) starlark.Value
}

func (b byName) Get(key starlark.Value) (starlark.Value, bool, error) {
	name, ok := key.(starlark.String)
	if !ok {
		return nil, false, fmt.Errorf("%s index: got %s, want a name", b.Type(), key.Type())
	}
	return b.find(string(name)), true, nil
}

func deleteItem(b *branch, args starlark.Tuple, _ []starlark.Tuple) (starlark.Value, error) {
	container, key := args[0], args[1]
	if dict, ok := container.(*starlark.Dict); ok {
		_, found, err := dict.Delete(pylib.Key(dict, key))
		if err == nil && !found {
			err = missingKey(dict, key)
		}
		return starlark.None, err
	}
	pop, _ := methods{container}.Attr("pop")
	if pop == nil {
		return nil, fmt.Errorf("cannot delete from a %s", container.Type())
	}
	if container.Type() == "Counter" { // It holds every key.
		return starlark.Call(b.thread, pop, starlark.Tuple{key, starlark.None}, nil)
	}
	return starlark.Call(b.thread, pop, starlark.Tuple{key}, nil)
}

// A field is a string key with its value.
type field struct {
	name  string
	value starlark.Value
}

func dictOf(fields ...field) *starlark.Dict {
	dict := starlark.NewDict(len(fields))
	for _, f := range fields {
		_ = dict.SetKey(starlark.String(f.name), f.value) // A new dict takes any string.
	}
	return dict
}
