package pylib

import (
	"maps"
	"math"
	"time"

	"go.starlark.net/syntax"
)

const clockParams = "hour?, minute?, second?, microsecond?, tzinfo?"

func (c *call) now() time.Time  { return c.th.Local(NowKey).(func() time.Time)() }
func (c *call) moment() *moment { return c.recv.(*moment) }

func (c *call) timestamp() time.Time {
	whole, fraction := math.Modf(c.float(0))
	if !(math.Abs(whole) < 3e11) {
		panic(failf("%s: the timestamp %s is out of range; it counts seconds", c.name, Repr(c.arg[0])))
	}
	return time.Unix(int64(whole), int64(math.RoundToEven(fraction*1e6))*1000)
}

// replaced is m with the fields that a call gives.
func (m *moment) replaced(c *call) value {
	fields, z := fieldsOf(m.wall), m.zone
	for i, arg := range c.arg {
		switch {
		case arg == nil:
		case i < len(fields):
			fields[i] = c.int(i)
		default:
			z = c.zone(i)
		}
	}
	fresh := fromFields(m.kind, fields, z)
	fresh.fold = m.fold
	return fresh
}

func dateTable() table {
	weekday := func(c *call) int { return mondayFirst(c.moment().wall) }
	return table{
		"replace(year?, month?, day?)": func(c *call) value { return c.moment().replaced(c) },
		"isoformat()":                  func(c *call) value { return str(c.moment().str()) },
		"strftime(format)":             func(c *call) value { return str(c.moment().format(c.text(0))) },
		"weekday()":                    func(c *call) value { return integer(weekday(c)) },
		"isoweekday()":                 func(c *call) value { return integer(weekday(c) + 1) },
		"toordinal()":                  func(c *call) value { return integer(int((c.moment().wall.Unix()-time.Time{}.Unix())/86400) + 1) },
		"isocalendar()": func(c *call) value {
			year, week := c.moment().wall.ISOWeek()
			return &namedTuple{integers(year, week, weekday(c)+1), "datetime.IsoCalendarDate", []string{"year", "week", "weekday"}}
		},
	}
}

func datetimeMethods() members {
	ifAware := func(get func(*moment) value) func(*call) value {
		return func(c *call) value {
			if c.moment().zone == nil {
				return none
			}
			return get(c.moment())
		}
	}
	all := dateTable().members()
	maps.Copy(all, table{
		"replace(year?, month?, day?, " + clockParams + ")": func(c *call) value { return c.moment().replaced(c) },

		"isoformat(sep?, timespec?)": func(c *call) value { return str(c.moment().iso(c.textOr(0, "T"), c.textOr(1, "auto"))) },
		"date()":                     func(c *call) value { return newMoment("date", c.moment().wall, nil) },
		"time()":                     func(c *call) value { return clockAt(fieldsOf(c.moment().wall)[3:]...) },
		"timestamp()":                func(c *call) value { return binary(syntax.SLASH, timedelta(c.moment().instant().UnixMicro()), second) },
		"utcoffset()":                ifAware(func(m *moment) value { return m.offset() }),
		"tzname()":                   ifAware(func(m *moment) value { return str(m.zoneName()) }),
		"astimezone(tz?)": func(c *call) value {
			t, z := c.moment().instant(), c.zone(0)
			if z == nil {
				name, seconds := t.Local().Zone()
				z = fixedZone(timedelta(seconds)*second, name)
			}
			return fromInstant("datetime", t, z)
		},
	}.members())
	return all
}

func datetimeModule() members {
	construct := func(c *call) value { return newMoment(c.name, time.Time{}, nil).replaced(c) }
	naiveUTC := func(t time.Time) value { return fromFields("datetime", fieldsOf(t.UTC()), nil) }
	date := newClass("date(year, month, day)", "", construct).with(table{
		"today()":                    func(c *call) value { return fromInstant("date", c.now(), nil) },
		"fromtimestamp(timestamp)":   func(c *call) value { return fromInstant("date", time.Unix(int64(math.Floor(c.float(0))), 0), nil) },
		"fromordinal(ordinal)":       func(c *call) value { return newMoment("date", time.Time{}.AddDate(0, 0, bounded(c.int(0))-1), nil) },
		"fromisoformat(date_string)": func(c *call) value { return parseISO("date", c.text(0)) },
	})
	datetime := newClass("datetime(year, month, day, "+clockParams+")", "", construct).with(table{
		"now(tz?)":                      func(c *call) value { return fromInstant("datetime", c.now(), c.zone(0)) },
		"today()":                       func(c *call) value { return fromInstant("datetime", c.now(), nil) },
		"utcnow()":                      func(c *call) value { return naiveUTC(c.now()) },
		"fromtimestamp(timestamp, tz?)": func(c *call) value { return fromInstant("datetime", c.timestamp(), c.zone(1)) },
		"utcfromtimestamp(timestamp)":   func(c *call) value { return naiveUTC(c.timestamp()) },
		"fromisoformat(date_string)":    func(c *call) value { return parseISO("datetime", c.text(0)) },
		"strptime(date_string, format)": strptime,
		"combine(date, time, tzinfo?)":  combine,
	})
	for _, c := range []*class{date, datetime} {
		c.statics["min"] = newMoment(c.name, time.Time{}, nil)
		c.statics["max"] = fromFields(c.name, []int{9999, 12, 31, 23, 59, 59, 999999}, nil)
	}
	timezone := newClass("timezone(offset, name?)", "", func(c *call) value {
		return fixedZone(argument[timedelta](c, 0, c.arg[0], "timedelta"), c.textOr(1, ""))
	})
	utc := fixedZone(0, "")
	timezone.statics = members{"utc": utc}
	all := withClasses(nil, date, datetime, timezone, clockClass(),
		newClass("timedelta(days?, seconds?, microseconds?, milliseconds?, minutes?, hours?, weeks?)", "", newTimedelta))
	all["UTC"] = utc
	return all
}
