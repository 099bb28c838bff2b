package star

import (
	"go.starlark.net/syntax"
)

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

func mentions(node syntax.Node, name string) (count int) {
	syntax.Walk(node, func(node syntax.Node) bool {
		if use, ok := node.(*syntax.Ident); ok && use.Name == name {
			count++
		}
		return true
	})
	return count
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
