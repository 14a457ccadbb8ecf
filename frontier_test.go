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
		f := &s.scratch().frontier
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

func TestTwoFrontiersShareOneSpace(t *testing.T) {
	g, start, goal, _ := ParseGrid("S..#....\n.#.#.##.\n.#...#.G", Four)
	var space gridSpace
	space.bind(&request[Point]{}, g)
	space.ends = &ends{}
	space.aim(&plan{})
	ends, sides := [2]int32{g.terrain().id(start), g.terrain().id(goal)}, [2]frontier{}
	for i := range sides {
		sides[i].reset(unlimited, g.size())
		sides[i].allow(math.MaxInt)
		sides[i].relax(ends[i], none, label{}, estimate{})
	}
	for turn := range 2 * g.size() {
		f := &sides[turn%2]
		if id, err := f.takeBest(t.Context()); err == nil {
			_, _ = f.close(id), space.expand(f, id)
		}
	}
	if there, back := sides[0].distance(ends[1]), sides[1].distance(ends[0]); there != 13 || back != 13 {
		t.Errorf("costs %v and %v, want 13 each way", there, back)
	}
}
