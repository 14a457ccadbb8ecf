package astar

import (
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/astar/astar/internal/container"
	"github.com/astar/astar/internal/fault"
	"github.com/astar/astar/internal/graph"
	"github.com/astar/astar/internal/num"
	"github.com/astar/astar/internal/task"
)

// This file is the bookkeeping behind astar.go: node records, ties and limits.

// An expander knows a graph's edges.
type expander interface {
	// expand relaxes the edges that leave a node.
	expand(tree *searchTree, node int32) error
}

type expandFunc func(tree *searchTree, node int32) error

func (f expandFunc) expand(tree *searchTree, node int32) error { return f(tree, node) }

// A goalTest knows when a search is over.
type goalTest interface {
	// arrive is given a node that is next to be closed, and reports whether to stop.
	arrive(node int32) bool
}

type goalFunc func(node int32) bool

func (f goalFunc) arrive(node int32) bool { return f(node) }

// An searchEstimate is h, with the length still to walk where that breaks ties.
type searchEstimate struct {
	cost   float64
	length uint32
}

// A record is what a search knows about one node.
type record struct {
	g      float64
	parent int32
	mark   uint32 // generation + state + the tag of its label
}

// The states of a node that has been reached.
const (
	open       = iota << num.TagBits
	closed     // expanded
	overBudget // left out of the queue by MaxCost, or by overflow
	pruned     // left out of the queue by an estimate of +Inf

	generationStep
)

func (r *record) state() uint32 { return r.mark & pruned }
func (r *record) tag() uint8    { return uint8(r.mark & (1<<num.TagBits - 1)) }

// A searchTree holds the best known path to each numbered node, and the queue of
// the open ones. It refers to nothing else, so a driver may hold several.
type searchTree struct {
	nodeArrays
	generation uint32 // a record with a lower mark is left from an earlier search
	queue      queue
	goals      graph.IDSet
	policy
	tally
	task.Meter

	pollAt    int     // expansions at which to look at the context and the limits
	usualUpTo float64 // the greatest f to which no setting applies

	meeting *meeting // if another tree grows towards this one

	trail   []int32  // scratch for a list of nodes
	changes []change // made by the current expansion, if tracked
}

// nodeArrays are the parts of a tree that have an entry for every node.
type nodeArrays struct {
	records []record
	carries []uint32 // the high half of each label's carry
	lengths []uint32 // if ties go by length
}

// A tally is what one search has met on its way.
type tally struct {
	reached    int
	overBudget int   // nodes in that state
	lastCut    int32 // the latest to be left out for its cost
	anyPruned  bool
}

// A change is one relaxation, for Trace.
type change struct {
	node     int32
	g, h     float64
	improved bool // it had been queued before
}

// These end the loop, and never reach the user as they are.
var (
	errExhausted = errors.New("no open nodes")
	errCheck     = errors.New("time for a check")
	errSpent     = fmt.Errorf("%w: MaxExpanded", fault.ErrLimit)
)

// reset discards the last search without touching its records, and makes room
// for the nodes numbered below size. The goals and the meter are left as they are.
func (tree *searchTree) reset(p *policy, size int) {
	tree.generation += generationStep
	if tree.generation == 0 {
		clear(tree.records)
		tree.generation = generationStep
	}
	tree.policy = *p
	tree.tally = tally{}
	tree.meeting = nil
	tree.usualUpTo = p.budget
	if p.weight != 1 || p.tracksChange {
		tree.usualUpTo = -1
	}
	tree.queue.reset(p.unguided, p.tiesByLength)
	tree.reserve(size, tree.tiesByLength)
}

// cover makes room for any nodes that are new.
func (tree *searchTree) cover(size int) {
	if size > len(tree.records) {
		tree.reserve(size, tree.tiesByLength)
	}
}

func (a *nodeArrays) reserve(size int, withLengths bool) {
	a.records = container.Extend(a.records, size)
	a.carries = container.Extend(a.carries, size)
	if withLengths {
		a.lengths = container.Extend(a.lengths, size)
	}
}

func (tree *searchTree) seen(node int32) bool { return tree.records[node].mark >= tree.generation }

func (tree *searchTree) isOpen(node int32) bool {
	return tree.seen(node) && tree.records[node].state() == open
}

func (tree *searchTree) isClosed(node int32) bool {
	return tree.seen(node) && tree.records[node].state() == closed
}

// distance returns the g of a node, or +Inf if it has not been seen.
func (tree *searchTree) distance(node int32) float64 {
	if !tree.seen(node) {
		return num.Inf
	}
	return tree.records[node].g
}

