package js

import (
	"regexp"
	"strings"
	"sync"

	"github.com/evanw/esbuild/pkg/api"

	"codemode/runtime/script"
)

// No module format allows both await and return at the top level, so a script becomes the body of a function.
const (
	wrapperHead = "(async function() {\n"
	wrapperTail = "\n})"
)

// defaultVariable holds a default export that has no name of its own.
// With an equals sign it is as long as the word default.
const defaultVariable = "$dflt$"

// lowered lists the syntax that goja lacks or gets wrong.
var lowered = map[string]bool{
	"async-generator": false, "optional-chain": false, "using": false, "decorators": false, "dynamic-import": false,
	"exponent-operator": false,
}

// A translation is a script as plain JavaScript.
type translation struct {
	sourceMap
	// defaultExport names the variable or function that was exported as the default.
	defaultExport string
	imports       []imported
}

// transpile strips a script's types. Every edit that it makes first keeps each token in its place.
func transpile(source string) (*translation, error) {
	t := &translation{source: source}
	body := []byte(source)
	start, end := script.Unwrap(string(body))
	blank(body[:start])
	blank(body[end:])
	for {
		result := t.transform(body)
		if len(result.Errors) == 0 {
			t.code, t.encoded = string(result.Code), result.Map
			return t, nil
		}
		fault := result.Errors[0]
		if fault.Location == nil {
			return nil, script.Errorf(script.Syntax, "%s", fault.Text)
		}
		offset := max(0, lineStarts(t.wrapped)[fault.Location.Line-1]+fault.Location.Column-len(wrapperHead))
		if mended := fault.Text == `Unexpected "export"` && t.blankExport(body[offset:]) || t.blankImport(body, offset); !mended {
			return nil, t.syntaxError(fault.Text, offset)
		}
	}
}

func (t *translation) transform(body []byte) api.TransformResult {
	options := api.TransformOptions{
		Loader: api.LoaderTS, Target: api.ESNext, Supported: lowered, LegalComments: api.LegalCommentsNone,
		Sourcemap: api.SourceMapExternal, SourcesContent: api.SourcesContentExclude,
	}
	if anchored := anchored(body); anchored != nil {
		t.wrapped = wrapperHead + string(anchored) + wrapperTail
		if result := api.Transform(t.wrapped, options); unanchor(result.Code) {
			return result
		}
	}
	t.wrapped = wrapperHead + string(body) + wrapperTail
	return api.Transform(t.wrapped, options)
}

func (t *translation) syntaxError(message string, offset int) *script.Diagnostic {
	if offset >= len(t.source) {
		end := len(strings.TrimRight(t.source, " \t\r\n"))
		return script.Errorf(script.Syntax, "Unexpected end of the script").At(t.positionOf(end)).
			WithHint("Look for a bracket, a quote or a comment that is not closed, or a } too many.")
	}
	diagnostic := script.Errorf(script.Syntax, "%s", message).At(t.positionOf(offset))
	line := t.source[strings.LastIndexByte(t.source[:offset], '\n')+1:]
	switch {
	case pythonLine().MatchString(t.source):
		diagnostic.Hint = pythonHint
	case fenceLine().MatchString(t.wrapped):
		diagnostic.Hint = fenceHint
	case namespaceLine().MatchString(line):
		diagnostic.Hint = namespaceHint
	case strings.HasPrefix(strings.TrimSpace(line), "import "):
		diagnostic.Hint = noModulesHint
	case message == `Expected ";" but found ":"` && strings.Contains("\n"+t.source[:offset], "\n{"):
		diagnostic.Hint = objectHint
	}
	return diagnostic
}

// blankExport turns the export statement that text begins with into a plain one, and reports whether it could.
func (t *translation) blankExport(text []byte) bool {
	patterns := exportPatterns()
	if match := patterns.namedDefault.FindSubmatchIndex(text); match != nil && string(text[match[4]:match[5]]) != "extends" {
		t.defaultExport = string(text[match[4]:match[5]])
		blank(text[:match[3]])
	} else if match := patterns.anyDefault.FindSubmatchIndex(text); match != nil {
		t.defaultExport = defaultVariable
		copy(text, "var   ")
		copy(text[match[2]:], defaultVariable+"=")
	} else if list := patterns.list.Find(text); list != nil {
		if match := patterns.listedDefault.FindSubmatch(list); match != nil {
			t.defaultExport = string(match[1])
		}
		blank(list)
	} else if patterns.declaration.Match(text) {
		copy(text, ";     ")
	} else {
		return false
	}
	return true
}

type exportSyntax struct {
	namedDefault, anyDefault, list, listedDefault, declaration *regexp.Regexp
}

func compileExportSyntax() exportSyntax {
	const name = `([\pL\pN_$]+)`
	return exportSyntax{
		namedDefault:  regexp.MustCompile(`^(export\s+default)\s+(?:(?:async\s+)?function[\s*]+|class\s+)` + name),
		anyDefault:    regexp.MustCompile(`^export\s+(default)\b`),
		list:          regexp.MustCompile(`^export\s*(?:type\s*)?\{[^}]*\}`),
		listedDefault: regexp.MustCompile(name + `\s+as\s+default\b`),
		declaration:   regexp.MustCompile(`^export\s+[a-z]`),
	}
}

var exportPatterns = sync.OnceValue(compileExportSyntax)

func blank(text []byte) {
	for i, c := range text {
		if c != '\n' {
			text[i] = ' '
		}
	}
}
