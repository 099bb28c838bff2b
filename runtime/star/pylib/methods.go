package pylib

import (
	"encoding/hex"
	"math"
	"slices"

	"go.starlark.net/starlark"
)

// Method returns Python's method, bound to recv, where Starlark lacks it or differs; or nil.
func Method(recv starlark.Value, name string) starlark.Value {
	methods := typeMethods[recv.Type()]
	if methods != nil && methods().Has(name) {
		return bound(methods(), recv, name)
	}
	switch x := recv.(type) {
	case *subdict:
		if name == "copy" {
			return function("copy()", func(c *call) value { return x.with(c.plain("dict", x.Dict)) })
		}
		return Method(x.Dict, name)
	case *namedTuple:
		if slices.Contains(x.fields, name) {
			return nil
		}
		return Method(x.tuple, name)
	case str:
		methods = stringMethods
	case *starlark.List:
		methods = listMethods
	case *starlark.Dict:
		methods = dictMethods
	case *starlark.Set:
		methods = setMethods
	default:
		if method := bound(scalarMethods(), recv, recv.Type()+"."+name); method != nil || !is[starlark.Indexable](recv) || is[starlark.Bytes](recv) || name != "index" && name != "count" {
			return method
		}
		methods = listMethods
	}
	return bound(methods(), recv, name)
}

func scalarTable() table {
	return table{
		"float.is_integer()":               func(c *call) value { return boolean(math.Mod(toFloat(c.recv), 1) == 0) },
		"int.is_integer()":                 func(*call) value { return starlark.True },
		"int.bit_length()":                 func(c *call) value { return integer(c.recv.(starlark.Int).BigInt().BitLen()) },
		"bytes.hex()":                      func(c *call) value { return str(hex.EncodeToString([]byte(c.recv.(starlark.Bytes)))) },
		"bytes.decode(encoding?, errors?)": func(c *call) value { return str(transcode(c, string(c.recv.(starlark.Bytes)))) },
	}
}

func extend(target *starlark.List, items value) {
	for _, item := range collect(items) {
		check(target.Append(item))
	}
}

func listTable() table {
	refill := func(c *call, items []value) value {
		for i, item := range items {
			check(c.recv.(*starlark.List).SetIndex(i, item))
		}
		return none
	}
	return table{
		"sort(key?, reverse?)": func(c *call) value { return refill(c, sortedBy(c, collect(c.recv), 0, c.flag(1))) },
		"reverse()":            func(c *call) value { return refill(c, reversed(collect(c.recv))) },
		"copy()":               func(c *call) value { return list(collect(c.recv)) },
		"extend(iterable)":     func(c *call) value { extend(c.recv.(*starlark.List), c.arg[0]); return none },
		"remove(value)": func(c *call) value {
			c.inherited("pop", c.apply(Method(c.recv, "index"), c.arg[0]))
			return none
		},
		"count(value)": func(c *call) value {
			return integer(len(slices.DeleteFunc(collect(c.recv), func(item value) bool { return !same(0, item, c.arg[0]) })))
		},
		"index(value, start?, stop?)": func(c *call) value {
			items := c.recv.(starlark.Indexable)
			n := items.Len()
			for i, end := sliceBound(c.arg[1], n, 0, 0, n), sliceBound(c.arg[2], n, n, 0, n); i < end; i++ {
				if same(0, items.Index(i), c.arg[0]) {
					return integer(i)
				}
			}
			panic(failf("%.60s is not in the %s", Repr(c.arg[0]), c.recv.Type()))
		},
	}
}
