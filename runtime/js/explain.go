package js

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/dop251/goja"
	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/file"

	"codemode/typesgen/ident"
)

// unnamed stands for an expression that is too intricate to repeat.
const unnamed = "(intermediate value)"

// hinted gives an error the hint that its report will carry.
func (r *run) hinted(thrown *goja.Object, hint string) *goja.Object {
	defineHidden(thrown, "hint", r.vm.ToValue(hint))
	return thrown
}

// origin returns the stack on which an Error was made, which goja shows only to one who throws it.
func (r *run) origin(thrown *goja.Object) []goja.StackFrame {
	return r.vm.Try(func() { panic(thrown) }).Stack()
}

// noteCaught rewords an error before a catch clause sees it.
func (r *run) noteCaught(call goja.FunctionCall) goja.Value {
	if thrown, _ := call.Argument(0).(*goja.Object); isError(thrown) && r.failedCalls[thrown] == nil {
		_ = r.vm.Try(func() { r.explain(thrown) }) // A frozen error stays as it is.
	}
	return goja.Undefined()
}

// explain words one of the engine's errors as Node does, names the expression at fault, and adds a hint.
func (r *run) explain(thrown *goja.Object) {
	message, hint := property(thrown, "message"), ""
	reword := func(text string) { defineHidden(thrown, "message", r.vm.ToValue(text)) }
	switch {
	case strings.HasPrefix(message, "Cannot read property '"):
		key, _, _ := strings.Cut(strings.TrimPrefix(message, "Cannot read property '"), "' of undefined")
		reword("Cannot read properties of undefined (reading '" + key + "')")
		hint = r.explainAbsent(r.nearest(thrown, readOf(key)))
	case strings.HasPrefix(message, "Object has no member '"):
		key := strings.TrimSuffix(strings.TrimPrefix(message, "Object has no member '"), "'")
		object := spell(r.nearest(thrown, readOf(key)))
		reword(object + "." + key + " is not a function")
		if r.standard("Array", "prototype").Get(key) != nil {
			hint = object + " is not an array. If it is an object, the list may be one of its fields."
		}
	case strings.HasPrefix(message, "Value is not an object: "), strings.HasPrefix(message, "Not a function: "), message == "Dynamic object is not callable":
		if callee := r.nearest(thrown, calleeOf); callee != nil && r.origin(thrown)[0].SrcName() == scriptName {
			reword(spell(callee) + " is not a function")
		}
	case message == "Value is not object coercible":
		reword("Cannot destructure or read a value that is undefined or null")
	case strings.HasPrefix(message, "Could not convert ") && strings.HasSuffix(message, " to primitive"):
		reword("Cannot convert object to primitive value")
		hint = "For an object as text, use JSON.stringify."
	case message == "" && property(thrown, "name") == "AggregateError":
		reword("All promises were rejected")
	case message == "Cannot access a variable before initialization":
		hint = "A variable hides the server or built-in of the same name, as in const csv = csv.parse(…). If that is the cause, rename the variable."
	case message == "No initial value":
		reword("Reduce of empty array with no initial value")
	case strings.HasPrefix(message, "Cannot mix BigInt") || strings.HasPrefix(message, "Cannot convert a BigInt"):
		hint = r.explainBigInt()
	case message == "object is not iterable" && r.program.mentions("__asyncGenerator"):
		hint = "Read an async generator with for await, or with await Array.fromAsync(…)."
	case strings.HasSuffix(message, " is not defined"):
		name := strings.TrimSuffix(message, " is not defined")
		if hint = absentGlobalHint(name); hint == "" {
			hint = r.suggestServer(name)
		}
	}
	if hint != "" {
		r.hinted(thrown, hint)
	}
}

func (r *run) explainAbsent(expression ast.Expression) string {
	if spell(expression) == unnamed {
		return ""
	}
	hint := spell(expression) + " is undefined."
	if _, field, ok := member(unguarded(expression)); ok {
		hint += r.suggestField(field)
	}
	return hint
}

