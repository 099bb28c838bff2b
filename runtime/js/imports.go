package js

import (
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/dop251/goja"

	"codemode/runtime/script"
)

// An imported is a name that an import statement binds. Nothing is loaded: it can only stand for something that is here anyway.
type imported struct {
	// name is empty for the whole module, and local for an import that binds nothing.
	module, name, local string
	offset              int
}

var importStatement = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^import\b\s*(?:([\w$\s,*]*)(?:\{([^}]*)\})?\s*from\s*)?["']([^"'\n]+)["']`)
})

// blankImport takes out the import statement that esbuild stumbled on at an offset, and reports whether there was one.
func (t *translation) blankImport(body []byte, offset int) bool {
	start := strings.LastIndex(string(body[:min(len(body), offset+len("import"))]), "import")
	if start < 0 {
		return false
	}
	match := importStatement().FindStringSubmatch(string(body[start:]))
	if match == nil || start+len(match[0]) <= offset {
		return false
	}
	blank(body[start : start+len(match[0])])
	body[start] = ';'
	if strings.TrimSpace(match[1]+match[2]) == "" {
		t.imports = append(t.imports, imported{module: match[3], offset: start})
	}
	for group, clauses := range match[1:3] {
		for clause := range strings.SplitSeq(clauses, ",") {
			if words := strings.Fields(clause); len(words) > 0 && words[0] != "type" {
				binding := imported{module: match[3], local: words[len(words)-1], offset: start}
				if inBraces := group == 1; inBraces && words[0] != "default" {
					binding.name = words[0]
				}
				t.imports = append(t.imports, binding)
			}
		}
	}
	return true
}

// resolveImport returns the path from the global object to what an import means, or nil.
func resolveImport(req script.Request, module, name string) []string {
	var found []string
	base := strings.TrimSuffix(module, path.Ext(module))
	base = path.Base(strings.TrimSuffix(base, "/index"))
	switch bare := strings.TrimPrefix(module, "node:"); {
	case bare == "timers/promises":
		found = []string{timersIntrinsic}
	case bare == "crypto":
		found = []string{"crypto"}
	case slices.Contains([]string{"buffer", "url", "util", "timers", "perf_hooks"}, bare):
		if name != "" && lazyGlobals[name] == nil {
			return nil
		}
		found = []string{"globalThis"}
	case bare != module || slices.Contains([]string{"fs", "os", "path", "http", "https"}, module):
		return nil // Node's own module is meant, whatever the servers are called.
	case name != "" && req.NamesServer(name) && !req.NamesServer(base):
		found = []string{"servers"}
	case name == "servers" || name == "params" || len(builtinsUnder(name)) > 0 && !req.NamesServer(base):
		found = []string{"globalThis"}
	case req.NamesServer(base):
		if req.NamesServer(name) && strings.EqualFold(name, base) {
			name = ""
		}
		found = []string{"servers", base}
	default:
		return nil
	}
	if name != "" {
		found = append(found, name)
	}
	return found
}

// resolveImports maps the imported names that the script uses to their paths. The others are types, or idle.
func (a *analysis) resolveImports(req script.Request) (map[string][]string, error) {
	paths := map[string][]string{}
	for _, binding := range a.imports {
		if binding.local != "" && !a.free[binding.local] {
			continue
		}
		found := resolveImport(req, binding.module, binding.name)
		if found == nil {
			what := strconv.Quote(binding.module)
			if resolveImport(req, binding.module, "") != nil {
				what = binding.name + " from " + what
			}
			return nil, script.Errorf(script.Syntax, "cannot import %s", what).At(a.positionOf(binding.offset)).WithHint(noModulesHint)
		}
		if sameServer := len(found) == 2 && found[0] == "servers" && found[1] == binding.local; !sameServer && binding.local != "" {
			paths[binding.local], a.assigned[binding.local] = found, true
		}
	}
	return paths, nil
}

func (r *run) bindImports() {
	values := map[string]goja.Value{}
	for local, path := range r.program.importPaths {
		last := len(path) - 1
		if values[local] = r.standard(path[:last]...).Get(path[last]); values[local] == nil {
			panic(script.Errorf(script.ScriptError, "cannot import %s: scripts do not have it", path[last]).WithHint(noModulesHint))
		}
	}
	for local, value := range values {
		defineHidden(r.vm.GlobalObject(), local, value)
	}
}

// require is also what import() becomes.
func (r *run) require(call goja.FunctionCall) goja.Value {
	if path := resolveImport(r.req, call.Argument(0).String(), ""); path != nil {
		return r.standard(path...)
	}
	panic(r.newError("Error", "cannot load the module. "+noModulesHint))
}
