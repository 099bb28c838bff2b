package js

import (
	"encoding/json/v2"
	"slices"

	"github.com/dop251/goja"

	"codemode/runtime/script"
	"codemode/typesgen/ident"
	"codemode/typesgen/rawjson"
)

// isLanguageHook reports whether JavaScript itself looks a property up, so that it is a tool only if one has that very name.
func isLanguageHook(name string) bool {
	switch name {
	case "then", "toJSON", "toString", "toLocaleString", "valueOf", "constructor", "hasOwnProperty", "__proto__":
		return true
	}
	return false
}

// serverList is the global servers. Any name gives a server, so that a wrong one fails with the host's suggestions.
type serverList struct {
	readOnly
	run *run
}

func (r *run) newServers() goja.Value { return r.vm.NewDynamicObject(serverList{run: r}) }

func (l serverList) Keys() []string       { return l.run.req.Servers }
func (l serverList) Has(name string) bool { return l.run.req.NamesServer(name) }

func (l serverList) Get(name string) goja.Value {
	if isLanguageHook(name) && !slices.Contains(l.Keys(), name) {
		return nil
	}
	return l.run.server(name)
}

// A server is an object on which every property is a tool.
type server struct {
	readOnly
	run   *run
	name  string
	tools map[string]*goja.Object
}

func (r *run) server(name string) *goja.Object {
	if r.servers[name] == nil {
		r.servers[name] = r.vm.NewDynamicObject(&server{run: r, name: name, tools: map[string]*goja.Object{}})
	}
	return r.servers[name]
}

// addTools puts a server at the end of a built-in object's prototypes, so that the built-in's own members win.
func (r *run) addTools(builtin *goja.Object, name string) {
	last := builtin
	for p := last.Prototype(); p != nil && p.Prototype() != nil && !p.SameAs(r.standard("Function", "prototype")); p = last.Prototype() {
		last = p
	}
	check(last.SetPrototype(r.server(name)))
}

func (s *server) Keys() []string {
	args := append(appendString(appendKey([]byte{'{'}, "server"), s.name), '}')
	var names []string
	check(json.Unmarshal(s.run.sendAndWait(script.Call{Builtin: script.ToolNames, Args: args}), &names, rawjson.Lenient))
	return names
}

// hasExactly reports whether a tool has this very name. A server that cannot say has none.
func (s *server) hasExactly(name string) (found bool) {
	_ = s.run.vm.Try(func() { found = slices.Contains(s.Keys(), name) })
	return found
}

func (s *server) Has(name string) bool { return len(ident.NewIndex(s.Keys()).Resolve(name)) > 0 }

func (s *server) Get(name string) goja.Value {
	if isLanguageHook(name) && !s.hasExactly(name) {
		return nil
	}
	if s.tools[name] == nil {
		s.tools[name] = s.tool(name, script.Unwrapped)
		defineHidden(s.tools[name], "raw", s.tool(name, script.Whole))
	}
	return s.tools[name]
}

func (s *server) tool(name string, form script.Form) *goja.Object {
	return s.run.function(name, func(call goja.FunctionCall) goja.Value {
		request := script.Call{Server: s.name, Tool: name, Form: form}
		var failure *script.Diagnostic
		request.Args, failure = s.run.toolArguments(call.Arguments)
		if failure != nil {
			failure.Server, failure.Tool = s.name, name
			return s.run.refuse(failure)
		}
		return s.run.sendAsync(request)
	})
}

func (r *run) toolArguments(arguments []goja.Value) ([]byte, *script.Diagnostic) {
	switch {
	case len(arguments) > 1:
		return nil, script.Errorf(script.InvalidArguments, "a tool takes one object, but got %d arguments", len(arguments)).
			WithHint("Name each argument: tool({name: value, …}).")
	case len(arguments) == 0 || goja.IsUndefined(arguments[0]):
		return nil, nil
	}
	return r.encodeArguments(arguments[0])
}
