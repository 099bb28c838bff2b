package pysyntax

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

type kind uint8

const (
	operator kind = iota // or keyword
	name
	number
	text
	group
)

// A token is a word of the text, or a pair of brackets with the tokens between them.
type token struct {
	kind kind
	text string
	// means is the name or operator that text stands in for.
	means  string
	at     Place
	inner  []*token
	closer *token
}

// A line is a logical line.
type line struct {
	// depth is the width of the indentation when scanned, and the number of enclosing blocks when respelt.
	depth  int
	tokens []*token
	end    Place
}

const maxNesting = 100

var (
	keywords = []string{
		"and", "as", "assert", "async", "await", "break", "class", "continue", "def", "del", "elif", "else", "except", "finally", "for", "from",
		"global", "if", "import", "in", "is", "lambda", "nonlocal", "not", "or", "pass", "raise", "return", "try", "while", "with", "yield",
	}
	longOperators = []string{
		"**=", "//=", "<<=", ">>=", "===", "!==", "...", "**", "//", "<<", ">>", "<=", ">=", "==", "!=", "->", ":=",
		"+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "=>", "&&", "||",
	}
	numberPattern = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(?:0[xXoObB][0-9a-fA-F_]+|[0-9_]*\.?[0-9_]*(?:[eE][-+]?[0-9_]+)?)`)
	})
)

type scanner struct {
	rest    string
	at      Place
	nesting int
}

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

func scan(source string) (lines []line) {
	s := &scanner{rest: lineEnds.Replace(source), at: Place{1, 1}}
	for s.rest != "" {
		var l line
		for _, c := range s.takeWhile(func(c rune) bool { return c == ' ' || c == '\t' }) {
			if l.depth++; c == '\t' {
				l.depth = (l.depth + 7) / 8 * 8
			}
		}
		l.end = s.at
		for s.skipSpace(false); s.rest != "" && s.rest[0] != '\n'; s.skipSpace(false) {
			l.tokens, l.end = append(l.tokens, s.token()), s.at
		}
		if s.accept("\n"); len(l.tokens) > 0 {
			lines = append(lines, l)
		}
	}
	return lines
}

func (s *scanner) take(n int) string {
	taken := s.rest[:n]
	for _, c := range taken {
		if s.at.Column++; c == '\n' {
			s.at = Place{s.at.Line + 1, 1}
		}
	}
	s.rest = s.rest[n:]
	return taken
}

func (s *scanner) takeWhile(belongs func(rune) bool) string {
	return s.take(len(s.rest) - len(strings.TrimLeftFunc(s.rest, belongs)))
}

func (s *scanner) takeRune() string {
	_, size := utf8.DecodeRuneInString(s.rest)
	return s.take(size)
}

func (s *scanner) accept(prefix string) bool {
	found := strings.HasPrefix(s.rest, prefix)
	if found {
		s.take(len(prefix))
	}
	return found
}

func (s *scanner) skipSpace(inBrackets bool) {
	for {
		s.takeWhile(func(c rune) bool { return unicode.IsSpace(c) && (c != '\n' || inBrackets) })
		if s.accept("#") {
			s.takeWhile(func(c rune) bool { return c != '\n' })
		} else if !s.accept("\\\n") {
			return
		}
	}
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }
func inName(c rune) bool  { return c == '_' || unicode.IsLetter(c) || unicode.IsDigit(c) }

func (s *scanner) token() *token {
	if s.nesting++; s.nesting > maxNesting {
		refuse(s.at, "brackets are nested too deep", "")
	}
	defer func() { s.nesting-- }()
	t, c := &token{at: s.at}, s.rest[0]
	switch {
	case isDigit(c) || c == '.' && len(s.rest) > 1 && isDigit(s.rest[1]):
		t.kind, t.text = number, strings.ReplaceAll(s.take(len(numberPattern().FindString(s.rest))), "_", "")
		return t
	case c == '(' || c == '[' || c == '{':
		return s.group()
	case c == ')' || c == ']' || c == '}':
		refuse(s.at, "unmatched "+s.rest[:1], "")
	case strings.IndexByte("`$?", c) >= 0:
		refuse(s.at, "unexpected "+s.rest[:1], JavaScriptHint)
	}
	t.text = s.takeWhile(inName)
	if prefix := strings.ToLower(t.text); s.rest != "" && (s.rest[0] == '"' || s.rest[0] == '\'') && slices.Contains(stringPrefixes, prefix) {
		return s.string(t.at, prefix)
	}
	if t.text != "" {
		if !slices.Contains(keywords, t.text) {
			t.kind = name
		}
		return t
	}
	if i := slices.IndexFunc(longOperators, s.accept); i >= 0 {
		t.text = longOperators[i]
	} else {
		t.text = s.takeRune()
	}
	return t
}

var closers = map[string]string{"(": ")", "[": "]", "{": "}"}

func (s *scanner) group() *token {
	at := s.at
	t := bracket(s.take(1), at)
	for s.skipSpace(true); ; s.skipSpace(true) {
		if t.closer.at = s.at; s.accept(t.closer.text) {
			return t
		}
		if s.rest == "" {
			refuse(at, t.text+" is never closed", "")
		}
		t.inner = append(t.inner, s.token())
	}
}

// is reports whether the token is one of these operators or keywords.
func (t *token) is(texts ...string) bool { return t.kind == operator && slices.Contains(texts, t.text) }

// endsOperand reports whether an operator after the token would be a binary one.
func (t *token) endsOperand() bool { return t.kind != operator }

func op(text string, at Place) *token { return &token{text: text, at: at} }

// standIn is a name that the parser would not take as it is.
func standIn(means string, at Place) *token {
	return &token{kind: name, text: "_", means: means, at: at}
}

func bracket(opener string, at Place, inner ...*token) *token {
	return &token{kind: group, text: opener, at: at, inner: inner, closer: op(closers[opener], at)}
}

func call(function string, at Place, arguments ...*token) []*token {
	return []*token{standIn(function, at), bracket("(", at, arguments...)}
}

// find returns the index of the first of these operators outside any lambda's parameters, or the length.
func find(tokens []*token, texts ...string) int {
	lambdas := 0
	for i, t := range tokens {
		switch {
		case t.is("lambda"):
			lambdas++
		case lambdas > 0 && t.is(":"):
			lambdas--
		case lambdas == 0 && t.is(texts...):
			return i
		}
	}
	return len(tokens)
}

func has(tokens []*token, texts ...string) bool { return find(tokens, texts...) < len(tokens) }

func split(tokens []*token, separator string) (parts [][]*token) {
	for {
		i := find(tokens, separator)
		if parts = append(parts, tokens[:i:i]); i == len(tokens) {
			return parts
		}
		tokens = tokens[i+1:]
	}
}
