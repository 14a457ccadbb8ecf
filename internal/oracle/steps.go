package oracle

import (
	"cmp"
	"math"
	"slices"

	"github.com/astar/astar"
)

func (m Model) cornerOpen(a, b point) bool {
	switch m.Moves &^ astar.UnitDiagonals {
	case astar.EightSqueeze:
		return true
	case astar.EightCutCorners:
		return m.Cost(a) < inf || m.Cost(b) < inf
	}
	return m.Cost(a) < inf && m.Cost(b) < inf
}

func (m Model) fenced(a, b point) bool { return m.Links[[2]point{a, b}] == inf }

// ordinary returns what a step between neighbours costs with no edge set.
func (m Model) ordinary(from, to point, entered float64) float64 {
	if m.Moves&astar.UnitDiagonals != 0 || m.Hex() {
		return entered
	}
	return float64(math.Sqrt(m.SquaredApart(from, to)) * entered)
}

// Diagonal reports whether two squares touch only at a corner.
func (m Model) Diagonal(from, to point) bool { return !m.Hex() && m.SquaredApart(from, to) == 2 }

// cornerToll returns what the edges on the two ways round a diagonal's corner add
// to it. If cuts, it adds nothing when one way is open and has no edge.
func (m Model) cornerToll(from, to point, cuts bool, open func(point) bool) (toll float64) {
	for _, via := range []point{pt(from.X, to.Y), pt(to.X, from.Y)} {
		excess, plain := 0.0, open(via)
		for _, step := range [][2]point{{from, via}, {via, to}} {
			cost, set := m.Links[step]
			usual := m.Cost(step[1])
			if usual == inf {
				usual = m.Cost(to)
			}
			if set {
				excess, plain = excess+max(cost-usual, 0), false
			}
		}
		if cuts && plain {
			return 0
		}
		toll = max(toll, excess)
	}
	return toll
}

// CutsCorners reports whether a diagonal may pass a wall.
func (m Model) CutsCorners() bool { return m.Moves&^astar.UnitDiagonals > astar.Eight }

// Edges lists the steps and portals that leave a cell.
func (m Model) Edges(from point) []astar.Edge[point] {
	if m.steps != nil {
		return m.steps(from)
	}
	return m.edgesWith(m, from, m.cellStep)
}

// edgesWith lists the steps to neighbours and the portals of a unit that can stand on the cells of unit.
func (m Model) edgesWith(unit Model, from point, step func(unit Model, from, to point) float64) (edges []astar.Edge[point]) {
	if unit.Cost(from) == inf {
		return nil
	}
	for i := range 9 {
		if to := from.Add(pt(i%3-1, i/3-1)); unit.Cost(to) < inf && m.adjacent(from, to) {
			if cost := step(unit, from, to); cost < inf {
				edges = append(edges, astar.Edge[point]{To: to, Cost: cost})
			}
		}
	}
	near := len(edges)
	for link, cost := range m.Links {
		if link[0] == from && !m.adjacent(from, link[1]) && unit.Cost(link[1]) < inf {
			edges = append(edges, astar.Edge[point]{To: link[1], Cost: cost})
		}
	}
	slices.SortFunc(edges[near:], func(a, b astar.Edge[point]) int { return cmp.Or(a.To.Y-b.To.Y, a.To.X-b.To.X) })
	return edges
}

// cellStep returns the cost of a step for a unit of one cell, or +Inf.
func (m Model) cellStep(unit Model, from, to point) float64 {
	if cost, set := m.Links[[2]point{from, to}]; set {
		return cost
	}
	cost := m.ordinary(from, to, unit.Cost(to))
	if !m.Diagonal(from, to) {
		return cost
	}
	if !unit.cornerOpen(pt(from.X, to.Y), pt(to.X, from.Y)) {
		return inf
	}
	toll := m.cornerToll(from, to, m.CutsCorners(), func(p point) bool { return unit.Cost(p) < inf })
	return max(cost, m.ordinary(from, to, m.Cost(to))+toll)
}

// Oracle remembers each cell's edges, so it does not follow later edits.
func (m Model) Oracle() EdgesFunc[point] {
	known := map[point][]astar.Edge[point]{}
	return func(from point) []astar.Edge[point] {
		if _, ok := known[from]; !ok {
			known[from] = slices.Clip(m.Edges(from))
		}
		return known[from]
	}
}
