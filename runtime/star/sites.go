package star

import (
	"math/big"
	"slices"

	"go.starlark.net/starlark"
	"go.starlark.net/syntax"

	"codemode/runtime/script"
)

// callSites returns the tool calls that the source shows, and the names that head them.
func (r *run) callSites(p *program, s *survey) (sites []script.CallSite, heads map[*syntax.Ident]bool) {
	heads = map[*syntax.Ident]bool{}
	guarded := s.guardedCalls()
	for _, call := range s.calls {
		root, path := selectors(call.Fn)
		head, ok := s.unbound(root)
		if !ok || len(path) == 0 {
			continue
		}
		switch value := p.predeclared[head.Name].(type) {
		case serverSet:
		case *server:
			if value.members.Has(path[0]) {
				continue
			}
			path = slices.Insert(path, 0, head.Name)
		case nil:
			path = slices.Insert(path, 0, head.Name)
		default:
			continue
		}
		if len(path) != 2 && (len(path) != 3 || path[2] != rawName) {
			continue
		}
		site := script.CallSite{Server: path[0], Tool: path[1], Position: r.source.position(head.NamePos), Guarded: guarded[call]}
		s.describeArguments(&site, call.Args)
		sites = append(sites, site)
		heads[head] = true
		call.Lparen = head.NamePos // A call that fails later is reported at the same place.
	}
	return sites, heads
}

// selectors splits a.b["c"] into a and the names b and c.
func selectors(e syntax.Expr) (root syntax.Expr, path []string) {
	switch e := e.(type) {
	case *syntax.DotExpr:
		root, path = selectors(e.X)
		return root, append(path, e.Name.Name)
	case *syntax.IndexExpr:
		if name, ok := stringLiteral(e.Y); ok {
			root, path = selectors(e.X)
			return root, append(path, name)
		}
	}
	return e, nil
}

// guardedCalls finds the calls in the functions given to attempt, and in the functions that those mention.
func (s *survey) guardedCalls() map[*syntax.CallExpr]bool {
	guarded, followed := map[*syntax.CallExpr]bool{}, map[string]bool{}
	var guard func(syntax.Node) bool
	guard = func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.CallExpr:
			guarded[node] = true
		case *syntax.Ident:
			if node.Binding != nil && !followed[node.Name] {
				followed[node.Name] = true
				for _, function := range s.functions[node.Name] {
					syntax.Walk(function, guard)
				}
			}
		}
		return true
	}
	for _, call := range s.calls {
		if name, ok := s.unbound(call.Fn); !ok || name.Name != "attempt" {
			continue
		}
		for _, arg := range call.Args {
			if name, ok := arg.(*syntax.Ident); ok {
				guard(name)
			}
			for _, lambda := range lambdasIn(arg) {
				syntax.Walk(lambda, guard)
			}
		}
	}
	return guarded
}

func (s *survey) describeArguments(site *script.CallSite, args []syntax.Expr) {
	literal := new(starlark.Dict)
	add := func(name string, e syntax.Expr) {
		site.Computed = slices.DeleteFunc(site.Computed, func(other string) bool { return other == name })
		if value := s.constant(e); value != nil {
			_ = literal.SetKey(starlark.String(name), value) // A new dict takes any string.
			return
		}
		_, _, _ = literal.Delete(starlark.String(name))
		site.Computed = append(site.Computed, name)
	}
	for i, arg := range args {
		if keyword, ok := arg.(*syntax.BinaryExpr); ok && keyword.Op == syntax.EQ {
			add(keyword.X.(*syntax.Ident).Name, keyword.Y)
			continue
		}
		dict, ok := arg.(*syntax.DictExpr)
		if !ok || i > 0 {
			site.Open = true
			continue
		}
		for _, item := range dict.List {
			entry := item.(*syntax.DictEntry)
			if name, ok := stringLiteral(entry.Key); ok {
				add(name, entry.Value)
			} else {
				site.Open = true
			}
		}
	}
	var err error
	if site.Literal, err = encodeArguments(literal); err != nil {
		site.Literal, site.Open = nil, true // The call reports this when it is reached.
	}
}

// constant returns the value of an expression that is written out in full, or nil.
func (s *survey) constant(e syntax.Expr) starlark.Value {
	switch e := e.(type) {
	case *syntax.Literal:
		switch value := e.Value.(type) {
		case string:
			return starlark.String(value)
		case int64:
			return starlark.MakeInt64(value)
		case *big.Int:
			return starlark.MakeBigInt(value)
		case float64:
			return starlark.Float(value)
		}
	case *syntax.Ident:
		if _, ok := s.unbound(e); ok && (e.Name == "True" || e.Name == "False" || e.Name == "None") {
			return starlark.Universe[e.Name]
		}
	case *syntax.UnaryExpr:
		if operand := s.constant(e.X); operand != nil && e.Op == syntax.MINUS {
			negated, _ := starlark.Unary(e.Op, operand)
			return negated
		}
	case *syntax.ParenExpr:
		return s.constant(e.X)
	case *syntax.ListExpr:
		return s.constantList(e.List)
	case *syntax.TupleExpr:
		return s.constantList(e.List)
	case *syntax.DictExpr:
		dict := starlark.NewDict(len(e.List))
		for _, item := range e.List {
			entry := item.(*syntax.DictEntry)
			key, value := s.constant(entry.Key), s.constant(entry.Value)
			if key == nil || value == nil || dict.SetKey(key, value) != nil {
				return nil
			}
		}
		return dict
	}
	return nil
}

func (s *survey) constantList(items []syntax.Expr) starlark.Value {
	values := make(starlark.Tuple, len(items))
	for i, item := range items {
		if values[i] = s.constant(item); values[i] == nil {
			return nil
		}
	}
	return values
}
