package astar

import (
	"cmp"
	"context"

	"github.com/astar/astar/internal/fault"
	"github.com/astar/astar/internal/graph"
	"github.com/astar/astar/internal/heap"
	"github.com/astar/astar/internal/num"
)

// eachNearest begins a search that has its ends, and yields the path to each goal in order
// of cost. The last thing yielded may be an error.
func eachNearest(ctx context.Context, s *search, yield func(result, error) bool) {
	s.job = everyGoal
	l := goalLister{search: s, yield: yield, given: &s.listed}
	if err := l.list(ctx); err != nil && !l.ended {
		yield(s.nothing(), err)
	}
}

// A goalLister is a goal test that yields each goal and lets the search go on.
type goalLister struct {
	*search
	yield func(result, error) bool
	given *graph.IDSet
	ended bool  // by the caller
	fault error // met in building a path

	// A goal with a cost of its own waits until no path can beat its total.
	waiting heap.Heap[float64]

	// If other nodes count as being at the goals, those as they were asked for, with their costs. Else nil.
	asked map[int32]float64
}

func (l *goalLister) list(ctx context.Context) error {
	if len(l.goals) > 0 {
		if first, end := l.space.alike(l.goals[0].ID); first < end {
			l.asked = graph.LeastCosts(l.goals)
		}
	}
	if err := l.begin(); err != nil {
		return err
	}
	l.given.Reset()
	for {
		err := l.try(ctx)
		if l.edited() {
			return fault.ErrChanged
		}
		if !l.triesAgain(err) {
			return err
		}
	}
}

func (l *goalLister) try(ctx context.Context) error {
	l.waiting.Restart(false)
	stop := l.prepare(ctx)
	if stop == nil {
		stop = l.run(ctx, l.expander, goalFunc(l.visit))
	}
	if stop == nil || stop == errExhausted && l.giveUpTo(num.Inf) || l.edited() {
		return l.fault
	}
	_, err := l.conclude(ctx, stop)
	if err == fault.ErrNoPath && len(l.given.Members) > 0 {
		return nil
	}
	return err
}

func (l *goalLister) visit(id int32) bool {
	if l.isGoal(id) {
		l.wait(id, id)
	}
	if l.asked != nil {
		for goal, stop := l.space.alike(id); goal < stop; goal++ {
			l.wait(id, goal)
		}
	}
	over := l.giveUpTo(l.tree.currentF())
	l.tree.testsEvery = l.testsGoals || l.waiting.Len() > 0
	return over
}

// wait queues the path to a node, as one to a goal that the node counts as.
func (l *goalLister) wait(id, goal int32) {
	cost, isAsked := l.costOf(goal)
	if !isAsked || l.given.Has(goal) {
		return
	}
	if total, affordable := l.totalFor(graph.End{ID: id, Cost: cost}); affordable {
		l.waiting.Offer(heap.Entry[float64]{Priority: total.G, Tie: uint32(goal), Item: id})
	}
}

func (l *goalLister) costOf(goal int32) (cost float64, isAsked bool) {
	if l.asked == nil {
		return l.goalCost(goal), true
	}
	cost, isAsked = l.asked[goal]
	return cost, isAsked
}

// giveUpTo yields the waiting goals that cost no more than f, and reports whether
// the list is over.
func (l *goalLister) giveUpTo(f float64) bool {
	for l.waiting.Len() > 0 && !num.Above(l.waiting.Least().Priority, f) {
		next := l.waiting.Least()
		l.waiting.RemoveAt(0)
		goal := int32(next.Tie)
		if l.given.Has(goal) {
			continue
		}
		cost, _ := l.costOf(goal)
		path, err := l.pathTo(graph.End{ID: next.Item, Cost: cost}, nil)
		if err != nil || l.edited() {
			l.fault = err
			return true
		}
		l.given.Add(goal)
		l.notePause()
		l.ended = !l.yield(path, nil)
		if l.ended || l.edited() || len(l.given.Members) == cmp.Or(len(l.asked), len(l.tree.goals.Members)) {
			return true
		}
	}
	return false
}
