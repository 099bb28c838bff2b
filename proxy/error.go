package proxy

import "context"

// A Fault is the class of a failed exchange with a server.
type Fault int

const (
	// Unavailable means that the server could not be started or reached, or was lost.
	Unavailable Fault = iota
	// Refused means that the server answered with a JSON-RPC error.
	Refused
	// TimedOut means that the server's own time limit passed.
	TimedOut
	// TooLarge means that the answer passed the size limit.
	TooLarge
	// Garbled means that the answer could not be read.
	Garbled
	// NeedsLogin means that the server wants credentials. The error says how to give them.
	NeedsLogin
	// Abandoned means that the caller's context ended first.
	Abandoned
)

// An Error is a failed exchange with a server.
type Error struct {
	Fault Fault
	// Sent means that the server may have acted on the request.
	Sent bool
	Err  error
	// isolated means that the session outlives the failure, although the fault is Unavailable.
	isolated bool
}

func (e *Error) Error() string { return e.Err.Error() }

func (e *Error) Unwrap() error { return e.Err }

func abandoned(ctx context.Context) *Error { return &Error{Fault: Abandoned, Err: context.Cause(ctx)} }
