package star

import (
	"slices"

	"go.starlark.net/syntax"

	"codemode/runtime/star/pysyntax"
)

// These give a list in Starlark, and in Python an iterator or a view.
var (
	iteratorFunctions = []string{"enumerate", "zip", "map", "filter", "reversed"}
	viewMethodNames   = []string{"keys", "values", "items"}
)

// lazyCalls finds the calls that give Python's iterator or view, because the source shows that no list is needed:
// the value is looped over or compared at once, or goes to a variable or a parameter that next or islice moves along.
func lazyCalls(file *syntax.File) map[*syntax.CallExpr]bool {
	lazy, advanced := map[*syntax.CallExpr]bool{}, map[string]bool{}
	inspected := func(e syntax.Expr) {
		if call, name := callOf(e); slices.Contains(viewMethodNames, name) {
			lazy[call] = true
		}
	}
	var iterated func(syntax.Expr)
	iterated = func(e syntax.Expr) {
		inspected(e)
		if call, name := callOf(e); slices.Contains(iteratorFunctions, name) {
			lazy[call] = true
			for _, arg := range call.Args {
				iterated(arg)
			}
		}
	}
	var assignments []*syntax.AssignStmt
	var calls []*syntax.CallExpr
	functions := map[string]*syntax.DefStmt{}
	advance := func(e syntax.Expr) {
		if variable, ok := e.(*syntax.Ident); ok {
			advanced[variable.Name] = true
		}
		iterated(e)
	}
	syntax.Walk(file, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.ForStmt:
			iterated(node.X)
		case *syntax.ForClause:
			iterated(node.X)
		case *syntax.AssignStmt:
			assignments = append(assignments, node)
		case *syntax.DefStmt:
			functions[node.Name.Name] = node
		case *syntax.BinaryExpr:
			if pysyntax.IsComparison(node.Op) {
				inspected(node.X)
				inspected(node.Y)
			}
		case *syntax.CallExpr:
			if len(node.Args) == 0 {
				break
			}
			calls = append(calls, node)
			switch _, name := callOf(node); name {
			case "len":
				inspected(node.Args[0])
			case "next", "islice":
				advance(node.Args[0])
			case "zip":
				if len(node.Args) > 1 && nameOf(node.Args[0]) != "" && nameOf(node.Args[0]) == nameOf(node.Args[1]) {
					advance(node.Args[0])
				}
			case "iter", "any", "all", pysyntax.Generator:
				iterated(node.Args[0])
			}
		}
		return true
	})
	for _, call := range calls {
		for i, arg := range call.Args {
			if function := functions[nameOf(call.Fn)]; function != nil && i < len(function.Params) && advanced[nameOf(function.Params[i])] {
				advance(arg)
			}
		}
	}
	for _, stmt := range assignments {
		_, name := callOf(stmt.RHS)
		if slices.Contains(iteratorFunctions, name) && slices.ContainsFunc(targetNames(stmt.LHS), func(variable *syntax.Ident) bool { return advanced[variable.Name] }) {
			iterated(stmt.RHS)
		}
	}
	return lazy
}

// callOf returns the call that e is, with the name of its function or method, or "".
func callOf(e syntax.Expr) (*syntax.CallExpr, string) {
	if inner, ok := e.(*syntax.ParenExpr); ok {
		return callOf(inner.X)
	}
	call, ok := e.(*syntax.CallExpr)
	if !ok {
		return nil, ""
	}
	switch fn := call.Fn.(type) {
	case *syntax.Ident:
		return call, fn.Name
	case *syntax.DotExpr:
		return call, fn.Name.Name
	}
	return call, ""
}

// nameOf returns the name that e is, or "".
func nameOf(e syntax.Expr) string {
	if name, ok := e.(*syntax.Ident); ok {
		return name.Name
	}
	return ""
}
