package intl

import (
	"errors"
	"strings"
	"unicode"

	"github.com/rivo/uniseg"
)

// viramas join Indic consonants into one grapheme, by a rule that uniseg lacks.
const viramas = "\u094d\u09cd\u0acd\u0b4d\u0c4d\u0d4d\u1039\u17d2"

const lineBreaks = "\r\n\u0085\u2028\u2029"

// A Segmenter is an Intl.Segmenter.
type Segmenter struct {
	Settings
	Granularity string
}

// NewSegmenter validates the options of an Intl.Segmenter.
func NewSegmenter(locale Locale, options Options) (*Segmenter, error) {
	r := &reader{get: options}
	granularity := r.choice("granularity", "grapheme", "word", "sentence")
	return &Segmenter{Settings{{"locale", locale.tag}, {"granularity", granularity}}, granularity}, r.err
}

// Split cuts text into segments.
func (s *Segmenter) Split(text string) (segments []string, err error) {
	next := uniseg.FirstSentenceInString
	switch s.Granularity {
	case "grapheme":
		if strings.ContainsAny(text, viramas) {
			return nil, errors.New("graphemes are not supported in text with Indic conjuncts; use word or sentence granularity")
		}
		next = func(text string, state int) (string, string, int) {
			cluster, rest, _, state := uniseg.FirstGraphemeClusterInString(text, state)
			return cluster, rest, state
		}
	case "word":
		if strings.ContainsFunc(text, needsDictionary) {
			return nil, errors.New("words are not supported in scripts written without spaces, such as Chinese, Japanese and Thai; use grapheme or sentence granularity")
		}
		next = uniseg.FirstWordInString
	}
	for state := -1; text != ""; {
		var segment string
		segment, text, state = next(text, state)
		// uniseg cuts a line break off a sentence that ends in spaces; Unicode keeps them together.
		if last := len(segments) - 1; s.Granularity == "sentence" && last >= 0 && strings.Trim(segment, lineBreaks) == "" && strings.TrimRight(segments[last], lineBreaks) == segments[last] {
			segments[last] += segment
		} else {
			segments = append(segments, segment)
		}
	}
	return segments, nil
}

func needsDictionary(char rune) bool {
	return unicode.In(char, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar)
}

// IsWordLike reports whether a segment is a word or a number, and not space or punctuation.
func IsWordLike(segment string) bool {
	return strings.HasPrefix(segment, "__") || strings.ContainsFunc(segment, func(char rune) bool { return unicode.In(char, unicode.L, unicode.Nd, unicode.Nl) })
}
