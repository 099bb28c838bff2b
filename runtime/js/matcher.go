package js

import (
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode/utf16"

	"github.com/dlclark/regexp2/v2"
	"github.com/dop251/goja"
)

// regexp2's optimiser takes every surrogate for the same character, so that /🎉|✅/ misses 🎉.
// A matcher for such a pattern moves the surrogates up into a private plane, in pattern and text alike.
// If a range ends beyond them, the code units there move too, which keeps it in order.
const (
	firstLifted   = 0xD800
	lastSurrogate = 0xDFFF
	lift          = 0xF0000
)

var errSetNotation = errors.New(`set notation is not supported in a regular expression. For [A--B], write (?!B)A; ` +
	`for \p{RGI_Emoji}, test each segment from Intl.Segmenter for \p{Extended_Pictographic}`)

// A matcher runs a pattern that the engine cannot: see [needsMatcher].
type matcher struct {
	compiled        *regexp2.Regexp
	unicode, sticky bool
	// lastLifted is 0 if nothing is.
	lastLifted rune
	// names has the name of each group, or "". The whole match is the first.
	names []string

	// The latest long subject is kept apart from the latest short one, which is often a piece of it.
	long, short subject
}

// A subject is a text as regexp2 reads it. With unicode, offsets has the index in it of each of its runes, and of its end.
type subject struct {
	text    goja.String
	runes   []rune
	offsets []int32
}

type patternSyntax struct{ token, escape, surrogate, highRange, setNotation *regexp.Regexp }

var patternParts = sync.OnceValue(func() patternSyntax {
	return patternSyntax{
		token:       regexp.MustCompile(`(?s)\\[pP]\{\w+|\\.|\[(?:\\.|[^\]\\])*|\(\?<[^=!>]+>|\((?:\?<?.)?|\)`),
		escape:      regexp.MustCompile(`(?s)\\u[[:xdigit:]]{4}|\\.`),
		surrogate:   regexp.MustCompile(`(?i)\\ud[89a-f]|[\x{FFFD}-\x{10FFFF}]`),
		highRange:   regexp.MustCompile(`(?i)-(?:\\u[ef]|[\x{E000}-\x{FFFF}])`),
		setNotation: regexp.MustCompile(`^\[(?:\\.|[^\\])*?(?:\[|--|&&|\\q)|\\[pP]\{(?:RGI_|Basic_Emoji|Emoji_Keycap)`),
	}
})

// needsMatcher reports whether the engine lacks a flag (d, v), takes quadratic time over it (y), confuses the pattern's
// surrogates, or may lose a capture: one whose name is used twice, or one in a lookaround, which can lie out of order.
func needsMatcher(pattern, flags string) bool {
	if strings.ContainsAny(flags, "dvy") || !strings.Contains(flags, "u") && hasSurrogate(pattern) {
		return true
	}
	if !strings.Contains(pattern, "(?=") && !strings.Contains(pattern, "(?<") {
		return false
	}
	var open, named []string
	captures, ahead := 0, false
	for _, token := range patternParts().token.FindAllString(pattern, -1) {
		if token == ")" && len(open) > 0 {
			open = open[:len(open)-1]
		}
		if token[0] != '(' {
			continue
		}
		isNamed := strings.HasSuffix(token, ">")
		if isNamed || token == "(" {
			// One capture alone cannot be out of order with another, unless it lies behind the match.
			captures, ahead = captures+1, ahead || slices.Contains(open, "(?=")
			if ahead && captures > 1 || slices.Contains(open, "(?<=") || slices.Contains(named, token) {
				return true
			}
		}
		if open = append(open, token); isNamed {
			named = append(named, token)
		}
	}
	return false
}

func hasSurrogate(pattern string) bool {
	mayHave := strings.Contains(pattern, `\u`) || strings.ContainsFunc(pattern, func(c rune) bool { return c >= firstLifted })
	return mayHave && patternParts().surrogate.MatchString(pattern)
}

