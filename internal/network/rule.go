package network

import (
	"fmt"
	"math"

	"github.com/astar/astar/internal/fault"
	"github.com/astar/astar/internal/graph"
	"github.com/astar/astar/internal/num"
)

// A Rule raises the costs of edges, after any rule under it. A nil one changes nothing.
type Rule struct {
	Under *Rule
	Raise func(edge int, cost float64) float64
}

// A loweredEdge is what a rule has done wrong.
type loweredEdge struct {
	edge          int32
	cost, lowered float64
}

// ErrorOn names the ends of the edge.
func (e *loweredEdge) ErrorOn(n *Network, name func(id int32) string) error {
	ends := n.Edges[e.edge]
	return fmt.Errorf("%w: a rule changes the cost of edge %d (%s to %s) from %v to %v; it may only raise a cost",
		fault.ErrInvalidCost, e.edge, name(ends.From), name(ends.To), e.cost, e.lowered)
}

// Cost returns that of an arc under all the rules. After a bad one it is NaN.
func (r *Rule) Cost(a graph.Arc) (float64, *loweredEdge) {
	if r == nil {
		return a.Cost, nil
	}
	cost := a.Cost
	if r.Under != nil {
		var bad *loweredEdge
		cost, bad = r.Under.Cost(a)
		if bad != nil {
			return cost, bad
		}
	}
	if cost == num.Inf {
		return cost, nil
	}
	raised := r.Raise(int(a.Tag), cost)
	if !(raised >= cost) {
		return math.NaN(), &loweredEdge{a.Tag, cost, raised}
	}
	return math.Abs(raised), nil // not -0
}

// CheapestTo returns the first of the cheapest arcs to a node. If none is open, or a rule is bad, its cost is +Inf.
func (r *Rule) CheapestTo(arcs []graph.Arc, to int32) (best graph.Arc, bad *loweredEdge) {
	best.Cost = num.Inf
	for _, a := range arcs {
		if a.To != to {
			continue
		}
		if r != nil {
			a.Cost, bad = r.Cost(a)
			if bad != nil {
				return graph.Arc{Cost: num.Inf}, bad
			}
		}
		if a.Cost < best.Cost {
			best = a
		}
	}
	return best, nil
}
