package intl

import (
	"fmt"
	"strconv"
	"strings"
	"sync"
	"time"
)

type zoneData struct {
	// IDs maps each name of a zone, in lower case, to the one that CLDR prefers.
	IDs   map[string]string
	Zones map[string]struct {
		// Names maps an offset in minutes to an index into a locale's ZoneNames, from the Unix time Since onward.
		Names map[int]int
		Since int64
	}
}

type zone struct {
	id       string
	location *time.Location
}

var zones sync.Map

// findZone resolves an IANA name or an offset such as +05:30.
func findZone(name string) (*zone, error) {
	if name == "UTC" {
		return &zone{name, time.UTC}, nil
	}
	if z, ok := zones.Load(name); ok {
		return z.(*zone), nil
	}
	for _, layout := range []string{"-07:00", "-0700", "-07"} {
		if at, err := time.Parse(layout, name); err == nil {
			_, offset := at.Zone()
			return &zone{at.Format("-07:00"), time.FixedZone("", offset)}, nil
		}
	}
	id := load[zoneData]("zones").IDs[strings.ToLower(name)]
	location, err := time.LoadLocation(id)
	if id == "" || err != nil {
		return nil, fmt.Errorf("the time zone %q is not supported; use an IANA name such as America/New_York, or an offset such as +05:30", name)
	}
	z := &zone{id, location}
	zones.Store(name, z)
	return z, nil
}

// name gives the zone's name at an instant in that zone, in a style of the option timeZoneName.
func (z *zone) name(at time.Time, style string, data *dateData) (string, error) {
	_, offset := at.Zone()
	if offset%60 != 0 {
		return "", fmt.Errorf("timeZoneName is not supported for %s in %d, before standard time; leave it out", z.id, at.Year())
	}
	minutes := offset / 60
	width, numeric := strings.CutSuffix(style, "Offset")
	if history, named := load[zoneData]("zones").Zones[z.id]; !numeric && (named || offset == 0) {
		index, ok := history.Names[minutes]
		if !ok || at.Unix() < history.Since {
			return "", fmt.Errorf("the name of the zone %s on %s is not supported; use timeZoneName shortOffset or longOffset", z.id, at.Format(time.DateOnly))
		}
		if name := data.ZoneNames[index][map[string]int{"short": 0, "long": 1}[width]]; name != "" {
			return name, nil
		}
	}
	form := 0
	if minutes > 0 {
		form = 1
	} else if minutes < 0 {
		form, minutes = 3, -minutes
	}
	hours, minutes := minutes/60, minutes%60
	fields := strings.NewReplacer("{h}", strconv.Itoa(hours), "{hh}", fmt.Sprintf("%02d", hours), "{mm}", fmt.Sprintf("%02d", minutes))
	return fields.Replace(data.Offsets[width][form+min(minutes, 1)]), nil
}
