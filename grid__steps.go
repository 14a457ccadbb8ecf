package astar

import (
	"math"
	"math/bits"

	"github.com/astar/astar/internal/geom"
	"github.com/astar/astar/internal/graph"
	"github.com/astar/astar/internal/num"
)

// This file says which steps a terrain allows and what they cost.

// The lengths of steps in whole numbers, for settling ties. 99/70 is close to √2.
const (
	straightLength = 70
	diagonalLength = 99
)

// stepping is the part of a terrain that follows from its width and move rule.
type stepping struct {
	moves        gridMoves
	offsets      [8]int32        // by direction: the change in cell number
	window       [9]int32        // the same, and then 0 for the cell itself
	lengths      [8]float64      // by direction
	wholeLengths [8]uint32       // by direction: straightLength or diagonalLength
	neighbours   [2]directions   // by Moves.shift: the cells that touch a cell
	headings     [2][8]int16     // by Moves.shift and direction; 0 for a step that is never allowed
	legal        [256]directions // by set of open neighbours: the steps allowed
	joining      directions      // the steps that are enough to tell which cells are connected
	positionOf   func(Point) geom.Position

	// A number below 2^31, times perStride and shifted, is that number over the stride.
	perStride   uint32
	strideShift uint8
}

func newStepping(moves gridMoves, stride int) stepping {
	s := stepping{
		moves:      moves,
		neighbours: [2]directions{allDirections, allDirections},
		joining:    straights,
		positionOf: moves.positionOf,
	}
	s.strideShift = uint8(31 + bits.Len(uint(stride-1)))
	s.perStride = uint32(uint64(1)<<s.strideShift/uint64(stride) + 1)
	for d, step := range steps {
		s.offsets[d] = int32(step.Y*stride + step.X)
		s.lengths[d] = 1
		s.wholeLengths[d] = straightLength
		if moves.crossesCorner(direction(d)) {
			s.lengths[d] = moves.diagonal()
			s.wholeLengths[d] = diagonalLength
		}
	}
	copy(s.window[:], s.offsets[:])
	for around := range s.legal {
		s.legal[around] = moves.legal(directions(around))
	}
	if moves.passes(false, false) {
		s.joining = allDirections
	}
	if moves.hex() {
		for _, p := range cellOfEachShift {
			s.neighbours[moves.shift(p)] = moves.hexNeighbours(p)
		}
	}
	for _, p := range cellOfEachShift {
		for d := range direction(8) {
			if s.adjacent(p, p.Add(steps[d])) {
				s.headings[moves.shift(p)][d] = int16(moves.heading(p, d))
			}
		}
	}
	return s
}

// legal returns the steps allowed from a cell with the given open neighbours.
func (m gridMoves) legal(around directions) directions {
	allowed := around & straights
	if m == gridFour {
		return allowed
	}
	for d := firstDiagonal; d < 8; d++ {
		a, b := d.sides()
		if d.in(around) && m.passes(a.in(around), b.in(around)) {
			allowed |= d.bit()
		}
	}
	return allowed
}

// passes reports whether a line may cross a corner, given which of the two
// cells beside it are open.
func (m gridMoves) passes(openA, openB bool) bool {
	switch {
	case openA && openB, m.hex(), m.corners() == gridEightSqueeze:
		return true
	case openA || openB:
		return m.corners() == gridEightCutCorners
	}
	return false
}

// passesOneWall reports whether a diagonal may have a wall beside it.
func (m gridMoves) passesOneWall() bool { return m.passes(true, false) }

// crossesCorner reports whether a step goes through a corner of its cell. Every
// step between hexagons goes through a side.
func (m gridMoves) crossesCorner(d direction) bool { return d >= firstDiagonal && !m.hex() }

// hasDiagonals reports whether the rule allows any step through a corner.
func (m gridMoves) hasDiagonals() bool { return m != gridFour && !m.hex() }

// stepBetween returns the direction of the step from one cell to another, or
// anyDirection if they are not neighbours under the move rule.
func (s *stepping) stepBetween(from, to Point) direction {
	d := directionOf(to.Sub(from))
	onOpenGround := s.legal[s.neighbours[s.moves.shift(from)]]
	if d != anyDirection && d.in(onOpenGround) {
		return d
	}
	return anyDirection
}

// adjacent reports whether two cells are neighbours under the move rule.
func (s *stepping) adjacent(from, to Point) bool { return s.stepBetween(from, to) != anyDirection }

