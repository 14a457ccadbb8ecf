package grid

import (
	"errors"
	"image"
	"testing"

	"github.com/astar/astar/internal/num"
	"github.com/astar/astar/internal/task"
)

func TestFencesAndDoorsAreNeitherBridgesNorPortals(t *testing.T) {
	g := openGrid(5, 2, Eight)
	_ = errors.Join(g.SetCost(image.Pt(2, 0), num.Inf), g.SetCost(image.Pt(2, 1), num.Inf))
	_ = errors.Join(g.SetEdge(image.Pt(1, 0), image.Pt(3, 0), 1), g.SetEdge(image.Pt(0, 0), image.Pt(0, 1), num.Inf), g.SetEdge(image.Pt(0, 1), image.Pt(1, 1), 5))
	terrain := g.Terrain()
	if err := terrain.NeedRegions(task.Checkpoint{}); err != nil {
		t.Fatal(err)
	}
	terrain.undercuts()
	terrain.edges.listsAt(terrain.ID(image.Pt(1, 0))).out = nil // which only a search of all the edges would miss
	_ = g.SetEdge(image.Pt(0, 1), image.Pt(1, 1), 6)
	terrain.undercuts()
	if len(terrain.edges.bridges) != 1 || len(terrain.portals.cheap) != 1 {
		t.Errorf("bridges %v, portals %v", terrain.edges.bridges, terrain.portals.cheap)
	}
}
