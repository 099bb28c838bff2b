package star

import (
	"maps"
	"slices"

	"go.starlark.net/syntax"
)

// An iteration tracks the variables that belong to one pass of a loop or comprehension: its own variables,
// and those that every path through its body has assigned afresh. A function made in that pass keeps their values,
// so each of [lambda: f(x) for x in xs] has its own x. A variable carried from pass to pass stays shared.
//
// The zero iteration is outside any loop.
type iteration struct {
	// own maps each such variable to its last assignment in the loop's body.
	own map[string]syntax.Position
	// lastAssigned does the same for every variable that the body assigns.
	lastAssigned map[string]syntax.Position
}

func (it iteration) fork() iteration { return iteration{maps.Clone(it.own), it.lastAssigned} }

// enter returns the iteration of a loop inside it.
func (it iteration) enter(body []syntax.Stmt) iteration {
	inner := iteration{own: map[string]syntax.Position{}, lastAssigned: map[string]syntax.Position{}}
	maps.Copy(inner.own, it.own)
	note := func(target syntax.Expr) {
		for _, name := range targetNames(target) {
			inner.lastAssigned[name.Name] = name.NamePos
		}
	}
	for _, stmt := range body {
		syntax.Walk(stmt, func(node syntax.Node) bool {
			switch node := node.(type) {
			case *syntax.AssignStmt:
				note(node.LHS)
			case *syntax.ForStmt:
				note(node.Vars)
			case *syntax.DefStmt:
				note(node.Name)
				return false
			}
			_, isExpr := node.(syntax.Expr)
			return !isExpr
		})
	}
	return inner
}

func (it iteration) owns(name string) bool {
	_, ok := it.own[name]
	return ok
}

func (it iteration) bind(target syntax.Expr) {
	if it.own == nil {
		return
	}
	for _, name := range targetNames(target) {
		it.own[name.Name] = it.lastAssigned[name.Name]
	}
}

// assigned binds the variables whose new value is not built on their old one.
func (it iteration) assigned(stmt *syntax.AssignStmt) {
	if it.own == nil || stmt.Op != syntax.EQ {
		return
	}
	read := variablesIn(stmt.RHS)
	for _, name := range targetNames(stmt.LHS) {
		if !slices.Contains(read, name.Name) {
			it.bind(name)
		}
	}
}

// used returns the iteration's variables that a function mentions.
func (it iteration) used(function syntax.Node) []string {
	if len(it.own) == 0 {
		return nil
	}
	names := slices.DeleteFunc(variablesIn(function), func(name string) bool { return !it.owns(name) })
	slices.Sort(names)
	return slices.Compact(names)
}

// settled is used without the variables that the pass goes on to assign,
// since a function with a name may be called after that, and must see the new value.
func (it iteration) settled(function syntax.Node) []string {
	start := syntax.Start(function)
	return slices.DeleteFunc(it.used(function), func(name string) bool {
		last := it.own[name]
		return last.Line > start.Line || last.Line == start.Line && last.Col > start.Col
	})
}
