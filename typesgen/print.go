package typesgen

import (
	"math"
	"slices"
	"strings"
)

// A printer writes types.
type printer struct {
	strings.Builder
	detail Detail
	fold   fold
	limit  int    // once the text is longer than this it is of no use, and printing stops
	scope  *scope // nil on a single line, where aliases are inlined and recursion is folded
	indent string // of one level
	// open spells out that a nested object takes further keys when its schema is silent on them,
	// because the compiler would else refuse such keys in a literal.
	open    bool
	inAlias bool
	margin  int
	inlined []*alias
}

func newPrinter(s Server, d Detail) *printer {
	return &printer{detail: d, fold: unfolded, limit: math.MaxInt, scope: newScope(s)}
}

func (p *printer) write(texts ...string) {
	for _, text := range texts {
		p.Grow(len(text)) // doubles the buffer, where WriteString would add a quarter
		p.WriteString(text)
	}
}

func (p *printer) newline() { p.write("\n", strings.Repeat(p.indent, p.margin)) }

// doc writes a comment, if there is anything to say, and reports whether there was.
func (p *printer) doc(text string) bool {
	text = comment(text)
	if p.indent != "" {
		text = strings.ReplaceAll(text, "\n", "\n"+strings.Repeat(p.indent, p.margin)+" * ")
	}
	p.write(text)
	return text != ""
}

// visible looks through the references that are written in place.
func (p *printer) visible(e *expr) *expr {
	for e.form == reference && (p.scope == nil || !e.alias.named()) {
		e = e.alias.typ
	}
	return e
}

// expr writes e, which lies within depth objects.
func (p *printer) expr(e *expr, depth int) {
	if p.Len() > p.limit {
		return
	}
	switch e.form {
	case atom, literal:
		p.write(e.text)
	case reference:
		p.reference(e.alias, depth)
	case array:
		p.operand(e.rest, depth)
		p.write("[]")
	case tuple:
		p.tuple(e, depth)
	case object:
		p.object(e, depth)
	case union:
		p.union(e.parts, depth)
	case intersection:
		for i, part := range e.parts {
			if i > 0 {
				p.write(" & ")
			}
			p.operand(part, depth)
		}
	}
}

// operand writes e where an operator binds to it.
func (p *printer) operand(e *expr, depth int) {
	if form := p.visible(e).form; form == union || form == intersection {
		p.write("(")
		defer p.write(")")
	}
	p.expr(e, depth)
}

func (p *printer) reference(a *alias, depth int) {
	switch {
	case p.scope != nil && a.named():
		p.write(p.scope.name(aliasUse{a, p.open}))
	case slices.Contains(p.inlined, a):
		p.write(ellipsis)
	default:
		p.inlined = append(p.inlined, a)
		p.expr(a.typ, depth)
		p.inlined = p.inlined[:len(p.inlined)-1]
	}
}

func (p *printer) union(choices []*expr, depth int) {
	for i, choice := range choices {
		switch {
		case i == 0:
		case choice.form == literal && choices[i-1].form == literal:
			p.write("|")
		default:
			p.write(" | ")
		}
		if i == p.fold.choices {
			p.write(ellipsis)
			return
		}
		if p.doc(choice.doc.words(p.detail)) {
			p.write(" ")
		}
		p.expr(choice, depth)
	}
}

func (p *printer) tuple(e *expr, depth int) {
	if depth >= p.fold.depth {
		p.write("[", ellipsis, "]")
		return
	}
	p.write("[")
	for i, part := range e.parts {
		if i > 0 {
			p.write(", ")
		}
		if i < e.required {
			p.expr(part, depth+1)
			continue
		}
		p.operand(part, depth+1)
		p.write("?")
	}
	if e.rest != nil {
		p.write(", ...")
		p.operand(e.rest, depth+1)
		p.write("[]")
	}
	p.write("]")
}

func (p *printer) object(e *expr, depth int) {
	switch {
	case depth >= p.fold.depth:
		p.write("{", ellipsis, "}")
	case len(e.fields) > 0 || e.rest != nil && p.inAlias: // an alias may not recur through Record
		p.members(e, depth)
	case e.rest != nil:
		p.write("Record<string, ")
		p.expr(e.rest, depth+1)
		p.write(">")
	case e.silent:
		p.write("Record<string, unknown>")
	default:
		p.write("Record<string, never>")
	}
}

// members writes an object on one line, or on a line for each field if any has a comment.
func (p *printer) members(e *expr, depth int) {
	tall := p.detail != Bare && slices.ContainsFunc(e.fields, func(f field) bool { return f.doc != note{} })
	first := true
	next := func() {
		if tall {
			p.newline()
		} else if !first {
			p.write(", ")
		}
		first = false
	}
	p.write("{")
	p.margin++
	shown := p.fold.shown(e.fields)
	for _, f := range shown {
		next()
		p.field(f, depth)
	}
	switch {
	case len(shown) < len(e.fields):
		next()
		p.write(ellipsis)
	case e.rest != nil:
		next()
		p.write("[key: string]: ")
		p.expr(e.rest, depth+1)
	case e.silent && p.open && depth > 0:
		next()
		p.write("[key: string]: unknown")
	}
	p.margin--
	if tall {
		p.newline()
	}
	p.write("}")
}

func (p *printer) field(f field, depth int) {
	if p.doc(f.doc.words(p.detail)) {
		p.write(" ")
	}
	p.write(memberKey(f.name))
	if f.optional {
		p.write("?")
		depth += p.fold.optionalDepth
	}
	p.write(": ")
	p.expr(f.typ, depth+1)
}

// aliases declares the aliases that have been named, and those that they name in turn.
func (p *printer) aliases() {
	p.inAlias = true
	for i := 0; i < len(p.scope.declared); i++ {
		use := p.scope.declared[i]
		p.open = use.open
		p.write("type ", p.scope.name(use), " = ")
		p.expr(use.alias.typ, 1)
		p.write(";\n")
	}
}
