package pylib

import (
	"maps"
	"slices"
	"sync"
	"unicode/utf8"

	"go.starlark.net/starlark"
	"go.starlark.net/syntax"
)

// The tables refer to each other through their functions, so they cannot be initialised where they are declared.
var builtins, stringMethods, listMethods, dictMethods, setMethods, scalarMethods, lazyBuiltins func() members

// typeMethods holds the methods of the modules' types, by Type.
var typeMethods map[string]func() members

func init() {
	typeMethods = map[string]func() members{
		"date": lazily(dateTable), "datetime": sync.OnceValue(datetimeMethods),
		"time": lazily(clockTable), "Decimal": lazily(decimalTable), "StringIO": lazily(stringIOTable),
		"Pattern": lazily(regexTable), "Match": lazily(matchTable), "Counter": lazily(counterTable), "deque": lazily(dequeTable),
		"namedtuple": lazily(namedTupleTable), "OrderedDict": lazily(func() table { return table{"move_to_end(key, last?)": moveToEnd} }),
	}
	builtins = sync.OnceValue(buildBuiltins)
	stringMethods, listMethods, dictMethods = lazily(stringTable), lazily(listTable), lazily(dictTable)
	setMethods, scalarMethods, lazyBuiltins = lazily(setTable), lazily(scalarTable), lazily(lazyTable)
}

func buildBuiltins() members {
	all := builtinTable().members()
	maps.Copy(all, listed(lazyTable()).members())
	for _, c := range []*class{
		newClass("str(object?, encoding?)", "string", func(c *call) value {
			if c.has(1) {
				return c.apply(methodOf(c.arg[0], "decode"), c.arg[1])
			}
			if c.arg[0] == nil {
				return str("")
			}
			return str(Str(c.arg[0]))
		}).with(table{"maketrans(x, y?, z?)": makeTranslation}),
		newClass("int(x?, base?)", "", makeInt),
		newClass("float(x?)", "", makeFloat),
		newClass("bool(x?)", "", func(c *call) value { return boolean(c.flag(0)) }),
		newClass("bytes(x, encoding?)", "", func(c *call) value {
			requireUTF8(c, 1)
			return c.plain("bytes", c.arg[0])
		}),
		newClass("list(iterable?)", "", func(c *call) value { return list(optionalItems(c)) }),
		newClass("tuple(iterable?)", "", func(c *call) value { return tuple(optionalItems(c)) }),
		newClass("set(iterable?)", "", func(c *call) value { return setOf(optionalItems(c)) }),
		newClass("frozenset(iterable?)", "set", func(c *call) value {
			set := setOf(optionalItems(c))
			set.Freeze()
			return set
		}),
		newClass("dict(*, **)", "", func(c *call) value { return makeDict(c) }).with(table{"fromkeys(iterable, value?)": fromKeys}),
		newClass("object()", "", func(*call) value { return &record{object: object{"object"}} }),
		newClass("type(object)", "", func(c *call) value { return typeOf(c.arg[0]) }),
	} {
		all[c.name] = c
	}
	for _, name := range exceptionNames {
		all[name] = newClass(name+"(*)", "", newException)
	}
	return all
}

func builtinTable() table {
	inBase := func(spec string) func(*call) value {
		return func(c *call) value { return str(format(c.integer(0), spec)) }
	}
	return table{
		"len(obj)":                   func(c *call) value { return integer(length(c.arg[0])) },
		"repr(obj)":                  func(c *call) value { return str(Repr(c.arg[0])) },
		"ascii(obj)":                 func(c *call) value { return converted(c.arg[0], "a") },
		"format(value, spec?)":       func(c *call) value { return str(format(c.arg[0], c.textOr(1, ""))) },
		"callable(obj)":              func(c *call) value { return boolean(is[starlark.Callable](c.arg[0])) },
		"isinstance(obj, classinfo)": func(c *call) value { return boolean(isInstance(c.arg[0], c.arg[1])) },
		"chr(i)":                     func(c *call) value { return str(character(c.int(0))) },
		"hex(x)":                     inBase("#x"),
		"oct(x)":                     inBase("#o"),
		"bin(x)":                     inBase("#b"),
		"abs(x)":                     absolute,
		"round(number, ndigits?)":    round,
		"pow(base, exp, mod?)":       modularPower,
		"divmod(x, y)": func(c *call) value {
			return tuple{binary(syntax.SLASHSLASH, c.arg[0], c.arg[1]), binary(syntax.PERCENT, c.arg[0], c.arg[1])}
		},
		"sum(iterable, start?)":            func(c *call) value { return fold(syntax.PLUS, c.or(1, integer(0)), c.arg[0]) },
		"min(*, key?, default?)":           func(c *call) value { return extreme(c, syntax.LT) },
		"max(*, key?, default?)":           func(c *call) value { return extreme(c, syntax.GT) },
		"any(iterable)":                    func(c *call) value { return c.plain("any", Iterable(c.arg[0])) },
		"all(iterable)":                    func(c *call) value { return c.plain("all", Iterable(c.arg[0])) },
		"sorted(iterable, key?, reverse?)": func(c *call) value { return list(sortedBy(c, c.items(0), 1, c.flag(2))) },
		"iter(iterable)":                   makeIterator,
		"next(iterator, default?)": func(c *call) value {
			if is[*starlark.List](c.arg[0]) {
				panic(failf("next: this is a list, which does not move on; wrap it in iter(…) first"))
			}
			for item := range each(c.arg[0]) {
				return item
			}
			return fallback(c, 1)
		},
	}
}

// fallback is the default in argument i, for a function that has found no item.
func fallback(c *call, i int) value {
	if c.arg[i] == nil {
		panic(failf("%s: the sequence is empty, and no default is given", c.name))
	}
	return c.arg[i]
}

func optionalItems(c *call) []value {
	if c.arg[0] == nil {
		return nil
	}
	return c.items(0)
}

func reversed(items []value) []value {
	slices.Reverse(items)
	return items
}

func fold(op syntax.Token, total, items value) value {
	for item := range each(items) {
		total = binary(op, total, item)
	}
	return total
}

func extreme(c *call, op syntax.Token) value {
	var items, best, bestKey value = c.rest, nil, nil
	if len(c.rest) == 1 {
		items = c.rest[0]
	}
	for item := range each(items) {
		if key := c.keyed(0, item); best == nil || compare(op, key, bestKey) {
			best, bestKey = item, key
		}
	}
	if best == nil {
		return fallback(c, 1)
	}
	return best
}

func character(code int) string {
	if code < 0 || code > utf8.MaxRune || !utf8.ValidRune(rune(code)) {
		panic(failf("%d is not the code of a character", code))
	}
	return string(rune(code))
}
