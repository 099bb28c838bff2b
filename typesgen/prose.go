package typesgen

import (
	"cmp"
	"math"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"codemode/typesgen/rawjson"
)

const (
	ellipsis = "…"

	shortestSentence = 16 // a full stop before this ends a label, not a description
	longestSentence  = 200
	longestFact      = 80
	longestBorrowed  = 2000 // of a definition's description, which every use of it repeats
	briefPreamble    = 600  // of a server's instructions
)

// A note is what a comment says about a value.
type note struct {
	text  string
	facts string // what a caller must know and the type cannot say: the default, bounds, a format
}

// describe gathers the note for a schema, looking through references, lists and "or null" for what it lacks.
func (d *document) describe(n *node) note {
	doc := note{description(n), facts(n)}
	for range 3 {
		if n = cmp.Or(d.target(n), soleBranch(n.list("anyOf")), soleBranch(n.list("oneOf")), soleBranch(n.list("allOf"))); n == nil {
			break
		}
		doc.text = cmp.Or(doc.text, clip(description(n), longestBorrowed))
		if inner := facts(n); inner != "" && !strings.Contains(doc.facts, inner) {
			doc.facts = strings.TrimPrefix(doc.facts+", "+inner, ", ")
		}
	}
	return doc
}

func description(n *node) string {
	return cmp.Or(n.text("description"), n.get("items").text("description"))
}

// soleBranch returns the one branch that is not for null, if there is just one.
func soleBranch(branches []*node) *node {
	var sole *node
	for _, branch := range branches {
		if branch.text("type") == "null" {
			continue
		}
		if sole != nil {
			return nil
		}
		sole = branch
	}
	return sole
}

func facts(n *node) string {
	var list []string
	if n.get("deprecated").is(gjson.True) {
		list = append(list, "deprecated")
	}
	if format := n.text("format"); format != "" {
		list = append(list, clip(format, longestFact))
	}
	if pattern := n.text("pattern"); pattern != "" && len(pattern) <= longestFact && len(list) == 0 {
		list = append(list, "matches "+pattern)
	}
	for _, bound := range [][2]string{
		{"minimum", "min "}, {"exclusiveMinimum", "> "}, {"maximum", "max "}, {"exclusiveMaximum", "< "},
		{"maxLength", "max length "}, {"maxItems", "max items "},
	} {
		// Schema generators spell out the range of a safe integer, which tells nobody anything.
		if value := n.get(bound[0]); value.is(gjson.Number) && math.Abs(value.Num) < 1<<53-1 {
			list = append(list, bound[1]+clip(value.Raw, longestFact))
		}
	}
	if value := n.get("default"); value != nil && value.Type != gjson.Null {
		list = append(list, "default "+clip(value.Raw, longestFact))
	}
	return strings.Join(list, ", ")
}

// words gives the note at a level of detail.
func (n note) words(d Detail) string {
	text := strings.TrimSpace(n.text)
	switch d {
	case Bare:
		return ""
	case Brief:
		text = firstSentence(text)
	}
	if n.facts == "" {
		return text
	}
	return strings.TrimSpace(text + " (" + n.facts + ")")
}

// firstSentence returns the opening of text on one line.
func firstSentence(text string) string {
	for i := shortestSentence; i < min(len(text)-1, 2*longestSentence); i++ {
		if endsSentence(text[:i+1], text[i+1:]) {
			text = text[:i+1]
			break
		}
	}
	return clip(strings.Join(strings.Fields(text), " "), longestSentence)
}

func endsSentence(before, after string) bool {
	if after[0] != ' ' && after[0] != '\n' && after[0] != '\r' {
		return false
	}
	switch before[len(before)-1] {
	case '.', '!', '?':
		lastWord := strings.TrimLeft(before[strings.LastIndexAny(before, " \n")+1:], "(")
		return lastWord != "e.g." && lastWord != "i.e." && lastWord != "vs." && len(lastWord) > len("1.")
	case ':':
		return false
	}
	return strings.HasPrefix(after, "\n\n") || strings.HasSuffix(before, "。")
}

// clip cuts text to at most maxBytes, between characters, and marks the cut.
func clip(text string, maxBytes int) string {
	if len(text) <= maxBytes {
		return text
	}
	end := maxBytes - len(ellipsis)
	if end < 0 {
		return ""
	}
	for end > 0 && !utf8.RuneStart(text[end]) {
		end--
	}
	return text[:end] + ellipsis
}

// comment wraps text so that it can neither end the comment nor direct the compiler.
// Lines are kept, without their indentation, and blank ones are dropped.
func comment(text string) string {
	if text == "" {
		return ""
	}
	var lines []string
	for line := range strings.FieldsFuncSeq(validText(text), breaksLine) {
		if line = strings.TrimSpace(line); line != "" {
			lines = append(lines, line)
		}
	}
	if len(lines) == 0 {
		return ""
	}
	text = strings.ReplaceAll(strings.Join(lines, "\n"), "*/", `*\/`)
	return "/** " + strings.ReplaceAll(text, "@ts-", `\@ts-`) + " */"
}

func breaksLine(r rune) bool {
	return r != '\t' && unicode.IsControl(r) || r == '\u2028' || r == '\u2029'
}

func validText(text string) string {
	if utf8.ValidString(text) { // much the quicker of the two
		return text
	}
	return strings.ToValidUTF8(text, "\uFFFD")
}

// quote writes a string literal that stays on one line.
func quote(text string) string {
	quoted := string(rawjson.Quote(validText(text)))
	return strings.ReplaceAll(strings.ReplaceAll(quoted, "\u2028", `\u2028`), "\u2029", `\u2029`)
}
