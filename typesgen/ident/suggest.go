package ident

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/hbollon/go-edlib"
)

// longestCompared keeps the quadratic edit distance away from text that is no name.
const longestCompared = 128

// NearMiss returns the name that got was surely meant to be: the same but for case and separators,
// or, from four letters up, one edit or swap away.
func NearMiss(got string, names []string) (string, bool) {
	fold := Fold(got)
	if i := slices.IndexFunc(names, func(name string) bool { return Fold(name) == fold }); i >= 0 && fold != "" {
		return names[i], true
	}
	for _, name := range names {
		if other := Fold(name); min(utf8.RuneCountInString(fold), utf8.RuneCountInString(other)) >= 4 && distance(fold, other) == 1 {
			return name, true
		}
	}
	return "", false
}

// Suggest returns up to three names that got may have been meant for, the likeliest first.
func Suggest(got string, names []string) []string {
	type match struct {
		name  string
		score float64
	}
	var matches []match
	for _, name := range names {
		if score := similarity(got, name); score >= 0.6 {
			matches = append(matches, match{name, score})
		}
	}
	slices.SortStableFunc(matches, func(a, b match) int { return cmp.Compare(b.score, a.score) })
	var best []string
	for _, m := range matches[:min(len(matches), 3)] {
		if m.score >= matches[0].score-0.15 {
			best = append(best, m.name)
		}
	}
	return best
}

// DidYouMean words the suggestions for got as a question, and is empty when there are none.
func DidYouMean(got string, names []string) string {
	suggestions := Suggest(got, names)
	if len(suggestions) == 0 {
		return ""
	}
	for i, name := range suggestions {
		// A byte order mark would make it look like the name that was given.
		if strings.ContainsFunc(name, func(r rune) bool { return !unicode.IsPrint(r) }) {
			suggestions[i] = strconv.Quote(name)
		}
	}
	return "Did you mean " + strings.Join(suggestions, " or ") + "?"
}

// similarity runs from 0 to 1, and forgives both slips of the hand and words that are missing or moved.
func similarity(a, b string) float64 {
	foldA, foldB := Fold(a), Fold(b)
	if foldA == "" || foldB == "" {
		return 0
	}
	byLetters := 1 - float64(distance(foldA, foldB))/float64(max(len(foldA), len(foldB)))
	wordsA, wordsB := strings.Split(Snake(a), "_"), strings.Split(Snake(b), "_")
	shared := 0
	for _, word := range wordsA {
		if slices.Contains(wordsB, word) {
			shared++
		}
	}
	return max(byLetters, 0.95*float64(2*shared)/float64(len(wordsA)+len(wordsB)))
}

func distance(a, b string) int {
	if longest := max(len(a), len(b)); longest > longestCompared {
		return longest
	}
	return edlib.OSADamerauLevenshteinDistance(a, b)
}
