package pysyntax

import (
	"strconv"
	"strings"

	"go.starlark.net/syntax"
)

var stringPrefixes = []string{"", "r", "u", "b", "f", "rb", "br", "rf", "fr"}

// A quoting is the way that a string literal is written.
type quoting struct {
	at                    Place
	quote                 string
	raw, bytes, formatted bool
}

func quoted(value string, at Place) *token {
	return &token{kind: text, text: syntax.Quote(value, false), at: at}
}

// string scans a literal. An f-string is a text token whose inner tokens are the arguments of [Concat].
func (s *scanner) string(at Place, prefix string) *token {
	q := quoting{at, s.rest[:1], strings.Contains(prefix, "r"), strings.Contains(prefix, "b"), strings.Contains(prefix, "f")}
	if triple := strings.Repeat(q.quote, 3); strings.HasPrefix(s.rest, triple) {
		q.quote = triple
	}
	s.take(len(q.quote))
	parts := s.parts(q, q.quote)
	if len(parts) == 1 {
		return parts[0]
	}
	return &token{kind: text, at: at, inner: parts}
}

// parts scans text and replacement fields up to end, and separates them with commas.
func (s *scanner) parts(q quoting, end string) (parts []*token) {
	var value strings.Builder
	flush := func() {
		parts = append(parts, &token{kind: text, text: syntax.Quote(value.String(), q.bytes), at: q.at})
		value.Reset()
	}
	for !s.accept(end) {
		switch at := s.at; {
		case s.rest == "" || s.rest[0] == '\n' && len(q.quote) == 1:
			refuse(q.at, "the string is never closed", "")
		case s.accept(`\`):
			value.WriteString(s.escape(q))
		case q.formatted && end == q.quote && s.accept("{{"):
			value.WriteByte('{')
		case q.formatted && s.accept("}}"):
			value.WriteByte('}')
		case q.formatted && s.accept("}"):
			refuse(at, "f-string: a single } is not allowed", "Write }} for a brace.")
		case q.formatted && s.accept("{"):
			label, field := s.field(q, at)
			value.WriteString(label)
			flush()
			parts = append(append(append(parts, op(",", at)), field...), op(",", at))
		default:
			value.WriteString(s.takeRune())
		}
	}
	flush()
	return parts
}

// field scans a replacement field after its brace. The label is the text that {x=} shows.
func (s *scanner) field(q quoting, at Place) (label string, field []*token) {
	if s.nesting++; s.nesting > maxNesting {
		refuse(at, "f-string: fields are nested too deep", "")
	}
	defer func() { s.nesting-- }()
	start := s.rest
	var value []*token
	for s.skipSpace(true); s.rest != "" && !endsField(s.rest); s.skipSpace(true) {
		value = append(value, s.token())
	}
	if n := len(value); n > 0 && value[n-1].is("=") {
		label, value = start[:len(start)-len(s.rest)], value[:n-1]
	}
	if len(value) == 0 {
		refuse(at, "f-string: a field needs an expression", "Write {{ and }} for braces.")
	}
	conversion, spec := "", []*token{quoted("", at)}
	if s.accept("!") {
		if conversion = s.takeWhile(inName); conversion != "r" && conversion != "s" && conversion != "a" {
			refuse(at, "f-string: the conversion must be !r, !s or !a", "")
		}
	}
	switch {
	case s.accept(":"):
		if spec = s.parts(q, "}"); len(spec) > 1 {
			spec = call(Concat, at, spec...)
		}
	case !s.accept("}"):
		refuse(at, "f-string: { is never closed", "Write {{ for a brace.")
	case label != "" && conversion == "":
		conversion = "r"
	}
	arguments := []*token{bracket("(", at, value...), op(",", at), quoted(conversion, at), op(",", at)}
	return label, call(Field, at, append(arguments, spec...)...)
}

func endsField(rest string) bool {
	return rest[0] == '}' || rest[0] == ':' || rest[0] == '!' && !strings.HasPrefix(rest, "!=")
}

// escape scans what follows a backslash. One that Python does not know stays as it is.
func (s *scanner) escape(q quoting) string {
	switch {
	case s.rest == "" || q.formatted && (s.rest[0] == '{' || s.rest[0] == '}'):
		return `\`
	case q.raw:
		return `\` + s.takeRune()
	}
	at, c := s.at, s.rest[0]
	if i := strings.IndexByte(`abfnrtv\'"`, c); i >= 0 {
		s.take(1)
		return "\a\b\f\n\r\t\v\\'\""[i : i+1]
	}
	var code uint64
	switch {
	case s.accept("\n"):
		return ""
	case '0' <= c && c <= '7':
		digits := s.rest[:min(3, len(s.rest))]
		code, _ = strconv.ParseUint(s.take(len(digits)-len(strings.TrimLeft(digits, "01234567"))), 8, 32)
	case s.accept("x"):
		code = s.hex(2)
	case q.bytes:
		return `\`
	case s.accept("u"):
		if code = s.hex(4); code>>10 == 0xD800>>10 && strings.HasPrefix(strings.ToLower(s.rest[:min(3, len(s.rest))]), `\ud`) {
			s.take(2)
			code = 0x10000 + (code&0x3FF)<<10 + s.hex(4)&0x3FF
		}
	case s.accept("U"):
		code = s.hex(8)
	case c == 'N':
		refuse(at, `\N{…} is not available`, `Write the character itself, or \uXXXX.`)
	default:
		return `\`
	}
	if q.bytes {
		return string([]byte{byte(code)})
	}
	return string(rune(code))
}

func (s *scanner) hex(digits int) uint64 {
	code, err := strconv.ParseUint(s.rest[:min(digits, len(s.rest))], 16, 32)
	if err != nil || len(s.rest) < digits {
		refuse(s.at, "the escape needs "+strconv.Itoa(digits)+" hexadecimal digits", `Write \\ for a backslash, or use r"…".`)
	}
	s.take(digits)
	return code
}
