package pylib

import (
	"fmt"
	"slices"
	"strings"
	"time"
)

// A clock is a naive datetime.time, held as that time on the day which strftime gives it.
type clock struct {
	object
	on *moment
}

func clockAt(fields ...int) clock {
	return clock{object{"time"}, fromFields("datetime", append([]int{1900, 1, 1}, fields...), nil)}
}

func (t clock) fields() []int                { return fieldsOf(t.on.wall)[3:] }
func (t clock) Hash() (uint32, error)        { return t.on.Hash() }
func (t clock) iso(timespec string) string   { return t.on.iso("", timespec)[len(time.DateOnly):] }
func (t clock) str() string                  { return t.iso("auto") }
func (t clock) format(layout string) string  { return t.on.format(layout) }
func (t clock) MarshalText() ([]byte, error) { return []byte(t.str()), nil }
func (clock) AttrNames() []string            { return slices.Clone(momentFields[3:]) }

func (t clock) Attr(name string) (value, error) { return named(t.AttrNames(), t.fields(), name), nil }

func (t clock) Cmp(other value, _ int) (int, error) {
	return t.on.wall.Compare(other.(clock).on.wall), nil
}

func (t clock) String() string {
	return fmt.Sprint("datetime.time(", strings.TrimPrefix(t.on.String(), "datetime.datetime(1900, 1, 1, "))
}

func clockTable() table {
	return table{
		"isoformat(timespec?)": func(c *call) value { return str(c.recv.(clock).iso(c.textOr(0, "auto"))) },
		"strftime(format)":     func(c *call) value { return str(c.recv.(clock).format(c.text(0))) },
	}
}

func clockClass() *class {
	class := newClass("time(hour?, minute?, second?, microsecond?)", "", func(c *call) value {
		return clockAt(c.intOr(0, 0), c.intOr(1, 0), c.intOr(2, 0), c.intOr(3, 0))
	}).with(table{"fromisoformat(time_string)": func(c *call) value {
		m := parseISO("datetime", "1900-01-01T"+c.text(0)).(*moment)
		if m.zone != nil {
			panic(failf("a time takes no zone here; pass tzinfo to datetime.combine"))
		}
		return clock{object{"time"}, m}
	}})
	class.statics["min"], class.statics["max"] = clockAt(0, 0, 0, 0), clockAt(23, 59, 59, 999999)
	return class
}

func combine(c *call) value {
	date, t := argument[*moment](c, 0, c.arg[0], "date"), argument[clock](c, 1, c.arg[1], "time")
	return fromFields("datetime", append(fieldsOf(date.wall)[:3], t.fields()...), c.zone(2))
}
