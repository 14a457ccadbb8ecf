package astar

import (
	"slices"

	"github.com/astar/astar/internal/graph"
	"github.com/astar/astar/internal/num"
)

// This file has the edges of a big or round unit.

// paysFor reports whether a cell under the body at p counts towards its cost.
// All do for a square, and only the centre for a disc.
func (b *body) paysFor(p, cell Point) bool { return b.size > 1 || cell == p }

// straddles reports whether a fence runs through the body at p, where it fits.
// Marked is as for markedCells.
func (b *body) straddles(t *terrain, p Point, marked []Point) bool {
	if !t.hasEdges() {
		return false
	}
	covered := func(cell Point) bool { return b.covers(p, cell) }
	for cell := range b.markedCells(t, p, marked) {
		if t.fencedFrom(cell, covered) {
			return true
		}
	}
	return false
}

// fencedFrom reports whether a side of a cell is closed both ways, with a cell
// that matches beyond it.
func (t *terrain) fencedFrom(cell Point, matches func(Point) bool) bool {
	for rest := t.edges.cells[t.id(cell)].fenced; rest != 0; rest &= rest - 1 {
		d := firstOf(rest)
		if t.moves.crossesCorner(d) {
			continue
		}
		other := cell.Add(steps[d])
		bothWays := d.opposite().in(t.edges.cells[t.id(other)].fenced)
		if bothWays && matches(other) {
			return true
		}
	}
	return false
}

// partlyByEdge, plus a direction, tags an edge that only some of a body's cells
// take. The others pay for the cells they enter, so the step costs no less than
// an ordinary one.
const partlyByEdge = 16

// edgesFrom returns the edges that the body has at p, where it fits. It takes
// only the portals at p itself. A step to a neighbour is closed if it is for any
// cell of the body, and otherwise costs the most that it does for one that pays.
// FollowCosts says whether the result may change with the cost of a cell.
func (b *body) edgesFrom(t *terrain, p Point, marked []Point) (edges []graph.Arc, followCosts bool) {
	for _, edge := range t.edgesFrom(t.id(p)) {
		if !t.adjacent(p, t.point(edge.To)) {
			edges = append(edges, edge)
		}
	}

	var met edgesMet
	for cell := range b.markedCells(t, p, marked) {
		pays := b.paysFor(p, cell)
		met.addEdges(t, p, cell, pays)
		met.addCorners(t, t.id(cell), pays)
		followCosts = followCosts || pays && t.hasOpenEdge(t.id(cell))
	}

	for d, step := range met {
		to := p.Add(steps[d])
		ordinary := step.count == 0 && step.dearest == 0
		if ordinary || !to.In(t.bounds()) {
			continue
		}
		edge := graph.Arc{Cost: step.dearest, To: t.id(to), Tag: int32(byEdge)}
		if payingCells := b.size * b.size; step.count < payingCells && edge.Cost < num.Inf {
			if entered, _ := b.cost(t, to, t.dearest); entered < num.Inf {
				edge.Cost = max(edge.Cost, t.stepCost(direction(d), entered))
				edge.Tag = partlyByEdge + int32(d)
			}
		}
		at, _ := findEdge(edges, edge.To)
		edges = slices.Insert(edges, at, edge)
	}
	return edges, followCosts
}

// edgesMet sums up, for each direction, the edges that a body's cells meet on that step.
type edgesMet [8]struct {
	dearest float64
	count   int // of edges and fences; a toll does not replace the ordinary cost
}

// addEdges adds the edges from one cell of the body at p to its neighbours.
func (met *edgesMet) addEdges(t *terrain, p, cell Point, pays bool) {
	for _, edge := range t.edgesFrom(t.id(cell)) {
		to := t.point(edge.To)
		matters := pays || edge.Cost == num.Inf
		if !matters || !t.adjacent(cell, to) {
			continue
		}
		d := directionOf(t.moves.translate(p, cell, to).Sub(p))
		met[d].dearest = max(met[d].dearest, edge.Cost)
		met[d].count++
	}
}

// addCorners adds the fences and tolls beside the diagonals from one cell of a
// body. A body never cuts the end of a fence, whatever the move rule.
func (met *edgesMet) addCorners(t *terrain, id int32, pays bool) {
	if !t.nearEdge(id) || !t.moves.hasDiagonals() {
		return
	}
	for d := firstDiagonal; d < 8; d++ {
		a, b := d.sides()
		switch {
		case pays && t.edgeCost(id, id+t.offsets[d]) != unset:
			// The diagonal's own edge overrides those beside it.
		case t.fenceAtCorner(id, a, b):
			met[d].dearest = num.Inf
			met[d].count++
		case pays && t.toll(id, d) > 0:
			met[d].dearest = max(met[d].dearest, t.withToll(id, d))
		}
	}
}
