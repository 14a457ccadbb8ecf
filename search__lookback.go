package astar

import (
	"context"
	"math"

	"github.com/astar/astar/internal/estimate"
	"github.com/astar/astar/internal/fault"
	"github.com/astar/astar/internal/graph"
	"github.com/astar/astar/internal/nodetable"
	"github.com/astar/astar/internal/num"
	"github.com/astar/astar/internal/threshold"
)

// A lookBack is a small search from the goals, against the steps. No estimate knows that
// a goal is ringed by a rule, dear to enter, or at a heading that no step has there. So
// without it a search would cover the whole map before it took the last step, or gave up.
//
// It numbers its nodes by hashing, so that its memory follows its work.
type lookBack struct {
	space   lookBackSpace
	request *request
	jumps   bool
	dueAt   int // expansions of the main search
	nodes   nodetable.Table[int32]
	tree    searchTree
	arcs    []graph.Arc
}

// A lookBackSpace is the space of the main search.
type lookBackSpace interface {
	size() int
	appendArcs(dst []graph.Arc, id int32, backward bool) ([]graph.Arc, error)
	estimate(id int32) searchEstimate
	// ruleOut drops the goals, and keeps Closest from aiming at some nodes in their place.
	ruleOut(nodes []int32, why error)
}

// reset readies a look back for a request, if it is wanted. It must know if the main search jumps.
func (l *lookBack) reset(s lookBackSpace, r *request, wanted, jumps bool) {
	l.space = s
	l.request = r
	l.jumps = jumps
	l.nodes.Reset()
	l.dueAt = math.MaxInt
	if goals := len(r.goals); wanted && goals > 0 && goals < math.MaxInt32/threshold.LookBackShare {
		l.dueAt = max(threshold.FirstLookBack, goals*threshold.LookBackShare)
	}
}

// isDue reports whether it is time to advance. It is whenever the main search has doubled.
func (l *lookBack) isDue(forward *searchTree) bool { return forward.Expanded >= l.dueAt }

// advance looks further back, and acts on what it sees.
func (l *lookBack) advance(forward *searchTree) error {
	if len(l.nodes.Nodes) == 0 {
		l.openGoals()
	}
	l.tree.allow(l.dueAt/threshold.LookBackShare - l.tree.Expanded)
	l.dueAt += min(l.dueAt, math.MaxInt-l.dueAt)
	stop := l.tree.run(context.Background(), l, nil)
	forward.cover(l.space.size())
	if err := l.request.invalid; err != nil || l.tree.overflowed() {
		return err
	}

	met := false
	best := num.Inf // of the paths through a node that both searches have seen
	for number, id := range l.nodes.Nodes {
		if forward.seen(id) {
			met = true
			best = min(best, forward.records[id].g+l.tree.records[number].g)
		}
	}
	if stop == errExhausted && !met { // every node that leads to a goal is known, and none is a start
		return l.giveUp(l.nodes.Nodes, fault.ErrNoPath)
	}
	switch {
	case l.request.guide.Kind == estimate.ByUser: // whose estimates may be inconsistent
	case forward.counted() && !l.jumps: // which have a fallback
	case best < min(l.request.bound, forward.budget) && (forward.weight == 1 || !l.jumps):
		if forward.leastF()+l.leastError() > num.ClearlyAbove(best) {
			l.narrow(forward)
		}
	case l.request.bound < num.Inf && forward.weight == 1 && (met || !l.request.closest):
		least := min(best, min(forward.leastF(), forward.budget)+l.leastError())
		if least > num.ClearlyAbove(num.WithDrift(l.request.bound)) {
			return l.giveUp(l.beyondBound(least), fault.LimitReached("MaxCost", l.request.bound))
		}
	}
	return nil
}

func (l *lookBack) openGoals() {
	p := dijkstra
	p.neverReopens = true
	l.tree.reset(&p, 0)
	l.tree.Expanded = 0
	for _, goal := range l.request.goals {
		if number := l.number(goal.ID); l.tree.improves(number, goal.Cost) {
			l.tree.open(number, goal.Cost, searchEstimate{})
		}
	}
}

func (l *lookBack) number(id int32) int32 {
	number := l.nodes.Intern(id)
	l.tree.cover(len(l.nodes.Nodes))
	return number
}

func (l *lookBack) expand(tree *searchTree, number int32) (err error) {
	l.arcs, err = l.space.appendArcs(l.arcs[:0], l.nodes.Node(number), true)
	for i, a := range l.arcs {
		l.arcs[i].To = l.number(a.To)
	}
	tree.relaxAll(number, l.arcs, func(int32) searchEstimate { return searchEstimate{} })
	return err
}

// giveUp ends the search. Closest then looks for stand-ins among all but some nodes.
func (l *lookBack) giveUp(outOfReach []int32, why error) error {
	if !l.request.closest {
		return why
	}
	l.space.ruleOut(outOfReach, why)
	return errOutOfReach
}

// beyondBound returns the nodes that must be over the bound, given the least that a goal can cost.
func (l *lookBack) beyondBound(least float64) (ids []int32) {
	for number, id := range l.nodes.Nodes {
		if least > num.ClearlyAbove(num.WithDrift(l.request.bound)+l.tree.records[number].g) {
			ids = append(ids, id)
		}
	}
	return ids
}

// leastError returns how much more than its f a path on from outside the area looked at
// must cost. It enters by an open node of the look back, whose estimate is known to be short.
func (l *lookBack) leastError() float64 {
	least := num.Inf
	for number, id := range l.nodes.Nodes {
		if l.tree.isOpen(int32(number)) {
			least = min(least, l.tree.records[number].g-l.space.estimate(id).cost)
		}
	}
	return least
}

// narrow drops the open nodes outside the area looked at. Under Weight, the best path
// known is then good enough, and the search goes on from all that it has seen of the area, without Weight.
func (l *lookBack) narrow(forward *searchTree) {
	weighted := forward.weight > 1
	forward.weight = 1
	forward.neverReopens = false
	forward.queue.drain()
	for number, id := range l.nodes.Nodes {
		wanted := l.tree.isClosed(int32(number)) && forward.isOpen(id)
		if weighted {
			wanted = forward.seen(id) // as rounding may hide which of them lie on that path
		}
		if wanted {
			path := forward.labelOf(id)
			path.Tag = forward.records[id].tag()
			forward.relax(id, forward.records[id].parent, path, l.space.estimate(id))
		}
	}
}
