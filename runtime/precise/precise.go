// Package precise gives powers and logarithms as the nearest float, as JavaScript and Python do. Go's own miss it:
// by dozens of units in the last place for compound interest, and by enough that the floor of log10(1e15) is 14.
package precise

import "math"

// Pow is [math.Pow], with its special cases.
func Pow(x, y float64) float64 {
	rough := math.Pow(x, y)
	if y == 0 || y == 2 || y == 0.5 || math.Abs(x) == 1 || !refinable(rough) {
		return rough
	}
	return math.Copysign(wideLog(math.Abs(x)).times(wide{hi: y}).exp().hi, rough)
}

// Exp is [math.Exp].
func Exp(x float64) float64 {
	if rough := math.Exp(x); !refinable(rough) {
		return rough
	}
	return wide{hi: x}.exp().hi
}

// Log is the logarithm of x. A base of [math.E] gives the natural one.
func Log(x, base float64) float64 {
	switch {
	case !(x > 0 && x <= math.MaxFloat64):
		return math.Log(x)
	case base == math.E:
		return wideLog(x).hi
	}
	return wideLog(x).over(wideLog(base)).hi
}

// refinable reports whether a result is finite, and has all its digits.
func refinable(rough float64) bool {
	const smallestNormal = 0x1p-1022
	return math.Abs(rough) >= smallestNormal && math.Abs(rough) <= math.MaxFloat64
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
