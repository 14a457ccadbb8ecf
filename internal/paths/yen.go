package paths

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"

	"github.com/astar/astar/internal/fault"
	"github.com/astar/astar/internal/graph"
	"github.com/astar/astar/internal/heap"
	"github.com/astar/astar/internal/num"
	"github.com/astar/astar/internal/search"
	"github.com/astar/astar/internal/task"
)

// A backwardSearch measures the true costs near the goal, if it can in so many expansions. It
// returns a bound on the cost from any node, or nil.
type backwardSearch func(maxExpanded int) (toGoal func(id int32) float64)

// A preparedSpace may have a hierarchy.
type preparedSpace interface {
	IsPrepared() bool
	EstimatesExactly() bool
}

// EachShortest begins a search that has one start and one goal, and yields the loopless paths
// in order of cost. The last thing yielded may be an error.
func EachShortest(ctx context.Context, s *search.Search, measure backwardSearch, yield func(search.Result, error) bool) {
	y := yen{Search: s, ctx: ctx, measure: measure}
	if space, ok := s.Space.(preparedSpace); ok && space.IsPrepared() {
		y.prepared = space
	} else {
		s.Job = search.EveryRoute
	}
	var path search.Result
	err := s.Begin()
	if err == nil {
		path, err = s.Finish(ctx)
	}
	y.given = &branch{ids: slices.Clone(path.IDs), solved: true}
	y.firstExpanded = path.Expanded
	for yield(path, err) && err == nil {
		path, err = y.next()
		if err == search.ErrExhausted {
			return
		}
	}
}

// yen is Yen's algorithm. The paths not yet given fall into branches, each of
// which follows a given path for a while and then leaves it. A branch is only
// searched once nothing else can be cheaper than its lower bound.
type yen struct {
	*search.Search
	ctx           context.Context
	measure       backwardSearch
	prepared      preparedSpace // or nil
	firstExpanded int

	begun    bool
	branches []*branch
	waiting  heap.Heap[int64]
	given    *branch // the last, which has still to be split
	current  *branch // being searched

	toGoal func(id int32) float64 // or nil
	barred graph.IDSet
	arcs   []graph.Arc
}

type branch struct {
	ids       []int32   // a whole path if solved, else one that starts as the branch's do
	fork      int       // they share ids[:fork+1]
	shared    num.Label // the cost of that much
	avoid     []int32   // and do not go next to any of these
	solved    bool
	allowance int // expansions for the next try
}

// takeOver carries on from the search that found the first path.
func (y *yen) takeOver() error {
	y.begun = true
	if y.prepared != nil && !y.Plain {
		y.Restart(search.EveryRoute)
		if err := y.Prepare(y.ctx); err != nil || y.prepared.EstimatesExactly() {
			return err
		}
	}
	const share = 64 // of the first search's work
	y.toGoal = y.measure(share * min(y.firstExpanded+share, search.DefaultMaxNodes/share))
	return nil
}

func (y *yen) estimate(id int32) search.Estimate {
	h := y.Space.Estimate(id).Cost
	if y.toGoal != nil {
		h = max(h, y.toGoal(id))
	}
	return search.Estimate{Cost: h}
}

// wait queues a branch. One that is not solved yields to one that is and ties.
func (y *yen) wait(i int, bound float64) {
	e := heap.Entry[int64]{Priority: num.OrderedBits(bound), Item: int32(i)}
	if !y.branches[i].solved {
		e.Priority += num.NoiseAt(e.Priority)
		e.Tie = 1
	}
	y.waiting.Reserve(i + 1)
	y.waiting.Offer(e)
}

// next returns the cheapest path not yet given, or ErrExhausted.
func (y *yen) next() (search.Result, error) {
	if y.Edited() {
		return search.Result{}, fault.ErrChanged
	}
	if !y.begun {
		if err := y.takeOver(); err != nil {
			return search.Result{}, err
		}
	}
	expanded := 0
	err := y.split()
	for {
		if errors.Is(err, search.ErrMetricRefuted) {
			y.doubtEveryBound()
			err = y.split()
			continue
		}
		if y.Edited() {
			return search.Result{}, fault.ErrChanged
		}
		if err := cmp.Or(err, y.Invalid, y.ctx.Err()); err != nil {
			return search.Result{}, err
		}
		i, priority, found := y.waiting.Pop()
		switch {
		case !found:
			return search.Result{}, search.ErrExhausted
		case num.FromOrderedBits(priority) > num.WithDrift(y.Bound) && y.Bound < num.Inf:
			return search.Result{}, fault.LimitReached("MaxCost", y.Bound)
		case y.branches[i].solved:
			y.given = y.branches[i]
			y.branches[i] = nil
			return y.pathOf(y.given.ids, expanded)
		}
		err = y.explore(i)
		expanded += y.Tree.Expanded
	}
}

