package search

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

// A LookBack is a small search from the goals, against the steps. No estimate knows that
// a goal is ringed by a rule, dear to enter, or at a heading that no step has there. So
// without it a search would cover the whole map before it took the last step, or gave up.
//
// It numbers its nodes by hashing, so that its memory follows its work.
type LookBack struct {
	space   lookBackSpace
	request *Request
	jumps   bool
	dueAt   int // expansions of the main search
	nodes   nodetable.Table[int32]
	tree    Tree
	arcs    []graph.Arc
}

// A lookBackSpace is the space of the main search.
type lookBackSpace interface {
	Size() int
	AppendArcs(dst []graph.Arc, id int32, backward bool) ([]graph.Arc, error)
	Estimate(id int32) Estimate
	// RuleOut drops the goals, and keeps Closest from aiming at some nodes in their place.
	RuleOut(nodes []int32, why error)
}

// Reset readies a look back for a request, if it is wanted. It must know if the main search jumps.
func (l *LookBack) Reset(s lookBackSpace, r *Request, wanted, jumps bool) {
	l.space = s
	l.request = r
	l.jumps = jumps
	l.nodes.Reset()
	l.dueAt = math.MaxInt
	if goals := len(r.Goals); wanted && goals > 0 && goals < math.MaxInt32/threshold.LookBackShare {
		l.dueAt = max(threshold.FirstLookBack, goals*threshold.LookBackShare, r.nextLookBack)
	}
}

// IsDue reports whether it is time to advance. It is whenever the main search has doubled.
func (l *LookBack) IsDue(forward *Tree) bool { return forward.Expanded >= l.dueAt }

// Advance looks further back, and acts on what it sees.
func (l *LookBack) Advance(forward *Tree) error {
	if len(l.nodes.Nodes) == 0 {
		l.openGoals()
	}
	l.tree.Allow(l.dueAt/threshold.LookBackShare - l.tree.Expanded)
	l.dueAt += min(l.dueAt, math.MaxInt-l.dueAt)
	stop := l.tree.Run(context.Background(), l, nil)
	forward.Cover(l.space.Size())
	if err := l.request.Invalid; err != nil || l.tree.Overflowed() {
		return err
	}

	met := false
	best := num.Inf // of the paths through a node that both searches have seen
	for number, id := range l.nodes.Nodes {
		if forward.Seen(id) {
			met = true
			best = min(best, forward.Records[id].G+l.tree.Records[number].G)
		}
	}
	if stop == ErrExhausted && !met { // every node that leads to a goal is known, and none is a start
		return l.giveUp(l.nodes.Nodes, fault.ErrNoPath)
	}
	switch {
	case l.request.Guide.Kind == estimate.ByUser: // whose estimates may be inconsistent
	case forward.Counted() && !l.jumps: // which have a fallback
	case best < min(l.request.Bound, forward.Budget) && (forward.Weight == 1 || !l.jumps):
		if forward.LeastF()+l.leastError() > num.ClearlyAbove(best) {
			l.narrow(forward)
		}
	case l.request.Bound < num.Inf && forward.Weight == 1 && (met || !l.request.Closest):
		least := min(best, min(forward.LeastF(), forward.Budget)+l.leastError())
		if least > num.ClearlyAbove(num.WithDrift(l.request.Bound)) {
			return l.giveUp(l.beyondBound(least), fault.LimitReached("MaxCost", l.request.Bound))
		}
	}
	return nil
}

func (l *LookBack) openGoals() {
	p := Dijkstra
	p.NeverReopens = true
	l.tree.Reset(&p, 0)
	l.tree.Expanded = 0
	for _, goal := range l.request.Goals {
		if number := l.nodeFor(goal.ID); l.tree.Improves(number, goal.Cost) {
			l.tree.Open(number, goal.Cost, Estimate{})
		}
	}
}

func (l *LookBack) nodeFor(id int32) int32 {
	number := l.nodes.Intern(id)
	l.tree.Cover(len(l.nodes.Nodes))
	return number
}

func (l *LookBack) Expand(tree *Tree, number int32) (err error) {
	l.arcs, err = l.space.AppendArcs(l.arcs[:0], l.nodes.Node(number), true)
	for i, a := range l.arcs {
		l.arcs[i].To = l.nodeFor(a.To)
	}
	tree.RelaxAll(number, l.arcs, func(int32) Estimate { return Estimate{} })
	return err
}

// giveUp ends the search. Closest then looks for stand-ins among all but some nodes.
func (l *LookBack) giveUp(outOfReach []int32, why error) error {
	if !l.request.Closest {
		return why
	}
	l.space.RuleOut(outOfReach, why)
	l.request.nextLookBack = l.dueAt // so each try is twice as long as the last, and they are few
	return ErrOutOfReach
}

// beyondBound returns the nodes that must be over the bound, given the least that a goal can cost.
func (l *LookBack) beyondBound(least float64) (ids []int32) {
	for number, id := range l.nodes.Nodes {
		if least > num.ClearlyAbove(num.WithDrift(l.request.Bound)+l.tree.Records[number].G) {
			ids = append(ids, id)
		}
	}
	return ids
}

// leastError returns how much more than its f a path on from outside the area looked at
// must cost. It enters by an open node of the look back, whose estimate is known to be short.
func (l *LookBack) leastError() float64 {
	least := num.Inf
	for number, id := range l.nodes.Nodes {
		if l.tree.IsOpen(int32(number)) {
			least = min(least, l.tree.Records[number].G-l.space.Estimate(id).Cost)
		}
	}
	return least
}

// narrow drops the open nodes outside the area looked at. Under Weight, the best path
// known is then good enough, and the search goes on from all that it has seen of the area, without Weight.
func (l *LookBack) narrow(forward *Tree) {
	weighted := forward.Weight > 1
	forward.Weight = 1
	forward.NeverReopens = false
	forward.queue.drain()
	for number, id := range l.nodes.Nodes {
		wanted := l.tree.IsClosed(int32(number)) && forward.IsOpen(id)
		if weighted {
			wanted = forward.Seen(id) // as rounding may hide which of them lie on that path
		}
		if wanted {
			path := forward.LabelOf(id)
			path.Tag = forward.Records[id].Tag()
			forward.Relax(id, forward.Records[id].Parent, path, l.space.Estimate(id))
		}
	}
}
