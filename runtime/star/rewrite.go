package star

import (
	"maps"

	"go.starlark.net/syntax"
)

// A rewriter turns the dialect's tree into plain Starlark that uses the [intrinsics].
type rewriter struct {
	iteration iteration
}

func (w *rewriter) block(stmts []syntax.Stmt) []syntax.Stmt {
	var rewritten []syntax.Stmt // The tree spells an absent else as nil.
	for _, stmt := range stmts {
		if def, ok := stmt.(*syntax.DefStmt); ok {
			rewritten = append(rewritten, w.def(def)...)
			continue
		}
		w.stmt(stmt)
		rewritten = append(rewritten, stmt)
	}
	return rewritten
}

func (w *rewriter) stmt(stmt syntax.Stmt) {
	switch stmt := stmt.(type) {
	case *syntax.ExprStmt:
		stmt.X = w.expr(stmt.X)
	case *syntax.ReturnStmt:
		if stmt.Result != nil {
			stmt.Result = w.expr(stmt.Result)
		}
	case *syntax.AssignStmt:
		lambda, isLambda := stmt.RHS.(*syntax.LambdaExpr)
		if _, named := stmt.LHS.(*syntax.Ident); named && isLambda {
			stmt.RHS = w.lambda(lambda, w.iteration.settled(lambda))
		} else {
			stmt.RHS = w.expr(stmt.RHS)
		}
		stmt.LHS = w.expr(stmt.LHS)
		w.iteration.assigned(stmt)
	case *syntax.IfStmt:
		stmt.Cond = w.expr(stmt.Cond)
		other := rewriter{w.iteration.fork()}
		stmt.True, stmt.False = w.block(stmt.True), other.block(stmt.False)
		if leaves(stmt.True) {
			*w = other
		} else if !leaves(stmt.False) {
			maps.DeleteFunc(w.iteration.own, func(name string, _ syntax.Position) bool { return !other.iteration.owns(name) })
		}
	case *syntax.ForStmt:
		stmt.X, stmt.Vars = w.expr(stmt.X), w.expr(stmt.Vars)
		body := rewriter{w.iteration.enter(stmt.Body)}
		body.iteration.bind(stmt.Vars)
		stmt.Body = body.block(stmt.Body)
	case *syntax.WhileStmt:
		// Reading a name gives even "while True: pass" a position for an interrupt to report.
		stmt.Cond = &syntax.BinaryExpr{X: nameAt(loopName, stmt.While), Op: syntax.AND, OpPos: stmt.While, Y: w.expr(stmt.Cond)}
		body := rewriter{w.iteration.enter(stmt.Body)}
		stmt.Body = body.block(stmt.Body)
	}
}

// leaves reports whether control never passes from the end of a block to the next statement.
func leaves(block []syntax.Stmt) bool {
	if len(block) == 0 {
		return false
	}
	switch last := block[len(block)-1].(type) {
	case *syntax.ReturnStmt:
		return true
	case *syntax.BranchStmt:
		return last.Token != syntax.PASS
	}
	return false
}

// expr rewrites an expression, operands first.
func (w *rewriter) expr(e syntax.Expr) syntax.Expr {
	switch e := e.(type) {
	case *syntax.LambdaExpr:
		return w.lambda(e, w.iteration.used(e))
	case *syntax.Comprehension:
		w.comprehension(e)
		return e
	}
	mapOperands(e, w.expr)
	switch e := e.(type) {
	case *syntax.DotExpr:
		e.X = through(attributeLens(e.Name.Name, fieldsName), e.X, e.Dot)
	case *syntax.IndexExpr:
		e.X = through(keysName, e.X, e.Lbrack)
	case *syntax.CallExpr:
		if method, ok := e.Fn.(*syntax.DotExpr); ok {
			method.X = through(attributeLens(method.Name.Name, methodsName), method.X.(*syntax.IndexExpr).Y, method.Dot)
		}
	}
	return e
}

// through is the expression lens[x].
func through(lens string, x syntax.Expr, pos syntax.Position) syntax.Expr {
	return &syntax.IndexExpr{X: nameAt(lens, pos), Lbrack: pos, Y: x, Rbrack: pos}
}

func (w *rewriter) comprehension(e *syntax.Comprehension) {
	inner := rewriter{w.iteration.enter(nil)}
	for _, clause := range e.Clauses {
		switch clause := clause.(type) {
		case *syntax.ForClause:
			clause.X, clause.Vars = inner.expr(clause.X), inner.expr(clause.Vars)
			inner.iteration.bind(clause.Vars)
		case *syntax.IfClause:
			clause.Cond = inner.expr(clause.Cond)
		}
	}
	e.Body = inner.expr(e.Body)
}

func (w *rewriter) defaults(params []syntax.Expr) {
	for _, param := range params {
		mapOperands(param, w.expr)
	}
}

// lambda rewrites a lambda that keeps the present values of some variables, as (lambda x: lambda: …)(x).
func (w *rewriter) lambda(e *syntax.LambdaExpr, kept []string) syntax.Expr {
	w.defaults(e.Params)
	e.Body = new(rewriter).expr(e.Body)
	if len(kept) == 0 {
		return e
	}
	maker := &syntax.LambdaExpr{Lambda: e.Lambda, Params: namesAt(kept, e.Lambda), Body: e}
	return &syntax.CallExpr{Fn: maker, Args: namesAt(kept, e.Lambda), Lparen: e.Lambda, Rparen: e.Lambda}
}

// def does for a def what lambda does for a lambda.
func (w *rewriter) def(def *syntax.DefStmt) []syntax.Stmt {
	name, pos := def.Name.Name, def.Def
	delete(w.iteration.own, name)
	kept := w.iteration.settled(def)
	w.defaults(def.Params)
	def.Body = new(rewriter).block(def.Body)
	w.iteration.bind(def.Name)
	if len(kept) == 0 {
		return []syntax.Stmt{def}
	}
	maker := &syntax.DefStmt{Def: pos, Name: nameAt(makerName, pos), Params: namesAt(kept, pos),
		Body: []syntax.Stmt{def, &syntax.ReturnStmt{Return: pos, Result: nameAt(name, pos)}}}
	return []syntax.Stmt{maker, assign(nameAt(name, pos), callAt(nameAt(makerName, pos), namesAt(kept, pos)...))}
}

func namesAt(names []string, pos syntax.Position) []syntax.Expr {
	list := make([]syntax.Expr, len(names))
	for i, name := range names {
		list[i] = nameAt(name, pos)
	}
	return list
}
