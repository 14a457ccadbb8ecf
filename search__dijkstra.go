package astar

import (
	"cmp"
	"context"
	"math"

	"github.com/astar/astar/internal/container"
	"github.com/astar/astar/internal/fault"
	"github.com/astar/astar/internal/graph"
	"github.com/astar/astar/internal/num"
	"github.com/astar/astar/internal/task"
)

// This file is Dijkstra's algorithm, which is the loop of A* with no goal and no estimate.

// An extent says what left nodes out of a flood.
type extent uint8

const (
	wholeGraph extent = iota
	toTheBound
	untilSomeNodes
)

// A flood closes the nodes within the bound of its search, and lists them in the
// tree's trail, cheapest first.
type flood struct {
	search     *search
	until      *graph.IDSet
	stopsEarly bool  // once those are closed
	wanted     int   // of those, still
	vague      bool  // other nodes count as being at them
	last       int32 // the node that it stopped at, which is neither queued nor expanded; or none
	overBound  bool
}

// openFlood opens the origins of a query that has begun with no goal. The flood will stop
// once it has closed all of until, or with skipCutOff all of them that may be in reach.
func (s *search) openFlood(ctx context.Context, until []graph.End, skipCutOff bool) (_ *flood, err error) {
	if err := s.prepare(ctx); err != nil && err != errExhausted {
		return nil, err
	}
	f := &flood{search: s, until: &s.listed, stopsEarly: len(until) > 0, last: graph.None}
	if skipCutOff {
		until, err = s.space.dropCutOff(task.Checkpoint{Ctx: ctx}, until)
		if err != nil {
			return nil, err
		}
	}
	f.until.Reset()
	for _, node := range until {
		f.until.Add(node.ID)
		first, end := s.space.alike(node.ID)
		f.vague = first < end && !s.backward
	}
	f.wanted = len(f.until.Members)
	s.tree.testsEvery = true
	s.tree.trail = s.tree.trail[:0]
	return f, nil
}

// run may be called again if ctx stops it.
func (f *flood) run(ctx context.Context) (extent, error) {
	s := f.search
	tree := &s.tree
	stop := tree.run(ctx, s.expander, f)
	if w, ok := s.space.(witness); ok && (stop == nil || stop == errExhausted) {
		stop = cmp.Or(w.checkFrontier(context.Background(), tree, f.last), stop)
	}
	switch {
	case s.edited():
		return 0, fault.ErrChanged
	case stop != nil && stop != errExhausted:
		return 0, s.explain(stop)
	case stop == nil && !f.overBound:
		return untilSomeNodes, nil
	case tree.overflowed():
		return 0, s.overflow()
	case f.overBound || tree.overBudget > 0:
		return toTheBound, nil
	}
	return wholeGraph, nil
}

func (f *flood) arrive(id int32) bool {
	s := f.search
	tree := &s.tree
	if tree.records[id].g > s.bound && !tree.labelOf(id).Fits(s.bound, tree.depth(id)) {
		f.overBound = true
		f.last = id
		return true
	}
	tree.trail = container.Push(tree.trail, id)
	f.wanted -= num.OneIf(f.until.Remove(id))
	if f.vague {
		for other, stop := s.space.alike(id); other < stop; other++ {
			f.wanted -= num.OneIf(f.until.Remove(other))
		}
	}
	if f.wanted > 0 || !f.stopsEarly {
		return false
	}
	f.last = id
	tree.markClosed(id)
	return true
}

// handOver leaves the tree to a driver that goes on with no budget, and may improve any node.
func (f *flood) handOver() {
	tree := &f.search.tree
	tree.budget = math.MaxFloat64
	tree.usualUpTo = tree.budget
	tree.maxExpanded = math.MaxInt
	tree.neverReopens = false
	tree.testsEvery = false
	if f.last != graph.None {
		tree.relax(f.last, tree.records[f.last].parent, tree.labelOf(f.last), searchEstimate{})
	}
}

// leastAt returns the least g among the accepted nodes that count as being at one, or +Inf.
func (s *search) leastAt(id int32, accept func(id int32) bool) float64 {
	least := num.Inf
	consider := func(id int32) {
		if accept(id) {
			least = min(least, s.tree.records[id].g)
		}
	}
	consider(id)
	for other, stop := s.space.alike(id); other < stop && !s.backward; other++ {
		consider(other)
	}
	return least
}
