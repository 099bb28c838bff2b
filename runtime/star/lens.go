package star

import (
	"fmt"
	"strings"

	"go.starlark.net/starlark"
	"go.starlark.net/starlarkstruct"

	"codemode/runtime/script"
	"codemode/runtime/star/pylib"
	"codemode/typesgen/ident"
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

func viewMethods(x starlark.Value) starlark.Value { return methods{x} }

func viewNumber(x starlark.Value) starlark.Value {
	switch x {
	case starlark.True:
		return starlark.MakeInt(1)
	case starlark.False:
		return starlark.MakeInt(0)
	}
	return x
}

func viewKeys(x starlark.Value) starlark.Value {
	switch x := x.(type) {
	case *starlark.Dict:
		return dictFields{x}
	case starlark.String, starlark.Bytes:
		return codePoints{x}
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
	value, found, err := d.Dict.Get(key)
	if err == nil && !found {
		err = missingKey(d.Dict, key)
	}
	return value, found, err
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

// codePoints indexes text as Python does.
type codePoints struct{ starlark.Value }

func (c codePoints) Get(i starlark.Value) (starlark.Value, bool, error) {
	item, err := pylib.Index(nil, c.Value, i)
	return item, true, err
}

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

const (
	keysListed   = 20
	keysCompared = 200
)

func missingKey(dict *starlark.Dict, key starlark.Value) error {
	var listed, names []string
	for other := range dict.Entries() {
		if len(listed) < keysListed {
			listed = append(listed, brief(other))
		}
		name, _ := starlark.AsString(other)
		if names = append(names, name); len(names) == keysCompared {
			break
		}
	}
	contents := "its keys are " + strings.Join(listed, ", ")
	if dict.Len() == 0 {
		contents = "it is empty"
	} else if more := dict.Len() - len(listed); more > 0 {
		contents += fmt.Sprintf(" and %d more", more)
	}
	name, _ := starlark.AsString(key)
	hint := ident.DidYouMean(name, names)
	if hint == "" {
		hint = fmt.Sprintf("Use .get(%s) for a key that may be absent.", brief(key))
	}
	return script.Errorf(script.ScriptError, "dict has no key %s; %s", brief(key), contents).WithHint(hint)
}

// brief is a key as the script would write it, cut to a length that suits a message.
func brief(key starlark.Value) string { return fmt.Sprintf("%.60s", key.String()) }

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
