package fleet

import (
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/astar/astar/internal/container"
	"github.com/astar/astar/internal/fault"
	"github.com/astar/astar/internal/graph"
	"github.com/astar/astar/internal/heap"
	"github.com/astar/astar/internal/threshold"
)

// This file gives each unit of a fleet its exact distance to its goal from any node,
// as if it were alone. That is the heuristic for all the rest, and most of the memory.

// A distance is a sum of weights, as the bits of a float32, which sort as it does.
type distance uint32

const unreachable distance = math.MaxUint32

// weightNoise is the share by which distances may be off, from rounding to float32.
const weightNoise = 1e-5

func distanceOf(sum float32) distance { return distance(math.Float32bits(sum)) }

func (d distance) value() float32 { return math.Float32frombits(uint32(d)) }

// plus always gives more than d, even where rounding would swallow the weight.
func (d distance) plus(weight float32) distance {
	return max(distanceOf(d.value()+weight), d+1)
}

// A unit has its ends, and a Dijkstra search back from its goal that is taken up
// again whenever a distance is not yet known.
type unit struct {
	roadmap     *roadmap
	start, goal int32

	table container.PagedTable // the complement of each distance, so that 0 is unreachable
	near  []reached            // the open nodes
	far   heap.Heap[distance]  // those whose turn is a long way off
	least distance             // of any open node; no distance up to this can improve
	steps int                  // no path found so far has more
}

type reached struct {
	node     int32
	distance distance
}

func newUnit(m *roadmap, start, goal int32) *unit {
	u := &unit{roadmap: m, start: start, goal: goal, near: []reached{{goal, 0}}}
	u.far.Restart(false)
	u.table.Cover(m.size())
	u.table.Set(goal, ^uint32(0))
	return u
}

// soFar returns the least distance found from a node.
func (u *unit) soFar(node int32) distance { return ^distance(u.table.AtOrZero(node)) }

func (u *unit) knows(node int32) bool { return u.soFar(node) <= u.least }

// distance returns the least weight of a path from a node to the goal.
func (u *unit) distance(node int32) distance {
	for !u.knows(node) {
		u.advance()
	}
	return u.soFar(node)
}

// stepToward returns a random one of the next nodes on a unit's best ways to its goal.
func (u *unit) stepToward(node int32, random *rand.Rand) int32 {
	here := u.distance(node)
	next := graph.None
	ties := 0
	for _, e := range u.roadmap.exitsOf(node) {
		if d := u.soFar(e.to); d < here && d.plus(e.weight) <= here {
			ties++
			if ties == 1 || random.IntN(ties) == 0 {
				next = e.to
			}
		}
	}
	return next
}

// advance takes the unit's search a little further, and reads the edges that it needs.
func (u *unit) advance() {
	m := u.roadmap
	for _, r := range u.near {
		if m.entranceSpans[r.node] == unread {
			m.readEntrances(r.node)
		}
	}
	if m.allowance.spent() {
		m.fail(fmt.Errorf("%w: the units need more distances to their goals than MaxNodes allows", fault.ErrLimit))
	}
	if !m.poll() {
		u.least = unreachable
		return
	}
	m.workers[0].pass(u, &m.allowance)
}

// expandNearest expands all the open nodes within a typical step of the nearest, unsorted,
// as in delta-stepping. One that is expanded too soon is opened again. It appends those left open.
func (u *unit) expandNearest(open []reached, left *allowance) []reached {
	const nearSteps = 8
	m := u.roadmap
	step := m.typicalWeight()
	due := u.least.plus(step)
	horizon := u.least.plus(float32(nearSteps * step))
	least := unreachable
	for _, r := range u.near {
		switch {
		case r.distance != ^distance(u.table.At(r.node)): // it has been improved
		case r.distance > horizon:
			u.far.Offer(heap.Entry[distance]{Priority: r.distance, Item: r.node})
		case r.distance >= due:
			open = append(open, r)
			least = min(least, r.distance)
		default:
			for _, e := range m.entrancesOf(r.node) {
				if d := r.distance.plus(e.weight); d < ^distance(u.table.At(e.from)) {
					u.table.Set(e.from, ^uint32(d))
					left.nodes--
					open = append(open, reached{e.from, d})
					least = min(least, d)
				}
			}
		}
	}
	for u.far.Len() > 0 && (least == unreachable || u.far.Least().Priority < least.plus(step)) {
		node, d, _ := u.far.Pop()
		open = append(open, reached{int32(node), d})
		least = min(least, d)
	}
	u.least = least
	return open
}

// An allowance is how many more nodes the units' searches may reach, and how many more
// bytes their tables may take.
type allowance struct{ nodes, bytes int64 }

func (a allowance) spent() bool { return a.nodes < 0 || a.bytes < 0 }

