package js

import (
	"strings"
	"time"

	"github.com/dop251/goja"
)

// now is the source of every clock reading that a script can see.
func (r *run) now() time.Time { return r.req.Tape.Now() }

// random is the source of all randomness that a script can see. It is in [0, 1).
func (r *run) random() float64 { return r.req.Tape.Random().Float64() }

// mendStandardLibrary corrects and completes the engine's own classes. goja builds a class when it is first touched,
// so each is left alone unless the script mentions it.
func (r *run) mendStandardLibrary() {
	r.vm.SetTimeSource(r.now)
	r.vm.SetRandSource(r.random)
	r.installSort()
	r.guardPromises()
	r.installLocale()
	if r.program.mentions("Math") {
		r.installMath()
	}
	if r.program.mentions("Date") {
		r.mendDate()
	}
	if r.program.mentions("matchAll") {
		r.mendMatchAll()
	}
	if r.program.mentions("shift", "splice") {
		r.installSplice()
	}
	if r.program.mentions("concat") {
		r.installConcat()
	}
	if r.program.mentions("race") {
		r.watchRaces()
	}
	if r.program.mentions("fromAsync", "captureStackTrace", "ispose", "RegExp.$", "RegExp.last") {
		r.invoke(r.polyfill("language").Get("install"), goja.Undefined())
	}
}

func (t *translation) mentions(words ...string) bool {
	for _, word := range words {
		if strings.Contains(t.code, word) {
			return true
		}
	}
	return false
}

// standard returns the object at a path from the global object.
func (r *run) standard(path ...string) *goja.Object {
	object := r.vm.GlobalObject()
	for _, name := range path {
		object = object.Get(name).ToObject(r.vm)
	}
	return object
}

// direct returns a function in the form that is cheapest to call many times. What it throws passes on as a panic.
func (r *run) direct(function goja.Value) func(goja.FunctionCall) goja.Value {
	if call, ok := function.Export().(func(goja.FunctionCall) goja.Value); ok {
		return call
	}
	return func(call goja.FunctionCall) goja.Value { return r.invoke(function, call.This, call.Arguments...) }
}

// before makes a method of the engine call prepare first, which may change the arguments.
func (r *run) before(object *goja.Object, method string, prepare func(arguments []goja.Value)) {
	original := r.direct(object.Get(method))
	defineHidden(object, method, r.function(method, func(call goja.FunctionCall) goja.Value {
		if len(call.Arguments) > 0 {
			prepare(call.Arguments)
		}
		return original(call)
	}))
}

// mendDate makes Date read and write text as V8 does.
func (r *run) mendDate() {
	mendText := func(arguments []goja.Value) {
		if len(arguments) == 1 && goja.IsString(arguments[0]) {
			arguments[0] = r.vm.ToValue(standardDate(arguments[0].String()))
		}
	}
	class, prototype := r.standard("Date"), r.standard("Date", "prototype")
	r.before(class, "parse", func(arguments []goja.Value) { mendText(arguments[:1]) })
	construct, _ := goja.AssertConstructor(class)
	mended := r.vm.ToValue(r.vm.NewProxy(class, &goja.ProxyTrapConfig{
		Construct: func(_ *goja.Object, arguments []goja.Value, newTarget *goja.Object) *goja.Object {
			mendText(arguments)
			return must(construct(newTarget, arguments...))
		},
	}))
	// goja refuses a proxy on the right of instanceof.
	hasInstance := r.direct(class.GetSymbol(goja.SymHasInstance))
	check(class.DefineDataPropertySymbol(goja.SymHasInstance, r.vm.ToValue(func(call goja.FunctionCall) goja.Value {
		if call.This.SameAs(mended) {
			call.This = class
		}
		return hasInstance(call)
	}), goja.FLAG_FALSE, goja.FLAG_FALSE, goja.FLAG_FALSE))
	defineHidden(r.vm.GlobalObject(), "Date", mended)
	defineHidden(prototype, "constructor", mended)
	for _, method := range []string{"toString", "toTimeString"} {
		original := r.direct(prototype.Get(method))
		defineHidden(prototype, method, r.function(method, func(call goja.FunctionCall) goja.Value {
			return r.vm.ToValue(strings.Replace(original(call).String(), "(UTC)", "(Coordinated Universal Time)", 1))
		}))
	}
}
