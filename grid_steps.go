package astar

import "math"

// This file alone says which steps a grid allows and what they cost.

// passes reports whether a line may cross a corner, given which of the two
// cells beside it are open.
func (m Moves) passes(a, b bool) bool {
	return a && b || (a || b) && m.corners() == EightCutCorners || m.corners() == EightSqueeze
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

// survey records which neighbours of a cell are open.
func (t *terrain) survey(id int32) {
	around := 0
	if t.isOpen(id) {
		for d, offset := range &t.offsets {
			around |= oneIf(t.isOpen(id+offset)) << d
		}
	}
	t.around[id] = directions(around)
}

// exits returns the steps allowed from a cell.
func (t *terrain) exits(id int32) directions { return t.legal[t.around[id]] }

// stepCost is the length of a step times the cost of the cell entered.
func (t *terrain) stepCost(d direction, entered float64) float64 {
	return float64(t.lengths[d&7] * entered)
}

// joins returns the offsets that connect cells. A diagonal adds a connection
// only if it may pass between two walls.
func (t *terrain) joins() []int32 {
	if t.moves.corners() == EightSqueeze {
		return t.offsets[:]
	}
	return t.offsets[:4]
}

// appendSteps appends the steps from a cell or, if backward, those into it.
func (t *terrain) appendSteps(dst []arc, id int32, backward bool) []arc {
	for rest := t.exits(id); rest != 0; rest &= rest - 1 {
		d := firstOf(rest)
		to := id + t.offsets[d]
		entered := to
		if backward {
			entered = id
		}
		dst = append(dst, arc{min(t.stepCost(d, t.costs[entered]), math.MaxFloat64), to, d})
	}
	return dst
}

// appendSteps is [terrain.appendSteps] under the rules of a view.
func (g *Grid) appendSteps(dst []arc, id int32, backward bool) (_ []arc, err error) {
	t := g.terrain
	if g.rules == nil {
		return t.appendSteps(dst, id, backward), nil
	}
	from, around := t.point(id), t.around[id]
	if t.moves == Four {
		around &= straights
	}
	var costs [8]float64
	for rest := around; rest != 0; rest &= rest - 1 {
		d := firstOf(rest)
		cost, fault := g.rules.cost(t, from.Add(steps[d]))
		if costs[d] = cost; cost > math.MaxFloat64 {
			around &^= d.bit()
		} else if fault != nil {
			err = fault
		}
	}
	if backward {
		here := g.Cost(from)
		costs = [8]float64{here, here, here, here, here, here, here, here}
	}
	for rest := t.legal[around]; rest != 0; rest &= rest - 1 {
		d := firstOf(rest)
		dst = append(dst, arc{t.stepCost(d, costs[d]), id + t.offsets[d], d})
	}
	return dst, err
}
