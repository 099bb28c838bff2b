package pylib

import (
	"slices"
	"strings"
	"unicode/utf8"
)

const (
	asciiLowercase = "abcdefghijklmnopqrstuvwxyz"
	asciiUppercase = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
	asciiDigits    = "0123456789"
)

func stringModule() members {
	return members{
		"ascii_lowercase": str(asciiLowercase), "ascii_uppercase": str(asciiUppercase), "ascii_letters": str(asciiLowercase + asciiUppercase),
		"digits": str(asciiDigits), "hexdigits": str(asciiDigits + "abcdefABCDEF"), "whitespace": str(" \t\n\r\v\f"),
		"Template":    newClass("Template(template)", "", newTemplate),
		"punctuation": str("!\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~"),
	}
}

// chunkSyntax finds the pieces between which a line may break: spaces, dashes, and words up to a hyphen. L is a letter, P what may precede a dash.
var chunkSyntax = strings.NewReplacer("L", `[^\d\W]`, "P", `[\w!"'&.,?]`).
	Replace(` +|(?<=P)--+(?=\w)|[^ ]+?(?:-(?:(?<=LL-)|(?<=L-L-))(?=L-?L)|(?= |\Z)|(?<=P)(?=--+\w))`)

var (
	controlSpace = pattern(`[\n\v\f\r]`)
	blankLine    = pattern(`(?m)^[ \t]+$`)
	indentation  = pattern(`(?m)^([ \t]*)[^ \t\n]`)
)

func blank(s string) bool { return strings.TrimSpace(s) == "" }

func chunksOf(s string) (chunks [][]rune) {
	if strings.Contains(s, "\t") {
		panic(failf("textwrap: tabs are not supported; replace them first"))
	}
	subject := subjectOf(controlSpace().ReplaceAllString(s, " "))
	for m := range compileRegex(str(chunkSyntax), 0).matches(subject, 0, subject.count, 0) {
		chunks = append(chunks, subject.runes[m.spans[0][0]:m.spans[0][1]])
	}
	return chunks
}

// takeLine moves to a line the chunks that fit, and the head of one that no line could hold.
func takeLine(chunks [][]rune, width int) (line []string, rest [][]rune) {
	if width < 1 {
		panic(failf("textwrap: the width must be positive"))
	}
	room := width
	for ; len(chunks) > 0 && len(chunks[0]) <= room; chunks = chunks[1:] {
		line, room = append(line, string(chunks[0])), room-len(chunks[0])
	}
	if len(chunks) > 0 && len(chunks[0]) > width {
		head := string(chunks[0][:room])
		if hyphen := strings.LastIndex(head, "-"); hyphen > 0 && strings.Trim(head[:hyphen], "-") != "" {
			head = head[:hyphen+1]
		}
		line, chunks[0] = append(line, head), chunks[0][utf8.RuneCountInString(head):]
	}
	if last := len(line) - 1; last >= 0 && blank(line[last]) {
		line = line[:last]
	}
	return line, chunks
}

func wrap(c *call) (lines []string) {
	for chunks := chunksOf(c.text(0)); len(chunks) > 0; {
		if len(lines) > 0 && blank(string(chunks[0][:1])) {
			chunks = chunks[1:]
		}
		var line []string
		if line, chunks = takeLine(chunks, c.intOr(1, 70)); len(line) > 0 {
			lines = append(lines, strings.Join(line, ""))
		}
	}
	return lines
}

func shorten(c *call) value {
	s, width, placeholder := strings.Join(strings.Fields(c.text(0)), " "), c.int(1), c.textOr(2, " [...]")
	alone := str(strings.TrimLeft(placeholder, " \t\n"))
	if length(alone) > width {
		panic(failf("shorten: the placeholder is too large for the width"))
	}
	if length(str(s)) <= width {
		return str(s)
	}
	line, _ := takeLine(chunksOf(s), width)
	for i, chunk := range slices.Backward(line) {
		if short := str(strings.Join(line[:i+1], "") + placeholder); !blank(chunk) && length(short) <= width {
			return short
		}
	}
	return alone
}

func dedent(c *call) value {
	s, margin := blankLine().ReplaceAllString(c.text(0), ""), ""
	for i, m := range indentation().FindAllStringSubmatch(s, -1) {
		if i == 0 {
			margin = m[1]
		}
		for !strings.HasPrefix(m[1], margin) {
			margin = margin[:len(margin)-1]
		}
	}
	return str(strings.ReplaceAll("\n"+s, "\n"+margin, "\n")[1:])
}

func textwrapModule() members {
	return table{
		"wrap(text, width?)":                 func(c *call) value { return texts(wrap(c)) },
		"fill(text, width?)":                 func(c *call) value { return str(strings.Join(wrap(c), "\n")) },
		"shorten(text, width, placeholder?)": shorten,
		"dedent(text)":                       dedent,
		"indent(text, prefix)": func(c *call) value {
			return str(strings.Join(mapped(splitLines(c.text(0), true), func(line string) string {
				if blank(line) {
					return line
				}
				return c.text(1) + line
			}), ""))
		},
	}.members()
}
