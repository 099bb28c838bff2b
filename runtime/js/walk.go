package js

import "github.com/dop251/goja/ast"

// eachChild visits the nodes directly inside a node, in source order. Property names and labels are not nodes.
// An absent child may be visited as nil.
func eachChild(node ast.Node, visit func(ast.Node)) {
	switch n := node.(type) {
	case *ast.ArrayLiteral:
		each(visit, n.Value...)
	case *ast.ArrayPattern:
		each(visit, n.Elements...)
		visit(n.Rest)
	case *ast.ArrowFunctionLiteral:
		each[ast.Node](visit, n.ParameterList, n.Body)
	case *ast.AssignExpression:
		each(visit, n.Left, n.Right)
	case *ast.AwaitExpression:
		visit(n.Argument)
	case *ast.BinaryExpression:
		each(visit, n.Left, n.Right)
	case *ast.Binding:
		each[ast.Node](visit, n.Target, n.Initializer)
	case *ast.BracketExpression:
		each(visit, n.Left, n.Member)
	case *ast.CallExpression:
		visit(n.Callee)
		each(visit, n.ArgumentList...)
	case *ast.ClassLiteral:
		visit(n.SuperClass)
		each(visit, n.Body...)
	case *ast.ClassStaticBlock:
		visit(n.Block)
	case *ast.ConditionalExpression:
		each(visit, n.Test, n.Consequent, n.Alternate)
	case *ast.DotExpression:
		visit(n.Left)
	case *ast.ExpressionBody:
		visit(n.Expression)
	case *ast.FieldDefinition:
		each(visit, n.Key, n.Initializer)
	case *ast.FunctionLiteral:
		each[ast.Node](visit, n.ParameterList, n.Body)
	case *ast.MethodDefinition:
		each[ast.Node](visit, n.Key, n.Body)
	case *ast.NewExpression:
		visit(n.Callee)
		each(visit, n.ArgumentList...)
	case *ast.ObjectLiteral:
		each(visit, n.Value...)
	case *ast.ObjectPattern:
		each(visit, n.Properties...)
		visit(n.Rest)
	case *ast.ParameterList:
		each(visit, n.List...)
		visit(n.Rest)
	case *ast.PrivateDotExpression:
		visit(n.Left)
	case *ast.PropertyKeyed:
		each(visit, n.Key, n.Value)
	case *ast.PropertyShort:
		each[ast.Node](visit, &n.Name, n.Initializer)
	case *ast.SequenceExpression:
		each(visit, n.Sequence...)
	case *ast.SpreadElement:
		visit(n.Expression)
	case *ast.TemplateLiteral:
		visit(n.Tag)
		each(visit, n.Expressions...)
	case *ast.UnaryExpression:
		visit(n.Operand)
	case *ast.YieldExpression:
		visit(n.Argument)
	default:
		eachChildOfStatement(node, visit)
	}
}

func eachChildOfStatement(node ast.Node, visit func(ast.Node)) {
	switch n := node.(type) {
	case *ast.BlockStatement:
		each(visit, n.List...)
	case *ast.CaseStatement:
		visit(n.Test)
		each(visit, n.Consequent...)
	case *ast.CatchStatement:
		each[ast.Node](visit, n.Parameter, n.Body)
	case *ast.ClassDeclaration:
		visit(n.Class)
	case *ast.DoWhileStatement:
		each[ast.Node](visit, n.Body, n.Test)
	case *ast.ExpressionStatement:
		visit(n.Expression)
	case *ast.ForDeclaration:
		visit(n.Target)
	case *ast.ForInStatement:
		each[ast.Node](visit, n.Into, n.Source, n.Body)
	case *ast.ForIntoExpression:
		visit(n.Expression)
	case *ast.ForIntoVar:
		visit(n.Binding)
	case *ast.ForLoopInitializerExpression:
		visit(n.Expression)
	case *ast.ForLoopInitializerLexicalDecl:
		visit(&n.LexicalDeclaration)
	case *ast.ForLoopInitializerVarDeclList:
		each(visit, n.List...)
	case *ast.ForOfStatement:
		each[ast.Node](visit, n.Into, n.Source, n.Body)
	case *ast.ForStatement:
		each[ast.Node](visit, n.Initializer, n.Test, n.Update, n.Body)
	case *ast.FunctionDeclaration:
		visit(n.Function)
	case *ast.IfStatement:
		each[ast.Node](visit, n.Test, n.Consequent, n.Alternate)
	case *ast.LabelledStatement:
		visit(n.Statement)
	case *ast.LexicalDeclaration:
		each(visit, n.List...)
	case *ast.ReturnStatement:
		visit(n.Argument)
	case *ast.SwitchStatement:
		visit(n.Discriminant)
		each(visit, n.Body...)
	case *ast.ThrowStatement:
		visit(n.Argument)
	case *ast.TryStatement:
		visit(n.Body)
		if n.Catch != nil {
			visit(n.Catch)
		}
		if n.Finally != nil {
			visit(n.Finally)
		}
	case *ast.VariableStatement:
		each(visit, n.List...)
	case *ast.WhileStatement:
		each[ast.Node](visit, n.Test, n.Body)
	case *ast.WithStatement:
		each[ast.Node](visit, n.Object, n.Body)
	}
}

func each[N ast.Node](visit func(ast.Node), nodes ...N) {
	for _, node := range nodes {
		visit(node)
	}
}
