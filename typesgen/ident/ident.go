// Package ident spells, resolves and suggests the names of servers, tools and fields.
package ident

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// Words splits a name at separators and at changes of case: "getHTTPStatus-v2" is get, HTTP, Status, v2.
func Words(name string) []string {
	var words []string
	for _, field := range strings.FieldsFunc(name, isSeparator) {
		start, previous := 0, rune(0)
		for i, r := range field {
			if i > 0 && unicode.IsUpper(r) && (!unicode.IsUpper(previous) || startsWord(field[i:])) {
				words = append(words, field[start:i])
				start = i
			}
			previous = r
		}
		words = append(words, field[start:])
	}
	return words
}

// startsWord reports whether the capital that begins s belongs to the letters after it,
// as the S of "HTTPStatus" does and the R of "PRs" does not.
func startsWord(s string) bool {
	_, size := utf8.DecodeRuneInString(s)
	tail := s[size:]
	lower := tail[:len(tail)-len(strings.TrimLeftFunc(tail, unicode.IsLower))]
	return lower != "" && lower != "s"
}

func isSeparator(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }

// Camel spells a name in camelCase. The result may begin with a digit, or be empty.
func Camel(name string) string {
	var camel strings.Builder
	for i, word := range Words(name) {
		if i == 0 {
			camel.WriteString(strings.ToLower(word))
			continue
		}
		first, size := utf8.DecodeRuneInString(word)
		camel.WriteRune(unicode.ToUpper(first))
		camel.WriteString(word[size:])
	}
	return camel.String()
}

// Snake spells a name in snake_case. The result may begin with a digit, or be empty.
func Snake(name string) string {
	return strings.ToLower(strings.Join(Words(name), "_"))
}

// Spells reports whether identifier is name as it is, in camelCase, in snake_case,
// or with underscores for its hyphens. It is stricter than [Index.Resolve], because
// a stray variable must not be taken for a server.
func Spells(identifier, name string) bool {
	return identifier == name || Fold(identifier) == Fold(name) &&
		(identifier == Camel(name) || identifier == Snake(name) || identifier == strings.ReplaceAll(name, "-", "_"))
}

// Fold drops case and separators, which is all that the spellings of one name differ in.
func Fold(name string) string {
	return strings.Map(func(r rune) rune {
		if isSeparator(r) {
			return -1
		}
		return unicode.ToLower(r)
	}, name)
}
