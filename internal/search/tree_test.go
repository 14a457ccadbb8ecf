package search_test

import (
	"image"
	"math"
	"reflect"
	"testing"

	"github.com/astar/astar"
	"github.com/astar/astar/internal/num"
	"github.com/astar/astar/internal/search"
)

// lastTree returns the tree of a Searcher's last search, which the public API does not show.
func lastTree(s *astar.Searcher[image.Point]) *search.Tree {
	core := reflect.ValueOf(s).Elem().FieldByName("last").Elem().FieldByName("core")
	return &reflect.NewAt(core.Type(), core.Addr().UnsafePointer()).Interface().(*search.Search).Tree
}

func TestGenerationWrapsAround(t *testing.T) {
	g, start, goal, _ := astar.ParseGrid("S..#....\n.#.#.##.\n.#...#.G", astar.Eight)
	var roads astar.Network[image.Point]
	for i := range 24 {
		for _, e := range g.AppendEdges(nil, image.Pt(i%8, i/8)) {
			_ = roads.AddEdge(image.Pt(i%8, i/8), e.To, e.Cost)
		}
	}
	for _, s := range []*astar.Searcher[image.Point]{{Graph: g}, {Graph: g, Plain: true}, {Graph: astar.GraphFunc[image.Point](g.AppendEdges)}, {Graph: &roads}} {
		_, _ = s.Search(t.Context(), start, goal)
		f := lastTree(s)
		clear(f.Records)
		// Leave records in the first generation and in the last.
		for i, generation := range []uint32{0, math.MaxUint32 - 2*search.GenerationStep + 1, math.MaxUint32 - search.GenerationStep + 1, search.GenerationStep} {
			f.Generation = generation
			path, err := s.Search(t.Context(), start, goal)
			if err != nil || path.Cost != 13 {
				t.Errorf("%T, search %d: %v, %v; want cost 13", s.Graph, i, path, err)
			}
			if i == 2 && f.Generation != search.GenerationStep {
				t.Errorf("the generation did not wrap: it is %d", f.Generation)
			}
			start, goal = goal, start
		}
	}
}

func TestTheRingIsUsed(t *testing.T) {
	g, _ := astar.NewGrid(99, 99, astar.Eight)
	_ = g.SetCost(image.Pt(51, 49), num.Inf)
	for _, s := range []*astar.Searcher[image.Point]{{Graph: g}, {Graph: g, Plain: true}, {Graph: astar.GraphFunc[image.Point](g.AppendEdges)}} {
		if _, err := s.Search(t.Context(), image.Pt(50, 50), image.Pt(90, 20)); err != nil || !lastTree(s).UsesRing() {
			t.Errorf("%T, Plain %v: the ring is off, error %v", s.Graph, s.Plain, err)
		}
	}
}
