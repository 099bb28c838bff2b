package js

import (
	"slices"
	"sync"

	"github.com/dop251/goja"
	"github.com/dop251/goja/parser"

	"codemode/runtime/script"
	"codemode/typesgen/ident"
)

// lazyGlobals makes each global that goja lacks, when a script first names it.
var lazyGlobals map[string]func(*run) goja.Value

// The table is filled here because require, one of its rows, consults it.
func init() {
	lazyGlobals = map[string]func(*run) goja.Value{
		"params":  (*run).newParams,
		"servers": (*run).newServers,
		"console": (*run).newConsole,
		"Intl":    (*run).newIntl,
		"self":    (*run).globalObject,
		"global":  (*run).globalObject,

		"AbortController":      polyfilled("events", "AbortController"),
		"AbortSignal":          polyfilled("events", "AbortSignal"),
		"Event":                polyfilled("events", "Event"),
		"CustomEvent":          polyfilled("events", "CustomEvent"),
		"EventTarget":          polyfilled("events", "EventTarget"),
		"DOMException":         polyfilled("events", "DOMException"),
		"Buffer":               polyfilled("buffer", "Buffer"),
		"TextEncoder":          polyfilled("text", "TextEncoder"),
		"TextDecoder":          polyfilled("text", "TextDecoder"),
		"atob":                 polyfilled("text", "atob"),
		"btoa":                 polyfilled("text", "btoa"),
		"URL":                  polyfilled("url", "URL"),
		"URLSearchParams":      polyfilled("url", "URLSearchParams"),
		"crypto":               polyfilled("crypto", "crypto"),
		"structuredClone":      polyfilled("clone", "structuredClone"),
		"WeakRef":              polyfilled("language", "WeakRef"),
		"FinalizationRegistry": polyfilled("language", "FinalizationRegistry"),
		"performance":          (*run).newPerformance,

		"require":        global("require", (*run).require),
		"sleep":          global("sleep", (*run).sleep),
		"setTimeout":     global("setTimeout", (*run).setTimeout),
		"setInterval":    global("setInterval", (*run).setInterval),
		"setImmediate":   global("setImmediate", (*run).setImmediate),
		"clearTimeout":   global("clearTimeout", (*run).clearTimer),
		"clearInterval":  global("clearInterval", (*run).clearTimer),
		"clearImmediate": global("clearImmediate", (*run).clearTimer),
		"queueMicrotask": global("queueMicrotask", (*run).queueMicrotask),

		awaitIntrinsic:     polyfilled("language", "Awaiting"),
		generatorIntrinsic: polyfilled("language", "asyncGenerator"),
		regExpIntrinsic:    polyfilled("regexp", "create"),
		subjectIntrinsic:   (*run).newSubjects,
		enterIntrinsic:     global("", (*run).enter),
		textIntrinsic:      global("", (*run).asInTemplate),
		throwIntrinsic:     global("", (*run).noteThrow),
		trueIntrinsic:      func(r *run) goja.Value { return r.vm.ToValue(true) },
		unknownIntrinsic:   global("", (*run).unknownServer),
		caughtIntrinsic:    global("", (*run).noteCaught),
		fieldsIntrinsic:    global("", (*run).checkFields),
		iterableIntrinsic:  global("", (*run).checkIterable),
		nullIntrinsic:      global("", (*run).refuseNull),
		powerIntrinsic:     global("", (*run).exponentiate),
		returnIntrinsic:    global("", (*run).noteReturn),
		rowIntrinsic:       (*run).newRowMaker,
		timersIntrinsic:    (*run).newPromiseTimers,
	}
}

func (r *run) globalObject() goja.Value { return r.vm.GlobalObject() }

// global makes a row of lazyGlobals from a method.
func global(name string, method func(*run, goja.FunctionCall) goja.Value) func(*run) goja.Value {
	return func(r *run) goja.Value {
		return r.function(name, func(call goja.FunctionCall) goja.Value { return method(r, call) })
	}
}

var engineGlobals = sync.OnceValue(func() []string { return goja.New().GlobalObject().GetOwnPropertyNames() })

// isPredeclared reports whether a free name means something other than a server.
func isPredeclared(name string) bool {
	return lazyGlobals[name] != nil || name == "arguments" || slices.Contains(engineGlobals(), name) || len(builtinsUnder(name)) > 0
}

func (r *run) installGlobals() {
	check(r.vm.GlobalObject().SetPrototype(r.vm.NewDynamicObject(missingGlobals{run: r})))
	r.installJSON()
	r.mendStandardLibrary()
	r.bindImports()
	// eval and every Function constructor go through the VM's parser, which the script itself never needs.
	r.vm.SetParserOptions(refusing(parser.WithDisableSourceMaps, func() {
		panic(r.newError("EvalError", "a script cannot run text as code; write the code in the script itself"))
	}))
}

// refusing makes a parser option that calls refuse. The first argument only lends its type, which the parser does not export.
func refusing[T any](_ func(T), refuse func()) func(T) {
	return func(T) { refuse() }
}

// readOnly is the part of a [goja.DynamicObject] that refuses changes.
type readOnly struct{}

func (readOnly) Set(string, goja.Value) bool { return false }
func (readOnly) Delete(string) bool          { return false }

// missingGlobals is the prototype of the global object, so it is asked only for names that are not installed yet.
type missingGlobals struct {
	readOnly
	run *run
}

func (g missingGlobals) Keys() []string       { return nil }
func (g missingGlobals) Has(name string) bool { return g.Get(name) != nil }

func (g missingGlobals) Get(name string) goja.Value {
	r := g.run
	var value goja.Value
	if create := lazyGlobals[name]; create != nil {
		value = create(r)
		// A server named like a global, such as crypto, adds its tools to it.
		if object, ok := value.(*goja.Object); ok && !slices.Contains([]string{"params", "servers", "self", "global"}, name) && r.req.NamesServer(name) {
			r.addTools(object, name)
		}
	} else if builtins := builtinsUnder(name); len(builtins) > 0 {
		value = r.bindBuiltins(name, builtins)
	} else if r.req.NamesServer(name) {
		value = r.server(name)
	} else {
		return nil
	}
	defineHidden(r.vm.GlobalObject(), name, value)
	return value
}

func (r *run) newParams() goja.Value {
	if len(r.req.Params) == 0 {
		return r.decodeReply([]byte("{}"))
	}
	return r.decodeReply(r.req.Params)
}

// enter gives the result of a script's entry point: a function is called with params, and any other value stands.
func (r *run) enter(call goja.FunctionCall) goja.Value {
	entry := call.Argument(0)
	if isFunction(entry) {
		return r.invoke(entry, goja.Undefined(), r.vm.Get("params"))
	}
	return entry
}

// unknownServer stands in for a free name that is used as a server and is none.
func (r *run) unknownServer(arguments goja.FunctionCall) goja.Value {
	name := arguments.Argument(0).String()
	if value := r.vm.Get(name); value != nil {
		return value
	}
	failure := script.Errorf(script.UnknownServer, "%s is not defined, and no server has that name", name)
	failure.Server, failure.Hint = name, r.suggestServer(name)
	panic(r.callError("ReferenceError", &call{stack: r.stack(), reply: script.Reply{Err: failure}}))
}

func (r *run) suggestServer(name string) string {
	spellings := make([]string, len(r.req.Servers))
	for i, server := range r.req.Servers {
		spellings[i] = ident.Camel(server)
	}
	return ident.DidYouMean(name, spellings)
}
