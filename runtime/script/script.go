// Package script is the contract between a language and the rest of codemode.
// An [Executor] runs source text, and reaches the world through its [Host] alone.
// Every value that crosses the contract is raw JSON, so integers and key order stay exact.
package script

import (
	"context"
	"encoding/json/jsontext"
	"fmt"
	"slices"
	"strings"

	"codemode/typesgen/ident"
)

// A Language names a dialect of source text.
type Language string

const (
	// TypeScript includes JavaScript.
	TypeScript Language = "typescript"
	// Starlark is read as Python wherever it can be.
	Starlark Language = "starlark"
	// Metatool is Starlark as written for mcp-metatool: every call gives the [Flat] form.
	Metatool Language = "metatool"
)

// ParseLanguage reads a language by any name that people give it.
func ParseLanguage(name string) (Language, error) {
	switch strings.ToLower(name) {
	case "typescript", "ts", "javascript", "js":
		return TypeScript, nil
	case "starlark", "star":
		return Starlark, nil
	case "metatool":
		return Metatool, nil
	}
	return "", fmt.Errorf("the language must be typescript or starlark, not %q", name)
}

// SavedServer is the server whose tools are the saved tools.
const SavedServer = "saved"

// An Executor compiles and runs scripts. It is safe for concurrent use, and runs share no state.
type Executor interface {
	// Execute returns once the script has its value and no call is in flight.
	// A failure is a *Diagnostic. When ctx ends, the script is interrupted,
	// and the failure is [Interrupted] at the place where it was running or waiting.
	Execute(ctx context.Context, req Request, host Host) (Result, error)
}

// A Request is one script to run.
type Request struct {
	Language Language
	Source   string
	// Params is the JSON object that the script sees as params. Nil means {}.
	Params jsontext.Value `json:",omitzero"`
	// Servers holds the exact name of every server that the script may call, SavedServer included.
	Servers []string
	// Tape is where the script gets the time and random values. It may be nil.
	Tape *Tape `json:",omitzero"`
	// CheckOnly stops after compiling and [Host.Check].
	CheckOnly bool `json:",omitzero"`
}

// NamesServer reports whether a free identifier stands for a server.
func (r Request) NamesServer(identifier string) bool {
	return slices.ContainsFunc(r.Servers, func(server string) bool { return ident.Spells(identifier, server) })
}

// A Result is what a script gave.
type Result struct {
	// Value is compact JSON, and null for nothing.
	Value jsontext.Value
	// Warnings tell of anything that Value could not hold.
	Warnings []string
	// Clock is as in [Call], and is set after a failure too.
	Clock []Reading
}
