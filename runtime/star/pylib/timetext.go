package pylib

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/itchyny/timefmt-go"
)

var timeSpecs = map[string]string{
	"hours": "15", "minutes": "15:04", "seconds": "15:04:05", "milliseconds": "15:04:05.000", "microseconds": "15:04:05.000000", "auto": "15:04:05.000000",
}

func (m *moment) iso(separator, timespec string) string {
	s := m.wall.Format(time.DateOnly)
	if m.kind == "date" {
		return s
	}
	if timespec == "auto" && m.wall.Nanosecond() == 0 {
		timespec = "seconds"
	}
	if timeSpecs[timespec] == "" {
		panic(failf("isoformat: unknown timespec %q", timespec))
	}
	if s += separator + m.wall.Format(timeSpecs[timespec]); m.zone != nil {
		s += offsetText(m.offset())
	}
	return s
}

var directive = pattern(`%-?.?`)

// format is strftime.
func (m *moment) format(layout string) string {
	return directive().ReplaceAllStringFunc(layout, func(d string) string {
		switch {
		case (d == "%z" || d == "%Z") && m.zone == nil:
			return ""
		case d == "%z":
			return strings.ReplaceAll(offsetText(m.offset()), ":", "")
		case d == "%Z":
			return m.zoneName()
		case len(d) == 1 || !oneOf(d[len(d)-1:], "aAbBcCdDefFgGhHIjklmMnpPrRStTuUVwWxXyY%"):
			panic(failf("strftime: the directive %s is not supported", d))
		}
		return timefmt.Format(m.wall, d)
	})
}

const offsetSyntax = `Z|[-+]\d\d(?::?[0-5]\d){0,2}`

var isoSyntax = pattern(`^(\d{4})-?(\d\d)-?(\d\d)(?:.(\d\d)(?::?(\d\d)(?::?(\d\d)(?:[.,](\d+))?)?)? ?(` + offsetSyntax + `)?)?$`)

func microseconds(fraction string) string { return (fraction + "000000")[:6] }

func parseOffset(s string) *zone {
	if s == "" {
		return nil
	}
	digits, offset := strings.ReplaceAll(s[1:], ":", "")+"000000", timedelta(0)
	for i, unit := range []timedelta{hour, minute, second} {
		offset += unit * timedelta(digitsOr(digits[2*i:2*i+2], 0))
	}
	if s[0] == '-' {
		offset = -offset
	}
	return fixedZone(offset, "")
}

func parseISO(kind, s string) value {
	m := isoSyntax().FindStringSubmatch(s)
	if m == nil || kind == "date" && m[4] != "" {
		panic(failf("invalid isoformat string for a %s: %.60q", kind, s))
	}
	m[7] = microseconds(m[7])
	return fromFields(kind, mapped(m[1:8], func(digits string) int { return digitsOr(digits, 0) }), parseOffset(m[8]))
}

// readable gives what each directive of strptime accepts. Go's parsers would carry 30 February over or take other widths.
var readable = map[string]string{
	"Y": `\d{4}`, "y": `\d\d`, "m": `1[0-2]|0?[1-9]`, "d": `3[01]|[12]\d|[0 ]?[1-9]`, "H": `2[0-3]|[01]?\d`, "I": `1[0-2]|0?[1-9]`,
	"M": `[0-5]?\d`, "S": `[0-5]?\d`, "f": `\d{1,6}`, "p": `am|pm`, "z": offsetSyntax, "Z": `utc|gmt`,
	"a": `mon|tue|wed|thu|fri|sat|sun`, "A": `(?:mon|tues|wednes|thurs|fri|satur|sun)day`,
	"b": `jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec`,
	"B": `january|february|march|april|may|june|july|august|september|october|november|december`,
}

var layoutToken = pattern(`%.?|\s+|[^%\s]+`)

func strptime(c *call) value {
	re := must(regexp.Compile("(?i)^" + layoutToken().ReplaceAllStringFunc(c.text(1), func(token string) string {
		switch {
		case strings.TrimSpace(token) == "":
			return `\s+`
		case token[0] != '%' || token == "%%":
			return regexp.QuoteMeta(strings.TrimPrefix(token, "%"))
		case readable[token[1:]] == "":
			panic(failf("strptime: the directive %s is not supported", token))
		}
		return "(?P<" + token[1:] + ">" + readable[token[1:]] + ")"
	}) + "$"))
	m := re.FindStringSubmatch(c.text(0))
	if m == nil {
		panic(failf("time data %.60q does not match format %q", c.text(0), c.text(1)))
	}
	got := map[string]string{}
	for i, name := range re.SubexpNames() {
		got[name] = strings.TrimSpace(m[i])
	}
	if name := cmp.Or(got["b"], got["B"]); name != "" {
		got["m"] = strconv.Itoa(int(must(time.Parse("Jan", name[:3])).Month()))
	}
	n := func(name string, fallback int) int { return digitsOr(got[name], fallback) }
	year, hours := 1969+(n("y", 0)+31)%100, n("I", 0)%12
	if got["y"] == "" {
		year = 1900
	}
	if got["I"] != "" && strings.EqualFold(got["p"], "pm") {
		hours += 12
	}
	fields := []int{n("Y", year), n("m", 1), n("d", 1), n("H", hours), n("M", 0), n("S", 0), digitsOr(microseconds(got["f"]), 0)}
	return fromFields("datetime", fields, parseOffset(got["z"]))
}
