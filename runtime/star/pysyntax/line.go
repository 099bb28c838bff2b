package pysyntax

import (
	"slices"
	"strings"
)

const (
	// JavaScriptHint is the hint for a script in the wrong language.
	JavaScriptHint = "This tool runs Starlark, which reads like Python. For JavaScript or TypeScript, use run_script."
	attemptHint    = "Starlark has no try. Use r = attempt(lambda: …), then read r.ok, r.value and r.error."
	waitHint       = "Calls wait by themselves: drop async and await, and overlap calls with parallel([lambda: …, …]). For JavaScript, use run_script."
)

// leftOut says what to write instead of a keyword or an operator.
var leftOut = map[string]string{
	"try": attemptHint, "except": attemptHint, "finally": attemptHint,
	"async": waitHint, "await": waitHint,
	"class": "Starlark has no classes. Use dicts, whose keys read as x.key, and functions.",
	"with":  "There are no files or context managers. Assign the value, and reach files through a server's tools.",
	"yield": "Append to a list and return it, or return a generator expression.",
	"@":     "Starlark has no decorators. Write f = decorator(f) after the def.",
	"===":   JavaScriptHint, "!==": JavaScriptHint, "=>": JavaScriptHint, "&&": JavaScriptHint, "||": JavaScriptHint, "!": JavaScriptHint,
}

// A block is a run of lines with the same indentation.
type block struct {
	width int
	// afterLoop tells whether its latest statement is a loop, to which an else would belong.
	afterLoop bool
}

func respellLines(lines []line) []line {
	var blocks []block
	opens := true
	for i := range lines {
		l := &lines[i]
		head := l.tokens[0]
		refuseForeign(l.tokens)
		switch {
		case opens && len(blocks) > 0 && l.depth <= blocks[len(blocks)-1].width:
			refuse(head.at, "expected an indented block", "")
		case opens:
			blocks = append(blocks, block{width: l.depth})
		}
		for len(blocks) > 1 && l.depth < blocks[len(blocks)-1].width {
			blocks = blocks[:len(blocks)-1]
		}
		current := &blocks[len(blocks)-1]
		if l.depth != current.width {
			refuse(head.at, "the indentation matches no enclosing block", "")
		}
		opens = l.tokens[len(l.tokens)-1].is(":")
		if head.is("else") && current.afterLoop {
			l.tokens = append([]*token{op("if", head.at), standIn(markElse, head.at)}, l.tokens[1:]...)
		}
		current.afterLoop = head.is("for", "while")
		l.depth, l.tokens = len(blocks)-1, respellLine(l.tokens)
	}
	return lines
}

// refuseForeign knows the statements of other languages that begin with what Starlark takes for a name.
func refuseForeign(tokens []*token) {
	head, last := tokens[0], tokens[len(tokens)-1]
	switch {
	case head.is("//", "/"),
		len(tokens) > 1 && (tokens[1].kind == name || tokens[1].text == "{") && slices.Contains([]string{"const", "let", "var", "function", "export", "interface"}, head.text),
		head.is("if", "for", "while", "try") && last.text == "{" && !has(tokens, ":"):
		refuse(head.at, "this looks like JavaScript", JavaScriptHint)
	case head.text == "match" && last.is(":"):
		refuse(head.at, "match is not available", "Use if and elif.")
	}
}

func respellLine(tokens []*token) (out []*token) {
	if tokens[0].is("if", "elif", "else", "for", "while", "def") {
		colon := find(tokens, ":")
		header := tokens[:colon]
		if tokens[0].is("def") && colon > 2 && header[2].kind == group {
			out = append(respell(header[:2]), parameters(header[2]))
			out = append(out, respell(header[3:max(3, find(header, "->"))])...)
		} else {
			out = respell(header)
		}
		if colon == len(tokens) {
			return out
		}
		out, tokens = append(out, tokens[colon]), tokens[colon+1:]
	}
	for _, statement := range split(tokens, ";") {
		if len(statement) > 0 {
			if len(out) > 0 && !out[len(out)-1].is(":") {
				out = append(out, op(";", statement[0].at))
			}
			out = append(out, respellStatement(statement)...)
		}
	}
	return out
}

// parameters drops the annotations from those of a def.
func parameters(list *token) *token {
	var kept []*token
	for _, p := range split(list.inner, ",") {
		if len(p) == 0 || p[0].is("/") {
			continue
		}
		equals := find(p, "=")
		kept = append(kept, p[:find(p[:equals], ":")]...)
		kept = append(append(kept, p[equals:]...), op(",", p[0].at))
	}
	list.inner = respellItems(kept, true)
	return list
}

