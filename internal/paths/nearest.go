package paths

import (
	"cmp"
	"context"

	"github.com/astar/astar/internal/fault"
	"github.com/astar/astar/internal/graph"
	"github.com/astar/astar/internal/heap"
	"github.com/astar/astar/internal/num"
	"github.com/astar/astar/internal/search"
)

// EachNearest begins a search that has its ends, and yields the path to each goal in order
// of cost. The last thing yielded may be an error.
func EachNearest(ctx context.Context, s *search.Search, yield func(search.Result, error) bool) {
	s.Job = search.EveryGoal
	l := goalLister{Search: s, yield: yield, given: &s.Listed}
	if err := l.list(ctx); err != nil && !l.ended {
		yield(s.Nothing(), err)
	}
}

// A goalLister is a goal test that yields each goal and lets the search go on.
type goalLister struct {
	*search.Search
	yield func(search.Result, error) bool
	given *graph.IDSet
	ended bool  // by the caller
	fault error // met in building a path

	// A goal with a cost of its own waits until no path can beat its total.
	waiting heap.Heap[float64]

	// If other nodes count as being at the goals, those as they were asked for, with their costs. Else nil.
	asked map[int32]float64
}

func (l *goalLister) list(ctx context.Context) error {
	if len(l.Goals) > 0 {
		if first, end := l.Space.Alike(l.Goals[0].ID); first < end {
			l.asked = graph.LeastCosts(l.Goals)
		}
	}
	if err := l.Begin(); err != nil {
		return err
	}
	l.given.Reset()
	for {
		err := l.try(ctx)
		if l.Edited() {
			return fault.ErrChanged
		}
		if !l.TriesAgain(err) {
			return err
		}
	}
}

func (l *goalLister) try(ctx context.Context) error {
	l.waiting.Restart(false)
	stop := l.Prepare(ctx)
	if stop == nil {
		stop = l.Run(ctx, l.Expander, search.GoalFunc(l.visit))
	}
	if stop == nil || stop == search.ErrExhausted && l.giveUpTo(num.Inf) || l.Edited() {
		return l.fault
	}
	_, err := l.Conclude(ctx, stop)
	if err == fault.ErrNoPath && len(l.given.Members) > 0 {
		return nil
	}
	return err
}

func (l *goalLister) visit(id int32) bool {
	if l.IsGoal(id) {
		l.wait(id, id)
	}
	if l.asked != nil {
		for goal, stop := l.Space.Alike(id); goal < stop; goal++ {
			l.wait(id, goal)
		}
	}
	over := l.giveUpTo(l.Tree.CurrentF())
	l.Tree.TestsEvery = l.TestsGoals || l.waiting.Len() > 0
	return over
}

// wait queues the path to a node, as one to a goal that the node counts as.
func (l *goalLister) wait(id, goal int32) {
	cost, isAsked := l.costOf(goal)
	if !isAsked || l.given.Has(goal) {
		return
	}
	if total, affordable := l.TotalFor(graph.End{ID: id, Cost: cost}); affordable {
		l.waiting.Offer(heap.Entry[float64]{Priority: total.G, Tie: uint32(goal), Item: id})
	}
}

func (l *goalLister) costOf(goal int32) (cost float64, isAsked bool) {
	if l.asked == nil {
		return l.GoalCost(goal), true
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
		path, err := l.PathTo(graph.End{ID: next.Item, Cost: cost}, nil)
		if err != nil || l.Edited() {
			l.fault = err
			return true
		}
		l.given.Add(goal)
		l.NotePause()
		l.ended = !l.yield(path, nil)
		if l.ended || l.Edited() || len(l.given.Members) == cmp.Or(len(l.asked), len(l.Tree.Goals.Members)) {
			return true
		}
	}
	return false
}
