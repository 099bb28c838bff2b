package pylib

import (
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"

	"go.starlark.net/starlark"
	"go.starlark.net/syntax"
)

// The tables refer to each other through their functions, so they cannot be initialised where they are declared.
var builtins, stringMethods, listMethods, dictMethods, setMethods, scalarMethods func() members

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
	setMethods, scalarMethods = lazily(setTable), lazily(scalarTable)
}

func buildBuiltins() members {
	all := builtinTable().members()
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
		newClass("frozenset(iterable?)", "set", func(c *call) value { return setOf(optionalItems(c)) }),
		newClass("dict(*, **)", "", func(c *call) value { return makeDict(c) }).with(table{"fromkeys(iterable, value?)": fromKeys}),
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
		"reversed(sequence)":               func(c *call) value { return list(reversed(c.items(0))) },
		"enumerate(iterable, start?)": func(c *call) value {
			i := c.intOr(1, 0) - 1
			return list(mapped(c.items(0), func(item value) value { i++; return tuple{integer(i), item} }))
		},
		"zip(*, strict?)": func(c *call) value { return list(zip(c.rest, c.flag(0))) },
		"map(function, *)": func(c *call) value {
			return list(mapped(zip(c.rest, false), func(row value) value { return c.apply(c.arg[0], row.(tuple)...) }))
		},
		"filter(function, iterable)": func(c *call) value {
			return list(slices.DeleteFunc(c.items(1), func(item value) bool { return !bool(c.keyed(0, item).Truth()) }))
		},
		"iter(iterable)": func(c *call) value {
			if is[*iterator](c.arg[0]) || is[*csvReader](c.arg[0]) || is[*stringIO](c.arg[0]) {
				return c.arg[0]
			}
			return iteratorOver(c.items(0))
		},
		"next(iterator, default?)": func(c *call) value {
			refuseSecondNext(c)
			for item := range each(c.arg[0]) {
				return item
			}
			return fallback(c, 1)
		},
	}
}

// refuseSecondNext stops next from giving a list's first item twice, where Python's map or zip would have moved on.
func refuseSecondNext(c *call) {
	const key = "pylib.begun"
	list, isList := c.arg[0].(*starlark.List)
	if !isList {
		return
	}
	begun, _ := c.th.Local(key).(map[*starlark.List]bool)
	if begun == nil {
		begun = map[*starlark.List]bool{}
		c.th.SetLocal(key, begun)
	}
	if begun[list] {
		panic(failf("next: this is a list, which does not move on; wrap it in iter(…) first"))
	}
	begun[list] = true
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

func zip(sources tuple, strict bool) (rows []value) {
	var iterators []starlark.Iterator
	for _, source := range sources {
		it := iterate(source)
		defer it.Done()
		iterators = append(iterators, it)
	}
	for len(iterators) > 0 {
		row, ended := make(tuple, len(iterators)), 0
		for i, it := range iterators {
			if !it.Next(&row[i]) {
				if ended++; !strict {
					return rows
				}
			}
		}
		if ended == len(row) {
			break
		} else if ended > 0 {
			panic(failf("zip: the arguments differ in length"))
		}
		rows = append(rows, row)
		bounded(len(rows))
	}
	return rows
}

func character(code int) string {
	if code < 0 || code > utf8.MaxRune || !utf8.ValidRune(rune(code)) {
		panic(failf("%d is not the code of a character", code))
	}
	return string(rune(code))
}

var digitSeparator = pattern(`(\d)_(\d)`)

// numeral strips what Python allows around and between the digits of a number.
func numeral(s str) string {
	t := strings.TrimSpace(string(s))
	for strings.Contains(t, "_") && digitSeparator().MatchString(t) {
		t = digitSeparator().ReplaceAllString(t, "$1$2")
	}
	return t
}

func makeInt(c *call) value {
	s, isText := c.arg[0].(str)
	switch {
	case c.arg[0] == nil:
		return integer(0)
	case isText:
		return c.plain("int", str(numeral(s)), c.or(1, integer(10)))
	case c.has(1):
		panic(failf("int: can't convert non-string with explicit base"))
	case is[decimal](c.arg[0]):
		return truncated(c.arg[0])
	}
	return c.plain("int", c.arg[0])
}

func makeFloat(c *call) value {
	if c.arg[0] == nil {
		return float(0)
	}
	s, isText := c.arg[0].(str)
	if is[decimal](c.arg[0]) {
		return float(toFloat(c.arg[0]))
	}
	if !isText {
		return c.plain("float", c.arg[0])
	}
	f, err := strconv.ParseFloat(numeral(s), 64)
	if err != nil && finite(f) || strings.ContainsAny(string(s), "xX") {
		panic(failf("float: could not convert %.60q to a number", string(s)))
	}
	return float(f)
}
