package js

import (
	"bytes"
	"math/big"
	"slices"
	"strconv"

	"github.com/dop251/goja"

	"codemode/typesgen/rawjson"
)

// maxExactInteger is the end of the range in which a float64 holds every integer.
const maxExactInteger = 1 << 53

// mostSharedTexts bounds the strings that one decoding remembers, and longestSharedText their length.
const (
	mostSharedTexts   = 1024
	longestSharedText = 32
)

// A decoder builds script values straight from JSON tokens.
type decoder struct {
	run    *run
	tokens *rawjson.Scanner
	// shared and keys let short strings and keys that repeat use one allocation.
	shared  map[string]goja.Value
	keys    map[string]*key
	lastKey *key
	// items is a stack of the elements of the arrays being read, and names and values of the fields of the objects.
	items  []any
	names  []string
	values []goja.Value
	// objects counts the objects read so far.
	objects int
	// fields samples the keys read so far, and firstBigInt is the first integer beyond 2^53. Hints quote them.
	fields      []string
	firstBigInt string
}

// decodeReply reads JSON from the host. As a whole it converts back to JSON text, even when it is a list of strings.
func (r *run) decodeReply(text []byte) goja.Value {
	if len(text) == 0 {
		return goja.Null()
	}
	if text[0] == '"' {
		// The host has validated it, and it may be a whole file.
		return r.vm.ToValue(rawjson.UnquoteValid(bytes.TrimSpace(text)))
	}
	value := must(r.decode(text))
	if object, ok := value.(*goja.Object); ok && object.ClassName() == "Array" {
		defineHidden(object, "toString", r.parsedPrototype().Get("toString"))
	}
	return value
}

func (r *run) decode(text []byte) (value goja.Value, err error) {
	d := &r.json.decoder
	if d.run == nil {
		*d = decoder{run: r, shared: map[string]goja.Value{}, keys: map[string]*key{}, lastKey: new(key)}
	}
	defer func() { d.items, d.names, d.values = nil, nil, nil }()
	err = rawjson.Scan(text, func(tokens *rawjson.Scanner) {
		d.tokens = tokens
		value = d.value()
		tokens.End()
	})
	return value, err
}

func (d *decoder) value() goja.Value {
	switch d.tokens.Kind() {
	case '{':
		return d.object()
	case '[':
		return d.array()
	}
	switch raw := d.tokens.Value(); {
	case raw == nil, raw[0] == 'n':
		return goja.Null()
	case raw[0] == '"':
		return d.text(raw)
	case raw[0] == 't', raw[0] == 'f':
		return d.run.vm.ToValue(raw[0] == 't')
	default:
		return d.number(raw)
	}
}

func (d *decoder) object() goja.Value {
	d.objects++
	start := len(d.names)
	d.tokens.EachQuoted(func(quoted []byte) {
		name, value := d.key(quoted), d.value()
		d.names, d.values = append(d.names, name), append(d.values, value)
	})
	names := d.names[start:]
	object := d.run.newObject(d.run.parsedPrototype(), d.run.program.layouts.with(names...), names, d.values[start:])
	d.names, d.values = d.names[:start], d.values[:start]
	return object
}

func (d *decoder) array() goja.Value {
	start, objectsBefore := len(d.items), d.objects
	d.tokens.EachItem(func() {
		item := d.value()
		d.items = append(d.items, item)
	})
	array := d.run.vm.NewArray(d.items[start:]...)
	d.items = d.items[:start]
	if d.objects > objectsBefore {
		defineHidden(array, "toString", d.run.parsedPrototype().Get("toString"))
	}
	return array
}

// A key is a field's name. In a list of rows the same key follows it each time, which saves looking that one up.
type key struct {
	quoted, name string
	next         *key
}

func (d *decoder) key(quoted []byte) string {
	last := d.lastKey
	if last.next == nil || last.next.quoted != string(quoted) {
		if last.next = d.keys[string(quoted)]; last.next == nil {
			last.next = &key{quoted: string(quoted), name: rawjson.UnquoteValid(quoted)}
			if len(d.keys) < mostSharedTexts {
				d.keys[last.next.quoted], d.fields = last.next, append(d.fields, last.next.name)
			}
		}
	}
	d.lastKey = last.next
	return last.next.name
}

func (d *decoder) text(quoted []byte) goja.Value {
	short := len(quoted) <= longestSharedText
	if short {
		if value, ok := d.shared[string(quoted)]; ok {
			return value
		}
	}
	value := d.run.vm.ToValue(rawjson.UnquoteValid(quoted))
	if short && len(d.shared) < mostSharedTexts {
		d.shared[string(quoted)] = value
	}
	return value
}

func (d *decoder) number(raw []byte) goja.Value {
	vm := d.run.vm
	if slices.ContainsFunc(raw, func(c byte) bool { return c == '.' || c > '9' }) || string(raw) == "-0" {
		number, _ := strconv.ParseFloat(string(raw), 64) // Out of range gives an infinity, as in JavaScript.
		return vm.ToValue(number)
	}
	if number, err := strconv.ParseInt(string(raw), 10, 64); err == nil && -maxExactInteger <= number && number <= maxExactInteger {
		return vm.ToValue(number)
	}
	if d.firstBigInt == "" {
		d.firstBigInt = string(raw[:min(len(raw), longestSharedText)])
	}
	exact, _ := new(big.Int).SetString(string(raw), 10)
	return vm.ToValue(exact)
}
