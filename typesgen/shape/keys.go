package shape

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"codemode/typesgen/ident"
)

// This file tells an object whose keys are field names from one whose keys are data.

const (
	// widest is the most fields that an object may have, and widestUniform the most when all are of one kind.
	widest        = 120
	widestUniform = 30
)

// numberedStandards are field names whose digits are no id.
var numberedStandards = []string{"sha256", "sha384", "sha512", "x509", "iso8601", "iso3166", "rfc3339", "e164"}

// looksLikeData reports whether a key is more likely an address, id, date, path or title than a field's name.
func looksLikeData(key string) bool {
	const longestName = 40
	name := strings.TrimLeft(key, "@$_")
	if name == "" || len(name) > longestName || slices.ContainsFunc(strings.Split(name, "_"), looksRandom) {
		return true
	}
	var digits, numbers, capitals int
	previous := '-'
	for i, r := range name {
		switch {
		case unicode.IsDigit(r):
			if i == 0 || previous == '-' {
				return true
			}
			if digits++; !unicode.IsDigit(previous) {
				numbers++
			}
		case unicode.IsUpper(r) && unicode.IsLower(previous):
			capitals++
		case !unicode.IsLetter(r) && r != '_' && r != '-':
			return true
		}
		previous = r
	}
	if numbers > 1 || digits > 2 {
		return !slices.ContainsFunc(numberedStandards, func(standard string) bool { return strings.EqualFold(name, standard) })
	}
	// Words are longer than the runs of a random token.
	return capitals > 3 && len(name) < 4*capitals
}

// looksRandom reports whether part of a key is a token: a long run with a digit among capitals, or a word longer than any.
func looksRandom(part string) bool {
	const shortestToken, longestWord = 8, 22
	capitals := len(part) - len(strings.Map(func(r rune) rune {
		if unicode.IsUpper(r) {
			return -1
		}
		return r
	}, part))
	return len(part) >= shortestToken && capitals >= 4 && strings.ContainsFunc(part, unicode.IsDigit) ||
		slices.ContainsFunc(ident.Words(part), func(word string) bool { return utf8.RuneCountInString(word) > longestWord })
}

func tooWide(fields []Field) bool {
	return len(fields) > widest || len(fields) > widestUniform && uniform(fields)
}

func uniform(fields []Field) bool {
	return !slices.ContainsFunc(fields, func(f Field) bool { return f.Shape.Kinds != fields[0].Shape.Kinds })
}

// holdsRows reports whether the fields are several objects with the same keys: a table, keyed by name.
func holdsRows(fields []Field) bool {
	const fewestRows = 3
	sameName := func(a, b Field) bool { return a.Name == b.Name }
	return len(fields) >= fewestRows && len(fields[0].Shape.Fields) > 0 &&
		!slices.ContainsFunc(fields, func(f Field) bool { return !slices.EqualFunc(f.Shape.Fields, fields[0].Shape.Fields, sameName) })
}

// changesKeys reports whether two objects hold one kind of value under wholly different keys.
func changesKeys(a, b, merged []Field) bool {
	return len(a) > 1 && len(b) > 1 && len(merged) == len(a)+len(b) && uniform(merged)
}
