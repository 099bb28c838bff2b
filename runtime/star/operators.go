package star

import (
	"go.starlark.net/starlark"
	"go.starlark.net/syntax"

	"codemode/runtime/star/pylib"
)

// carrier is the operator that stands for all others: x op y is rewritten as x ^ lens[y].
// No value knows what the lens gives, so the interpreter hands x to it, at the cost of no call frame.
const carrier = syntax.CIRCUMFLEX

// An operator applies one token with Python's meaning. It belongs to one run,
// and is its own lens: it holds the right operand until the next instruction takes it.
type operator struct {
	opaque
	operatorKey
	right starlark.Value
}

// An operatorKey is an operator's token, and whether it stands in an augmented assignment.
type operatorKey struct {
	token   syntax.Token
	inPlace bool
}

func (k operatorKey) name() string {
	if k.inPlace {
		return "$in place " + k.token.String()
	}
	return "$" + k.token.String()
}

func (*operator) String() string { return "<operand>" }
func (*operator) Type() string   { return "operand" }

func (o *operator) Get(right starlark.Value) (starlark.Value, bool, error) {
	o.right = right
	return o, true, nil
}

func (o *operator) Binary(_ syntax.Token, x starlark.Value, _ starlark.Side) (starlark.Value, error) {
	if o.inPlace {
		return pylib.Update(o.token, x, o.right)
	}
	return pylib.Binary(o.token, x, o.right)
}
