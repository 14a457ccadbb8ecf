package graph

import (
	"math/bits"
	"runtime"
	"slices"

	"github.com/astar/astar/internal/num"
)

// None stands for no node.
const None int32 = -1

// MaxCells bounds the cells of a grid, and whatever else is allocated all at once.
var MaxCells = func() int {
	if bits.UintSize == 32 || runtime.GOARCH == "wasm" {
		return 1 << 24
	}
	return 1 << 28
}()

// An Arc is an edge between numbered nodes.
type Arc struct {
	Cost float64
	To   int32
	Tag  int32 // on a network, the edge's number; on a grid, the step's direction
}

// CheapestTo returns the first of the cheapest open arcs to a node. If there is
// none, its cost is +Inf.
func CheapestTo(arcs []Arc, to int32) Arc {
	best := Arc{Cost: num.Inf}
	for _, a := range arcs {
		if a.To == to && a.Cost < best.Cost {
			best = a
		}
	}
	return best
}

// An End is a start or a goal, with what it costs to set out or finish there.
type End struct {
	ID   int32
	Cost float64
}

// LeastCosts returns the least cost with which each node is listed.
func LeastCosts(ends []End) map[int32]float64 {
	costs := make(map[int32]float64, len(ends))
	for _, e := range ends {
		if cost, listed := costs[e.ID]; !listed || e.Cost < cost {
			costs[e.ID] = e.Cost
		}
	}
	return costs
}

// AnyCost reports whether some end has a cost of its own.
func AnyCost(ends []End) bool {
	return slices.ContainsFunc(ends, func(e End) bool { return e.Cost != 0 })
}

// CostAt reads a list of start or goal costs, which may be empty for all zero.
func CostAt(costs []float64, i int) float64 {
	if len(costs) == 0 {
		return 0
	}
	return max(costs[i], 0) // not -0
}

// A Span is where one node's arcs lie in a list of them all.
type Span struct{ First, Count uint32 }
