package typesgen

import (
	"encoding/json/jsontext"
	"iter"
	"math"
	"strings"
)

// A fold says how much of a type is written out. The rest becomes an ellipsis.
type fold struct {
	depth         int // of objects within objects
	optionalDepth int // how much deeper the type of an optional field counts
	choices       int // of a union
	optional      int // fields of an object
	required      int // likewise
}

const all = math.MaxInt

var unfolded = fold{depth: all, choices: all, optional: all, required: all}

// shown returns the fields that are written out. The required ones are first among fields.
func (f fold) shown(fields []field) []field {
	required := 0
	for required < len(fields) && !fields[required].optional {
		required++
	}
	if required > f.required {
		return fields[:f.required]
	}
	return fields[:required+min(len(fields)-required, f.optional)]
}

// folds yields ever tighter folds: depth goes first, then long unions, then optional fields, and required ones last.
func folds() iter.Seq[fold] {
	return func(yield func(fold) bool) {
		for _, f := range []fold{
			unfolded, {5, 0, 40, all, all}, {4, 0, 20, all, all}, {3, 0, 20, all, all},
			{3, 1, 12, all, all}, {2, 0, 12, all, all}, {2, 1, 8, all, all},
		} {
			if !yield(f) {
				return
			}
		}
		counts := []int{48, 32, 24, 20, 16, 14, 12, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0}
		for _, optional := range counts {
			if !yield(fold{2, 1, 8, optional, all}) {
				return
			}
		}
		// Folding the required fields' own fields can make room for optional ones again.
		for _, optional := range counts {
			if !yield(fold{1, 0, 4, optional, all}) {
				return
			}
		}
		for _, required := range counts {
			if !yield(fold{1, 0, 2, 0, required}) {
				return
			}
		}
	}
}

// fit writes e on one line with the loosest fold that takes at most maxBytes.
func fit(e *expr, maxBytes int) string {
	for f := range folds() {
		p := printer{detail: Bare, fold: f, limit: maxBytes}
		if p.expr(e, 0); p.Len() <= maxBytes {
			return p.String()
		}
	}
	return ellipsis
}

// Type renders a schema as a type on one line of at most maxBytes, folding what does not fit to "…".
func Type(schema jsontext.Value, maxBytes int) string {
	return clip(fit(convert(schema, anything), maxBytes), maxBytes)
}

// Signature renders a tool as a call on one line of at most maxBytes:
//
//	github.closeIssue({number: number, reason?: "done"|"stale"}): Promise<any> /* write */
//
// What does not fit is folded to "…": first the result, and last the required arguments.
func Signature(s Server, t Tool, maxBytes int) string {
	callee, suffix := Callee(s, t.Name), ""
	if marks := t.marks(); len(marks) > 0 {
		suffix = " /* " + strings.Join(marks, ", ") + " */"
	}
	room := maxBytes - len(callee+"(): Promise<>"+suffix)
	argument, _ := t.argument()
	arguments := ""
	if !argument.isKeyword(noArguments) {
		arguments = fit(argument, room-len(ellipsis))
	}
	return clip(callee+"("+arguments+"): Promise<"+fit(t.result(), room-len(arguments))+">"+suffix, maxBytes)
}
