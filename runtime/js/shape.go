package js

import (
	"slices"
	"strings"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/unistring"
)

// returnResult makes the end of a script's body return its result: the default export,
// the one function that nothing calls, or the last expression. It returns any warnings.
func (a *analysis) returnResult(body *ast.BlockStatement) []string {
	enter := func(entry ast.Expression) {
		at := entry.Idx0()
		body.List = append(body.List, &ast.ReturnStatement{Return: at, Argument: callIntrinsic(enterIntrinsic, at, entry)})
	}
	if a.defaultExport != "" && !a.scriptRuns(a.defaultExport, body) {
		enter(&ast.Identifier{Name: unistring.NewFromString(a.defaultExport), Idx: body.RightBrace})
		return nil
	}
	last := lastAction(body.List)
	if last != nil {
		if final, ok := (*last).(*ast.ExpressionStatement); ok && a.isScriptFunction(final.Expression) {
			*last = &ast.EmptyStatement{Semicolon: final.Idx0()}
			enter(final.Expression)
			return nil
		}
	}
	if returnsValue(last) {
		return nil
	}
	var uncalled []string
	var entry *ast.Identifier
	for _, function := range a.functions {
		if name := function.Name.String(); !a.usedByScript[name] && !a.usedByFunction[name] {
			uncalled = append(uncalled, name)
			if entry == nil || name == "main" {
				entry = function
			}
		}
	}
	switch {
	case entry == nil:
	case entry.Name == "main" || len(uncalled) == 1 && !slices.ContainsFunc(a.functions, a.isRunByScript):
		enter(entry)
	default:
		return []string{"nothing called " + strings.Join(uncalled, " or ") + "; call a function, or export it as the default, to run it"}
	}
	return nil
}

// isRunByScript reports whether a top-level function is used by top-level code, which makes the others mere helpers.
func (a *analysis) isRunByScript(function *ast.Identifier) bool {
	return a.usedByScript[function.Name.String()]
}

// scriptRuns reports whether an exported name is a function that top-level code uses, so that to enter it would run it twice.
func (a *analysis) scriptRuns(exported string, body *ast.BlockStatement) bool {
	for _, statement := range body.List {
		if name, value := declaredValue(statement); identifierName(value) != "" && name.Name == defaultVariable {
			exported = identifierName(value)
		}
	}
	return a.usedByScript[exported] && a.declaresFunction(exported)
}

func (a *analysis) declaresFunction(name string) bool {
	return slices.ContainsFunc(a.functions, func(function *ast.Identifier) bool { return function.Name.String() == name })
}

func (a *analysis) isScriptFunction(expression ast.Expression) bool {
	return isFunctionLiteral(expression) || a.declaresFunction(identifierName(expression))
}

// lastAction returns the last statement that does something when it is reached, or nil.
func lastAction(statements []ast.Statement) *ast.Statement {
	for i, statement := range slices.Backward(statements) {
		switch statement.(type) {
		case *ast.EmptyStatement, *ast.FunctionDeclaration:
		default:
			return &statements[i]
		}
	}
	return nil
}

// returnsValue makes a final statement return the expression that it ends in, and reports whether it may give a value.
func returnsValue(statement *ast.Statement) bool {
	if statement == nil {
		return false
	}
	switch s := (*statement).(type) {
	case *ast.ReturnStatement:
		return true
	case *ast.ExpressionStatement:
		if call, ok := s.Expression.(*ast.CallExpression); ok {
			if object, _, _ := member(call.Callee); identifierName(object) == "console" {
				return false
			}
		}
		*statement = &ast.ReturnStatement{Return: s.Idx0(), Argument: s.Expression}
		return true
	case *ast.BlockStatement:
		return returnsValue(lastAction(s.List))
	case *ast.IfStatement:
		consequent, alternate := returnsValue(&s.Consequent), returnsValue(&s.Alternate)
		return consequent || alternate
	case *ast.TryStatement:
		body := returnsValue(lastAction(s.Body.List))
		return s.Catch != nil && returnsValue(lastAction(s.Catch.Body.List)) || body
	}
	return false
}
