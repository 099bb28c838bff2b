package pylib

import (
	"maps"
	"math"
	"math/big"
	"slices"

	"codemode/runtime/precise"

	starmath "go.starlark.net/lib/math"
	"go.starlark.net/starlark"
	"go.starlark.net/syntax"
)

func exact(v value) *big.Rat {
	if d, ok := v.(decimal); ok {
		return d.rat()
	}
	if n, ok := number(v).(starlark.Int); ok {
		return new(big.Rat).SetInt(n.BigInt())
	}
	if !finite(toFloat(v)) {
		panic(failf("got %s, want a finite number", Repr(v)))
	}
	return new(big.Rat).SetFloat64(toFloat(v))
}

func nearest(r *big.Rat) value {
	f, _ := r.Float64()
	return float(f)
}

func exactSum(items []value) *big.Rat {
	total := new(big.Rat)
	for _, item := range items {
		total.Add(total, exact(item))
	}
	return total
}

func roundHalfEven(r *big.Rat) *big.Int {
	whole, rest := new(big.Int).DivMod(r.Num(), r.Denom(), new(big.Int))
	if side := rest.Lsh(rest, 1).Cmp(r.Denom()); side > 0 || side == 0 && whole.Bit(0) == 1 {
		whole.Add(whole, big.NewInt(1))
	}
	return whole
}

func truncated(v value) starlark.Int {
	r := exact(v)
	return starlark.MakeBigInt(new(big.Int).Quo(r.Num(), r.Denom()))
}

func floor(r *big.Rat) starlark.Int { return starlark.MakeBigInt(new(big.Int).Div(r.Num(), r.Denom())) }

func round(c *call) value {
	x := number(c.arg[0])
	if !c.has(1) {
		return starlark.MakeBigInt(roundHalfEven(exact(x)))
	}
	digits := c.int(1)
	if d, ok := x.(decimal); ok {
		return d.quantize(int32(max(-maxItems, min(-digits, maxItems))), d.context.arithmetic().Rounding)
	}
	if is[starlark.Float](x) && !finite(toFloat(x)) || digits > 400 {
		return x
	}
	scale := exact(power(integer(10), integer(max(digits, -digits))))
	if digits < 0 {
		scale.Inv(scale)
	}
	r := exact(x)
	r.SetInt(roundHalfEven(r.Mul(r, scale))).Quo(r, scale)
	if is[starlark.Int](x) {
		return starlark.MakeBigInt(r.Num())
	}
	return float(math.Copysign(toFloat(nearest(r)), toFloat(x)))
}

func absolute(c *call) value {
	if own, ok := c.arg[0].(interface{ abs() value }); ok {
		return own.abs()
	}
	return c.plain("abs", number(c.arg[0]))
}

func modularPower(c *call) value {
	if !c.has(2) {
		return binary(syntax.STARSTAR, c.arg[0], c.arg[1])
	}
	if c.flag(2) {
		if n := new(big.Int).Exp(c.integer(0).BigInt(), c.integer(1).BigInt(), c.integer(2).BigInt()); n != nil {
			return binary(syntax.PERCENT, starlark.MakeBigInt(n), c.arg[2])
		}
	}
	panic(failf("pow: there is no result for this modulus"))
}

// realResult refuses a result that finite arguments have taken out of the real numbers.
func realResult(name string, result float64, args ...float64) value {
	if !finite(result) && !slices.ContainsFunc(args, func(f float64) bool { return !finite(f) }) {
		panic(failf("%s: math domain or range error for %v", name, args))
	}
	return float(result)
}

func mathModule() members {
	t := table{
		"isnan(x)":    func(c *call) value { return boolean(math.IsNaN(c.float(0))) },
		"isinf(x)":    func(c *call) value { return boolean(math.IsInf(c.float(0), 0)) },
		"isfinite(x)": func(c *call) value { return boolean(finite(c.float(0))) },
		"trunc(x)":    func(c *call) value { return truncated(c.arg[0]) },
		"floor(x)":    func(c *call) value { return floor(exact(c.arg[0])) },
		"ceil(x)":     func(c *call) value { return starlark.MakeInt(0).Sub(floor(new(big.Rat).Neg(exact(c.arg[0])))) },
		"fsum(items)": func(c *call) value { return nearest(exactSum(c.items(0))) },
		"fmod(x, y)": func(c *call) value {
			return realResult(c.name, math.Mod(c.float(0), c.float(1)), c.float(0), c.float(1))
		},
		"pow(x, y)": func(c *call) value { return power(float(c.float(0)), c.arg[1]) },
		"log(x, base?)": func(c *call) value {
			result := precise.Log(c.float(0), math.E)
			if c.has(1) {
				result /= toFloat(realResult(c.name, precise.Log(c.float(1), math.E), c.float(1)))
			}
			return realResult(c.name, result, c.float(0))
		},
		"prod(iterable, start?)": func(c *call) value { return fold(syntax.STAR, c.or(1, integer(1)), c.arg[0]) },
		"factorial(n)":           func(c *call) value { return starlark.MakeBigInt(new(big.Int).MulRange(1, natural(c, 0))) },
		"comb(n, k)":             func(c *call) value { return starlark.MakeBigInt(new(big.Int).Binomial(natural(c, 0), natural(c, 1))) },
		"gcd(*)": func(c *call) value {
			divisor := new(big.Int)
			for _, n := range c.rest {
				divisor.GCD(nil, nil, divisor, big.NewInt(int64(toInt(n))))
			}
			return starlark.MakeBigInt(divisor)
		},
		"lcm(*)": func(c *call) value {
			multiple := big.NewInt(1)
			for _, item := range c.rest {
				n := big.NewInt(int64(toInt(item)))
				if n.Sign() == 0 {
					return integer(0)
				}
				multiple.Mul(multiple, n.Quo(n, new(big.Int).GCD(nil, nil, multiple, n)))
			}
			return starlark.MakeBigInt(multiple.Abs(multiple))
		},
		"isqrt(n)": func(c *call) value {
			if c.integer(0).Sign() < 0 {
				panic(failf("isqrt: n must not be negative"))
			}
			return starlark.MakeBigInt(new(big.Int).Sqrt(c.integer(0).BigInt()))
		},
		"isclose(a, b, rel_tol?, abs_tol?)": func(c *call) value {
			a, b := c.float(0), c.float(1)
			tolerance := max(toFloat(c.or(2, float(1e-9)))*max(math.Abs(a), math.Abs(b)), toFloat(c.or(3, float(0))))
			return boolean(a == b || finite(a-b) && math.Abs(a-b) <= tolerance)
		},
	}
	for name, fn := range map[string]func(float64) float64{
		"sqrt": math.Sqrt, "exp": precise.Exp, "asin": math.Asin, "acos": math.Acos, "log1p": math.Log1p,
		"log2":  func(x float64) float64 { return precise.Log(x, 2) },
		"log10": func(x float64) float64 { return precise.Log(x, 10) },
	} {
		t[name+"(x)"] = func(c *call) value { return realResult(name, fn(c.float(0)), c.float(0)) }
	}
	all := members{"inf": float(math.Inf(1)), "nan": float(math.NaN()), "tau": float(2 * math.Pi)}
	maps.Copy(all, starmath.Module.Members)
	maps.Copy(all, t.members())
	return all
}

func natural(c *call, i int) int64 {
	const limit = 100_000
	if n := c.int(i); n >= 0 && n <= limit {
		return int64(n)
	}
	panic(failf("%s: %s must be from 0 to %d", c.name, c.params[i], limit))
}
