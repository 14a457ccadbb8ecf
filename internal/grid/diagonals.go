package grid

import (
	"math"

	"github.com/astar/astar/internal/num"
)

// This file has the diagonals beside edges. A diagonal has two ways round its corner, of two
// straight steps each. A fence on those can close it, and a dear edge on them charges it a toll.

// ClearsFences reports whether the fences at its corner let a diagonal by.
// Around says which of the cells beside it are open.
func (t *Terrain) ClearsFences(id int32, d Direction, around Directions) bool {
	a, b := d.Sides()
	return !t.fenceAtCorner(id, a, b) || t.CutsCorner(id, d, around)
}

// fenceAtCorner reports whether either way round the diagonal with sides a and b has a fence.
func (t *Terrain) fenceAtCorner(id int32, a, b Direction) bool {
	cells := t.edges.cells
	return cells[id].fenced&(a.Bit()|b.Bit())|
		cells[id+t.Offsets[a]].fenced&b.Bit()|
		cells[id+t.Offsets[b]].fenced&a.Bit() != 0
}

// CutsCorner reports whether a diagonal may ignore the edges on one way round.
// It may if the move rule cuts corners, and the other way is open with no edge.
func (t *Terrain) CutsCorner(id int32, d Direction, around Directions) bool {
	if !t.Moves.PassesOneWall() {
		return false
	}
	plain := func(side Direction) bool {
		via := id + t.Offsets[side]
		return side.In(around) && t.EdgeCost(id, via) == Unset && t.EdgeCost(via, id+t.Offsets[d]) == Unset
	}
	a, b := d.Sides()
	return plain(a) || plain(b)
}

// A cellPair is the two ends of a step.
type cellPair struct{ from, to int32 }

// waysRound returns the two steps of each way round a diagonal.
func (t *Terrain) waysRound(id int32, d Direction) [2][2]cellPair {
	a, b := d.Sides()
	sideA, sideB := id+t.Offsets[a], id+t.Offsets[b]
	far := id + t.Offsets[d]
	return [2][2]cellPair{
		{{id, sideA}, {sideA, far}},
		{{id, sideB}, {sideB, far}},
	}
}

// findTolled returns the diagonals that have an open edge on a way round. A body
// pays through edges of its own instead.
func (t *Terrain) findTolled(id int32) (tolled Directions) {
	if t.ForBody || !t.Moves.HasDiagonals() {
		return 0
	}
	for d := FirstDiagonal; d < 8; d++ {
		for _, way := range t.waysRound(id, d) {
			for _, step := range way {
				if cost := t.EdgeCost(step.from, step.to); cost != Unset && cost < num.Inf {
					tolled |= d.Bit()
				}
			}
		}
	}
	return tolled
}

// Toll returns what the dearer way round a diagonal costs beyond the ordinary.
// It goes by the costs under no rules, so that no rule can lower it.
func (t *Terrain) Toll(id int32, d Direction) (toll float64) {
	if !d.In(t.edges.cells[id].tolled) {
		return 0
	}
	for _, way := range t.waysRound(id, d) {
		excess := 0.0
		for _, step := range way {
			ordinary := t.bare.Costs[step.to]
			if ordinary == num.Inf { // the diagonal squeezes by a wall
				ordinary = t.bare.Costs[id+t.Offsets[d]]
			}
			if set := t.EdgeCost(step.from, step.to); set > ordinary && set < num.Inf {
				excess += set - ordinary
			}
		}
		toll = max(toll, min(excess, math.MaxFloat64))
	}
	return toll
}

// withToll returns the cost of a diagonal under no rules, with its toll.
func (t *Terrain) withToll(id int32, d Direction) float64 {
	ordinary := t.StepCost(d, t.bare.Costs[id+t.Offsets[d]])
	return min(ordinary+t.Toll(id, d), math.MaxFloat64)
}
