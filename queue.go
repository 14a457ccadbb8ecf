package astar

import (
	"math"
	"math/bits"
)

// A key orders the open nodes in one integer comparison. Its high bits are f,
// rounded so that sums which differ only by order are equal. Its low bits are
// h on the scale of f, so ties go to the node nearer the goal.
const (
	droppedBits = 14 // leaves 38 bits of mantissa
	tieBits     = 15
)

const (
	ringSize   = 1024
	frontDepth = 8 // most entries that one insertion into the front may move
)

// queue holds the open nodes in key order. On a general graph it is just the
// heap. Where the size of a step is known, nodes that are not due yet wait
// unsorted in a ring of buckets, and most due ones fit a short sorted front.
// Those two cannot decrease a key, so a node that improves is queued again and
// pop passes over its old entry.
type queue struct {
	heap    Heap[uint64]
	front   []heapEntry[uint64] // least key last
	exact   bool                // keys are unrounded; only for use without the ring
	current uint64              // rounded f of the node popped last

	perCost  float64 // buckets for each unit of f; 0 leaves all to the heap
	due      int64   // buckets up to this one have left the ring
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
	q.links, q.front = append(q.links[:0], link{}), q.front[:0]
	q.current, q.perCost, q.due, q.waiting, q.free = 0, 0, 0, 0, 0
}

func (q *queue) bucket(rounded uint64) int64 {
	if position := math.Float64frombits(rounded<<droppedBits) * q.perCost; position < 1<<62 {
		return int64(position)
	}
	return 1 << 62
}

func (q *queue) push(id int32, f, h float64) {
	rounded := (math.Float64bits(f) + 1<<(droppedBits-1)) >> droppedBits
	if rounded == q.current+1 {
		rounded-- // equal sums can still fall either side of a rounding step
	}
	// As f ≤ f+h ≤ 2f, their bits differ by at most 2^52.
	key := rounded<<tieBits | (math.Float64bits(f+h)-math.Float64bits(f))>>(53-tieBits)

	if q.exact {
		key = math.Float64bits(f)
	}
	switch bucket := q.bucket(rounded); {
	case q.perCost == 0 || bucket > q.due+ringSize:
		q.heap.offer(id, key)
	case bucket <= q.due:
		q.admit(id, key)
	default:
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
}

// admit takes a node that is due.
func (q *queue) admit(id int32, key uint64) {
	at := len(q.front)
	if at >= frontDepth && q.front[at-frontDepth].priority < key {
		q.heap.offer(id, key)
		return
	}
	q.front = append(q.front, heapEntry[uint64]{})
	front := q.front
	for ; at > 0 && front[at-1].priority < key; at-- {
		front[at] = front[at-1]
	}
	front[at] = heapEntry[uint64]{key, id}
}

// pop returns the open node of least key, or none.
func (q *queue) pop(records []record) int32 {
	for {
		var top heapEntry[uint64]
		switch last, heap := len(q.front)-1, &q.heap; {
		case last >= 0 && (heap.Len() == 0 || q.front[last].priority <= heap.least().priority):
			top, q.front = q.front[last], q.front[:last]
		case q.waiting > 0 && (heap.Len() == 0 || q.bucket(heap.least().priority>>tieBits) > q.due):
			q.admitNextBucket(records)
			continue
		case heap.Len() > 0:
			top = heap.least()
			q.heap.removeAt(0)
		default:
			return none
		}
		if records[top.item].state() == open {
			q.current = top.priority >> tieBits
			if q.waiting == 0 && len(q.front) == 0 {
				q.due = q.bucket(q.current)
			}
			return top.item
		}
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
			q.admit(l.id, l.key)
		}
		at, l.next, q.free = l.next, q.free, at
	}
	q.heads[slot] = 0
	q.occupied[slot/64] &^= 1 << (slot % 64)
}
