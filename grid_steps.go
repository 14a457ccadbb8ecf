package astar

import (
	"math"
	"slices"
)

// This file alone says which steps a grid allows and what they cost.

// The length of a step on the ground, in whole numbers. 99/70 is close to √2.
const straightLength, diagonalLength = 70, 99

// stepping is the part of a terrain that follows from its width and move rule.
type stepping struct {
	moves        Moves
	offsets      [8]int32        // by direction: the change in cell number
	lengths      [8]float64      // by direction
	wholeLengths [8]uint32       // by direction
	neighbours   [2]directions   // by shift: the cells that touch a cell
	legal        [256]directions // by open neighbours
	joining      directions      // the steps that connect cells where no others do
	positionOf   func(Point) position
}

func newStepping(moves Moves, stride int) (s stepping) {
	s = stepping{moves: moves, neighbours: [2]directions{255, 255}, joining: straights, positionOf: moves.positionOf}
	for d, step := range steps {
		s.offsets[d], s.lengths[d], s.wholeLengths[d] = int32(step.Y*stride+step.X), 1, straightLength
		if d >= 4 && !moves.hex() {
			s.lengths[d], s.wholeLengths[d] = moves.diagonal(), diagonalLength
		}
	}
	for around := range s.legal {
		s.legal[around] = moves.legal(directions(around))
	}
	if moves.hex() || moves.corners() == EightSqueeze {
		s.joining = 255
	}
	if moves.hex() {
		for _, p := range []Point{Pt(0, 0), Pt(1, 1)} {
			var touching directions
			for _, step := range hexSteps {
				touching |= directionOf(moves.undoubled(moves.doubled(p).Add(step)).Sub(p)).bit()
			}
			s.neighbours[moves.shift(p)] = touching
		}
	}
	return s
}

// passes reports whether a line may cross a corner, given which of the two
// cells beside it are open.
func (m Moves) passes(a, b bool) bool {
	return a && b || (a || b) && m.corners() == EightCutCorners || m.corners() == EightSqueeze || m.hex()
}

// legal returns the steps allowed from a cell with the given open neighbours.
func (m Moves) legal(around directions) directions {
	allowed := around & straights
	for d := direction(4); d < 8 && m != Four; d++ {
		a, b := d.sides()
		if d.in(around) && m.passes(a.in(around), b.in(around)) {
			allowed |= d.bit()
		}
	}
	return allowed
}

// stepBetween returns the direction of the step from one cell to another, or
// anyDirection if they are not neighbours under the move rule.
func (s *stepping) stepBetween(from, to Point) direction {
	if d := directionOf(to.Sub(from)); d != anyDirection && d.in(s.legal[s.neighbours[s.moves.shift(from)]]) {
		return d
	}
	return anyDirection
}

// stepCost is the length of a step times the cost of the cell entered.
func (s *stepping) stepCost(d direction, entered float64) float64 {
	return float64(s.lengths[d&7] * entered)
}

// openAround returns the open neighbours of a cell; a wall has none.
func (t *terrain) openAround(costs []float64, id int32) directions {
	if costs[id] > math.MaxFloat64 {
		return 0
	}
	above, level, below := costs[id-t.stride-1:][:3], costs[id-1:][:3], costs[id+t.stride-1:][:3]
	open := func(cost float64) int { return oneIf(cost <= math.MaxFloat64) }
	around := directions(open(level[2]) | open(below[1])<<1 | open(level[0])<<2 | open(above[1])<<3 |
		open(below[2])<<4 | open(below[0])<<5 | open(above[0])<<6 | open(above[2])<<7)
	if t.moves.hex() {
		around &= t.neighbours[t.moves.shift(t.point(id))]
	}
	return around
}

// exits returns the steps to neighbours that are allowed from a cell.
func (t *terrain) exits(id int32) directions {
	if t.nearEdge(id) {
		return t.exitsNearEdge(id, t.around[id])
	}
	return t.legal[t.around[id]]
}

// ordinaryExits is exits without the steps whose cost an edge has replaced.
func (t *terrain) ordinaryExits(id int32) directions {
	exits := t.exits(id)
	for _, a := range t.edgesFrom(id) {
		if d := directionOf(t.point(a.to).Sub(t.point(id))); d != anyDirection {
			exits &^= d.bit()
		}
	}
	if t.edges != nil {
		exits &^= t.edges.cells[id].tolled
	}
	return exits
}

