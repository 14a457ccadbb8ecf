package astar_test

import (
	"testing"

	"github.com/astar/astar"
)

func TestHexParity(t *testing.T) {
	for moves, want := range map[astar.Moves][2]float64{
		astar.HexOddRows: {1, 1}, astar.HexEvenRows: {2, 2}, astar.HexOddColumns: {1, 1}, astar.HexEvenColumns: {2, 2},
	} {
		g := must(astar.NewGrid(6, 6, moves))
		if got := [2]float64{must(astar.Search(g, pt(3, 1), pt(4, 2), nil)).Cost, g.Estimate(pt(3, 1), pt(4, 2))}; got != want {
			t.Errorf("%v: cost and estimate %v, want %v", moves, got, want)
		}
		wantError(t, errorOf(g.With(astar.Rules{Size: 2})), nil, "Size", moves.String())
		wantError(t, errorOf(astar.NewGrid(6, 6, moves|astar.UnitDiagonals)), nil, "UnitDiagonals", moves.String())
	}
}

func TestHexDistanceIsExactOnOpenGround(t *testing.T) {
	for _, moves := range hexMoves {
		g := must(astar.NewGrid(80, 80, moves))
		for _, q := range reachablePairs(seeded(1), g, 50) {
			if path := must(astar.Search(g, q[0], q[1], nil)); path.Expanded >= len(path.Nodes) || path.Cost != g.Estimate(q[0], q[1]) {
				t.Fatalf("%v, %v: %d expansions for cost %v", moves, q, path.Expanded, path.Cost)
			}
		}
	}
}
