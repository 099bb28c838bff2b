package ident

import "slices"

// An Index finds exact names by any of their spellings. The zero Index is empty.
type Index struct {
	byFold map[string][]string
}

// NewIndex indexes distinct names.
func NewIndex(names []string) Index {
	byFold := make(map[string][]string, len(names))
	for _, name := range names {
		fold := Fold(name)
		byFold[fold] = append(byFold[fold], name)
	}
	return Index{byFold}
}

// Resolve returns the names that a spelling fits. An exact name fits only itself;
// more than one result means that the spelling is ambiguous.
func (x Index) Resolve(spelling string) []string {
	fold := Fold(spelling)
	fits := x.byFold[fold]
	if i := slices.Index(fits, spelling); i >= 0 {
		return fits[i : i+1]
	}
	if fold == "" {
		return nil
	}
	return fits
}

// HasTwin reports whether some spelling of a name fits another name too.
func (x Index) HasTwin(name string) bool { return len(x.byFold[Fold(name)]) > 1 }
