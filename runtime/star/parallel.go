package star

import (
	"errors"
	"fmt"
	"iter"
	"slices"

	"go.starlark.net/starlark"

	"codemode/runtime/script"
)

// parallel runs a list or a dict of functions as branches, and gives their values in the same shape.
func parallel(b *branch, args starlark.Tuple, kwargs []starlark.Tuple) (starlark.Value, error) {
	const form = "parallel([lambda: server.tool(id=x) for x in ids])"
	given, ok := first(args).(starlark.Iterable)
	if !ok || len(args) != 1 || len(kwargs) > 0 {
		return nil, script.Errorf(script.ScriptError, "parallel takes one list or dict of functions").WithHint("Write " + form + ".")
	}
	functions := slices.Collect(starlark.Elements(given))
	dict, isDict := given.(*starlark.Dict)
	var keys []starlark.Value
	if isDict {
		keys = slices.Clone(functions)
		for i, key := range keys {
			functions[i], _, _ = dict.Get(key)
		}
	}
	for i, function := range functions {
		if _, ok := function.(starlark.Callable); !ok {
			return nil, notAFunction(fmt.Sprintf("parallel: item %d", i), function, form)
		}
	}
	values, err := b.fork(functions)
	if err != nil || !isDict {
		return starlark.NewList(values), err
	}
	results := starlark.NewDict(len(keys))
	for i, key := range keys {
		if err := results.SetKey(key, values[i]); err != nil {
			return nil, err
		}
	}
	return results, nil
}

// fork starts a branch for each function, in order. The first failure abandons the others
// where they wait, and is returned once their calls have ended.
func (b *branch) fork(functions []starlark.Value) ([]starlark.Value, error) {
	values := make([]starlark.Value, len(functions))
	var (
		running int
		failure error
		stops   []func()
	)
	stopAll := func() {
		for _, stop := range stops {
			stop()
		}
	}
	defer stopAll()
	for i := 0; i < len(functions) && failure == nil; i++ {
		child := b.run.newBranch(b)
		resume, stop := iter.Pull(func(yield func(struct{}) bool) {
			child.yield, b.run.active = yield, child
			var err error
			if values[i], err = child.guardedCall(functions[i], nil, nil); err != nil && failure == nil {
				failure = b.run.diagnose(err)
			}
			running--
		})
		child.resume, stops = resume, append(stops, stop)
		running++
		resume()
	}
	stopped := b.waitUntil(func() bool { return running == 0 || failure != nil })
	stopAll()
	if stopped == nil {
		stopped = b.waitUntil(func() bool { return b.calls == 0 })
	}
	if errors.Is(stopped, errAbandoned) || failure == nil {
		return values, stopped
	}
	return nil, failure
}

func notAFunction(what string, got starlark.Value, form string) error {
	return script.Errorf(script.ScriptError, "%s is a %s, not a function", what, got.Type()).
		WithHint("Put lambda: before the call, so that it is not made at once: " + form + ".")
}
