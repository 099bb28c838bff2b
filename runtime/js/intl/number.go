package intl

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
)

type numberData struct {
	// Notations is keyed by style, and by currency and display where those differ from the plain "currency".
	Notations map[string]struct {
		Symbol  string
		Layouts map[string]int
	}
	Layouts  []layout
	Measures map[string][]string
	NaN      string
}

type layout struct {
	Decimal, Group         string
	GroupSize, MinGrouping int
	// Templates come in threes: for no sign, plus and minus. Infinite also serves NaN.
	Infinite [3]string
	// Scales has an entry for each power of ten.
	Scales []struct {
		Shift int // 3 for thousands, -2 for percent
		Forms [][3]string
	}
}

// A NumberFormat is an Intl.NumberFormat.
type NumberFormat struct {
	Settings
	precision
	layout
	style, symbol, signDisplay, nan string
	measure                         []string
}

// NewNumberFormat validates the options of an Intl.NumberFormat.
func NewNumberFormat(locale Locale, options Options) (*NumberFormat, error) {
	r, data := &reader{get: options}, load[numberData](locale.data+".numbers")
	f := &NumberFormat{style: r.choice("style", "decimal", "percent", "currency", "unit"), nan: data.NaN}
	f.note("locale", locale.tag)
	f.note("numberingSystem", r.choice("numberingSystem", "latn"))
	f.note("style", f.style)
	f.signDisplay = r.choice("signDisplay", "auto", "always", "exceptZero", "negative", "never")
	notation := r.choice("notation", "standard", "compact")
	compact := notation == "compact"
	family, variant, measure := data.Notations["decimal"], "standard", ""
	minFraction, maxFraction := 0, 3
	switch f.style {
	case "percent":
		family, maxFraction = data.Notations["percent"], 0
	case "unit":
		unit, display := r.text("unit"), r.choice("unitDisplay", "short", "long", "narrow")
		if unit == "" {
			r.fail(TypeError("Unit is required with unit style."))
		}
		f.note("unit", unit)
		f.note("unitDisplay", display)
		measure = unit + " " + display
	case "currency":
		code, display := readCurrency(r), r.choice("currencyDisplay", "symbol", "narrowSymbol", "code", "name")
		if sign := r.choice("currencySign", "standard", "accounting"); f.signDisplay != "never" {
			variant = sign
		}
		f.note("currency", code)
		f.note("currencyDisplay", display)
		f.note("currencySign", variant)
		if !compact {
			minFraction = currencyDigits(code)
			maxFraction = minFraction
		}
		if own, ok := data.Notations[code+" "+display]; ok {
			family = own
		} else if display == "name" {
			measure, variant = code+" name", "standard"
		} else {
			family = data.Notations["currency"]
		}
		f.symbol = cmp.Or(family.Symbol, code)
	}
	if f.measure = data.Measures[measure]; measure != "" && f.measure == nil {
		r.fail(fmt.Errorf("%q is not supported in %s; English has the standard simple units and the names of major currencies", measure, locale))
	}
	compactDisplay := ""
	if compact {
		if measure != "" || f.style == "percent" || variant != "standard" {
			r.fail(errors.New("compact notation is not supported with these options; use it for plain numbers or with a currency's symbol or code"))
		}
		compactDisplay = r.choice("compactDisplay", "short", "long")
		variant = compactDisplay
	}
	f.layout = data.Layouts[family.Layouts[variant]]
	f.precision = readPrecision(r, minFraction, maxFraction, compact)
	f.noteDigits(&f.Settings)
	f.note("useGrouping", f.readGrouping(r, compact))
	f.note("notation", notation)
	f.note("compactDisplay", compactDisplay)
	f.note("signDisplay", f.signDisplay)
	f.noteRounding(&f.Settings)
	return f, r.err
}

func readCurrency(r *reader) string {
	code := strings.ToUpper(r.text("currency"))
	if code == "" {
		r.fail(TypeError("Currency code is required with currency style."))
	} else if len(code) != 3 || strings.Trim(code, "ABCDEFGHIJKLMNOPQRSTUVWXYZ") != "" {
		r.fail(fmt.Errorf("invalid currency code %q; use three letters, such as USD", code))
	}
	return code
}

func currencyDigits(code string) int {
	if digits, ok := (*load[map[string]int]("currencies"))[code]; ok {
		return digits
	}
	return 2
}

// readGrouping sets MinGrouping, to 0 for no grouping, and returns the resolved option.
func (f *NumberFormat) readGrouping(r *reader, compact bool) any {
	switch choice := r.choice("useGrouping", "", "auto", "always", "min2", "true", "false"); {
	case choice == "false":
		f.MinGrouping = 0
		return false
	case choice == "true" || choice == "always":
		f.MinGrouping = 1
		return "always"
	case choice == "min2" || choice == "" && compact:
		f.MinGrouping = 2
		return "min2"
	}
	return "auto"
}

// Parts formats a number, given as JavaScript prints it, or as "-0".
func (f *NumberFormat) Parts(number string) ([]Part, error) {
	var body []Part
	d, templates, form := parseDecimal(number), f.Infinite, pluralOther
	switch strings.TrimPrefix(number, "-") {
	case "NaN":
		body, d = []Part{{"nan", f.nan}}, decimal{}
	case "Infinity":
		body = []Part{{"infinity", "∞"}}
	default:
		var magnitude int
		d, magnitude = f.scale(d)
		if f.Scales[magnitude].Forms == nil {
			return nil, errors.New(`compactDisplay: "long" is not supported in this locale; use short`)
		}
		whole, fraction := f.spell(d)
		body, form = f.digits(whole, fraction), pluralOf(whole, fraction)
		templates = f.Scales[magnitude].Forms[form]
	}
	parts := around(templates[f.sign(d)], body)
	if i := slices.Index(parts, Part{Type: "currency"}); i >= 0 {
		parts[i].Value = f.symbol
	}
	if f.measure != nil {
		parts = around(f.measure[form], parts)
	}
	return parts, nil
}

// scale gives the rounded number to show, and the index of its entry in Scales.
func (f *NumberFormat) scale(d decimal) (decimal, int) {
	magnitudeOf := func(d decimal) int { return min(max(d.point-1, 0), len(f.Scales)-1) }
	shift := f.Scales[magnitudeOf(d)].Shift
	rounded := f.round(d.shift(-shift)).shift(shift)
	magnitude := magnitudeOf(rounded)
	return rounded.shift(-f.Scales[magnitude].Shift), magnitude
}

func (f *NumberFormat) sign(d decimal) int {
	const none, plus, minus = 0, 1, 2
	switch display := f.signDisplay; {
	case display == "never", d.digits == "" && (display == "exceptZero" || display == "negative"):
		return none
	case d.negative:
		return minus
	case display == "always" || display == "exceptZero":
		return plus
	}
	return none
}

func (f *NumberFormat) digits(whole, fraction string) (parts []Part) {
	if f.MinGrouping > 0 && len(whole) >= 3+f.MinGrouping {
		for len(whole) > 3 {
			size := (len(whole)-4)%f.GroupSize + 1
			parts, whole = append(parts, Part{"integer", whole[:size]}, Part{"group", f.Group}), whole[size:]
		}
	}
	parts = append(parts, Part{"integer", whole})
	if fraction != "" {
		parts = append(parts, Part{"decimal", f.Decimal}, Part{"fraction", fraction})
	}
	return parts
}
