package pylib

import (
	"math/big"
	"strings"

	"github.com/cockroachdb/apd/v3"
	"go.starlark.net/starlark"
	"go.starlark.net/syntax"
)

// A decimal is a finite Decimal, with the context of its run.
type decimal struct {
	*apd.Decimal
	context *DecimalContext
}

func (decimal) Type() string                   { return "Decimal" }
func (decimal) Freeze()                        {}
func (d decimal) Truth() starlark.Bool         { return starlark.Bool(!d.IsZero()) }
func (d decimal) String() string               { return "Decimal('" + d.str() + "')" }
func (d decimal) Hash() (uint32, error)        { return str(d.rat().String()).Hash() }
func (d decimal) MarshalText() ([]byte, error) { return []byte(d.str()), nil }
func (d decimal) rat() *big.Rat                { r, _ := new(big.Rat).SetString(d.Text('E')); return r }
func (d decimal) fresh() decimal               { return decimal{new(apd.Decimal), d.context} }
func (d decimal) abs() value                   { return d.unary((*apd.Context).Abs) }

func (d decimal) Cmp(other value, _ int) (int, error) {
	return d.Decimal.Cmp(other.(decimal).Decimal), nil
}

func (d decimal) str() string {
	if d.Exponent <= 0 && int64(d.Exponent)+d.NumDigits() > -6 {
		return d.Text('f')
	}
	return d.Text('E')
}

func (d decimal) unary(op func(c *apd.Context, result, x *apd.Decimal) (apd.Condition, error)) decimal {
	result := d.fresh()
	must(op(d.context.arithmetic(), result.Decimal, d.Decimal))
	return result
}

func (d decimal) Unary(op syntax.Token) (_ value, err error) {
	defer catch(&err)
	if op != syntax.PLUS && op != syntax.MINUS {
		return nil, nil
	}
	return d.context.parse("0").withExponent(d.Exponent, apd.RoundDown).apply(op, d), nil
}

// withExponent rounds or pads. Context.Quantize would give 0 for a small number, whatever the rounding.
func (d decimal) withExponent(exponent int32, rounding apd.Rounder) decimal {
	result, shift := d.fresh(), int(d.Exponent)-int(exponent)
	result.Negative, result.Exponent = d.Negative, exponent
	scale := new(apd.BigInt).SetMathBigInt(power(integer(10), integer(max(shift, -shift))).(starlark.Int).BigInt())
	if shift >= 0 {
		result.Coeff.Mul(&d.Coeff, scale)
		return result
	}
	_, rest := result.Coeff.QuoRem(&d.Coeff, scale, new(apd.BigInt))
	if rest.Sign() != 0 && rounding.ShouldAddOne(&result.Coeff, d.Negative, rest.Add(rest, rest).Cmp(scale)) {
		result.Coeff.Add(&result.Coeff, apd.NewBigInt(1))
	}
	return result
}

func (d decimal) quantize(exponent int32, rounding apd.Rounder) decimal {
	result := d.withExponent(exponent, rounding)
	if precision := d.context.arithmetic().Precision; result.NumDigits() > int64(precision) {
		panic(failf("quantize: the result has more than %d digits; raise getcontext().prec", precision))
	}
	return result
}

// trimmed drops trailing zeros until the exponent is the ideal one.
func (d decimal) trimmed(ideal int32) decimal {
	if !d.IsZero() {
		digits := d.Coeff.String()
		ideal = max(d.Exponent, min(ideal, d.Exponent+int32(len(digits)-len(strings.TrimRight(digits, "0")))))
	}
	return d.withExponent(ideal, apd.RoundDown)
}

var decimalOperators = map[syntax.Token]func(c *apd.Context, result, x, y *apd.Decimal) (apd.Condition, error){
	syntax.PLUS: (*apd.Context).Add, syntax.MINUS: (*apd.Context).Sub, syntax.STAR: (*apd.Context).Mul,
	syntax.SLASH: (*apd.Context).Quo, syntax.SLASHSLASH: (*apd.Context).QuoInteger, syntax.PERCENT: (*apd.Context).Rem,
}

func (d decimal) apply(op syntax.Token, y decimal) decimal {
	result := d.fresh()
	if condition := must(decimalOperators[op](d.context.arithmetic(), result.Decimal, d.Decimal, y.Decimal)); op == syntax.SLASH && !condition.Inexact() {
		return result.trimmed(d.Exponent - y.Exponent)
	}
	return result.unary((*apd.Context).Round)
}

