package search

import (
	"math"
	"math/bits"

	"github.com/astar/astar/internal/container"
	"github.com/astar/astar/internal/graph"
	"github.com/astar/astar/internal/heap"
	"github.com/astar/astar/internal/num"
	"github.com/astar/astar/internal/threshold"
)

// queue is the open list: a bucket queue that gives the open nodes in order of f.
//
// A node that is not due yet waits, unsorted, in a ring of buckets. When its
// bucket's turn comes, that is sorted and becomes the front. A heap takes whatever
// fits neither. No key is ever decreased: a node that improves is queued again,
// and pop passes over its old entry.
type queue struct {
	queueState
	front    []entry // least last
	heap     heap.Heap[int64]
	links    []link
	scratch  []entry               // for resize
	places   []int32               // for sort
	occupied [RingSize / 64]uint64 // a bit for each bucket
	heads    [RingSize]int32       // by bucket: a list in links, ended by 0
}

// An entry is an open node, under the ordered bits of its f.
type entry = heap.Entry[int64]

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
	strict         bool // ties are a second cost; else they only guess what is promising

	ceiling   entry // only entries before it are wanted
	watchFrom int64 // from this priority on, the ceiling or a narrower slack may apply

	perCost  float64 // buckets for each unit of f; 0 leaves all to the heap
	due      int64   // buckets up to this one have left the ring
	waiting  int     // entries in the ring
	free     int32   // a list of unused links
	started  bool    // something has been popped
	resizeAt int     // entries in the heap that show the buckets to be of the wrong width
}

const (
	RingSize   = 1024
	lastBucket = 1 << 62

	// A typical rise in f spans this many buckets, which leaves room for far greater ones.
	typicalRise = RingSize / 16
)

// reset empties the queue.
func (q *queue) reset(exact, strict bool) {
	q.heap.Restart(false)
	q.clearRing()
	q.front = q.front[:0]
	q.queueState = queueState{
		exact:     exact,
		strict:    strict,
		ceiling:   entry{Priority: math.MaxInt64},
		watchFrom: num.OrderedBits(num.Coarse),
		resizeAt:  32,
	}
	if !exact {
		q.slack = num.Noise
	}
}

func (q *queue) clearRing() {
	for word := 0; q.waiting > 0 && word < len(q.occupied); word++ {
		for rest := q.occupied[word]; rest != 0; rest &= rest - 1 {
			q.heads[64*word+bits.TrailingZeros64(rest)] = 0
		}
		q.occupied[word] = 0
	}
	q.links = append(q.links[:0], link{})
	q.waiting = 0
	q.free = 0
}

// drain empties the queue, but keeps its ceiling.
func (q *queue) drain() {
	before := q.queueState
	q.reset(q.exact, q.strict)
	q.ceiling = before.ceiling
	q.watchFrom = before.watchFrom
}

// setWidth is for an engine that knows how f rises, and so how many buckets to give
// each unit of it. Otherwise the queue finds that out for itself.
func (q *queue) setWidth(perCost float64) {
	q.perCost = perCost
	q.resizeAt = math.MaxInt
}

// fitWidth sizes the buckets, while the ring is empty, by a typical priority to come.
func (q *queue) fitWidth(typical int64) {
	if rise := num.FromOrderedBits(typical) - num.FromOrderedBits(q.current); rise > num.Tiny && typical-q.current > num.Noise {
		q.perCost = typicalRise / rise
		q.due = q.bucket(q.current)
		if len(q.front) > 0 {
			q.due = max(q.due, q.bucket(q.front[0].Priority))
		}
	}
}

// resize fits the buckets to the entries now queued, and sorts those into them.
func (q *queue) resize() {
	q.resizeAt = 2*q.resizeAt + q.waiting/4
	if q.waiting > threshold.InRing/2 || q.heap.Len() > threshold.InRing/2 {
		return
	}
	all := append(append(q.scratch[:0], q.front...), q.heap.Entries...)
	for word, rest := range &q.occupied {
		for ; rest != 0; rest &= rest - 1 {
			for at := q.heads[64*word+bits.TrailingZeros64(rest)]; at != 0; at = q.links[at].next {
				all = append(all, q.links[at].entry)
			}
		}
	}
	q.scratch = all
	var sample [15]entry
	for i := range sample {
		sample[i] = all[i*(len(all)-1)/(len(sample)-1)]
	}
	sortByInsertion(sample[:])

	q.heap.Clear()
	q.clearRing()
	q.front = q.front[:0]
	q.fitWidth(sample[len(sample)/2].Priority)
	resizeAt := q.resizeAt
	q.resizeAt = math.MaxInt
	for _, e := range all {
		q.pushAside(e)
	}
	q.resizeAt = max(resizeAt, 2*q.heap.Len())
}

func (q *queue) bucket(priority int64) int64 {
	if position := num.FromOrderedBits(priority) * q.perCost; position < lastBucket {
		return int64(position)
	}
	return lastBucket
}

// push queues a node.
func (q *queue) push(node int32, f float64, tie uint32) {
	if uint64(num.OrderedBits(f)-q.current+q.slack) <= uint64(2*q.slack) {
		q.admit(entry{Priority: q.current, Tie: tie, Item: node})
		return
	}
	// Only a bucket that is neither due nor too far ahead is in the ring.
	e := entry{Priority: num.OrderedBits(f), Tie: tie, Item: node}
	position := f * q.perCost
	if !(position < lastBucket) || uint64(int64(position)-q.due-1) >= RingSize || q.free == 0 {
		q.pushAside(e)
		return
	}
	q.link(e, int64(position))
}

