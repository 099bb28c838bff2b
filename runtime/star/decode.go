package star

import (
	"bytes"
	"encoding/json/jsontext"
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
	tokens *jsontext.Decoder
	// keys lets the rows of a table share their key strings.
	keys map[string]starlark.Value
	// items stacks the elements of the open arrays, so that each list is allocated once.
	items []starlark.Value
}

// decode reads one JSON value. Integers stay exact and keys keep their order.
func decode(data []byte) (starlark.Value, error) {
	d := decoder{tokens: jsontext.NewDecoder(bytes.NewBuffer(data), rawjson.Lenient), keys: map[string]starlark.Value{}}
	value, err := d.value()
	if errors.Is(err, io.EOF) {
		return nil, errors.New("the text is empty")
	}
	if err != nil {
		return nil, err
	}
	if _, err := d.tokens.ReadToken(); !errors.Is(err, io.EOF) {
		return nil, errors.New("unexpected text after the value")
	}
	return value, nil
}

func (d *decoder) value() (starlark.Value, error) {
	switch d.tokens.PeekKind() {
	case '{':
		return d.object()
	case '[':
		return d.array()
	}
	raw, err := d.tokens.ReadValue()
	if err != nil {
		return nil, err
	}
	switch raw[0] {
	case '"':
		return unquote(raw), nil
	case 'n':
		return starlark.None, nil
	case 't', 'f':
		return starlark.Bool(raw[0] == 't'), nil
	}
	return number(raw), nil
}

func (d *decoder) object() (starlark.Value, error) {
	if _, err := d.tokens.ReadToken(); err != nil {
		return nil, err
	}
	dict := new(starlark.Dict)
	for d.tokens.PeekKind() != '}' {
		raw, err := d.tokens.ReadValue()
		if err != nil {
			return nil, err
		}
		key, ok := d.keys[string(raw)]
		if !ok {
			if key = unquote(raw); len(d.keys) < maxSharedKeys {
				d.keys[string(raw)] = key
			}
		}
		value, err := d.value()
		if err != nil {
			return nil, err
		}
		_ = dict.SetKey(key, value) // A new dict takes any string.
	}
	_, err := d.tokens.ReadToken()
	return dict, err
}

func (d *decoder) array() (starlark.Value, error) {
	if _, err := d.tokens.ReadToken(); err != nil {
		return nil, err
	}
	start := len(d.items)
	for d.tokens.PeekKind() != ']' {
		item, err := d.value()
		if err != nil {
			return nil, err
		}
		d.items = append(d.items, item)
	}
	list := starlark.NewList(slices.Clone(d.items[start:]))
	d.items = d.items[:start]
	_, err := d.tokens.ReadToken()
	return list, err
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
