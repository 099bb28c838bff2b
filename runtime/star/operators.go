package star

import (
	"math"
	"slices"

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
	run *run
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
	y := o.right
	if plainOperands(o.token, x, y) {
		if isComparison(o.token) {
			holds, err := starlark.Compare(o.token, x, y)
			return starlark.Bool(holds), err
		}
		return starlark.Binary(o.token, x, y)
	}
	if isComparison(o.token) && (isNaN(x) || isNaN(y)) { // Starlark orders NaN like any other float.
		return starlark.Bool(o.token == syntax.NEQ), nil
	}
	if o.inPlace {
		return o.update(x, y)
	}
	return pylib.Binary(o.run.active.thread, o.token, x, y)
}

func isComparison(op syntax.Token) bool {
	return op == syntax.EQL || op == syntax.NEQ || op == syntax.LT || op == syntax.LE || op == syntax.GT || op == syntax.GE
}

func isNaN(x starlark.Value) bool {
	f, ok := x.(starlark.Float)
	return ok && math.IsNaN(float64(f))
}

// plainOperands picks out the commonest cases in which Starlark and Python agree.
func plainOperands(op syntax.Token, x, y starlark.Value) bool {
	switch x.(type) {
	case starlark.Int:
		_, same := y.(starlark.Int)
		return same && op != syntax.STARSTAR && op != syntax.SLASH
	case starlark.String:
		_, same := y.(starlark.String)
		return same && op != syntax.PERCENT
	}
	return false
}

// update changes a list, a dict or a set itself, as an augmented assignment does.
func (o *operator) update(x, y starlark.Value) (starlark.Value, error) {
	thread, method := o.run.active.thread, ""
	switch x := x.(type) {
	case *starlark.List:
		if o.token == syntax.PLUS {
			return x, extendList(x, y)
		}
	case *starlark.Dict:
		if o.token == syntax.PIPE {
			method = "update"
		}
	case *starlark.Set:
		method = setUpdates[o.token]
	}
	if method != "" {
		bound, err := methods{x}.Attr(method)
		if bound != nil {
			_, err = starlark.Call(thread, bound, starlark.Tuple{y}, nil)
		}
		if bound != nil || err != nil {
			return x, err
		}
	}
	result, err := pylib.Binary(thread, o.token, x, y)
	if list, ok := x.(*starlark.List); ok && err == nil && o.token == syntax.STAR {
		return list, refill(list, slices.Collect(result.(*starlark.List).Elements()))
	}
	return pylib.Assign(x, result), err
}

var setUpdates = map[syntax.Token]string{
	syntax.PIPE: "update", syntax.MINUS: "difference_update", syntax.AMP: "intersection_update", syntax.CIRCUMFLEX: "symmetric_difference_update",
}

func extendList(list *starlark.List, iterable starlark.Value) error {
	items, err := itemsOf(iterable)
	for i := 0; i < len(items) && err == nil; i++ {
		err = list.Append(items[i])
	}
	return err
}

func refill(list *starlark.List, items starlark.Tuple) error {
	if err := list.Clear(); err != nil {
		return err
	}
	return extendList(list, items)
}
