package star

import (
	"strings"
	"unicode"

	"go.starlark.net/syntax"

	"codemode/runtime/script"
	"codemode/runtime/star/pysyntax"
)

// A source is a parsed script, and the way back to what the author wrote.
type source struct{ *pysyntax.Script }

func parse(written string) (source, error) {
	parsed, err := pysyntax.Parse(dialect, stripFence(strings.TrimPrefix(written, "\ufeff")))
	return source{parsed}, err
}

// position maps a place in the tree to the author's.
func (s source) position(pos syntax.Position) script.Position { return positionOf(s.Place(pos)) }

func positionOf(place pysyntax.Place) script.Position {
	return script.Position{Line: place.Line, Column: place.Column}
}

// stripFence removes a Markdown code fence, and keeps its lines so that the others keep their numbers.
func stripFence(text string) string {
	fenced := strings.TrimLeftFunc(text, unicode.IsSpace)
	if !strings.HasPrefix(fenced, "```") {
		return text
	}
	_, body, ok := strings.Cut(fenced, "\n")
	if !ok {
		return text
	}
	skipped := strings.Count(text[:len(text)-len(body)], "\n")
	return strings.Repeat("\n", skipped) + strings.TrimRight(strings.TrimRightFunc(body, unicode.IsSpace), "`")
}
