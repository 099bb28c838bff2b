package js

import (
	"slices"
	"strings"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/file"
	"github.com/dop251/goja/unistring"
)

// The intrinsics are globals that only rewritten code can name.
const (
	awaitIntrinsic     = "%await"
	caughtIntrinsic    = "%caught"
	enterIntrinsic     = "%enter"
	fieldsIntrinsic    = "%fields"
	generatorIntrinsic = "%generator"
	iterableIntrinsic  = "%iterable"
	nullIntrinsic      = "%null"
	powerIntrinsic     = "%power"
	regExpIntrinsic    = "%RegExp"
	returnIntrinsic    = "%return"
	rowIntrinsic       = "%row"
	subjectIntrinsic   = "%subject"
	textIntrinsic      = "%text"
	throwIntrinsic     = "%throw"
	timersIntrinsic    = "%timers"
	trueIntrinsic      = "%true"
	unknownIntrinsic   = "%unknown"
)

func callIntrinsic(name unistring.String, at file.Idx, arguments ...ast.Expression) ast.Expression {
	return &ast.CallExpression{
		Callee:       &ast.Identifier{Name: name, Idx: at},
		ArgumentList: arguments, LeftParenthesis: at, RightParenthesis: at,
	}
}

func isIntrinsic(expression ast.Expression) bool {
	return strings.HasPrefix(identifierName(expression), "%")
}

// placedTest returns a loop's test in a form whose position goja records, as it does not for a constant.
// Without one, an interrupt in an empty endless loop would be blamed on the line before.
func placedTest(test ast.Expression, at file.Idx) ast.Expression {
	if literal, ok := test.(*ast.BooleanLiteral); test == nil || ok && literal.Value {
		return &ast.Identifier{Name: trueIntrinsic, Idx: at}
	}
	return test
}

// addChecks has a node check its operands where goja would fail with no name or position, or would not fail at all.
func addChecks(node ast.Node) {
	switch n := node.(type) {
	case *ast.ForOfStatement:
		n.Source = checkedIterable(n.Source)
	case *ast.ForInStatement:
		n.Source = callIntrinsic(fieldsIntrinsic, n.Source.Idx0(), n.Source)
	case *ast.ArrayLiteral:
		checkSpreads(n.Value)
	case *ast.CallExpression:
		checkSpreads(n.ArgumentList)
	case *ast.Binding:
		if _, ok := n.Target.(*ast.ArrayPattern); ok && n.Initializer != nil {
			n.Initializer = checkedIterable(n.Initializer)
		}
	case *ast.ObjectLiteral:
		for _, property := range n.Value {
			if spread, ok := property.(*ast.SpreadElement); ok {
				spread.Expression = callIntrinsic(fieldsIntrinsic, spread.Idx0(), spread.Expression)
			}
		}
	case *ast.CatchStatement:
		if name, ok := n.Parameter.(*ast.Identifier); ok {
			caught := callIntrinsic(caughtIntrinsic, name.Idx, &ast.Identifier{Name: name.Name, Idx: name.Idx})
			n.Body.List = slices.Insert(n.Body.List, 0, ast.Statement(&ast.ExpressionStatement{Expression: caught}))
		}
	}
}

func checkSpreads(elements []ast.Expression) {
	for _, element := range elements {
		if spread, ok := element.(*ast.SpreadElement); ok {
			spread.Expression = checkedIterable(spread.Expression)
		}
	}
}

func checkedIterable(source ast.Expression) ast.Expression {
	if _, ok := source.(*ast.ArrayLiteral); ok {
		return source
	}
	at := source.Idx0()
	return callIntrinsic(iterableIntrinsic, at, source, &ast.StringLiteral{Idx: at, Value: unistring.NewFromString(spell(source))})
}

// placeReturns has the script's own return statements note where they are, for faults in the value.
func placeReturns(node ast.Node) {
	if statement, ok := node.(*ast.ReturnStatement); ok && statement.Argument != nil {
		statement.Argument = callIntrinsic(returnIntrinsic, statement.Return, statement.Argument)
		return
	}
	eachChildOfStatement(node, placeReturns)
}

// mendHelpers redefines some of esbuild's helpers. The one for ** would refuse a bigint. The one for async generators
// mixes up the values of readers that overlap, and leaves a finally block at its first await.
func mendHelpers(tree *ast.Program) {
	mended := map[string]unistring.String{"__pow": powerIntrinsic, "__asyncGenerator": generatorIntrinsic, "__await": awaitIntrinsic}
	for _, statement := range tree.Body {
		if name, _ := declaredValue(statement); name != nil {
			if intrinsic, ok := mended[strings.TrimRight(name.Name.String(), "0123456789")]; ok {
				statement.(*ast.VariableStatement).List[0].Initializer = &ast.Identifier{Name: intrinsic, Idx: name.Idx}
			}
		}
	}
}

// noteAsyncCallback warns of an async function where its Promise would be taken for an answer.
func (a *analysis) noteAsyncCallback(call *ast.CallExpression) {
	_, method, _ := member(call.Callee)
	switch method {
	case "filter", "find", "findIndex", "findLast", "some", "every", "sort", "toSorted":
		if len(call.ArgumentList) == 0 {
			return
		}
		if callback, ok := call.ArgumentList[0].(*ast.ArrowFunctionLiteral); ok && callback.Async {
			a.warnings = append(a.warnings, "an array's "+method+" does not await the async function at "+a.locate(callback.Idx0()).String()+
				"; get the answers first, with await Promise.all(list.map(…))")
		}
	}
}
