package precise

import (
	"math"
	"math/big"
	"math/rand/v2"
	"testing"
)

func TestPowIsTheNearestFloat(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		x, n := 0.5+random.Float64()*2, 1+random.IntN(400)
		exact := big.NewFloat(1).SetPrec(1024)
		for range n {
			exact.Mul(exact, big.NewFloat(x))
		}
		if want, _ := exact.Float64(); Pow(x, float64(n)) != want {
			t.Fatalf("%v ** %d is %v, want %v", x, n, Pow(x, float64(n)), want)
		}
	}
}

func TestLogOfAPowerIsWhole(t *testing.T) {
	for n := range 23 {
		if got := Log(math.Pow10(n), 10); got != float64(n) {
			t.Errorf("log10(1e%d) is %v", n, got)
		}
	}
	if Exp(1) != math.E || Log(math.E, math.E) != 1 {
		t.Errorf("e is %v, and its logarithm %v", Exp(1), Log(math.E, math.E))
	}
}
