package js

import (
	"math"

	"github.com/dop251/goja"
)

// installMath replaces the functions whose Go versions miss the nearest float: by dozens of units in the last place
// for compound interest, and by enough that the floor of log10(1e15) is 14.
func (r *run) installMath() {
	module := r.standard("Math")
	defineHidden(module, "pow", r.function("pow", func(call goja.FunctionCall) goja.Value {
		return r.vm.ToValue(power(call.Argument(0).ToNumber().ToFloat(), call.Argument(1).ToNumber().ToFloat()))
	}))
	for name, base := range map[string]float64{"log2": 2, "log10": 10} {
		defineHidden(module, name, r.function(name, func(call goja.FunctionCall) goja.Value {
			return r.vm.ToValue(logarithm(call.Argument(0).ToNumber().ToFloat(), base))
		}))
	}
}

// exponentiate is the operator **.
func (r *run) exponentiate(call goja.FunctionCall) goja.Value {
	base, exponent := call.Argument(0), call.Argument(1)
	if goja.IsBigInt(base) || goja.IsBigInt(exponent) {
		return r.invoke(r.polyfill("language").Get("bigPower"), goja.Undefined(), base, exponent)
	}
	return r.vm.ToValue(power(base.ToFloat(), exponent.ToFloat()))
}

func power(x, y float64) float64 {
	rough := math.Pow(x, y)
	switch size := math.Abs(rough); {
	case math.IsNaN(y) || math.Abs(x) == 1 && math.IsInf(y, 0):
		return math.NaN()
	case y == 0 || y == 2 || y == 0.5 || !(size > 1e-290 && size <= math.MaxFloat64):
		return rough
	}
	return math.Copysign(wideLog(math.Abs(x)).times(wide{hi: y}).exp().hi, rough)
}

func logarithm(x, base float64) float64 {
	if !(x > 0 && x <= math.MaxFloat64) {
		return math.Log(x)
	}
	return wideLog(x).over(wideLog(base)).hi
}

// A wide is a number with twice a float64's precision, as the sum of two. hi is the float nearest to it.
type wide struct{ hi, lo float64 }

var ln2 = wide{0.6931471805599453, 2.3190468138462996e-17}

func exactSum(a, b float64) wide {
	sum := a + b
	fromB := sum - a
	return wide{sum, (a - (sum - fromB)) + (b - fromB)}
}

func (a wide) plus(b wide) wide {
	sum := exactSum(a.hi, b.hi)
	return exactSum(sum.hi, sum.lo+a.lo+b.lo)
}

func (a wide) times(b wide) wide {
	product := float64(a.hi * b.hi) // The conversion forbids fusing.
	return exactSum(product, math.FMA(a.hi, b.hi, -product)+a.hi*b.lo+a.lo*b.hi)
}

func (a wide) over(b wide) wide {
	quotient := a.hi / b.hi
	return exactSum(quotient, a.plus(b.times(wide{hi: -quotient})).hi/b.hi)
}

// exp sums the Taylor series of what is left once the powers of two are taken out.
func (a wide) exp() wide {
	twos := math.Round(a.hi / ln2.hi)
	rest, sum := a.plus(ln2.times(wide{hi: -twos})), wide{hi: 1}
	for n := 20.0; n > 0; n-- {
		sum = sum.times(rest).over(wide{hi: n}).plus(wide{hi: 1})
	}
	return wide{math.Ldexp(sum.hi, int(twos)), math.Ldexp(sum.lo, int(twos))}
}

// wideLog refines math.Log by one step of Newton's method.
func wideLog(x float64) wide {
	fraction, twos := math.Frexp(x)
	if fraction < math.Sqrt2/2 {
		fraction, twos = fraction*2, twos-1
	}
	rough := math.Log(fraction)
	correction := wide{hi: -rough}.exp().times(wide{hi: fraction}).plus(wide{hi: -1})
	return correction.plus(wide{hi: rough}).plus(ln2.times(wide{hi: float64(twos)}))
}
