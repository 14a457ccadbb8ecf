package astar

import (
	"context"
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
		// Leave records in the first generation and in the last.
		for i, generation := range []uint32{0, math.MaxUint32 - 2*generationStep + 1, math.MaxUint32 - generationStep + 1, generationStep} {
			s.scratch().frontier.generation = generation
			path, err := s.Search(context.Background(), start, goal)
			if err != nil || path.Cost != 13 {
				t.Errorf("%T, search %d: %v, %v; want cost 13", s.Graph, i, path, err)
			}
			if i == 2 && s.search.frontier.generation != generationStep {
				t.Errorf("the generation did not wrap: it is %d", s.search.frontier.generation)
			}
			start, goal = goal, start
		}
	}
}

func TestTwoFrontiersShareOneSpace(t *testing.T) {
	g, start, goal, _ := ParseGrid("S..#....\n.#.#.##.\n.#...#.G", Four)
	s := Searcher[Point]{Graph: g, Plain: true}
	if err := s.Begin(Query[Point]{Starts: []Point{start}, IsGoal: func(Point) bool { return false }}); err != nil {
		t.Fatal(err)
	}
	ends, sides := [2]int32{g.terrain.id(start), g.terrain.id(goal)}, [2]frontier{}
	for i := range sides {
		sides[i].reserve(g.size())
		sides[i].reset(unlimited)
		sides[i].allow(math.MaxInt)
		sides[i].relax(ends[i], none, anyDirection, 0, 0)
	}
	for turn := range 2 * g.size() {
		f := &sides[turn%2]
		if id, err := f.takeBest(t.Context()); err == nil {
			_, _ = f.close(id), s.search.spaces.grid.expand(f, id)
		}
	}
	if there, back := sides[0].distance(ends[1]), sides[1].distance(ends[0]); there != 13 || back != 13 {
		t.Errorf("costs %v and %v, want 13 each way", there, back)
	}
}
