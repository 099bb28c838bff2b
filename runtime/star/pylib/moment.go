package pylib

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"go.starlark.net/starlark"
	"go.starlark.net/syntax"
)

// A moment is a date or a datetime.
type moment struct {
	object
	wall time.Time // what the clock shows, held as UTC
	zone *zone     // nil when naive
	fold bool      // whether it is the second time that the clock shows this
}

var momentFields = []string{"year", "month", "day", "hour", "minute", "second", "microsecond"}

func newMoment(kind string, wall time.Time, z *zone) *moment {
	if wall.Year() < 1 || wall.Year() > 9999 {
		panic(failf("year %d is out of range", wall.Year()))
	}
	if kind == "date" {
		wall, z = wall.Truncate(24*time.Hour), nil
	}
	return &moment{object: object{kind}, wall: wall, zone: z}
}

func fieldsOf(t time.Time) []int {
	return []int{t.Year(), int(t.Month()), t.Day(), t.Hour(), t.Minute(), t.Second(), t.Nanosecond() / 1000}
}

func fromFields(kind string, f []int, z *zone) *moment {
	wall := time.Date(f[0], time.Month(f[1]), f[2], f[3], f[4], f[5], f[6]*1000, time.UTC)
	if !slices.Equal(f, fieldsOf(wall)) {
		panic(failf("there is no such %s: a field of %v is out of range", kind, f))
	}
	return newMoment(kind, wall, z)
}

func fromInstant(kind string, t time.Time, z *zone) *moment {
	m := fromFields(kind, fieldsOf(t.In(z.location())), z)
	m.fold = kind != "date" && m.instant().Unix() != t.Unix()
	return m
}

// offset is that before a change of the clocks, for a reading that the change skips or repeats, unless fold is set.
func (m *moment) offset() timedelta {
	at := func(d timedelta) timedelta {
		_, seconds := shifted(m.wall, d).In(m.zone.location()).Zone()
		return timedelta(seconds) * second
	}
	preferred, other := at(-day), at(day)
	if m.fold {
		preferred, other = other, preferred
	}
	if at(-preferred) != preferred && at(-other) == other {
		return other
	}
	return preferred
}

func shifted(t time.Time, d timedelta) time.Time {
	return time.UnixMicro(t.UnixMicro() + int64(d)).UTC()
}

func (m *moment) instant() time.Time { return shifted(m.wall, -m.offset()) }

func (m *moment) zoneName() string {
	name, _ := m.instant().In(m.zone.location()).Zone()
	return name
}

func (m *moment) since(other *moment) timedelta {
	switch {
	case m.zone == nil && other.zone == nil, m.zone != nil && other.zone != nil && m.zone.key == other.zone.key:
		return timedelta(m.wall.UnixMicro() - other.wall.UnixMicro())
	case m.zone == nil || other.zone == nil:
		panic(failf("can't compare or subtract offset-naive and offset-aware datetimes; use datetime.now(timezone.utc) or .replace(tzinfo=timezone.utc)"))
	}
	return timedelta(m.instant().UnixMicro() - other.instant().UnixMicro())
}

func (m *moment) CompareSameType(op syntax.Token, y value, depth int) (_ bool, err error) {
	defer catch(&err)
	other := y.(*moment)
	if (op == syntax.EQL || op == syntax.NEQ) && (m.kind != other.kind || (m.zone == nil) != (other.zone == nil)) {
		return op == syntax.NEQ, nil
	}
	if m.kind != other.kind {
		return false, errors.New("can't compare a datetime to a date; use .date()")
	}
	return starlark.CompareDepth(op, m.since(other), timedelta(0), depth)
}

func (m *moment) Hash() (uint32, error) {
	t := m.wall
	if m.zone != nil {
		t = m.instant()
	}
	return str(t.Format(time.RFC3339Nano)).Hash()
}

func (m *moment) Binary(op syntax.Token, y value, side starlark.Side) (_ value, err error) {
	defer catch(&err)
	subtracts := op == syntax.MINUS && side == starlark.Left
	if other, ok := y.(*moment); ok && subtracts && other.kind == m.kind {
		return m.since(other), nil
	}
	d, ok := y.(timedelta)
	if !ok || op != syntax.PLUS && !subtracts {
		return nil, nil
	}
	if m.kind == "date" {
		d = timedelta(d.parts()[0]) * day
	}
	if subtracts {
		d = -d
	}
	return newMoment(m.kind, shifted(m.wall, d), m.zone), nil
}

func (m *moment) AttrNames() []string {
	if m.kind == "date" {
		return slices.Clone(momentFields[:3])
	}
	return slices.Clone(momentFields)
}

func (m *moment) Attr(name string) (value, error) {
	switch {
	case name != "tzinfo" || m.kind == "date":
		return named(m.AttrNames(), fieldsOf(m.wall), name), nil
	case m.zone == nil:
		return none, nil
	}
	return m.zone, nil
}

func (m *moment) String() string {
	fields := fieldsOf(m.wall)[:len(m.AttrNames())]
	for len(fields) > 5 && fields[len(fields)-1] == 0 {
		fields = fields[:len(fields)-1]
	}
	shown := mapped(integers(fields...), Repr)
	if m.fold {
		shown = append(shown, "fold=1")
	}
	if m.zone != nil {
		shown = append(shown, "tzinfo="+m.zone.repr)
	}
	return fmt.Sprintf("datetime.%s(%s)", m.kind, strings.Join(shown, ", "))
}

func (m *moment) str() string                  { return m.iso(" ", "auto") }
func (m *moment) MarshalText() ([]byte, error) { return []byte(m.iso("T", "auto")), nil }
