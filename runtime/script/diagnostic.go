package script

import (
	"context"
	"errors"
	"fmt"
)

// A Code is the kind of a failure. Codes are public: scripts and clients match on them.
type Code string

// The failure codes.
const (
	Syntax              Code = "syntax"
	UnknownServer       Code = "unknown_server"
	UnknownTool         Code = "unknown_tool"
	InvalidArguments    Code = "invalid_arguments"
	ToolError           Code = "tool_error"
	UpstreamUnavailable Code = "upstream_unavailable"
	AuthRequired        Code = "auth_required"
	Denied              Code = "denied"
	ApprovalRequired    Code = "approval_required"
	OutcomeUnknown      Code = "outcome_unknown"
	Diverged            Code = "diverged"
	Timeout             Code = "timeout"
	Memory              Code = "memory"
	Limit               Code = "limit"
	Cancelled           Code = "cancelled"
	ScriptError         Code = "script_error"
)

// Codes lists them all.
var Codes = []Code{
	Syntax, UnknownServer, UnknownTool, InvalidArguments, ToolError, UpstreamUnavailable, AuthRequired, Denied,
	ApprovalRequired, OutcomeUnknown, Diverged, Timeout, Memory, Limit, Cancelled, ScriptError,
}

// Fatal reports whether a call that fails with this code ends the run, whatever the script would catch.
func (c Code) Fatal() bool {
	return c == Diverged || c == ApprovalRequired || c == Cancelled
}

// A Position is a place in the source as its author wrote it. Both numbers count from 1,
// and Column counts characters. The zero Position is unknown.
type Position struct {
	Line, Column int
}

func (p Position) String() string { return fmt.Sprintf("%d:%d", p.Line, p.Column) }

// A Diagnostic is a failure as data. Only package render turns it into prose.
type Diagnostic struct {
	Code    Code
	Message string
	// Hint is the fix, where one is known.
	Hint     string   `json:",omitzero"`
	Position Position `json:",omitzero"`
	// Server and Tool are set when a tool call failed.
	Server string `json:",omitzero"`
	Tool   string `json:",omitzero"`
}

// Errorf returns a diagnostic with a formatted message.
func Errorf(code Code, format string, args ...any) *Diagnostic {
	return &Diagnostic{Code: code, Message: fmt.Sprintf(format, args...)}
}

func (d *Diagnostic) Error() string { return string(d.Code) + ": " + d.Message }

// At returns a copy of d at a position.
func (d *Diagnostic) At(position Position) *Diagnostic {
	moved := *d
	moved.Position = position
	return &moved
}

// WithHint returns a copy of d with a hint.
func (d *Diagnostic) WithHint(hint string) *Diagnostic {
	hinted := *d
	hinted.Hint = hint
	return &hinted
}

// Diagnose returns the diagnostic in err, or makes one with the fallback code. It keeps nil.
func Diagnose(err error, fallback Code) *Diagnostic {
	if err == nil {
		return nil
	}
	if d, ok := errors.AsType[*Diagnostic](err); ok {
		return d
	}
	return &Diagnostic{Code: fallback, Message: err.Error()}
}

// Interrupted says why ctx ended. A *Diagnostic given as the cause is the answer.
func Interrupted(ctx context.Context) *Diagnostic {
	cause := context.Cause(ctx)
	if d, ok := errors.AsType[*Diagnostic](cause); ok {
		return d
	}
	if errors.Is(cause, context.DeadlineExceeded) {
		return Errorf(Timeout, "the run passed its time limit")
	}
	return Errorf(Cancelled, "the run was cancelled")
}
