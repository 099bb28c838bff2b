package pylib

import (
	"slices"

	"go.starlark.net/starlark"
)

// Lazy returns Python's form of a function that gives a list in Starlark, such as zip or a dict's keys; or else fn.
func Lazy(fn starlark.Value) starlark.Value {
	builtin, ok := fn.(*starlark.Builtin)
	switch {
	case !ok:
	case is[*starlark.Dict](builtin.Receiver()) && viewMethods().Has(builtin.Name()):
		return bound(viewMethods(), builtin.Receiver(), builtin.Name())
	case fn == Builtin(builtin.Name()) && lazyBuiltins().Has(builtin.Name()):
		return lazyBuiltins()[builtin.Name()]
	}
	return fn
}

// listed makes each function give a list, unless it is given an iterator.
func listed(functions table) table {
	for signature, body := range functions {
		functions[signature] = func(c *call) value {
			if slices.ContainsFunc(slices.Concat(c.arg, c.rest), is[*iterator]) {
				return body(c)
			}
			return list(collect(body(c)))
		}
	}
	return functions
}

func lazyTable() table {
	return table{
		"zip(*, strict?)": func(c *call) value { return c.zip(c.rest, c.flag(0)) },
		"enumerate(iterable, start?)": func(c *call) value {
			i := c.intOr(1, 0) - 1
			return c.convert(c.arg[0], func(item value) value { i++; return tuple{integer(i), item} })
		},
		"map(function, *)": func(c *call) value {
			return c.convert(c.zip(c.rest, false), func(row value) value { return c.apply(c.arg[0], row.(tuple)...) })
		},
		"filter(function, iterable)": func(c *call) value { return c.filter(true) },
		"reversed(sequence)": func(c *call) value {
			if items, ok := c.arg[0].(*starlark.List); ok {
				return indexIterator(items, items.Len()-1, -1)
			}
			return iteratorOver(reversed(c.items(0)))
		},
	}
}

// cursor steps through x, and needs no Done.
func (c *call) cursor(x value) starlark.Iterator { return iterate(Live(c.active(), x)) }

// stream makes an iterator whose steps may apply functions, on the thread that is running by then.
func (c *call) stream(next func() value, endless bool) *iterator {
	active := c.active()
	return newIterator(func() value { c.th = active(); return next() }, endless)
}

// convert gives what step makes of each item, and leaves out those of which it makes nil.
func (c *call) convert(source value, step func(value) value) *iterator {
	it := c.cursor(source)
	var item value
	return c.stream(func() value {
		for it.Next(&item) {
			if made := step(item); made != nil {
				return made
			}
		}
		return nil
	}, isEndless(source))
}

// filter keeps the items of the second argument for which the first gives the wanted truth.
func (c *call) filter(wanted starlark.Bool) value {
	return c.convert(c.arg[1], func(item value) value {
		if c.keyed(0, item).Truth() != wanted {
			return nil
		}
		return item
	})
}

func (c *call) zip(sources tuple, strict bool) *iterator {
	cursors := mapped(sources, c.cursor)
	return c.stream(func() value {
		row, ended := make(tuple, len(cursors)), 0
		for i, it := range cursors {
			if !it.Next(&row[i]) {
				if ended++; !strict {
					return nil
				}
			}
		}
		if ended == len(row) {
			return nil
		} else if ended > 0 {
			panic(stepFailure(c.th, "zip: the arguments differ in length"))
		}
		return row
	}, len(sources) > 0 && !slices.ContainsFunc(sources, func(source value) bool { return !isEndless(source) }))
}

// firstOf gives the first item, if there is one.
func firstOf(x value) []value {
	for item := range each(x) {
		return []value{item}
	}
	return nil
}

func makeIterator(c *call) value {
	switch x := c.arg[0].(type) {
	case *iterator, *csvReader, *stringIO:
		return x
	case *starlark.Dict, *subdict, *starlark.Set:
		return keyIterator(c.active(), x, firstOf(x))
	case *view:
		return x.through(keyIterator(c.active(), x.dict, firstOf(x.dict)))
	}
	return c.convert(c.arg[0], func(item value) value { return item })
}