// doubtEveryBound queues the branches again under what they share alone.
func (y *yen) doubtEveryBound() {
	for i, b := range y.branches {
		if y.waiting.Remove(i) {
			b.solved = false
			y.wait(i, b.shared.G)
		}
	}
}

func (y *yen) loadArcs(id int32) (err error) {
	y.arcs, err = y.Space.AppendArcs(y.arcs[:0], id, false)
	return err
}

func (y *yen) pathOf(ids []int32, expanded int) (search.Result, error) {
	path := search.Result{IDs: ids, Expanded: expanded}
	var total num.Label
	for i, to := range ids[1:] {
		if err := y.loadArcs(ids[i]); err != nil {
			return search.Result{}, err
		}
		step := graph.CheapestTo(y.arcs, to).Cost
		path.Cost += step
		total = total.Plus(step)
	}
	if path.Cost > y.Bound && !total.Fits(y.Bound, len(ids)) {
		return search.Result{}, fault.LimitReached("MaxCost", y.Bound)
	}
	return path, nil
}

// split divides what is left of the branch given last, by where it leaves that path.
func (y *yen) split() error {
	b := y.given
	if b == nil {
		return nil
	}
	y.barShared(b)
	for b.fork < len(b.ids)-1 && y.ctx.Err() == nil {
		here, next := b.ids[b.fork], b.ids[b.fork+1]
		if err := y.loadArcs(here); err != nil {
			return err
		}
		y.barred.Add(here)
		rest := &branch{ids: b.ids, fork: b.fork, shared: b.shared, avoid: append(slices.Clip(b.avoid), next)}
		if bound := y.lowerBound(rest); bound < num.Inf {
			y.branches = append(y.branches, rest)
			y.wait(len(y.branches)-1, bound)
		}
		b.shared = b.shared.Plus(graph.CheapestTo(y.arcs, next).Cost)
		b.avoid = nil
		b.fork++
	}
	y.given = nil
	return nil
}

// lowerBound estimates a branch by its first step, from the arcs at its fork.
func (y *yen) lowerBound(b *branch) float64 {
	bound := num.Inf
	for _, a := range y.arcs {
		if y.barred.Has(a.To) || slices.Contains(b.avoid, a.To) {
			continue
		}
		if h := y.estimate(a.To).Cost; h < num.Inf {
			bound = min(bound, b.shared.Plus(a.Cost).G+h, math.MaxFloat64)
		}
	}
	return bound
}

// barShared keeps a branch from going back to the nodes that it starts with.
func (y *yen) barShared(b *branch) {
	y.barred.Reset()
	for _, id := range b.ids[:b.fork+1] {
		y.barred.Add(id)
	}
}

// explore searches a branch for a while. If that is not enough, the branch waits
// again under a better bound, so a hopeless one cannot hold up the rest.
func (y *yen) explore(i int) error {
	b := y.branches[i]
	tree := &y.Tree
	p := search.Dijkstra
	p.Unguided = false
	p.PollEvery = 1
	p.MaxNodes = y.Policy.MaxNodes
	p.MaxExpanded = cmp.Or(y.MaxExpanded, math.MaxInt)
	p.TracksChange = y.Watched
	tree.Reset(&p, y.Space.Size())
	b.allowance = 2*b.allowance + 2*len(b.ids)
	tree.Expanded = 0
	tree.Allow(b.allowance)
	y.current = b
	y.barShared(b)
	tree.Relax(b.ids[b.fork], graph.None, b.shared, search.Estimate{})

	var goal int32
	stop := tree.Run(y.ctx, y.Traced(search.ExpandFunc(y.relaxAllowed)), search.GoalFunc(func(id int32) bool {
		goal = id
		return true
	}))
	switch {
	case stop == nil:
		b.ids = append(b.ids[:b.fork:b.fork], tree.WalkBack(goal)...)
		b.solved = true
		y.wait(i, tree.Records[goal].G)
	case stop == task.ErrPaused:
		y.wait(i, tree.CurrentF())
	case stop == search.ErrExhausted && tree.Overflowed():
		return y.Overflow()
	case stop == search.ErrExhausted:
		y.branches[i] = nil
	default:
		y.wait(i, b.shared.G)
		return y.Explain(stop)
	}
	return nil
}

// relaxAllowed relaxes the edges that the current branch may take.
func (y *yen) relaxAllowed(tree *search.Tree, id int32) error {
	if err := y.loadArcs(id); err != nil {
		return err
	}
	b := y.current
	allowed := slices.DeleteFunc(y.arcs, func(a graph.Arc) bool {
		return y.barred.Has(a.To) || id == b.ids[b.fork] && slices.Contains(b.avoid, a.To)
	})
	tree.Cover(y.Space.Size())
	tree.RelaxAll(id, allowed, y.estimate)
	return nil
}
