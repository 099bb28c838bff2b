// Package typesgen renders JSON Schema as compact TypeScript.
//
// Every function is pure and total: any input gives valid declarations, and a type accepts at least
// the values that its schema does. What TypeScript cannot say is left out, or becomes unknown.
package typesgen

import "encoding/json/jsontext"

// A Tool is one callable tool of a server.
type Tool struct {
	Name, Description string
	Input             jsontext.Value // schema of the argument
	Output            jsontext.Value // schema of what a call returns, already unwrapped; nil when unknown
	Observed          bool           // Output was learned from use
	Write             bool           // a call may change something
}

// A Server is a named set of tools.
type Server struct {
	Name, Instructions string
	Tools              []Tool
	// Names holds every exact tool name of the server when Tools is a subset,
	// so that no spelling is shown that also fits a tool left out.
	Names []string
	// Peers holds the names of the other servers, for the same reason.
	Peers []string
}

// Detail says how much prose goes with the types.
type Detail int

// The levels of detail.
const (
	Brief Detail = iota // the first sentence of each description
	Full                // all the text
	Bare                // only the marks for writes and observed types
)
