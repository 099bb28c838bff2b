package pysyntax

import (
	"slices"

	"go.starlark.net/resolve"
	"go.starlark.net/syntax"

	"codemode/runtime/star/tree"
)

// Starlark assigns a variable only by a statement of the function that owns it.
// So a variable that global, nonlocal or := names holds a cell, and every use of it goes to the cell's contents.

// A scope is the module or a def.
type scope struct {
	// outer holds the names that it declares global or nonlocal.
	outer map[string]bool
	// owned holds the names that are its own, though none of its statements may assign them.
	owned []*syntax.Ident
	// lambdas counts those that are open.
	lambdas int
}

// A sharedUse shows, once resolved, which variable a declaration or a := means.
type sharedUse struct {
	name *syntax.Ident
	// keyword is the mark of the declaration, if it is one.
	keyword string
}

func contents(cell syntax.Expr) syntax.Expr {
	pos := syntax.Start(cell)
	return &syntax.DotExpr{X: cell, Dot: pos, NamePos: pos, Name: tree.Name(Contents, pos)}
}

// declare begins a body with statements that never run, for the resolver to see.
func (s *scope) declare(body []syntax.Stmt) []syntax.Stmt {
	var unreached []syntax.Stmt
	for _, name := range s.owned {
		if s.outer[name.Name] {
			unreached = append(unreached, &syntax.ExprStmt{X: name})
		} else {
			unreached = append(unreached, tree.Assign(name, tree.Int(0, name.NamePos)))
		}
	}
	if unreached == nil {
		return body
	}
	return slices.Insert(body, 0, syntax.Stmt(&syntax.IfStmt{Cond: tree.Int(0, syntax.Position{}), True: unreached}))
}

func (l *lowerer) declareOuter(e syntax.Expr, global bool) {
	name, ok := e.(*syntax.Ident)
	if !ok {
		l.refuse(e, "global and nonlocal take names", "")
	}
	if l.scope == l.module {
		return
	}
	if l.scope.outer == nil {
		l.scope.outer = map[string]bool{}
	}
	keyword := markNonlocal
	if global {
		keyword, l.module.owned = markGlobal, append(l.module.owned, tree.Name(name.Name, name.NamePos))
	}
	l.scope.outer[name.Name] = true
	l.scope.owned, l.shared = append(l.scope.owned, name), append(l.shared, sharedUse{name, keyword})
}

func (l *lowerer) walrus(target, value syntax.Expr) syntax.Expr {
	name, ok := target.(*syntax.Ident)
	if !ok || l.scope.lambdas > 0 {
		l.refuse(target, ":= assigns only to a name, and not in a lambda", "Use an assignment statement in a def.")
	}
	owned := tree.Name(name.Name, name.NamePos)
	l.scope.owned, l.shared = append(l.scope.owned, owned), append(l.shared, sharedUse{name: owned})
	return tree.Call(Store, name.NamePos, name, value)
}

// variable identifies what a resolved name refers to.
func variable(name *syntax.Ident) *syntax.Ident {
	if binding, ok := name.Binding.(*resolve.Binding); ok {
		return binding.First
	}
	return nil
}

func (l *lowerer) makeCells() {
	if len(l.shared) == 0 {
		return
	}
	anyName := func(string) bool { return true }
	if resolve.File(l.File, anyName, anyName) != nil {
		return // The caller meets the same error.
	}
	cells := map[*syntax.Ident]bool{}
	for _, use := range l.shared {
		scope := use.name.Binding.(*resolve.Binding).Scope
		if use.keyword == markGlobal && scope != resolve.Global || use.keyword == markNonlocal && scope != resolve.Free {
			l.refuse(use.name, "no "+use.keyword[1:]+" variable "+use.name.Name+" can be reached from here",
				"Use global for a variable of the top level and nonlocal for one of an enclosing def, and give each a name of its own.")
		}
		cells[variable(use.name)] = true
	}
	direct := map[syntax.Expr]bool{} // The uses that mean the cell itself.
	syntax.Walk(l.File, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.DotExpr:
			direct[node.X] = node.Name.Name == Contents
		case *syntax.CallExpr:
			if tree.IsName(node.Fn, Store) {
				direct[node.Args[0]] = true
			}
		case *syntax.DefStmt:
			if cells[variable(node.Name)] {
				l.refuse(node.Name, "a def cannot bind "+node.Name.Name+", which global, nonlocal or := assigns", "Give the function another name.")
			}
		}
		return true
	})
	tree.Replace(l.File, func(e syntax.Expr) syntax.Expr {
		if name, ok := e.(*syntax.Ident); ok && cells[variable(name)] && !direct[e] {
			return contents(name)
		}
		return e
	})
	syntax.Walk(l.File, func(node syntax.Node) bool {
		if def, ok := node.(*syntax.DefStmt); ok {
			def.Body = append(newCells(def.Function.(*resolve.Function).Locals, cells, def.Rparen), def.Body...)
		}
		return true
	})
	l.File.Stmts = append(newCells(l.File.Module.(*resolve.Module).Globals, cells, syntax.Position{}), l.File.Stmts...)
}

// newCells makes the cells among some variables. A parameter's, which is bound before the end of the header, starts full.
func newCells(variables []*resolve.Binding, cells map[*syntax.Ident]bool, headerEnd syntax.Position) (stmts []syntax.Stmt) {
	for _, v := range variables {
		if !cells[v.First] {
			continue
		}
		name, pos := v.First.Name, v.First.NamePos
		cell := tree.Call(Cell, pos, tree.String(name, pos))
		if pos.Line == headerEnd.Line && pos.Col < headerEnd.Col {
			cell.Args = append(cell.Args, tree.Name(name, pos))
		}
		stmts = append(stmts, tree.Assign(tree.Name(name, pos), cell))
	}
	return stmts
}
