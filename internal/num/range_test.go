package num

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestCostTreeMatchesAScan(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	costs := slices.Repeat([]float64{Inf}, 3*CostBlock+7)
	tree := EmptyCostTree(len(costs))
	for step := range 500 {
		// Few places are edited, so the extremes are often taken away.
		at := random.IntN(8) * (len(costs) - 1) / 7
		old := costs[at]
		costs[at] = []float64{Inf, 0, random.Float64(), 9 * random.Float64()}[random.IntN(4)]
		tree.Update(costs, at, old)
		want := CostRange{Least: Inf, LeastPositive: Inf}
		for _, cost := range costs {
			if cost == Inf {
				continue
			}
			want.Least = min(want.Least, cost)
			want.Most = max(want.Most, cost)
			if cost > 0 {
				want.LeastPositive = min(want.LeastPositive, cost)
			}
		}
		if tree.All() != want {
			t.Fatalf("step %d: the range is %v, want %v", step, tree.All(), want)
		}
	}
}
