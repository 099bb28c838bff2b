package intl

import (
	"cmp"
	"fmt"
	"math"
	"strconv"
	"strings"
)

type phraseData struct {
	Relative map[string]struct {
		Past, Future []string
		Words        map[int]string
	}
	// Lists has what joins a pair, and then the start, middle and end of a longer list.
	Lists map[string][]string
}

// A ListFormat is an Intl.ListFormat.
type ListFormat struct {
	Settings
	joints []string
}

// NewListFormat validates the options of an Intl.ListFormat.
func NewListFormat(locale Locale, options Options) (*ListFormat, error) {
	r := &reader{get: options}
	kind, style := r.choice("type", "conjunction", "disjunction", "unit"), r.choice("style", "long", "short", "narrow")
	joints := load[phraseData](locale.data + ".phrases").Lists[kind+" "+style]
	if joints == nil {
		r.fail(fmt.Errorf("the locale %s is not supported for lists; use another language, such as en", locale))
	}
	return &ListFormat{Settings{{"locale", locale.tag}, {"type", kind}, {"style", style}}, joints}, r.err
}

// Parts formats a list.
func (f *ListFormat) Parts(items []string) (parts []Part) {
	for i, item := range items {
		joint := f.joints[2]
		switch {
		case len(items) == 2:
			joint = f.joints[0]
		case i == 1:
			joint = f.joints[1]
		case i == len(items)-1:
			joint = f.joints[3]
		}
		if i > 0 && joint != "" {
			parts = append(parts, Part{"literal", joint})
		}
		parts = append(parts, Part{"element", item})
	}
	return parts
}

// A RelativeFormat is an Intl.RelativeTimeFormat.
type RelativeFormat struct {
	Settings
	locale         Locale
	style, numeric string
	number         *NumberFormat
}

// NewRelativeFormat validates the options of an Intl.RelativeTimeFormat.
func NewRelativeFormat(locale Locale, options Options) (*RelativeFormat, error) {
	r := &reader{get: options}
	f := &RelativeFormat{locale: locale, style: r.choice("style", "long", "short", "narrow"), numeric: r.choice("numeric", "always", "auto")}
	f.Settings = Settings{{"locale", locale.tag}, {"style", f.style}, {"numeric", f.numeric}, {"numberingSystem", r.choice("numberingSystem", "latn")}}
	var err error
	f.number, err = NewNumberFormat(locale, NoOptions)
	return f, cmp.Or(r.err, err)
}

// Format gives the words for an amount of a unit from now.
func (f *RelativeFormat) Format(amount float64, unit string) (string, error) {
	phrase, ok := load[phraseData](f.locale.data + ".phrases").Relative[strings.TrimSuffix(unit, "s")+" "+f.style]
	if !ok {
		return "", fmt.Errorf("the unit %q is not supported in %s; English has year, quarter, month, week, day, hour, minute and second", unit, f.locale)
	}
	if math.IsNaN(amount) || math.IsInf(amount, 0) {
		return "", fmt.Errorf("the amount must be finite, not %v", amount)
	}
	// ICU takes an amount that rounds to a whole number in two places as that number.
	if hundredths := math.Round(amount * 100); f.numeric == "auto" && math.Abs(amount) < 3 && math.Mod(hundredths, 100) == 0 {
		if word := phrase.Words[int(hundredths/100)]; word != "" {
			return word, nil
		}
	}
	templates := phrase.Future
	if math.Signbit(amount) {
		templates = phrase.Past
	}
	number, err := f.number.Parts(strconv.FormatFloat(math.Abs(amount), 'e', -1, 64))
	return Join(around(templates[pluralOf(Join(number), "")], number)), err
}

// PluralRules is an Intl.PluralRules.
type PluralRules struct {
	Settings
	precision
	ordinal bool
}

// NewPluralRules validates the options of an Intl.PluralRules.
func NewPluralRules(locale Locale, options Options) (*PluralRules, error) {
	if locale.language() != "en" {
		return nil, fmt.Errorf("the locale %s is not supported for plural rules; use en", locale)
	}
	r := &reader{get: options}
	kind := r.choice("type", "cardinal", "ordinal")
	r.choice("notation", "standard")
	p := &PluralRules{Settings{{"locale", "en"}, {"type", kind}}, readPrecision(r, 0, 3, false), kind == "ordinal"}
	p.noteDigits(&p.Settings)
	categories := []string{"one", "other"}
	if p.ordinal {
		categories = []string{"one", "two", "few", "other"}
	}
	p.note("pluralCategories", categories)
	p.noteRounding(&p.Settings)
	return p, r.err
}

// Select gives the plural category of a number.
func (p *PluralRules) Select(number float64) string {
	if math.IsNaN(number) || math.IsInf(number, 0) {
		return "other"
	}
	whole, fraction := p.spell(p.round(parseDecimal(strconv.FormatFloat(number, 'e', -1, 64))))
	if !p.ordinal && pluralOf(whole, fraction) == pluralOne {
		return "one"
	}
	if ending := ("0" + whole)[len(whole)-1:]; p.ordinal && ending[0] != '1' && strings.Trim(fraction, "0") == "" {
		return cmp.Or(map[byte]string{'1': "one", '2': "two", '3': "few"}[ending[1]], "other")
	}
	return "other"
}
