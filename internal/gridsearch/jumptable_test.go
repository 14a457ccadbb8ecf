package gridsearch

import (
	"image"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/astar/astar/internal/format"
	"github.com/astar/astar/internal/grid"
	"github.com/astar/astar/internal/num"
	"github.com/astar/astar/internal/task"
	"github.com/astar/astar/internal/threshold"
)

// jumpsNow returns the jumps of a terrain, up to date.
func jumpsNow(t *grid.Terrain) [][4]jump {
	_ = jumpsOf(t).update(task.Checkpoint{})
	return jumpsOf(t).cells
}

// The test of this name in grid compares what the terrain itself derives.
func TestRepairsMatchARebuild(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for round := range 120 {
		width, height, moves := 1+random.IntN(70), 1+random.IntN(12), grid.Four+grid.Moves(round%4)
		if round%8 >= 4 {
			moves += grid.HexOddRows - grid.Four
		}
		g := openGrid(width, height, moves)
		rules := []grid.Rules{{}, {Size: 3}, {Radius: 1.2}}[round%3]
		if moves.Hex() {
			rules.Size = 0
		}
		view, _ := g.With(rules)
		for range 40 {
			for range 1 + random.IntN(5) {
				_ = g.SetCost(image.Pt(random.IntN(width), random.IntN(height)), []float64{num.Inf, 1, num.Inf, 0.5, 7}[random.IntN(5)])
			}
			edited, _ := view.Settled(task.Checkpoint{})
			fresh, _ := grid.Build(width, height, moves, view.Cost)
			if !slices.Equal(jumpsNow(edited), jumpsNow(fresh.Terrain())) {
				t.Fatalf("round %d: the repair differs from a rebuild\n%s", round, format.Draw(view, nil))
			}
		}
	}
}

func TestSmallEditsDoNotForceARebuild(t *testing.T) {
	if threshold.RegionRepair < 100 {
		t.Skip("a repair may not flood as far as round the pocket")
	}
	g := openGrid(200, 200, grid.Eight)
	view, _ := g.With(grid.Rules{Size: 2})
	for i, g := range []*grid.Grid{g, view} {
		terrain, _ := g.Settled(task.Checkpoint{})
		_, _ = terrain.NeedRegions(task.Checkpoint{}), jumpsOf(terrain).update(task.Checkpoint{})
		corner := image.Pt(50+50*i, 50)
		grid.EachCell(image.Rect(-1, -1, 3, 3), func(p image.Point) {
			if !p.In(image.Rect(0, 0, 2, 2)) {
				_ = g.SetCost(corner.Add(p), num.Inf)
			}
		})
		_ = g.SetCost(image.Pt(7, 7+i), 3)
		if now, _ := g.Settled(task.Checkpoint{}); now != terrain || !terrain.KnowsRegions() || !repairs(terrain) ||
			terrain.RegionOf(terrain.ID(corner)) == terrain.RegionOf(terrain.ID(image.Pt(0, 0))) {
			t.Errorf("grid %d: walling in a pocket was not repaired in place", i)
		}
	}
}

// repairs brings the jumps up to date, and reports whether that took no new build.
func repairs(t *grid.Terrain) bool {
	j := jumpsOf(t)
	for !j.Current(t.Log) {
		if _ = j.Step(t.Log, j); !j.complete() {
			return false
		}
	}
	return true
}

func TestAnEditRewritesFewJumps(t *testing.T) {
	g := loadGrid(5000, 3, grid.Eight, func(image.Point) float64 { return 1 })
	terrain := g.Terrain()
	before := slices.Clone(jumpsNow(terrain))
	grid.EachCell(image.Rect(2500, 0, 2501, 3), func(p image.Point) { _ = g.SetCost(p, num.Inf) })
	changed := 0
	for id, jumps := range jumpsNow(terrain) {
		changed += num.OneIf(jumps != before[id])
	}
	if changed > 2000 {
		t.Errorf("the jumps of %d cells changed", changed)
	}
}