func (q *queue) link(e entry, bucket int64) {
	slot := uint64(bucket) % RingSize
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
	if q.perCost == 0 && q.started {
		q.fitWidth(e.Priority)
	}
	switch bucket := q.bucket(e.Priority); {
	case q.perCost == 0 || bucket > q.due+RingSize || q.waiting >= threshold.InRing:
		q.overflow(e)
	case bucket <= q.due:
		q.admit(e)
	default:
		if q.free == 0 {
			q.addLinks()
		}
		q.link(e, bucket)
	}
}

func (q *queue) overflow(e entry) {
	q.heap.Offer(e)
	if q.heap.Len() >= q.resizeAt && q.started {
		q.resize()
	}
}

func (q *queue) addLinks() {
	const batch = 32
	first := len(q.links)
	q.links = container.Extend(q.links, first+batch)
	for i := range q.links[first:] {
		q.links[first+i].next = int32(first + i + 1)
	}
	q.links[first+batch-1].next = 0
	q.free = int32(first)
}

// admit takes a node that is due.
func (q *queue) admit(e entry) {
	at := len(q.front)
	deepest := max(at-threshold.FrontDepth, 0)
	if deepest > 0 && q.mustPrecede(q.front[deepest], e) {
		q.overflow(e)
		return
	}
	q.front = append(q.front, e)
	front := q.front
	for ; at > deepest && front[at-1].Before(e); at-- {
		front[at] = front[at-1]
	}
	front[at] = e
}

// mustPrecede is entry.Before, but for ties that are only a guess.
func (q *queue) mustPrecede(a, b entry) bool {
	return a.Priority < b.Priority || q.strict && a.Before(b)
}

// admitNextBucket makes a front of the first bucket of the ring that holds anything.
func (q *queue) admitNextBucket(records []Record) {
	q.due++
	for {
		slot := uint64(q.due) % RingSize
		if ahead := q.occupied[slot/64] >> (slot % 64); ahead != 0 {
			q.due += int64(bits.TrailingZeros64(ahead))
			break
		}
		q.due += int64(64 - slot%64)
	}
	slot := uint64(q.due) % RingSize
	front := q.front
	var l *link
	for at := q.heads[slot]; at != 0; at = l.next {
		l = &q.links[at]
		// An old entry is dropped without a branch, so the records' cache misses overlap.
		front = append(front, l.entry)
		front = front[:len(front)-num.OneIf(records[l.Item].state() != open)]
		q.waiting--
	}
	l.next = q.free
	q.free = q.heads[slot]
	q.heads[slot] = 0
	q.occupied[slot/64] &^= 1 << (slot % 64)
	q.front = front
	if len(front) > 1 {
		q.sort(front)
	}
}

// pop removes the first entry of an open node; its item is none if there is none.
func (q *queue) pop(records []Record) entry {
	for {
		var top entry
		last := len(q.front) - 1
		heap := &q.heap
		switch {
		case last >= 0 && (heap.Len() == 0 || !heap.Least().Before(q.front[last])):
			top = q.front[last]
			q.front = q.front[:last]
		case q.waiting > 0 && last < 0 && (heap.Len() == 0 || q.bucket(heap.Least().Priority) > q.due):
			q.admitNextBucket(records)
			continue
		case heap.Len() > 0:
			top = heap.Least()
			heap.RemoveAt(0)
		default:
			return entry{Item: graph.None}
		}
		if records[top.Item].state() != open {
			continue
		}
		if top.Priority >= q.watchFrom {
			gap, slack := top.Priority-q.ceiling.Priority, num.NoiseAt(q.ceiling.Priority)
			if gap > slack {
				return entry{Item: graph.None}
			}
			if gap >= -slack && top.Tie >= q.ceiling.Tie {
				continue
			}
			if !q.exact {
				q.slack = num.NoiseAt(top.Priority)
			}
		}
		q.current = top.Priority
		q.started = true
		if q.waiting == 0 && len(q.front) == 0 {
			q.due = q.bucket(q.current)
		}
		return top
	}
}

// lowerCeiling discards from now on what cannot beat a path, by cost and then length.
func (q *queue) lowerCeiling(path num.Label) {
	q.setCeiling(entry{Priority: num.OrderedBits(path.G), Tie: path.Length})
}

// keepUpTo discards from now on what is clearly dearer than a cost.
func (q *queue) keepUpTo(cost float64) {
	q.setCeiling(entry{Priority: num.OrderedBits(num.ClearlyAbove(cost)), Tie: math.MaxUint32})
}

func (q *queue) setCeiling(e entry) {
	q.ceiling = e
	q.watchFrom = min(q.watchFrom, e.Priority-num.Noise)
}

// peek returns the least f of an open node below the ceiling, or +Inf.
func (q *queue) peek(records []Record) float64 {
	top := q.pop(records)
	if top.Item == graph.None {
		return num.Inf
	}
	q.front = append(q.front, top)
	return num.FromOrderedBits(top.Priority)
}
