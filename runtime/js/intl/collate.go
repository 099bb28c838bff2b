package intl

import (
	"fmt"
	"slices"
	"strings"

	"golang.org/x/text/collate"
	"golang.org/x/text/language"
)

// A Collator is an Intl.Collator. It is not safe for concurrent use.
type Collator struct {
	Settings
	order   *collate.Collator
	numeric bool
}

// A CollatorCache reuses collators, which are slow to make. The zero value is not usable.
type CollatorCache map[[2]string]*collate.Collator

// New validates the options of an Intl.Collator.
func (cache CollatorCache) New(locale Locale, options Options) (*Collator, error) {
	if slices.Contains([]string{"ja", "zh", "ko"}, locale.language()) {
		return nil, fmt.Errorf("the locale %s is not supported for collation; use en, de, fr, es, it, pt, nl or sv", locale)
	}
	r := &reader{get: options}
	sensitivity := r.choice("sensitivity", "variant", "base", "accent")
	c := &Collator{numeric: r.flag("numeric")}
	name := locale.language()
	if locale.tag == "en-US" {
		name = locale.tag
	}
	c.Settings = Settings{
		{"locale", name}, {"usage", r.choice("usage", "sort")}, {"sensitivity", sensitivity},
		{"ignorePunctuation", r.choice("ignorePunctuation", "false") == "true"}, {"collation", r.choice("collation", "default")},
		{"numeric", c.numeric}, {"caseFirst", r.choice("caseFirst", "false", "lower")},
	}
	key := [2]string{locale.language(), sensitivity}
	if cache[key] == nil {
		level := map[string]string{"base": "level1", "accent": "level2", "variant": "level3"}[sensitivity]
		cache[key] = collate.New(language.MustParse(locale.language() + "-u-ks-" + level))
	}
	c.order = cache[key]
	return c, r.err
}

// Compare returns -1, 0 or 1 as a sorts before, with or after b.
func (c *Collator) Compare(a, b string) int {
	return c.order.CompareString(c.prepare(a), c.prepare(b))
}

// prepare respells text so that the order of x/text is the order of ICU.
func (c *Collator) prepare(text string) string {
	if c.numeric {
		text = prefixLengths(text)
	}
	if !strings.ContainsFunc(text, func(char rune) bool { return char >= '‘' }) {
		return text
	}
	var respelled []rune
	for _, char := range text {
		switch {
		// A curly quote sorts as the straight one with an accent.
		case char >= '‘' && char <= '‟':
			rank := char - '‘'
			respelled = append(respelled, rune(`'"`[rank/4]), accentsInOrder[rank%4])
		// The tables lack the newer emoji. Each becomes the first pictograph, and a private-use character for its rank.
		case char >= 0x1F300 && char < 0x1F600, char >= 0x1F900 && char < 0x1FB00:
			respelled = append(respelled, 0x1F300, 0xE000+char-0x1F300)
		case char >= 0x1F600 && char < 0x1F900:
			respelled = append(respelled, 0x1F300, 0xE800+char-0x1F600)
		default:
			respelled = append(respelled, char)
		}
	}
	return string(respelled)
}

var accentsInOrder = [...]rune{0x301, 0x300, 0x306, 0x302}

// prefixLengths puts the length of each run of digits before it, so that a longer number sorts later.
func prefixLengths(text string) string {
	respelled := make([]byte, 0, 64)
	for {
		start := strings.IndexAny(text, "0123456789")
		if start < 0 {
			return string(append(respelled, text...))
		}
		number := strings.TrimLeft(text[start:], "0")
		rest := strings.TrimLeft(number, "0123456789")
		length := len(number) - len(rest)
		respelled = append(respelled, text[:start]...)
		respelled = append(respelled, strings.Repeat("9", length/9)...)
		respelled = append(respelled, byte('0'+length%9))
		respelled, text = append(respelled, number[:length]...), rest
	}
}
