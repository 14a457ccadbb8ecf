package apitest

import (
	"maps"
	"math"
	"slices"
	"testing"

	"github.com/astar/astar"
)

func TestHeapAgreesWithAMap(t *testing.T) {
	t.Parallel()
	random := seeded(1)
	var heap astar.Heap[int]
	want := map[int]int{}
	for step := range trials(50_000) {
		item, priority := random.IntN(100), random.IntN(60)-30
		old, present := want[item]
		agrees := heap.Contains(item) == present && heap.Len() == len(want)
		switch random.IntN(6) {
		case 0, 1, 2:
			ok(heap.Push(item, priority))
			want[item] = priority
		case 3:
			lower := present && priority < old
			if agrees = agrees && heap.DecreaseKey(item, priority) == lower; lower {
				want[item] = priority
			}
		case 4:
			agrees = agrees && heap.Remove(item) == present
			delete(want, item)
		case 5:
			peeked, _, _ := heap.Peek()
			item, priority, found := heap.Pop()
			old, present = want[item]
			agrees = agrees && found == (len(want) > 0) &&
				(!found || present && peeked == item && priority == old && old == slices.Min(slices.Collect(maps.Values(want))))
			delete(want, item)
		}
		if !agrees {
			t.Fatalf("the heap and the map part at step %d", step)
		}
		if step%500 == 0 {
			heap.Clear()
			clear(want)
		}
	}
}

func TestHeapRefusesBadInput(t *testing.T) {
	t.Parallel()
	var heap astar.Heap[float64]
	ok(heap.Push(1, 5))
	wantError(t, heap.Push(1, math.NaN()), astar.ErrInvalidCost, "NaN")
	wantError(t, heap.Push(-1, 0), astar.ErrOutOfBounds, "-1")
	wantError(t, heap.Push(math.MaxInt, 0), astar.ErrOutOfBounds)
	if heap.DecreaseKey(1, math.NaN()) || heap.DecreaseKey(-1, 0) || heap.Remove(-1) || heap.Contains(math.MaxInt) {
		t.Error("bad input was accepted")
	}
	if item, priority, _ := heap.Pop(); item != 1 || priority != 5 || heap.Len() != 0 {
		t.Errorf("bad input changed the heap: popped %v at %v", item, priority)
	}
}
