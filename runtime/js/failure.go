package js

import (
	"github.com/dop251/goja"

	"codemode/runtime/script"
)

// A rejection is a value that was thrown or that rejected a Promise, with the stack of that moment.
type rejection struct {
	number int
	reason goja.Value
	stack  []goja.StackFrame
}

func (r *run) trackRejection(promise *goja.Promise, operation goja.PromiseRejectionOperation) {
	if operation == goja.PromiseRejectionHandle {
		delete(r.unhandled, promise)
		return
	}
	r.rejections++
	r.unhandled[promise] = rejection{r.rejections, promise.Result(), r.stack()}
}

func (r *run) firstUnhandled() (first rejection, ok bool) {
	for _, each := range r.unhandled {
		if !ok || each.number < first.number {
			first, ok = each, true
		}
	}
	return first, ok
}

// noteThrow remembers where a value is thrown, since only an Error carries a stack of its own.
func (r *run) noteThrow(call goja.FunctionCall) goja.Value {
	r.lastThrown = rejection{reason: call.Argument(0), stack: r.stack()}
	return call.Argument(0)
}

// noteReturn remembers where the script returns its value.
func (r *run) noteReturn(call goja.FunctionCall) goja.Value {
	r.returnedAt = r.stack()
	return call.Argument(0)
}

// attempt runs script code, and explains whatever it panics with.
func (r *run) attempt(work func()) (failure *script.Diagnostic) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case *script.Diagnostic:
			failure = cause
		case *goja.InterruptedError:
			failure = r.stopped(cause.Stack())
		case *goja.StackOverflowError:
			failure = script.Errorf(script.ScriptError, "RangeError: the call stack is more than %d calls deep", maxCallDepth).
				At(r.program.locateStack(cause.Stack())).WithHint("Give the recursion a base case, or use a loop.")
		default:
			failure = engineFault(cause)
		}
	}()
	if exception := r.vm.Try(work); exception != nil {
		return r.uncaught(rejection{reason: exception.Value(), stack: exception.Stack()})
	}
	return nil
}

// engineFault reports a Go panic, without its stack.
func engineFault(cause any) *script.Diagnostic {
	return script.Errorf(script.ScriptError, "the JavaScript engine failed on this script: %v", cause)
}

// uncaught explains a thrown value. A failed call keeps its own diagnostic.
func (r *run) uncaught(thrown rejection) *script.Diagnostic {
	failure := script.Errorf(script.ScriptError, "the script threw a value that cannot be shown")
	object, _ := thrown.reason.(*goja.Object)
	stack := thrown.stack
	if r.lastThrown.reason != nil && r.lastThrown.reason.SameAs(thrown.reason) {
		stack = r.lastThrown.stack
	}
	// Reading the value may run a getter that throws in its turn.
	_ = r.vm.Try(func() {
		switch c := r.failedCalls[object]; {
		case c != nil:
			*failure, stack = *c.reply.Err, c.stack
			failure.Message = property(object, "message")
		case isError(object):
			if origin := r.origin(object); len(origin) > 0 {
				stack = origin
			}
			_ = r.vm.Try(func() { r.explain(object) })
			failure.Message, failure.Hint = r.display(object), property(object, "hint")
		default:
			failure.Message = "uncaught " + r.display(thrown.reason)
		}
	})
	return failure.At(r.program.locateStack(stack))
}

func isError(object *goja.Object) bool { return object != nil && object.ClassName() == "Error" }

// property returns a property as text, and is empty when there is none.
func property(object *goja.Object, name string) string {
	if value := object.Get(name); !isAbsent(value) {
		return value.String()
	}
	return ""
}
