package star

import (
	"errors"
	"slices"
	"strings"

	"go.starlark.net/resolve"
	"go.starlark.net/starlark"

	"codemode/runtime/script"
	"codemode/runtime/star/pylib"
	"codemode/runtime/star/pysyntax"
)

// advice gives a hint for the interpreter's messages that do not say what to write instead.
var advice = []struct{ symptom, hint string }{
	{"local variable ", "To assign a variable from outside the def, declare it there with global or nonlocal."},
	{pylib.AttemptErrorType, "The error from attempt has the fields code, message, server and tool. Its text is .message, or str(…) with the code."},
	{"unhashable type: set", "A set or a frozenset cannot be a key. Use tuple(sorted(s))."},
	{"bytes has no .", "Decode the bytes first: text has Python's methods."},
	{"got string in sequence assignment", "To unpack the characters of a string, wrap it in list(…)."},
	{"has no .__", "There are no special attributes. Use the operator or the built-in, in a lambda if need be."},
}

// diagnose turns an error from any stage into a diagnostic at its place in the author's source.
func (r *run) diagnose(err error) *script.Diagnostic {
	if failure, ok := errors.AsType[*pysyntax.Error](err); ok {
		return &script.Diagnostic{Code: script.Syntax, Message: failure.Message, Hint: failure.Hint, Position: positionOf(failure.Place)}
	}
	if failures, ok := errors.AsType[resolve.ErrorList](err); ok {
		return &script.Diagnostic{Code: script.Syntax, Message: failures[0].Msg, Position: r.source.position(failures[0].Pos)}
	}
	d := script.Diagnose(err, script.ScriptError)
	failure, ok := errors.AsType[*starlark.EvalError](err)
	if !ok || d.Position.Line > 0 {
		return d
	}
	if strings.HasPrefix(failure.Msg, cancelledPrefix) && r.ctx.Err() != nil {
		d = script.Interrupted(r.ctx)
	}
	for _, a := range advice {
		if d.Hint == "" && strings.Contains(failure.Msg, a.symptom) {
			d = d.WithHint(a.hint)
		}
	}
	stack := failure.CallStack
	if len(stack) > 1 && strings.HasPrefix(failure.Msg, "function "+stack.At(0).Name+" ") {
		stack.Pop() // Arguments that do not fit are the caller's fault.
	}
	for _, frame := range slices.Backward(stack) {
		if frame.Pos.Line > 0 {
			return d.At(r.source.position(frame.Pos))
		}
	}
	return d
}