func respellStatement(tokens []*token) []*token {
	head, rest := tokens[0], tokens[1:]
	switch {
	case head.is("import", "from"):
		return respellImport(tokens)
	case head.is("raise"):
		return call(Raise, head.at, respell(rest[:find(rest, "from")])...)
	case head.is("del"):
		return call(Delete, head.at, respell(rest)...)
	case head.is("assert", "global", "nonlocal"):
		return call("$"+head.text, head.at, respell(rest)...)
	case head.is("...") && len(rest) == 0:
		return []*token{op("pass", head.at)}
	}
	if colon, equals := find(tokens, ":"), find(tokens, "="); colon < equals && isPath(tokens[:colon]) && isAnnotation(tokens[colon+1:equals]) {
		if equals == len(tokens) {
			return []*token{op("pass", head.at)}
		}
		tokens = slices.Concat(tokens[:colon], tokens[equals:])
	}
	if i := find(tokens, "**="); i < len(tokens) {
		tokens[i].text, tokens[i].means = "*=", "**"
	}
	sides := split(tokens, "=")
	value := respellList(sides[len(sides)-1])
	if len(sides) == 1 {
		return value
	}
	equals := tokens[len(sides[0])]
	if slices.ContainsFunc(sides, func(side []*token) bool { return len(side) == 0 }) {
		refuse(equals.at, "= needs a target before it and a value after it", "")
	}
	if len(sides) == 2 {
		return slices.Concat(respellList(sides[0]), []*token{equals}, value)
	}
	var targets []*token
	for _, side := range sides[:len(sides)-1] {
		targets = append(targets, bracket("(", head.at, respellList(side)...), op(",", head.at))
	}
	return slices.Concat(call(markChain, head.at, targets...), []*token{equals}, value)
}

// isPath reports whether tokens read as a.b[c] does. Anything else before a colon has lost its if or its def,
// and what follows must not be dropped as an annotation.
func isPath(tokens []*token) bool {
	for i, t := range tokens {
		if wantsName := i == 0 || tokens[i-1].is("."); wantsName != (t.kind == name) || !wantsName && !t.is(".") && t.text != "[" {
			return false
		}
	}
	return len(tokens) > 0 && !tokens[len(tokens)-1].is(".")
}

func isAnnotation(tokens []*token) bool {
	return !slices.ContainsFunc(split(tokens, "|"), func(part []*token) bool {
		return !isPath(part) && (len(part) != 1 || part[0].kind != text && part[0].kind != group)
	})
}

// respellList gives a bare tuple the brackets that a trailing comma needs.
func respellList(tokens []*token) []*token {
	out := respell(tokens)
	if has(out, ",") && !has(tokens, ",") {
		refuse(tokens[find(tokens, "*")].at, "a starred value must be in a list or a tuple", "")
	}
	if len(out) == 0 || !out[len(out)-1].is(",") {
		return out
	}
	if out[0].is("return") {
		return []*token{out[0], bracket("(", out[0].at, out[1:]...)}
	}
	return []*token{bracket("(", out[0].at, out...)}
}

// annotationModules hold nothing that a script needs once its annotations are gone.
var annotationModules = []string{"typing", "typing_extensions", "__future__", "collections.abc"}

// respellImport assigns the names that an import binds. A module is predeclared under its own name, so that needs none.
func respellImport(tokens []*token) []*token {
	at, keyword := tokens[0].at, find(tokens, "import")
	if keyword >= len(tokens)-1 {
		refuse(at, "an import needs a name", "Write import module, or from module import name.")
	}
	items := tokens[keyword+1:]
	if items[0].text == "(" {
		items = items[0].inner
	}
	out := []*token{op("pass", at)}
	for _, item := range split(items, ",") {
		if len(item) == 0 {
			continue
		}
		if has(item, "from") {
			refuse(at, "this looks like JavaScript", JavaScriptHint)
		}
		as := find(item, "as")
		path, target, member := item[:as], item[min(as+1, len(item)):], []*token(nil)
		if keyword > 0 {
			path, member, target = tokens[1:keyword], append([]*token{op(".", at)}, path...), item[len(item)-1:]
		}
		var module strings.Builder
		for _, t := range path {
			module.WriteString(t.text)
		}
		if slices.Contains(annotationModules, module.String()) {
			continue
		}
		if item[0].is("*") {
			refuse(item[0].at, "import * is not available", "Name what you import.")
		}
		if out = append(out, op(";", at)); len(target) > 0 {
			out = append(append(out, respell(target)...), op("=", at))
		}
		out = slices.Concat(out, call(Import, at, quoted(module.String(), at)), respell(member))
	}
	return out
}
