package star

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"go.starlark.net/starlark"

	"codemode/runtime/star/pylib"
)

// form makes a function that only translated code calls, and so with the right arguments.
func form(fn func(starlark.Tuple) (starlark.Value, error)) *starlark.Builtin {
	return starlark.NewBuiltin("", func(_ *starlark.Thread, _ *starlark.Builtin, args starlark.Tuple, _ []starlark.Tuple) (starlark.Value, error) {
		return fn(args)
	})
}

func concat(parts starlark.Tuple) (starlark.Value, error) {
	var joined strings.Builder
	for _, part := range parts {
		if part.Type() != parts[0].Type() {
			return nil, errors.New("cannot mix bytes and text literals")
		}
		if bytes, ok := part.(starlark.Bytes); ok {
			part = starlark.String(bytes)
		}
		joined.WriteString(string(part.(starlark.String)))
	}
	if _, ok := parts[0].(starlark.Bytes); ok {
		return starlark.Bytes(joined.String()), nil
	}
	return starlark.String(joined.String()), nil
}

func formatField(args starlark.Tuple) (starlark.Value, error) {
	value := args[0]
	switch args[1].(starlark.String) {
	case "s":
		value = starlark.String(pylib.Str(value))
	case "r":
		value = starlark.String(pylib.Repr(value))
	case "a":
		value = starlark.String(escapeNonASCII(pylib.Repr(value)))
	}
	text, err := pylib.Format(value, string(args[2].(starlark.String)))
	return starlark.String(text), err
}

func escapeNonASCII(text string) string {
	var out []byte
	for _, c := range text {
		switch {
		case c < utf8.RuneSelf:
			out = append(out, byte(c))
		case c <= 0xFF:
			out = fmt.Appendf(out, `\x%02x`, c)
		case c <= 0xFFFF:
			out = fmt.Appendf(out, `\u%04x`, c)
		default:
			out = fmt.Appendf(out, `\U%08x`, c)
		}
	}
	return string(out)
}

// identical is x is y. Values that cannot change have no identity beyond their type and their value.
func identical(args starlark.Tuple) (starlark.Value, error) {
	x, y := args[0], args[1]
	switch x.(type) {
	case *starlark.List, *starlark.Dict, *starlark.Set:
		return starlark.Bool(x == y), nil
	}
	same, err := starlark.Equal(x, y)
	return starlark.Bool(same && x.Type() == y.Type()), err
}

func joinLists(iterables starlark.Tuple) (starlark.Value, error) {
	list := new(starlark.List)
	for _, iterable := range iterables {
		if err := extendList(list, iterable); err != nil {
			return nil, err
		}
	}
	return list, nil
}

func mergeDicts(mappings starlark.Tuple) (starlark.Value, error) {
	merged := new(starlark.Dict)
	for _, value := range mappings {
		mapping, ok := value.(starlark.IterableMapping)
		if !ok {
			return nil, fmt.Errorf("** needs a dict, not %s", value.Type())
		}
		for key, value := range starlark.Entries(mapping) {
			if err := merged.SetKey(key, value); err != nil {
				return nil, err
			}
		}
	}
	return merged, nil
}

func mergeKeywords(mappings starlark.Tuple) (starlark.Value, error) {
	merged, err := mergeDicts(mappings)
	given := 0
	for _, mapping := range mappings {
		given += starlark.Len(mapping)
	}
	if err == nil && starlark.Len(merged) < given {
		return nil, errors.New("got multiple values for a keyword argument")
	}
	return merged, err
}

func unpack(args starlark.Tuple) (starlark.Value, error) {
	items, err := itemsOf(args[0])
	if err != nil {
		return nil, err
	}
	before, _ := starlark.AsInt32(args[1])
	after, _ := starlark.AsInt32(args[2])
	end := len(items) - after
	if end < before {
		return nil, fmt.Errorf("too few values to unpack (got %d, want at least %d)", len(items), before+after)
	}
	return slices.Concat(items[:before], starlark.Tuple{starlark.NewList(items[before:end:end])}, items[end:]), nil
}

func deleteItem(b *branch, args starlark.Tuple, _ []starlark.Tuple) (starlark.Value, error) {
	container, key := args[0], args[1]
	if dict, ok := container.(*starlark.Dict); ok {
		_, found, err := dict.Delete(key)
		if err == nil && !found {
			err = missingKey(dict, key)
		}
		return starlark.None, err
	}
	pop, _ := methods{container}.Attr("pop")
	if pop == nil {
		return nil, fmt.Errorf("cannot delete from a %s", container.Type())
	}
	return starlark.Call(b.thread, pop, starlark.Tuple{key}, nil)
}

// raise fails with the kind of the error and its message. A value that is an error already brings its own kind.
func raise(args starlark.Tuple) (starlark.Value, error) {
	kind := pylib.Str(args[0])
	switch {
	case len(args) == 1:
		return nil, errors.New(kind)
	case len(args) > 2:
		return nil, errors.New(kind + ": " + pylib.Repr(args[1:]))
	case strings.HasSuffix(args[1].Type(), "Error"):
		kind = args[1].Type()
	}
	return nil, errors.New(kind + ": " + pylib.Str(args[1]))
}

func sliceOf(args starlark.Tuple) (starlark.Value, error) {
	return pylib.Slice(args[0], args[1], args[2], args[3])
}

func toTuple(args starlark.Tuple) (starlark.Value, error) {
	items, err := itemsOf(args[0])
	return starlark.Tuple(items), err
}

func toSet(b *branch, args starlark.Tuple, _ []starlark.Tuple) (starlark.Value, error) {
	return starlark.Call(b.thread, pylib.Builtin("set"), args, nil)
}
