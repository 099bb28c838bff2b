package pylib

import (
	"go.starlark.net/starlark"
)

// Key returns key as a dict or a set holds it: to Python, True and False are the keys 1 and 0.
func Key(container, key starlark.Value) starlark.Value {
	var twin value
	switch k := key.(type) {
	case starlark.Bool:
		twin = number(k)
	case starlark.Int, starlark.Float:
		if f, _ := starlark.AsFloat(k); f == 0 || f == 1 {
			twin = k.Truth()
		}
	}
	if twin != nil && hasKey(container, twin) && !hasKey(container, key) {
		return twin
	}
	return key
}

func hasKey(container, key value) (found bool) {
	switch container := container.(type) {
	case *subdict:
		_, found = lookup(container.Dict, key)
	case *starlark.Dict:
		_, found = lookup(container, key)
	case *starlark.Set:
		found = must(container.Has(key))
	}
	return found
}

func makeDict(c *call) *starlark.Dict {
	return must(starlark.Call(c.th, starlark.Universe["dict"], c.rest, c.named)).(*starlark.Dict)
}

func fromKeys(c *call) value {
	dict := new(starlark.Dict)
	for key := range each(c.arg[0]) {
		check(dict.SetKey(Key(dict, key), c.or(1, none)))
	}
	return dict
}

func dictTable() table {
	entry := func(c *call) value {
		dict := c.recv.(*starlark.Dict)
		key := Key(dict, c.arg[0])
		if item, found := lookup(dict, key); found {
			return item
		}
		if c.name == "setdefault" {
			check(dict.SetKey(key, c.or(1, none)))
		}
		return c.or(1, none)
	}
	return table{
		"get(key, default?)":        entry,
		"setdefault(key, default?)": entry,
		"pop(key, default?)": func(c *call) value {
			item, found, err := c.recv.(*starlark.Dict).Delete(Key(c.recv, c.arg[0]))
			if check(err); found {
				return item
			}
			if c.arg[1] == nil {
				panic(failf("pop: the dict has no key %.60s, and no default is given", Repr(c.arg[0])))
			}
			return c.arg[1]
		},
		"copy()": func(c *call) value { return c.plain("dict", c.recv) },
		"popitem(last?)": func(c *call) value {
			dict := c.recv.(*starlark.Dict)
			if dict.Len() == 0 || c.has(0) && !c.flag(0) {
				return c.inherited("popitem")
			}
			key := dict.Keys()[dict.Len()-1]
			return tuple{key, c.inherited("pop", key)}
		},
	}
}

// A view shows the keys, the values or the items of a dict without a copy.
type view struct {
	object
	dict *starlark.Dict
	part string
}

var viewMethods = lazily(func() table {
	open := func(c *call) value { return &view{object{"dict_" + c.name}, c.recv.(*starlark.Dict), c.name} }
	return table{"keys()": open, "values()": open, "items()": open}
})

func (v *view) Len() int { return v.dict.Len() }

// Iterate passes over the keys that a loop deletes and those that it adds.
func (v *view) Iterate() starlark.Iterator { return v.through(iteratorOver(v.dict.Keys())) }

// through gives the view's item for each of some keys, as it is when the key is reached.
func (v *view) through(keys *iterator) *iterator {
	return newIterator(func() value {
		for key := keys.next(); key != nil; key = keys.next() {
			switch item, found := lookup(v.dict, key); {
			case !found:
			case v.part == "keys":
				return key
			case v.part == "values":
				return item
			default:
				return tuple{key, item}
			}
		}
		return nil
	}, false)
}

func (v *view) Has(x value) (bool, error) {
	if v.part == "keys" {
		return contains(v.dict, x), nil
	}
	if pair, ok := unnamed(x).(tuple); ok && len(pair) == 2 && v.part == "items" {
		item, found, _ := v.dict.Get(Key(v.dict, pair[0]))
		return found && same(0, item, pair[1]), nil
	}
	return occurs(v, x), nil
}
