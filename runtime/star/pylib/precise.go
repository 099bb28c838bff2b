package pylib

import (
	"math"
	"math/big"
)

// Go's powers and logarithms are often off in the last digit, where Python's are the nearest float:
// math.Log10(1000) is below 3. So these are worked out with more bits, and then rounded.

const wideBits = 128

func wide(x float64) *big.Float { return new(big.Float).SetPrec(wideBits).SetFloat64(x) }

func narrow(x *big.Float) float64 {
	f, _ := x.Float64()
	return f
}

// wideExp sums the series for a small fraction of x, and squares its way back.
func wideExp(x *big.Float) *big.Float {
	const halvings, terms = 20, 10
	small, sum := wide(0).SetMantExp(x, -halvings), wide(1)
	for n := terms; n > 0; n-- {
		sum.Mul(sum, small).Quo(sum, wide(float64(n))).Add(sum, wide(1))
	}
	for range halvings {
		sum.Mul(sum, sum)
	}
	return sum
}

// wideLog improves math.Log by a step of Newton's method.
func wideLog(x float64) *big.Float {
	fraction, exponent := math.Frexp(x)
	guess := math.Log(fraction) + float64(exponent)*math.Ln2
	if x == 1 {
		guess = 0
	}
	step := wideExp(wide(-guess))
	return step.Mul(step, wide(x)).Sub(step, wide(1)).Add(step, wide(guess))
}

func logarithm(x, base float64) float64 {
	if x <= 0 || !finite(x) {
		return math.Log(x)
	}
	result := wideLog(x)
	if base != math.E {
		result.Quo(result, wideLog(base))
	}
	return narrow(result)
}

func exponential(x float64) float64 {
	if rough := math.Exp(x); rough == 0 || !finite(rough) {
		return rough
	}
	return narrow(wideExp(wide(x)))
}

func floatPower(x, y float64) float64 {
	switch rough := math.Pow(x, y); {
	case y == 2:
		return x * x
	case rough == 0 || !finite(rough) || !finite(x) || !finite(y) || y == 0 || y == 0.5:
		return rough
	default:
		scaled := wideLog(math.Abs(x))
		return math.Copysign(narrow(wideExp(scaled.Mul(scaled, wide(y)))), rough)
	}
}
