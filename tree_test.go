package astar

import (
	"math"
	"testing"
)

func TestGenerationWrapsAround(t *testing.T) {
	g, start, goal, _ := ParseGrid("S..#....\n.#.#.##.\n.#...#.G", Eight)
	var network Network[Point]
	for i := range 24 {
		for _, e := range g.AppendEdges(nil, Pt(i%8, i/8)) {
			_ = network.AddEdge(Pt(i%8, i/8), e.To, e.Cost)
		}
	}
	for _, s := range []*Searcher[Point]{{Graph: g}, {Graph: g, Plain: true}, {Graph: GraphFunc[Point](g.AppendEdges)}, {Graph: &network}} {
		_, _ = s.Search(t.Context(), start, goal)
		f := &s.last.tree
		clear(f.records)
		// Leave records in the first generation and in the last.
		for i, generation := range []uint32{0, math.MaxUint32 - 2*generationStep + 1, math.MaxUint32 - generationStep + 1, generationStep} {
			f.generation = generation
			path, err := s.Search(t.Context(), start, goal)
			if err != nil || path.Cost != 13 {
				t.Errorf("%T, search %d: %v, %v; want cost 13", s.Graph, i, path, err)
			}
			if i == 2 && f.generation != generationStep {
				t.Errorf("the generation did not wrap: it is %d", f.generation)
			}
			start, goal = goal, start
		}
	}
}

func TestTwoTreesShareOneSpace(t *testing.T) {
	g, start, goal, _ := ParseGrid("S..#....\n.#.#.##.\n.#...#.G", Four)
	var space gridSpace
	var trees [2]searchTree
	_ = space.bind(&request[Point]{}, &ends{}, g)
	ids := [2]int32{g.terrain().id(start), g.terrain().id(goal)}
	for i := range trees {
		trees[i].reset(&dijkstra, g.size())
		trees[i].open(ids[i], 0, estimate{})
	}
	engine, _ := space.engine(checkpoint{}, &plan{engine: cellByCell}, &trees[0])
	for turn := range 2 * g.size() {
		tree := &trees[turn%2]
		tree.allow(1)
		_ = tree.run(t.Context(), engine, nil)
	}
	if there, back := trees[0].distance(ids[1]), trees[1].distance(ids[0]); there != 13 || back != 13 {
		t.Errorf("costs %v and %v, want 13 each way", there, back)
	}
}
