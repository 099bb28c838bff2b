package js

import (
	"github.com/dop251/goja"
	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/token"
	"github.com/dop251/goja/unistring"
)

// longestRepeat bounds the path that a guard repeats, so that code grows in step with the source.
const longestRepeat = 3

// guardReads tells a read of null from a read of undefined, for which goja has one message.
// x.key becomes (x ?? %null(x, …)).key, at the cost of one jump. What cannot be repeated goes through the call.
func guardReads(root ast.Node) {
	targets := map[ast.Node]bool{}
	var visit func(ast.Node)
	visit = func(node ast.Node) {
		var object *ast.Expression
		var key ast.Expression
		switch n := node.(type) {
		case *ast.AssignExpression:
			targets[n.Left] = n.Operator == token.ASSIGN
		case *ast.DotExpression:
			object, key = &n.Left, &ast.StringLiteral{Idx: n.Identifier.Idx, Value: n.Identifier.Name}
		case *ast.BracketExpression:
			if object, key = &n.Left, repeated(n.Member, 1); key == nil {
				key = &ast.StringLiteral{Idx: n.LeftBracket, Value: "…"}
			}
		}
		if object == nil || targets[node] || !mayBeNull(*object) {
			eachChild(node, visit)
			return
		}
		at, again := key.Idx0(), repeated(*object, longestRepeat)
		name := &ast.StringLiteral{Idx: at, Value: unistring.NewFromString(spell(*object))}
		eachChild(node, visit)
		if again == nil {
			*object = callIntrinsic(nullIntrinsic, at, *object, key, name)
		} else {
			*object = &ast.BinaryExpression{Operator: token.COALESCE, Left: *object, Right: callIntrinsic(nullIntrinsic, at, again, key, name)}
		}
	}
	visit(root)
}

// mayBeNull leaves out the links of an optional chain, which a guard would cut.
func mayBeNull(expression ast.Expression) bool {
	switch expression.(type) {
	case *ast.ThisExpression, *ast.SuperExpression, *ast.ArrayLiteral, *ast.StringLiteral:
		return false
	}
	for {
		switch e := expression.(type) {
		case *ast.Optional:
			return false
		case *ast.DotExpression:
			expression = e.Left
		case *ast.PrivateDotExpression:
			expression = e.Left
		case *ast.BracketExpression:
			expression = e.Left
		case *ast.CallExpression:
			expression = e.Callee
		default:
			return true
		}
	}
}

// repeated copies a short path of names and literals, or gives nil.
func repeated(expression ast.Expression, length int) ast.Expression {
	if length == 0 {
		return nil
	}
	switch e := expression.(type) {
	case *ast.Identifier, *ast.ThisExpression, *ast.NumberLiteral, *ast.StringLiteral:
		return e
	case *ast.DotExpression:
		if left := repeated(e.Left, length-1); left != nil {
			return &ast.DotExpression{Left: left, Identifier: e.Identifier}
		}
	case *ast.BracketExpression:
		if left, key := repeated(e.Left, length-1), repeated(e.Member, 1); left != nil && key != nil {
			return &ast.BracketExpression{Left: left, Member: key, LeftBracket: e.LeftBracket, RightBracket: e.RightBracket}
		}
	}
	return nil
}

// unguarded is the expression that the script wrote.
func unguarded(expression ast.Expression) ast.Expression {
	switch e := expression.(type) {
	case *ast.BinaryExpression:
		if call, ok := e.Right.(*ast.CallExpression); ok && identifierName(call.Callee) == nullIntrinsic {
			return e.Left
		}
	case *ast.CallExpression:
		if identifierName(e.Callee) == nullIntrinsic {
			return e.ArgumentList[0]
		}
	}
	return expression
}

// refuseNull passes on a value whose property is about to be read. The key and the value's spelling follow it.
func (r *run) refuseNull(call goja.FunctionCall) goja.Value {
	if !goja.IsNull(call.Argument(0)) {
		return call.Argument(0)
	}
	thrown := r.newError("TypeError", "Cannot read properties of null (reading '"+call.Argument(1).String()+"')")
	panic(r.hinted(thrown, call.Argument(2).String()+" is null. Use ?. where that may be so; in a dry run, every write gives null."))
}
