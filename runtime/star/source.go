package star

import (
	"strings"

	"go.starlark.net/syntax"

	"codemode/runtime/script"
	"codemode/runtime/star/pysyntax"
)

// A source is a parsed script, and the way back to what the author wrote.
type source struct{ *pysyntax.Script }

func parse(written string) (source, error) {
	start, end := script.Unwrap(written)
	// The lines before the code are kept, so that the others keep their numbers.
	parsed, err := pysyntax.Parse(dialect, strings.Repeat("\n", strings.Count(written[:start], "\n"))+written[start:end])
	return source{parsed}, err
}

// position maps a place in the tree to the author's.
func (s source) position(pos syntax.Position) script.Position { return positionOf(s.Place(pos)) }

func positionOf(place pysyntax.Place) script.Position {
	return script.Position{Line: place.Line, Column: place.Column}
}
