package js

import (
	"errors"
	"math/big"
	"strings"

	"github.com/dop251/goja"
	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/file"
	"github.com/dop251/goja/parser"

	"codemode/runtime/script"
)

// A program is a compiled script. Its code evaluates to an async function, whose result is the script's.
type program struct {
	*translation
	code     *goja.Program
	sites    []script.CallSite
	warnings []string
	// body is kept for naming the expression behind an error.
	body        *ast.BlockStatement
	importPaths map[string][]string
	// layouts is nil if the script might ask too much of a [row]. literals has the layout of each literal that makes rows.
	layouts  *layout
	literals []*layout
}

// scriptName tells the script's stack frames from those of the polyfills.
const scriptName = "script"

func compile(req script.Request) (*program, error) {
	t, err := transpile(req.Source)
	if err != nil {
		return nil, err
	}
	tree, err := parser.ParseFile(nil, scriptName, t.code, 0, parser.WithDisableSourceMaps)
	if err != nil {
		return nil, t.engineSyntaxError(err)
	}
	wrapper := findWrapper(tree)
	if wrapper == nil {
		return nil, script.Errorf(script.Syntax, "the script closes a bracket that it did not open")
	}
	if block := finalObject(wrapper.Body); block != nil {
		return nil, script.Errorf(script.Syntax, "braces that begin a statement are a block, not an object").WithHint(objectHint).At(t.locate(block.Idx0()))
	}
	a := analyse(t, wrapper)
	p := &program{translation: t, body: wrapper.Body}
	if p.importPaths, err = a.resolveImports(req); err != nil {
		return nil, err
	}
	p.sites = a.callSites(req)
	p.warnings = append(a.returnResult(wrapper.Body), a.warnings...)
	placeReturns(wrapper.Body)
	mendHelpers(tree)
	if a.mendRegExps(wrapper.Body); a.fault != nil {
		return nil, a.fault
	}
	guardReads(wrapper.Body)
	if !t.mentions(beyondRows...) && !a.checksBrand {
		p.layouts = newLayoutTree()
		p.shareLayouts(wrapper.Body)
	}
	if p.code, err = goja.CompileAST(tree, false); err != nil {
		return nil, t.engineSyntaxError(err)
	}
	return p, nil
}

// findWrapper returns the function that holds the script. Only esbuild's helpers, all variables, may precede it.
func findWrapper(tree *ast.Program) *ast.FunctionLiteral {
	for i, statement := range tree.Body {
		if _, isHelper := statement.(*ast.VariableStatement); isHelper {
			continue
		}
		if last, ok := statement.(*ast.ExpressionStatement); ok && i == len(tree.Body)-1 {
			wrapper, _ := last.Expression.(*ast.FunctionLiteral)
			return wrapper
		}
		break
	}
	return nil
}

// engineSyntaxError reports what esbuild accepted and goja did not.
func (t *translation) engineSyntaxError(err error) *script.Diagnostic {
	if list, ok := errors.AsType[parser.ErrorList](err); ok && len(list) > 0 {
		return script.Errorf(script.Syntax, "%s", list[0].Message).At(t.locate(file.Idx(list[0].Offset + 1)))
	}
	if fault, ok := errors.AsType[*goja.CompilerSyntaxError](err); ok {
		return script.Errorf(script.Syntax, "%s", fault.Message).At(t.locate(file.Idx(fault.Offset + 1)))
	}
	return script.Diagnose(err, script.Syntax)
}

// restoreInteger makes a bigint of an integer literal beyond 2^53. esbuild has rounded it, so the digits come from the source.
func (a *analysis) restoreInteger(literal *ast.NumberLiteral) {
	switch value := literal.Value.(type) {
	case int64:
		if value < maxExactInteger {
			return
		}
	case float64:
		if value < maxExactInteger {
			return
		}
	default:
		return
	}
	offset, ok := a.sourceOffset(int(literal.Idx) - 1)
	if !ok {
		return
	}
	// esbuild marks a member of an enum, which it puts in the place of its name, with a comment.
	if strings.HasPrefix(a.code[int(literal.Idx)-1+len(literal.Literal):], " /* ") {
		a.refuse(script.Errorf(script.Syntax, "an enum cannot hold an integer beyond 2^53 exactly").WithHint("Use a const, or a string."), literal)
	}
	text := strings.TrimLeft(a.source[offset:], "+-( \t\r\n") // esbuild maps a signed number as one.
	text = text[:len(text)-len(strings.TrimLeft(text, "0123456789abcdefABCDEFxXoO_."))]
	if exact, ok := new(big.Int).SetString(text, 0); ok && exact.Cmp(big.NewInt(maxExactInteger)) > 0 {
		literal.Value = exact
	}
}
