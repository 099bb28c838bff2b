package intl

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
)

type dateData struct {
	// These give an index into Patterns for each combination of options, in the order of [DateFormat.index].
	Days, DaysWithClock, Clocks, Styles []int
	// In a pattern, a field's argument is its width in digits, or # and an index into Names.
	Patterns       []string
	Names          [][]string
	Cycle, Cycle12 string
	// Offsets has templates for zero, and then for east and west, each without and with minutes.
	Offsets   map[string][5]string
	ZoneNames [][2]string
}

var (
	digitWidths = []string{"", "numeric", "2-digit"}
	dateStyles  = []string{"", "full", "long", "medium", "short"}
	dateChoices = map[string][]string{
		"weekday": {"", "long", "short", "narrow"},
		"month":   {"", "numeric", "2-digit", "long", "short", "narrow"},
		"year":    digitWidths, "day": digitWidths, "hour": digitWidths, "minute": digitWidths, "second": digitWidths,
		"dateStyle": dateStyles, "timeStyle": dateStyles,
		"timeZoneName": {"", "short", "long", "shortOffset", "longOffset"},
	}
	dateFields = []string{"weekday", "year", "month", "day", "hour", "minute", "second", "timeZoneName"}
)

// Fields says which of date and time a formatter shows by default.
type Fields int

// The defaults of toLocaleDateString, toLocaleTimeString, toLocaleString and Intl.DateTimeFormat.
const (
	DateOnly Fields = iota
	TimeOnly
	DateAndTime
	DateUnlessTime
)

// A DateFormat is an Intl.DateTimeFormat.
type DateFormat struct {
	locale    Locale
	data      *dateData
	zone      *zone
	chosen    map[string]string
	cycle     string
	subsecond int
	pattern   []Part
}

// NewDateFormat validates the options of an Intl.DateTimeFormat. The default zone is UTC.
func NewDateFormat(locale Locale, options Options, fields Fields) (*DateFormat, error) {
	r := &reader{get: options}
	f := &DateFormat{locale: locale, data: load[dateData](locale.data + ".dates"), chosen: map[string]string{}}
	r.choice("calendar", "gregory")
	r.choice("numberingSystem", "latn")
	r.choice("era", "")
	r.choice("dayPeriod", "")
	for _, name := range append([]string{"dateStyle", "timeStyle"}, dateFields...) {
		f.chosen[name] = r.choice(name, dateChoices[name]...)
	}
	f.subsecond = or(r.integer("fractionalSecondDigits", 1, 3), 0)
	switch r.choice("hour12", "", "true", "false") {
	case "true":
		f.cycle = f.data.Cycle12
	case "false":
		f.cycle = "h23"
	default:
		f.cycle = cmp.Or(r.choice("hourCycle", "", "h12", "h23"), f.data.Cycle)
	}
	pattern, err := f.choosePattern(fields)
	r.fail(err)
	f.pattern = split(pattern)
	f.zone, err = findZone(cmp.Or(r.text("timeZone"), "UTC"))
	r.fail(err)
	return f, r.err
}

func (f *DateFormat) has(names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return f.chosen[name] != "" })
}

// index extends a position in a table by the choices made for more options.
func (f *DateFormat) index(at int, names ...string) int {
	for _, name := range names {
		at = at*len(dateChoices[name]) + slices.Index(dateChoices[name], f.chosen[name])
	}
	return at
}

func (f *DateFormat) choosePattern(fields Fields) (string, error) {
	data, cycle := f.data, 0
	if f.cycle == "h23" {
		cycle = 1
	}
	if f.has("dateStyle", "timeStyle") {
		if f.has(dateFields...) || f.subsecond > 0 {
			return "", TypeError("dateStyle and timeStyle cannot be used with options for single fields, such as hour or timeZoneName")
		}
		if fields == DateOnly && f.has("timeStyle") || fields == TimeOnly && f.has("dateStyle") {
			return "", TypeError("toLocaleDateString takes no timeStyle and toLocaleTimeString no dateStyle; use toLocaleString")
		}
		return data.Patterns[data.Styles[f.index(cycle, "dateStyle", "timeStyle")]], nil
	}
	f.addDefaults(fields)
	day := f.index(0, "weekday", "year", "month", "day")
	if !f.hasTime() && !f.has("timeZoneName") {
		return data.Patterns[data.Days[day]], nil
	}
	gap := f.has("hour") && f.has("second") && !f.has("minute") || f.subsecond > 0 && (!f.has("second") || !f.has("minute"))
	if gap || f.hasTime() && !f.has("hour", "minute") && f.has("weekday", "year", "month", "day") {
		return "", errors.New("these time fields are not supported together; use hour, minute, second and fractionalSecondDigits without gaps")
	}
	clock := func(weekday int) string {
		return data.Patterns[data.Clocks[f.index(weekday*2+cycle, "timeZoneName", "hour", "minute", "second")*2+min(f.subsecond, 1)]]
	}
	if !f.has("year", "month", "day") {
		return clock(f.index(0, "weekday")), nil
	}
	if !f.hasTime() {
		return strings.Replace(data.Patterns[data.DaysWithClock[day]], "{clock}", "{timeZoneName}", 1), nil
	}
	return strings.Replace(data.Patterns[data.DaysWithClock[day]], "{clock}", clock(0), 1), nil
}

