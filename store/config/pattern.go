package config

import (
	"slices"
	"strings"
)

// A Pattern is a name in which * stands for any text. Nothing else is special.
type Pattern string

// Match reports whether p covers the whole of name.
func (p Pattern) Match(name string) bool {
	prefix, rest, wild := strings.Cut(string(p), "*")
	if !wild {
		return name == prefix
	}
	name, ok := strings.CutPrefix(name, prefix)
	for ok {
		var part string
		if part, rest, wild = strings.Cut(rest, "*"); !wild {
			return strings.HasSuffix(name, part)
		}
		_, name, ok = strings.Cut(name, part)
	}
	return false
}

// Patterns is a list of alternatives.
type Patterns []Pattern

// Match reports whether any pattern covers name.
func (ps Patterns) Match(name string) bool {
	return slices.ContainsFunc(ps, func(p Pattern) bool { return p.Match(name) })
}
