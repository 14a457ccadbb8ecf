package cch

import (
	"slices"

	"github.com/astar/astar/internal/graph"
	"github.com/astar/astar/internal/num"
)

// This file finds a least vertex cut, by maximum flow.

// A vertexCut is a set of nodes whose removal splits a graph in two.
type vertexCut struct {
	nodes    []bool
	sparsity float64 // its size over the product of the sides' sizes; lower is better
}

// cutAlong returns the sparsest of the minimum cuts between ever larger shares of
// an axis's two ends. It stops early if they grow too wide, so may find none.
func (d *dissection) cutAlong(g *graph.AdjacencyLists, axis []int32) vertexCut {
	n := len(axis)
	f := newFlow(g)
	best := vertexCut{sparsity: num.Inf}
	for _, percent := range [...]int64{20, 30, 40} {
		ends := max(int(int64(n)*percent/100), 1)
		sources, sinks := axis[:ends], axis[n-ends:]
		for _, v := range sinks {
			f.isSink[v] = true
		}
		for f.augment(sources) {
			if f.paths > d.widest || d.Ctx.Err() != nil {
				return best
			}
		}
		if cut := f.minimumCut(); cut.sparsity < best.sparsity {
			best = cut
		}
	}
	return best
}

// A flow is a set of paths from sources to sinks that share no node. The most
// there can be is the size of a minimum vertex cut (Menger's theorem).
//
// Each node is split into two states, an entrance and an exit, with room for
// one path between them.
type flow struct {
	*graph.AdjacencyLists
	fedBy  []int32 // by node: the one before it on its path, outsideGraph, or none
	isSink []bool
	paths  int

	cameFrom []int32 // by state, in the last search; none if it was not reached
	scratch  []int32 // with room for every state
}

const (
	outsideGraph int32 = -2 // what comes before a source
	claimedState int32 = -3 // in cameFrom: addPath has been here since the search
)

func entranceOf(v int32) int32    { return 2 * v }
func exitOf(v int32) int32        { return 2*v + 1 }
func nodeOfState(s int32) int32   { return s / 2 }
func isEntrance(state int32) bool { return state%2 == 0 }

func newFlow(g *graph.AdjacencyLists) flow {
	n := g.Size()
	return flow{
		AdjacencyLists: g,
		fedBy:          slices.Repeat([]int32{graph.None}, n),
		isSink:         make([]bool, n),
		cameFrom:       make([]int32, 2*n),
		scratch:        make([]int32, 0, 2*n),
	}
}

// augment searches the residual graph breadth first, and adds the augmenting
// paths that it finds. It reports whether there were any.
//
// It has its own queue because cameFrom already says what has been reached.
// Keeping the set of a BreadthFirst as well makes Prepare a fifth slower.
func (f *flow) augment(sources []int32) bool {
	for i := range f.cameFrom {
		f.cameFrom[i] = graph.None
	}
	queue := f.scratch[:0]
	visit := func(state, from int32) {
		if f.cameFrom[state] == graph.None {
			f.cameFrom[state] = from
			queue = append(queue, state)
		}
	}
	for _, v := range sources {
		visit(entranceOf(v), outsideGraph)
	}
	var arrivals []int32
	for i := 0; i < len(queue); i++ {
		state := queue[i]
		v := nodeOfState(state)
		switch {
		case isEntrance(state):
			if before := f.fedBy[v]; before == graph.None {
				visit(exitOf(v), state)
			} else if before != outsideGraph {
				visit(exitOf(before), state) // back along the path that holds v
			}
		case f.isSink[v]:
			arrivals = append(arrivals, state)
		default:
			if f.fedBy[v] != graph.None {
				visit(entranceOf(v), state) // back through v
			}
			for _, w := range f.Of(v) {
				visit(entranceOf(w), state)
			}
		}
	}
	for _, last := range arrivals {
		f.addPath(last)
	}
	return len(arrivals) > 0
}

// addPath follows the search back from a sink's exit, and adds that path to the
// flow, unless it runs into another from the same search.
func (f *flow) addPath(last int32) {
	route := f.scratch[:0]
	for state := last; state != outsideGraph; {
		previous := f.cameFrom[state]
		if previous == claimedState {
			return
		}
		f.cameFrom[state] = claimedState
		route = append(route, state)
		state = previous
	}
	for i, state := range route {
		if !isEntrance(state) {
			continue
		}
		switch v := nodeOfState(state); {
		case i == len(route)-1:
			f.fedBy[v] = outsideGraph
		case route[i+1] == exitOf(v): // it went back through v, which frees it
			f.fedBy[v] = graph.None
		default:
			f.fedBy[v] = nodeOfState(route[i+1])
		}
	}
	f.paths++
}

// minimumCut returns the nodes that the last search could enter but not leave.
// That search must have found no path.
func (f *flow) minimumCut() vertexCut {
	n := f.Size()
	nodes := make([]bool, n)
	sourceSide := 0
	for v := range int32(n) {
		entered := f.cameFrom[entranceOf(v)] != graph.None
		left := f.cameFrom[exitOf(v)] != graph.None
		nodes[v] = entered && !left
		sourceSide += num.OneIf(left)
	}
	sinkSide := n - f.paths - sourceSide
	return vertexCut{nodes, float64(f.paths) / (float64(sourceSide+1) * float64(sinkSide+1))}
}
