package star

import (
	"errors"
	"io"
	"math/big"
	"slices"
	"strconv"

	"go.starlark.net/starlark"

	"codemode/typesgen/rawjson"
)

// maxSharedKeys bounds the table of keys, which an object keyed by data would fill to no purpose.
const maxSharedKeys = 1024

// A decoder builds Starlark values straight from JSON tokens.
type decoder struct {
	tokens *rawjson.Scanner
	// keys lets the rows of a table share their key strings.
	keys map[string]starlark.Value
	// items stacks the elements of the open arrays, so that each list is allocated once.
	items []starlark.Value
}

// decode reads one JSON value. Integers stay exact and keys keep their order.
func decode(data []byte) (value starlark.Value, err error) {
	err = rawjson.Scan(data, func(tokens *rawjson.Scanner) {
		d := decoder{tokens: tokens, keys: map[string]starlark.Value{}}
		value = d.value()
		tokens.End()
	})
	if errors.Is(err, io.EOF) {
		return nil, errors.New("the text is empty")
	}
	return value, err
}

func (d *decoder) value() starlark.Value {
	switch d.tokens.Kind() {
	case '{':
		return d.object()
	case '[':
		return d.array()
	}
	switch raw := d.tokens.Value(); {
	case raw == nil, raw[0] == 'n':
		return starlark.None
	case raw[0] == '"':
		return unquote(raw)
	case raw[0] == 't', raw[0] == 'f':
		return starlark.Bool(raw[0] == 't')
	default:
		return number(raw)
	}
}

func (d *decoder) object() starlark.Value {
	dict := new(starlark.Dict)
	d.tokens.EachQuoted(func(quoted []byte) {
		key, ok := d.keys[string(quoted)]
		if !ok {
			if key = unquote(quoted); len(d.keys) < maxSharedKeys {
				d.keys[string(quoted)] = key
			}
		}
		_ = dict.SetKey(key, d.value()) // A new dict takes any string.
	})
	return dict
}

func (d *decoder) array() starlark.Value {
	start := len(d.items)
	d.tokens.EachItem(func() {
		item := d.value()
		d.items = append(d.items, item)
	})
	list := starlark.NewList(slices.Clone(d.items[start:]))
	d.items = d.items[:start]
	return list
}

func unquote(raw []byte) starlark.String { return starlark.String(rawjson.UnquoteValid(raw)) }

func number(raw []byte) starlark.Value {
	if slices.ContainsFunc(raw, func(c byte) bool { return c == '.' || c == 'e' || c == 'E' }) {
		f, _ := strconv.ParseFloat(string(raw), 64) // Out of range is an infinity.
		return starlark.Float(f)
	}
	if n, err := strconv.ParseInt(string(raw), 10, 64); err == nil {
		return starlark.MakeInt64(n)
	}
	n, _ := new(big.Int).SetString(string(raw), 10)
	return starlark.MakeBigInt(n)
}
