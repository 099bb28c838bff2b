package js

import "github.com/dop251/goja/ast"

// scopeNames returns the names that a node binds for the code inside it.
func scopeNames(node ast.Node) []string {
	var names nameList
	switch n := node.(type) {
	case *ast.FunctionLiteral:
		if n.Name != nil {
			names.addTarget(n.Name)
		}
		names.addTarget(n.ParameterList)
		names.addVariables(n.DeclarationList)
	case *ast.ArrowFunctionLiteral:
		names.addTarget(n.ParameterList)
		names.addVariables(n.DeclarationList)
	case *ast.ClassLiteral:
		if n.Name != nil {
			names.addTarget(n.Name)
		}
	case *ast.ClassStaticBlock:
		names.addVariables(n.DeclarationList)
	case *ast.BlockStatement:
		names.addDeclarations(n.List)
	case *ast.SwitchStatement:
		for _, clause := range n.Body {
			names.addDeclarations(clause.Consequent)
		}
	case *ast.CatchStatement:
		names.addTarget(n.Parameter)
	case *ast.ForStatement:
		if declaration, ok := n.Initializer.(*ast.ForLoopInitializerLexicalDecl); ok {
			names.addTarget(&declaration.LexicalDeclaration)
		}
	case *ast.ForInStatement:
		names.addTarget(n.Into)
	case *ast.ForOfStatement:
		names.addTarget(n.Into)
	}
	return names
}

type nameList []string

// addTarget adds the names that a declaration, a pattern or the left of an assignment gives values to.
func (l *nameList) addTarget(node ast.Node) {
	switch n := node.(type) {
	case *ast.Identifier:
		*l = append(*l, n.Name.String())
	case *ast.Binding:
		l.addTarget(n.Target)
	case *ast.AssignExpression:
		l.addTarget(n.Left)
	case *ast.PropertyShort:
		l.addTarget(&n.Name)
	case *ast.PropertyKeyed:
		l.addTarget(n.Value)
	case *ast.ArrayPattern, *ast.ObjectPattern, *ast.ParameterList, *ast.LexicalDeclaration, *ast.ForDeclaration, *ast.ForIntoExpression:
		eachChild(node, l.addTarget)
	}
}

func (l *nameList) addVariables(declarations []*ast.VariableDeclaration) {
	for _, declaration := range declarations {
		each(l.addTarget, declaration.List...)
	}
}

func (l *nameList) addDeclarations(statements []ast.Statement) {
	for _, statement := range statements {
		switch s := statement.(type) {
		case *ast.LexicalDeclaration:
			l.addTarget(s)
		case *ast.FunctionDeclaration:
			l.addTarget(s.Function.Name)
		case *ast.ClassDeclaration:
			l.addTarget(s.Class.Name)
		}
	}
}
