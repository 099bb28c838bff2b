package star

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"go.starlark.net/syntax"

	"codemode/runtime/script"
)

// A source is the text that the parser reads, and the way back to what the author wrote.
type source struct {
	text string
}

// prepare makes every change to a script that comes before parsing.
func prepare(written string) source {
	return source{text: stripFence(strings.TrimPrefix(written, "\ufeff"))}
}

// position maps a place in the prepared text to the author's. No step of prepare moves any code.
func (source) position(pos syntax.Position) script.Position {
	return script.Position{Line: int(pos.Line), Column: int(pos.Col)}
}

// endOfLine is the place just after the last character of a line.
func (s source) endOfLine(number int32) syntax.Position {
	pos := syntax.Position{Line: 0, Col: 1}
	for line := range strings.Lines(s.text) {
		pos.Line++
		pos.Col = int32(utf8.RuneCountInString(strings.TrimRight(line, "\r\n"))) + 1
		if pos.Line == number {
			break
		}
	}
	return pos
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
