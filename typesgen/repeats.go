package typesgen

// shortestRepeat is the length from which a name saves more than it costs the reader to look it up.
const shortestRepeat = 160

// repeats finds the long types that a server writes out more than once, and has them declared once by name.
type repeats struct {
	// scratch prints each candidate, since two types are the same if their text is.
	scratch *printer
	first   map[string]*expr
}

func newRepeats(s Server, d Detail) repeats {
	scratch := newPrinter(s, d)
	scratch.open = true
	return repeats{scratch, map[string]*expr{}}
}

// share looks at e, which would be called name, and at what is inside it.
func (r repeats) share(e *expr, name string) {
	e = r.scratch.visible(e)
	if e.form != object && e.form != union {
		r.shareInside(e, name)
		return
	}
	r.scratch.Reset()
	r.scratch.expr(e, 1)
	text := r.scratch.String()
	first, seen := r.first[text]
	switch {
	case len(text) < shortestRepeat || first == e:
	case !seen:
		r.first[text] = e
		r.shareInside(e, name)
	default:
		if first.form != reference {
			typ := *first
			*first = expr{form: reference, doc: first.doc, alias: &alias{schema: &node{key: name, Raw: text}, typ: &typ, uses: 2}}
		}
		*e = expr{form: reference, doc: e.doc, alias: first.alias}
	}
}

func (r repeats) shareInside(e *expr, name string) {
	e = r.scratch.visible(e)
	for _, f := range e.fields {
		r.share(f.typ, f.name)
	}
	for _, part := range e.parts {
		r.share(part, name)
	}
	if e.rest != nil {
		r.share(e.rest, name+" item")
	}
}
