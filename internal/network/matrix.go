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
	bound := s.request.Bound
	if s.request.Plain || s.rule != nil || n.SumsMayOverflow() || !s.hierarchyHas(starts) || !s.hierarchyHas(goals) {
		return search.ErrDeclined
	}
	h := n.Prepared
	if err := h.Update(c); err != nil {
		return err
	}
	var summer *cch.Summer
	if table.Value != nil {
		summer = h.NewSummer(func(edge int32) (float64, error) { return s.valueOf(edge, table.Value) })
	}
	return h.EachPair(c, new(cch.UpwardSearcher), starts, goals, func(start, goal int, m cch.Meeting) (err error) {
		// A sum over shortcut arcs does not say how many steps it has, so allow the most.
		if m.Cost > bound && !(num.Label{G: m.Cost}).Fits(bound, n.Size()) {
			m.Cost = num.Inf
		}
		table.Costs[start][goal] = m.Cost
		switch {
		case summer == nil:
		case m.Cost == num.Inf:
			table.Sums[start][goal] = num.Inf
		default:
			table.Sums[start][goal], err = summer.Along(m)
		}
		return err
	})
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
