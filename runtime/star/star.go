// Package star runs Starlark scripts.
//
// A script is parsed (source.go, package pysyntax), surveyed (compile.go, sites.go), rewritten (rewrite.go)
// and run with only the names that it uses (predeclared.go). Values stay the interpreter's own,
// so whatever the dialect adds to them is reached through the rewritten tree (lens.go, operators.go, lazy.go).
// Python's built-ins, methods and modules come from package pylib.
package star

import (
	"context"
	"errors"

	"go.starlark.net/starlark"

	"codemode/runtime/script"
	"codemode/runtime/star/pylib"
)

// An Executor runs [script.Starlark] and [script.Metatool] scripts. The zero value is ready to use.
type Executor struct{}

var _ script.Executor = Executor{}

// A run is the state of one script. Only the branch whose turn it is may touch it.
type run struct {
	ctx    context.Context
	req    script.Request
	host   script.Host
	source source
	// form is how a call without .raw gives its result.
	form   script.Form
	events eventQueue
	// active is the branch whose turn it is.
	active *branch
	// fatal is a failure that the script cannot catch.
	fatal *script.Diagnostic
	// returned and last are the values of a top-level return and of the final expression, once reached.
	returned, last starlark.Value

	decimals pylib.DecimalContext
}

// Execute implements [script.Executor].
func (Executor) Execute(ctx context.Context, req script.Request, host script.Host) (result script.Result, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			result, err = script.Result{}, script.Errorf(script.ScriptError, "the interpreter failed: %v", cause)
		}
	}()
	r := &run{ctx: ctx, req: req, host: host}
	r.events.posted = make(chan struct{}, 1)
	p, err := r.compile()
	if err != nil {
		return script.Result{}, r.diagnose(err)
	}
	if req.CheckOnly {
		return script.Result{Value: []byte("null")}, nil
	}
	r.active = r.newBranch(nil)
	globals, err := pylib.Guard(func() (starlark.StringDict, error) { return p.code.Init(r.active.thread, p.predeclared) })
	if r.fatal != nil {
		return script.Result{}, r.fatal
	}
	if err != nil && !errors.Is(err, errReturned) {
		return script.Result{}, r.diagnose(err)
	}
	// A generator in the value runs as it is encoded.
	if result, err = pylib.Guard(func() (script.Result, error) { return r.result(p, globals) }); err != nil {
		return script.Result{}, r.diagnose(err)
	}
	return result, nil
}

// halted returns the reason why the script may not go on, if there is one.
func (r *run) halted() error {
	switch {
	case r.fatal != nil:
		return r.fatal
	case r.ctx.Err() != nil:
		return script.Interrupted(r.ctx)
	}
	return nil
}
