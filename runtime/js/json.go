package js

import (
	"github.com/dop251/goja"

	"codemode/typesgen/rawjson"
)

// jsonState is what a run keeps for reading and writing JSON.
type jsonState struct {
	decoder            decoder
	parsedPrototype    *goja.Object
	stringify, rawJSON goja.Value
	bigIntReady        bool
	// replacing is set while a replacer function must see each bigint as it is.
	replacing bool
}

// installJSON makes JSON.parse and JSON.stringify keep integers exact.
func (r *run) installJSON() {
	module := r.vm.Get("JSON").(*goja.Object)
	r.json.stringify, r.json.rawJSON = module.Get("stringify"), module.Get("rawJSON")
	defineHidden(module, "parse", r.function("parse", r.parseJSON))
	defineHidden(module, "stringify", r.function("stringify", r.stringifyJSON))
}

// parsedPrototype returns the prototype of parsed objects, whose only member is a toString that gives JSON.
// Object.getPrototypeOf looks past it, so that tests for a plain object still pass.
func (r *run) parsedPrototype() *goja.Object {
	if r.json.parsedPrototype != nil {
		return r.json.parsedPrototype
	}
	prototype := r.vm.NewObject()
	r.json.parsedPrototype = prototype
	defineHidden(prototype, "toString", r.function("toString", func(call goja.FunctionCall) goja.Value {
		return r.stringifyJSON(goja.FunctionCall{Arguments: []goja.Value{call.This}})
	}))
	if class, ok := prototype.Get("constructor").(*goja.Object); ok {
		original := class.Get("getPrototypeOf")
		defineHidden(class, "getPrototypeOf", r.function("getPrototypeOf", func(call goja.FunctionCall) goja.Value {
			found := r.invoke(original, class, call.Argument(0))
			if found.SameAs(prototype) {
				return prototype.Prototype()
			}
			return found
		}))
	}
	return prototype
}

func (r *run) parseJSON(call goja.FunctionCall) goja.Value {
	input, reviver := call.Argument(0), call.Argument(1)
	if object, ok := input.(*goja.Object); ok {
		if kindOf(object) == promiseKind {
			panic(r.vm.NewTypeError("JSON.parse was given a Promise (missing await?)"))
		}
		if kind := kindOf(object); kind == arrayKind || kind == objectKind {
			if !isFunction(reviver) {
				return input
			}
			input = r.stringifyJSON(goja.FunctionCall{Arguments: []goja.Value{input}})
		}
	}
	text := input.String()
	value, err := r.decode(rawjson.Bytes(text))
	if err != nil {
		panic(r.newError("SyntaxError", rawjson.ExplainSyntax(text, err)))
	}
	if !isFunction(reviver) {
		return value
	}
	holder := r.vm.NewObject()
	check(holder.Set("", value))
	return r.revive(reviver, holder, "")
}

// revive passes a parsed property to a reviver, after everything inside it.
func (r *run) revive(reviver goja.Value, holder *goja.Object, key string) goja.Value {
	value := holder.Get(key)
	if object, ok := value.(*goja.Object); ok {
		for _, inner := range object.Keys() {
			if revived := r.revive(reviver, object, inner); goja.IsUndefined(revived) {
				check(object.Delete(inner))
			} else {
				check(object.Set(inner, revived))
			}
		}
	}
	if value == nil {
		value = goja.Undefined()
	}
	return r.invoke(reviver, holder, r.vm.ToValue(key), value)
}

// stringifyJSON is the engine's own JSON.stringify, with each bigint turned into raw digits on the way.
func (r *run) stringifyJSON(call goja.FunctionCall) goja.Value {
	r.teachBigIntJSON()
	replacer := call.Argument(1)
	defer func(was bool) { r.json.replacing = was }(r.json.replacing)
	r.json.replacing = isFunction(replacer)
	if r.json.replacing {
		own := replacer
		replacer = r.function("", func(call goja.FunctionCall) goja.Value {
			return r.bareDigits(r.invoke(own, call.This, call.Arguments...))
		})
	}
	return r.invoke(r.json.stringify, goja.Undefined(), call.Argument(0), replacer, call.Argument(2))
}

func (r *run) teachBigIntJSON() {
	if r.json.bigIntReady {
		return
	}
	r.json.bigIntReady = true
	prototype := r.vm.Get("BigInt").ToObject(r.vm).Get("prototype").ToObject(r.vm)
	if prototype.Get("toJSON") != nil {
		return
	}
	defineHidden(prototype, "toJSON", r.function("toJSON", func(call goja.FunctionCall) goja.Value {
		if r.json.replacing {
			return call.This
		}
		return r.bareDigits(call.This)
	}))
}

func (r *run) bareDigits(value goja.Value) goja.Value {
	if goja.IsBigInt(value) {
		return r.invoke(r.json.rawJSON, goja.Undefined(), r.vm.ToValue(value.String()))
	}
	return value
}
