package search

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

// An Extent says what left nodes out of a flood.
type Extent uint8

const (
	WholeGraph Extent = iota
	ToTheBound
	UntilSomeNodes
)

// A Flood closes the nodes within the bound of its search, and lists them in the
// tree's trail, cheapest first.
type Flood struct {
	search     *Search
	until      *graph.IDSet
	stopsEarly bool  // once those are closed
	wanted     int   // of those, still
	vague      bool  // other nodes count as being at them
	last       int32 // the node that it stopped at, which is neither queued nor expanded; or none
	overBound  bool
}

// OpenFlood opens the origins of a query that has begun with no goal. The flood will stop
// once it has closed all of until, or with skipCutOff all of them that may be in reach.
func (s *Search) OpenFlood(ctx context.Context, until []graph.End, skipCutOff bool) (_ *Flood, err error) {
	if err := s.Prepare(ctx); err != nil && err != ErrExhausted {
		return nil, err
	}
	f := &Flood{search: s, until: &s.Listed, stopsEarly: len(until) > 0, last: graph.None}
	if skipCutOff {
		until, err = s.Space.DropCutOff(task.Checkpoint{Ctx: ctx}, until)
		if err != nil {
			return nil, err
		}
	}
	f.until.Reset()
	for _, node := range until {
		f.until.Add(node.ID)
		first, end := s.Space.Alike(node.ID)
		f.vague = first < end && !s.Backward
	}
	f.wanted = len(f.until.Members)
	s.Tree.TestsEvery = true
	s.Tree.Trail = s.Tree.Trail[:0]
	return f, nil
}

// Run may be called again if ctx stops it.
func (f *Flood) Run(ctx context.Context) (Extent, error) {
	s := f.search
	tree := &s.Tree
	stop := tree.Run(ctx, s.Expander, f)
	if w, ok := s.Space.(witness); ok && (stop == nil || stop == ErrExhausted) {
		stop = cmp.Or(w.CheckFrontier(context.Background(), tree, f.last), stop)
	}
	switch {
	case s.Edited():
		return 0, fault.ErrChanged
	case stop != nil && stop != ErrExhausted:
		return 0, s.Explain(stop)
	case stop == nil && !f.overBound:
		return UntilSomeNodes, nil
	case tree.Overflowed():
		return 0, s.Overflow()
	case f.overBound || tree.OverBudget > 0:
		return ToTheBound, nil
	}
	return WholeGraph, nil
}

func (f *Flood) arrive(id int32) bool {
	s := f.search
	tree := &s.Tree
	if tree.Records[id].G > s.Bound && !tree.LabelOf(id).Fits(s.Bound, tree.depth(id)) {
		f.overBound = true
		f.last = id
		return true
	}
	tree.Trail = container.Push(tree.Trail, id)
	f.wanted -= num.OneIf(f.until.Remove(id))
	if f.vague {
		for other, stop := s.Space.Alike(id); other < stop; other++ {
			f.wanted -= num.OneIf(f.until.Remove(other))
		}
	}
	if f.wanted > 0 || !f.stopsEarly {
		return false
	}
	f.last = id
	tree.MarkClosed(id)
	return true
}

// HandOver leaves the tree to a driver that goes on with no budget, and may improve any node.
func (f *Flood) HandOver() {
	tree := &f.search.Tree
	tree.Budget = math.MaxFloat64
	tree.usualUpTo = tree.Budget
	tree.MaxExpanded = math.MaxInt
	tree.NeverReopens = false
	tree.TestsEvery = false
	if f.last != graph.None {
		tree.Relax(f.last, tree.Records[f.last].Parent, tree.LabelOf(f.last), Estimate{})
	}
}

// LeastAt returns the least g among the accepted nodes that count as being at one, or +Inf.
func (s *Search) LeastAt(id int32, accept func(id int32) bool) float64 {
	least := num.Inf
	consider := func(id int32) {
		if accept(id) {
			least = min(least, s.Tree.Records[id].G)
		}
	}
	consider(id)
	for other, stop := s.Space.Alike(id); other < stop && !s.Backward; other++ {
		consider(other)
	}
	return least
}
