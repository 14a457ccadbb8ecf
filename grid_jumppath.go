package astar

import (
	"cmp"
	"slices"
)

// A leg is some steps in one direction.
type leg struct {
	step      Point
	direction direction
	count     int
}

// appendLegs splits the way from one jump point to the next into its sweep and its run.
func (s *jumpEngine) appendLegs(legs []leg, gap Point, arrival direction) []leg {
	dx, dy, leftward, upward := abs(gap.X), abs(gap.Y), oneIf(gap.X < 0), oneIf(gap.Y < 0)
	switch {
	case arrival == byEdge:
		return append(legs, leg{gap, byEdge, 1})
	case s.t.moves == Four:
		return append(legs, leg{steps[2*leftward], east, dx}, leg{steps[arrival&7], arrival, dy})
	}
	sweep := direction(4 + 2*upward + (leftward ^ upward))
	return append(legs, leg{steps[sweep&7], sweep, min(dx, dy)}, leg{steps[arrival&7], arrival, abs(dx - dy)})
}

// path fills in the cells between jump points.
func (s *jumpEngine) path(f *frontier, trail []int32) ([]Point, float64, error) {
	t, count := s.t, 1
	start := t.point(trail[0])
	p, legs := start, s.legs[:0]
	for _, id := range trail[1:] {
		next := t.point(id)
		p, legs = next, s.appendLegs(legs, next.Sub(p), f.records[id].arrival())
	}
	for _, l := range legs {
		count += l.count
	}
	cells, cost := make([]Point, count), f.records[trail[0]].g
	rest := cells[1:]
	cells[0], p, s.legs = start, start, legs
	for _, l := range legs {
		if l.count == 0 {
			continue
		}
		next := t.id(p.Add(l.step))
		each := t.stepCost(l.direction, s.costAt(next))
		if l.direction == byEdge {
			each = s.unruledCost(t.id(p), next)
		}
		p, cost = fillLeg(rest[:l.count], p, l.step, cost, each)
		rest = rest[l.count:]
	}
	if s.ruled && !s.untouchedByRules(cells) || (s.asksUser || s.barred) && slices.ContainsFunc(cells, func(p Point) bool {
		return s.request.guide.barrier(p) == infinity
	}) {
		return nil, 0, cmp.Or((*gridSpace)(s).fault(), error(shortCutFailed))
	}
	if f.weight > 1 || s.asksUser {
		cells, cost = s.withoutLoops(cells, f.records[trail[0]].g, cost)
	}
	return cells, cost, (*gridSpace)(s).fault()
}

// unruledCost returns the cost of a step as jumps see it.
func (s *jumpEngine) unruledCost(from, to int32) float64 {
	s.arcs = s.t.appendSteps(s.arcs[:0], from, false)
	return cheapestTo(s.arcs, to).cost
}

// withoutLoops cuts out what lies between two visits to a cell. Jumps may cross
// where an estimate is too high.
func (s *jumpEngine) withoutLoops(cells []Point, startCost, cost float64) ([]Point, float64) {
	t, visited, kept := s.t, &s.flooded, cells[:0]
	visited.reset()
	for _, p := range cells {
		for visited.has(t.id(p)) {
			visited.remove(t.id(kept[len(kept)-1]))
			kept = kept[:len(kept)-1]
		}
		visited.add(t.id(p))
		kept = append(kept, p)
	}
	if len(kept) == len(cells) {
		return cells, cost
	}
	cost = startCost
	for i, p := range kept[1:] {
		cost += cheapestTo((*gridSpace)(s).stepsAt(t.id(kept[i])), t.id(p)).cost
	}
	return kept, cost
}

// fillLeg is not inlined, so that its loop has the registers to itself.
//
//go:noinline
func fillLeg(cells []Point, p, step Point, cost, each float64) (Point, float64) {
	for i := range cells {
		p, cost = p.Add(step), cost+each
		cells[i] = p
	}
	return p, cost
}

// untouchedByRules reports whether every step is still allowed, at the same cost.
func (s *jumpEngine) untouchedByRules(cells []Point) bool {
	t := s.t
	isOpen := func(id int32) bool { return s.memo.cost(id) < infinity }
	for i, p := range cells[1:] {
		from, to := t.id(cells[i]), t.id(p)
		if s.memo.cost(to) != s.costAt(to) {
			return false
		}
		if t.nearEdge(from) || s.sweeps {
			if ruled := cheapestTo((*gridSpace)(s).stepsAt(from), to).cost; ruled != s.unruledCost(from, to) {
				return false
			}
		} else if dx := int32(p.X - cells[i].X); dx != 0 && p.Y != cells[i].Y && !t.moves.passes(isOpen(from+dx), isOpen(to-dx)) {
			return false
		}
	}
	return true
}
