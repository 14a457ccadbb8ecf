package network

import (
	"cmp"
	"fmt"
	"math"

	"github.com/astar/astar/internal/cch"
	"github.com/astar/astar/internal/fault"
	"github.com/astar/astar/internal/graph"
	"github.com/astar/astar/internal/num"
	"github.com/astar/astar/internal/search"
	"github.com/astar/astar/internal/task"
)

// This file has what a network offers a distance matrix.

// SolveAll fills a table from each start to each goal. Its error is ErrDeclined if the hierarchy cannot.
func (s *Space) SolveAll(c task.Checkpoint, starts, goals []graph.End, table graph.Table) error {
	n := s.network
	if s.request.Plain || s.rule != nil || n.SumsMayOverflow() || !s.hierarchyHas(starts) || !s.hierarchyHas(goals) {
		return search.ErrDeclined
	}
	h := n.Prepared
	if err := h.Update(c); err != nil {
		return err
	}
	if table.Value != nil {
		return s.solveWithSums(c, starts, goals, table)
	}
	return h.EachPair(c, new(cch.UpwardSearcher), starts, goals, func(start, goal int, m cch.Meeting) {
		table.Costs[start][goal] = s.withinBound(m.Cost)
	})
}

// withinBound returns the cost of a path over shortcut arcs, or +Inf if that is over MaxCost.
func (s *Space) withinBound(cost float64) float64 {
	// The sum does not say how many steps it has, so allow the most.
	if bound := s.request.Bound; cost > bound && !(num.Label{G: cost}).Fits(bound, s.network.Size()) {
		return num.Inf
	}
	return cost
}

func (s *Space) solveWithSums(c task.Checkpoint, starts, goals []graph.End, table graph.Table) error {
	h := s.network.Prepared
	summer := h.NewSummer(func(edge int32) (float64, error) { return s.valueOf(edge, table.Value) })
	defer summer.Release()
	paths := make([]cch.Path, len(starts)*len(goals))
	err := h.EachPair(c, new(cch.UpwardSearcher), starts, goals, func(start, goal int, m cch.Meeting) {
		table.Costs[start][goal] = s.withinBound(m.Cost)
		if table.Costs[start][goal] < num.Inf {
			paths[start*len(goals)+goal] = summer.Note(m)
		}
	})
	if err == nil {
		err = summer.AddUp(c)
	}
	for start := 0; start < len(starts) && err == nil; start++ {
		for goal := 0; goal < len(goals) && err == nil; goal++ {
			table.Sums[start][goal] = num.Inf
			if table.Costs[start][goal] < num.Inf {
				table.Sums[start][goal], err = summer.Sum(paths[start*len(goals)+goal])
			}
		}
		err = cmp.Or(err, c.Err())
	}
	return err
}

// StepValue returns the value of the first of the cheapest edges from one node to another.
func (s *Space) StepValue(from, to int32, value func(edge int) float64) (float64, error) {
	edge := s.cheapestStep(from, to)
	if s.edited() || edge.Cost == num.Inf {
		return 0, cmp.Or(s.request.Invalid, fault.ErrChanged)
	}
	return s.valueOf(edge.Tag, value)
}

func (s *Space) valueOf(edge int32, value func(edge int) float64) (float64, error) {
	v := value(int(edge))
	switch {
	case s.edited():
		return 0, fault.ErrChanged
	case math.IsNaN(v):
		ends := s.network.Edges[edge]
		name := s.request.Caller.Name
		return 0, fmt.Errorf("%w: the value of edge %d (%s to %s) is NaN", fault.ErrInvalidCost, edge, name(ends.From), name(ends.To))
	}
	return v, nil
}
