package search

import (
	"iter"
	"unicode"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/english"
	"golang.org/x/text/unicode/norm"

	"codemode/typesgen/ident"
)

// longestWord is the size in bytes above which a run of letters is data, not a word.
const longestWord = 100

// partsOf returns the words in a run of letters, in lower case and without accents.
// One in mixed case comes in parts and then whole: "GitHub" is git, hub, github.
func partsOf(field string) []string {
	var parts []string
	for run := range cutAround(field, isIdeograph) {
		words := ident.Words(norm.NFC.String(run))
		for _, word := range words {
			parts = append(parts, plain(word))
		}
		if len(words) > 1 {
			parts = append(parts, plain(run))
		}
	}
	return parts
}

func isSeparator(r rune) bool {
	return !unicode.IsLetter(r) && !unicode.IsDigit(r) && (r <= unicode.MaxASCII || !unicode.IsMark(r))
}

// isIdeograph reports whether r is a word by itself, in a script that has no spaces.
func isIdeograph(r rune) bool { return r > unicode.MaxLatin1 && unicode.Is(unicode.Han, r) }

// cutAround cuts text into the runes that stand alone and the runs between them.
func cutAround(text string, alone func(rune) bool) iter.Seq[string] {
	return func(yield func(string) bool) {
		start, wasAlone := 0, false
		for i, r := range text {
			isAlone := alone(r)
			if i > 0 && (isAlone || wasAlone) {
				if !yield(text[start:i]) {
					return
				}
				start = i
			}
			wasAlone = isAlone
		}
		yield(text[start:])
	}
}

func stem(word string) string {
	env := snowballstem.NewEnv(word)
	english.Stem(env)
	return env.Current()
}

// isStopWord reports whether word is grammar, which says nothing of what a tool does.
func isStopWord(word string) bool {
	switch word {
	case "a", "an", "the", "this", "that", "these", "those", "some", "any",
		"i", "me", "my", "we", "us", "our", "you", "your", "it", "its", "they", "them", "their", "there",
		"am", "is", "are", "was", "were", "be", "been", "do", "does", "did", "have", "has", "had",
		"can", "could", "will", "would", "should", "may", "might", "please",
		"what", "which", "who", "how", "when", "where", "and", "or", "but", "if", "so", "than", "then", "as",
		"of", "to", "in", "on", "at", "by", "for", "from", "with", "into", "about",
		"s", "t", "d", "m", "ll", "re", "ve":
		return true
	}
	return false
}