// exitsNearEdge is exits for a cell that may have fences about it.
func (t *terrain) exitsNearEdge(id int32, around directions) directions {
	allowed := t.legal[around] &^ (t.edges.cells[id].fenced | t.edges.cells[id].grazing)
	for rest := allowed & diagonals; rest != 0 && !t.moves.hex(); rest &= rest - 1 {
		d := firstOf(rest)
		if a, b := d.sides(); !t.clearsFences(id, a, b, a.in(around), b.in(around)) {
			allowed &^= d.bit()
		}
	}
	return allowed
}

// clearsFences reports whether fences let a diagonal by. It has two ways round
// its corner: a then b, and b then a. It may cut the end of a fence on one of
// them only if it may cut corners, and the other is plain open ground.
func (t *terrain) clearsFences(id int32, a, b direction, openA, openB bool) bool {
	return !t.fenceAtCorner(id, a, b) || t.cutsCorner(id, a, b, openA, openB)
}

func (t *terrain) cutsCorner(id int32, a, b direction, openA, openB bool) bool {
	plain := func(first, second direction) bool {
		side := id + t.offsets[first]
		return t.edgeCost(id, side) == unset && t.edgeCost(side, side+t.offsets[second]) == unset
	}
	return t.moves.passes(true, false) && (openA && plain(a, b) || openB && plain(b, a))
}

// waysRound returns the two steps of each way round the corner of a diagonal.
func (t *terrain) waysRound(id int32, d direction) [2][2][2]int32 {
	a, b := d.sides()
	sideA, sideB, far := id+t.offsets[a], id+t.offsets[b], id+t.offsets[d]
	return [2][2][2]int32{{{id, sideA}, {sideA, far}}, {{id, sideB}, {sideB, far}}}
}

// findTolled returns the diagonals that have an open edge on a way round. A body
// pays through edges of its own instead.
func (t *terrain) findTolled(id int32) (tolled directions) {
	if t.forBody || t.moves == Four || t.moves.hex() {
		return 0
	}
	for d := direction(4); d < 8; d++ {
		for _, way := range t.waysRound(id, d) {
			for _, step := range way {
				if cost := t.edgeCost(step[0], step[1]); cost != unset && cost < infinity {
					tolled |= d.bit()
				}
			}
		}
	}
	return tolled
}

// toll returns what the dearer way round a diagonal's corner costs beyond the
// ordinary. That goes by the bare grid, so that no rule can lower it.
func (t *terrain) toll(id int32, d direction) (toll float64) {
	if !d.in(t.edges.cells[id].tolled) {
		return 0
	}
	for _, way := range t.waysRound(id, d) {
		excess := 0.0
		for _, step := range way {
			set, ordinary := t.edgeCost(step[0], step[1]), t.bare.costs[step[1]]
			if ordinary == infinity { // the diagonal squeezes by a wall
				ordinary = t.bare.costs[id+t.offsets[d]]
			}
			if set > ordinary && set < infinity {
				excess += set - ordinary
			}
		}
		toll = max(toll, min(excess, math.MaxFloat64))
	}
	return toll
}

// withToll returns the cost of a diagonal on the bare grid, with its toll.
func (t *terrain) withToll(id int32, d direction) float64 {
	return min(t.stepCost(d, t.bare.costs[id+t.offsets[d]])+t.toll(id, d), math.MaxFloat64)
}

func (t *terrain) fenceAtCorner(id int32, a, b direction) bool {
	cells := t.edges.cells
	return cells[id].fenced&(a.bit()|b.bit())|cells[id+t.offsets[a]].fenced&b.bit()|cells[id+t.offsets[b]].fenced&a.bit() != 0
}

// links returns the neighbours that a cell is joined to, one way or the other.
func (t *terrain) links(id int32) directions {
	links := t.around[id] & t.joining
	if t.nearEdge(id) {
		for rest := links &^ t.exits(id); rest != 0; rest &= rest - 1 {
			if d := firstOf(rest); !d.turn(2).in(t.exits(id + t.offsets[d])) {
				links &^= d.bit()
			}
		}
	}
	return links
}

// appendSteps appends the steps from a cell or, if backward, those into it.
func (t *terrain) appendSteps(dst []arc, id int32, backward bool) []arc {
	if t.nearEdge(id) {
		return t.appendStepsOver(dst, func(id int32) float64 { return t.costs[id] }, id, t.around[id], 0, backward)
	}
	for rest := t.legal[t.around[id]]; rest != 0; rest &= rest - 1 {
		d := firstOf(rest)
		entered := id
		if !backward {
			entered += t.offsets[d]
		}
		dst = append(dst, t.step(id, d, t.costs[entered]))
	}
	return dst
}

