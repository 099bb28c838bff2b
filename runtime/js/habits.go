package js

import (
	"regexp"
	"sync"
)

const (
	noModulesHint = "Scripts load no modules. Each server is already a global: await server.tool({…})."
	pythonHint    = "This looks like Python. Write TypeScript here, or run it as Starlark with eval_starlark."
	fenceHint     = "Send the code alone, with no Markdown around it. In a template literal, write each backtick as \\`."
	namespaceHint = "A script is the body of a function, so it can have no namespace. Use an object."
)

// absentGlobalHint says what to use instead of a global from another runtime or language.
// Such a name stays undefined, so that typeof tells the truth and a server can have it.
func absentGlobalHint(name string) string {
	switch name {
	case "fetch", "XMLHttpRequest", "WebSocket", "Request", "Response", "Headers", "axios":
		return "Scripts have no network. Call a server's tool instead; searchTools(\"fetch a URL\") finds one."
	case "process", "Deno", "Bun", "fs", "__dirname", "__filename":
		return "Scripts have no process, environment or files. Take input from params, print with console.log, end with return, and reach files through a server's tools."
	case "window", "document", "navigator", "localStorage", "DOMParser":
		return "Scripts do not run in a browser. Reach a page through a server's tools, and keep data between runs with stash.set."
	case "Temporal", "moment", "dayjs", "luxon", "DateTime", "dateFns":
		return "Use Date, and Intl.DateTimeFormat with a timeZone for other zones."
	case "_", "lodash":
		return "Scripts load no libraries. Use the methods of arrays, Object.groupBy, Set and structuredClone."
	case "Decimal", "Big", "BigNumber":
		return "Scripts load no libraries. Count in whole cents or with BigInt, or use the decimal module of eval_starlark."
	case "Papa":
		return "Use csv.parse and csv.stringify."
	case "Blob", "File", "FileReader", "FormData", "ReadableStream", "WritableStream", "TransformStream", "CompressionStream", "DecompressionStream":
		return "Scripts have no files or streams. Hold the data in a string or a Buffer, and pass it to a server's tool."
	case "Worker", "SharedArrayBuffer", "Atomics", "WebAssembly":
		return "A script is JavaScript on one thread. Overlap tool calls with Promise.all."
	case "module", "exports":
		return "A script is not a module. Give its result with return."
	case "print", "len", "range", "sorted", "True", "False", "None":
		return pythonHint
	}
	return ""
}

// pythonLine matches a line that only Python would have.
var pythonLine = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)^\s*(?:(?:def|elif|if|for|while|with|except) [^{;]*:\s*$|try:|# |from [\w.]+ import |import \w+\s*$)` +
		`|\bf"[^"]*\{|\blambda \w+:|[\])\w] for \w+(?:, \w+)? in \w`)
})

var (
	fenceLine     = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("(?m)^\\s*```") })
	namespaceLine = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\s*(?:export |declare )?namespace \w`) })
)