// stepCost is the length of a step times the cost of the cell entered.
func (s *stepping) stepCost(d direction, entered float64) float64 {
	return float64(s.lengths[d&7] * entered)
}

// step returns the ordinary step from a cell, given the cost of the cell entered.
func (t *terrain) step(id int32, d direction, entered float64) graph.Arc {
	cost := t.stepCost(d, entered)
	if cost == num.Inf {
		cost = math.MaxFloat64 // it overflowed, but the step is not closed
	}
	return graph.Arc{Cost: cost, To: id + t.offsets[d], Tag: int32(d)}
}

// openAround returns the open neighbours of a cell; a wall has none.
func (t *terrain) openAround(costs []float64, id int32) directions {
	if costs[id] > math.MaxFloat64 {
		return 0
	}
	upper := costs[id-t.stride-1:][:3]
	middle := costs[id-1:][:3]
	lower := costs[id+t.stride-1:][:3]
	open := func(cost float64) int { return num.OneIf(cost <= math.MaxFloat64) }
	straight := open(middle[2]) | open(lower[1])<<1 | open(middle[0])<<2 | open(upper[1])<<3
	diagonal := open(lower[2])<<4 | open(lower[0])<<5 | open(upper[0])<<6 | open(upper[2])<<7
	around := directions(straight | diagonal)
	if t.moves.hex() {
		around &= t.neighbours[t.moves.shift(t.point(id))]
	}
	return around
}

// evenAround reports whether a cell and its open neighbours all cost the same.
func (t *terrain) evenAround(costs []float64, id int32, around directions) bool {
	upper := costs[id-t.stride-1:][:3]
	middle := costs[id-1:][:3]
	lower := costs[id+t.stride-1:][:3]
	differs := func(cost float64) int { return num.OneIf(num.OrderedBits(cost) != num.OrderedBits(middle[1])) }
	straight := differs(middle[2]) | differs(lower[1])<<1 | differs(middle[0])<<2 | differs(upper[1])<<3
	diagonal := differs(lower[2])<<4 | differs(lower[0])<<5 | differs(upper[0])<<6 | differs(upper[2])<<7
	return around&directions(straight|diagonal) == 0
}

// exits returns the steps to neighbours that are allowed from a cell.
func (t *terrain) exits(id int32) directions {
	if t.nearEdge(id) {
		return t.exitsNearEdge(id, t.around[id])
	}
	return t.legal[t.around[id]]
}

// exitsNearEdge is exits for a cell that may have fences about it.
func (t *terrain) exitsNearEdge(id int32, around directions) directions {
	marks := t.edges.cells[id]
	allowed := t.legal[around] &^ (marks.fenced | marks.grazing)
	if t.moves.hex() {
		return allowed
	}
	for rest := allowed & diagonals; rest != 0; rest &= rest - 1 {
		d := firstOf(rest)
		if !t.clearsFences(id, d, around) {
			allowed &^= d.bit()
		}
	}
	return allowed
}

// ordinaryExits is exits without the steps whose cost an edge may have changed.
func (t *terrain) ordinaryExits(id int32) directions {
	exits := t.exits(id)
	for _, edge := range t.edgesFrom(id) {
		if d := directionOf(t.point(edge.To).Sub(t.point(id))); d != anyDirection {
			exits &^= d.bit()
		}
	}
	if t.edges != nil {
		exits &^= t.edges.cells[id].tolled
	}
	return exits
}

// links returns the neighbours that a cell is joined to, one way or the other.
func (t *terrain) links(id int32) directions {
	links := t.around[id] & t.joining
	if !t.nearEdge(id) {
		return links
	}
	for rest := links &^ t.exits(id); rest != 0; rest &= rest - 1 {
		d := firstOf(rest)
		if !d.opposite().in(t.exits(id + t.offsets[d])) {
			links &^= d.bit()
		}
	}
	return links
}

// appendSteps appends the steps from a cell or, if backward, those into it.
// Either way, each arc names the other cell.
func (t *terrain) appendSteps(dst []graph.Arc, id int32, backward bool) []graph.Arc {
	if t.nearEdge(id) {
		cost := func(id int32) float64 { return t.costs[id] }
		return t.appendStepsOver(dst, cost, id, t.around[id], 0, backward)
	}
	for rest := t.legal[t.around[id]]; rest != 0; rest &= rest - 1 {
		d := firstOf(rest)
		entered := cellEntered(id, id+t.offsets[d], backward)
		dst = append(dst, t.step(id, d, t.costs[entered]))
	}
	return dst
}

