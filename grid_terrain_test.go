package astar

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestRepairsMatchARebuild(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for round := range 40 {
		width, height := 1+random.IntN(70), 1+random.IntN(12)
		g, _ := NewGrid(width, height, Eight)
		edited := g.terrain
		for range 60 {
			edited.needJumps()
			_ = g.SetCost(Pt(random.IntN(width), random.IntN(height)), []float64{infinity, 1, infinity, 0.5, 7}[random.IntN(5)])
			fresh, _ := newTerrain(width, height, Eight, g.Cost)
			fresh.needJumps()
			if !slices.Equal(edited.jumps.cells, fresh.jumps.cells) || !slices.Equal(edited.costRanges, fresh.costRanges) {
				t.Fatalf("round %d: the repair differs from a rebuild\n%s", round, g.Draw(nil))
			}
		}
	}
}

func TestSmallEditsDoNotForceARebuild(t *testing.T) {
	g, _ := NewGrid(200, 200, Eight)
	terrain := g.terrain
	terrain.needRegions()
	terrain.needJumps()
	for _, p := range []Point{Pt(49, 50), Pt(51, 50), Pt(50, 49), Pt(50, 51)} {
		_ = g.SetCost(p, infinity)
	}
	if !terrain.regions.ready.Load() || !terrain.jumps.ready.Load() || terrain.regions.of(terrain.id(Pt(50, 50))) == terrain.regions.of(terrain.id(Pt(0, 0))) {
		t.Error("walling in one cell was not repaired in place")
	}
}
