package search

import (
	"math/rand/v2"
	"testing"

	"github.com/astar/astar/internal/num"
	"github.com/astar/astar/internal/threshold"
)

func TestQueuePopsInOrder(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	var q queue
	for round := range 60 {
		const size = 1500
		strict, rises := round%2 == 0, []int{3, 80, 1 << 20}[round%3]
		records, want := make([]Record, size), map[int32]entry{}
		q.reset(false, strict)
		if perCost := []float64{0, 0, 0.1, 4, 500, 1e300}[round/10]; perCost > 0 {
			q.setWidth(perCost)
		}
		push := func(id int32, f float64) {
			want[id] = entry{Priority: num.OrderedBits(f), Tie: random.Uint32N(50), Item: id}
			q.push(id, f, want[id].Tie)
		}
		floor := 10.0
		for id := range int32(size) {
			// Mostly ahead of the last pop, as in a search, but not always.
			push(id, max(floor+float64(random.IntN(rises)-rises/10)/4*float64(1+id/1000*999), 0))
			if other, queued := want[random.Int32N(size)]; queued && num.FromOrderedBits(other.Priority) > 1 {
				push(other.Item, num.FromOrderedBits(other.Priority)-1)
			}
			for len(want) > 0 && (random.IntN(9) < 3 || id == size-1) {
				popped, queued := want[q.pop(records).Item]
				for _, other := range want {
					if !queued || q.mustPrecede(other, popped) {
						t.Fatalf("round %d: popped %v before %v", round, popped, other)
					}
				}
				records[popped.Item].mark = closed
				floor = num.FromOrderedBits(popped.Priority)
				delete(want, popped.Item)
			}
		}
	}
}

func TestLargeBucketsAreSortedByTies(t *testing.T) {
	const size = 5000
	var q queue
	q.reset(false, false)
	q.setWidth(1)
	for id := range int32(size) {
		q.push(id, 9, uint32(num.OrderedBits(float64(id%40))>>32))
	}
	records := make([]Record, size)
	for i := range size {
		if id := q.pop(records).Item; int(id%40) != i/(size/40) {
			t.Fatalf("pop %d has an h of %d", i, id%40)
		}
	}
}

// The first rise in f is a poor guide here.
func TestBucketsAreResized(t *testing.T) {
	if threshold.InRing < 1000 {
		t.Skip("the ring has no room for the entries")
	}
	random := rand.New(rand.NewPCG(2, 2))
	var q queue
	q.reset(false, false)
	q.push(0, 1, 0)
	q.pop(make([]Record, 1))
	q.push(1, 1.000001, 0)
	for id := range int32(1000) {
		q.push(2+id, 1+random.Float64(), 0)
	}
	if q.heap.Len() > 100 {
		t.Errorf("%d entries are in the heap", q.heap.Len())
	}
}
