package astar

import (
	"cmp"
	"slices"
)

// A leg is some steps in one direction.
type leg struct {
	direction direction
	steps     int
}

// legsTo splits the way from one jump point to the next into its sweep and its run.
func (s *jumpEngine) legsTo(f *frontier, from, to int32) [2]leg {
	arrival := f.records[to].arrival()
	if arrival == byEdge {
		return [2]leg{{byEdge, 1}}
	}
	gap := s.t.point(to).Sub(s.t.point(from))
	dx, dy, leftward, upward := abs(gap.X), abs(gap.Y), oneIf(gap.X < 0), oneIf(gap.Y < 0)
	if s.t.moves == Four {
		return [2]leg{{direction(2 * leftward), dx}, {arrival, dy}}
	}
	return [2]leg{{direction(4 + 2*upward + (leftward ^ upward)), min(dx, dy)}, {arrival, abs(dx - dy)}}
}

// path fills in the cells between jump points.
func (s *jumpEngine) path(f *frontier, trail []int32) ([]Point, float64, error) {
	t, count := s.t, 1
	for i, id := range trail[1:] {
		legs := s.legsTo(f, trail[i], id)
		count += legs[0].steps + legs[1].steps
	}
	cells, cost := make([]Point, count), f.records[trail[0]].g
	p, rest := t.point(trail[0]), cells[1:]
	cells[0] = p
	for i, id := range trail[1:] {
		for _, l := range s.legsTo(f, trail[i], id) {
			if l.direction == byEdge {
				p, cost = t.point(id), cost+t.edgeCost(trail[i], id)
				rest[0] = p
			} else if l.steps > 0 {
				step := steps[l.direction&7]
				each := t.stepCost(l.direction, s.costAt(t.id(p.Add(step))))
				for j := range rest[:l.steps] {
					p, cost = p.Add(step), cost+each
					rest[j] = p
				}
			}
			rest = rest[l.steps:]
		}
	}
	if s.ruled && !s.untouchedByRules(cells) || (s.asksUser || s.barred) && slices.ContainsFunc(cells, func(p Point) bool {
		return s.request.guide.barrier(p) == infinity
	}) {
		return nil, 0, cmp.Or((*gridSpace)(s).fault(), error(jumpsFailed))
	}
	return cells, cost, (*gridSpace)(s).fault()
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
		if t.nearEdge(from) {
			if !slices.ContainsFunc((*gridSpace)(s).stepsAt(from), func(a arc) bool { return a.to == to }) {
				return false
			}
		} else if dx := int32(p.X - cells[i].X); dx != 0 && p.Y != cells[i].Y && !t.moves.passes(isOpen(from+dx), isOpen(to-dx)) {
			return false
		}
	}
	return true
}
