package js

import (
	"encoding/json/jsontext"
	"slices"
	"strconv"

	"github.com/dop251/goja"
)

const (
	maxValueDepth = 1000
	// valuesBetweenChecks is how often a long encoding looks for an interrupt.
	valuesBetweenChecks = 1 << 12
)

// An encoder writes a script value as compact JSON. Its purpose decides what becomes of the parts that JSON cannot hold.
type encoder struct {
	run     *run
	purpose purpose
	out     []byte
	path    trail
	parents []*goja.Object
	written int
	losses  losses
}

// value writes a value, and reports false if it is left out.
func (e *encoder) value(value goja.Value) bool {
	if e.written++; e.written%valuesBetweenChecks == 0 {
		e.run.haltIfStopped()
	}
	switch v := value.(type) {
	case *goja.Object:
		return e.object(v, true)
	case goja.String:
		e.out = appendString(e.out, v.String())
	case *goja.Symbol:
		return e.unfit(notData, "a symbol", "Symbol("+v.String()+")")
	default:
		switch {
		case isAbsent(value):
			return e.unfit(absent, "undefined", "undefined")
		case goja.IsNaN(value) || goja.IsInfinity(value):
			return e.unfit(notFinite, value.String(), value.String())
		}
		e.noteRounding(value)
		e.out = append(e.out, value.String()...)
	}
	return true
}

func (e *encoder) object(object *goja.Object, useToJSON bool) bool {
	if slices.Contains(e.parents, object) {
		return e.unfit(endless, "a circular reference", "[Circular]")
	}
	if len(e.parents) >= maxValueDepth {
		return e.unfit(endless, "nested more than "+strconv.Itoa(maxValueDepth)+" deep", "[…]")
	}
	kind := kindOf(object)
	switch {
	case kind == functionKind:
		return e.unfit(notData, "a function", "[Function "+property(object, "name")+"]")
	case kind == serverKind:
		return e.unfit(notData, "a server", "[Server]")
	case kind == promiseKind:
		return e.unfit(unawaited, "a Promise", "[Promise]")
	case kind == iteratorKind && e.purpose == forDisplay:
		return e.unfit(notData, "an iterator", "[Iterator]") // To read it would use it up.
	case kind == dateKind && goja.IsNaN(object.ToNumber()):
		return e.unfit(notFinite, "an invalid Date", "Invalid Date")
	}
	if toJSON := object.Get("toJSON"); useToJSON && isFunction(toJSON) {
		replacement := e.run.invoke(toJSON, object, e.run.vm.ToValue(e.path.lastKey()))
		if other, ok := replacement.(*goja.Object); ok {
			return e.object(other, false)
		}
		return e.value(replacement)
	}
	e.parents = append(e.parents, object)
	e.contents(object, kind)
	e.parents = e.parents[:len(e.parents)-1]
	return true
}

func (e *encoder) contents(object *goja.Object, kind kind) {
	switch kind {
	case arrayKind:
		e.out = append(e.out, '[')
		for i := range object.Get("length").ToInteger() {
			e.element(i, object.GetIdx(i))
		}
		e.out = append(e.out, ']')
	case listKind, iteratorKind:
		e.iterable(object)
	case bufferKind:
		e.iterable(must(e.run.vm.New(e.run.vm.Get("Uint8Array"), object)))
	case mapKind:
		e.entries(object)
	case textKind:
		e.out = appendString(e.out, object.String())
	case boxedKind:
		e.value(e.run.invoke(object.Get("valueOf"), object))
	case rawKind:
		e.out = append(e.out, property(object, "rawJSON")...)
	case errorKind:
		e.fields(object, append([]string{"name", "message"}, errorDetails(object)...))
	default:
		e.fields(object, object.Keys())
	}
}

// errorDetails names what an Error holds besides its name and message.
func errorDetails(object *goja.Object) []string {
	keys := slices.DeleteFunc(object.Keys(), func(key string) bool { return key == "name" || key == "message" })
	for _, hidden := range []string{"cause", "errors"} {
		if !isAbsent(object.Get(hidden)) && !slices.Contains(keys, hidden) {
			keys = append(keys, hidden)
		}
	}
	return keys
}

func (e *encoder) fields(object *goja.Object, keys []string) {
	e.out = append(e.out, '{')
	for _, key := range keys {
		e.path = append(e.path, step{key: key, index: -1})
		e.field(key, object.Get(key))
	}
	e.out = append(e.out, '}')
}

// field writes a field whose step is already on the path, where a getter that throws needs it, and takes the step off.
func (e *encoder) field(key string, value goja.Value) {
	before := len(e.out)
	e.out = appendKey(e.out, key)
	if !e.value(value) {
		e.out = e.out[:before]
	}
	e.path = e.path[:len(e.path)-1]
}

func (e *encoder) element(index int64, value goja.Value) {
	e.path = append(e.path, step{index: index})
	e.out = appendComma(e.out)
	if !e.value(value) {
		e.out = append(e.out, "null"...)
	}
	e.path = e.path[:len(e.path)-1]
}

func (e *encoder) iterable(object *goja.Object) {
	e.out = append(e.out, '[')
	var index int64
	e.run.vm.ForOf(object, func(item goja.Value) bool {
		e.element(index, item)
		index++
		return true
	})
	e.out = append(e.out, ']')
}

// entries writes a Map as an object, or as a list of pairs if its keys do not make distinct names.
func (e *encoder) entries(object *goja.Object) {
	var keys []string
	values, named := map[string]goja.Value{}, true
	e.run.vm.ForOf(object, func(entry goja.Value) bool {
		pair := entry.ToObject(e.run.vm)
		key := pair.GetIdx(0)
		if _, isObject := key.(*goja.Object); isObject || values[key.String()] != nil {
			named = false
			return false
		}
		keys = append(keys, key.String())
		values[key.String()] = pair.GetIdx(1)
		return true
	})
	if !named {
		e.iterable(object)
		return
	}
	e.out = append(e.out, '{')
	for _, key := range keys {
		e.path = append(e.path, step{key: key, index: -1})
		e.field(key, values[key])
	}
	e.out = append(e.out, '}')
}

func appendString(out []byte, text string) []byte {
	out, _ = jsontext.AppendQuote(out, text) // Invalid UTF-8 becomes U+FFFD.
	return out
}

// appendComma separates the next member of an open object or array from the last.
func appendComma(out []byte) []byte {
	if last := out[len(out)-1]; last != '{' && last != '[' {
		return append(out, ',')
	}
	return out
}

func appendKey(out []byte, key string) []byte {
	return append(appendString(appendComma(out), key), ':')
}
