package format

import (
	"image"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/astar/astar/internal/grid"
	"github.com/astar/astar/internal/num"
)

func randomGrid(t *testing.T, random *rand.Rand, moves grid.Moves, costs ...float64) *grid.Grid {
	t.Helper()
	g, err := grid.Build(2+random.IntN(9), 2+random.IntN(9), moves, func(image.Point) float64 { return costs[random.IntN(len(costs))] })
	if err != nil {
		t.Fatal(err)
	}
	return g
}

func checkSame(t *testing.T, got, want *grid.Grid) {
	t.Helper()
	if got.Bounds() != want.Bounds() || got.Moves() != want.Moves() {
		t.Fatalf("%v and %v, want %v and %v", got.Bounds(), got.Moves(), want.Bounds(), want.Moves())
	}
	grid.EachCell(want.Bounds(), func(p image.Point) {
		if got.Cost(p) != want.Cost(p) || !slices.Equal(got.AppendSteps(nil, p), want.AppendSteps(nil, p)) {
			t.Fatalf("cell %v differs in\n%s", p, Draw(want, nil))
		}
	})
}

func TestStoredGridsReadBackOnlyIfWhole(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for round := range 12 {
		g := randomGrid(t, random, []grid.Moves{grid.Four, grid.Eight | grid.UnitDiagonals, grid.HexOddRows}[round%3], 1, 1, 0, 0.1, num.Inf)
		if err := g.SetEdge(image.Pt(0, 0), g.Bounds().Max.Sub(image.Pt(1, 1)), 2.5); err != nil {
			t.Fatal(err)
		}
		data, err := MarshalGrid(g)
		if err != nil {
			t.Fatal(err)
		}
		read, err := UnmarshalGrid(data)
		if err != nil {
			t.Fatal(err)
		}
		checkSame(t, read, g)
		for length := range data {
			if _, err := UnmarshalGrid(data[:length]); err == nil {
				t.Fatalf("round %d: %d bytes of %d were accepted", round, length, len(data))
			}
		}
	}
}

func TestDrawingsReadBack(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 20 {
		g := randomGrid(t, random, grid.Eight, 1, 1, num.Inf) // a drawing shows no costs
		read, _, _, err := ParseGrid(Draw(g, nil), grid.Eight)
		if err != nil {
			t.Fatal(err)
		}
		checkSame(t, read, g)
	}
}
