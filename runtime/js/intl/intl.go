// Package intl formats, compares and splits text as ECMAScript's Intl does, for everyday locales and options.
// Whatever it cannot do exactly is an error. Its patterns and names come from Unicode CLDR.
package intl

//go:generate node generate.mjs

import (
	"compress/gzip"
	"embed"
	"encoding/json/v2"
	"fmt"
	"slices"
	"strings"
	"sync"
)

// locales has the tags with data. The first of each language also serves the bare language.
var locales = []string{
	"en-US", "en-GB", "en-CA", "en-AU", "en-IN", "de-DE", "fr-FR", "es-ES", "es-MX",
	"it-IT", "pt-BR", "nl-NL", "sv-SE", "ja-JP", "zh-CN", "ko-KR",
}

// A Locale is a supported locale.
type Locale struct{ tag, data string }

// FindLocale resolves a language tag. The tag "default" is en-US.
func FindLocale(tag string) (Locale, error) {
	if tag == "default" {
		tag = locales[0]
	}
	for _, known := range locales {
		for _, spelling := range []string{known, known[:2]} {
			if strings.EqualFold(tag, spelling) {
				return Locale{spelling, known}, nil
			}
		}
	}
	return Locale{}, fmt.Errorf("the locale %q is not supported; use one of %s, or its language alone", tag, strings.Join(locales, ", "))
}

func (l Locale) String() string   { return l.tag }
func (l Locale) language() string { return l.tag[:2] }

var (
	//go:embed data
	files  embed.FS
	loaded sync.Map
)

// load parses a data file the first time that it is asked for.
func load[T any](name string) *T {
	if data, ok := loaded.Load(name); ok {
		return data.(*T)
	}
	data := new(T)
	text := embedded(gzip.NewReader(embedded(files.Open("data/" + name + ".json.gz"))))
	loaded.Store(name, embedded(data, json.UnmarshalRead(text, data, json.MatchCaseInsensitiveNames(true))))
	return data
}

// embedded unwraps a result that only a broken build could make fail.
func embedded[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// A Part is a piece of formatted text, such as the month of a date.
type Part struct{ Type, Value string }

// Join gives the text of the parts.
func Join(parts []Part) string {
	var text strings.Builder
	for _, part := range parts {
		text.WriteString(part.Value)
	}
	return text.String()
}

// split reads a template such as "{day:2}. {month}" as parts, with "literal" for the text between fields.
func split(template string) (parts []Part) {
	for template != "" {
		var literal, field string
		literal, template, _ = strings.Cut(template, "{")
		field, template, _ = strings.Cut(template, "}")
		if literal != "" {
			parts = append(parts, Part{"literal", literal})
		}
		if name, value, _ := strings.Cut(field, ":"); name != "" {
			parts = append(parts, Part{name, value})
		}
	}
	return parts
}

// around puts a number's parts in place of a template's {n}.
func around(template string, number []Part) []Part {
	parts := split(template)
	if i := slices.Index(parts, Part{Type: "n"}); i >= 0 {
		return slices.Replace(parts, i, i+1, number...)
	}
	return parts
}

// A plural is the kind of number that a wording depends on. It indexes a list of forms.
type plural int

const (
	pluralOther     plural = iota
	pluralOne              // 1
	pluralPaddedOne        // 1.0
)

func pluralOf(whole, fraction string) plural {
	switch {
	case strings.TrimLeft(whole, "0") != "1" || strings.Trim(fraction, "0") != "":
		return pluralOther
	case fraction == "":
		return pluralOne
	}
	return pluralPaddedOne
}
