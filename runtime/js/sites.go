package js

import (
	"math"
	"math/big"
	"strconv"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/token"
	"github.com/dop251/goja/unistring"

	"codemode/runtime/script"
)

// A memberCall is a call that has the form of a tool call.
type memberCall struct {
	node         *ast.CallExpression
	server, tool string
	// toolAccess is the expression server.tool. It is nil for servers[…], which always reaches a server.
	toolAccess ast.Expression
	guarded    bool
}

func (a *analysis) noteCall(node *ast.CallExpression) {
	if object, name, _ := member(node.Callee); name == "raw" && a.noteTool(node, object) {
		return
	}
	a.noteTool(node, node.Callee)
}

// noteTool records a call if callee could name a tool, and reports whether it did.
func (a *analysis) noteTool(node *ast.CallExpression, callee ast.Expression) bool {
	object, tool, ok := member(callee)
	if !ok || isLanguageHook(tool) {
		return false
	}
	found := memberCall{node: node, tool: tool, guarded: a.guarded}
	if root, server, ok := member(object); ok && a.freeName(root) == "servers" {
		found.server = server
	} else if name := a.freeName(object); name != "" && !isPredeclared(name) {
		found.server, found.toolAccess = name, callee
	} else {
		return false
	}
	a.calls = append(a.calls, found)
	return true
}

// callSites describes the visible tool calls. It also has each fail at its start, and for the right reason, when it runs.
func (a *analysis) callSites(req script.Request) []script.CallSite {
	var sites []script.CallSite
	for _, c := range a.calls {
		start := c.node.Idx0()
		if c.toolAccess != nil {
			unknown := !req.NamesServer(c.server)
			if a.assigned[c.server] || unknown && (a.probed[c.server] || absentGlobalHint(c.server) != "") {
				continue
			}
			if access, ok := c.toolAccess.(*ast.DotExpression); ok && unknown {
				access.Left = callIntrinsic(unknownIntrinsic, start, &ast.StringLiteral{Idx: start, Value: unistring.NewFromString(c.server)})
			}
		}
		if a.tested[c.node] && req.NamesServer(c.server) {
			a.refuse(script.Errorf(script.ScriptError, "cannot test a Promise, which is always true: missing await").WithHint(awaitHint), c.node)
		}
		c.node.LeftParenthesis = start
		site := script.CallSite{Server: c.server, Tool: c.tool, Position: a.locate(start), Guarded: c.guarded}
		describeArguments(&site, c.node.ArgumentList)
		sites = append(sites, site)
	}
	return sites
}

func describeArguments(site *script.CallSite, arguments []ast.Expression) {
	if len(arguments) == 0 {
		site.Literal = []byte("{}")
		return
	}
	object, ok := arguments[0].(*ast.ObjectLiteral)
	if !ok || len(arguments) > 1 {
		site.Open = true
		return
	}
	site.Literal, site.Computed, site.Open = splitObject(object)
}

// splitObject parts an object literal into JSON for the fields that are written out, and the names of the others.
func splitObject(object *ast.ObjectLiteral) (literal []byte, computed []string, open bool) {
	var keys []string
	values := map[string][]byte{}
	for _, property := range object.Value {
		key, value, ok := plainProperty(property)
		if !ok {
			open = true
			for key := range values {
				values[key] = nil // It may be overwritten.
			}
			continue
		}
		if _, seen := values[key]; !seen {
			keys = append(keys, key)
		}
		values[key] = literalJSON(value)
	}
	literal = []byte{'{'}
	for _, key := range keys {
		if values[key] == nil {
			computed = append(computed, key)
			continue
		}
		literal = append(appendKey(literal, key), values[key]...)
	}
	return append(literal, '}'), computed, open
}

// plainProperty takes apart a property whose name is known.
func plainProperty(property ast.Property) (key string, value ast.Expression, ok bool) {
	switch p := property.(type) {
	case *ast.PropertyShort:
		return p.Name.Name.String(), &p.Name, true
	case *ast.PropertyKeyed:
		if name, ok := p.Key.(*ast.StringLiteral); ok && name.Value != "__proto__" {
			return name.Value.String(), p.Value, true
		}
	}
	return "", nil, false
}

// literalJSON returns the value of an expression that is wholly written out, or nil.
func literalJSON(expression ast.Expression) []byte {
	switch e := expression.(type) {
	case *ast.NullLiteral:
		return []byte("null")
	case *ast.BooleanLiteral:
		return strconv.AppendBool(nil, e.Value)
	case *ast.StringLiteral:
		return appendString(nil, e.Value.String())
	case *ast.TemplateLiteral:
		if e.Tag == nil && len(e.Expressions) == 0 {
			return appendString(nil, e.Elements[0].Parsed.String())
		}
	case *ast.NumberLiteral:
		return appendNumberLiteral(nil, e)
	case *ast.UnaryExpression:
		if number, ok := e.Operand.(*ast.NumberLiteral); ok && e.Operator == token.MINUS {
			return appendNumberLiteral([]byte{'-'}, number)
		}
	case *ast.ObjectLiteral:
		if literal, computed, open := splitObject(e); len(computed) == 0 && !open {
			return literal
		}
	case *ast.ArrayLiteral:
		list := []byte{'['}
		for _, element := range e.Value {
			item := literalJSON(element)
			if item == nil {
				return nil
			}
			list = append(appendComma(list), item...)
		}
		return append(list, ']')
	}
	return nil
}

func appendNumberLiteral(out []byte, literal *ast.NumberLiteral) []byte {
	switch value := literal.Value.(type) {
	case int64:
		return strconv.AppendInt(out, value, 10)
	case *big.Int:
		return value.Append(out, 10)
	case float64:
		if !math.IsInf(value, 0) {
			return strconv.AppendFloat(out, value, 'f', -1, 64)
		}
	}
	return nil
}
