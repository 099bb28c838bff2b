package js

import (
	"math"

	"github.com/dop251/goja"

	"codemode/runtime/precise"
)

// installMath replaces the functions whose Go versions miss the nearest float.
func (r *run) installMath() {
	module := r.standard("Math")
	defineHidden(module, "pow", r.function("pow", func(call goja.FunctionCall) goja.Value {
		return r.vm.ToValue(power(call.Argument(0).ToNumber().ToFloat(), call.Argument(1).ToNumber().ToFloat()))
	}))
	for name, base := range map[string]float64{"log2": 2, "log10": 10} {
		defineHidden(module, name, r.function(name, func(call goja.FunctionCall) goja.Value {
			return r.vm.ToValue(precise.Log(call.Argument(0).ToNumber().ToFloat(), base))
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
	if math.IsNaN(y) || math.Abs(x) == 1 && math.IsInf(y, 0) {
		return math.NaN()
	}
	return precise.Pow(x, y)
}
