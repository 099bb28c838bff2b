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
	if last != nil && isReturn(*last) {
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
	// Beside code that does work of its own, an unused function is more likely a leftover, and may make writes.
	isLone := len(uncalled) == 1 && !slices.ContainsFunc(a.functions, a.isRunByScript) && !slices.ContainsFunc(body.List, doesWork)
	if entry != nil && (entry.Name == "main" || isLone) {
		enter(entry)
		return nil
	}
	if returnsValue(last); entry == nil {
		return nil
	}
	return []string{"nothing called " + strings.Join(uncalled, " or ") + "; call a function, or export it as the default, to run it"}
}

func isReturn(statement ast.Statement) bool {
	_, ok := statement.(*ast.ReturnStatement)
	return ok
}

// doesWork reports whether a statement is more than a declaration, or a directive such as "use strict".
func doesWork(statement ast.Statement) bool {
	switch s := statement.(type) {
	case *ast.EmptyStatement, *ast.FunctionDeclaration, *ast.ClassDeclaration, *ast.LexicalDeclaration, *ast.VariableStatement:
		return false
	case *ast.ExpressionStatement:
		_, isDirective := s.Expression.(*ast.StringLiteral)
		return !isDirective
	}
	return true
}

const objectHint = "To give an object as the result, write: return {…}"

// finalObject returns a last statement such as {a, b} or {count: n}, which is meant as an object and parses as a block.
func finalObject(body *ast.BlockStatement) ast.Statement {
	last := lastAction(body.List)
	if last == nil {
		return nil
	}
	block, ok := (*last).(*ast.BlockStatement)
	if !ok || len(block.List) != 1 {
		return nil
	}
	switch only := block.List[0].(type) {
	case *ast.LabelledStatement:
		if _, isValue := only.Statement.(*ast.ExpressionStatement); isValue {
			return block
		}
	case *ast.ExpressionStatement:
		if _, isList := only.Expression.(*ast.SequenceExpression); isList || identifierName(only.Expression) != "" {
			return block
		}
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
