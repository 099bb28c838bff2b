package pylib

import (
	"fmt"
	"math/big"
	"strings"

	"go.starlark.net/starlark"
	"go.starlark.net/syntax"
)

// A timedelta counts microseconds.
type timedelta int64

const (
	second timedelta = 1e6
	minute           = 60 * second
	hour             = 60 * minute
	day              = 24 * hour
)

func (d timedelta) rat() *big.Rat { return big.NewRat(int64(d), 1) }

func deltaOf(microseconds *big.Rat) timedelta {
	n := roundHalfEven(microseconds)
	if n.BitLen() > 62 {
		panic(failf("the timedelta is too large"))
	}
	return timedelta(n.Int64())
}

func newTimedelta(c *call) value {
	total := new(big.Rat)
	for i, unit := range []timedelta{day, second, 1, 1000, minute, hour, 7 * day} {
		if c.arg[i] != nil {
			total.Add(total, new(big.Rat).Mul(exact(c.arg[i]), unit.rat()))
		}
	}
	return deltaOf(total)
}

func (timedelta) Type() string            { return "timedelta" }
func (timedelta) Freeze()                 {}
func (d timedelta) Truth() starlark.Bool  { return d != 0 }
func (d timedelta) Hash() (uint32, error) { return d.count().Hash() }
func (d timedelta) Cmp(y value, depth int) (int, error) {
	return d.count().Cmp(y.(timedelta).count(), depth)
}
func (d timedelta) MarshalText() ([]byte, error) { return []byte(d.str()), nil }
func (d timedelta) count() starlark.Int          { return starlark.MakeInt64(int64(d)) }
func (d timedelta) abs() value                   { return max(d, -d) }
func (timedelta) AttrNames() []string            { return []string{"days", "seconds", "microseconds"} }

// parts gives the days, seconds and microseconds, of which only the first may be negative.
func (d timedelta) parts() []int {
	rest := (d%day + day) % day
	return []int{int((d - rest) / day), int(rest / second), int(rest % second)}
}

func (d timedelta) Attr(name string) (value, error) {
	if name == "total_seconds" {
		return function("total_seconds()", func(*call) value { return binary(syntax.SLASH, d, second) }), nil
	}
	return named(d.AttrNames(), d.parts(), name), nil
}

func named(names []string, numbers []int, name string) value {
	for i := range names {
		if names[i] == name {
			return integer(numbers[i])
		}
	}
	return nil
}

func (d timedelta) String() string {
	if d == 0 {
		return "datetime.timedelta(0)"
	}
	var shown []string
	for i, n := range d.parts() {
		if n != 0 {
			shown = append(shown, fmt.Sprintf("%s=%d", d.AttrNames()[i], n))
		}
	}
	return "datetime.timedelta(" + strings.Join(shown, ", ") + ")"
}

func (d timedelta) str() string {
	p := d.parts()
	s := fmt.Sprintf("%d:%02d:%02d", p[1]/3600, p[1]/60%60, p[1]%60) + strings.TrimSuffix(fmt.Sprintf(".%06d", p[2]), ".000000")
	switch p[0] {
	case 0:
		return s
	case 1, -1:
		return fmt.Sprintf("%d day, %s", p[0], s)
	}
	return fmt.Sprintf("%d days, %s", p[0], s)
}

func (d timedelta) Unary(op syntax.Token) (value, error) {
	return map[syntax.Token]value{syntax.MINUS: -d, syntax.PLUS: d}[op], nil
}

func (d timedelta) Binary(op syntax.Token, y value, side starlark.Side) (_ value, err error) {
	defer catch(&err)
	other, isDelta := y.(timedelta)
	switch {
	case op == syntax.STAR && isNumber(y):
		return deltaOf(new(big.Rat).Mul(d.rat(), exact(y))), nil
	case side == starlark.Right:
	case isDelta && (op == syntax.SLASH || op == syntax.SLASHSLASH):
		return binary(op, d.count(), other.count()), nil
	case isDelta && (op == syntax.PLUS || op == syntax.MINUS || op == syntax.PERCENT):
		return deltaOf(exact(binary(op, d.count(), other.count()))), nil
	case op == syntax.SLASHSLASH && is[starlark.Int](y):
		return deltaOf(exact(binary(op, d.count(), y))), nil
	case op == syntax.SLASH && isNumber(y):
		if !y.Truth() {
			panic(failf("division by zero"))
		}
		return deltaOf(new(big.Rat).Quo(d.rat(), exact(y))), nil
	}
	return nil, nil
}
