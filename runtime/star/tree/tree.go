// Package tree builds and rewrites Starlark syntax trees.
package tree

import (
	"slices"

	"go.starlark.net/syntax"
)

// MapOperands replaces each expression directly inside e by what f makes of it.
// The names of keyword arguments, parameters and attributes are not expressions.
// A comprehension opens a scope clause by clause, so it is left to the caller.
func MapOperands(e syntax.Expr, f func(syntax.Expr) syntax.Expr) {
	each := func(operands ...*syntax.Expr) {
		for _, operand := range operands {
			if *operand != nil {
				*operand = f(*operand)
			}
		}
	}
	all := func(list []syntax.Expr) {
		for i := range list {
			each(&list[i])
		}
	}
	switch e := e.(type) {
	case *syntax.BinaryExpr:
		if e.Op != syntax.EQ {
			each(&e.X)
		}
		each(&e.Y)
	case *syntax.CallExpr:
		each(&e.Fn)
		all(e.Args)
	case *syntax.CondExpr:
		each(&e.Cond, &e.True, &e.False)
	case *syntax.DictEntry:
		each(&e.Key, &e.Value)
	case *syntax.DictExpr:
		all(e.List)
	case *syntax.DotExpr:
		each(&e.X)
	case *syntax.IndexExpr:
		each(&e.X, &e.Y)
	case *syntax.ListExpr:
		all(e.List)
	case *syntax.ParenExpr:
		each(&e.X)
	case *syntax.SliceExpr:
		each(&e.X, &e.Lo, &e.Hi, &e.Step)
	case *syntax.TupleExpr:
		all(e.List)
	case *syntax.UnaryExpr:
		each(&e.X)
	}
}

// Replace replaces every expression under root, operands first, by what f makes of it.
func Replace(root syntax.Node, f func(syntax.Expr) syntax.Expr) {
	var nodes []syntax.Node
	starred := map[syntax.Node]bool{} // The names in *args and **kwargs are no expressions.
	syntax.Walk(root, func(node syntax.Node) bool {
		if def, ok := node.(*syntax.DefStmt); ok {
			for _, param := range def.Params {
				_, starred[param] = param.(*syntax.UnaryExpr)
			}
		}
		if !starred[node] {
			nodes = append(nodes, node)
		}
		return true
	})
	for _, node := range slices.Backward(nodes) {
		switch node := node.(type) {
		case *syntax.ExprStmt:
			node.X = f(node.X)
		case *syntax.AssignStmt:
			node.LHS, node.RHS = f(node.LHS), f(node.RHS)
		case *syntax.ReturnStmt:
			node.Result = f(node.Result)
		case *syntax.IfStmt:
			node.Cond = f(node.Cond)
		case *syntax.WhileStmt:
			node.Cond = f(node.Cond)
		case *syntax.ForStmt:
			node.Vars, node.X = f(node.Vars), f(node.X)
		case *syntax.ForClause:
			node.Vars, node.X = f(node.Vars), f(node.X)
		case *syntax.IfClause:
			node.Cond = f(node.Cond)
		case *syntax.LambdaExpr:
			node.Body = f(node.Body)
		case *syntax.Comprehension:
			node.Body = f(node.Body)
		case syntax.Expr:
			MapOperands(node, f)
		}
	}
}

// IsName reports whether e is this name.
func IsName(e syntax.Expr, name string) bool {
	ident, ok := e.(*syntax.Ident)
	return ok && ident.Name == name
}

// Unparen returns e without the parentheses around it.
func Unparen(e syntax.Expr) syntax.Expr {
	if paren, ok := e.(*syntax.ParenExpr); ok {
		return Unparen(paren.X)
	}
	return e
}

// Items returns the items of a tuple or a list, or nil for any other expression.
func Items(e syntax.Expr) *[]syntax.Expr {
	switch e := Unparen(e).(type) {
	case *syntax.TupleExpr:
		return &e.List
	case *syntax.ListExpr:
		return &e.List
	}
	return nil
}

// Name is a use of a name.
func Name(name string, pos syntax.Position) *syntax.Ident {
	return &syntax.Ident{Name: name, NamePos: pos}
}

// Names is a use of each name.
func Names(names []string, pos syntax.Position) []syntax.Expr {
	list := make([]syntax.Expr, len(names))
	for i, name := range names {
		list[i] = Name(name, pos)
	}
	return list
}

// String is a string literal.
func String(text string, pos syntax.Position) *syntax.Literal {
	return &syntax.Literal{Token: syntax.STRING, Value: text, TokenPos: pos}
}

// Int is an integer literal.
func Int(n int, pos syntax.Position) *syntax.Literal {
	return &syntax.Literal{Token: syntax.INT, Value: int64(n), TokenPos: pos}
}

// Not is the negation of e.
func Not(e syntax.Expr) syntax.Expr {
	return &syntax.UnaryExpr{Op: syntax.NOT, OpPos: syntax.Start(e), X: e}
}

// Call is a call of the function of this name.
func Call(function string, pos syntax.Position, args ...syntax.Expr) *syntax.CallExpr {
	return &syntax.CallExpr{Fn: Name(function, pos), Args: args, Lparen: pos, Rparen: pos}
}

// SliceCall is x[lo:hi:step] as function(x, lo, hi, step).
func SliceCall(function string, e *syntax.SliceExpr) *syntax.CallExpr {
	args := []syntax.Expr{e.X, e.Lo, e.Hi, e.Step}
	for i, arg := range args {
		if arg == nil {
			args[i] = Name("None", e.Lbrack)
		}
	}
	return Call(function, e.Lbrack, args...)
}

// Lambda is a function of plain parameters.
func Lambda(pos syntax.Position, body syntax.Expr, params ...string) *syntax.LambdaExpr {
	return &syntax.LambdaExpr{Lambda: pos, Params: Names(params, pos), Body: body}
}

// Assign is target = value.
func Assign(target, value syntax.Expr) *syntax.AssignStmt {
	return &syntax.AssignStmt{Op: syntax.EQ, LHS: target, RHS: value}
}
