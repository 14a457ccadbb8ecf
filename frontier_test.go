package astar

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"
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
			s.scratch().generation = generation
			path, err := s.Search(context.Background(), start, goal)
			if err != nil || path.Cost != 13 {
				t.Errorf("%T, search %d: %v, %v; want cost 13", s.Graph, i, path, err)
			}
			if i == 2 && s.run.generation != generationStep {
				t.Errorf("the generation did not wrap: it is %d", s.run.generation)
			}
			start, goal = goal, start
		}
	}
}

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
			if !slices.Equal(edited.jumps.cells, fresh.jumps.cells) || !slices.Equal(edited.spread, fresh.spread) {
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

func TestQueuePopsInOrder(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	var q queue
	for _, perCost := range []float64{0, 0.1, 4, 500, 1e300} {
		const size = 2000
		records, want := make([]record, size), map[int32]float64{}
		q.heap.slots = extend(q.heap.slots, size)
		q.reset()
		q.perCost = perCost
		floor := 10.0
		for id := range int32(size) {
			// Mostly ahead of the last pop, as in a search, but not always.
			want[id] = max(floor+float64(random.IntN(80)-8)/4, 0)
			q.push(id, want[id], 0)
			if other := random.Int32N(size); want[other] > 1 {
				want[other]--
				q.push(other, want[other], 0)
			}
			for len(want) > 0 && random.IntN(9) < 4 {
				popped := q.pop(records)
				f, queued := want[popped]
				for _, other := range want {
					if !queued || other < f {
						t.Fatalf("perCost %v: popped %d at %v before %v", perCost, popped, f, other)
					}
				}
				records[popped].mark, floor = closed, f
				delete(want, popped)
			}
		}
	}
}

func TestFastPathsAreUsed(t *testing.T) {
	g, _ := NewGrid(50, 50, Eight)
	for _, plain := range []bool{false, true} {
		s := Searcher[Point]{Graph: g, Plain: plain}
		if _, err := s.Search(context.Background(), Pt(0, 0), Pt(49, 20)); err != nil || s.run.queue.perCost == 0 {
			t.Errorf("Plain %v: the bucket ring is off, error %v", plain, err)
		}
	}
	var street Network[int]
	for i := range 40 {
		_ = street.AddTwoWay(i, i+1, 1)
	}
	s := Searcher[int]{Graph: &street}
	_ = s.Begin(Query[int]{Starts: []int{0}, Goals: []int{40}})
	if path, _, _ := s.Resume(context.Background(), 1); path.Expanded != 40 {
		t.Errorf("one expansion followed a street for %d nodes, want 40", path.Expanded)
	}
}
