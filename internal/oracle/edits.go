package oracle

import (
	"maps"
	"math/rand/v2"
	"slices"

	"github.com/astar/astar"
)

// Link sets an edge on the model and its grid alike; a negative cost clears it.
func (m Model) Link(g *astar.Grid, from, to point, cost float64) {
	if delete(m.Links, [2]point{from, to}); cost < 0 {
		ok(g.ClearEdge(from, to))
		return
	}
	if ok(g.SetEdge(from, to, cost)); from != to && (cost < inf || m.adjacent(from, to)) {
		m.Links[[2]point{from, to}] = cost
	}
}

// LinkAtRandom sets or clears a fence, a ledge, a door or a portal.
func (m Model) LinkAtRandom(random *rand.Rand, g *astar.Grid) {
	cells := m.Cells()
	from, to := Pick(random, cells), Pick(random, cells)
	if beside := from.Add(Pick(random, []point{pt(1, 0), pt(0, 1), pt(-1, 0), pt(0, -1), pt(1, 1), pt(-1, 1)})); beside.In(g.Bounds()) && random.IntN(5) > 0 {
		to = beside
	}
	cost := Pick(random, []float64{inf, inf, inf, inf, 0, 0.25, 1, 6})
	if len(m.Links) > 0 && random.IntN(5) == 0 {
		link := Pick(random, slices.SortedFunc(maps.Keys(m.Links), func(a, b [2]point) int {
			return slices.Compare([]int{a[0].X, a[0].Y, a[1].X, a[1].Y}, []int{b[0].X, b[0].Y, b[1].X, b[1].Y})
		}))
		from, to, cost = link[0], link[1], -1
	}
	if m.Link(g, from, to, cost); random.IntN(4) > 0 {
		m.Link(g, to, from, cost)
	}
}

// Set edits the model and its grid alike.
func (m Model) Set(g *astar.Grid, p point, cost float64) {
	m.Costs[p.Y][p.X] = cost
	ok(g.SetCost(p, cost))
}
