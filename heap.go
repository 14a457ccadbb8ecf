package astar

import (
	"fmt"

	"golang.org/x/exp/constraints"

	"github.com/astar/astar/internal/heap"
)

// Heap is an indexed min-heap with decrease-key. A search keeps most open nodes in
// a bucket queue, and gives a Heap those that do not fit there. Its items
// are small non-negative integers, typically indices into a slice of yours,
// and each is present at most once. It keeps four bytes for every integer up
// to the largest item it has seen.
//
// The zero value is an empty heap. Items of equal priority leave in an order
// that depends only on the calls made.
type Heap[P constraints.Ordered] struct{ heap heap.Heap[P] }

// Len returns the number of items in the heap.
func (h *Heap[P]) Len() int { return h.heap.Len() }

// Contains reports whether item is in the heap, in O(1).
func (h *Heap[P]) Contains(item int) bool { return h.heap.Contains(item) }

// Push adds item, or gives it a new priority if it is present, in O(log n).
// It refuses a NaN priority and an item outside [0, 2^28).
func (h *Heap[P]) Push(item int, priority P) error {
	if item < 0 || item >= 1<<28 {
		return fmt.Errorf("%w: heap item %d is outside [0, 2^28)", ErrOutOfBounds, item)
	}
	if priority != priority {
		return fmt.Errorf("%w: heap item %d has priority NaN", ErrInvalidCost, item)
	}
	h.heap.Push(item, priority)
	return nil
}

// DecreaseKey lowers the priority of item in O(log n) and reports whether it
// did. It does nothing if item is absent, or priority is NaN or no lower.
func (h *Heap[P]) DecreaseKey(item int, priority P) bool { return h.heap.DecreaseKey(item, priority) }

// Peek returns the item of least priority in O(1); ok is false if there is none.
func (h *Heap[P]) Peek() (item int, priority P, ok bool) { return h.heap.Peek() }

// Pop is like [Heap.Peek] but also removes the item, in O(log n).
func (h *Heap[P]) Pop() (item int, priority P, ok bool) { return h.heap.Pop() }

// Remove takes item out in O(log n) and reports whether it was present.
func (h *Heap[P]) Remove(item int) bool { return h.heap.Remove(item) }

// Clear empties the heap in O(n) and keeps its memory.
func (h *Heap[P]) Clear() { h.heap.Clear() }
