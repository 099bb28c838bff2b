package pysyntax

import (
	"slices"

	"go.starlark.net/syntax"

	"codemode/runtime/star/tree"
)

func (l *lowerer) expr(e syntax.Expr) syntax.Expr {
	switch e := e.(type) {
	case *syntax.LambdaExpr:
		l.defaults(e.Params)
		l.scope.lambdas++
		e.Body = l.expr(e.Body)
		l.scope.lambdas--
		return e
	case *syntax.Comprehension:
		for _, clause := range e.Clauses {
			switch clause := clause.(type) {
			case *syntax.ForClause:
				clause.X = l.unpackEach(clause.Vars, l.expr(clause.X))
			case *syntax.IfClause:
				clause.Cond = l.expr(clause.Cond)
			}
		}
		e.Body = l.expr(e.Body)
		return e
	case *syntax.BinaryExpr:
		if IsComparison(e.Op) {
			return l.comparison(e)
		}
	case *syntax.CallExpr:
		l.exhaust(e)
	}
	tree.MapOperands(e, l.expr)
	switch e := e.(type) {
	case *syntax.CallExpr:
		return l.call(e)
	case *syntax.ListExpr:
		if slices.ContainsFunc(e.List, isStar) {
			return spread(e.List, e.Lbrack)
		}
	case *syntax.TupleExpr:
		if slices.ContainsFunc(e.List, isStar) {
			return tree.Call(Tuple, syntax.Start(e), spread(e.List, syntax.Start(e)))
		}
	case *syntax.DictExpr:
		if slices.ContainsFunc(e.List, func(entry syntax.Expr) bool { return isStar(entry.(*syntax.DictEntry).Key) }) {
			return merge(Dict, e.List, e.Lbrace)
		}
	}
	return e
}

func (l *lowerer) defaults(params []syntax.Expr) {
	for _, param := range params {
		tree.MapOperands(param, l.expr)
	}
}

func isStar(e syntax.Expr) bool { return tree.IsName(e, markStar) }

// spread is the list of some items, of which those after a star are iterables.
func spread(items []syntax.Expr, pos syntax.Position) syntax.Expr {
	var parts []syntax.Expr
	for i := 0; i < len(items); i++ {
		if isStar(items[i]) && i+1 < len(items) {
			i++
			parts = append(parts, items[i])
		} else {
			parts = append(parts, &syntax.ListExpr{Lbrack: pos, List: items[i : i+1 : i+1], Rbrack: pos})
		}
	}
	return tree.Call(List, pos, parts...)
}

// merge is spread for the entries of a dict.
func merge(function string, entries []syntax.Expr, pos syntax.Position) syntax.Expr {
	parts := make([]syntax.Expr, len(entries))
	for i, item := range entries {
		if entry := item.(*syntax.DictEntry); isStar(entry.Key) {
			parts[i] = entry.Value
		} else {
			parts[i] = &syntax.DictExpr{Lbrace: pos, List: []syntax.Expr{entry}, Rbrace: pos}
		}
	}
	return tree.Call(function, pos, parts...)
}

func (l *lowerer) call(e *syntax.CallExpr) syntax.Expr {
	switch fn := e.Fn.(type) {
	case *syntax.DotExpr:
		if (fn.Name.Name == markPower || fn.Name.Name == markWalrus) && len(e.Args) != 1 {
			l.refuse(fn.Name, "the operator needs an operand", "")
		}
		switch fn.Name.Name {
		case markPower:
			return &syntax.BinaryExpr{X: fn.X, Op: syntax.STARSTAR, OpPos: fn.Dot, Y: e.Args[0]}
		case markWalrus:
			return l.walrus(fn.X, e.Args[0])
		}
	case *syntax.Ident:
		switch fn.Name {
		case Import:
			l.Imports = append(l.Imports, e.Args[0].(*syntax.Literal))
		case Generator:
			if c, ok := e.Args[0].(*syntax.Comprehension); ok {
				return generator(c.Body, c.Clauses, fn.NamePos)
			}
		}
	}
	gatherArguments(e)
	return e
}

// gatherArguments puts arguments in the one order that Starlark takes: positional, named, *one, **one.
func gatherArguments(call *syntax.CallExpr) {
	pos := call.Lparen
	var items, entries, positional, named []syntax.Expr
	var stars, doubleStars, latest int
	ordered := true
	for _, arg := range call.Args {
		rank := 0
		if keyword, ok := arg.(*syntax.BinaryExpr); ok && keyword.Op == syntax.EQ {
			rank, named = 1, append(named, arg)
			entries = append(entries, &syntax.DictEntry{Key: tree.String(keyword.X.(*syntax.Ident).Name, pos), Colon: pos, Value: keyword.Y})
		} else if star, ok := arg.(*syntax.UnaryExpr); ok && star.Op == syntax.STAR {
			rank, stars, items = 2, stars+1, append(items, tree.Name(markStar, pos), star.X)
		} else if ok && star.Op == syntax.STARSTAR {
			rank, doubleStars, named = 3, doubleStars+1, append(named, arg)
			entries = append(entries, &syntax.DictEntry{Key: tree.Name(markStar, pos), Colon: pos, Value: star.X})
		} else {
			items, positional = append(items, arg), append(positional, arg)
		}
		ordered, latest = ordered && rank >= latest, rank
	}
	if stars+doubleStars == 0 || ordered && stars < 2 && doubleStars < 2 {
		return
	}
	if stars > 0 {
		positional = []syntax.Expr{&syntax.UnaryExpr{Op: syntax.STAR, OpPos: pos, X: spread(items, pos)}}
	}
	if call.Args = positional; len(named) > 0 {
		call.Args = append(call.Args, &syntax.UnaryExpr{Op: syntax.STARSTAR, OpPos: pos, X: merge(Keywords, entries, pos)})
	}
}

