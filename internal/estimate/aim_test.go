package estimate_test

import (
	"testing"

	"github.com/astar/astar/internal/estimate"
	"github.com/astar/astar/internal/format"
	"github.com/astar/astar/internal/graph"
	"github.com/astar/astar/internal/grid"
	"github.com/astar/astar/internal/landmarks"
)

func TestOneGoalReadsOneRowOfLandmarks(t *testing.T) {
	g, start, goal, _ := format.ParseGrid("S#G\n.#.\n...", grid.Four)
	terrain := g.Terrain()
	set, err := landmarks.OfGrid(t.Context(), terrain, landmarks.Options{})
	if err != nil {
		t.Fatal(err)
	}
	var aim estimate.LandmarkAim
	aim.Aim(&set.Table, terrain.ID(start), []graph.End{{ID: terrain.ID(goal)}}, false)
	aim.ForgetGroups()
	if got := aim.Bound(terrain.ID(start)); got != 6 {
		t.Errorf("the estimate is %v, want 6", got)
	}
}
