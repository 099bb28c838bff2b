package js

// goja copies the whole of a string or an array in some of the usual ways to grow one. This file has those take the ways that do not.

import (
	"cmp"
	"slices"

	"github.com/dop251/goja"
	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/token"
)

// linkTemplates finds a template that extends a text in an assignment or a reducer, and has it use +, which links strings.
func linkTemplates(node ast.Node) {
	switch n := node.(type) {
	case *ast.AssignExpression:
		n.Right = linked(n.Right, n.Left)
	case *ast.ArrowFunctionLiteral:
		if body, ok := n.Body.(*ast.ExpressionBody); ok && len(n.ParameterList.List) > 1 {
			body.Expression = linked(body.Expression, n.ParameterList.List[0].Target)
		}
	}
}

// linked turns `a${text}b` into `a` + %text(text) + `b`, and leaves any other value alone.
func linked(value, text ast.Expression) ast.Expression {
	template, ok := value.(*ast.TemplateLiteral)
	if !ok || template.Tag != nil {
		return value
	}
	name := spell(text)
	i := slices.IndexFunc(template.Expressions, func(e ast.Expression) bool { return spell(e) == name })
	if i < 0 {
		return value
	}
	before, after, middle := *template, *template, template.Expressions[i]
	before.Elements, before.Expressions = template.Elements[:i+1], template.Expressions[:i]
	after.Elements, after.Expressions = template.Elements[i+1:], template.Expressions[i+1:]
	start := &ast.BinaryExpression{Operator: token.PLUS, Left: &before, Right: callIntrinsic(textIntrinsic, middle.Idx0(), middle)}
	return &ast.BinaryExpression{Operator: token.PLUS, Left: start, Right: &after}
}

// asInTemplate converts an object as a template does, which prefers toString where + prefers valueOf.
func (r *run) asInTemplate(call goja.FunctionCall) goja.Value {
	if object, ok := call.Argument(0).(*goja.Object); ok {
		return object.ToString()
	}
	return call.Argument(0)
}

// installConcat has a string's concat link strings, as + does.
func (r *run) installConcat() {
	texts := r.standard("String", "prototype")
	original, empty := r.direct(texts.Get("concat")), r.vm.ToValue("")
	defineHidden(texts, "concat", r.function("concat", func(call goja.FunctionCall) goja.Value {
		text, ok := call.This.(goja.String)
		if !ok {
			return original(call)
		}
		return text.Concat(original(goja.FunctionCall{This: empty, Arguments: call.Arguments}).(goja.String))
	}))
}

// installSplice has splice leave room to grow, and has the methods at an array's ends use it. It moves a whole array at once,
// where the engine's unshift visits each item, and its shift and pop leave an array that can only be moved item by item.
func (r *run) installSplice() {
	arrays := r.standard("Array", "prototype")
	exactSplice, push := r.direct(arrays.Get("splice")), r.direct(arrays.Get("push"))
	zero, one := r.vm.ToValue(0), r.vm.ToValue(1)
	splice := func(list *goja.Object, arguments []goja.Value) goja.Value {
		if inserts := len(arguments) > 2 && arguments[1].StrictEquals(zero); inserts {
			end := list.Get("length")
			push(goja.FunctionCall{This: list, Arguments: arguments[2:]})
			exactSplice(goja.FunctionCall{This: list, Arguments: []goja.Value{end}})
		}
		return exactSplice(goja.FunctionCall{This: list, Arguments: arguments})
	}
	replace := func(method string, quick func(list *goja.Object, arguments []goja.Value) goja.Value) {
		original := r.direct(arrays.Get(method))
		defineHidden(arrays, method, r.function(method, func(call goja.FunctionCall) goja.Value {
			if list, ok := call.This.(*goja.Object); ok && isPlainArray(list, arrays) {
				return quick(list, call.Arguments)
			}
			return original(call)
		}))
	}
	replace("splice", splice)
	for method, index := range map[string]int{"shift": 0, "pop": -1} {
		replace(method, func(list *goja.Object, _ []goja.Value) goja.Value {
			return cmp.Or(splice(list, []goja.Value{r.vm.ToValue(index), one}).ToObject(r.vm).GetIdx(0), goja.Undefined())
		})
	}
	replace("unshift", func(list *goja.Object, items []goja.Value) goja.Value {
		splice(list, append([]goja.Value{zero, zero}, items...))
		return list.Get("length")
	})
}
