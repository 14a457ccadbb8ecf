package astar

import (
	"context"

	"github.com/astar/astar/internal/graph"
	"github.com/astar/astar/internal/num"
	"github.com/astar/astar/internal/search"
	"github.com/astar/astar/internal/threshold"
)

// This file tries the direct way through a graph of the user's. See search.Descent.

// A descent keeps what the graph has told it. If it gets stuck, the loop expands the same
// nodes in the same order, and the graph is not asked about them again.
type descent[N comparable] struct {
	search.Descent
	nodes       []N
	edges       []Edge[N]
	ends        []int // by node whose edges are kept: where those end
	replayed    int   // nodes
	isReplaying bool
}

func (d *descent[N]) release() {
	clear(d.nodes)
	clear(d.edges)
	d.nodes = d.nodes[:0]
	d.edges = d.edges[:0]
	if cap(d.edges) > 2*threshold.LongestDescent { // some node had very many
		d.edges = nil
	}
	d.ends = d.ends[:0]
	d.replayed = 0
	d.isReplaying = false
}

// descend returns the path that the loop would, if that is the direct way.
func (g *ownGraph[N]) descend(ctx context.Context, s *search.Search) (_ Path[N], arrived bool) {
	d := &g.descent
	if s.BeginDescent(ctx, &d.Descent) && g.walkDown(ctx, s) {
		nodes := make([]N, len(d.nodes))
		copy(nodes, d.nodes)
		return Path[N]{Nodes: nodes, Cost: d.Cost, Expanded: d.Steps}, true
	}
	d.isReplaying = len(d.ends) > 0
	return Path[N]{}, false
}

// walkDown reports whether it reaches the goal. It leaves anything unusual to the loop.
func (g *ownGraph[N]) walkDown(ctx context.Context, s *search.Search) bool {
	d := &g.descent
	at := g.Node(s.Starts[0].ID)
	for d.IsWithinLimits(len(d.edges)) && ctx.Err() == nil && !s.Edited() {
		d.nodes = append(d.nodes, at)
		if at == g.estimator.goals[0] {
			return true
		}
		edges := g.rawEdges(at, 0, false)
		d.edges = append(d.edges, edges...)
		d.ends = append(d.ends, len(d.edges))
		if g.space.ChecksMetric && g.estimator.refutation(at, edges) != graph.None {
			return false
		}
		g.showEdges(edges)
		if s.Invalid != nil {
			s.Invalid = nil // the loop will come upon it in its turn
			return false
		}
		// The loop passes over the second of two parallel edges, and may then take another.
		if d.Stuck || d.Best < 0 || d.Tied && hasParallel(edges[:d.Best+1]) {
			return false
		}
		at = edges[d.Best].To
		d.Take(edges[d.Best].Cost)
	}
	return false
}

// showEdges shows the descent each edge of a node, with the estimate at its end.
func (g *ownGraph[N]) showEdges(edges []Edge[N]) {
	d := &g.descent.Descent
	e := g.estimator
	for i := range edges {
		edge := &edges[i]
		if !num.IsUsual(edge.Cost) {
			d.Stuck = d.Stuck || edge.Cost != num.Inf
			continue
		}
		var h float64
		switch {
		case holdsNaN(edge.To):
			d.Stuck = true
		case e.direct != nil:
			h = e.direct(edge.To, e.goals[0])
		case g.space.ChecksMetric:
			h = e.measure(edge.To, e.positions[i])
		default:
			h = e.ask(edge.To)
		}
		if !d.Raises(edge.Cost, h) {
			d.Consider(i, edge.Cost, h)
		}
	}
}

// hasParallel reports whether an earlier edge has the same end as the last.
func hasParallel[N comparable](edges []Edge[N]) bool {
	last := len(edges) - 1
	for i := range last {
		if edges[i].To == edges[last].To {
			return true
		}
	}
	return false
}

func (d *descent[N]) isNext(n N) bool { return d.nodes[d.replayed] == n }

// replay returns the edges of the next node.
func (d *descent[N]) replay() []Edge[N] {
	first := 0
	if d.replayed > 0 {
		first = d.ends[d.replayed-1]
	}
	end := d.ends[d.replayed]
	d.replayed++
	d.isReplaying = d.replayed < len(d.ends)
	return d.edges[first:end]
}
