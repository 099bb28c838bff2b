package intl

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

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
type CollatorCache map[string]*collate.Collator

// New validates the options of an Intl.Collator.
func (cache CollatorCache) New(locale Locale, options Options) (*Collator, error) {
	if slices.Contains([]string{"ja", "zh", "ko"}, locale.language()) {
		return nil, fmt.Errorf("the locale %s is not supported for collation; use en, de, fr, es, it, pt, nl or sv", locale)
	}
	r := &reader{get: options}
	sensitivity := r.choice("sensitivity", "variant", "base", "accent")
	c := &Collator{numeric: r.flag("numeric")}
	c.Settings = Settings{
		{"locale", locale.tag}, {"usage", r.choice("usage", "sort")}, {"sensitivity", sensitivity},
		{"ignorePunctuation", r.choice("ignorePunctuation", "false") == "true"}, {"collation", r.choice("collation", "default")},
		{"numeric", c.numeric}, {"caseFirst", r.choice("caseFirst", "false", "lower")},
	}
	tag := locale.language() + "-u-ks-" + map[string]string{"base": "level1", "accent": "level2", "variant": "level3"}[sensitivity]
	if cache[tag] == nil {
		cache[tag] = collate.New(language.MustParse(tag))
	}
	c.order = cache[tag]
	return c, r.err
}

// Compare returns -1, 0 or 1 as a sorts before, with or after b.
func (c *Collator) Compare(a, b string) int {
	return c.order.CompareString(c.prepare(a), c.prepare(b))
}

var digitRun = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[0-9]+`) })

// prepare respells text so that the order of x/text is the order of ICU.
func (c *Collator) prepare(text string) string {
	if c.numeric {
		text = digitRun().ReplaceAllStringFunc(text, func(digits string) string {
			digits = strings.TrimLeft(digits, "0")
			return fmt.Sprintf("%04d%s", len(digits), digits)
		})
	}
	if !strings.Contains(text, "\xf0\x9f") {
		return text
	}
	// The tables lack the newer emoji. Each becomes the first pictograph, and a private-use character for its rank.
	var respelled []rune
	for _, char := range text {
		switch {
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
