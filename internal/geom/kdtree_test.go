package geom

import (
	"math/rand/v2"
	"testing"
)

func TestKDTree(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	draw := func() Position {
		return Position{float64(random.IntN(99)), random.Float64() * 99, float64(random.IntN(2))}
	}
	for _, m := range []Metric{Manhattan, Octile, Spatial} {
		var tree KDTree
		for range 2000 {
			tree.Points = append(tree.Points, draw())
		}
		for i := range 200 {
			p, want := draw(), 1.5
			for _, q := range tree.Points {
				want = min(want, m.Between(p, q))
			}
			if got := tree.Nearest(m, p, 1.5); got != want {
				t.Fatalf("%v from %v: %v, want %v", m, p, got, want)
			}
			if i == 0 && (len(tree.nodes) < 3 || len(tree.nodes) > 100) {
				t.Errorf("one query made %d nodes", len(tree.nodes))
			}
		}
	}
}
