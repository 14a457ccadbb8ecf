package astar

import (
	"cmp"
	"context"
	"iter"
	"slices"
)

// This file finds what is near or in reach: goals in order of cost, and a grid's cells.

// Nearest yields a cheapest path to each goal of q in turn, nearest first. One search
// serves them all, and it goes only as far as it must, so break when you have enough.
// A goal that is out of reach is left out.
//
// The last thing yielded is an error if no goal can be reached, or if a limit, ctx or
// an edit ends the list early. The limits and Expanded count the whole search. Weight
// and Closest do not apply. You may use the Searcher for other calls inside the loop.
func (s *Searcher[N]) Nearest(ctx context.Context, q Query[N]) iter.Seq2[Path[N], error] {
	settings := s.twin()
	return func(yield func(Path[N], error) bool) {
		own := settings
		search, err := own.acquire(ctx)
		if err != nil {
			yield(Path[N]{}, err)
			return
		}
		defer own.release()
		search.job = everyGoal
		search.seekCheapest()
		lister := goalLister[N]{search: search, yield: yield, given: &search.listed}
		if err := lister.list(ctx, q); err != nil && !lister.ended {
			yield(Path[N]{Expanded: search.tree.expanded}, err)
		}
	}
}

// A goalLister is a goal test that yields each goal and lets the search go on.
type goalLister[N comparable] struct {
	*search[N]
	yield func(Path[N], error) bool
	given *idSet
	ended bool  // by the caller
	fault error // met in building a path

	// A goal with a cost of its own waits until no path can beat its total.
	waiting Heap[float64]

	// In a vagueSpace, the goals as they were asked for, with their costs. Else nil.
	asked map[int32]float64
}

func (l *goalLister[N]) list(ctx context.Context, q Query[N]) error {
	if err := l.setQuery(q); err != nil {
		return err
	}
	if err := l.begin(); err != nil {
		return err
	}
	l.given.reset()
	if _, vague := l.space.(vagueSpace); vague && l.IsGoal == nil {
		goals, _ := l.locateAll(nil, l.Goals, l.GoalCosts, "goal") // which begin has done without error
		l.asked = leastCosts(goals)
	}
	for {
		err := l.try(ctx)
		if l.edited() {
			return ErrChanged
		}
		if !l.dropPlan(err) {
			return err
		}
	}
}

func (l *goalLister[N]) try(ctx context.Context) error {
	l.waiting.restart(false)
	stop := l.prepare(ctx)
	if stop == nil {
		stop = l.run(ctx, l.expander, goalFunc(l.visit))
	}
	if stop == nil || stop == errExhausted && l.giveUpTo(infinity) || l.edited() {
		return l.fault
	}
	_, err := l.conclude(ctx, stop)
	if err == ErrNoPath && len(l.given.members) > 0 {
		return nil
	}
	return err
}

func (l *goalLister[N]) visit(id int32) bool {
	if l.isGoal(id) {
		l.wait(id, id)
	}
	if l.asked != nil {
		for goal, stop := l.space.(vagueSpace).alike(id); goal < stop; goal++ {
			l.wait(id, goal)
		}
	}
	over := l.giveUpTo(fromOrderedBits(l.tree.queue.current))
	l.tree.testsEvery = l.IsGoal != nil || l.waiting.Len() > 0
	return over
}

// wait queues the path to a node, as one to a goal that the node counts as.
func (l *goalLister[N]) wait(id, goal int32) {
	cost, isAsked := l.costOf(goal)
	if !isAsked || l.given.has(goal) {
		return
	}
	if total, affordable := l.totalFor(end{id, cost}); affordable {
		l.waiting.offer(heapEntry[float64]{priority: total.g, tie: uint32(goal), item: id})
	}
}

func (l *goalLister[N]) costOf(goal int32) (cost float64, isAsked bool) {
	if l.asked == nil {
		return l.goalCosts[goal], true
	}
	cost, isAsked = l.asked[goal]
	return cost, isAsked
}

// giveUpTo yields the waiting goals that cost no more than f, and reports whether
// the list is over.
func (l *goalLister[N]) giveUpTo(f float64) bool {
	for l.waiting.Len() > 0 && !above(l.waiting.least().priority, f) {
		next := l.waiting.least()
		l.waiting.removeAt(0)
		goal := int32(next.tie)
		if l.given.has(goal) {
			continue
		}
		cost, _ := l.costOf(goal)
		path, err := l.pathTo(end{next.item, cost}, nil)
		if err != nil || l.edited() {
			l.fault = err
			return true
		}
		l.given.add(goal)
		l.notePause()
		l.ended = !l.yield(path, nil)
		if l.ended || l.edited() || len(l.given.members) == cmp.Or(len(l.asked), len(l.tree.goals.members)) {
			return true
		}
	}
	return false
}

// Nearest returns the open cell nearest to p, or false if there is none. If p is open,
// that is p itself. Ties go to the first cell, row by row.
//
// From a wall or from off the grid, it measures in a straight line. From a cell that
// is closed only in this view, as where a robot is too near a wall to fit, it measures
// by the cheapest walk over the grid without the view's rules. So it never moves a
// robot through a wall.
func (g *Grid) Nearest(p Point) (Point, bool) {
	if g.Bounds().Empty() {
		return p, false
	}
	if g.isOpen(p) {
		return p, true
	}
	if bare := gridOf(g.level, nil); bare.isOpen(p) {
		return g.nearestByWalking(bare, p)
	}
	t := g.terrain()
	scan := ringScan{centres: []Point{t.pullIn(p)}, nearestCells: nearestCells{best: infinity}}
	for scan.widen(t, func(id int32) bool { return g.isOpen(t.point(id)) }) {
	}
	if len(scan.found) == 0 {
		return p, false
	}
	return t.point(slices.Min(scan.found)), true
}

func (g *Grid) nearestByWalking(bare *Grid, p Point) (Point, bool) {
	ctx := context.Background()
	s := Searcher[Point]{Graph: bare}
	walk, err := s.Find(ctx, Query[Point]{Starts: []Point{p}, IsGoal: g.isOpen})
	if err != nil {
		return p, false
	}
	best := walk.Nodes[len(walk.Nodes)-1]
	asNear, _ := s.FieldFrom(ctx, walk.Cost, p) // if this fails, the field is empty
	for cell := range asNear.All() {
		if g.terrain().id(cell) < g.terrain().id(best) && g.isOpen(cell) {
			best = cell
		}
	}
	return best, true
}

// Connected reports whether [Search] would find a path from one cell to another.
// To ask whether a tower would seal a route, set its cost, ask, and set it back.
//
// The grid follows its connected components through small edits, so this mostly
// takes constant time. Otherwise it is a greedy search.
func (g *Grid) Connected(from, to Point) bool {
	if !g.isOpen(from) || !g.isOpen(to) {
		return false
	}
	t, err := g.settled(checkpoint{})
	if err != nil {
		return false
	}
	s := Searcher[Point]{Graph: g}
	if t.costRanges.all().most < vast { // so that no path costs too much to add up
		if v := g.view(); !v.dynamic() && !v.rulesSteps() && !t.hasEdges() && t.knowsRegions() {
			return t.regions.of(t.id(from)) == t.regions.of(t.id(to))
		}
		s.Weight = 4
	}
	_, err = s.Search(context.Background(), from, to)
	return err == nil
}
