package js

import (
	"github.com/dop251/goja"
	"github.com/dop251/goja/ast"
)

// shareLayouts has object literals make rows, in the places where tables are built: {id, n: 1} becomes %row(0, id, 1).
func (p *program) shareLayouts(node ast.Node) {
	eachChild(node, p.shareLayouts)
	switch n := node.(type) {
	case *ast.ExpressionBody:
		n.Expression = p.asRow(n.Expression)
	case *ast.ReturnStatement:
		n.Argument = p.asRow(n.Argument)
	case *ast.CallExpression:
		if _, method, _ := member(n.Callee); method == "push" && len(n.ArgumentList) == 1 {
			n.ArgumentList[0] = p.asRow(n.ArgumentList[0])
		}
	}
}

// asRow rewrites a literal of plain fields, and returns anything else as it is.
func (p *program) asRow(expression ast.Expression) ast.Expression {
	literal, ok := expression.(*ast.ObjectLiteral)
	if !ok {
		return expression
	}
	l, arguments := p.layouts, []ast.Expression{&ast.NumberLiteral{Idx: literal.LeftBrace, Value: int64(len(p.literals))}}
	for _, property := range literal.Value {
		key, value, plain := plainProperty(property)
		// A function or a class takes its name from the key.
		if _, isClass := value.(*ast.ClassLiteral); !plain || isClass || isFunctionLiteral(value) {
			return expression
		}
		l, arguments = l.with(key), append(arguments, value)
	}
	if l == nil || len(l.keys) == 0 {
		return expression
	}
	p.literals = append(p.literals, l)
	return callIntrinsic(rowIntrinsic, literal.LeftBrace, arguments...)
}

func (r *run) newRowMaker() goja.Value {
	prototype := r.vm.NewObject().Prototype()
	return r.function("", func(call goja.FunctionCall) goja.Value {
		l := r.program.literals[call.Arguments[0].ToInteger()]
		return r.newObject(prototype, l, l.keys, call.Arguments[1:])
	})
}
