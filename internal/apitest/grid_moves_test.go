package apitest

import (
	"testing"

	"github.com/astar/astar"
	"github.com/astar/astar/internal/oracle"
)

func TestHexParity(t *testing.T) {
	t.Parallel()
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
	t.Parallel()
	for _, moves := range oracle.HexMoves {
		g := must(astar.NewGrid(80, 80, moves))
		for _, q := range oracle.ReachablePairs(seeded(1), g, 50) {
			if path := must(astar.Search(g, q[0], q[1], nil)); path.Expanded >= len(path.Nodes) || path.Cost != g.Estimate(q[0], q[1]) {
				t.Fatalf("%v, %v: %d expansions for cost %v", moves, q, path.Expanded, path.Cost)
			}
		}
	}
}

func TestMovesAndTheirDistance(t *testing.T) {
	t.Parallel()
	for _, moves := range oracle.EveryMoves {
		m := oracle.RandomModel(seeded(1), 7, 7, moves, 0, []float64{1})
		if got := must(m.Grid().With(astar.Rules{Radius: 1})).Moves(); got != moves {
			t.Errorf("Moves = %v, want %v", got, moves)
		}
		byStep := oracle.EdgesFunc[point](func(from point) []astar.Edge[point] {
			edges := m.Edges(from)
			for i := range edges {
				edges[i].Cost = 1
			}
			return edges
		})
		for _, from := range []point{pt(2, 2), pt(3, 3)} {
			for to, steps := range byStep.Distances(from) {
				if got := moves.Distance(from.Sub(pt(4, 4)), to.Sub(pt(4, 4))); got != int(steps) {
					t.Errorf("%v: %v to %v is %d steps, want %v", moves, from, to, got, steps)
				}
			}
		}
	}
	var missing *astar.Grid
	if missing.Moves().Distance(pt(0, 0), pt(1, 1)) != 0 || missing.Connected(pt(0, 0), pt(0, 0)) {
		t.Error("a nil grid has a distance or a path")
	}
}
