package grid

import (
	"errors"
	"image"
	"testing"

	"github.com/astar/astar/internal/num"
	"github.com/astar/astar/internal/task"
	"github.com/astar/astar/internal/threshold"
)

func TestBodiesAreSharedAndBounded(t *testing.T) {
	if threshold.CacheRoom < 2 {
		t.Skip("the cache has no room for two shapes")
	}
	g := openGrid(40, 40, Eight)
	settled := func(r Rules) *Terrain {
		view, _ := g.With(r)
		t, _ := view.Settled(task.Checkpoint{})
		return t
	}
	if first := settled(Rules{Size: 2}); settled(Rules{Size: 2}) != first || settled(Rules{Radius: 1}) != settled(Rules{Radius: 1.01}) {
		t.Error("two views of one shape do not share it")
	}
	for size := range 30 {
		settled(Rules{Size: size})
	}
	if kept := len(g.Terrain().bodies.layers.Entries); kept != threshold.CacheRoom {
		t.Errorf("%d shapes are kept, want %d", kept, threshold.CacheRoom)
	}
}

func TestALargeDiscIsFittedInFewReadsAndSmallChunks(t *testing.T) {
	if threshold.Chunk < 900 {
		t.Skip("a chunk is shorter than a row")
	}
	g := openGrid(900, 900, Eight)
	var scan bodyScan
	scan.begin(newBody(Shape{Size: 1, Radius: 300}, g.Terrain()), g.Terrain(), g.Bounds())
	total := 0
	for !scan.area.Empty() {
		_, work := scan.nextRow()
		if total += work; work > 2*threshold.Chunk {
			t.Fatalf("a row took %d", work)
		}
	}
	if total > 3*900*900 {
		t.Errorf("the work was %d", total)
	}
}

func TestABodyLooksOnlyAtMarkedCells(t *testing.T) {
	g := openGrid(30, 30, Eight)
	_ = errors.Join(g.SetEdge(image.Pt(15, 15), image.Pt(16, 15), num.Inf), g.SetEdge(image.Pt(16, 15), image.Pt(15, 15), num.Inf))
	terrain := g.Terrain()
	b := newBody(Shape{Size: 1, Radius: 9}, terrain)
	if !b.straddles(terrain, image.Pt(14, 14), nil) || b.straddles(terrain, image.Pt(14, 14), []image.Point{image.Pt(14, 14)}) {
		t.Error("the list of marked cells is not what it goes by")
	}
}
