package star

import (
	"maps"

	"go.starlark.net/syntax"

	"codemode/runtime/star/pysyntax"
	"codemode/runtime/star/tree"
)

// A rewriter turns the dialect's tree into plain Starlark that uses the [intrinsics].
type rewriter struct {
	iteration iteration
	// operators collects those that the rewritten code uses.
	operators map[string]operatorKey
	lazy      map[*syntax.CallExpr]bool
}

func (w *rewriter) within(it iteration) *rewriter { return &rewriter{it, w.operators, w.lazy} }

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
		if stmt.Op != syntax.EQ {
			stmt.RHS = w.operand(operatorKey{augmented(stmt.Op), true}, stmt.RHS, stmt.OpPos)
			stmt.Op = carrier - syntax.PLUS + syntax.PLUS_EQ
		} else if tree.Items(stmt.LHS) != nil && tree.Items(stmt.RHS) == nil {
			stmt.RHS = through(iterableName, stmt.RHS, stmt.OpPos)
		}
	case *syntax.IfStmt:
		stmt.Cond = w.expr(stmt.Cond)
		other := w.within(w.iteration.fork())
		stmt.True, stmt.False = w.block(stmt.True), other.block(stmt.False)
		if leaves(stmt.True) {
			*w = *other
		} else if !leaves(stmt.False) {
			maps.DeleteFunc(w.iteration.own, func(name string, _ syntax.Position) bool { return !other.iteration.owns(name) })
		}
	case *syntax.ForStmt:
		stmt.X, stmt.Vars = through(itemsName, w.expr(stmt.X), stmt.For), w.expr(stmt.Vars)
		body := w.within(w.iteration.enter(stmt.Body))
		body.iteration.bind(stmt.Vars)
		stmt.Body = body.block(stmt.Body)
	case *syntax.WhileStmt:
		// Reading a name gives even "while True: pass" a position for an interrupt to report.
		stmt.Cond = &syntax.BinaryExpr{X: tree.Name(loopName, stmt.While), Op: syntax.AND, OpPos: stmt.While, Y: w.expr(stmt.Cond)}
		body := w.within(w.iteration.enter(stmt.Body))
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
	case *syntax.CallExpr:
		if tree.IsName(e.Fn, pysyntax.Generator) { // It may be read after the pass has assigned more.
			step := e.Args[1].(*syntax.LambdaExpr)
			e.Args[0], e.Args[1] = w.expr(e.Args[0]), w.lambda(step, w.iteration.settled(step))
			return e
		}
	}
	tree.MapOperands(e, w.expr)
	switch e := e.(type) {
	case *syntax.DotExpr:
		if e.Name.Name != pysyntax.Contents {
			e.X = through(fieldsName, e.X, e.Dot)
		}
	case *syntax.IndexExpr:
		e.X = through(keysName, e.X, e.Lbrack)
	case *syntax.SliceExpr:
		return tree.SliceCall(pysyntax.Slice, e)
	case *syntax.UnaryExpr:
		if e.Op == syntax.STAR {
			e.X = through(iterableName, e.X, e.OpPos)
		} else if _, plain := e.X.(*syntax.Literal); !plain && e.Op != syntax.NOT && e.Op != syntax.STARSTAR {
			e.X = through(numberName, e.X, e.OpPos)
		}
	case *syntax.BinaryExpr:
		if !evident(e) {
			e.Op, e.Y = carrier, w.operand(operatorKey{token: e.Op}, e.Y, e.OpPos)
		}
	case *syntax.CallExpr:
		if method, ok := e.Fn.(*syntax.DotExpr); ok && method.Name.Name != pysyntax.Contents {
			method.X = through(methodsName, method.X.(*syntax.IndexExpr).Y, method.Dot)
		}
		if w.lazy[e] {
			e.Fn = through(lazyName, e.Fn, e.Lparen)
		}
	}
	return e
}

// augmented returns the operator of an augmented assignment.
func augmented(op syntax.Token) syntax.Token {
	if op == syntax.STARSTAR {
		return op
	}
	return op - syntax.PLUS_EQ + syntax.PLUS
}

// evident reports whether the operands show that Starlark's operator gives Python's answer.
func evident(e *syntax.BinaryExpr) bool {
	switch e.Op {
	case syntax.EQ, syntax.AND, syntax.OR:
		return true
	case syntax.EQL, syntax.NEQ:
		return tree.IsName(e.Y, "None")
	}
	return false
}

func (w *rewriter) operand(key operatorKey, right syntax.Expr, pos syntax.Position) syntax.Expr {
	w.operators[key.name()] = key
	return through(key.name(), right, pos)
}

// through is the expression lens[x].
func through(lens string, x syntax.Expr, pos syntax.Position) syntax.Expr {
	return &syntax.IndexExpr{X: tree.Name(lens, pos), Lbrack: pos, Y: x, Rbrack: pos}
}

func (w *rewriter) comprehension(e *syntax.Comprehension) {
	inner := w.within(w.iteration.enter(nil))
	for _, clause := range e.Clauses {
		switch clause := clause.(type) {
		case *syntax.ForClause:
			clause.X, clause.Vars = through(itemsName, inner.expr(clause.X), clause.For), inner.expr(clause.Vars)
			inner.iteration.bind(clause.Vars)
		case *syntax.IfClause:
			clause.Cond = inner.expr(clause.Cond)
		}
	}
	e.Body = inner.expr(e.Body)
}

func (w *rewriter) defaults(params []syntax.Expr) {
	for _, param := range params {
		tree.MapOperands(param, w.expr)
	}
}

// lambda rewrites a lambda that keeps the present values of some variables, as (lambda x: lambda: …)(x).
func (w *rewriter) lambda(e *syntax.LambdaExpr, kept []string) syntax.Expr {
	w.defaults(e.Params)
	e.Body = w.within(iteration{}).expr(e.Body)
	if len(kept) == 0 {
		return e
	}
	maker := tree.Lambda(e.Lambda, e, kept...)
	return &syntax.CallExpr{Fn: maker, Args: tree.Names(kept, e.Lambda), Lparen: e.Lambda, Rparen: e.Lambda}
}

// def does for a def what lambda does for a lambda.
func (w *rewriter) def(def *syntax.DefStmt) []syntax.Stmt {
	name, pos := def.Name.Name, def.Def
	delete(w.iteration.own, name)
	kept := w.iteration.settled(def)
	w.defaults(def.Params)
	def.Body = w.within(iteration{}).block(def.Body)
	w.iteration.bind(def.Name)
	if len(kept) == 0 {
		return []syntax.Stmt{def}
	}
	maker := &syntax.DefStmt{Def: pos, Name: tree.Name(makerName, pos), Params: tree.Names(kept, pos),
		Body: []syntax.Stmt{def, &syntax.ReturnStmt{Return: pos, Result: tree.Name(name, pos)}}}
	return []syntax.Stmt{maker, tree.Assign(tree.Name(name, pos), tree.Call(makerName, pos, tree.Names(kept, pos)...))}
}
