package js

import (
	"github.com/dop251/goja"
	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/token"
)

const awaitHint = "Put await before the call, as in (await server.tool()).items, or use await Promise.all(…) for a list of Promises."

// guardPromises makes it an error to use a Promise as the value that it stands for, where JavaScript would give
// undefined, {} or "[object Promise]".
func (r *run) guardPromises() {
	prototype := r.standard("Promise", "prototype")
	check(prototype.SetPrototype(r.vm.NewDynamicObject(promiseFields{run: r, inherited: prototype.Prototype()})))
	for symbol, use := range map[*goja.Symbol]string{goja.SymToPrimitive: "make text or a number of", goja.SymIterator: "iterate over"} {
		refuse := r.vm.ToValue(func(goja.FunctionCall) goja.Value { panic(r.missingAwait(use)) })
		check(prototype.DefineDataPropertySymbol(symbol, refuse, goja.FLAG_TRUE, goja.FLAG_TRUE, goja.FLAG_FALSE))
	}
	if r.program.mentions("Object") {
		for _, method := range []string{"keys", "values", "entries"} {
			r.before(r.standard("Object"), method, func(arguments []goja.Value) { r.refusePromise(arguments[0], "list the "+method+" of") })
		}
	}
}

// conditionOf returns the expression whose truth a node tests, if any. A Promise there would always be true.
func conditionOf(node ast.Node) ast.Expression {
	switch n := node.(type) {
	case *ast.IfStatement:
		return n.Test
	case *ast.WhileStatement:
		return n.Test
	case *ast.DoWhileStatement:
		return n.Test
	case *ast.ConditionalExpression:
		return n.Test
	case *ast.UnaryExpression:
		if n.Operator == token.NOT {
			return n.Operand
		}
	}
	return nil
}

func (a *analysis) noteTest(condition ast.Expression) {
	if both, ok := condition.(*ast.BinaryExpression); ok && (both.Operator == token.LOGICAL_AND || both.Operator == token.LOGICAL_OR) {
		a.noteTest(both.Left)
		a.noteTest(both.Right)
	} else if condition != nil {
		a.tested[condition] = true
	}
}

func (r *run) missingAwait(use string) *goja.Object {
	return r.hinted(r.newError("TypeError", "cannot "+use+" a Promise: missing await"), awaitHint)
}

func (r *run) refusePromise(value goja.Value, use string) {
	if object, ok := value.(*goja.Object); ok && object.ExportType() == promiseType {
		panic(r.missingAwait(use))
	}
}

// checkFields passes on a value whose fields are about to be spread or enumerated.
func (r *run) checkFields(call goja.FunctionCall) goja.Value {
	r.refusePromise(call.Argument(0), "take the fields of")
	return call.Argument(0)
}

// promiseFields stands behind Promise.prototype, so it is asked only for what a Promise does not have.
type promiseFields struct {
	readOnly
	run       *run
	inherited *goja.Object
}

func (promiseFields) Keys() []string  { return nil }
func (promiseFields) Has(string) bool { return false }

func (p promiseFields) Get(name string) goja.Value {
	switch {
	case name == "toJSON":
		panic(p.run.missingAwait("make JSON of"))
	case name == "__proto__" || p.inherited.Get(name) != nil:
		return nil
	}
	panic(p.run.missingAwait("read '" + name + "' of"))
}
