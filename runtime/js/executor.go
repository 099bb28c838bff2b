// Package js runs TypeScript and JavaScript: esbuild strips the types, and goja runs what is left.
//
// An interrupt stops script code, but not one long step of the engine, such as a regular expression
// that backtracks. Bounding those, and memory, is the job of the process around the [Executor].
package js

import (
	"context"
	"sync/atomic"

	"github.com/dop251/goja"

	"codemode/runtime/script"
)

const maxCallDepth = 4000

// An Executor runs each script in a fresh VM. The zero Executor is ready to use.
type Executor struct{}

var _ script.Executor = Executor{}

// Execute implements [script.Executor].
func (Executor) Execute(ctx context.Context, req script.Request, host script.Host) (result script.Result, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			result, err = script.Result{}, engineFault(cause)
		}
	}()
	program, err := compile(req)
	if err != nil {
		return script.Result{}, err
	}
	if len(program.sites) > 0 {
		if err := host.Check(program.sites); err != nil {
			return script.Result{}, err
		}
	}
	if req.CheckOnly {
		return script.Result{Value: []byte("null")}, nil
	}
	return newRun(ctx, req, host, program).execute()
}

// A run is one execution. The goroutine that called Execute owns it, VM and all;
// other goroutines touch only replies, fatal and overLimit, and interrupt the VM.
type run struct {
	ctx     context.Context
	req     script.Request
	host    script.Host
	program *program
	vm      *goja.Runtime

	inFlight  map[*call]struct{}
	sent      int
	replies   mailbox
	fatal     atomic.Pointer[call]
	overLimit atomic.Int64
	timers    timers

	unhandled   map[*goja.Promise]rejection
	rejections  int
	failedCalls map[*goja.Object]*call
	lastThrown  rejection
	returnedAt  []goja.StackFrame

	json      jsonState
	servers   map[string]*goja.Object
	polyfills map[string]*goja.Object
	warnings  []string
}

func newRun(ctx context.Context, req script.Request, host script.Host, program *program) *run {
	r := &run{
		ctx: ctx, req: req, host: host, program: program, vm: goja.New(),
		inFlight:    map[*call]struct{}{},
		replies:     mailbox{ready: make(chan struct{}, 1)},
		unhandled:   map[*goja.Promise]rejection{},
		failedCalls: map[*goja.Object]*call{},
		servers:     map[string]*goja.Object{},
		polyfills:   map[string]*goja.Object{},
		warnings:    program.warnings,
	}
	r.vm.SetMaxCallStackSize(maxCallDepth)
	r.vm.SetPromiseRejectionTracker(r.trackRejection)
	return r
}

func (r *run) execute() (script.Result, error) {
	defer context.AfterFunc(r.ctx, func() { r.vm.Interrupt(nil) })()
	var value []byte
	if failure := r.attempt(func() { value = r.evaluate() }); failure != nil {
		r.outwaitCalls()
		return script.Result{}, failure
	}
	return script.Result{Value: value, Warnings: r.warnings}, nil
}

// evaluate runs the script to its end and returns its value as JSON. Every failure is a panic, as in goja itself.
func (r *run) evaluate() []byte {
	main := r.start()
	r.drain(main)
	value := r.encodeResult(main.Result())
	r.drain(main) // A getter or a toJSON may have made a call.
	r.warnOfDroppedTimers()
	return value
}

// start runs the script until it first has to wait.
func (r *run) start() *goja.Promise {
	r.haltIfStopped()
	r.installGlobals()
	return r.invoke(must(r.vm.RunProgram(r.program.code)), goja.Undefined()).Export().(*goja.Promise)
}

// invoke calls a function of the script, and lets what it throws pass on.
func (r *run) invoke(function, this goja.Value, args ...goja.Value) goja.Value {
	callable, ok := goja.AssertFunction(function)
	if !ok {
		panic(r.vm.NewTypeError("%s is not a function", r.display(function)))
	}
	return must(callable(this, args...))
}

// function makes a Go function callable from the script.
func (r *run) function(name string, body func(goja.FunctionCall) goja.Value) *goja.Object {
	function := r.vm.ToValue(body).(*goja.Object)
	check(function.DefineDataProperty("name", r.vm.ToValue(name), goja.FLAG_FALSE, goja.FLAG_TRUE, goja.FLAG_FALSE))
	return function
}

// newError makes an instance of a standard class of error.
func (r *run) newError(class, message string) *goja.Object {
	return must(r.vm.New(r.vm.Get(class), r.vm.ToValue(message)))
}

// defineHidden gives an object a property that is not enumerated, as built-in members are not.
func defineHidden(object *goja.Object, name string, value goja.Value) {
	check(object.DefineDataProperty(name, value, goja.FLAG_TRUE, goja.FLAG_TRUE, goja.FLAG_FALSE))
}

// isAbsent reports whether a value is undefined, or the nil that goja gives for a missing property.
func isAbsent(value goja.Value) bool { return value == nil || goja.IsUndefined(value) }

func isFunction(value goja.Value) bool {
	_, ok := goja.AssertFunction(value)
	return ok
}

// check throws an error that goja returned back into the script.
func check(err error) {
	if err != nil {
		panic(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}
