package search

import (
	"errors"
	"fmt"
	"math"

	"github.com/astar/astar/internal/fault"
	"github.com/astar/astar/internal/graph"
	"github.com/astar/astar/internal/num"
	"github.com/astar/astar/internal/task"
)

// This file is the bookkeeping behind astar.go: when a path improves a node, and how ties go.

// An Expander knows a graph's edges.
type Expander interface {
	// Expand relaxes the edges that leave a node.
	Expand(tree *Tree, node int32) error
}

type ExpandFunc func(tree *Tree, node int32) error

func (f ExpandFunc) Expand(tree *Tree, node int32) error { return f(tree, node) }

// A goalTest knows when a search is over.
type goalTest interface {
	// arrive is given a node that is next to be closed, and reports whether to stop.
	arrive(node int32) bool
}

type GoalFunc func(node int32) bool

func (f GoalFunc) arrive(node int32) bool { return f(node) }

// An Estimate is h, with the length still to walk where that breaks ties.
type Estimate struct {
	Cost   float64
	Length uint32
}

// A Tree holds the best known path to each numbered node, and the queue of
// the open ones. It refers to nothing else, so a driver may hold several.
type Tree struct {
	nodeArrays
	Generation uint32 // a record with a lower mark is left from an earlier search
	queue      queue
	Goals      graph.IDSet
	Policy
	tally
	task.Meter

	pollAt    int     // expansions at which to look at the context and the limits
	usualUpTo float64 // the greatest f to which no setting applies

	meeting *meeting // if another tree grows towards this one

	Trail   []int32  // scratch for a list of nodes
	changes []Change // made by the current expansion, if tracked
}

// nodeArrays are the parts of a tree that have an entry for every node.
type nodeArrays struct {
	Records []Record
	carries []uint32 // the high half of each label's carry
	Lengths []uint32 // if ties go by length
}

// A tally is what one search has met on its way.
type tally struct {
	Reached    int
	OverBudget int   // nodes in that state
	lastCut    int32 // the latest to be left out for its cost
	AnyPruned  bool
}

// A Change is one relaxation, for Trace.
type Change struct {
	Node     int32
	G, H     float64
	Improved bool // it had been queued before
}

// These end the loop, and never reach the user as they are.
var (
	ErrExhausted = errors.New("no open nodes")
	errCheck     = errors.New("time for a check")
	ErrSpent     = fmt.Errorf("%w: MaxExpanded", fault.ErrLimit)
)

// Reset discards the last search without touching its records, and makes room
// for the nodes numbered below size. The goals and the meter are left as they are.
func (tree *Tree) Reset(p *Policy, size int) {
	tree.Generation += generationStep
	if tree.Generation == 0 {
		clear(tree.Records)
		tree.Generation = generationStep
	}
	tree.Policy = *p
	tree.tally = tally{}
	tree.meeting = nil
	tree.usualUpTo = p.Budget
	if p.Weight != 1 || p.TracksChange {
		tree.usualUpTo = -1
	}
	tree.queue.reset(p.Unguided, p.TiesByLength)
	tree.reserve(size, tree.TiesByLength)
}

// A meeting is the best node that two trees share, one from each end.
type meeting struct {
	trees [2]*Tree // forward, and backward
	node  int32
	cost  float64
}

// join makes the tree look for the other one at each node that it reaches.
func (tree *Tree) join(m *meeting) {
	tree.meeting = m
	tree.usualUpTo = -1
}

func (tree *Tree) meet(node int32) {
	m := tree.meeting
	other := m.trees[num.OneIf(!tree.Backward)]
	if int(node) >= len(other.Records) || !other.Seen(node) {
		return
	}
	if cost := tree.Records[node].G + other.Records[node].G; cost < m.cost || m.node == graph.None {
		m.node = node
		m.cost = cost
	}
}

// Improves reports whether g beats the best known path to a node.
func (tree *Tree) Improves(node int32, g float64) bool {
	r := &tree.Records[node]
	return num.OneIf(r.mark < tree.Generation)|num.OneIf(g < r.G) != 0
}

// HasAsGood is the opposite of improves, for a caller that expects it to be true.
func (tree *Tree) HasAsGood(node int32, g float64) bool {
	r := &tree.Records[node]
	return g >= r.G && r.mark >= tree.Generation
}