func (t *terrain) step(id int32, d direction, entered float64) arc {
	cost := t.stepCost(d, entered)
	if cost == infinity {
		cost = math.MaxFloat64 // too dear to hold, but not closed
	}
	return arc{cost, id + t.offsets[d], int32(d)}
}

// stillOpen returns the neighbours that are open under a view's costs too. On
// Four it leaves the corners out, so as not to ask about them.
func (t *terrain) stillOpen(id int32, cost func(id int32) float64) directions {
	around := t.around[id]
	if t.moves == Four {
		around &= straights
	}
	for rest := around; rest != 0; rest &= rest - 1 {
		if d := firstOf(rest); cost(id+t.offsets[d]) == infinity {
			around &^= d.bit()
		}
	}
	return around
}

// appendStepsOver is appendSteps for any open cell, under any costs, which may
// make more steps graze a wall.
func (t *terrain) appendStepsOver(dst []arc, cost func(id int32) float64, id int32, around, grazing directions, backward bool) []arc {
	unwalled := t.legal[around] &^ (grazing | t.grazing(id))
	nearEdge := t.nearEdge(id) && cost(id) != infinity
	var set []arc
	if nearEdge {
		set = t.edges.at(id, backward)
	}
	for rest := unwalled; rest != 0; rest &= rest - 1 {
		d := firstOf(rest)
		other := id + t.offsets[d]
		from, to, heading := id, other, d
		a, b := d.sides()
		openA, openB := a.in(around), b.in(around)
		if backward {
			from, to, heading = other, id, d.turn(2)
			a, b = heading.sides()
			openA, openB = openB, openA
		}
		step := t.step(id, d, cost(to))
		if nearEdge {
			marks := t.edges.cells[from]
			if heading.in(marks.fenced) || d >= 4 && !t.moves.hex() && !t.clearsFences(from, a, b, openA, openB) ||
				slices.ContainsFunc(set, func(edge arc) bool { return edge.to == other }) {
				continue
			}
			if heading.in(marks.tolled) {
				step.tag = int32(byEdge)
				if !t.cutsCorner(from, a, b, openA, openB) {
					step.cost = max(step.cost, t.withToll(from, heading))
				}
			}
		}
		dst = append(dst, step)
	}
	for _, a := range set {
		if a.cost == infinity || cost(a.to) == infinity {
			continue
		}
		// No edge takes a body past a wall that stops it otherwise.
		if d := t.stepBetween(t.point(id), t.point(a.to)); t.forBody && d != anyDirection && !d.in(unwalled) {
			continue
		}
		if entered := a.to; a.tag >= partlyByEdge {
			if backward {
				entered = id
			}
			a.cost, a.tag = max(a.cost, t.step(id, direction(a.tag-partlyByEdge), cost(entered)).cost), int32(byEdge)
		}
		dst = append(dst, a)
	}
	return dst
}

// appendStepsWithoutTolls is appendSteps with no diagonal charged for the steps
// beside it. A toll falls as a cell gets dearer, but none of these costs does.
func (t *terrain) appendStepsWithoutTolls(dst []arc, id int32, backward bool) []arc {
	first := len(dst)
	dst = t.appendSteps(dst, id, backward)
	for i := first; i < len(dst) && t.nearEdge(id); i++ {
		from, to := id, dst[i].to
		if backward {
			from, to = to, from
		}
		if direction(dst[i].tag) == byEdge && t.edgeCost(from, to) == unset {
			dst[i].cost = t.step(from, t.stepBetween(t.point(from), t.point(to)), t.costs[to]).cost
		}
	}
	return dst
}

// evenAround reports whether a cell and its open neighbours all cost the same.
func (t *terrain) evenAround(costs []float64, id int32, around directions) bool {
	above, level, below := costs[id-t.stride-1:][:3], costs[id-1:][:3], costs[id+t.stride-1:][:3]
	other := func(cost float64) int { return oneIf(orderedBits(cost) != orderedBits(level[1])) }
	return around&directions(other(level[2])|other(below[1])<<1|other(level[0])<<2|other(above[1])<<3|
		other(below[2])<<4|other(below[0])<<5|other(above[0])<<6|other(above[2])<<7) == 0
}
