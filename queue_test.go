package astar

import (
	"math/rand/v2"
	"testing"
)

func TestQueuePopsInOrder(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	var q queue
	for _, perCost := range []float64{0, 0.1, 4, 500, 1e300} {
		const size = 2000
		records, want := make([]record, size), map[int32]float64{}
		q.heap.reserve(size)
		q.reset(perCost < 100, false)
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
				popped := q.pop(records).item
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

func TestTheRingIsUsed(t *testing.T) {
	g, _ := NewGrid(99, 99, Eight)
	for _, s := range []*Searcher[Point]{{Graph: g}, {Graph: g, Plain: true}, {Graph: GraphFunc[Point](g.AppendEdges)}} {
		if _, err := s.Search(t.Context(), Pt(50, 50), Pt(90, 20)); err != nil || s.last.tree.queue.perCost == 0 {
			t.Errorf("%T, Plain %v: the ring is off, error %v", s.Graph, s.Plain, err)
		}
	}
}
