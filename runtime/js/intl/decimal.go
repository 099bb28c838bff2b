package intl

import (
	"errors"
	"strconv"
	"strings"
)

// A decimal is the number 0.digits × 10^point. Its digits neither begin nor end with 0, so zero has none.
type decimal struct {
	negative bool
	digits   string
	point    int
}

// parseDecimal reads a finite number as JavaScript prints it.
func parseDecimal(text string) decimal {
	text, negative := strings.CutPrefix(text, "-")
	mantissa, power, _ := strings.Cut(text, "e")
	exponent, _ := strconv.Atoi(power)
	whole, fraction, _ := strings.Cut(mantissa, ".")
	digits := strings.TrimLeft(whole+fraction, "0")
	if digits == "" {
		return decimal{negative: negative, point: 1}
	}
	return decimal{negative, strings.TrimRight(digits, "0"), len(digits) - len(fraction) + exponent}
}

func (d decimal) shift(places int) decimal {
	if d.digits != "" {
		d.point += places
	}
	return d
}

// round keeps the given number of places after the point.
func (d decimal) round(places int, mode string) decimal {
	keep := d.point + places
	if d.digits == "" || keep >= len(d.digits) {
		return d
	}
	kept, rest := []byte("0"+d.digits[:max(keep, 0)]), d.digits[max(keep, 0):]
	if keep < 0 {
		rest = "0"
	}
	last := len(kept) - 1
	var away bool
	switch direction, half := strings.CutPrefix(strings.ToLower(mode), "half"); {
	case half && rest != "5":
		away = rest > "5"
	case direction == "even":
		away = kept[last]%2 == 1
	default:
		away = direction == "expand" || direction == "ceil" && !d.negative || direction == "floor" && d.negative
	}
	if away {
		for ; kept[last] == '9'; last-- {
			kept[last] = '0'
		}
		kept[last]++
	}
	rounded := parseDecimal(string(kept)).shift(-places)
	rounded.negative = d.negative
	return rounded
}

// A precision is the set of options that decide which digits are shown.
type precision struct {
	minInteger, minFraction, maxFraction int
	minSignificant, maxSignificant       int // 0 when unused
	mode, priority, trailingZeros        string
}

func readPrecision(r *reader, minFraction, maxFraction int, compact bool) precision {
	p := precision{
		minInteger:    or(r.integer("minimumIntegerDigits", 1, 21), 1),
		mode:          r.choice("roundingMode", "halfExpand", "ceil", "floor", "expand", "trunc", "halfCeil", "halfFloor", "halfTrunc", "halfEven"),
		priority:      r.choice("roundingPriority", "auto"),
		trailingZeros: r.choice("trailingZeroDisplay", "auto", "stripIfInteger"),
	}
	r.choice("roundingIncrement", "1")
	if low, high := r.integer("minimumSignificantDigits", 1, 21), r.integer("maximumSignificantDigits", 1, 21); low > 0 || high > 0 {
		p.minSignificant, p.maxSignificant = or(low, 1), or(high, 21)
		if p.minSignificant > p.maxSignificant {
			r.fail(errors.New("maximumSignificantDigits value is out of range; it is less than the minimum"))
		}
		return p
	}
	low, high := r.integer("minimumFractionDigits", 0, 100), r.integer("maximumFractionDigits", 0, 100)
	if compact && low < 0 && high < 0 {
		p.minSignificant, p.maxSignificant, p.priority = 1, 2, "morePrecision"
		return p
	}
	p.maxFraction = or(high, max(low, maxFraction))
	p.minFraction = or(low, min(minFraction, p.maxFraction))
	if p.minFraction > p.maxFraction {
		r.fail(errors.New("maximumFractionDigits value is out of range; it is less than the minimum"))
	}
	return p
}

func (p precision) round(d decimal) decimal {
	switch {
	case p.maxSignificant == 0:
		return d.round(p.maxFraction, p.mode)
	case p.priority == "morePrecision":
		return d.round(max(p.maxSignificant-d.point, p.maxFraction), p.mode)
	}
	return d.round(p.maxSignificant-d.point, p.mode)
}

// spell gives the digits of a rounded number, before and after the point.
func (p precision) spell(d decimal) (whole, fraction string) {
	digits := zeros(-d.point) + d.digits + zeros(d.point-len(d.digits))
	whole, fraction = digits[:max(d.point, 0)], digits[max(d.point, 0):]
	places := p.minFraction
	if p.maxSignificant > 0 {
		places = p.minSignificant - d.point
	}
	if fraction != "" || p.trailingZeros == "auto" {
		fraction += zeros(places - len(fraction))
	}
	return zeros(p.minInteger-len(whole)) + whole, fraction
}

func (p precision) noteDigits(s *Settings) {
	s.note("minimumIntegerDigits", p.minInteger)
	if p.maxSignificant == 0 || p.priority != "auto" {
		s.note("minimumFractionDigits", p.minFraction)
		s.note("maximumFractionDigits", p.maxFraction)
	}
	if p.maxSignificant > 0 {
		s.note("minimumSignificantDigits", p.minSignificant)
		s.note("maximumSignificantDigits", p.maxSignificant)
	}
}

func (p precision) noteRounding(s *Settings) {
	s.note("roundingIncrement", 1)
	s.note("roundingMode", p.mode)
	s.note("roundingPriority", p.priority)
	s.note("trailingZeroDisplay", p.trailingZeros)
}

func zeros(count int) string { return strings.Repeat("0", max(count, 0)) }
