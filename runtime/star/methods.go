package star

import (
	"slices"

	"go.starlark.net/starlark"
)

// extraMethods holds the methods that the dialect adds to built-in types or replaces, by name and then by type.
var extraMethods = map[string]map[string]*starlark.Builtin{
	"copy": {
		"list": starlark.NewBuiltin("copy", copyContainer),
		"dict": starlark.NewBuiltin("copy", copyContainer),
	},
}

// attributeLens names the lens for an attribute. Only the names in extraMethods pay for a look at the table.
func attributeLens(attribute, plain string) string {
	if extraMethods[attribute] != nil {
		return plain + extendedSuffix
	}
	return plain
}

// extend adds extraMethods to a view.
func extend(view func(starlark.Value) starlark.Value) func(starlark.Value) starlark.Value {
	return func(x starlark.Value) starlark.Value {
		if viewed, ok := view(x).(starlark.HasAttrs); ok {
			if _, isData := viewed.(dictFields); !isData {
				return extended{viewed, x}
			}
		}
		return view(x)
	}
}

type extended struct {
	starlark.HasAttrs
	receiver starlark.Value
}

func (e extended) Attr(name string) (starlark.Value, error) {
	if method := extraMethods[name][e.Type()]; method != nil {
		return method.BindReceiver(e.receiver), nil
	}
	return e.HasAttrs.Attr(name)
}

func copyContainer(_ *starlark.Thread, fn *starlark.Builtin, args starlark.Tuple, kwargs []starlark.Tuple) (starlark.Value, error) {
	if err := starlark.UnpackPositionalArgs(fn.Name(), args, kwargs, 0); err != nil {
		return nil, err
	}
	if dict, ok := fn.Receiver().(*starlark.Dict); ok {
		return dict.Union(new(starlark.Dict)), nil
	}
	return starlark.NewList(slices.Collect(fn.Receiver().(*starlark.List).Elements())), nil
}
