package star

import (
	"errors"
	"slices"
	"strings"

	"go.starlark.net/starlark"
	"go.starlark.net/starlarkstruct"
	"go.starlark.net/syntax"

	"codemode/runtime/script"
	"codemode/runtime/star/pylib"
	"codemode/runtime/star/pysyntax"
	"codemode/runtime/star/tree"
)

// errReturned unwinds the script after a top-level return.
var errReturned = errors.New("the script returned")

// captureResult turns top-level returns and the final expression into calls that record their values.
// It reports whether the final expression is a call of a tool or a method.
func captureResult(file *syntax.File) (endsInCall bool) {
	if n := len(file.Stmts); n > 0 {
		if last, ok := file.Stmts[n-1].(*syntax.ExprStmt); ok {
			if call, ok := last.X.(*syntax.CallExpr); ok {
				_, plain := call.Fn.(*syntax.Ident)
				endsInCall = !plain
			}
			last.X = tree.Call(lastName, syntax.Start(last), last.X)
		}
	}
	captureReturns(file.Stmts)
	return endsInCall
}

// enterMain makes the body of a final if __name__ == "__main__" the end of the script,
// so that it gives the script its value. A script with no value of its own calls a main that nothing mentions.
func enterMain(file *syntax.File) {
	if n := len(file.Stmts); n > 0 {
		if guard, ok := file.Stmts[n-1].(*syntax.IfStmt); ok && isMainGuard(guard.Cond) {
			file.Stmts = append(file.Stmts[:n-1], guard.True...)
		}
	}
	var main *syntax.DefStmt
	for _, stmt := range file.Stmts {
		switch stmt := stmt.(type) {
		case *syntax.DefStmt:
			if stmt.Name.Name == "main" {
				main = stmt
			}
		case *syntax.AssignStmt:
			if tree.IsName(stmt.LHS, "result") {
				return
			}
		}
	}
	if main == nil || mentions(file, "main") > 1 {
		return
	}
	call := tree.Call("main", main.Name.NamePos)
	if len(main.Params) == 1 && tree.IsName(main.Params[0], "params") {
		call.Args = tree.Names([]string{"params"}, call.Lparen)
	}
	if _, hasValue := file.Stmts[len(file.Stmts)-1].(*syntax.ExprStmt); !hasValue {
		file.Stmts = append(file.Stmts, &syntax.ExprStmt{X: call})
	}
}

func isMainGuard(cond syntax.Expr) bool {
	test, ok := cond.(*syntax.BinaryExpr)
	if !ok || test.Op != syntax.EQL || !tree.IsName(test.X, "__name__") {
		return false
	}
	name, _ := stringLiteral(test.Y)
	return name == mainModule
}

func captureReturns(block []syntax.Stmt) {
	for i, stmt := range block {
		switch stmt := stmt.(type) {
		case *syntax.ReturnStmt:
			call := tree.Call(returnName, stmt.Return)
			if stmt.Result != nil {
				call.Args = []syntax.Expr{stmt.Result}
			}
			block[i] = &syntax.ExprStmt{X: call}
		case *syntax.IfStmt:
			captureReturns(stmt.True)
			captureReturns(stmt.False)
		case *syntax.ForStmt:
			captureReturns(stmt.Body)
		case *syntax.WhileStmt:
			captureReturns(stmt.Body)
		}
	}
}

func recordReturn(b *branch, args starlark.Tuple, _ []starlark.Tuple) (starlark.Value, error) {
	b.run.returned = starlark.None
	if len(args) > 0 {
		b.run.returned = args[0]
	}
	return nil, errReturned
}

func recordLast(b *branch, args starlark.Tuple, _ []starlark.Tuple) (starlark.Value, error) {
	b.run.last = args[0]
	return starlark.None, nil
}

// result picks the script's value: what it returned, else result, else its last expression, else its globals.
func (r *run) result(p *program, globals starlark.StringDict) (script.Result, error) {
	for name, value := range globals {
		globals[name] = pylib.Variable(value)
	}
	e := encoder{root: "result", lossy: true}
	value := r.last
	switch named := globals["result"]; {
	case r.returned != nil:
		value = r.returned
	case named != nil:
		value = named
		if r.last != nil && r.last != starlark.None && !p.endsInCall {
			if same, err := starlark.Equal(named, r.last); err == nil && !same {
				e.warnings = []string{"the value is the variable result, not the last expression; use return to give another"}
			}
		}
	case value == nil:
		value = p.dataGlobals(globals)
		if slices.ContainsFunc(p.globals, func(name string) bool { return globals[name] != nil && globals[name].Type() == "function" }) && value == starlark.None {
			e.warnings = []string{"the script has no value; end it with a call of the function that gives one"}
		}
	}
	encoded, err := e.encode(value)
	if err != nil {
		return script.Result{}, script.Diagnose(err, script.ScriptError)
	}
	return script.Result{Value: encoded, Warnings: e.warnings}, nil
}

// dataGlobals is a dict of the public globals that hold data, or None when there are none.
func (p *program) dataGlobals(globals starlark.StringDict) starlark.Value {
	var fields []field
	for _, name := range p.globals {
		switch value := globals[name].(type) {
		case nil, starlark.Callable, *starlarkstruct.Module, *server, serverSet:
		default:
			if !strings.HasPrefix(name, "_") && !pysyntax.Hidden(name) {
				fields = append(fields, field{name, value})
			}
		}
	}
	if len(fields) == 0 {
		return starlark.None
	}
	return dictOf(fields...)
}
