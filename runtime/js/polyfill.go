package js

import (
	"embed"
	"sync"

	"github.com/dop251/goja"
)

// Each polyfill is one function expression, which takes the [natives] and returns its exports.
//
//go:embed polyfill/*.js
var polyfillSources embed.FS

// compiledPolyfills maps a topic to its *goja.Program, for every run in the process.
var compiledPolyfills sync.Map

// polyfill returns the exports of a topic, which it runs on first use.
func (r *run) polyfill(topic string) *goja.Object {
	if r.polyfills[topic] == nil {
		code, ok := compiledPolyfills.Load(topic)
		if !ok {
			code = goja.MustCompile("<"+topic+">", string(must(polyfillSources.ReadFile("polyfill/"+topic+".js"))), true)
			compiledPolyfills.Store(topic, code)
		}
		define := must(r.vm.RunProgram(code.(*goja.Program)))
		r.polyfills[topic] = r.invoke(define, goja.Undefined(), r.natives()).ToObject(r.vm)
	}
	return r.polyfills[topic]
}

// polyfilled makes a row of lazyGlobals from an export.
func polyfilled(topic, name string) func(*run) goja.Value {
	return func(r *run) goja.Value { return r.polyfill(topic).Get(name) }
}