// cellEntered returns the end of a step that is paid for.
func cellEntered(id, other int32, backward bool) int32 {
	if backward {
		return id
	}
	return other
}

// appendStepsOver is appendSteps in full: it allows for edges, and for costs
// other than the terrain's own. Around is the neighbours that are open under
// those costs, and grazing the further steps that they close to a disc.
func (t *terrain) appendStepsOver(
	dst []graph.Arc, cost func(id int32) float64, id int32, around, grazing directions, backward bool,
) []graph.Arc {
	unwalled := t.legal[around] &^ (grazing | t.grazing(id))
	nearEdge := t.nearEdge(id) && cost(id) != num.Inf
	var edges []graph.Arc
	if nearEdge {
		edges = t.edges.at(id, backward)
	}

	// First the steps that have no edge of their own.
	for rest := unwalled; rest != 0; rest &= rest - 1 {
		d := firstOf(rest)
		other := id + t.offsets[d]
		step := t.step(id, d, cost(cellEntered(id, other, backward)))
		allowed := true
		if nearEdge {
			step, allowed = t.passEdges(step, id, around, backward)
		}
		if allowed && !hasEdgeTo(edges, other) {
			dst = append(dst, step)
		}
	}

	// Then the edges.
	for _, edge := range edges {
		if edge.Cost == num.Inf || cost(edge.To) == num.Inf {
			continue
		}
		if t.forBody && t.wallStopsBody(id, edge.To, unwalled) {
			continue
		}
		if edge.Tag >= partlyByEdge {
			d := direction(edge.Tag - partlyByEdge)
			ordinary := t.step(id, d, cost(cellEntered(id, edge.To, backward)))
			edge.Cost = max(edge.Cost, ordinary.Cost)
			edge.Tag = int32(byEdge)
		}
		dst = append(dst, edge)
	}
	return dst
}

// passEdges returns an ordinary step from or into a cell with any toll added,
// or false if a fence bars it.
func (t *terrain) passEdges(step graph.Arc, id int32, around directions, backward bool) (graph.Arc, bool) {
	// Fences and tolls are marked on the cell that the unit leaves.
	from := id
	d := direction(step.Tag)
	if backward {
		from = step.To
		around = sidesFromFarEnd(d, around)
		d = d.opposite()
	}
	marks := t.edges.cells[from]
	if d.in(marks.fenced) {
		return step, false
	}
	if t.moves.crossesCorner(d) && !t.clearsFences(from, d, around) {
		return step, false
	}
	if d.in(marks.tolled) {
		step.Tag = int32(byEdge)
		if !t.cutsCorner(from, d, around) {
			step.Cost = max(step.Cost, t.withToll(from, d))
		}
	}
	return step, true
}

// sidesFromFarEnd returns the open cells beside a diagonal, as directions from
// the cell that it leads to.
func sidesFromFarEnd(d direction, around directions) (open directions) {
	a, b := d.sides()
	if a.in(around) {
		open |= b.opposite().bit()
	}
	if b.in(around) {
		open |= a.opposite().bit()
	}
	return open
}

// wallStopsBody reports whether an edge stands for a step to a neighbour that
// walls forbid. No edge takes a body past those.
func (t *terrain) wallStopsBody(id, other int32, unwalled directions) bool {
	d := t.stepBetween(t.point(id), t.point(other))
	return d != anyDirection && !d.in(unwalled)
}

// appendStepsWithoutTolls is appendSteps with no diagonal charged for the steps
// beside it. A toll falls as a cell gets dearer, but none of these costs does.
func (t *terrain) appendStepsWithoutTolls(dst []graph.Arc, id int32, backward bool) []graph.Arc {
	first := len(dst)
	dst = t.appendSteps(dst, id, backward)
	if !t.nearEdge(id) {
		return dst
	}
	for i := first; i < len(dst); i++ {
		from, to := id, dst[i].To
		if backward {
			from, to = to, from
		}
		tolled := direction(dst[i].Tag) == byEdge && t.edgeCost(from, to) == unset
		if tolled {
			d := t.stepBetween(t.point(from), t.point(to))
			dst[i].Cost = t.step(from, d, t.costs[to]).Cost
		}
	}
	return dst
}
