package num

import (
	"math"
	"math/big"
	"math/rand/v2"
	"testing"
)

func TestSumsDoNotDrift(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 20 {
		steps := make([]float64, 1000)
		exact := new(big.Float).SetPrec(256)
		for i := range steps {
			steps[i] = random.Float64()
			exact.Add(exact, big.NewFloat(steps[i]))
		}
		want, _ := exact.Float64()
		sum := ExactSum(0, steps)
		if sum.G != want {
			t.Fatalf("the sum is %v, want %v", sum.G, want)
		}
		if !sum.Fits(Sum(steps), len(steps)) || sum.Fits(want-1e-6, len(steps)) {
			t.Fatalf("%v does not fit its plain sum, or fits a clearly lower bound", sum)
		}
	}
}

func TestOrderedBitsCountTheLastPlace(t *testing.T) {
	for _, cost := range []float64{0, Tiny, 0.1, 1, Coarse, math.MaxFloat64} {
		if next := FromOrderedBits(OrderedBits(cost) + 1); next != math.Nextafter(cost, Inf) {
			t.Errorf("after %v comes %v", cost, next)
		}
	}
}
