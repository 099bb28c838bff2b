package pylib

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"
)

// The flags of re, with Python's numbers.
const (
	reIgnoreCase = 2
	reMultiline  = 8
	reDotAll     = 16
	reUnicode    = 32
	reVerbose    = 64
	reASCII      = 256
)

var (
	flagLetters  = map[rune]int{'i': reIgnoreCase, 'm': reMultiline, 's': reDotAll, 'u': reUnicode, 'x': reVerbose, 'a': reASCII}
	leadingFlags = pattern(`^\(\?([imsuxa]+)\)`)
	repetition   = pattern(`^(?:[*+?]|\{(?:\d+|\d*,\d*)\})([?+]?)`)
	groupOpening = pattern(`^\((?:\?(?:P<([\pL_][\pL\pN_]*)>|P=(\w+)\)|\((\w+)\)|#[^)]*\)|[=!>]|<[=!]|[ims]*(?:-[ims]+)?:))?`)
	escapeSyntax = pattern(`(?s)^\\(?:x[[:xdigit:]]{2}|u[[:xdigit:]]{4}|U[[:xdigit:]]{8}|0[0-7]{0,2}|[0-3][0-7]{2}|\d\d?|.)`)

	unicodeSets = map[string]string{`\d`: `\d`, `\w`: `\p{L}\p{N}_`, `\s`: `\s\x1c-\x1f`, `\D`: `\D`, `\W`: `\W`, `\S`: `\S`}
	asciiSets   = map[string]string{
		`\d`: `0-9`, `\w`: `0-9A-Z_a-z`, `\s`: `\t-\r `,
		`\D`: "\\x00-/:-\U0010ffff", `\W`: "\\x00-/:-@\\x5b-\\x5e`{-\U0010ffff", `\S`: "\\x00-\\x08\\x0e-\\x1f!-\U0010ffff",
	}
)

// A respeller turns Python's pattern syntax into regexp2's. Groups lose their names, so they keep Python's numbers.
type respeller struct {
	rest  string
	out   []byte
	flags int
	names []string // of each group from 1, or ""
	sets  map[string]string
}

func respell(source string, flags int) *respeller {
	r := &respeller{rest: source, flags: flags, sets: unicodeSets}
	for m := leadingFlags().FindStringSubmatch(r.rest); m != nil; m = leadingFlags().FindStringSubmatch(r.rest) {
		for _, letter := range m[1] {
			r.flags |= flagLetters[letter]
		}
		r.take(len(m[0]))
	}
	if r.flags&reASCII != 0 {
		r.sets = asciiSets
	}
	if r.sequence(0); r.rest != "" {
		panic(failf("re: unbalanced parenthesis in %q", source))
	}
	return r
}

func (r *respeller) write(s string) { r.out = append(r.out, s...) }

func (r *respeller) take(size int) (taken string) {
	taken, r.rest = r.rest[:size], r.rest[size:]
	return taken
}

func (r *respeller) skip(prefix string) (found bool) {
	r.rest, found = strings.CutPrefix(r.rest, prefix)
	return found
}

