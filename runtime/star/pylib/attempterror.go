package pylib

import (
	"fmt"

	"go.starlark.net/starlark"
)

// AttemptErrorType is the Type of what [AttemptError] gives.
const AttemptErrorType = "AttemptError"

// AttemptError makes a dict with a code and a message read as "code: message" where it is made into text.
func AttemptError(fields *starlark.Dict) starlark.Value {
	return &subdict{Dict: fields, kind: AttemptErrorType}
}

const failedAttemptType = "FailedAttempt"

// FailedAttempt makes a dict false, so that it can be tested as its ok would be.
func FailedAttempt(fields *starlark.Dict) starlark.Value {
	return &subdict{Dict: fields, kind: failedAttemptType}
}

func (d *subdict) fromAttempt() bool {
	return d.kind == AttemptErrorType || d.kind == failedAttemptType
}

func (d *subdict) Truth() starlark.Bool { return d.kind != failedAttemptType && d.Dict.Truth() }

// Fields returns the dict behind an [AttemptError] or a [FailedAttempt], or else v.
func Fields(v starlark.Value) starlark.Value {
	if d, ok := v.(*subdict); ok && d.fromAttempt() {
		return d.Dict
	}
	return v
}

func (d *subdict) str() string {
	code, hasCode := lookup(d.Dict, str("code"))
	message, hasMessage := lookup(d.Dict, str("message"))
	if d.kind == AttemptErrorType && hasCode && hasMessage {
		return Str(code) + ": " + Str(message)
	}
	return Repr(d)
}

// Has refuses to look for text in an error, where the answer about its keys would mislead.
func (d *subdict) Has(key value) (bool, error) {
	_, found, err := d.Dict.Get(key)
	if d.kind == AttemptErrorType && !found && key != str("hint") {
		return false, fmt.Errorf("an %s has no key %s", d.kind, key)
	}
	return found, err
}
