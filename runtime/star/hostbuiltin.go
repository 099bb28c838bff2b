package star

import (
	"maps"
	"slices"
	"strings"

	"go.starlark.net/starlark"
	"go.starlark.net/starlarkstruct"

	"codemode/runtime/script"
	"codemode/runtime/star/pylib"
	"codemode/typesgen/ident"
)

// hostBuiltin returns the function or module of [script.Builtins] that has this name in Starlark, or nil.
// A module also has the members of Python's of the same name.
func hostBuiltin(name string) starlark.Value {
	members := starlark.StringDict{}
	for _, row := range script.Builtins {
		head, member, inModule := strings.Cut(string(row.Name), ".")
		if ident.Snake(head) != name {
			continue
		}
		if !inModule {
			return bindBuiltin(name, row)
		}
		member = ident.Snake(member)
		members[member] = bindBuiltin(name+"."+member, row)
	}
	if len(members) == 0 {
		return nil
	}
	if python, ok := pylib.Module(name).(*starlarkstruct.Module); ok {
		maps.Copy(members, python.Members)
	}
	return &starlarkstruct.Module{Name: name, Members: members}
}

func bindBuiltin(name string, row script.Builtin) *starlark.Builtin {
	return builtin(name, func(b *branch, args starlark.Tuple, kwargs []starlark.Tuple) (starlark.Value, error) {
		named, err := nameArguments(name, row, args, kwargs)
		if err != nil {
			return nil, err
		}
		return b.call(script.Call{Builtin: row.Name}, named)
	})
}

// nameArguments gathers a built-in's arguments under the names that the host knows.
func nameArguments(name string, row script.Builtin, args starlark.Tuple, kwargs []starlark.Tuple) (*starlark.Dict, error) {
	known := slices.Concat(row.Params, row.Options)
	refuse := func(format string, operand any) error {
		return script.Errorf(script.InvalidArguments, "%s: "+format+"; it takes (%s)", name, operand, strings.Join(known, ", "))
	}
	if len(args) == len(row.Params)+1 && len(row.Options) > 0 {
		if options, ok := args[len(args)-1].(*starlark.Dict); ok {
			args, kwargs = args[:len(args)-1], append(options.Items(), kwargs...)
		}
	}
	if len(args) > len(row.Params) {
		return nil, refuse("got %d positional arguments", len(args))
	}
	var fields []field
	for i, arg := range args {
		fields = append(fields, field{row.Params[i], arg})
	}
	for _, pair := range kwargs {
		keyword, _ := starlark.AsString(pair[0])
		i := slices.IndexFunc(known, func(param string) bool { return ident.Spells(keyword, param) })
		if i < 0 {
			return nil, refuse("unexpected argument %s", pair[0])
		}
		if slices.ContainsFunc(fields, func(f field) bool { return f.name == known[i] }) {
			return nil, refuse("got two values for %s", pair[0])
		}
		fields = append(fields, field{known[i], pair[1]})
	}
	return dictOf(fields...), nil
}
