// Package csv gives scripts csv.parse and csv.stringify, the same in every language.
package csv

import (
	"context"
	"fmt"
	"unicode/utf8"

	"codemode/runtime/script"
)

// Serve returns an executor whose scripts have their csv calls answered on the spot.
// Inside a worker, that keeps the work under the script's own limits on memory and time.
func Serve(inner script.Executor) script.Executor { return executor{inner} }

type executor struct{ inner script.Executor }

func (e executor) Execute(ctx context.Context, req script.Request, outer script.Host) (script.Result, error) {
	return e.inner.Execute(ctx, req, host{outer})
}

type host struct{ script.Host }

func (h host) Send(call script.Call, done func(script.Reply)) {
	switch call.Builtin {
	case script.CSVParse:
		done(script.Handle(parse).Answer(call))
	case script.CSVStringify:
		done(script.Handle(stringify).Answer(call))
	default:
		h.Host.Send(call, done)
	}
}

func delimiterOf(text string) (rune, error) {
	delimiter, size := utf8.DecodeRuneInString(text)
	if size != len(text) || delimiter == '"' || delimiter == '\r' || delimiter == '\n' {
		return 0, fmt.Errorf("the delimiter must be one character, and no quote or line break, not %q", text)
	}
	return delimiter, nil
}
