package star

import (
	"fmt"
	"maps"
	"strings"
	"sync"
	"time"

	startime "go.starlark.net/lib/time"
	"go.starlark.net/starlark"
	"go.starlark.net/starlarkstruct"

	"codemode/runtime/script"
	"codemode/runtime/star/pylib"
)

// connect gives a thread the run's clock and randomness.
func (r *run) connect(thread *starlark.Thread) {
	startime.SetNow(thread, func() (time.Time, error) { return r.req.Tape.Now(), nil })
	thread.SetLocal(pylib.ActiveKey, r.activeThread)
	thread.SetLocal(pylib.DecimalKey, &r.decimals)
	thread.SetLocal(pylib.NowKey, r.req.Tape.Now)
	thread.SetLocal(pylib.RandomKey, r.req.Tape.Random())
}

func (r *run) activeThread() *starlark.Thread { return r.active.thread }

// timeModule is Starlark's, with the everyday functions of Python's.
var timeModule = sync.OnceValue(func() starlark.Value {
	members := maps.Clone(startime.Module.Members)
	seconds := func(name string) *starlark.Builtin {
		return builtin(name, func(b *branch, args starlark.Tuple, kwargs []starlark.Tuple) (starlark.Value, error) {
			if name == "time" && len(args)+len(kwargs) > 0 {
				return starlark.Call(b.thread, startime.Module.Members[name], args, kwargs)
			}
			return starlark.Float(b.run.req.Tape.Now().UnixMicro()) / 1e6, starlark.UnpackPositionalArgs(name, args, kwargs, 0)
		})
	}
	for _, name := range []string{"time", "monotonic", "perf_counter"} {
		members[name] = seconds(name)
	}
	members["time_ns"] = builtin("time_ns", func(b *branch, args starlark.Tuple, kwargs []starlark.Tuple) (starlark.Value, error) {
		return starlark.MakeInt64(b.run.req.Tape.Now().UnixNano()), starlark.UnpackPositionalArgs("time_ns", args, kwargs, 0)
	})
	members["sleep"] = sleeper("seconds", time.Second)
	return &starlarkstruct.Module{Name: "time", Members: members}
})

func importModule(b *branch, args starlark.Tuple, _ []starlark.Tuple) (starlark.Value, error) {
	return b.run.lookup(pylib.Str(args[0]))
}

// checkImports refuses the import of anything but a module or a server.
func (r *run) checkImports() error {
	for _, literal := range r.source.Imports {
		name := literal.Value.(string)
		value, err := r.lookup(name)
		if err != nil {
			return err
		}
		switch value.(type) {
		case *starlarkstruct.Module, *server:
			continue
		}
		return script.Errorf(script.Syntax, "there is no module %s", name).At(r.source.position(literal.TokenPos)).WithHint(absentModuleHint(name))
	}
	return nil
}

// printLine logs one entry, whatever its end.
func printLine(b *branch, args starlark.Tuple, kwargs []starlark.Tuple) (starlark.Value, error) {
	separator, end, flush := " ", "\n", false
	var file starlark.Value
	if err := starlark.UnpackArgs("print", nil, kwargs, "sep??", &separator, "end??", &end, "file?", &file, "flush?", &flush); err != nil {
		return nil, err
	}
	texts := make([]string, len(args))
	for i, arg := range args {
		texts[i] = pylib.Str(arg)
	}
	line := strings.Join(texts, separator) + end
	if file != nil && file != starlark.None && file != pylib.Console {
		write := pylib.Method(file, "write")
		if write == nil {
			return nil, fmt.Errorf("print: for parameter file: got %s, want an io.StringIO", file.Type())
		}
		_, err := starlark.Call(b.thread, write, starlark.Tuple{starlark.String(line)}, nil)
		return starlark.None, err
	}
	b.run.host.Log(strings.TrimSuffix(line, "\n"))
	return starlark.None, nil
}
