// Package pylib gives Starlark the values of Python 3.11: its built-ins, methods, operators and everyday modules.
// Each gives Python's answer or an error; no argument is ignored.
package pylib

import (
	"maps"
	"math"
	"slices"
	"sync"

	"go.starlark.net/starlark"
	"go.starlark.net/starlarkstruct"
)

// The thread locals from which every clock reading and random value comes.
const (
	NowKey    = "pylib.now"    // a func() time.Time
	RandomKey = "pylib.random" // a *rand.Rand of math/rand/v2
)

// ActiveKey is the thread local that holds a func() *starlark.Thread, which gives the thread that is running now.
const ActiveKey = "pylib.active"

type (
	value   = starlark.Value
	thread  = starlark.Thread
	tuple   = starlark.Tuple
	str     = starlark.String
	members = starlark.StringDict
)

// Builtin returns Python's built-in of that name, or nil. It hides the one in [starlark.Universe].
func Builtin(name string) starlark.Value { return builtins()[name] }

// BuiltinNames lists the names that [Builtin] knows.
func BuiltinNames() []string { return builtins().Keys() }

var urlParse, osPath = module("urllib.parse", urlModule), module("os.path", pathModule)

var modules = map[string]func() value{
	"base64":       module("base64", base64Module),
	"collections":  module("collections", collectionsModule),
	"copy":         module("copy", copyModule),
	"datetime":     module("datetime", datetimeModule),
	"functools":    module("functools", functoolsModule),
	"hashlib":      module("hashlib", hashlibModule),
	"itertools":    module("itertools", itertoolsModule),
	"math":         module("math", mathModule),
	"operator":     module("operator", operatorModule),
	"random":       module("random", randomModule),
	"re":           module("re", reModule),
	"statistics":   module("statistics", statisticsModule),
	"string":       module("string", stringModule),
	"textwrap":     module("textwrap", textwrapModule),
	"uuid":         module("uuid", uuidModule),
	"zoneinfo":     module("zoneinfo", zoneinfoModule),
	"urllib":       module("urllib", func() members { return members{"parse": urlParse()} }),
	"urllib.parse": urlParse,
	"bisect":       module("bisect", bisectModule),
	"calendar":     module("calendar", calendarModule),
	"csv":          module("csv", csvModule),
	"decimal":      module("decimal", decimalModule),
	"difflib":      module("difflib", difflibModule),
	"hmac":         module("hmac", hmacModule),
	"sys":          module("sys", sysModule),
	"fnmatch":      module("fnmatch", fnmatchModule),
	"heapq":        module("heapq", heapqModule),
	"html":         module("html", htmlModule),
	"io":           module("io", ioModule),
	"unicodedata":  module("unicodedata", unicodedataModule),
	"os":           module("os", func() members { return members{"path": osPath(), "sep": str("/")} }),
	"os.path":      osPath,
}

// Console is sys.stdout and sys.stderr, which only print can write to.
var Console starlark.Value = object{"console"}

func sysModule() members {
	return members{"maxsize": starlark.MakeInt64(math.MaxInt64), "stdout": Console, "stderr": Console}
}

// module builds a module when it is first asked for.
func module(name string, build func() members) func() value {
	return sync.OnceValue(func() value { return &starlarkstruct.Module{Name: name, Members: build()} })
}

// Module returns a *starlarkstruct.Module by its full name, such as "urllib.parse", or nil.
func Module(name string) starlark.Value {
	if build := modules[name]; build != nil {
		return build()
	}
	return nil
}

// ModuleNames lists the names that [Module] knows.
func ModuleNames() []string { return slices.Sorted(maps.Keys(modules)) }
