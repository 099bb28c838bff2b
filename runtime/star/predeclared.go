package star

import (
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"go.starlark.net/starlark"
	"go.starlark.net/starlarkstruct"

	"codemode/runtime/script"
	"codemode/runtime/star/pylib"
	"codemode/runtime/star/pysyntax"
	"codemode/typesgen/ident"
)

// The names that only rewritten code can spell.
const (
	returnName   = "$return"
	lastName     = "$last"
	loopName     = "$loop"
	makerName    = "$maker"
	fieldsName   = "$fields"
	methodsName  = "$methods"
	keysName     = "$keys"
	itemsName    = "$items"
	iterableName = "$iterable"
	lazyName     = "$lazy"
	numberName   = "$number"
)

const mainModule = "__main__"

// intrinsics returns the values that rewritten code relies on, apart from those that belong to one run.
var intrinsics = sync.OnceValue(func() starlark.StringDict {
	all := starlark.StringDict{
		returnName:      builtin("return", recordReturn),
		lastName:        builtin("last", recordLast),
		loopName:        starlark.True,
		fieldsName:      &lens{view: viewFields},
		methodsName:     &lens{view: viewMethods},
		keysName:        &lens{view: viewKeys},
		iterableName:    &lens{view: pylib.Iterable},
		lazyName:        &lens{view: pylib.Lazy},
		numberName:      &lens{view: pylib.Number},
		pysyntax.Delete: builtin("del", deleteItem),
		pysyntax.Import: builtin("import", importModule),
	}
	maps.Copy(all, pylib.Forms())
	return all
})

// library holds the names that are the same in every run. They hide those of [starlark.Universe].
var library = starlark.StringDict{
	"attempt":  builtin("attempt", attempt),
	"parallel": builtin("parallel", parallel),
	"sleep":    sleeper("ms", time.Millisecond),
	"print":    builtin("print", printLine),
	"__name__": starlark.String(mainModule),
	"dir":      builtin("dir", dir),
	"getattr":  builtin("getattr", getattr),
	"hasattr":  builtin("hasattr", hasattr),
	"json":     jsonModule,
}

// builtin makes a function that knows which branch calls it.
func builtin(name string, fn func(*branch, starlark.Tuple, []starlark.Tuple) (starlark.Value, error)) *starlark.Builtin {
	return starlark.NewBuiltin(name, func(thread *starlark.Thread, _ *starlark.Builtin, args starlark.Tuple, kwargs []starlark.Tuple) (starlark.Value, error) {
		return fn(branchOf(thread), args, kwargs)
	})
}

// lookup returns the value of a name that the script has not bound, or nil.
func (r *run) lookup(name string) (starlark.Value, error) {
	switch name {
	case "params":
		if len(r.req.Params) == 0 {
			return new(starlark.Dict), nil
		}
		return decode(r.req.Params)
	case "servers":
		return serverSet{run: r}, nil
	}
	value := standard(name)
	if _, isFunction := value.(starlark.Callable); isFunction && !library.Has(name) && !starlark.Universe.Has(name) && r.req.NamesServer(name) {
		value = nil
	}
	module, isModule := value.(*starlarkstruct.Module)
	switch {
	case isModule && r.req.NamesServer(name):
		return &server{name: name, members: module.Members}, nil
	case value == nil && (name == script.SavedServer || r.req.NamesServer(name)):
		return &server{name: name}, nil
	}
	return value, nil
}

// standard returns the value that a name has in every run, or nil.
func standard(name string) starlark.Value {
	if name == "time" {
		return timeModule()
	}
	for _, value := range []starlark.Value{library[name], pylib.Builtin(name), starlark.Universe[name], hostBuiltin(name)} {
		if value != nil {
			return value
		}
	}
	return pylib.Module(name)
}

// predeclaredNames lists the names that lookup knows.
func (r *run) predeclaredNames() []string {
	names := slices.Concat([]string{"params", "servers", "time"}, library.Keys(), pylib.BuiltinNames(), pylib.ModuleNames(), starlark.Universe.Keys())
	for _, b := range script.Builtins {
		head, _, _ := strings.Cut(string(b.Name), ".")
		names = append(names, ident.Snake(head))
	}
	for _, name := range r.req.Servers {
		names = append(names, ident.Snake(name))
	}
	return names
}

// dir lists a server's tools, and leaves the rest to the standard dir.
func dir(b *branch, args starlark.Tuple, kwargs []starlark.Tuple) (starlark.Value, error) {
	if s, ok := first(args).(*server); ok && len(args) == 1 {
		names, err := s.toolNames(b)
		return stringList(append(s.AttrNames(), names...)), err
	}
	return b.callUniversal("dir", args, kwargs)
}

func getattr(b *branch, args starlark.Tuple, kwargs []starlark.Tuple) (starlark.Value, error) {
	return b.callUniversal("getattr", withFields(args), kwargs)
}

func hasattr(b *branch, args starlark.Tuple, kwargs []starlark.Tuple) (starlark.Value, error) {
	if s, ok := first(args).(*server); ok && len(args) == 2 {
		name, _ := starlark.AsString(args[1])
		names, err := s.toolNames(b)
		return starlark.Bool(s.members.Has(name) || len(ident.NewIndex(names).Resolve(name)) > 0), err
	}
	return b.callUniversal("hasattr", withFields(args), kwargs)
}

func (b *branch) callUniversal(name string, args starlark.Tuple, kwargs []starlark.Tuple) (starlark.Value, error) {
	return starlark.Call(b.thread, starlark.Universe[name], args, kwargs)
}

// withFields makes the keys of a first argument its attributes.
func withFields(args starlark.Tuple) starlark.Tuple {
	if len(args) == 0 {
		return args
	}
	return append(starlark.Tuple{viewFields(args[0])}, args[1:]...)
}

func first(args starlark.Tuple) starlark.Value {
	if len(args) == 0 {
		return starlark.None
	}
	return args[0]
}

func stringList(texts []string) *starlark.List {
	values := make([]starlark.Value, len(texts))
	for i, text := range texts {
		values[i] = starlark.String(text)
	}
	return starlark.NewList(values)
}
