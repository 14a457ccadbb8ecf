package astar

import (
	"golang.org/x/exp/constraints"

	"github.com/astar/astar/internal/container"
	"github.com/astar/astar/internal/num"
)

// A minHeap is a binary heap of small whole numbers. Unless it is told to keep no slots,
// it knows where each is, and so can change its priority.
type minHeap[P constraints.Ordered] struct {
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
	return num.OneIf(e.priority < other.priority)|num.OneIf(e.priority == other.priority)&num.OneIf(e.tie < other.tie) != 0
}

func (h *minHeap[P]) Len() int { return len(h.entries) }

func (h *minHeap[P]) Contains(item int) bool {
	return uint(item) < uint(len(h.slots)) && h.slots[item] != 0
}

// Push adds an item or gives it a new priority.
func (h *minHeap[P]) Push(item int, priority P) {
	h.reserve(item + 1)
	h.Remove(item)
	h.offer(heapEntry[P]{priority, 0, int32(item)})
}

// DecreaseKey reports whether the item is present and the priority lower.
func (h *minHeap[P]) DecreaseKey(item int, priority P) bool {
	lower := h.Contains(item) && priority < h.entries[h.slots[item]-1].priority
	if lower {
		h.offer(heapEntry[P]{priority, 0, int32(item)})
	}
	return lower
}

func (h *minHeap[P]) Peek() (item int, priority P, ok bool) {
	if len(h.entries) == 0 {
		return 0, priority, false
	}
	return int(h.entries[0].item), h.entries[0].priority, true
}

func (h *minHeap[P]) Pop() (item int, priority P, ok bool) {
	item, priority, ok = h.Peek()
	if ok {
		h.removeAt(0)
	}
	return item, priority, ok
}

// Remove reports whether the item was present.
func (h *minHeap[P]) Remove(item int) bool {
	present := h.Contains(item)
	if present {
		h.removeAt(int(h.slots[item]) - 1)
	}
	return present
}

// Clear keeps the memory.
func (h *minHeap[P]) Clear() {
	for _, e := range h.entries {
		h.file(e.item, -1)
	}
	h.entries = h.entries[:0]
}

// reserve gives a slot to every item below count.
func (h *minHeap[P]) reserve(count int) { h.slots = container.Extend(h.slots, count) }

// least returns the entry on top of a heap that is not empty.
func (h *minHeap[P]) least() heapEntry[P] { return h.entries[0] }

// restart empties the heap, and says whether it is to keep slots.
func (h *minHeap[P]) restart(indexed bool) {
	h.Clear()
	h.unindexed = !indexed
}

// file notes where an item is; -1 is nowhere.
func (h *minHeap[P]) file(item int32, at int) {
	if !h.unindexed {
		h.slots[item] = int32(at + 1)
	}
}

// offer adds an item or lowers its priority. The item must have a slot.
func (h *minHeap[P]) offer(e heapEntry[P]) {
	if h.unindexed || h.slots[e.item] == 0 {
		h.entries = container.Extend(h.entries, len(h.entries)+1)
		h.raise(len(h.entries)-1, e)
	} else if at := int(h.slots[e.item]) - 1; e.before(h.entries[at]) {
		h.raise(at, e)
	}
}

// removeAt sinks the hole to a leaf and refills it from there: the last entry
// usually belongs near the bottom, so this halves the comparisons.
func (h *minHeap[P]) removeAt(hole int) {
	entries := h.entries
	h.file(entries[hole].item, -1)
	last := len(entries) - 1
	h.entries = entries[:last]
	if hole == last {
		return
	}
	for child := 2*hole + 1; child < last; child = 2*hole + 1 {
		child += num.OneIf(entries[child+1].before(entries[child]))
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
func (h *minHeap[P]) raise(hole int, e heapEntry[P]) {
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