// measureAll takes the searches of some new units to their starts, on all cores, as far
// as the edges have been read. Each has an equal share of the allowance, so that nothing
// depends on which goes first.
func (m *roadmap) measureAll(units []*unit) {
	share := allowance{m.nodes / int64(len(units)), m.bytes / int64(len(units))}
	left := make([]allowance, len(units))
	var taken atomic.Int64
	work := func(w *measurer) {
		for i := taken.Add(1) - 1; i < int64(len(units)); i = taken.Add(1) - 1 {
			u := *units[i] // a copy shares no cache line with another core's
			left[i] = w.measure(&u, share)
			*units[i] = u
		}
	}
	cores := min(runtime.GOMAXPROCS(0), len(units))
	for len(m.workers) < cores {
		m.workers = append(m.workers, new(measurer))
	}
	var others sync.WaitGroup
	for _, w := range m.workers[1:cores] {
		others.Add(1)
		go func() {
			defer others.Done()
			work(w)
		}()
	}
	work(m.workers[0])
	others.Wait()
	for _, a := range left {
		m.nodes -= share.nodes - a.nodes
		m.bytes -= share.bytes - a.bytes
	}
}

// A measurer is the scratch memory with which one core works on units' searches.
type measurer struct {
	spare []reached

	// For a breadth-first search:
	table   []uint32 // like a unit's, but flat; all 0 between searches
	queue   []int32
	touched []bool // by page
}

// measure searches from a new unit's goal to just past its start, or until it needs
// edges that have not been read. It changes nothing but the unit.
func (w *measurer) measure(u *unit, left allowance) allowance {
	m := u.roadmap
	if !m.uneven {
		w.breadthFirst(u, &left)
	}
	isUnread := func(r reached) bool { return m.entranceSpans[r.node] == unread }
	for len(u.near) > 0 && u.least <= u.soFar(u.start) {
		if left.spent() || slices.ContainsFunc(u.near, isUnread) || m.ctx.Err() != nil {
			break
		}
		w.pass(u, &left)
	}
	return left
}

// pass expands the nearest of a unit's open nodes, and charges for it.
func (w *measurer) pass(u *unit, left *allowance) {
	before := u.table.Bytes()
	u.table.Cover(u.roadmap.size())
	open := u.expandNearest(w.spare[:0], left)
	w.spare, u.near = u.near, open
	u.steps++
	left.bytes -= u.table.Bytes() - before
}

// exactSteps is how far a float32 can count.
const exactSteps = 1 << 24

// breadthFirst is a fast path for the first part of a new unit's search, where all weights are 1.
func (w *measurer) breadthFirst(u *unit, left *allowance) {
	m := u.roadmap
	w.table = container.Extend(w.table, m.size()+container.PageSize)
	w.queue = container.Extend(w.queue, m.size())
	w.table[u.goal] = ^uint32(0)
	w.queue[0] = u.goal
	head := 0
	tail := 1
	most := int(min(left.nodes, left.bytes/4, int64(m.size()), exactSteps))
	for stop := 0; head == stop && head < most && m.ctx.Err() == nil; {
		stop = min(head+threshold.Chunk, most)
		head, tail = w.spread(m, u.start, head, tail, stop)
	}

	u.near = u.near[:0]
	u.least = unreachable
	for _, node := range w.queue[head:tail] {
		d := ^distance(w.table[node])
		u.near = append(u.near, reached{node, d})
		u.least = min(u.least, d)
	}
	u.steps = int((^distance(w.table[w.queue[tail-1]])).value())

	before := u.table.Bytes()
	u.table.Cover(m.size())
	w.touched = container.Extend(w.touched, len(u.table.Pages))
	for _, node := range w.queue[:tail] {
		w.touched[uint32(node)/container.PageSize] = true
	}
	u.table.MovePages(w.table, w.touched)
	left.nodes -= int64(tail - 1)
	left.bytes -= u.table.Bytes() - before
}

// spread expands the queue from head, up to stop at most. It ends early at a node that is
// unread, or beyond the start. It returns the part of the queue that is left.
func (w *measurer) spread(m *roadmap, start int32, head, tail, stop int) (int, int) {
	table := w.table
	queue := w.queue
	sources := m.sources
	for ; head < min(tail, stop); head++ {
		node := queue[head]
		if table[node] < table[start] { // which are complements
			break
		}
		next := ^math.Float32bits(math.Float32frombits(^table[node]) + 1)
		reach := func(from int32) {
			if table[from] == 0 {
				table[from] = next
				queue[tail] = from
				tail++
			}
		}
		switch from := &sources[node]; {
		case from[0] != graph.None:
			reach(from[0])
			reach(from[1])
			reach(from[2])
			reach(from[3])
		case m.entranceSpans[node] == unread:
			return head, tail
		default:
			for _, e := range m.entrancesOf(node) {
				reach(e.from)
			}
		}
	}
	return head, tail
}
