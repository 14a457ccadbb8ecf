package heap

import (
	"golang.org/x/exp/constraints"

	"github.com/astar/astar/internal/container"
	"github.com/astar/astar/internal/num"
)

// A Heap is a binary heap of small whole numbers. Unless it is told to keep no slots,
// it knows where each is, and so can change its priority.
type Heap[P constraints.Ordered] struct {
	Entries   []Entry[P]
	slots     []int32 // by item: its index in entries plus one, or 0 if absent
	unindexed bool    // keeps no slots, so an item may be present twice
}

type Entry[P constraints.Ordered] struct {
	Priority P
	Tie      uint32 // orders equal priorities
	Item     int32
}

func (e Entry[P]) Before(other Entry[P]) bool {
	return num.OneIf(e.Priority < other.Priority)|num.OneIf(e.Priority == other.Priority)&num.OneIf(e.Tie < other.Tie) != 0
}

func (h *Heap[P]) Len() int { return len(h.Entries) }

func (h *Heap[P]) Contains(item int) bool {
	return uint(item) < uint(len(h.slots)) && h.slots[item] != 0
}

// Push adds an item or gives it a new priority.
func (h *Heap[P]) Push(item int, priority P) {
	h.Reserve(item + 1)
	h.Remove(item)
	h.Offer(Entry[P]{priority, 0, int32(item)})
}

// DecreaseKey reports whether the item is present and the priority lower.
func (h *Heap[P]) DecreaseKey(item int, priority P) bool {
	lower := h.Contains(item) && priority < h.Entries[h.slots[item]-1].Priority
	if lower {
		h.Offer(Entry[P]{priority, 0, int32(item)})
	}
	return lower
}

func (h *Heap[P]) Peek() (item int, priority P, ok bool) {
	if len(h.Entries) == 0 {
		return 0, priority, false
	}
	return int(h.Entries[0].Item), h.Entries[0].Priority, true
}

func (h *Heap[P]) Pop() (item int, priority P, ok bool) {
	item, priority, ok = h.Peek()
	if ok {
		h.RemoveAt(0)
	}
	return item, priority, ok
}

// Remove reports whether the item was present.
func (h *Heap[P]) Remove(item int) bool {
	present := h.Contains(item)
	if present {
		h.RemoveAt(int(h.slots[item]) - 1)
	}
	return present
}

// Clear keeps the memory.
func (h *Heap[P]) Clear() {
	for _, e := range h.Entries {
		h.file(e.Item, -1)
	}
	h.Entries = h.Entries[:0]
}

// Reserve gives a slot to every item below count.
func (h *Heap[P]) Reserve(count int) { h.slots = container.Extend(h.slots, count) }

// Least returns the entry on top of a heap that is not empty.
func (h *Heap[P]) Least() Entry[P] { return h.Entries[0] }

// Restart empties the heap, and says whether it is to keep slots.
func (h *Heap[P]) Restart(indexed bool) {
	h.Clear()
	h.unindexed = !indexed
}

// file notes where an item is; -1 is nowhere.
func (h *Heap[P]) file(item int32, at int) {
	if !h.unindexed {
		h.slots[item] = int32(at + 1)
	}
}

// Offer adds an item or lowers its priority. The item must have a slot.
func (h *Heap[P]) Offer(e Entry[P]) {
	if h.unindexed || h.slots[e.Item] == 0 {
		h.Entries = container.Extend(h.Entries, len(h.Entries)+1)
		h.raise(len(h.Entries)-1, e)
	} else if at := int(h.slots[e.Item]) - 1; e.Before(h.Entries[at]) {
		h.raise(at, e)
	}
}

// RemoveAt sinks the hole to a leaf and refills it from there: the last entry
// usually belongs near the bottom, so this halves the comparisons.
func (h *Heap[P]) RemoveAt(hole int) {
	entries := h.Entries
	h.file(entries[hole].Item, -1)
	last := len(entries) - 1
	h.Entries = entries[:last]
	if hole == last {
		return
	}
	for child := 2*hole + 1; child < last; child = 2*hole + 1 {
		child += num.OneIf(entries[child+1].Before(entries[child]))
		if child == last {
			break
		}
		entries[hole] = entries[child]
		h.file(entries[hole].Item, hole)
		hole = child
	}
	h.raise(hole, entries[last])
}

// raise moves a hole up until e fits in it. It passes equals, so that a search
// follows its newest lead among ties.
func (h *Heap[P]) raise(hole int, e Entry[P]) {
	entries := h.Entries
	for hole > 0 {
		above := entries[(hole-1)>>1]
		if above.Before(e) {
			break
		}
		entries[hole] = above
		h.file(above.Item, hole)
		hole = (hole - 1) >> 1
	}
	entries[hole] = e
	h.file(e.Item, hole)
}
