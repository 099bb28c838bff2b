package pysyntax

import (
	"strconv"
	"strings"

	"go.starlark.net/syntax"

	"codemode/runtime/star/tree"
)

// A lowerer turns the stand-ins into plain Starlark.
type lowerer struct {
	*Script
	module, scope *scope
	// shared holds a use of each variable that must live in a cell.
	shared []sharedUse
	// broke names the flag that a break must set, if its loop has an else.
	broke       string
	temporaries int
}

func (s *Script) lower() {
	syntax.Walk(s.File, func(node syntax.Node) bool {
		if name, ok := node.(*syntax.Ident); ok && name.Name == "_" {
			if means := s.tokenAt(name.NamePos).means; means != "" {
				name.Name = means
			}
		}
		return true
	})
	l := &lowerer{Script: s, module: new(scope)}
	l.scope = l.module
	s.File.Stmts = l.module.declare(l.block(s.File.Stmts))
	syntax.Walk(s.File, func(node syntax.Node) bool {
		if name, ok := node.(*syntax.Ident); ok && name.Name == markStar {
			l.refuse(name, "a starred item cannot stand here", "Unpack it in a statement of its own.")
		}
		return true
	})
	l.makeCells()
}

func (l *lowerer) refuse(node syntax.Node, message, hint string) {
	refuse(l.Place(syntax.Start(node)), message, hint)
}

func (l *lowerer) temporary() string {
	l.temporaries++
	return "$" + strconv.Itoa(l.temporaries)
}

// marked returns e if it is a call of this stand-in.
func marked(e syntax.Expr, mark string) (*syntax.CallExpr, bool) {
	call, ok := e.(*syntax.CallExpr)
	return call, ok && tree.IsName(call.Fn, mark)
}

func (l *lowerer) block(stmts []syntax.Stmt) (out []syntax.Stmt) {
	for i := range stmts {
		if i+1 < len(stmts) {
			if next, ok := stmts[i+1].(*syntax.IfStmt); ok && tree.IsName(next.Cond, markElse) {
				flag := l.temporary()
				out = append(out, tree.Assign(tree.Name(flag, next.If), tree.Int(0, next.If)))
				out = append(out, l.stmt(stmts[i], flag)...)
				next.Cond = tree.Not(tree.Name(flag, next.If))
				continue
			}
		}
		out = append(out, l.stmt(stmts[i], "")...)
	}
	return out
}

func (l *lowerer) loopBody(body []syntax.Stmt, flag string) []syntax.Stmt {
	defer func(outer string) { l.broke = outer }(l.broke)
	l.broke = flag
	return l.block(body)
}

// stmt lowers a statement. The flag is that of a loop with an else.
func (l *lowerer) stmt(stmt syntax.Stmt, flag string) []syntax.Stmt {
	switch stmt := stmt.(type) {
	case *syntax.ExprStmt:
		if call, ok := stmt.X.(*syntax.CallExpr); ok {
			if lowered := l.keywordStmt(call); lowered != nil {
				return lowered
			}
		}
		stmt.X = l.expr(stmt.X)
	case *syntax.AssignStmt:
		return l.assignment(stmt)
	case *syntax.ReturnStmt:
		stmt.Result = l.expr(stmt.Result)
	case *syntax.BranchStmt:
		if stmt.Token == syntax.BREAK && l.broke != "" {
			return []syntax.Stmt{tree.Assign(tree.Name(l.broke, stmt.TokenPos), tree.Int(1, stmt.TokenPos)), stmt}
		}
	case *syntax.IfStmt:
		stmt.Cond, stmt.True, stmt.False = l.expr(stmt.Cond), l.block(stmt.True), l.block(stmt.False)
	case *syntax.WhileStmt:
		stmt.Cond, stmt.Body = l.expr(stmt.Cond), l.loopBody(stmt.Body, flag)
	case *syntax.ForStmt:
		stmt.X = l.unpackEach(stmt.Vars, l.expr(stmt.X))
		stmt.Vars, stmt.Body = l.target(stmt.Vars), l.loopBody(stmt.Body, flag)
	case *syntax.DefStmt:
		l.defaults(stmt.Params)
		outer := l.scope
		l.scope = new(scope)
		stmt.Body = l.scope.declare(l.loopBody(stmt.Body, ""))
		l.scope = outer
	}
	return []syntax.Stmt{stmt}
}