// ImprovesOrShortens is Improves where a path may tie and yet be shorter.
func (tree *Tree) ImprovesOrShortens(node int32, path num.Label) bool {
	r := &tree.Records[node]
	if r.mark < tree.Generation {
		return true
	}
	gain := num.OrderedBits(r.G) - num.OrderedBits(path.G)
	slack := num.Noise * int64(num.OneIf(path.G < tree.NoisyBelow))
	return gain > slack || gain >= -slack && tree.TiesByLength && path.Length < tree.Lengths[node]
}

// tieBreak orders nodes of equal f. The one nearer the goal goes first, so that
// the search follows one of many equal paths to its end.
func (tree *Tree) tieBreak(path num.Label, h Estimate) uint32 {
	if tree.TiesByLength {
		return path.Length + h.Length
	}
	return tieOf(h.Cost)
}

func tieOf(h float64) uint32 { return uint32(num.OrderedBits(h) >> 32) }

func (tree *Tree) mayBeGoal(node int32) bool { return tree.Goals.Has(node) || tree.TestsEvery }

// isUnusual reports whether Weight, Trace, a budget or a second tree has a say in relaxing a
// node, or it has left the queue before.
func (tree *Tree) isUnusual(node int32, f float64) bool {
	return f > tree.usualUpTo || tree.Records[node].mark >= tree.Generation+closed
}

// relaxUnusual is relax in those cases.
func (tree *Tree) relaxUnusual(node, parent int32, path num.Label, h Estimate) {
	priority := path.G + float64(tree.Weight*h.Cost)
	queuedBefore := tree.Seen(node)
	switch r := &tree.Records[node]; {
	case !queuedBefore:
	case r.state() == closed && tree.NeverReopens:
		return
	case r.state() == closed: // an inconsistent estimate closed it too early
		priority = tree.Weight * (path.G + h.Cost) // the latest turn that keeps Weight's bound
	case r.state() == overBudget:
		tree.OverBudget--
		queuedBefore = false
	}
	tree.SetLabel(node, parent, path)
	if tree.meeting != nil {
		tree.meet(node)
	}
	if path.G+h.Cost > tree.Budget && tree.leaveOut(node, h.Cost) {
		return
	}
	if tree.TracksChange {
		tree.changes = append(tree.changes, Change{node, path.G, h.Cost, queuedBefore})
	}
	tree.queue.push(node, priority, tree.tieBreak(path, h))
}

// Requeue queues an open node under a new estimate, once the queue has been drained.
func (tree *Tree) Requeue(node int32, h Estimate) {
	path := tree.LabelOf(node)
	if path.G+h.Cost > tree.Budget && tree.leaveOut(node, h.Cost) {
		return
	}
	tree.queue.push(node, path.G+float64(tree.Weight*h.Cost), tree.tieBreak(path, h))
}

// leaveOut keeps a node whose f is over the budget from opening, where that is right.
func (tree *Tree) leaveOut(node int32, h float64) bool {
	switch r := &tree.Records[node]; {
	case h == num.Inf:
		r.mark |= pruned
		tree.AnyPruned = true
	case !tree.SpendsBudget || r.G > tree.Budget:
		r.mark |= overBudget
		tree.OverBudget++
		tree.lastCut = node
	default:
		return false
	}
	return true
}

// Overflowed reports whether a node was left out because its cost is too great to hold.
func (tree *Tree) Overflowed() bool {
	return tree.OverBudget > 0 && tree.Budget == math.MaxFloat64
}

// LeastF returns that of the next node to be taken, or +Inf.
func (tree *Tree) LeastF() float64 { return tree.queue.peek(tree.Records) }

// CurrentF returns that of the node taken last.
func (tree *Tree) CurrentF() float64 { return num.FromOrderedBits(tree.queue.current) }

// takeBest removes the open node of least f, or returns none.
func (tree *Tree) takeBest() int32 { return tree.queue.pop(tree.Records).Item }

// RestartQueue empties the queue, so that f may start again from 0.
func (tree *Tree) RestartQueue() { tree.queue.reset(tree.Unguided, tree.TiesByLength) }

// Drain empties the queue, so that the open nodes can be queued afresh.
func (tree *Tree) Drain() { tree.queue.drain() }

// KeepUpTo discards from now on what is clearly dearer than a cost.
func (tree *Tree) KeepUpTo(cost float64) { tree.queue.keepUpTo(cost) }

// SetBucketsPerCost is for an engine that knows how f rises. Otherwise the queue finds that out for itself.
func (tree *Tree) SetBucketsPerCost(buckets float64) { tree.queue.setWidth(buckets) }

// SpareNumbers returns room for a number for each node. Once that is written to, the search cannot go on.
func (tree *Tree) SpareNumbers() []uint32 { return tree.carries }