// depth counts the nodes on the path to one that has been seen.
func (tree *searchTree) depth(node int32) int {
	count := 0
	for ; node != graph.None; node = tree.records[node].parent {
		count++
	}
	return count
}

// labelOf returns the label of a node that has been seen, without its tag.
func (tree *searchTree) labelOf(node int32) num.Label {
	l := num.StartLabel(tree.records[node].g)
	if !tree.uncarried {
		l.Carry = math.Float64frombits(uint64(tree.carries[node]) << 32)
	}
	if tree.tiesByLength {
		l.Length = tree.lengths[node]
	}
	return l
}

// setLabel makes a node open, under a new path.
func (tree *searchTree) setLabel(node, parent int32, path num.Label) {
	r := &tree.records[node]
	tree.reached += num.OneIf(r.mark < tree.generation)
	*r = record{path.G, parent, tree.generation | uint32(path.Tag)}
	if !tree.uncarried {
		tree.carries[node] = uint32(math.Float64bits(path.Carry) >> 32)
	}
	if tree.tiesByLength {
		tree.lengths[node] = path.Length
	}
}

// passThrough records a better path to a node that the caller expands at once.
// It counts against no limit, as guided search might never have come there.
func (tree *searchTree) passThrough(node, parent int32, path num.Label) {
	r := &tree.records[node]
	if r.mark >= tree.generation && r.state() == overBudget {
		tree.overBudget--
	}
	// The carry is spared its cache miss, as no path will be taken up from here.
	*r = record{path.G, parent, tree.generation | closed | uint32(path.Tag)}
	if tree.tiesByLength {
		tree.lengths[node] = path.Length
	}
	if tree.meeting != nil {
		tree.meet(node)
	}
}

// A meeting is the best node that two trees share, one from each end.
type meeting struct {
	trees [2]*searchTree // forward, and backward
	node  int32
	cost  float64
}

// join makes the tree look for the other one at each node that it reaches.
func (tree *searchTree) join(m *meeting) {
	tree.meeting = m
	tree.usualUpTo = -1
}

func (tree *searchTree) meet(node int32) {
	m := tree.meeting
	other := m.trees[num.OneIf(!tree.backward)]
	if int(node) >= len(other.records) || !other.seen(node) {
		return
	}
	if cost := tree.records[node].g + other.records[node].g; cost < m.cost || m.node == graph.None {
		m.node = node
		m.cost = cost
	}
}

// improves reports whether g beats the best known path to a node.
func (tree *searchTree) improves(node int32, g float64) bool {
	r := &tree.records[node]
	return num.OneIf(r.mark < tree.generation)|num.OneIf(g < r.g) != 0
}

// hasAsGood is the opposite of improves, for a caller that expects it to be true.
func (tree *searchTree) hasAsGood(node int32, g float64) bool {
	r := &tree.records[node]
	return g >= r.g && r.mark >= tree.generation
}

// improvesOrShortens is improves where a path may tie and yet be shorter.
func (tree *searchTree) improvesOrShortens(node int32, path num.Label) bool {
	r := &tree.records[node]
	if r.mark < tree.generation {
		return true
	}
	gain := num.OrderedBits(r.g) - num.OrderedBits(path.G)
	slack := num.Noise * int64(num.OneIf(path.G < tree.noisyBelow))
	return gain > slack || gain >= -slack && tree.tiesByLength && path.Length < tree.lengths[node]
}

// tieBreak orders nodes of equal f. The one nearer the goal goes first, so that
// the search follows one of many equal paths to its end.
func (tree *searchTree) tieBreak(path num.Label, h searchEstimate) uint32 {
	if tree.tiesByLength {
		return path.Length + h.length
	}
	return uint32(num.OrderedBits(h.cost) >> 32)
}

func (tree *searchTree) mayBeGoal(node int32) bool { return tree.goals.Has(node) || tree.testsEvery }

// isUnusual reports whether Weight, Trace, a budget or a second tree has a say in relaxing a
// node, or it has left the queue before.
func (tree *searchTree) isUnusual(node int32, f float64) bool {
	return f > tree.usualUpTo || tree.records[node].mark >= tree.generation+closed
}

// relaxUnusual is relax in those cases.
func (tree *searchTree) relaxUnusual(node, parent int32, path num.Label, h searchEstimate) {
	priority := path.G + float64(tree.weight*h.cost)
	queuedBefore := tree.seen(node)
	switch r := &tree.records[node]; {
	case !queuedBefore:
	case r.state() == closed && tree.neverReopens:
		return
	case r.state() == closed: // an inconsistent estimate closed it too early
		priority = tree.weight * (path.G + h.cost) // the latest turn that keeps Weight's bound
	case r.state() == overBudget:
		tree.overBudget--
		queuedBefore = false
	}
	tree.setLabel(node, parent, path)
	if tree.meeting != nil {
		tree.meet(node)
	}
	if path.G+h.cost > tree.budget && tree.leaveOut(node, h.cost) {
		return
	}
	if tree.tracksChange {
		tree.changes = append(tree.changes, change{node, path.G, h.cost, queuedBefore})
	}
	tree.queue.push(node, priority, tree.tieBreak(path, h))
}

