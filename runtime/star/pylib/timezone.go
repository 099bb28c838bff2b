package pylib

import (
	"fmt"
	"strings"
	"time"

	"go.starlark.net/starlark"
	"go.starlark.net/syntax"
)

// A zone is a timezone, whose offset is fixed, or a ZoneInfo.
type zone struct {
	record
	place *time.Location
	key   string // the same for equal zones
	repr  string
}

func fixedZone(offset timedelta, name string) *zone {
	if offset%second != 0 || max(offset, -offset) >= day {
		panic(failf("a timezone's offset must be whole seconds, and less than a day"))
	}
	repr := "datetime.timezone(" + offset.String() + ")"
	switch {
	case name != "":
		repr = repr[:len(repr)-1] + ", " + quote(name, false) + ")"
	case offset == 0:
		name, repr = "UTC", "datetime.timezone.utc"
	default:
		name = "UTC" + offsetText(offset)
	}
	return &zone{record{object: object{"timezone"}}, time.FixedZone(name, int(offset/second)), offset.String(), repr}
}

func offsetText(offset timedelta) string {
	sign := "+"
	if offset < 0 {
		sign, offset = "-", -offset
	}
	return fmt.Sprintf("%s%02d:%02d", sign, offset/hour, offset%hour/minute) + strings.TrimSuffix(fmt.Sprintf(":%02d", offset%minute/second), ":00")
}

func (z *zone) String() string        { return z.repr }
func (z *zone) str() string           { return z.place.String() }
func (z *zone) Hash() (uint32, error) { return str(z.key).Hash() }

func (z *zone) CompareSameType(op syntax.Token, y value, depth int) (bool, error) {
	return starlark.CompareDepth(op, str(z.key), str(y.(*zone).key), depth)
}

// location is the local one for a nil zone, which is how a naive datetime is read.
func (z *zone) location() *time.Location {
	if z == nil {
		return time.Local
	}
	return z.place
}

func (c *call) zone(i int) *zone {
	if !c.has(i) {
		return nil
	}
	return argument[*zone](c, i, c.arg[i], "a timezone or a ZoneInfo")
}

func zoneinfoModule() members {
	return withClasses(nil, newClass("ZoneInfo(key)", "", func(c *call) value {
		key := c.text(0)
		place, err := time.LoadLocation(key)
		if err != nil || key == "" || key == "Local" {
			panic(failf("ZoneInfo: no time zone found with key %q", key))
		}
		return &zone{record{object{c.name}, members{"key": str(key)}}, place, key, "zoneinfo.ZoneInfo(key=" + quote(key, false) + ")"}
	}))
}
