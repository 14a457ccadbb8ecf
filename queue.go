package astar

import (
	"math"
	"math/bits"
)

// A key orders the open nodes in one integer comparison. Its high bits are f,
// rounded so that sums which differ only by order are equal. Its low bits are
// h as a share of f, so ties go to the node nearer the goal.
const (
	droppedBits = 14 // leaves 38 bits of mantissa
	tieBits     = 15
)

// keyCost returns the rounded f in a key.
func keyCost(key uint64) float64 {
	return math.Float64frombits(key >> tieBits << droppedBits)
}

const ringSize = 1024

// queue holds the open nodes in key order. Where the size of a step is known,
// nodes that are not due yet wait unsorted in a ring of buckets, which keeps
// the heap small. A node that improves while it waits is simply queued again.
type queue struct {
	heap    Heap[uint64]
	current uint64 // rounded f of the node popped last

	perCost  float64 // buckets per unit of f; 0 leaves all to the heap
	due      int64   // buckets up to this one have moved to the heap
	waiting  int
	occupied [ringSize / 64]uint64
	heads    [ringSize]int32 // by bucket: a list in links, ended by 0
	links    []link
	free     int32
}

type link struct {
	key  uint64
	id   int32
	next int32
}

func (q *queue) reset() {
	q.heap.Clear()
	if q.waiting > 0 {
		clear(q.occupied[:])
		clear(q.heads[:])
	}
	q.links = append(q.links[:0], link{})
	q.current, q.perCost, q.due, q.waiting, q.free = 0, 0, 0, 0, 0
}

func (q *queue) bucket(key uint64) int64 {
	if position := keyCost(key) * q.perCost; position < 1<<62 {
		return int64(position)
	}
	return 1 << 62
}

func (q *queue) push(id int32, f, h float64) {
	rounded := (math.Float64bits(f) + 1<<(droppedBits-1)) >> droppedBits
	if rounded == q.current+1 {
		rounded-- // equal sums can still fall either side of a rounding step
	}
	key := rounded<<tieBits | uint64(int32(h/(f+0x1p-1000)*(1<<tieBits-1)))

	bucket := q.bucket(key)
	if uint64(bucket-q.due-1) >= ringSize {
		q.heap.offer(id, key)
		return
	}
	at, slot := q.free, uint64(bucket)%ringSize
	if at == 0 {
		at = int32(len(q.links))
		q.links = append(q.links, link{})
	}
	q.free = q.links[at].next
	q.links[at] = link{key, id, q.heads[slot]}
	q.heads[slot] = at
	q.occupied[slot/64] |= 1 << (slot % 64)
	q.waiting++
}

// pop returns the open node of least key, or none.
func (q *queue) pop(records []record) int32 {
	for {
		for q.waiting > 0 && (len(q.heap.entries) == 0 || q.bucket(q.heap.entries[0].priority) > q.due) {
			q.admitNextBucket(records)
		}
		if len(q.heap.entries) == 0 {
			return none
		}
		top := q.heap.entries[0]
		q.heap.removeAt(0)
		if records[top.item].state() != open {
			continue
		}
		q.current = top.priority >> tieBits
		if q.waiting == 0 {
			q.due = q.bucket(top.priority)
		}
		return top.item
	}
}

func (q *queue) admitNextBucket(records []record) {
	q.due++
	for {
		slot := uint64(q.due) % ringSize
		if ahead := q.occupied[slot/64] >> (slot % 64); ahead != 0 {
			q.due += int64(bits.TrailingZeros64(ahead))
			break
		}
		q.due += int64(64 - slot%64)
	}
	slot := uint64(q.due) % ringSize
	for at := q.heads[slot]; at != 0; q.waiting-- {
		l := &q.links[at]
		if records[l.id].state() == open {
			q.heap.offer(l.id, l.key)
		}
		at, l.next, q.free = l.next, q.free, at
	}
	q.heads[slot] = 0
	q.occupied[slot/64] &^= 1 << (slot % 64)
}
