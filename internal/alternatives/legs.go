package alternatives

import (
	"cmp"
	"errors"

	"github.com/astar/astar/internal/cch"
	"github.com/astar/astar/internal/estimate"
	"github.com/astar/astar/internal/fault"
	"github.com/astar/astar/internal/graph"
	"github.com/astar/astar/internal/num"
	"github.com/astar/astar/internal/task"
	"github.com/astar/astar/internal/threshold"
)

// This file finds the cheapest paths that a route by a via is made of. They come
// from the hierarchy, or from a search if a view's rule has raised the cost of that one.

// A hierarchySpace is a network, or a view of one.
type hierarchySpace interface {
	HierarchyUsed() *cch.Hierarchy
	HasRule() bool
	UntouchedByRule(from int32, ids []int32, steps []float64) bool
}

// A legFinder finds nothing once it has an error.
type legFinder struct {
	finder      *finder
	space       hierarchySpace
	h           *cch.Hierarchy
	checkpoint  task.Checkpoint
	upward      cch.UpwardSearcher
	hasSearched bool
	expanded    int // by those searches
	err         error
}

// Once the searches for legs have expanded one node in so many, a search of the whole area is likely to be less work.
const legShare = 4

var errRuleChangesMuch = errors.New("too many legs need a search")

// A leg is a cheapest path. Its slices last until the next is found.
type leg struct {
	start    graph.End
	ids      []int32 // after the start
	steps    []float64
	goalCost float64
}

// cheapest may give up on a leg that costs more than so much.
func (l *legFinder) cheapest(starts, goals []graph.End, most float64) (_ leg, found bool) {
	start, goal, err := l.h.BestPair(l.checkpoint, &l.upward, starts, goals)
	if l.failed(err) {
		return leg{}, false
	}
	ids, steps, found := l.h.Route(&l.upward, start, goal)
	isUntouched := l.space.UntouchedByRule(start.ID, ids, steps)
	switch {
	case l.failed(nil) || !found:
		return leg{}, false
	case isUntouched:
		return leg{start, ids, steps, goal.Cost}, true
	case most < 0:
		return leg{}, false
	}
	return l.search(starts, goals, most)
}

func (l *legFinder) search(starts, goals []graph.End, most float64) (_ leg, found bool) {
	s := l.finder
	l.hasSearched = true
	s.Bound = most
	if l.failed(s.BeginBetween(starts, goals, estimate.ByDefault)) {
		return leg{}, false
	}
	path, err := s.Finish(l.checkpoint.Ctx)
	l.expanded += path.Expanded
	if l.expanded > (s.Space.Size()+threshold.SmallArea)/legShare {
		l.failed(errRuleChangesMuch)
	}
	if errors.Is(err, fault.ErrNoPath) || errors.Is(err, fault.ErrLimit) || l.failed(err) {
		return leg{}, false
	}
	r, err := s.routeOf(path.IDs)
	if l.failed(err) {
		return leg{}, false
	}
	return leg{graph.End{ID: r.ids[0], Cost: r.startCost}, r.ids[1:], r.steps, r.goalCost}, true
}

// failed notes an error, or anything else that has gone wrong, and reports whether the work must stop.
func (l *legFinder) failed(err error) bool {
	if l.finder.Edited() {
		err = fault.ErrChanged
	}
	l.err = cmp.Or(l.err, err, l.finder.Invalid, l.checkpoint.Err())
	return l.err != nil
}

// beats reports whether some path between two nodes may cost less than one that costs so much.
func (l *legFinder) beats(from, to int32, cost float64) bool {
	byNetwork := num.Exceeds(cost, l.h.Distance(&l.upward, from, to))
	if !byNetwork || !l.space.HasRule() {
		return byNetwork
	}
	best, found := l.cheapest([]graph.End{{ID: from}}, []graph.End{{ID: to}}, num.Inf)
	return !found || num.Exceeds(cost, num.Sum(best.steps))
}
