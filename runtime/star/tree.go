package star

import "go.starlark.net/syntax"

// mapOperands replaces each expression directly inside e by what f makes of it.
// The names of keyword arguments, parameters and attributes are not expressions.
// A comprehension opens a scope clause by clause, so it is left to the caller.
func mapOperands(e syntax.Expr, f func(syntax.Expr) syntax.Expr) {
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

// targetNames returns the variables that an assignment to target binds.
func targetNames(target syntax.Expr) []*syntax.Ident {
	var parts []syntax.Expr
	switch target := target.(type) {
	case *syntax.Ident:
		return []*syntax.Ident{target}
	case *syntax.ParenExpr:
		return targetNames(target.X)
	case *syntax.TupleExpr:
		parts = target.List
	case *syntax.ListExpr:
		parts = target.List
	}
	var names []*syntax.Ident
	for _, part := range parts {
		names = append(names, targetNames(part)...)
	}
	return names
}

// variablesIn returns every use of a variable in node.
func variablesIn(node syntax.Node) (names []string) {
	syntax.Walk(node, func(node syntax.Node) bool {
		if name, ok := node.(*syntax.Ident); ok && name.Binding != nil {
			names = append(names, name.Name)
		}
		return true
	})
	return names
}

// lambdasIn returns the outermost lambdas in node.
func lambdasIn(node syntax.Node) (lambdas []syntax.Node) {
	syntax.Walk(node, func(node syntax.Node) bool {
		_, found := node.(*syntax.LambdaExpr)
		if found {
			lambdas = append(lambdas, node)
		}
		return !found
	})
	return lambdas
}

func stringLiteral(e syntax.Expr) (string, bool) {
	if literal, ok := e.(*syntax.Literal); ok && literal.Token == syntax.STRING {
		return literal.Value.(string), true
	}
	return "", false
}

func nameAt(name string, pos syntax.Position) *syntax.Ident {
	return &syntax.Ident{Name: name, NamePos: pos}
}

func stringAt(text string, pos syntax.Position) *syntax.Literal {
	return &syntax.Literal{Token: syntax.STRING, Value: text, TokenPos: pos}
}

func callAt(fn *syntax.Ident, args ...syntax.Expr) *syntax.CallExpr {
	return &syntax.CallExpr{Fn: fn, Args: args, Lparen: fn.NamePos, Rparen: fn.NamePos}
}

func assign(target, value syntax.Expr) *syntax.AssignStmt {
	return &syntax.AssignStmt{Op: syntax.EQ, LHS: target, RHS: value}
}
