package pylib

import (
	"fmt"
	"slices"
	"strings"
	"time"
)

func mondayFirst(t time.Time) int { return (int(t.Weekday()) + 6) % 7 }

func calendarModule() members {
	date := func(year, month, day int) time.Time {
		return fromFields("date", []int{year, month, day, 0, 0, 0, 0}, nil).wall
	}
	month := func(c *call) (weekday, days int) {
		first := date(c.int(0), c.int(1), 1)
		return mondayFirst(first), first.AddDate(0, 1, -1).Day()
	}
	all := table{
		"isleap(year)":              func(c *call) value { return boolean(date(c.int(0), 12, 31).YearDay() == 366) },
		"weekday(year, month, day)": func(c *call) value { return integer(mondayFirst(date(c.int(0), c.int(1), c.int(2)))) },
		"monthrange(year, month)":   func(c *call) value { return integers(month(c)) },
		"monthcalendar(year, month)": func(c *call) value {
			weekday, days := month(c)
			cells := make([]int, (weekday+days+6)/7*7)
			for i := range days {
				cells[weekday+i] = i + 1
			}
			return list(mapped(slices.Collect(slices.Chunk(integers(cells...), 7)), func(week tuple) value { return list(week) }))
		},
	}.members()
	months, days := tuple{str("")}, tuple{}
	for i := range 12 {
		months = append(months, str(time.Month(i+1).String()))
	}
	for i := range 7 {
		name := time.Weekday((i + 1) % 7).String()
		days, all[strings.ToUpper(name)] = append(days, str(name)), integer(i)
	}
	for prefix, names := range map[string]tuple{"month": months, "day": days} {
		all[prefix+"_name"] = list(names)
		all[prefix+"_abbr"] = list(mapped(names, func(name value) value { return str(fmt.Sprintf("%.3s", text(name))) }))
	}
	all.Freeze()
	return all
}