// token takes one character or escape.
func (r *respeller) token() string {
	if r.rest == "" || r.rest == `\` {
		panic(failf("re: the pattern ends inside a set or an escape"))
	}
	_, size := utf8.DecodeRuneInString(r.rest)
	return r.take(max(size, len(escapeSyntax().FindString(r.rest))))
}

func (r *respeller) sequence(depth int) {
	for atom := len(r.out); r.rest != "" && r.rest[0] != ')'; {
		switch m := repetition().FindStringSubmatch(r.rest); {
		case r.flags&reVerbose != 0 && r.skip("#"):
			_, r.rest, _ = strings.Cut(r.rest, "\n")
		case r.flags&reVerbose != 0 && oneOf(r.rest[:1], " \t\n\r\v\f"):
			r.take(1)
		case m != nil:
			count := strings.Replace(r.take(len(m[0])), "{,", "{0,", 1)
			if m[1] == "+" {
				r.out, count = r.out[:atom], "(?>"+string(r.out[atom:])+count[:len(count)-1]+")"
			}
			r.write(count)
		default:
			atom = len(r.out)
			r.atom(depth)
		}
	}
}

func (r *respeller) atom(depth int) {
	if r.rest[0] == '(' {
		r.group(depth + 1)
		return
	}
	word := "[" + r.sets[`\w`] + "]"
	switch token := r.token(); token {
	case "[":
		r.set()
	case ".", "^", "$", "|", `\A`:
		r.write(token)
	case `\Z`:
		r.write(`\z`)
	case `\b`:
		r.write(strings.ReplaceAll("(?:(?<=w)(?!w)|(?<!w)(?=w))", "w", word))
	case `\B`:
		r.write(strings.ReplaceAll(`(?:(?<=w)(?=w)|(?<!w)(?!w)(?!\A\z))`, "w", word))
	case `\d`, `\w`, `\s`:
		r.write("[" + r.sets[token] + "]")
	case `\D`, `\W`, `\S`:
		r.write("[^" + r.sets[strings.ToLower(token)] + "]")
	default:
		if isGroupReference(token) {
			r.write(fmt.Sprintf(`\k<%d>`, groupNumber(r.names, token[1:])))
		} else {
			r.literal(token)
		}
	}
}

func (r *respeller) group(depth int) {
	m := groupOpening().FindStringSubmatch(r.rest)
	switch r.take(len(m[0])); {
	case depth > maxNesting || m[0] == "(" && strings.HasPrefix(r.rest, "?"):
		panic(failf("re: unsupported group at %.20q", "("+r.rest))
	case strings.HasPrefix(m[0], "(?#"):
		return
	case m[2] != "":
		r.write(fmt.Sprintf(`\k<%d>`, groupNumber(r.names, m[2])))
		return
	case m[3] != "":
		r.write(fmt.Sprintf("(?(%d)", groupNumber(r.names, m[3])))
	case m[0] == "(" || m[1] != "":
		r.names = append(r.names, m[1])
		r.write("(")
	default:
		r.write(m[0])
	}
	if r.sequence(depth); !r.skip(")") {
		panic(failf("re: missing ), unterminated subpattern"))
	}
	r.write(")")
}

func (r *respeller) set() {
	if r.write("["); r.skip("^") {
		r.write("^")
	}
	for first := true; first || !r.skip("]"); first = false {
		if token := r.token(); r.sets[token] != "" {
			r.write(r.sets[token])
		} else if r.literal(token); !strings.HasPrefix(r.rest, "-]") && r.skip("-") {
			r.write("-")
			r.literal(r.token())
		}
	}
	r.write("]")
}

func (r *respeller) literal(token string) {
	if char := unescape(token); char[0] < utf8.RuneSelf {
		r.write(fmt.Sprintf(`\x%02x`, char[0]))
	} else {
		r.write(char)
	}
}

func isGroupReference(token string) bool {
	return len(token) > 1 && len(token) < 4 && token[0] == '\\' && '1' <= token[1] && token[1] <= '9'
}

var alphanumeric = pattern(`^[[:alnum:]]`)

// unescape gives the character for which a token stands.
func unescape(token string) string {
	switch {
	case token[0] != '\\':
		return token
	case !alphanumeric().MatchString(token[1:]):
		return token[1:]
	case token[1] <= '7':
		return character(int(must(strconv.ParseInt(token[1:], 8, 32))))
	}
	char, _, _, err := strconv.UnquoteChar(token, 0)
	if err != nil {
		panic(failf("re: bad escape %s", token))
	}
	return string(char)
}

// groupNumber resolves a group's name or digits.
func groupNumber(names []string, name string) int {
	if n, err := strconv.Atoi(name); err == nil && n >= 0 && n <= len(names) {
		return n
	}
	for i, known := range names {
		if known == name && name != "" {
			return i + 1
		}
	}
	panic(failf("re: no such group %s", name))
}