// exhausters are the functions and methods that take every item of their first argument, in order.
var exhausters = []string{"sum", "min", "max", "sorted", "list", "tuple", "set", "dict", "join", "Counter"}

// exhaust makes a list, which is quicker, of a generator expression that would be run to its end at once.
func (l *lowerer) exhaust(call *syntax.CallExpr) {
	fn := call.Fn
	if method, ok := fn.(*syntax.DotExpr); ok {
		fn = method.Name
	}
	if name, ok := fn.(*syntax.Ident); ok && len(call.Args) > 0 && slices.Contains(exhausters, name.Name) {
		if lazy, ok := marked(call.Args[0], Generator); ok {
			call.Args[0] = lazy.Args[0]
		}
	}
}

// generator makes a function of each for clause, with the if clauses that follow it.
func generator(body syntax.Expr, clauses []syntax.Node, pos syntax.Position) syntax.Expr {
	loop, end, nested := clauses[0].(*syntax.ForClause), 1, 0
	for ; end < len(clauses); end++ {
		if _, ok := clauses[end].(*syntax.ForClause); ok {
			body, nested = generator(body, clauses[end:], pos), 1
			break
		}
	}
	for _, clause := range slices.Backward(clauses[1:end]) {
		filter := clause.(*syntax.IfClause)
		body = &syntax.CondExpr{If: filter.If, Cond: filter.Cond, True: body, ElsePos: filter.If, False: tree.Name(Skip, pos)}
	}
	parameter := "$item"
	if name, ok := loop.Vars.(*syntax.Ident); ok {
		parameter = name.Name
	} else {
		body = let(loop.Vars, tree.Name(parameter, pos), body, loop.For)
	}
	return tree.Call(Generator, pos, loop.X, tree.Lambda(pos, body, parameter), tree.Int(nested, pos))
}

// let is [body for target in [value]][0].
func let(target, value, body syntax.Expr, pos syntax.Position) syntax.Expr {
	clause := &syntax.ForClause{For: pos, Vars: target, In: pos, X: &syntax.ListExpr{Lbrack: pos, List: []syntax.Expr{value}, Rbrack: pos}}
	list := &syntax.Comprehension{Lbrack: pos, Body: body, Clauses: []syntax.Node{clause}, Rbrack: pos}
	return &syntax.IndexExpr{X: list, Lbrack: pos, Y: tree.Int(0, pos), Rbrack: pos}
}

var comparisonTokens = []syntax.Token{syntax.EQL, syntax.NEQ, syntax.LT, syntax.GT, syntax.LE, syntax.GE, syntax.IN, syntax.NOT_IN}

// IsComparison reports whether op compares, or tests membership.
func IsComparison(op syntax.Token) bool { return slices.Contains(comparisonTokens, op) }

// A link is a comparison without its left operand.
type link struct {
	op    string
	pos   syntax.Position
	right syntax.Expr
}

func (l *lowerer) comparison(e *syntax.BinaryExpr) syntax.Expr {
	first := link{op: l.tokenAt(e.OpPos).means, pos: e.OpPos}
	if first.op == "" {
		first.op = e.Op.String()
	}
	return l.chain(l.expr(e.X), l.links(first, e.Y))
}

// links splits a right operand at each | that stands in for a comparison.
func (l *lowerer) links(first link, right syntax.Expr) []link {
	e, ok := right.(*syntax.BinaryExpr)
	if !ok || e.Op != syntax.PIPE {
		first.right = right
		return []link{first}
	}
	links := l.links(first, e.X)
	if means := l.tokenAt(e.OpPos).means; means != "" {
		return append(links, link{means, e.OpPos, e.Y})
	}
	last := &links[len(links)-1]
	e.X, last.right = last.right, e
	return links
}

// chain evaluates each operand once, in order, and no further than the first link that is false.
func (l *lowerer) chain(left syntax.Expr, links []link) syntax.Expr {
	head, right := links[0], l.expr(links[0].right)
	if len(links) == 1 {
		return compare(left, head, right)
	}
	both := func(left syntax.Expr, middle string) syntax.Expr {
		pos := syntax.Start(right)
		return &syntax.BinaryExpr{X: compare(left, head, tree.Name(middle, pos)), Op: syntax.AND, OpPos: head.pos, Y: l.chain(tree.Name(middle, pos), links[1:])}
	}
	if name, ok := right.(*syntax.Ident); ok {
		return both(left, name.Name)
	}
	x, y := l.temporary(), l.temporary()
	pair := func(a, b syntax.Expr) syntax.Expr { return &syntax.TupleExpr{List: []syntax.Expr{a, b}} }
	return let(pair(tree.Name(x, head.pos), tree.Name(y, head.pos)), pair(left, right), both(tree.Name(x, head.pos), y), head.pos)
}

func compare(left syntax.Expr, k link, right syntax.Expr) syntax.Expr {
	switch {
	case k.op == "is not":
		return tree.Not(compare(left, link{op: "is", pos: k.pos}, right))
	case k.op == "is" && tree.IsName(right, "None"):
		k.op = "=="
	case k.op == "is":
		return tree.Call(Is, k.pos, left, right)
	}
	return &syntax.BinaryExpr{X: left, Op: comparisonTokens[slices.Index(comparisons, k.op)], OpPos: k.pos, Y: right}
}
