package astar

import (
	"math"

	"github.com/astar/astar/internal/num"
)

// This file has the diagonals beside edges. A diagonal has two ways round its corner, of two
// straight steps each. A fence on those can close it, and a dear edge on them charges it a toll.

// clearsFences reports whether the fences at its corner let a diagonal by.
// Around says which of the cells beside it are open.
func (t *terrain) clearsFences(id int32, d direction, around directions) bool {
	a, b := d.sides()
	return !t.fenceAtCorner(id, a, b) || t.cutsCorner(id, d, around)
}

// fenceAtCorner reports whether either way round the diagonal with sides a and b has a fence.
func (t *terrain) fenceAtCorner(id int32, a, b direction) bool {
	cells := t.edges.cells
	return cells[id].fenced&(a.bit()|b.bit())|
		cells[id+t.offsets[a]].fenced&b.bit()|
		cells[id+t.offsets[b]].fenced&a.bit() != 0
}

// cutsCorner reports whether a diagonal may ignore the edges on one way round.
// It may if the move rule cuts corners, and the other way is open with no edge.
func (t *terrain) cutsCorner(id int32, d direction, around directions) bool {
	if !t.moves.passesOneWall() {
		return false
	}
	plain := func(side direction) bool {
		via := id + t.offsets[side]
		return side.in(around) && t.edgeCost(id, via) == unset && t.edgeCost(via, id+t.offsets[d]) == unset
	}
	a, b := d.sides()
	return plain(a) || plain(b)
}

// A cellPair is the two ends of a step.
type cellPair struct{ from, to int32 }

// waysRound returns the two steps of each way round a diagonal.
func (t *terrain) waysRound(id int32, d direction) [2][2]cellPair {
	a, b := d.sides()
	sideA, sideB := id+t.offsets[a], id+t.offsets[b]
	far := id + t.offsets[d]
	return [2][2]cellPair{
		{{id, sideA}, {sideA, far}},
		{{id, sideB}, {sideB, far}},
	}
}

// findTolled returns the diagonals that have an open edge on a way round. A body
// pays through edges of its own instead.
func (t *terrain) findTolled(id int32) (tolled directions) {
	if t.forBody || !t.moves.hasDiagonals() {
		return 0
	}
	for d := firstDiagonal; d < 8; d++ {
		for _, way := range t.waysRound(id, d) {
			for _, step := range way {
				if cost := t.edgeCost(step.from, step.to); cost != unset && cost < num.Inf {
					tolled |= d.bit()
				}
			}
		}
	}
	return tolled
}

// toll returns what the dearer way round a diagonal costs beyond the ordinary.
// It goes by the costs under no rules, so that no rule can lower it.
func (t *terrain) toll(id int32, d direction) (toll float64) {
	if !d.in(t.edges.cells[id].tolled) {
		return 0
	}
	for _, way := range t.waysRound(id, d) {
		excess := 0.0
		for _, step := range way {
			ordinary := t.bare.costs[step.to]
			if ordinary == num.Inf { // the diagonal squeezes by a wall
				ordinary = t.bare.costs[id+t.offsets[d]]
			}
			if set := t.edgeCost(step.from, step.to); set > ordinary && set < num.Inf {
				excess += set - ordinary
			}
		}
		toll = max(toll, min(excess, math.MaxFloat64))
	}
	return toll
}

// withToll returns the cost of a diagonal under no rules, with its toll.
func (t *terrain) withToll(id int32, d direction) float64 {
	ordinary := t.stepCost(d, t.bare.costs[id+t.offsets[d]])
	return min(ordinary+t.toll(id, d), math.MaxFloat64)
}