func (d decimal) Binary(op syntax.Token, other value, side starlark.Side) (_ value, err error) {
	defer catch(&err)
	if is[starlark.Float](other) {
		panic(failf("a Decimal and a float do not mix in %s; use Decimal(str(x)) or float(d)", op))
	}
	if decimalOperators[op] == nil || !is[decimal](other) && !is[starlark.Int](other) {
		return nil, nil
	}
	if side == starlark.Right {
		return d.context.convert(other).apply(op, d), nil
	}
	return d.apply(op, d.context.convert(other)), nil
}

func (d decimal) power(exponent value) value {
	if !exact(exponent).IsInt() || is[starlark.Float](exponent) {
		panic(failf("a Decimal takes only a whole power; use .sqrt() or float(d)"))
	}
	n := toInt(truncated(exponent))
	size, result := max(n, -n), d.fresh()
	result.Coeff.SetMathBigInt(power(starlark.MakeBigInt(d.Coeff.MathBigInt()), integer(size)).(starlark.Int).BigInt())
	result.Negative, result.Exponent = d.Negative && size%2 == 1, int32(toInt(binary(syntax.STAR, integer(int(d.Exponent)), integer(bounded(size)))))
	switch {
	case n < 0:
		return d.context.parse("1").apply(syntax.SLASH, result)
	case d.IsZero() && n == 0:
		panic(failf("a Decimal zero to the power 0 is undefined"))
	case d.IsZero():
		result.Exponent = 0
	}
	return result.unary((*apd.Context).Round)
}

func (d decimal) sqrt() value {
	root := d.unary((*apd.Context).Sqrt)
	if square := root.rat(); square.Mul(square, square).Cmp(d.rat()) != 0 {
		return root
	}
	return root.withExponent(min(root.Exponent, d.Exponent>>1), apd.RoundDown).trimmed(d.Exponent >> 1)
}

// formatted writes the fixed-point formats, or gives false.
func (d decimal) formatted(s spec) (string, bool) {
	suffix := ""
	switch {
	case s.verb == "%":
		scaled := d.fresh()
		scaled.Set(d.Decimal).Exponent += 2
		d, suffix = scaled, "%"
	case s.verb == "" && (s.precision >= 0 || strings.Contains(d.str(), "E")), !oneOf(s.verb, "fF"), s.alternate:
		return "", false
	}
	if s.precision >= 0 {
		d = d.withExponent(int32(-s.precision), d.context.arithmetic().Rounding)
	}
	body := strings.TrimPrefix(d.withExponent(min(d.Exponent, 0), apd.RoundDown).Text('f'), "-")
	point := strings.Index(body+".", ".")
	return s.number(d.Negative && (!s.unsignedZero || !d.IsZero()), "", body[:point], body[point:]+suffix, 3), true
}

func decimalTable() table {
	self := func(c *call) decimal { return c.recv.(decimal) }
	rounding := func(c *call, i int) apd.Rounder {
		if c.has(i) {
			return roundingNamed(c.text(i))
		}
		return self(c).context.arithmetic().Rounding
	}
	integral := func(c *call) value { return self(c).withExponent(max(self(c).Exponent, 0), rounding(c, 0)) }
	return table{
		"quantize(exp, rounding?)": func(c *call) value {
			return self(c).quantize(self(c).context.convert(c.arg[0]).Exponent, rounding(c, 1))
		},
		"to_integral_value(rounding?)": integral,
		"to_integral(rounding?)":       integral,
		"sqrt()":                       func(c *call) value { return self(c).sqrt() },
		"is_zero()":                    func(c *call) value { return !c.recv.Truth() },
		"is_signed()":                  func(c *call) value { return boolean(self(c).Negative) },
		"is_finite()":                  func(*call) value { return starlark.True },
		"is_nan()":                     func(*call) value { return starlark.False },
		"as_tuple()": func(c *call) value {
			d := self(c)
			digits := mapped([]byte(d.Coeff.String()), func(digit byte) value { return integer(int(digit - '0')) })
			return &namedTuple{tuple{number(boolean(d.Negative)), tuple(digits), integer(int(d.Exponent))}, "DecimalTuple", []string{"sign", "digits", "exponent"}}
		},
		"normalize()": func(c *call) value {
			if self(c).IsZero() {
				return self(c).trimmed(0)
			}
			return self(c).unary((*apd.Context).Round).trimmed(apd.MaxExponent)
		},
	}
}
