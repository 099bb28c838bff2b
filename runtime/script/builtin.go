package script

// A BuiltinName is a function that both languages offer, as TypeScript spells it.
// Starlark spells it in snake_case. A dot puts it in a module.
type BuiltinName string

// ToolNames lists a server's exact tool names, given {"server": spelling}.
// It is behind Object.keys(server) and dir(server), and has no name in scripts.
const ToolNames BuiltinName = "toolNames"

// A Builtin is a function that is written once, behind [Host.Send].
// An executor binds each of [Builtins] from its description alone.
type Builtin struct {
	Name BuiltinName
	// Params names the positional parameters. The arguments that were given are sent as one JSON object.
	Params []string
	// Options names the optional settings, which join the same object. TypeScript passes them
	// in a last object argument; Starlark passes them by keyword, or in a last dict.
	Options []string
	// Async makes TypeScript return a Promise. Otherwise the script waits for the reply.
	Async bool
}

// Builtins are the functions that every script has.
var Builtins []Builtin
