package astar

import (
	"math/bits"
	"runtime"
	"slices"

	"github.com/astar/astar/internal/num"
)

// none stands for no node.
const none int32 = -1

// maxCells bounds the cells of a grid, and whatever else is allocated all at once.
var maxCells = func() int {
	if bits.UintSize == 32 || runtime.GOARCH == "wasm" {
		return 1 << 24
	}
	return 1 << 28
}()

// An arc is an edge between numbered nodes.
type arc struct {
	cost float64
	to   int32
	tag  int32 // on a network, the edge's number; on a grid, the step's direction
}

// cheapestTo returns the first of the cheapest open arcs to a node. If there is
// none, its cost is +Inf.
func cheapestTo(arcs []arc, to int32) arc {
	best := arc{cost: num.Inf}
	for _, a := range arcs {
		if a.to == to && a.cost < best.cost {
			best = a
		}
	}
	return best
}

// An end is a start or a goal, with what it costs to set out or finish there.
type end struct {
	id   int32
	cost float64
}

// leastCosts returns the least cost with which each node is listed.
func leastCosts(ends []end) map[int32]float64 {
	costs := make(map[int32]float64, len(ends))
	for _, e := range ends {
		if cost, listed := costs[e.id]; !listed || e.cost < cost {
			costs[e.id] = e.cost
		}
	}
	return costs
}

// anyCost reports whether some end has a cost of its own.
func anyCost(ends []end) bool {
	return slices.ContainsFunc(ends, func(e end) bool { return e.cost != 0 })
}

// costAt reads a list of start or goal costs, which may be empty for all zero.
func costAt(costs []float64, i int) float64 {
	if len(costs) == 0 {
		return 0
	}
	return max(costs[i], 0) // not -0
}

// A span is where one node's arcs lie in a list of them all.
type span struct{ first, count uint32 }