// suggestField looks for a near miss among the fields of the JSON that the script has read.
func (r *run) suggestField(field string) string {
	if known := r.json.decoder.fields; !slices.Contains(known, field) {
		return strings.TrimSuffix(" "+ident.DidYouMean(field, known), " ")
	}
	return ""
}

func (r *run) explainBigInt() string {
	example := ""
	if first := r.json.decoder.firstBigInt; first != "" {
		example = ", such as " + first + ","
	}
	return "An integer beyond 2^53 in JSON or in the source" + example + " is a bigint, so that it stays exact. " +
		"Use Number(x) for rounded arithmetic, or BigInt(y) on the other operand for exact."
}

// checkIterable passes on a value that is about to be iterated over. The second argument spells its expression.
func (r *run) checkIterable(call goja.FunctionCall) goja.Value {
	value := call.Argument(0)
	object, isObject := value.(*goja.Object)
	if goja.IsString(value) || isObject && (isFunction(object.GetSymbol(goja.SymIterator)) || r.isAsyncIterable(object)) {
		return value
	}
	name := call.Argument(1).String()
	hint := name + " is " + r.inspect(value) + "."
	if isObject {
		keys := object.Keys()
		hint = fmt.Sprintf("%s is an object with the fields {%s}. Iterate over one of them, or over Object.entries(…).", name, strings.Join(keys[:min(len(keys), 12)], ", "))
	} else if dot := strings.LastIndexByte(name, '.'); dot >= 0 && goja.IsUndefined(value) {
		hint += r.suggestField(name[dot+1:])
	}
	panic(r.hinted(r.newError("TypeError", name+" is not iterable"), hint))
}

func (r *run) isAsyncIterable(object *goja.Object) bool {
	symbol, ok := r.standard("Symbol").Get("asyncIterator").(*goja.Symbol)
	return ok && isFunction(object.GetSymbol(symbol))
}

// A suspect picks the operand that a node could have failed on, if any, and the index that goja would report.
type suspect func(ast.Node) (ast.Expression, file.Idx)

func readOf(key string) suspect {
	return func(node ast.Node) (ast.Expression, file.Idx) {
		if dot, ok := node.(*ast.DotExpression); ok && dot.Identifier.Name.String() == key {
			return dot.Left, dot.Identifier.Idx
		}
		if bracket, ok := node.(*ast.BracketExpression); ok {
			return bracket.Left, bracket.LeftBracket
		}
		return nil, 0
	}
}

func calleeOf(node ast.Node) (ast.Expression, file.Idx) {
	if call, ok := node.(*ast.CallExpression); ok && !isIntrinsic(call.Callee) {
		return call.Callee, call.LeftParenthesis
	}
	return nil, 0
}

// nearest returns the suspected operand that is closest to where an error arose, or nil if that was not in the script.
func (r *run) nearest(thrown *goja.Object, pick suspect) (found ast.Expression) {
	stack := r.origin(thrown)
	if len(stack) == 0 || stack[0].SrcName() != scriptName {
		return nil
	}
	place, least := r.program.generatedIndex(stack[0].Position()), math.MaxInt
	var visit func(ast.Node)
	visit = func(node ast.Node) {
		if operand, at := pick(node); operand != nil {
			if distance := int(max(at-place, place-at)); distance < least {
				found, least = operand, distance
			}
		}
		eachChild(node, visit)
	}
	visit(r.program.body)
	return found
}

// spell writes an expression briefly, for a message.
func spell(expression ast.Expression) string {
	switch e := unguarded(expression).(type) {
	case *ast.Identifier:
		return e.Name.String()
	case *ast.ThisExpression:
		return "this"
	case *ast.NumberLiteral:
		return e.Literal
	case *ast.StringLiteral:
		return e.Literal
	case *ast.DotExpression:
		return spell(e.Left) + "." + e.Identifier.Name.String()
	case *ast.BracketExpression:
		return spell(e.Left) + "[" + strings.ReplaceAll(spell(e.Member), unnamed, "…") + "]"
	case *ast.CallExpression:
		if !isIntrinsic(e.Callee) {
			return spell(e.Callee) + "(…)"
		}
	case *ast.AwaitExpression:
		return "(await " + spell(e.Argument) + ")"
	}
	return unnamed
}
