package astar

import (
	"math"
	"math/bits"
)

// queue is the open list: it holds the open nodes in order of f.
//
// It starts as just a heap. Once the spread of f is known it becomes a bucket
// queue. Nodes that are not due yet then wait unsorted in a ring of buckets, and
// most due ones fit a short sorted front. Those two cannot decrease a key, so a
// node that improves is queued again, and pop passes over its old entry.
type queue struct {
	queueState
	heap     Heap[int64]
	front    []entry // least last
	links    []link
	occupied [ringSize / 64]uint64 // a bit for each bucket
	heads    [ringSize]int32       // by bucket: a list in links, ended by 0
}

// An entry is an open node, under the ordered bits of its f.
type entry = heapEntry[int64]

type link struct {
	entry
	next int32
}

type queueState struct {
	// An f within slack of the one popped last is queued as equal to it, so that
	// rounding does not break up a run of ties. The run keeps its first f, so
	// the slack never adds up.
	current, slack int64
	exact          bool // there is no estimate, so no slack is needed

	ceiling   entry // only entries before it are wanted
	watchFrom int64 // from this priority on, the ceiling or a narrower slack may apply

	crowd       int     // heap size at which to try starting the ring
	perCost     float64 // buckets for each unit of f; 0 leaves all to the heap
	due         int64   // buckets up to this one have left the ring
	waiting     int     // entries in the ring
	mostWaiting int
	free        int32 // a list of unused links
}

const (
	ringSize    = 1024
	frontDepth  = 8       // most entries that one insertion into the front may move
	mostInRing  = 1 << 18 // beyond this, buckets are too full to save anything
	mostUnasked = 1 << 13 // the same where the ring starts itself, as f may have few values there
	lastBucket  = 1 << 62
	firstCrowd  = 64 // open nodes at which the ring starts to pay
)

// reset empties the queue. It decreases keys in the heap only if indexed.
func (q *queue) reset(indexed, exact bool) {
	q.heap.restart(indexed)
	if q.waiting > 0 {
		q.clearRing()
	}
	q.links = append(q.links[:0], link{})
	q.front = q.front[:0]
	q.queueState = queueState{
		exact:       exact,
		ceiling:     entry{priority: math.MaxInt64},
		watchFrom:   orderedBits(coarse),
		crowd:       firstCrowd,
		mostWaiting: mostInRing,
	}
	if !exact {
		q.slack = noise
	}
}

func (q *queue) clearRing() {
	for word, rest := range &q.occupied {
		for ; rest != 0; rest &= rest - 1 {
			q.heads[64*word+bits.TrailingZeros64(rest)] = 0
		}
	}
	clear(q.occupied[:])
}

// drain empties the queue, but keeps its ceiling.
func (q *queue) drain() {
	before := q.queueState
	q.reset(!q.heap.unindexed, q.exact)
	q.ceiling = before.ceiling
	q.watchFrom = before.watchFrom
}

func (q *queue) bucket(priority int64) int64 {
	if position := fromOrderedBits(priority) * q.perCost; position < lastBucket {
		return int64(position)
	}
	return lastBucket
}

// push queues a node, or decreases its key.
func (q *queue) push(node int32, f float64, tie uint32) {
	e := entry{orderedBits(f), tie, node}
	if uint64(e.priority-q.current+q.slack) <= uint64(2*q.slack) {
		e.priority = q.current
		if q.perCost != 0 {
			q.admit(e)
			return
		}
	}
	// Only a bucket that is neither due nor too far ahead is in the ring.
	position := f * q.perCost
	if !(position < lastBucket) || uint64(int64(position)-q.due-1) >= ringSize || q.free == 0 {
		q.pushAside(e)
		return
	}
	q.link(e, int64(position))
}

func (q *queue) link(e entry, bucket int64) {
	slot := uint64(bucket) % ringSize
	at := q.free
	l := &q.links[at]
	q.free = l.next
	*l = link{e, q.heads[slot]}
	q.heads[slot] = at
	q.occupied[slot/64] |= 1 << (slot % 64)
	q.waiting++
}

