package pylib

import (
	"cmp"
	"math"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"

	"go.starlark.net/starlark"
)

// A spec is a parsed format specification. Its precision is -1 when absent.
type spec struct {
	fill, align, sign, group, verb string
	alternate, zero, unsignedZero  bool
	width, precision               int
}

var specSyntax = pattern(`(?s)^(?:(.)?([<>=^]))?([-+ ])?(z)?(#)?(0)?(\d*)([,_])?(?:\.(\d+))?([a-zA-Z%])?$`)

func pattern(source string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(source) })
}

// oneOf tells whether a letter is empty or among those given.
func oneOf(letter, letters string) bool { return strings.Contains(letters, letter) }

func digitsOr(digits string, fallback int) int {
	if digits == "" {
		return fallback
	}
	return bounded(must(strconv.Atoi(digits)))
}

// converted applies the !s, !r or !a of a replacement field, if it has one.
func converted(v value, conversion string) value {
	switch conversion {
	case "s":
		return str(Str(v))
	case "r":
		return str(Repr(v))
	case "a":
		return str(nonASCII().ReplaceAllStringFunc(Repr(v), func(char string) string { return escaped([]rune(char)[0]) }))
	}
	return v
}

func format(v value, source string) string {
	if source == "" {
		return Str(v)
	}
	if custom, ok := v.(interface{ format(string) string }); ok {
		return custom.format(source)
	}
	m := specSyntax().FindStringSubmatch(source)
	if m == nil {
		panic(failf("invalid format specifier %q", source))
	}
	s := spec{
		fill: m[1], align: m[2], sign: m[3], unsignedZero: m[4] != "", alternate: m[5] != "", zero: m[6] != "",
		width: digitsOr(m[7], 0), group: m[8], precision: digitsOr(m[9], -1), verb: m[10],
	}
	switch v := number(v).(type) {
	case str:
		if s.sign+s.group == "" && s.align != "=" && !s.alternate && oneOf(s.verb, "s") {
			return s.text(string(v))
		}
	case starlark.Int:
		if s.verb != "" && oneOf(s.verb, "eEfFgG%") {
			return s.float(toFloat(v))
		}
		if s.precision < 0 && oneOf(s.verb, "bcdnoxX") {
			return s.integer(v)
		}
	case decimal:
		if text, ok := v.formatted(s); ok {
			return text
		}
	case starlark.Float:
		if oneOf(s.verb, "eEfFgG%") {
			return s.float(float64(v))
		}
	}
	panic(failf("the format %q does not apply to a %s; convert the value first, as with str(), int() or float()", source, v.Type()))
}

func (s spec) text(t string) string {
	if s.precision >= 0 {
		t = measure(t).cut(0, s.precision)
	}
	if s.zero {
		s.fill = cmp.Or(s.fill, "0")
	}
	s.align = cmp.Or(s.align, "<")
	return s.pad("", t)
}

func (s spec) pad(prefix, body string) string {
	room := max(0, s.width-len(prefix)-utf8.RuneCountInString(body))
	fill := func(n int) string { return strings.Repeat(cmp.Or(s.fill, " "), n) }
	switch s.align {
	case "<":
		return prefix + body + fill(room)
	case "^":
		return fill(room/2) + prefix + body + fill(room-room/2)
	case "=":
		return prefix + fill(room) + body
	}
	return fill(room) + prefix + body
}

func (s spec) integer(n starlark.Int) string {
	if s.verb == "c" {
		return s.pad("", character(toInt(n)))
	}
	base, prefix, groupSize := 10, "", 3
	if i := strings.Index("boxX", s.verb); i >= 0 && s.verb != "" {
		base, groupSize = [...]int{2, 8, 16, 16}[i], 4
		if s.alternate {
			prefix = "0" + s.verb
		}
	}
	digits := strings.TrimPrefix(n.BigInt().Text(base), "-")
	if s.verb == "X" {
		digits = strings.ToUpper(digits)
	}
	return s.number(n.Sign() < 0, prefix, strings.Repeat("0", max(0, s.precision-len(digits)))+digits, "", groupSize)
}

func (s spec) float(f float64) string {
	size, precision, suffix := math.Abs(f), s.precision, ""
	if precision < 0 {
		precision = 6
	}
	verb := strings.ToLower(s.verb)
	if verb == "%" {
		size, verb, suffix = size*100, "f", "%"
	}
	var body string
	switch {
	case !finite(size) || verb == "" && s.precision < 0:
		body = floatRepr(size)
	case verb == "e" || verb == "f":
		body = strconv.FormatFloat(size, verb[0], precision, 64)
	default:
		body = s.general(size, max(precision, 1))
	}
	end := strings.IndexAny(body+".", ".ein")
	whole, rest := body[:end], body[end:]
	if s.alternate && whole != "" && !strings.HasPrefix(rest, ".") {
		rest = "." + rest
	}
	if s.verb != strings.ToLower(s.verb) {
		rest = strings.ToUpper(rest)
	}
	vanishes := s.unsignedZero && finite(size) && must(strconv.ParseFloat(body, 64)) == 0
	return s.number(math.Signbit(f) && !math.IsNaN(f) && !vanishes, "", whole, rest+suffix, 3)
}

// general writes so many significant digits, with an exponent where Python uses one.
func (s spec) general(size float64, digits int) string {
	body, exponent, _ := strings.Cut(strconv.FormatFloat(size, 'e', digits-1, 64), "e")
	limit := digits
	if s.verb == "" {
		limit--
	}
	if e := must(strconv.Atoi(exponent)); e >= -4 && e < limit {
		body, exponent = strconv.FormatFloat(size, 'f', digits-1-e, 64), ""
	} else {
		exponent = "e" + exponent
	}
	if !s.alternate && strings.Contains(body, ".") {
		body = strings.TrimSuffix(strings.TrimRight(body, "0"), ".")
	}
	if s.verb == "" && exponent == "" && !strings.Contains(body, ".") {
		body += ".0"
	}
	return body + exponent
}

func (s spec) number(negative bool, prefix, whole, rest string, groupSize int) string {
	if negative {
		prefix = "-" + prefix
	} else if s.sign != "-" {
		prefix = s.sign + prefix
	}
	if s.zero {
		s.fill, s.align = cmp.Or(s.fill, "0"), cmp.Or(s.align, "=")
	}
	if s.group != "" && whole != "" {
		if room := s.width - len(prefix) - len(rest); s.fill == "0" && s.align == "=" {
			whole = strings.Repeat("0", max(0, room-(room-1)/(groupSize+1)-len(whole))) + whole
		}
		head := (len(whole)-1)%groupSize + 1
		groups := []string{whole[:head]}
		for i := head; i < len(whole); i += groupSize {
			groups = append(groups, whole[i:i+groupSize])
		}
		whole = strings.Join(groups, s.group)
	}
	return s.pad(prefix, whole+rest)
}
