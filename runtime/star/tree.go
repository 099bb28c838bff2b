package star

import (
	"go.starlark.net/syntax"

	"codemode/runtime/star/tree"
)

// targetNames returns the variables that an assignment to target binds.
func targetNames(target syntax.Expr) (names []*syntax.Ident) {
	if name, ok := tree.Unparen(target).(*syntax.Ident); ok {
		return []*syntax.Ident{name}
	}
	if items := tree.Items(target); items != nil {
		for _, item := range *items {
			names = append(names, targetNames(item)...)
		}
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
