package grid

import (
	"image"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/astar/astar/internal/num"
	"github.com/astar/astar/internal/task"
)

// openGrid returns one whose cells all cost 1.
func openGrid(width, height int, moves Moves) *Grid {
	g, err := Build(width, height, moves, func(image.Point) float64 { return 1 })
	if err != nil {
		panic(err)
	}
	return g
}

// draw shows the walls of a grid.
func draw(g *Grid) string {
	var drawing strings.Builder
	EachCell(g.Bounds(), func(p image.Point) {
		drawing.WriteByte("#."[num.OneIf(g.IsOpen(p))])
		if p.X == g.Bounds().Dx()-1 {
			drawing.WriteByte('\n')
		}
	})
	return drawing.String()
}

// The test of this name in gridsearch compares the jumps.
func TestRepairsMatchARebuild(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for round := range 60 {
		width, height, moves := 1+random.IntN(70), 1+random.IntN(12), Four+Moves(round%4)
		g := openGrid(width, height, moves)
		view, _ := g.With([]Rules{{}, {Size: 3}, {Radius: 1.2}}[round%3])
		for range 40 {
			for range 1 + random.IntN(5) {
				_ = g.SetCost(image.Pt(random.IntN(width), random.IntN(height)), []float64{num.Inf, 1, num.Inf, 0.5, 7}[random.IntN(5)])
			}
			edited, _ := view.Settled(task.Checkpoint{})
			fresh, _ := newTerrain(width, height, moves, view.Cost)
			if !slices.Equal(edited.costRanges, fresh.costRanges) ||
				!slices.Equal(edited.Around, fresh.Around) || edited.texture != fresh.texture {
				t.Fatalf("round %d: the repair differs from a rebuild\n%s", round, draw(view))
			}
		}
	}
}
