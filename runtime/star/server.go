package star

import (
	"slices"

	"go.starlark.net/starlark"

	"codemode/runtime/script"
	"codemode/typesgen/ident"
)

const rawName = "raw"

// A serverSet is the value of the name servers. It reaches any name, so that the host can judge it.
type serverSet struct {
	opaque
	run *run
}

func (serverSet) String() string                             { return "<servers>" }
func (serverSet) Type() string                               { return "servers" }
func (serverSet) server(name string) starlark.Value          { return &server{name: name} }
func (s serverSet) Attr(name string) (starlark.Value, error) { return s.server(name), nil }
func (s serverSet) AttrNames() []string                      { return slices.Clone(s.run.req.Servers) }
func (s serverSet) Iterate() starlark.Iterator               { return stringList(s.run.req.Servers).Iterate() }

// Has implements name in servers.
func (s serverSet) Has(x starlark.Value) (bool, error) {
	name, ok := starlark.AsString(x)
	return ok && len(ident.NewIndex(s.run.req.Servers).Resolve(name)) > 0, nil
}

// A server has a tool for every attribute, apart from the members of a built-in module of the same name.
type server struct {
	opaque
	name    string
	members starlark.StringDict
}

func (s *server) String() string                  { return "<server " + s.name + ">" }
func (*server) Type() string                      { return "server" }
func (s *server) AttrNames() []string             { return s.members.Keys() }
func (s *server) tool(name string) starlark.Value { return tool{server: s.name, name: name} }

func (s *server) Attr(name string) (starlark.Value, error) {
	if member, ok := s.members[name]; ok {
		return member, nil
	}
	return s.tool(name), nil
}

func (s *server) toolNames(b *branch) ([]string, error) {
	reply, err := b.call(script.Call{Builtin: script.ToolNames}, dictOf(field{"server", starlark.String(s.name)}))
	var names []string
	if list, ok := reply.(*starlark.List); ok {
		for value := range list.Elements() {
			name, _ := starlark.AsString(value)
			names = append(names, name)
		}
	}
	return names, err
}

// A tool is called with one dict, with keywords, or with both.
type tool struct {
	opaque
	server, name string
	raw          bool
}

func (t tool) Name() string      { return t.server + "." + t.name }
func (t tool) String() string    { return "<tool " + t.Name() + ">" }
func (tool) Type() string        { return "tool" }
func (tool) AttrNames() []string { return []string{rawName} }

func (t tool) Attr(name string) (starlark.Value, error) {
	if name != rawName {
		return nil, script.Errorf(script.ScriptError, "%s is a tool, and has no .%s", t.Name(), name).
			WithHint("Call it first: " + t.Name() + "(…)." + name)
	}
	t.raw = true
	return t, nil
}

func (t tool) CallInternal(thread *starlark.Thread, args starlark.Tuple, kwargs []starlark.Tuple) (starlark.Value, error) {
	b := branchOf(thread)
	call := script.Call{Server: t.server, Tool: t.name, Form: b.run.form}
	if t.raw {
		call.Form = script.Flat
	}
	given, isDict := first(args).(interface {
		Union(*starlark.Dict) *starlark.Dict
	})
	if len(args) > 1 || !isDict && first(args) != starlark.None {
		return nil, invalidArguments(call, t.Name()+" takes one dict or keywords, not positional arguments").
			WithHint("Name each argument: " + t.Name() + "(name=value).")
	}
	named := starlark.NewDict(len(kwargs))
	for _, pair := range kwargs {
		if _, repeated, _ := named.Get(pair[0]); repeated {
			return nil, invalidArguments(call, t.Name()+" got two values for "+pair[0].String())
		}
		_ = named.SetKey(pair[0], pair[1]) // A new dict takes any string.
	}
	if isDict {
		named = given.Union(named)
	}
	return b.call(call, named)
}

func invalidArguments(call script.Call, message string) *script.Diagnostic {
	return &script.Diagnostic{Code: script.InvalidArguments, Message: message, Server: call.Server, Tool: call.Tool}
}
