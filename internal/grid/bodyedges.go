package grid

import (
	"image"
	"slices"

	"github.com/astar/astar/internal/graph"
	"github.com/astar/astar/internal/num"
)

// This file has the edges of a big or round unit.

// paysFor reports whether a cell under the body at p counts towards its cost.
// All do for a square, and only the centre for a disc.
func (b *body) paysFor(p, cell image.Point) bool { return b.Size > 1 || cell == p }

// straddles reports whether a fence runs through the body at p, where it fits.
// Marked is as for markedCells.
func (b *body) straddles(t *Terrain, p image.Point, marked []image.Point) bool {
	if !t.HasEdges() {
		return false
	}
	covered := func(cell image.Point) bool { return b.covers(p, cell) }
	for cell := range b.markedCells(t, p, marked) {
		if t.FencedFrom(cell, covered) {
			return true
		}
	}
	return false
}

// FencedFrom reports whether a side of a cell is closed both ways, with a cell
// that matches beyond it.
func (t *Terrain) FencedFrom(cell image.Point, matches func(image.Point) bool) bool {
	for rest := t.edges.cells[t.ID(cell)].fenced; rest != 0; rest &= rest - 1 {
		d := FirstOf(rest)
		if t.Moves.CrossesCorner(d) {
			continue
		}
		other := cell.Add(Steps[d])
		bothWays := d.Opposite().In(t.edges.cells[t.ID(other)].fenced)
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
func (b *body) edgesFrom(t *Terrain, p image.Point, marked []image.Point) (edges []graph.Arc, followCosts bool) {
	for _, edge := range t.edgesFrom(t.ID(p)) {
		if !t.Adjacent(p, t.Point(edge.To)) {
			edges = append(edges, edge)
		}
	}

	var met edgesMet
	for cell := range b.markedCells(t, p, marked) {
		pays := b.paysFor(p, cell)
		met.addEdges(t, p, cell, pays)
		met.addCorners(t, t.ID(cell), pays)
		followCosts = followCosts || pays && t.HasOpenEdge(t.ID(cell))
	}

	for d, step := range met {
		to := p.Add(Steps[d])
		ordinary := step.count == 0 && step.dearest == 0
		if ordinary || !to.In(t.Bounds()) {
			continue
		}
		edge := graph.Arc{Cost: step.dearest, To: t.ID(to), Tag: int32(ByEdge)}
		if payingCells := b.Size * b.Size; step.count < payingCells && edge.Cost < num.Inf {
			if entered, _ := b.cost(t, to, t.dearest); entered < num.Inf {
				edge.Cost = max(edge.Cost, t.StepCost(Direction(d), entered))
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
func (met *edgesMet) addEdges(t *Terrain, p, cell image.Point, pays bool) {
	for _, edge := range t.edgesFrom(t.ID(cell)) {
		to := t.Point(edge.To)
		matters := pays || edge.Cost == num.Inf
		if !matters || !t.Adjacent(cell, to) {
			continue
		}
		d := DirectionOf(t.Moves.translate(p, cell, to).Sub(p))
		met[d].dearest = max(met[d].dearest, edge.Cost)
		met[d].count++
	}
}

// addCorners adds the fences and tolls beside the diagonals from one cell of a
// body. A body never cuts the end of a fence, whatever the move rule.
func (met *edgesMet) addCorners(t *Terrain, id int32, pays bool) {
	if !t.NearEdge(id) || !t.Moves.HasDiagonals() {
		return
	}
	for d := FirstDiagonal; d < 8; d++ {
		a, b := d.Sides()
		switch {
		case pays && t.EdgeCost(id, id+t.Offsets[d]) != Unset:
			// The diagonal's own edge overrides those beside it.
		case t.fenceAtCorner(id, a, b):
			met[d].dearest = num.Inf
			met[d].count++
		case pays && t.Toll(id, d) > 0:
			met[d].dearest = max(met[d].dearest, t.withToll(id, d))
		}
	}
}
