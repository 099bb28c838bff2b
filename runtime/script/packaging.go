package script

import "strings"

// Unwrap returns the span of a source that is code. Around it may be a byte order mark, a #! line or a Markdown fence.
func Unwrap(source string) (start, end int) {
	text := strings.TrimLeft(source, "\ufeff \t\r\n")
	start, end = len(source)-len(text), len(source)
	firstLine, rest, _ := strings.Cut(text, "\n")
	switch {
	case strings.HasPrefix(text, "#!"):
		return start + len(firstLine), end
	case !strings.HasPrefix(text, "```") && !strings.HasPrefix(text, "~~~"):
		return end - len(strings.TrimPrefix(source, "\ufeff")), end
	}
	fence := text[:len(text)-len(strings.TrimLeft(text, text[:1]))]
	if rest == "" {
		firstLine = fence
	}
	start += len(firstLine)
	if inside, closed := strings.CutSuffix(strings.TrimRight(source[start:], " \t\r\n"), fence); closed {
		end = start + len(inside)
	}
	return start, end
}