func newMatcher(source goja.String, flags string) (*matcher, error) {
	pattern, options := source.String(), regexp2.ECMAScript
	if strings.Contains(flags, "v") && slices.ContainsFunc(patternParts().token.FindAllString(pattern, -1), patternParts().setNotation.MatchString) {
		return nil, errSetNotation
	}
	for flag, option := range map[rune]regexp2.RegexOptions{
		'i': regexp2.IgnoreCase, 'm': regexp2.Multiline, 's': regexp2.Singleline, 'u': regexp2.Unicode, 'v': regexp2.Unicode,
	} {
		if strings.ContainsRune(flags, flag) {
			options |= option
		}
	}
	m := &matcher{unicode: options&regexp2.Unicode != 0, sticky: strings.Contains(flags, "y")}
	if !m.unicode && hasSurrogate(pattern) {
		if m.lastLifted = lastSurrogate; patternParts().highRange.MatchString(pattern) {
			m.lastLifted = 0xFFFF
		}
		pattern = patternParts().escape.ReplaceAllStringFunc(string(m.read(source).runes), m.liftEscape)
	}
	var err error
	if m.compiled, err = regexp2.Compile(pattern, options); err != nil {
		return nil, fmt.Errorf("invalid regular expression: %w", err)
	}
	for _, number := range m.compiled.GetGroupNumbers() {
		m.names = append(m.names, m.compiled.GroupNameFromNumber(number))
	}
	if m.sticky {
		// One more group, which always matches, stops the search at its first place.
		m.compiled, err = regexp2.Compile("(?:"+pattern+")|()", options)
	}
	return m, err
}

func (m *matcher) lifts(unit rune) bool { return firstLifted <= unit && unit <= m.lastLifted }

func (m *matcher) liftEscape(escape string) string {
	if unit, _ := strconv.ParseUint(escape[2:], 16, 16); m.lifts(rune(unit)) {
		return string(rune(unit + lift))
	}
	return escape
}

func (m *matcher) read(text goja.String) subject {
	length := text.Length()
	s := subject{text: text, runes: make([]rune, 0, length)}
	for i := 0; i < length; i++ {
		char := rune(text.CharAt(i))
		if m.unicode {
			s.offsets = append(s.offsets, int32(i))
			if utf16.IsSurrogate(char) && i+1 < length {
				if pair := utf16.DecodeRune(char, rune(text.CharAt(i+1))); pair > 0xFFFF {
					char, i = pair, i+1
				}
			}
		} else if m.lifts(char) {
			char += lift
		}
		s.runes = append(s.runes, char)
	}
	s.offsets = append(s.offsets, int32(length))
	return s
}

// find returns the start and end of each group in the first match from an index on, or nil. An unused group has -1.
func (m *matcher) find(text goja.String, from int) (bounds []int, err error) {
	s := &m.short
	if text.Length() >= shortestSubject {
		s = &m.long
	}
	if !sameText(s.text, text) {
		*s = m.read(text)
	}
	s.text = text
	atRune := true
	if m.unicode {
		from, atRune = slices.BinarySearch(s.offsets, int32(from))
	}
	if from > len(s.runes) || m.sticky && !atRune {
		return nil, nil
	}
	err = m.compiled.FindRunesMatches(s.runes, from, func(match regexp2.MatchView) bool {
		if _, _, missed := match.GroupRange(len(m.names)); missed {
			return false
		}
		for group := range m.names {
			switch start, length, used := match.GroupRange(group); {
			case !used:
				bounds = append(bounds, -1, -1)
			case m.unicode:
				bounds = append(bounds, int(s.offsets[start]), int(s.offsets[start+length]))
			default:
				bounds = append(bounds, start, start+length)
			}
		}
		return false
	})
	if bounds == nil && !m.sticky {
		*s = subject{}
	}
	return bounds, err
}

// sameText is quick when both are one string. The engine's own comparison is not, for text beyond ASCII, which it holds in a slice.
func sameText(known, text goja.String) bool {
	a, b := reflect.ValueOf(known), reflect.ValueOf(text)
	if a.Kind() == reflect.Slice && b.Kind() == reflect.Slice && a.Pointer() == b.Pointer() && a.Len() == b.Len() {
		return true
	}
	return known != nil && known.SameAs(text)
}
