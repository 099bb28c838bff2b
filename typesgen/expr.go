package typesgen

import "slices"

type form int

const (
	atom form = iota // a keyword
	literal
	array
	tuple
	object
	union
	intersection
	reference
)

// An expr is a TypeScript type.
type expr struct {
	form     form
	text     string  // of an atom or a literal
	parts    []*expr // of a tuple, a union or an intersection
	required int     // how many parts of a tuple must be there
	fields   []field // of an object
	rest     *expr   // the type of all further elements or keys; nil when there may be none
	silent   bool    // an object's schema neither declares nor forbids further keys
	plain    bool    // it says no more than which kinds of JSON value are allowed
	doc      note    // of one choice in a union
	alias    *alias  // of a reference
}

type field struct {
	name     string
	typ      *expr
	optional bool
	doc      note
}

func keyword(text string) *expr { return &expr{text: text} }

func unknown() *expr { return &expr{text: "unknown", plain: true} }

func (e *expr) isKeyword(text string) bool { return e.form == atom && e.text == text }

// resolved looks through references.
func (e *expr) resolved() *expr {
	for e.form == reference {
		e = e.alias.typ
	}
	return e
}

// scalar reports whether e is made of keywords and literals alone.
func (e *expr) scalar() bool {
	if e.form == union {
		return !slices.ContainsFunc(e.parts, func(part *expr) bool { return !part.scalar() })
	}
	return e.form == atom || e.form == literal
}

func unionOf(choices ...*expr) *expr {
	if len(choices) == 1 {
		return choices[0]
	}
	result := &expr{form: union, plain: true}
	seen := map[string]bool{"never": true}
	for _, choice := range choices {
		parts := []*expr{choice}
		if choice.form == union && choice.doc == (note{}) {
			parts = choice.parts
		}
		for _, part := range parts {
			if part.isKeyword("unknown") {
				return unknown()
			}
			if part.text == "" || !seen[part.text] {
				seen[part.text] = true
				result.parts = append(result.parts, part)
				result.plain = result.plain && part.plain
			}
		}
	}
	switch len(result.parts) {
	case 0:
		return keyword("never")
	case 1:
		return result.parts[0]
	}
	return result
}

// An alias is the type of a schema that is referred to. It is converted once, however often it is used.
type alias struct {
	schema *node
	kinds  kinds
	depth  int
	typ    *expr
	uses   int
	refs   []*alias // the aliases that typ mentions

	state    settling
	width    int  // how many choices typ has once the compiler has multiplied it out
	optional bool // typ accepts an empty object
}

type settling int

const (
	unsettled settling = iota
	underway
	settled
)

// named reports whether a is worth declaring. Every cycle has an entrance that is used twice, so the rest can be inlined.
func (a *alias) named() bool {
	return a.uses > 1 && (a.typ.text == "" || len(a.typ.text) > longestFact)
}

// maxWidth keeps far below the size at which the compiler refuses to multiply out an intersection of unions.
const maxWidth = 1000

// settle widens e where the compiler would refuse it: at an alias that contains itself with no object
// or array in between, and at an intersection that is too wide. It does not look into objects and arrays.
func (e *expr) settle() (width int, optional bool) {
	switch e.form {
	case reference:
		a := e.alias
		switch a.state {
		case underway:
			*e = *unknown()
			return 1, true
		case unsettled:
			a.state = underway
			a.width, a.optional = a.typ.settle()
			a.state = settled
		}
		return a.width, a.optional
	case union:
		for _, part := range e.parts {
			w, o := part.settle()
			width, optional = min(width+w, maxWidth+1), optional || o
		}
		return width, optional
	case intersection:
		width, optional = 1, true
		var kept []*expr
		for _, part := range e.parts {
			if w, o := part.settle(); width == 1 || width*w <= maxWidth {
				kept, width, optional = append(kept, part), width*w, optional && o
			}
		}
		e.parts = kept
		return width, optional
	case object:
		return 1, !slices.ContainsFunc(e.fields, func(f field) bool { return !f.optional })
	}
	if e.isKeyword("boolean") {
		return 2, false
	}
	return 1, e.isKeyword("unknown")
}
