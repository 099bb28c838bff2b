package script

import (
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"

	"codemode/typesgen/rawjson"
)

// A BuiltinName is a function that both languages offer, as TypeScript spells it.
// Starlark spells it in snake_case. A dot puts it in a module.
type BuiltinName string

// ToolNames lists a server's exact tool names, given {"server": spelling}.
// It is behind Object.keys(server) and dir(server), and has no name in scripts.
const ToolNames BuiltinName = "toolNames"

// The built-ins.
const (
	StashGet      BuiltinName = "stash.get"
	StashSet      BuiltinName = "stash.set"
	SearchTools   BuiltinName = "searchTools"
	Progress      BuiltinName = "progress"
	ResourcesList BuiltinName = "resources.list"
	ResourcesRead BuiltinName = "resources.read"
	CSVParse      BuiltinName = "csv.parse"
	CSVStringify  BuiltinName = "csv.stringify"
)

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
var Builtins = []Builtin{
	{Name: StashGet, Params: []string{"key"}},
	{Name: StashSet, Params: []string{"key", "value"}},
	{Name: SearchTools, Params: []string{"query"}, Options: []string{"limit", "server"}, Async: true},
	{Name: Progress, Params: []string{"text"}},
	{Name: ResourcesList, Params: []string{"server"}, Async: true},
	{Name: ResourcesRead, Params: []string{"server", "uri"}, Async: true},
	{Name: CSVParse, Params: []string{"text"}, Options: []string{"delimiter"}},
	{Name: CSVStringify, Params: []string{"rows"}, Options: []string{"delimiter", "columns"}},
}

// A Handler does the work of a built-in.
type Handler func(args jsontext.Value) (jsontext.Value, error)

// Handle makes a handler from a function whose arguments are a struct. A result that is a
// jsontext.Value passes as it is. An error that is no [Diagnostic] is the caller's fault.
func Handle[Args, Result any](work func(Args) (Result, error)) Handler {
	return func(encoded jsontext.Value) (jsontext.Value, error) {
		var args Args
		if len(encoded) > 0 {
			if err := json.Unmarshal(encoded, &args, rawjson.Lenient); err != nil {
				return nil, rawjson.Explain(err)
			}
		}
		result, err := work(args)
		if raw, isRaw := any(result).(jsontext.Value); isRaw || err != nil {
			return raw, err
		}
		return json.Marshal(result, rawjson.Lenient)
	}
}

// Answer runs the handler for a call.
func (h Handler) Answer(call Call) Reply {
	value, err := h(call.Args)
	if _, diagnosed := errors.AsType[*Diagnostic](err); err != nil && !diagnosed {
		err = fmt.Errorf("%s: %w", call.Builtin, err)
	}
	return Reply{Value: value, Err: Diagnose(err, InvalidArguments)}
}