func (f *DateFormat) hasTime() bool { return f.has("hour", "minute", "second") || f.subsecond > 0 }

func (f *DateFormat) addDefaults(fields Fields) {
	date, clock := f.has("weekday", "year", "month", "day"), f.hasTime()
	if !date && (fields == DateOnly || fields != TimeOnly && !clock) {
		f.chosen["year"], f.chosen["month"], f.chosen["day"] = "numeric", "numeric", "numeric"
	}
	if !clock && (fields == TimeOnly || fields == DateAndTime && !date) {
		f.chosen["hour"], f.chosen["minute"], f.chosen["second"] = "numeric", "numeric", "numeric"
	}
}

// Format gives the text of an instant. As in Node, it has a plain space where [DateFormat.Parts] has U+202F.
func (f *DateFormat) Format(at time.Time) (string, error) {
	parts, err := f.Parts(at)
	return strings.ReplaceAll(Join(parts), "\u202f", " "), err
}

// Parts formats an instant.
func (f *DateFormat) Parts(at time.Time) (parts []Part, err error) {
	at, parts = at.In(f.zone.location), slices.Clone(f.pattern)
	for i, part := range parts {
		switch part.Type {
		case "literal":
		case "timeZoneName":
			style := cmp.Or(f.chosen["timeZoneName"], map[string]string{"full": "long", "long": "short"}[f.chosen["timeStyle"]])
			parts[i].Value, err = f.zone.name(at, style, f.data)
		case "fractionalSecond":
			parts[i].Value = fmt.Sprintf("%09d", at.Nanosecond())[:f.subsecond]
		default:
			parts[i].Value = f.field(at, part.Type, part.Value)
		}
	}
	return parts, err
}

func (f *DateFormat) field(at time.Time, name, width string) string {
	var value, first int
	switch name {
	case "year":
		if value = max(at.Year(), 1-at.Year()); width == "2" {
			value %= 100
		}
	case "month":
		value, first = int(at.Month()), 1
	case "day":
		value = at.Day()
	case "weekday":
		value = int(at.Weekday())
	case "dayPeriod":
		value = at.Hour()
	case "hour":
		if value = at.Hour(); f.cycle == "h11" {
			value %= 12
		} else if f.cycle == "h12" {
			value = (value+11)%12 + 1
		}
	case "minute":
		value = at.Minute()
	case "second":
		value = at.Second()
	}
	if list, named := strings.CutPrefix(width, "#"); named {
		return f.data.Names[embedded(strconv.Atoi(list))][value-first]
	}
	if width == "2" {
		return fmt.Sprintf("%02d", value)
	}
	return strconv.Itoa(value)
}

// Resolved returns the entries of resolvedOptions, in order. The widths of fields are those of the pattern.
func (f *DateFormat) Resolved() []Setting {
	s := Settings{{"locale", f.locale.tag}, {"calendar", "gregory"}, {"numberingSystem", "latn"}, {"timeZone", f.zone.id}}
	if f.has("hour", "timeStyle") {
		s = append(s, Setting{"hourCycle", f.cycle}, Setting{"hour12", f.cycle != "h23"})
	}
	for _, name := range dateFields {
		if name == "timeZoneName" && f.subsecond > 0 {
			s.note("fractionalSecondDigits", f.subsecond)
		}
		if i := slices.IndexFunc(f.pattern, func(p Part) bool { return p.Type == name }); i >= 0 && f.has(name) {
			s.note(name, cmp.Or(map[string]string{"1": "numeric", "2": "2-digit", "4": "numeric"}[f.pattern[i].Value], f.chosen[name]))
		}
	}
	s.note("dateStyle", f.chosen["dateStyle"])
	s.note("timeStyle", f.chosen["timeStyle"])
	return s
}
