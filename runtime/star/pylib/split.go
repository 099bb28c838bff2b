package pylib

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

func isSpace(r rune) bool { return unicode.IsSpace(r) || '\x1c' <= r && r <= '\x1f' }

// split is also rsplit.
func split(c *call) value {
	s, limit, fromRight := c.self(), c.intOr(1, -1), c.name == "rsplit"
	if !c.has(0) {
		return texts(words(s, limit, fromRight))
	}
	separator := c.text(0)
	if !fromRight || separator == "" {
		return c.inherited("split", c.arg[0], integer(limit))
	}
	var parts []value
	for at := strings.LastIndex(s, separator); at >= 0 && len(parts) != limit; at = strings.LastIndex(s, separator) {
		parts, s = append(parts, str(s[at+len(separator):])), s[:at]
	}
	return list(reversed(append(parts, str(s))))
}

// words splits at white space. What lies beyond the limit stays as it is written.
func words(s string, limit int, fromRight bool) []string {
	all := strings.FieldsFunc(s, isSpace)
	if limit < 0 || limit >= len(all) {
		return all
	}
	if !fromRight {
		return append(all[:limit], s[distance(s, all[limit]):])
	}
	all = all[len(all)-limit-1:]
	all[0] = s[:int(distance(s, all[0]))+len(all[0])]
	return all
}

func splitLines(s string, keepEnds bool) (lines []string) {
	for s != "" {
		end := strings.IndexAny(s, "\n\r\v\f\x1c\x1d\x1e\u0085\u2028\u2029")
		if end < 0 {
			return append(lines, s)
		}
		_, size := utf8.DecodeRuneInString(s[end:])
		if strings.HasPrefix(s[end:], "\r\n") {
			size++
		}
		next := end + size
		if keepEnds {
			end = next
		}
		lines, s = append(lines, s[:end]), s[next:]
	}
	return lines
}
