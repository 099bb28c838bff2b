package star

import (
	"errors"
	"slices"
	"strings"

	"go.starlark.net/resolve"
	"go.starlark.net/starlark"
	"go.starlark.net/syntax"

	"codemode/runtime/script"
)

const (
	importHint  = "time, math, json and every server are there without an import."
	attemptHint = "Starlark has no try. Use r = attempt(lambda: …), then read r.ok, r.value and r.error."
)

// keywordHints says what to write instead of a keyword that Starlark only reserves.
var keywordHints = map[string]string{
	"try":      attemptHint,
	"except":   attemptHint,
	"finally":  attemptHint,
	"raise":    `Use fail("message").`,
	"class":    "Starlark has no classes. Use dicts and functions.",
	"import":   importHint,
	"from":     importHint,
	"await":    "Calls wait by themselves. Use parallel([lambda: …, …]) to overlap them.",
	"async":    "Use a plain def, and parallel([lambda: …, …]) to overlap calls.",
	"global":   "A function cannot rebind an outer name. Keep the value in a dict or a list.",
	"nonlocal": "A function cannot rebind an outer name. Keep the value in a dict or a list.",
	"del":      "Use x.pop(key).",
}

// diagnose turns an error from any stage into a diagnostic at its place in the author's source.
func (r *run) diagnose(err error) *script.Diagnostic {
	if failure, ok := errors.AsType[syntax.Error](err); ok {
		return r.source.syntaxError(failure)
	}
	if failures, ok := errors.AsType[resolve.ErrorList](err); ok {
		return r.source.syntaxError(syntax.Error(failures[0]))
	}
	d := script.Diagnose(err, script.ScriptError)
	failure, ok := errors.AsType[*starlark.EvalError](err)
	if !ok || d.Position.Line > 0 {
		return d
	}
	if strings.HasPrefix(failure.Msg, cancelledPrefix) && r.ctx.Err() != nil {
		d = script.Interrupted(r.ctx)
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

func (s source) syntaxError(failure syntax.Error) *script.Diagnostic {
	// The parser reports the place after the token that it refused.
	token, _, _ := strings.Cut(strings.TrimPrefix(failure.Msg, "got "), ",")
	if token == "newline" && failure.Pos.Col == 1 && failure.Pos.Line > 1 {
		failure.Pos = s.endOfLine(failure.Pos.Line - 1)
	}
	return &script.Diagnostic{Code: script.Syntax, Message: failure.Msg, Hint: keywordHints[token], Position: s.position(failure.Pos)}
}
