package pylib

import (
	"slices"
	"strings"

	"go.starlark.net/starlark"
	"go.starlark.net/syntax"

	"codemode/runtime/star/pysyntax"
)

// Forms returns what translated code calls, by the names of package pysyntax, as far as it depends on no run.
func Forms() starlark.StringDict {
	forms := members{pysyntax.Generator: function("generator(iterable, function, nested)", newGenerator), pysyntax.Skip: skipped}
	for name, body := range map[string]func(tuple) value{
		pysyntax.Concat: concatLiterals, pysyntax.Field: formatField, pysyntax.Is: identical, pysyntax.Raise: raise,
		pysyntax.Dict: mergeDicts, pysyntax.Keywords: mergeKeywords, pysyntax.Unpack: unpack,
		pysyntax.Cell: newCell, pysyntax.Store: store, pysyntax.Span: newSpan,
		pysyntax.Slice: func(args tuple) value { return slice(args[0], args[1], args[2], args[3]) },
		pysyntax.List:  func(args tuple) value { return list(slices.Concat(mapped(args, collect)...)) },
		pysyntax.Tuple: func(args tuple) value { return tuple(collect(args[0])) },
		pysyntax.Set:   func(args tuple) value { return toSet(args[0]) },
	} {
		// Translated code passes the right arguments, so they need no signature.
		forms[name] = starlark.NewBuiltin("", func(_ *thread, _ *starlark.Builtin, args tuple, _ []tuple) (_ value, err error) {
			defer catch(&err)
			return body(args), nil
		})
	}
	return forms
}

// skipped is what a generator's function gives for an item that a condition leaves out.
var skipped value = new(record)

func newGenerator(c *call) value {
	made := c.convert(c.arg[0], func(item value) value {
		if item = c.apply(c.arg[1], item); item == skipped {
			return nil
		}
		return item
	})
	if c.flag(2) {
		made = chain(c, made)
	}
	made.kind = "generator"
	return made
}

func concatLiterals(parts tuple) value {
	if !slices.ContainsFunc(parts, is[starlark.Bytes]) {
		return str(strings.Join(mapped(parts, text), ""))
	}
	if slices.ContainsFunc(parts, is[str]) {
		panic(failf("cannot mix bytes and text literals"))
	}
	return fold(syntax.PLUS, parts[0], parts[1:])
}

func formatField(args tuple) value {
	return str(format(converted(args[0], text(args[1])), text(args[2])))
}

// identical is x is y. Values that cannot change have no identity beyond their type and their value.
func identical(args tuple) value {
	x, y := args[0], args[1]
	if is[starlark.HasSetIndex](x) || is[starlark.HasSetKey](x) || is[*starlark.Set](x) {
		return boolean(x == y)
	}
	return boolean(x.Type() == y.Type() && same(0, x, y))
}

func mergeDicts(mappings tuple) value {
	merged := new(starlark.Dict)
	for _, mapping := range mappings {
		if !is[starlark.IterableMapping](mapping) {
			panic(failf("** needs a dict, not %s", mapping.Type()))
		}
		for key, item := range starlark.Entries(mapping.(starlark.IterableMapping)) {
			check(merged.SetKey(Key(merged, key), item))
		}
	}
	return merged
}

func mergeKeywords(mappings tuple) value {
	merged, given := mergeDicts(mappings), 0
	for _, mapping := range mappings {
		given += length(mapping)
	}
	if length(merged) < given {
		panic(failf("got multiple values for a keyword argument"))
	}
	return merged
}

func unpack(args tuple) value {
	items, before, after := tuple(collect(args[0])), toInt(args[1]), toInt(args[2])
	end := len(items) - after
	if end < before {
		panic(failf("too few values to unpack (got %d, want at least %d)", len(items), before+after))
	}
	return slices.Concat(items[:before], tuple{list(items[before:end:end])}, items[end:])
}

// raise fails with the kind of the error and its message. A value that is an error already brings its own kind.
func raise(args tuple) value {
	kind := Str(args[0])
	switch {
	case len(args) == 1:
		panic(failf("%s", kind))
	case len(args) > 2:
		panic(failf("%s: %s", kind, Repr(args[1:])))
	case strings.HasSuffix(args[1].Type(), "Error"):
		kind = args[1].Type()
	}
	panic(failf("%s: %s", kind, Str(args[1])))
}
