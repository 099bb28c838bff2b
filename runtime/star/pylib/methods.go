package pylib

import (
	"encoding/hex"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"go.starlark.net/starlark"
	"go.starlark.net/syntax"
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
	case str:
		methods = stringMethods
	case *starlark.List:
		methods = listMethods
	case *starlark.Dict:
		methods = dictMethods
	case *starlark.Set:
		methods = setMethods
	default:
		if method := bound(scalarMethods(), recv, recv.Type()+"."+name); method != nil || !is[tuple](recv) || name != "index" && name != "count" {
			return method
		}
		methods = listMethods
	}
	return bound(methods(), recv, name)
}

func scalarTable() table {
	return table{
		"float.is_integer()": func(c *call) value { return boolean(math.Mod(toFloat(c.recv), 1) == 0) },
		"int.is_integer()":   func(*call) value { return starlark.True },
		"int.bit_length()":   func(c *call) value { return integer(c.recv.(starlark.Int).BigInt().BitLen()) },
		"bytes.hex()":        func(c *call) value { return str(hex.EncodeToString([]byte(c.recv.(starlark.Bytes)))) },
		"bytes.decode(encoding?, errors?)": func(c *call) value {
			s := string(c.recv.(starlark.Bytes))
			return str(transcode(c, s))
		},
	}
}

func requireUTF8(c *call, i int) {
	if name := strings.ToLower(c.textOr(i, "utf8")); name != "utf8" && name != "utf-8" {
		panic(failf("%s: the encoding %q is not supported; use utf-8 or ascii", c.name, name))
	}
}

// transcode checks text against the encoding and errors arguments of encode or decode.
func transcode(c *call, s string) string {
	ascii := strings.EqualFold(c.textOr(0, ""), "ascii")
	if !ascii {
		requireUTF8(c, 0)
	}
	valid := strings.ToValidUTF8(s, "")
	if ascii {
		valid = strings.Map(func(r rune) rune {
			if r >= utf8.RuneSelf {
				return -1
			}
			return r
		}, s)
	}
	if valid != s && c.textOr(1, "") != "ignore" {
		panic(failf(`%s: the text is not valid %s; errors="ignore" drops such characters`, c.name, c.textOr(0, "utf-8")))
	}
	return valid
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
		"extend(iterable)":     func(c *call) value { return c.inherited("extend", tuple(c.items(0))) },
		"count(value)": func(c *call) value {
			return integer(len(slices.DeleteFunc(collect(c.recv), func(item value) bool { return !equal(item, c.arg[0]) })))
		},
		"index(value, start?, stop?)": func(c *call) value {
			items := c.recv.(starlark.Indexable)
			n := items.Len()
			for i, end := sliceBound(c.arg[1], n, 0, 0, n), sliceBound(c.arg[2], n, n, 0, n); i < end; i++ {
				if equal(items.Index(i), c.arg[0]) {
					return integer(i)
				}
			}
			panic(failf("index: %.60s is not in the %s", Repr(c.arg[0]), c.recv.Type()))
		},
	}
}

func makeDict(c *call) *starlark.Dict {
	return must(starlark.Call(c.th, starlark.Universe["dict"], c.rest, c.named)).(*starlark.Dict)
}

func fromKeys(c *call) value {
	dict := new(starlark.Dict)
	for key := range each(c.arg[0]) {
		check(dict.SetKey(key, c.or(1, none)))
	}
	return dict
}

func dictTable() table {
	return table{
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

func setTable() table {
	t := table{
		"copy()":            func(c *call) value { return setOf(collect(c.recv)) },
		"issubset(other)":   func(c *call) value { return c.inherited("issubset", Iterable(c.arg[0])) },
		"issuperset(other)": func(c *call) value { return c.inherited("issuperset", Iterable(c.arg[0])) },
		"isdisjoint(other)": func(c *call) value { return !binary(syntax.AMP, c.recv, setOf(c.items(0))).Truth() },
		"update(*)":         func(c *call) value { return c.inherited("update", mapped(c.rest, Iterable)...) },
	}
	for name, op := range map[string]syntax.Token{
		"union": syntax.PIPE, "intersection": syntax.AMP, "difference": syntax.MINUS, "symmetric_difference": syntax.CIRCUMFLEX,
	} {
		combine := func(c *call) value {
			return fold(op, setOf(collect(c.recv)), tuple(mapped(c.rest, func(v value) value { return setOf(collect(v)) })))
		}
		t[name+"(*)"] = combine
		if op != syntax.PIPE {
			t[name+"_update(*)"] = func(c *call) value {
				result := combine(c)
				c.inherited("clear")
				return c.inherited("update", result)
			}
		}
	}
	return t
}
