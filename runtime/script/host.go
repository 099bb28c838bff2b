package script

import "encoding/json/jsontext"

// A Host is a running script's whole world. An executor calls it from one goroutine at a time.
type Host interface {
	// Check judges the visible call sites before the script starts. A failure is a *Diagnostic
	// at the faulty site, and the script must not run. It need not be called with no sites.
	Check(sites []CallSite) error
	// Send starts a call and returns without waiting for it. Calls count in the order they are sent.
	// done is called once, from any goroutine and perhaps before Send returns; it must not block.
	Send(call Call, done func(Reply))
	// Log records what one console.log or print wrote, without the final newline.
	Log(text string)
}

// A Call is a request from a script: to a tool, or to one of the [Builtins].
type Call struct {
	// Server and Tool are spelt as the script spelt them; the host resolves them.
	Server string `json:",omitzero"`
	Tool   string `json:",omitzero"`
	// Builtin is set instead of Server and Tool.
	Builtin BuiltinName `json:",omitzero"`
	// Args is JSON, an object unless the script erred. Nil means {}.
	Args jsontext.Value `json:"-"`
	// Clock has the readings of the tape since the last call, when the tape is in another process. Executors leave it empty.
	Clock []Reading `json:",omitzero"`
	Form  Form      `json:",omitzero"`
}

// A Form is a way of handing a tool's result to a script.
type Form uint8

const (
	// Unwrapped is the value inside the result; isError fails the call.
	Unwrapped Form = iota
	// Whole is the MCP result as it came: TypeScript's .raw.
	Whole
	// Flat is {"content": [text or block], "structured", "isError"}: Starlark's .raw.
	Flat
)

// A Reply ends a call, with either a value or a failure.
type Reply struct {
	// Value is valid JSON under rawjson.Lenient. The receiver must not change it.
	Value jsontext.Value
	// Err has no position: the executor knows where the call was made.
	Err *Diagnostic
}

// A CallSite is a tool call that can be seen in the source, as in github.listIssues({…}).
// A free identifier that is neither a server nor a built-in is reported as a server,
// so that the host can suggest the right name. Locally bound names are not reported.
type CallSite struct {
	Server, Tool string
	Position     Position
	// Literal is a JSON object of the arguments whose whole value is written out.
	Literal jsontext.Value `json:",omitzero"`
	// Computed names the other arguments.
	Computed []string `json:",omitzero"`
	// Open means that there may be more arguments: a spread, a computed key, or no object literal at all.
	Open bool `json:",omitzero"`
	// Guarded means inside try or attempt, where a faulty call fails when it is reached.
	Guarded bool `json:",omitzero"`
}