// pushAside is the rest of push.
func (q *queue) pushAside(e entry) {
	switch bucket := q.bucket(e.priority); {
	case q.perCost == 0:
		q.heap.offer(e)
		if q.heap.Len() == q.crowd {
			q.startRing()
		}
	case bucket <= q.due:
		q.admit(e)
	case bucket > q.due+ringSize || q.waiting > q.mostWaiting && q.free == 0:
		q.heap.offer(e)
	default:
		if q.free == 0 {
			q.addLinks()
		}
		q.link(e, bucket)
	}
}

func (q *queue) addLinks() {
	const batch = 32
	first := len(q.links)
	q.links = extend(q.links, first+batch)
	for i := range q.links[first:] {
		q.links[first+i].next = int32(first + i + 1)
	}
	q.links[first+batch-1].next = 0
	q.free = int32(first)
}

// startRing sizes the buckets from the nodes now open, if they are spread out.
func (q *queue) startRing() {
	const share = 8 // of the ring, for the nearer half of the nodes
	q.crowd *= 2
	least, middle := q.heap.least().priority, q.heap.middle().priority
	if spread := fromOrderedBits(middle) - fromOrderedBits(least); middle-least > noise && spread > tiny {
		q.perCost = ringSize / share / spread
		q.mostWaiting = mostUnasked
		q.due = q.bucket(least)
	}
}

// admit takes a node that is due.
func (q *queue) admit(e entry) {
	at := len(q.front)
	if at >= frontDepth && q.front[at-frontDepth].before(e) {
		q.heap.offer(e)
		return
	}
	q.front = append(q.front, e)
	front := q.front
	for ; at > 0 && front[at-1].before(e); at-- {
		front[at] = front[at-1]
	}
	front[at] = e
}

// admitNextBucket takes the first bucket of the ring that holds anything.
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
		if records[l.item].state() == open {
			q.admit(l.entry)
		}
		next := l.next
		l.next = q.free
		q.free = at
		at = next
	}
	q.heads[slot] = 0
	q.occupied[slot/64] &^= 1 << (slot % 64)
}

// pop removes the first entry of an open node; its item is none if there is none.
func (q *queue) pop(records []record) entry {
	for {
		var top entry
		last := len(q.front) - 1
		heap := &q.heap
		switch {
		case last >= 0 && (heap.Len() == 0 || !heap.least().before(q.front[last])):
			top = q.front[last]
			q.front = q.front[:last]
		case q.waiting > 0 && (heap.Len() == 0 || q.bucket(heap.least().priority) > q.due):
			q.admitNextBucket(records)
			continue
		case heap.Len() > 0:
			top = heap.least()
			heap.removeAt(0)
		default:
			return entry{item: none}
		}
		if records[top.item].state() != open {
			continue
		}
		if top.priority >= q.watchFrom {
			gap, slack := top.priority-q.ceiling.priority, noiseAt(q.ceiling.priority)
			if gap > slack {
				return entry{item: none}
			}
			if gap >= -slack && top.tie >= q.ceiling.tie {
				continue
			}
			if !q.exact {
				q.slack = noiseAt(top.priority)
			}
		}
		q.current = top.priority
		if q.waiting == 0 && len(q.front) == 0 {
			q.due = q.bucket(q.current)
		}
		return top
	}
}

// lowerCeiling discards from now on what cannot beat a path, by cost and then length.
func (q *queue) lowerCeiling(path label) {
	q.setCeiling(entry{priority: orderedBits(path.g), tie: path.length})
}

// keepUpTo discards from now on what is clearly dearer than a cost.
func (q *queue) keepUpTo(cost float64) {
	q.setCeiling(entry{priority: orderedBits(clearlyAbove(cost)), tie: math.MaxUint32})
}

func (q *queue) setCeiling(e entry) {
	q.ceiling = e
	q.watchFrom = min(q.watchFrom, e.priority-noise)
}

// spent reports whether nothing is left below the ceiling.
func (q *queue) spent(records []record) bool {
	top := q.pop(records)
	if top.item != none {
		q.push(top.item, fromOrderedBits(top.priority), top.tie)
	}
	return top.item == none
}
