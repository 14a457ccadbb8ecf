package astar

import (
	"fmt"

	"golang.org/x/exp/constraints"
)

// Heap is an indexed min-heap with decrease-key. A search keeps most open nodes in
// a bucket queue, and gives a Heap those that do not fit there. Its items
// are small non-negative integers, typically indices into a slice of yours,
// and each is present at most once. It keeps four bytes for every integer up
// to the largest item it has seen.
//
// The zero value is an empty heap. Items of equal priority leave in an order
// that depends only on the calls made.
type Heap[P constraints.Ordered] struct {
	entries   []heapEntry[P]
	slots     []int32 // by item: its index in entries plus one, or 0 if absent
	unindexed bool    // keeps no slots, so an item may be present twice
}

type heapEntry[P constraints.Ordered] struct {
	priority P
	tie      uint32 // orders equal priorities
	item     int32
}

func (e heapEntry[P]) before(other heapEntry[P]) bool {
	return oneIf(e.priority < other.priority)|oneIf(e.priority == other.priority)&oneIf(e.tie < other.tie) != 0
}

// Len returns the number of items in the heap.
func (h *Heap[P]) Len() int { return len(h.entries) }

// Contains reports whether item is in the heap, in O(1).
func (h *Heap[P]) Contains(item int) bool {
	return uint(item) < uint(len(h.slots)) && h.slots[item] != 0
}

// Push adds item, or gives it a new priority if it is present, in O(log n).
// It refuses a NaN priority and an item outside [0, 2^28).
func (h *Heap[P]) Push(item int, priority P) error {
	if item < 0 || item >= 1<<28 {
		return fmt.Errorf("%w: heap item %d is outside [0, 2^28)", ErrOutOfBounds, item)
	}
	if priority != priority {
		return fmt.Errorf("%w: heap item %d has priority NaN", ErrInvalidCost, item)
	}
	h.reserve(item + 1)
	h.Remove(item)
	h.offer(heapEntry[P]{priority, 0, int32(item)})
	return nil
}

// DecreaseKey lowers the priority of item in O(log n) and reports whether it
// did. It does nothing if item is absent, or priority is NaN or no lower.
func (h *Heap[P]) DecreaseKey(item int, priority P) bool {
	lower := h.Contains(item) && priority < h.entries[h.slots[item]-1].priority
	if lower {
		h.offer(heapEntry[P]{priority, 0, int32(item)})
	}
	return lower
}

// Peek returns the item of least priority in O(1); ok is false if there is none.
func (h *Heap[P]) Peek() (item int, priority P, ok bool) {
	if len(h.entries) == 0 {
		return 0, priority, false
	}
	return int(h.entries[0].item), h.entries[0].priority, true
}

// Pop is like [Heap.Peek] but also removes the item, in O(log n).
func (h *Heap[P]) Pop() (item int, priority P, ok bool) {
	item, priority, ok = h.Peek()
	if ok {
		h.removeAt(0)
	}
	return item, priority, ok
}

// Remove takes item out in O(log n) and reports whether it was present.
func (h *Heap[P]) Remove(item int) bool {
	present := h.Contains(item)
	if present {
		h.removeAt(int(h.slots[item]) - 1)
	}
	return present
}

// Clear empties the heap in O(n) and keeps its memory.
func (h *Heap[P]) Clear() {
	for _, e := range h.entries {
		h.file(e.item, -1)
	}
	h.entries = h.entries[:0]
}

// reserve gives a slot to every item below count.
func (h *Heap[P]) reserve(count int) { h.slots = extend(h.slots, count) }

// least returns the entry on top of a heap that is not empty.
func (h *Heap[P]) least() heapEntry[P] { return h.entries[0] }

// restart empties the heap, and says whether it is to keep slots.
func (h *Heap[P]) restart(indexed bool) {
	h.Clear()
	h.unindexed = !indexed
}

// file notes where an item is; -1 is nowhere.
func (h *Heap[P]) file(item int32, at int) {
	if !h.unindexed {
		h.slots[item] = int32(at + 1)
	}
}

// offer adds an item or lowers its priority. The item must have a slot.
func (h *Heap[P]) offer(e heapEntry[P]) {
	if h.unindexed || h.slots[e.item] == 0 {
		h.entries = extend(h.entries, len(h.entries)+1)
		h.raise(len(h.entries)-1, e)
	} else if at := int(h.slots[e.item]) - 1; e.before(h.entries[at]) {
		h.raise(at, e)
	}
}

// removeAt sinks the hole to a leaf and refills it from there: the last entry
// usually belongs near the bottom, so this halves the comparisons.
func (h *Heap[P]) removeAt(hole int) {
	entries := h.entries
	h.file(entries[hole].item, -1)
	last := len(entries) - 1
	h.entries = entries[:last]
	if hole == last {
		return
	}
	for child := 2*hole + 1; child < last; child = 2*hole + 1 {
		child += oneIf(entries[child+1].before(entries[child]))
		if child == last {
			break
		}
		entries[hole] = entries[child]
		h.file(entries[hole].item, hole)
		hole = child
	}
	h.raise(hole, entries[last])
}

// raise moves a hole up until e fits in it. It passes equals, so that a search
// follows its newest lead among ties.
func (h *Heap[P]) raise(hole int, e heapEntry[P]) {
	entries := h.entries
	for hole > 0 {
		above := entries[(hole-1)>>1]
		if above.before(e) {
			break
		}
		entries[hole] = above
		h.file(above.item, hole)
		hole = (hole - 1) >> 1
	}
	entries[hole] = e
	h.file(e.item, hole)
}
