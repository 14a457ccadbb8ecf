package heap

import (
	"cmp"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestHeapMatchesAMap(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	var h Heap[int]
	h.Restart(true)
	want := map[int]int{}
	for step := range 5000 {
		item := random.IntN(60)
		priority := random.IntN(100)
		old, present := want[item]
		if h.Contains(item) != present || h.Len() != len(want) {
			t.Fatalf("step %d: Contains(%d) is %v, and Len is %d of %d", step, item, h.Contains(item), h.Len(), len(want))
		}
		switch random.IntN(5) {
		case 0:
			if h.Remove(item) != present {
				t.Fatalf("step %d: Remove(%d) is %v", step, item, !present)
			}
			delete(want, item)
		case 1:
			lower := present && priority < old
			if h.DecreaseKey(item, priority) != lower {
				t.Fatalf("step %d: DecreaseKey from %d to %d is %v", step, old, priority, !lower)
			}
			if lower {
				want[item] = priority
			}
		case 2:
			item, priority, ok := h.Pop()
			if ok != (len(want) > 0) || ok && (priority != want[item] || priority != slices.Min(slices.Collect(maps.Values(want)))) {
				t.Fatalf("step %d: popped %d at %d from %v", step, item, priority, want)
			}
			delete(want, item)
		default:
			h.Push(item, priority)
			want[item] = priority
		}
	}
}

func TestAHeapWithNoSlotsSortsByPriorityAndTie(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	var h Heap[int64]
	h.Restart(false)
	var want []Entry[int64]
	for _, tie := range random.Perm(500) {
		e := Entry[int64]{Priority: random.Int64N(20), Tie: uint32(tie), Item: random.Int32N(9)}
		h.Offer(e)
		want = append(want, e)
	}
	slices.SortFunc(want, func(a, b Entry[int64]) int {
		return cmp.Or(cmp.Compare(a.Priority, b.Priority), cmp.Compare(a.Tie, b.Tie))
	})
	for i, e := range want {
		if h.Least() != e {
			t.Fatalf("entry %d is %v, want %v", i, h.Least(), e)
		}
		h.RemoveAt(0)
	}
}
