package star

import (
	"slices"
	"strings"

	"go.starlark.net/starlarkstruct"

	"codemode/runtime/script"
	"codemode/runtime/star/pylib"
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
