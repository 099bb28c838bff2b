package js

import (
	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/token"

	"codemode/runtime/script"
)

// An analysis is one pass over a script's syntax tree. It learns how names are used, and makes the rewrites that need no more.
type analysis struct {
	*translation
	// bound counts the enclosing scopes that bind each name.
	bound map[string]int
	// guarded is set where the script is ready for a call to fail.
	guarded bool
	// owner names the top-level function being visited, if any.
	owner string

	// functions are the top-level functions, in order.
	functions []*ast.Identifier
	// usedByScript and usedByFunction hold the top-level names that are mentioned by top-level code, and by another function.
	usedByScript, usedByFunction map[string]bool
	// assigned and probed hold the free names that the script gives a value, and that it tests with typeof.
	assigned, probed map[string]bool
	// free holds every name that is used and not declared.
	free     map[string]bool
	calls    []memberCall
	warnings []string
	// tested holds the expressions that are used only for being true or false.
	tested map[ast.Expression]bool
	// checksBrand is set by a test such as #name in x, which the engine refuses to a [row].
	checksBrand bool
	// fault is the first reason found not to run the script.
	fault *script.Diagnostic
}

func analyse(t *translation, wrapper *ast.FunctionLiteral) *analysis {
	a := &analysis{
		translation: t, bound: map[string]int{},
		usedByScript: map[string]bool{}, usedByFunction: map[string]bool{},
		assigned: map[string]bool{}, probed: map[string]bool{}, free: map[string]bool{}, tested: map[ast.Expression]bool{},
	}
	for _, name := range append(scopeNames(wrapper), scopeNames(wrapper.Body)...) {
		a.bound[name] = 1
	}
	for _, statement := range wrapper.Body.List {
		a.visitTopLevel(statement)
	}
	return a
}

func (a *analysis) visitTopLevel(statement ast.Statement) {
	name, value := declaredValue(statement)
	if _, isAlias := value.(*ast.Identifier); isAlias && name.Name == defaultVariable {
		return // To export a function is not to use it.
	}
	if !isFunctionLiteral(value) {
		a.visit(statement)
		return
	}
	a.functions = append(a.functions, name)
	a.owner = name.Name.String()
	a.visit(value)
	a.owner = ""
}

func (a *analysis) visit(node ast.Node) {
	names := scopeNames(node)
	for _, name := range names {
		a.bound[name]++
	}
	a.noteTest(conditionOf(node))
	switch n := node.(type) {
	case *ast.Identifier:
		a.noteUse(n.Name.String())
	case *ast.NumberLiteral:
		a.restoreInteger(n)
	case *ast.TemplateLiteral:
		if tag, ok := n.Tag.(*ast.TemplateLiteral); ok && tag.Tag == nil {
			a.refuse(script.Errorf(script.Syntax, "Unexpected code fence").WithHint(fenceHint), tag)
		}
	case *ast.BinaryExpression:
		if _, ok := n.Left.(*ast.PrivateIdentifier); ok {
			a.checksBrand = true
		}
	case *ast.AssignExpression:
		a.noteAssignment(n.Left)
	case *ast.UnaryExpression:
		if name := a.freeName(n.Operand); name != "" && n.Operator == token.TYPEOF {
			a.probed[name] = true
		}
	case *ast.ThrowStatement:
		if _, isNew := n.Argument.(*ast.NewExpression); !isNew {
			n.Argument = callIntrinsic(throwIntrinsic, n.Throw, n.Argument)
		}
	case *ast.WhileStatement:
		n.Test = placedTest(n.Test, n.While)
	case *ast.DoWhileStatement:
		n.Test = placedTest(n.Test, n.Do)
	case *ast.ForStatement:
		n.Test = placedTest(n.Test, n.For)
	case *ast.CallExpression:
		a.noteCall(n)
		a.noteAsyncCallback(n)
	}
	wasGuarded, guardedChild := a.guarded, guardedPart(node)
	eachChild(node, func(child ast.Node) {
		if child != nil {
			a.guarded = wasGuarded || child == guardedChild
			a.visit(child)
		}
	})
	a.guarded = wasGuarded
	addChecks(node)
	linkTemplates(node)
	for _, name := range names {
		a.bound[name]--
	}
}

func (a *analysis) refuse(fault *script.Diagnostic, node ast.Node) {
	if a.fault == nil {
		a.fault = fault.At(a.locate(node.Idx0()))
	}
}

func (a *analysis) noteUse(name string) {
	switch {
	case a.bound[name] == 0:
		a.free[name] = true
	case a.bound[name] > 1:
	case a.owner == "":
		a.usedByScript[name] = true
	case a.owner != name:
		a.usedByFunction[name] = true
	}
}

func (a *analysis) noteAssignment(target ast.Expression) {
	if object, name, ok := member(target); ok && a.freeName(object) == "globalThis" {
		a.assigned[name] = true
	}
	var names nameList
	names.addTarget(target)
	for _, name := range names {
		if a.bound[name] == 0 {
			a.assigned[name] = true
		}
	}
}

// freeName returns the name of an identifier that no scope binds, and is empty for anything else.
func (a *analysis) freeName(expression ast.Expression) string {
	if name := identifierName(expression); a.bound[name] == 0 {
		return name
	}
	return ""
}

// guardedPart returns the child of a node whose failures the node handles, if there is one.
func guardedPart(node ast.Node) ast.Node {
	switch n := node.(type) {
	case *ast.TryStatement:
		if n.Catch != nil {
			return n.Body
		}
	case *ast.CallExpression:
		object, method, _ := member(n.Callee)
		if method == "catch" || method == "then" && len(n.ArgumentList) > 1 {
			return n.Callee
		}
		if identifierName(object) == "Promise" && (method == "allSettled" || method == "any") && len(n.ArgumentList) > 0 {
			return n.ArgumentList[0]
		}
	}
	return nil
}

// member takes apart object.name and object["name"].
func member(expression ast.Expression) (object ast.Expression, name string, ok bool) {
	switch e := expression.(type) {
	case *ast.DotExpression:
		return e.Left, e.Identifier.Name.String(), true
	case *ast.BracketExpression:
		if key, ok := e.Member.(*ast.StringLiteral); ok {
			return e.Left, key.Value.String(), true
		}
	}
	return nil, "", false
}

func identifierName(expression ast.Expression) string {
	if identifier, ok := expression.(*ast.Identifier); ok {
		return identifier.Name.String()
	}
	return ""
}

// declaredValue takes apart a statement that declares one name.
func declaredValue(statement ast.Statement) (*ast.Identifier, ast.Expression) {
	var bindings []*ast.Binding
	switch s := statement.(type) {
	case *ast.FunctionDeclaration:
		return s.Function.Name, s.Function
	case *ast.LexicalDeclaration:
		bindings = s.List
	case *ast.VariableStatement:
		bindings = s.List
	}
	if len(bindings) == 1 {
		if name, ok := bindings[0].Target.(*ast.Identifier); ok {
			return name, bindings[0].Initializer
		}
	}
	return nil, nil
}

func isFunctionLiteral(expression ast.Expression) bool {
	switch expression.(type) {
	case *ast.FunctionLiteral, *ast.ArrowFunctionLiteral:
		return true
	}
	return false
}
