package js

import (
	"reflect"
	"slices"
	"unicode/utf16"

	"github.com/dop251/goja"
	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/unistring"

	"codemode/runtime/script"
)

// shortestSubject is the length from which it pays to give a subject a form that is quick to recognise.
const shortestSubject = 4096

// mendRegExps has %RegExp make each regular expression that may need a [matcher], and passes what exec is given through %subject.
func (a *analysis) mendRegExps(node ast.Node) {
	eachChild(node, func(child ast.Node) {
		a.mendRegExps(child)
		if literal, ok := child.(*ast.RegExpLiteral); ok && needsMatcher(literal.Pattern, literal.Flags) {
			replaceChild(node, literal, a.mendedLiteral(literal))
		}
	})
	switch n := node.(type) {
	case *ast.NewExpression:
		n.Callee = a.mendedClass(n.Callee)
	case *ast.CallExpression:
		n.Callee = a.mendedClass(n.Callee)
		if _, method, _ := member(n.Callee); method == "exec" && len(n.ArgumentList) == 1 && repeated(n.ArgumentList[0], longestRepeat) != nil {
			at := n.LeftParenthesis
			n.ArgumentList[0] = callIntrinsic(subjectIntrinsic, at, n.ArgumentList[0], &ast.NumberLiteral{Idx: at, Value: int64(at)})
		}
	}
}

func (a *analysis) mendedLiteral(literal *ast.RegExpLiteral) ast.Expression {
	if _, err := newMatcher(goja.StringFromUTF16(utf16.Encode([]rune(literal.Pattern))), literal.Flags); err != nil {
		a.refuse(script.Errorf(script.Syntax, "%s", err), literal)
	}
	text := func(value string) ast.Expression {
		return &ast.StringLiteral{Idx: literal.Idx, Value: unistring.NewFromString(value)}
	}
	return callIntrinsic(regExpIntrinsic, literal.Idx, text(literal.Pattern), text(literal.Flags))
}

func (a *analysis) mendedClass(callee ast.Expression) ast.Expression {
	if identifierName(callee) == "RegExp" && a.free["RegExp"] {
		return &ast.Identifier{Name: regExpIntrinsic, Idx: callee.Idx0()}
	}
	return callee
}

// replaceChild puts an expression in the place of one that is directly inside a node.
func replaceChild(node ast.Node, old, with ast.Expression) {
	for _, field := range reflect.ValueOf(node).Elem().Fields() {
		if list, ok := field.Interface().([]ast.Expression); ok && slices.Contains(list, old) {
			list[slices.Index(list, old)] = with
		} else if field.Interface() == old {
			field.Set(reflect.ValueOf(with))
		}
	}
}

// matcherFor gives polyfill/regexp.js a matcher's names, and its find.
func (r *run) matcherFor(source goja.Value, flags string) *goja.Object {
	m, err := newMatcher(r.toText(source), flags)
	if err != nil {
		panic(r.newError("SyntaxError", err.Error()))
	}
	return r.vm.NewArray(m.names, func(call goja.FunctionCall) goja.Value {
		var spans []any
		for span := range slices.Chunk(must(m.find(r.toText(call.Argument(0)), int(call.Argument(1).ToInteger()))), 2) {
			if span[0] < 0 {
				spans = append(spans, goja.Undefined())
			} else {
				spans = append(spans, r.vm.NewArray(span[0], span[1]))
			}
		}
		return r.vm.NewArray(spans...)
	})
}

// recognisable returns an equal string that the engine can tell from others at a glance. Before each match,
// the engine compares the subject with the last one, and reads all of it unless it is ASCII or came from Go.
func (r *run) recognisable(value goja.Value) goja.Value {
	if text, ok := value.(goja.String); ok && text.Length() >= shortestSubject {
		if twin := r.vm.ToValue(text.String()); twin.SameAs(text) { // Half of a surrogate pair does not survive.
			return twin
		}
	}
	return value
}

// newSubjects makes %subject, which makes a text recognisable when one call of exec gets it for the second time.
// The second argument tells the calls apart.
func (r *run) newSubjects() goja.Value {
	type sighting struct {
		text goja.String
		twin goja.Value
	}
	latest := map[int64]sighting{}
	return r.function("", func(call goja.FunctionCall) goja.Value {
		text, ok := call.Argument(0).(goja.String)
		if !ok || text.Length() < shortestSubject {
			return call.Argument(0)
		}
		site := call.Argument(1).ToInteger()
		known := latest[site]
		if !sameText(known.text, text) {
			latest[site] = sighting{text: text}
			return text
		}
		if known.twin == nil {
			known.twin = r.recognisable(text)
		}
		latest[site] = sighting{text, known.twin}
		return known.twin
	})
}

func (r *run) mendMatchAll() {
	prototype := r.standard("RegExp", "prototype")
	matchAll := r.direct(prototype.GetSymbol(goja.SymMatchAll))
	check(prototype.SetSymbol(goja.SymMatchAll, func(call goja.FunctionCall) goja.Value {
		return matchAll(goja.FunctionCall{This: call.This, Arguments: []goja.Value{r.recognisable(call.Argument(0))}})
	}))
}