// keywordStmt lowers a statement that was respelt as a call, and gives nil for any other call.
func (l *lowerer) keywordStmt(call *syntax.CallExpr) []syntax.Stmt {
	keyword, ok := call.Fn.(*syntax.Ident)
	if !ok {
		return nil
	}
	pos := keyword.NamePos
	out := []syntax.Stmt{&syntax.BranchStmt{Token: syntax.PASS, TokenPos: pos}}
	switch keyword.Name {
	case Import:
		l.expr(call)
	case markGlobal, markNonlocal:
		for _, arg := range call.Args {
			l.declareOuter(arg, keyword.Name == markGlobal)
		}
	case markAssert:
		if len(call.Args) == 0 {
			l.refuse(call, "assert needs a condition", "")
		}
		failure := tree.Call(Raise, pos, append([]syntax.Expr{tree.String("AssertionError", pos)}, call.Args[1:]...)...)
		out[0] = &syntax.IfStmt{If: pos, Cond: tree.Not(l.expr(call.Args[0])), True: []syntax.Stmt{&syntax.ExprStmt{X: l.expr(failure)}}}
	case Raise:
		if len(call.Args) != 1 {
			l.refuse(call, "raise needs one error", `Write raise ValueError("message").`)
		}
		kind, arguments := exception(call.Args[0])
		call.Args = append([]syntax.Expr{tree.String(kind, pos)}, arguments...)
		out[0] = &syntax.ExprStmt{X: l.expr(call)}
	case Delete:
		var deletions []syntax.Stmt
		for _, arg := range call.Args {
			deletions = append(deletions, l.deletion(arg, pos))
		}
		out = append(deletions, out...)
	default:
		return nil
	}
	return out
}

// exception splits ValueError("x") into its kind and its arguments. Any other value is its own message.
func exception(e syntax.Expr) (kind string, arguments []syntax.Expr) {
	class := e
	if call, ok := e.(*syntax.CallExpr); ok {
		class, arguments = call.Fn, call.Args
	}
	if name, ok := class.(*syntax.Ident); ok {
		for _, suffix := range []string{"Error", "Exception", "Exit", "StopIteration"} {
			if strings.HasSuffix(name.Name, suffix) {
				return name.Name, arguments
			}
		}
	}
	return "Exception", []syntax.Expr{e}
}

func (l *lowerer) deletion(target syntax.Expr, pos syntax.Position) syntax.Stmt {
	switch target := target.(type) {
	case *syntax.IndexExpr:
		return &syntax.ExprStmt{X: l.expr(tree.Call(Delete, pos, target.X, target.Y))}
	case *syntax.DotExpr:
		return &syntax.ExprStmt{X: l.expr(tree.Call(Delete, pos, target.X, tree.String(target.Name.Name, pos)))}
	case *syntax.SliceExpr:
		return tree.Assign(l.target(target), &syntax.ListExpr{Lbrack: pos, Rbrack: pos})
	case *syntax.Ident:
		return tree.Assign(l.target(target), tree.Name("None", pos))
	}
	l.refuse(target, "del takes names, keys and slices", "")
	return nil
}

func (l *lowerer) assignment(stmt *syntax.AssignStmt) []syntax.Stmt {
	stmt.RHS = l.expr(stmt.RHS)
	if chain, ok := marked(stmt.LHS, markChain); ok {
		value := l.temporary()
		out := []syntax.Stmt{tree.Assign(tree.Name(value, stmt.OpPos), stmt.RHS)}
		for _, target := range chain.Args {
			link := &syntax.AssignStmt{Op: syntax.EQ, OpPos: stmt.OpPos, LHS: tree.Unparen(target), RHS: tree.Name(value, stmt.OpPos)}
			out = append(out, l.assignment(link)...)
		}
		return out
	}
	if l.tokenAt(stmt.OpPos).means == "**" {
		stmt.Op = syntax.STARSTAR
	}
	stmt.RHS = unpack(stmt.LHS, stmt.RHS)
	stmt.LHS = l.target(stmt.LHS)
	return []syntax.Stmt{stmt}
}

// target lowers what is assigned to.
func (l *lowerer) target(e syntax.Expr) syntax.Expr {
	switch e := e.(type) {
	case *syntax.Ident:
		if l.scope.outer[e.Name] {
			return contents(e)
		}
		return e
	case *syntax.SliceExpr:
		return contents(l.expr(tree.SliceCall(Span, e)))
	case *syntax.ParenExpr, *syntax.TupleExpr, *syntax.ListExpr:
		tree.MapOperands(e, l.target)
		return e
	}
	return l.expr(e)
}

// unpack takes the star out of a target, and returns the value regrouped to fit what is left.
func unpack(target, value syntax.Expr) syntax.Expr {
	items := tree.Items(target)
	if items == nil {
		return value
	}
	for i, item := range *items {
		if tree.IsName(item, markStar) && i+1 < len(*items) {
			*items = append((*items)[:i], (*items)[i+1:]...)
			pos := syntax.Start(item)
			return tree.Call(Unpack, pos, value, tree.Int(i, pos), tree.Int(len(*items)-i-1, pos))
		}
	}
	return value
}

// unpackEach is unpack for the variables of a loop.
func (l *lowerer) unpackEach(target, iterable syntax.Expr) syntax.Expr {
	const name = "$item"
	pos := syntax.Start(target)
	item := tree.Name(name, pos)
	if regrouped := unpack(target, item); regrouped != item {
		return tree.Call(Generator, pos, iterable, tree.Lambda(pos, regrouped, name), tree.Int(0, pos))
	}
	return iterable
}
