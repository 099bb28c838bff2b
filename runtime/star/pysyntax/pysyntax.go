// Package pysyntax parses Starlark that is written as Python.
//
// Starlark's own parser does the parsing. Before it, each form that it would refuse is respelt, token by token,
// as one that it accepts (scan.go, line.go, respell.go). After it, those stand-ins are lowered to plain Starlark
// (stmt.go, expr.go, cells.go), which leans on the names below. Plain Starlark keeps its meaning.
package pysyntax

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"go.starlark.net/syntax"
)

// The names that the caller must predeclare. No script can spell them.
// The tree may also hold the operator [syntax.STARSTAR], in a binary expression or as an augmented assignment.
const (
	Cell      = "$cell"      // (name, value?) a variable that other functions or expressions assign, as its attribute [Contents]
	Store     = "$store"     // (cell, value) assigns, and gives the value
	Concat    = "$concat"    // (strings…)
	Field     = "$field"     // (value, conversion, spec) a replacement field of an f-string
	Is        = "$is"        // (x, y)
	List      = "$list"      // (iterables…) their items in one list
	Tuple     = "$tuple"     // (list)
	Set       = "$set"       // (list)
	Dict      = "$dict"      // (mappings…) merged
	Keywords  = "$keywords"  // (mappings…) merged, with no key repeated
	Unpack    = "$unpack"    // (iterable, before, after) its items, with those in the middle as one list
	Slice     = "$slice"     // (sequence, lo, hi, step)
	Span      = "$span"      // (list, lo, hi, step) a slice that is assigned through its attribute [Contents]
	Delete    = "$delete"    // (container, key)
	Raise     = "$raise"     // (kind, arguments…)
	Import    = "$import"    // (module)
	Generator = "$generator" // (iterable, function, nested) lazily gives what function makes of each item, or the items of that
	Skip      = "$skip"      // what a generator's function gives for an item that it leaves out

	Contents = "$contents"
)

// The stand-ins that last only from respelling to lowering.
const (
	markAssert   = "$assert"
	markChain    = "$chain"
	markElse     = "$else"
	markGlobal   = "$global"
	markNonlocal = "$nonlocal"
	markPower    = "$power"
	markStar     = "$star"
	markWalrus   = "$walrus"
)

// Hidden reports whether a name was made by the translation.
func Hidden(name string) bool { return strings.HasPrefix(name, "$") }

// A Place is a line and a column, in characters from 1, of the text as written.
type Place struct{ Line, Column int }

// An Error is a fault in the text, or a form that is left out.
type Error struct {
	Place
	Message, Hint string
}

func (e *Error) Error() string { return fmt.Sprintf("%d:%d: %s", e.Line, e.Column, e.Message) }

func refuse(at Place, message, hint string) { panic(&Error{at, message, hint}) }

// A Script is a parsed text.
type Script struct {
	File *syntax.File
	// Imports holds the string literal of each module that is imported.
	Imports []*syntax.Literal
	anchors []anchor
}

// An anchor ties a position in the respelt text to the token that was put there.
type anchor struct {
	line, col int32
	token     *token
}

// Parse returns the tree of a text, or an [*Error].
func Parse(options *syntax.FileOptions, text string) (s *Script, err error) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case *Error:
			s, err = nil, cause
		default:
			panic(cause)
		}
	}()
	s = new(Script)
	s.File, err = options.Parse("script", s.spell(respellLines(scan(text))), 0)
	if failure, ok := errors.AsType[syntax.Error](err); ok {
		return nil, s.parseError(failure)
	}
	if err == nil {
		s.lower()
	}
	return s, err
}

// spell writes out logical lines, one to a line, and anchors their tokens.
func (s *Script) spell(lines []line) string {
	var out strings.Builder
	for i, l := range lines {
		out.WriteString(strings.Repeat(" ", l.depth))
		col := l.depth + 1
		var write func(*token)
		write = func(t *token) {
			s.anchors = append(s.anchors, anchor{int32(i + 1), int32(col), t})
			out.WriteString(t.text)
			out.WriteByte(' ')
			col += utf8.RuneCountInString(t.text) + 1
			if t.kind == group {
				for _, inner := range t.inner {
					write(inner)
				}
				write(t.closer)
			}
		}
		for _, t := range l.tokens {
			write(t)
		}
		write(&token{at: l.end})
		out.WriteByte('\n')
	}
	return out.String()
}

// tokenAt returns the last token that starts at or before a position of the tree.
func (s *Script) tokenAt(pos syntax.Position) *token {
	i, found := slices.BinarySearchFunc(s.anchors, pos, func(a anchor, pos syntax.Position) int {
		return cmp.Or(cmp.Compare(a.line, pos.Line), cmp.Compare(a.col, pos.Col))
	})
	if !found {
		i--
	}
	if i < 0 {
		return new(token)
	}
	return s.anchors[i].token
}

// Place maps a position of the tree to the text as written.
func (s *Script) Place(pos syntax.Position) Place { return s.tokenAt(pos).at }

func (s *Script) parseError(failure syntax.Error) *Error {
	// The parser mostly reports the place after the token that it refused.
	if strings.HasPrefix(failure.Msg, "got newline") && failure.Pos.Col == 1 {
		failure.Pos.Col = 0
	}
	return &Error{Place: s.Place(failure.Pos), Message: failure.Msg}
}
