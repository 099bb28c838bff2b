package star

import (
	"slices"

	"go.starlark.net/resolve"
	"go.starlark.net/starlark"
	"go.starlark.net/syntax"

	"codemode/runtime/script"
	"codemode/runtime/star/tree"
)

var dialect = &syntax.FileOptions{Set: true, While: true, TopLevelControl: true, GlobalReassign: true, Recursion: true}

// A program is a script that has been checked and is ready to run.
type program struct {
	code        *starlark.Program
	predeclared starlark.StringDict
	// globals names the script's own globals in the order of their definition.
	globals []string
	// endsInCall means that the final expression may be there for its effect, not its value.
	endsInCall bool
}

// A survey is what the source shows before it is rewritten.
type survey struct {
	globals map[string]bool
	// free holds each use of a name that has no binding where it stands.
	free  []*syntax.Ident
	calls []*syntax.CallExpr
	// functions holds the defs and lambdas that each name may stand for.
	functions                 map[string][]syntax.Node
	readsStructured, readsRaw bool
}

func (r *run) compile() (*program, error) {
	var err error
	if r.source, err = parse(r.req.Source); err != nil {
		return nil, err
	}
	if err := r.checkImports(); err != nil {
		return nil, err
	}
	file := r.source.File
	enterMain(file)
	p := &program{predeclared: starlark.StringDict{}, endsInCall: captureResult(file)}
	// This first resolution takes any name for predeclared: it only tells bound names from free ones.
	anyName := func(string) bool { return true }
	if err := resolve.File(file, anyName, anyName); err != nil {
		return nil, err
	}
	s := &survey{globals: map[string]bool{}, functions: map[string][]syntax.Node{}}
	for _, global := range file.Module.(*resolve.Module).Globals {
		p.globals = append(p.globals, global.First.Name)
		s.globals[global.First.Name] = true
	}
	syntax.Walk(file, s.visit)
	if r.req.Language == script.Metatool || s.readsStructured && !s.readsRaw {
		r.form = script.Flat
	}
	undefined, err := r.predeclare(p, s)
	if err != nil {
		return nil, err
	}
	if err := r.check(p, s, file, undefined); err != nil {
		return nil, err
	}
	prelude, err := r.prelude(p, s)
	if err != nil {
		return nil, err
	}
	w := &rewriter{operators: map[string]operatorKey{}}
	if r.form != script.Flat || mentions(file, "next") > 0 { // mcp-metatool has lists only.
		w.lazy = lazyCalls(file)
	}
	file.Stmts = slices.Concat(prelude, w.block(file.Stmts))
	for name, key := range w.operators {
		p.predeclared[name] = &operator{operatorKey: key}
	}
	p.predeclared[itemsName] = &lens{view: r.viewItems}
	p.code, err = starlark.FileProgram(file, func(name string) bool {
		if value, ok := intrinsics()[name]; ok {
			p.predeclared[name] = value
		}
		return p.predeclared.Has(name)
	})
	return p, err
}

func (s *survey) visit(node syntax.Node) bool {
	switch node := node.(type) {
	case *syntax.Ident:
		if isFree(node) {
			s.free = append(s.free, node)
		}
	case *syntax.CallExpr:
		s.calls = append(s.calls, node)
	case *syntax.DefStmt:
		s.functions[node.Name.Name] = append(s.functions[node.Name.Name], node)
	case *syntax.AssignStmt:
		if name, ok := node.LHS.(*syntax.Ident); ok {
			s.functions[name.Name] = append(s.functions[name.Name], lambdasIn(node.RHS)...)
		}
	case *syntax.IndexExpr:
		key, _ := stringLiteral(node.Y)
		s.readsStructured = s.readsStructured || key == "structured"
	case *syntax.DotExpr:
		s.readsRaw = s.readsRaw || node.Name.Name == rawName
	}
	return true
}

func isFree(name *syntax.Ident) bool {
	binding, ok := name.Binding.(*resolve.Binding)
	return ok && binding.Scope == resolve.Predeclared
}

// unbound returns the name that e is, if the script binds it nowhere in scope.
func (s *survey) unbound(e syntax.Expr) (*syntax.Ident, bool) {
	name, ok := e.(*syntax.Ident)
	return name, ok && isFree(name) && !s.globals[name.Name]
}

// predeclare gives a value to each free name, and returns the uses of those that have none.
func (r *run) predeclare(p *program, s *survey) (undefined []*syntax.Ident, err error) {
	for _, use := range s.free {
		if s.globals[use.Name] || p.predeclared.Has(use.Name) || intrinsics().Has(use.Name) {
			continue
		}
		value, err := r.lookup(use.Name)
		switch {
		case err != nil:
			return nil, err
		case value == nil:
			undefined = append(undefined, use)
		default:
			p.predeclared[use.Name] = value
		}
	}
	return undefined, nil
}

// check has the host judge the call sites, and then refuses the undefined names.
// One that heads a site which the host let pass is a server, whose call fails when it is reached.
func (r *run) check(p *program, s *survey, file *syntax.File, undefined []*syntax.Ident) error {
	sites, heads := r.callSites(p, s)
	if len(sites) > 0 {
		if d := script.Diagnose(r.host.Check(sites), script.ScriptError); d != nil {
			i := slices.IndexFunc(undefined, func(use *syntax.Ident) bool { return r.source.position(use.NamePos) == d.Position })
			if i >= 0 && d.Hint == "" {
				return d.WithHint(r.suggestName(undefined[i].Name, file))
			}
			return d
		}
	}
	for _, use := range undefined {
		if !heads[use] {
			return script.Errorf(script.ScriptError, "undefined: %s", use.Name).
				WithHint(r.suggestName(use.Name, file)).At(r.source.position(use.NamePos))
		}
		p.predeclared[use.Name] = &server{name: use.Name}
	}
	return nil
}

// prelude declares globals ahead of their first assignment. One that hides a predeclared name
// starts with that name's value, so that it can be read on any path that has not yet rebound it.
func (r *run) prelude(p *program, s *survey) ([]syntax.Stmt, error) {
	readEarly := map[string]bool{}
	for _, use := range s.free {
		readEarly[use.Name] = true
	}
	var prelude []syntax.Stmt
	var nowhere syntax.Position
	for _, name := range p.globals {
		value, err := r.lookup(name)
		if err != nil {
			return nil, err
		}
		declare := tree.Assign(tree.Name(name, nowhere), tree.Name(name, nowhere))
		if value != nil {
			p.predeclared[name] = value
			prelude = append(prelude, declare)
		} else if readEarly[name] {
			declare.RHS = tree.String("", nowhere)
			prelude = append(prelude, &syntax.IfStmt{Cond: tree.String("", nowhere), True: []syntax.Stmt{declare}})
		}
	}
	return prelude, nil
}