// requeue queues an open node under a new estimate, once the queue has been drained.
func (tree *searchTree) requeue(node int32, h searchEstimate) {
	path := tree.labelOf(node)
	if path.G+h.cost > tree.budget && tree.leaveOut(node, h.cost) {
		return
	}
	tree.queue.push(node, path.G+float64(tree.weight*h.cost), tree.tieBreak(path, h))
}

// leaveOut keeps a node whose f is over the budget from opening, where that is right.
func (tree *searchTree) leaveOut(node int32, h float64) bool {
	switch r := &tree.records[node]; {
	case h == num.Inf:
		r.mark |= pruned
		tree.anyPruned = true
	case !tree.spendsBudget || r.g > tree.budget:
		r.mark |= overBudget
		tree.overBudget++
		tree.lastCut = node
	default:
		return false
	}
	return true
}

// overflowed reports whether a node was left out because its cost is too great to hold.
func (tree *searchTree) overflowed() bool {
	return tree.overBudget > 0 && tree.budget == math.MaxFloat64
}

// resetMeter forgets the work done, and any pause that was due.
func (tree *searchTree) resetMeter() {
	tree.Meter = task.Meter{PauseAt: math.MaxInt}
	tree.pollAt = 0
}

// allow starts a slice of so many expansions.
func (tree *searchTree) allow(expansions int) {
	tree.pollAt = tree.Expanded
	tree.PauseAt = tree.Expanded + min(expansions, math.MaxInt-tree.Expanded)
}

// leastF returns that of the next node to be taken, or +Inf.
func (tree *searchTree) leastF() float64 { return tree.queue.peek(tree.records) }

// currentF returns that of the node taken last.
func (tree *searchTree) currentF() float64 { return num.FromOrderedBits(tree.queue.current) }

// takeBest removes the open node of least f, or returns none.
func (tree *searchTree) takeBest() int32 { return tree.queue.pop(tree.records).Item }

// mayGoOn returns any reason to stop: the context, the end of a slice, or a limit.
func (tree *searchTree) mayGoOn(ctx context.Context) error {
	if tree.Expanded < tree.pollAt && tree.reached <= tree.maxNodes {
		return nil
	}
	return tree.poll(ctx)
}

func (tree *searchTree) poll(ctx context.Context) error {
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case tree.Expanded >= tree.PauseAt:
		return task.ErrPaused
	case tree.reached > tree.maxNodes:
		return fault.LimitReached("MaxNodes", tree.maxNodes)
	case tree.Expanded >= tree.checkAt:
		return errCheck
	}
	tree.pollAt = min(tree.PauseAt, tree.checkAt)
	if ctx != context.Background() { // which never ends
		tree.pollAt = min(tree.pollAt, tree.Expanded+tree.pollEvery)
	}
	return nil
}

// close counts the expansion of a node, if the limit allows one.
func (tree *searchTree) close(node int32) error {
	if tree.Expanded >= tree.maxExpanded {
		return errSpent
	}
	tree.Expanded++
	tree.markClosed(node)
	return nil
}

func (tree *searchTree) markClosed(node int32) { tree.records[node].mark |= closed }

// mightImprove returns 1 unless a g with these ordered bits is sure to be no better
// than the record's. It does not branch, so that answers can be packed into a mask.
func (r *record) mightImprove(g int64, generation uint32) int {
	return num.OneIf(r.mark < generation) | num.OneIf(g < num.OrderedBits(r.g))
}

// restartQueue empties the queue, so that f may start again from 0.
func (tree *searchTree) restartQueue() { tree.queue.reset(tree.unguided, tree.tiesByLength) }

// drain empties the queue, so that the open nodes can be queued afresh.
func (tree *searchTree) drain() { tree.queue.drain() }

// keepUpTo discards from now on what is clearly dearer than a cost.
func (tree *searchTree) keepUpTo(cost float64) { tree.queue.keepUpTo(cost) }

// setBucketsPerCost is for an engine that knows how f rises. Otherwise the queue finds that out for itself.
func (tree *searchTree) setBucketsPerCost(buckets float64) { tree.queue.setWidth(buckets) }

// spareNumbers returns room for a number for each node. Once that is written to, the search cannot go on.
func (tree *searchTree) spareNumbers() []uint32 { return tree.carries }
