package star

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"go.starlark.net/starlark"
	"go.starlark.net/starlarkstruct"
	"go.starlark.net/syntax"

	"codemode/runtime/script"
	"codemode/runtime/star/pylib"
	"codemode/runtime/star/pysyntax"
	"codemode/typesgen/ident"
)

// substitutes says what to use for each group of modules that are absent, or there only in part.
var substitutes = map[string]string{
	"os pathlib shutil glob tempfile io":           "Files are reached through a server's tools. os.path and fnmatch work on their names, and io.StringIO on text.",
	"sys argparse":                                 "Take input from params, print to log, and end with return or raise.",
	"requests httpx aiohttp http socket urllib":    "The network is reached through a server's tools; search_tools(\"fetch a URL\") finds one.",
	"subprocess shlex":                             "Programs are run through a server's tools.",
	"pandas numpy scipy polars sqlite3":            "Use lists of dicts, with csv, collections, itertools and statistics.",
	"dataclasses enum pydantic attrs types abc":    "Use dicts, whose keys read as x.key, or collections.namedtuple.",
	"asyncio concurrent threading multiprocessing": "Calls wait by themselves, and parallel([lambda: …, …]) overlaps them.",
	"dateutil pytz arrow pendulum":                 "Use datetime.fromisoformat or strptime, with zoneinfo and calendar.",
	"logging pprint warnings traceback":            "Use print, with json.dumps(x, indent=2) for a layout.",
	"email":                                        "Use re, or str.partition, on addresses and headers.",
	"time":                                         "Use datetime: its strftime, strptime, fromtimestamp and timestamp.",
	"ast yaml tomllib":                             "Use json.loads, or re.",
	"fractions":                                    "Use decimal.",
	"bs4 lxml xml":                                 "Use re and html.unescape.",
}

func substitute(module string) string {
	head, _, _ := strings.Cut(module, ".")
	for group, hint := range substitutes {
		if slices.Contains(strings.Fields(group), head) {
			return hint
		}
	}
	return ""
}

func absentModuleHint(name string) string {
	known := append(pylib.ModuleNames(), "json", "time")
	for _, row := range script.Builtins {
		if head, _, inModule := strings.Cut(string(row.Name), "."); inModule {
			known = append(known, ident.Snake(head))
		}
	}
	slices.Sort(known)
	known = slices.Compact(known)
	advice := substitute(name)
	if advice == "" {
		advice = ident.DidYouMean(name, known)
	}
	return strings.TrimSpace(advice + " The modules are " + strings.Join(known, ", ") + ".")
}

func missingMember(module *starlarkstruct.Module, name string) error {
	names := module.Members.Keys()
	return script.Errorf(script.ScriptError, "module %s has no member %s; it has %s", module.Name, name, strings.Join(names, ", ")).
		WithHint(strings.TrimSpace(ident.DidYouMean(name, names) + " " + substitute(module.Name)))
}

const (
	keysListed   = 20
	keysCompared = 200
)

func missingKey(dict *starlark.Dict, key starlark.Value) error {
	var listed, names []string
	for other := range dict.Entries() {
		if len(listed) < keysListed {
			listed = append(listed, brief(other))
		}
		name, _ := starlark.AsString(other)
		if names = append(names, name); len(names) == keysCompared {
			break
		}
	}
	contents := "its keys are " + strings.Join(listed, ", ")
	if dict.Len() == 0 {
		contents = "it is empty"
	} else if more := dict.Len() - len(listed); more > 0 {
		contents += fmt.Sprintf(" and %d more", more)
	}
	name, _ := starlark.AsString(key)
	hint := ident.DidYouMean(name, names)
	if hint == "" {
		hint = fmt.Sprintf("Use .get(%s) for a key that may be absent.", brief(key))
	}
	return script.Errorf(script.ScriptError, "dict has no key %s; %s", brief(key), contents).WithHint(hint)
}

// brief is a key as the script would write it, cut to a length that suits a message.
func brief(key starlark.Value) string { return fmt.Sprintf("%.60s", key.String()) }

// foreignNames gives the Starlark for the constants of JSON and JavaScript.
var foreignNames = map[string]string{"null": "None", "undefined": "None", "true": "True", "false": "False"}

// absentNames says what to use instead of a name that another language has.
var absentNames = map[string]string{
	"console": pysyntax.JavaScriptHint, "JSON": pysyntax.JavaScriptHint, "Math": pysyntax.JavaScriptHint, "Object": pysyntax.JavaScriptHint,
	"open": "There are no files. Use a server's tools.", "input": "Inputs arrive in params.",
	"exit": "Use return, which ends the script at the top level too.", "load": "Modules and servers are there without load.",
	"id": "There is no id(). Tell values apart by a key, by their index or with is.", "slice": "Write x[start:stop].",
	"Mapping": "Test for dict.", "Sequence": "Test for (list, tuple).", "Iterable": "Test for (list, tuple, set, dict).",
	"eval": "Use json.loads for data.",
}

func (r *run) suggestName(name string, file *syntax.File) string {
	if native, ok := foreignNames[name]; ok {
		return "Did you mean " + native + "?"
	}
	if hint, ok := absentNames[name]; ok {
		return hint
	}
	names := map[string]bool{}
	syntax.Walk(file, func(node syntax.Node) bool {
		if use, ok := node.(*syntax.Ident); ok && use.Binding != nil && !isFree(use) && use.Name != name && !pysyntax.Hidden(use.Name) {
			names[use.Name] = true
		}
		return true
	})
	for _, known := range r.predeclaredNames() {
		names[known] = true
	}
	return ident.DidYouMean(name, slices.Sorted(maps.Keys(names)))
}
