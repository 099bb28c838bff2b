package script

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// Unwrap returns the span of a source that is code. Around it may be a byte order mark, a #! line,
// or a Markdown fence, with or without prose.
func Unwrap(source string) (start, end int) {
	if start, end, ok := amidProse(source); ok {
		return start, end
	}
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

// amidProse finds the inside of a source's only fence, unless something around it could be code.
func amidProse(source string) (start, end int, ok bool) {
	const fence = "\n```"
	parts := strings.SplitN("\n"+source, fence, 4)
	if len(parts) != 3 || !isProse(parts[0]) || !isProse(parts[2]) {
		return 0, 0, false
	}
	language, inside, ok := strings.Cut(parts[1], "\n")
	start = len(parts[0]) + len(fence) + len(language)
	return start, start + len(inside), ok
}

// signOfCode matches a code span, which prose may have, or else a call, an assignment, or what opens a block, a string or a comment.
var signOfCode = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("`[^`\n]+`|(\\w\\(|[={`]|\"\"\"|'''|/\\*)") })

func isProse(text string) bool {
	return !slices.ContainsFunc(signOfCode().FindAllStringSubmatch(text, -1), func(match []string) bool { return match[1] != "" })
}
