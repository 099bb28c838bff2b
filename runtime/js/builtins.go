package js

import (
	"slices"
	"strings"

	"github.com/dop251/goja"

	"codemode/runtime/script"
	"codemode/typesgen/ident"
)

// builtinsUnder returns the built-in that has a global name, or those in the module that has it.
func builtinsUnder(name string) []script.Builtin {
	var found []script.Builtin
	for _, builtin := range script.Builtins {
		if root, _, _ := strings.Cut(string(builtin.Name), "."); root == name {
			found = append(found, builtin)
		}
	}
	return found
}

// bindBuiltins makes a global function or module. A server of the same name adds its tools to it.
func (r *run) bindBuiltins(name string, builtins []script.Builtin) goja.Value {
	module := r.vm.NewObject()
	for _, builtin := range builtins {
		_, member, inModule := strings.Cut(string(builtin.Name), ".")
		if !inModule {
			module = r.bindBuiltin(builtin)
			break
		}
		check(module.Set(member, r.bindBuiltin(builtin)))
	}
	if r.req.NamesServer(name) {
		r.addTools(module, name)
	}
	return module
}

func (r *run) bindBuiltin(builtin script.Builtin) *goja.Object {
	return r.function(string(builtin.Name), func(arguments goja.FunctionCall) goja.Value {
		args, failure := r.builtinArguments(builtin, arguments.Arguments)
		if failure != nil {
			failure.Message = string(builtin.Name) + ": " + failure.Message
			if builtin.Async {
				return r.refuse(failure)
			}
			panic(r.callError("Error", &call{stack: r.stack(), reply: script.Reply{Err: failure}}))
		}
		request := script.Call{Builtin: builtin.Name, Args: args}
		if builtin.Async {
			return r.sendAsync(request)
		}
		return r.decodeReply(r.sendAndWait(request))
	})
}

// builtinArguments gathers the positional arguments and the options into one JSON object.
func (r *run) builtinArguments(builtin script.Builtin, arguments []goja.Value) ([]byte, *script.Diagnostic) {
	most := len(builtin.Params) + min(len(builtin.Options), 1)
	if len(arguments) > most {
		return nil, script.Errorf(script.InvalidArguments, "got %d arguments, but takes at most %d", len(arguments), most)
	}
	named := r.vm.CreateObject(nil)
	for i, argument := range arguments {
		if i < len(builtin.Params) {
			check(named.Set(builtin.Params[i], argument))
			continue
		}
		if goja.IsUndefined(argument) || goja.IsNull(argument) {
			continue
		}
		known := strings.Join(builtin.Options, ", ")
		options, ok := argument.(*goja.Object)
		if !ok {
			return nil, script.Errorf(script.InvalidArguments, "the last argument must be an object of options: {%s}", known)
		}
		for _, key := range options.Keys() {
			if !slices.Contains(builtin.Options, key) {
				return nil, script.Errorf(script.InvalidArguments, "unknown option %q; the options are {%s}", key, known).
					WithHint(ident.DidYouMean(key, builtin.Options))
			}
			check(named.Set(key, options.Get(key)))
		}
	}
	return r.encodeArguments(named)
}
