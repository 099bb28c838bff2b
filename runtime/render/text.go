package render

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

// Clip cuts the middle out of text that is longer than limit, and says so. The end of a message often holds its cause.
func Clip(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	const noteBytes = 40
	kept := max(0, limit-noteBytes)
	head := Prefix(text, kept*2/3)
	tail := text[len(text)-kept/3:]
	for tail != "" && !utf8.RuneStart(tail[0]) {
		tail = tail[1:]
	}
	return fmt.Sprintf("%s… %d bytes left out …%s", head, len(text)-len(head)-len(tail), tail)
}

// Prefix returns at most n bytes from the start of text, ending with a whole character.
func Prefix(text string, n int) string {
	if len(text) <= n {
		return text
	}
	for n > 0 && !utf8.RuneStart(text[n]) {
		n--
	}
	return text[:n]
}

// Count words a number of things: "1 write", "3 writes".
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// sections joins the parts of a report that have something to say.
type sections []string

func (s *sections) add(text string) {
	if text != "" {
		*s = append(*s, text)
	}
}

func (s *sections) addTitled(title, body string) {
	if body != "" {
		s.add(title + ":\n" + body)
	}
}

func (s sections) String() string { return strings.Join(s, "\n") }
