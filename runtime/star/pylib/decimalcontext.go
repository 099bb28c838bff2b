package pylib

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/cockroachdb/apd/v3"
	"go.starlark.net/starlark"
)

// DecimalKey is the thread local that holds the run's *DecimalContext.
const DecimalKey = "pylib.decimal"

const maxPrecision = 10_000

// A DecimalContext is what decimal.getcontext gives. The zero value has Python's defaults.
type DecimalContext struct {
	object
	precision uint32
	rounding  apd.Rounder
}

var roundings = []apd.Rounder{
	apd.RoundHalfEven, apd.RoundHalfUp, apd.RoundHalfDown, apd.RoundUp, apd.RoundDown, apd.RoundCeiling, apd.RoundFloor, apd.Round05Up,
}

func roundingName(r apd.Rounder) string { return "ROUND_" + strings.ToUpper(string(r)) }

func roundingNamed(name string) apd.Rounder {
	names := mapped(roundings, roundingName)
	if i := slices.Index(names, name); i >= 0 {
		return roundings[i]
	}
	panic(failf("there is no rounding %.40q; use one of %s", name, strings.Join(names, ", ")))
}

func (x *DecimalContext) arithmetic() *apd.Context {
	c := apd.BaseContext.WithPrecision(cmp.Or(x.precision, 28))
	c.Rounding = cmp.Or(x.rounding, apd.RoundHalfEven)
	return c
}

// Type implements [starlark.Value].
func (*DecimalContext) Type() string { return "Context" }

// AttrNames implements [starlark.HasAttrs].
func (*DecimalContext) AttrNames() []string { return []string{"prec", "rounding"} }

// Attr implements [starlark.HasAttrs].
func (x *DecimalContext) Attr(name string) (starlark.Value, error) {
	c := x.arithmetic()
	return members{"prec": integer(int(c.Precision)), "rounding": str(roundingName(c.Rounding))}[name], nil
}

// SetField implements [starlark.HasSetField].
func (x *DecimalContext) SetField(name string, v starlark.Value) (err error) {
	defer catch(&err)
	switch {
	case name == "rounding":
		x.rounding = roundingNamed(text(v))
	case name == "prec" && toInt(v) > 0 && toInt(v) <= maxPrecision:
		x.precision = uint32(toInt(v))
	default:
		return fmt.Errorf("a decimal context takes only rounding, and a prec from 1 to %d", maxPrecision)
	}
	return nil
}

var decimalSyntax = pattern(`^[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?$`)

func (x *DecimalContext) parse(s string) decimal {
	if !decimalSyntax().MatchString(s) {
		panic(failf("Decimal: could not convert %.60q to a finite number", s))
	}
	d, _, err := apd.NewFromString(s)
	check(err)
	return decimal{d, x}
}

func (x *DecimalContext) convert(v value) decimal {
	switch v := number(v).(type) {
	case decimal:
		return v
	case str:
		return x.parse(numeral(v))
	case starlark.Int:
		return x.parse(v.String())
	case starlark.Float:
		return x.parse(fmt.Sprintf("%.*f", exact(v).Denom().BitLen()-1, float64(v)))
	}
	panic(failf("Decimal: got %s, want a string or a number", v.Type()))
}

func decimalModule() members {
	context := func(c *call) *DecimalContext { return c.th.Local(DecimalKey).(*DecimalContext) }
	all := withClasses(table{"getcontext()": func(c *call) value { return context(c) }},
		newClass("InvalidOperation(*)", "", newException),
		newClass("Decimal(value?)", "", func(c *call) value { return context(c).convert(cmp.Or(c.arg[0], integer(0))) }))
	for _, name := range mapped(roundings, roundingName) {
		all[name] = str(name)
	}
	return all
}
