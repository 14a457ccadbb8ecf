package anyangle

import (
	"image"
	"math"
	"slices"

	"github.com/astar/astar/internal/grid"
	"github.com/astar/astar/internal/num"
)

// This file prices a route, and takes needless bends out of it.

// priceLeg is legCost, unless the leg goes by an edge from SetEdge.
func (r *router) priceLeg(from, to Vec) (cost float64, byEdge bool) {
	t := r.t
	cost = r.legCost(from, to)
	end := to.cell()
	if !t.HasEdges() || to != centreOf(end) || !t.IsEndOfEdge(t.ID(end)) {
		return cost, false
	}
	edgeFrom := func(start image.Point) (float64, bool) {
		if !start.In(t.Bounds()) || t.EdgeCost(t.ID(start), t.ID(end)) == grid.Unset {
			return 0, false
		}
		return r.grid.StepCost(start, end), true
	}
	if from == centreOf(from.cell()) {
		// An edge replaces the step to a neighbour, but a portal competes with the line.
		isStep := t.Adjacent(from.cell(), end)
		if isStep && t.ForBody && cost == num.Inf { // it would overlap something on the way
			return cost, false
		}
		if edge, exists := edgeFrom(from.cell()); exists && (isStep || edge <= cost) {
			return edge, true
		}
		return cost, false
	}
	// A unit that is partway along an edge to a neighbour pays for the rest.
	dx, dy := from.X-to.X, from.Y-to.Y
	if share := max(math.Abs(dx), math.Abs(dy)); share > 0 && share < 1 {
		start := end.Add(image.Pt(int(math.Round(dx/share)), int(math.Round(dy/share))))
		if edge, exists := edgeFrom(start); exists && liesOn(from, centreOf(start), to) && share*edge < cost {
			return share * edge, true
		}
	}
	return cost, false
}

// liesOn reports whether p is between two positions, but for the rounding of a unit that moves from one to the other.
func liesOn(p, a, b Vec) bool {
	const offTheLine = 0x1p-20
	dx, dy := b.X-a.X, b.Y-a.Y
	along := float64((p.X-a.X)*dx) + float64((p.Y-a.Y)*dy)
	across := float64((p.X-a.X)*dy) - float64((p.Y-a.Y)*dx)
	span := length(dx, dy)
	return along > 0 && along < span*span && math.Abs(across) < offTheLine*span
}

func (r *router) priceRoute(nodes []Vec) (total float64) {
	for i := 1; i < len(nodes); i++ {
		cost, _ := r.priceLeg(nodes[i-1], nodes[i])
		total += cost
	}
	return total
}

// tighten joins legs where one line does as well, such as one that crosses a border between
// two vertices. It returns what is left, and its cost. The first leg keeps its heading, as
// only that is sure to lead a unit that asks again towards the goal.
func (r *router) tighten(nodes []Vec) (kept []Vec, total float64) {
	legs := make([]float64, len(nodes)) // the cost of the one that ends at each node
	byEdge := make([]bool, len(nodes))
	for i := 1; i < len(nodes); i++ {
		legs[i], byEdge[i] = r.priceLeg(nodes[i-1], nodes[i])
	}
	kept = []Vec{nodes[0]}
	for from := 0; from < len(nodes)-1 && r.ctx.Err() == nil; {
		cost := legs[from+1]
		to := gallop(from+1, len(nodes)-1, func(to int) bool {
			if slices.Contains(byEdge[from+1:to+1], true) || from == 0 && !isStraight(nodes[:to+1]) {
				return false
			}
			direct, isEdge := r.priceLeg(nodes[from], nodes[to])
			if isEdge || !(direct < num.Inf) || num.Exceeds(direct, num.Sum(legs[from+1:to+1])) {
				return false
			}
			cost = direct
			return true
		})
		kept = append(kept, nodes[to])
		total += cost
		from = to
	}
	return kept, total
}

func isStraight(nodes []Vec) bool {
	a, b := nodes[0], nodes[len(nodes)-1]
	return !slices.ContainsFunc(nodes, func(p Vec) bool {
		return float64((p.X-a.X)*(b.Y-a.Y)) != float64((p.Y-a.Y)*(b.X-a.X))
	})
}

// gallop returns a far index that passes a test, from one that does up to a last. It doubles
// its stride while the test is passed and then halves it, so that a long way takes few tests.
// The index returned is the last to have passed.
func gallop(to, last int, passes func(to int) bool) int {
	stride := 1
	for to < last && passes(min(to+stride, last)) {
		to = min(to+stride, last)
		stride *= 2
	}
	for stride /= 2; stride > 0; stride /= 2 {
		if to+stride <= last && passes(to+stride) {
			to += stride
		}
	}
	return to
}
