package pylib

import (
	"encoding"
	"encoding/json/jsontext"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf16"

	"go.starlark.net/starlark"
)

// Dumps is json.dumps.
func Dumps(th *starlark.Thread, _ *starlark.Builtin, args starlark.Tuple, kwargs []starlark.Tuple) (starlark.Value, error) {
	return function("json.dumps(obj, indent?, separators?, sort_keys?, ensure_ascii?, default?)", dumps).CallInternal(th, args, kwargs)
}

type dumper struct {
	strings.Builder
	call                 *call
	indent, comma, colon string
	pretty, sort, ascii  bool
	fallback             value
}

func dumps(c *call) value {
	d := dumper{call: c, comma: ", ", colon: ": ", pretty: c.has(1), sort: c.flag(3), ascii: c.arg[4] == nil || c.flag(4), fallback: c.arg[5]}
	if d.pretty {
		d.comma = ","
		if is[str](c.arg[1]) {
			d.indent = c.text(1)
		} else {
			d.indent = strings.Repeat(" ", bounded(c.int(1)))
		}
	}
	if c.has(2) {
		d.comma, d.colon = text(index(c.arg[2], integer(0))), text(index(c.arg[2], integer(1)))
	}
	d.value(c.arg[0], 0)
	return str(d.String())
}

// scalarJSON spells None, a bool or a number.
func scalarJSON(v value) (string, bool) {
	switch v.(type) {
	case starlark.NoneType:
		return "null", true
	case starlark.Bool, starlark.Int:
		return strings.ToLower(v.String()), true
	case starlark.Float:
		return strings.Replace(strings.Replace(Repr(v), "inf", "Infinity", 1), "nan", "NaN", 1), true
	}
	return "", false
}

func (d *dumper) value(v value, depth int) {
	if depth > maxNesting {
		panic(failf("json.dumps: the value contains itself or is nested more than %d deep", maxNesting))
	}
	switch scalar, isScalar := scalarJSON(v); {
	case isScalar:
		d.WriteString(scalar)
	case is[str](v):
		d.text(text(v))
	case is[starlark.IterableMapping](v):
		keys := collect(v)
		if d.sort {
			keys = sorted(keys)
		}
		d.container("{}", keys, depth, func(key value) {
			name, isScalar := scalarJSON(key)
			if !isScalar {
				name = text(key)
			}
			d.text(name)
			d.WriteString(d.colon)
			d.value(index(v, key), depth+1)
		})
	case is[*starlark.List](v) || isInstance(v, Builtin("tuple")):
		d.container("[]", collect(v), depth, func(item value) { d.value(item, depth+1) })
	case !absent(d.fallback):
		d.value(d.call.apply(d.fallback, v), depth+1)
	case is[encoding.TextMarshaler](v):
		d.text(string(must(v.(encoding.TextMarshaler).MarshalText())))
	default:
		panic(failf("json.dumps: a %s is not JSON serializable; convert it, or pass default=str or default=list", v.Type()))
	}
}

func (d *dumper) container(brackets string, items []value, depth int, write func(value)) {
	d.WriteByte(brackets[0])
	for i, item := range items {
		if i > 0 {
			d.WriteString(d.comma)
		}
		d.newline(depth + 1)
		write(item)
	}
	if len(items) > 0 {
		d.newline(depth)
	}
	d.WriteByte(brackets[1])
}

func (d *dumper) newline(depth int) {
	if d.pretty {
		d.WriteString("\n" + strings.Repeat(d.indent, depth))
	}
}

func (d *dumper) text(s string) {
	for _, r := range string(must(jsontext.AppendQuote(nil, s))) {
		if r < unicode.MaxASCII || !d.ascii {
			d.WriteRune(r)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			fmt.Fprintf(d, `\u%04x`, unit)
		}
	}
}
