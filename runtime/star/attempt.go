package star

import (
	"errors"

	"go.starlark.net/starlark"

	"codemode/runtime/script"
	"codemode/runtime/star/pylib"
)

// attempt calls a function, and gives its value or its failure as a dict of ok, value and error, which is true when ok is.
func attempt(b *branch, args starlark.Tuple, kwargs []starlark.Tuple) (starlark.Value, error) {
	function, ok := first(args).(starlark.Callable)
	if !ok {
		return nil, notAFunction("attempt: the first argument", first(args), "attempt(lambda: server.tool(id=x))")
	}
	value, err := b.guardedCall(function, args[1:], kwargs)
	if err == nil {
		return outcome(value, starlark.None), nil
	}
	d := b.run.diagnose(err)
	if halt := b.run.halted(); halt != nil {
		return nil, script.Diagnose(halt, script.ScriptError).At(d.Position)
	}
	if errors.Is(err, errAbandoned) {
		return nil, err
	}
	fields := []field{
		{"code", starlark.String(d.Code)},
		{"server", stringOrNone(d.Server)},
		{"tool", stringOrNone(d.Tool)},
		{"message", starlark.String(d.Message)},
	}
	if d.Hint != "" {
		fields = append(fields, field{"hint", starlark.String(d.Hint)})
	}
	return pylib.FailedAttempt(outcome(starlark.None, pylib.AttemptError(dictOf(fields...)))), nil
}

func outcome(value, failure starlark.Value) *starlark.Dict {
	return dictOf(field{"ok", !failure.Truth()}, field{"value", value}, field{"error", failure})
}

func stringOrNone(text string) starlark.Value {
	if text == "" {
		return starlark.None
	}
	return starlark.String(text)
}
