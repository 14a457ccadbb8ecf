package astar_test

import (
	"cmp"
	"maps"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/astar/astar"
)

// model is a grid as the documentation describes it.
type model struct {
	costs [][]float64
	moves astar.Moves
	links map[[2]point]float64 // the edges set

	steps edgesFunc[point] // of a unit, if the model is of a view
}

func randomModel(random *rand.Rand, width, height int, moves astar.Moves, walls float64, palette []float64) model {
	m := model{costs: make([][]float64, height), moves: moves, links: map[[2]point]float64{}}
	for y := range m.costs {
		for range width {
			cost := pick(random, palette)
			if random.Float64() < walls {
				cost = inf
			}
			m.costs[y] = append(m.costs[y], cost)
		}
	}
	return m
}

func (m model) cost(p point) float64 {
	if p.Y < 0 || p.Y >= len(m.costs) || p.X < 0 || p.X >= len(m.costs[0]) {
		return inf
	}
	return m.costs[p.Y][p.X]
}

func (m model) cells() (cells []point) {
	for y, row := range m.costs {
		for x := range row {
			cells = append(cells, pt(x, y))
		}
	}
	return cells
}

func (m model) openCells() []point {
	return slices.DeleteFunc(m.cells(), func(p point) bool { return m.cost(p) == inf })
}

func (m model) cornerOpen(a, b point) bool {
	switch m.moves &^ astar.UnitDiagonals {
	case astar.EightSqueeze:
		return true
	case astar.EightCutCorners:
		return m.cost(a) < inf || m.cost(b) < inf
	}
	return m.cost(a) < inf && m.cost(b) < inf
}

func (m model) hex() bool { return slices.Contains(hexMoves, m.moves) }

// centre is where a cell lies, with neighbouring hexagons 1 apart.
func (m model) centre(p point) (x, y float64) {
	x, y = float64(p.X), float64(p.Y)
	switch pitch := math.Sqrt(3) / 2; m.moves {
	case astar.HexOddRows:
		return x + float64(p.Y&1)/2, y * pitch
	case astar.HexEvenRows:
		return x + float64(^p.Y&1)/2, y * pitch
	case astar.HexOddColumns:
		return x * pitch, y + float64(p.X&1)/2
	case astar.HexEvenColumns:
		return x * pitch, y + float64(^p.X&1)/2
	}
	return x, y
}

// squaredApart is exact, as every such square is a multiple of a quarter.
func (m model) squaredApart(a, b point) float64 {
	ax, ay := m.centre(a)
	bx, by := m.centre(b)
	return math.Round(4*((ax-bx)*(ax-bx)+(ay-by)*(ay-by))) / 4
}

func (m model) adjacent(a, b point) bool {
	d := m.squaredApart(a, b)
	return d == 1 || d == 2 && m.moves != astar.Four
}

func (m model) fenced(a, b point) bool { return m.links[[2]point{a, b}] == inf }

// ordinary returns what a step between neighbours costs with no edge set.
func (m model) ordinary(from, to point, entered float64) float64 {
	if m.moves&astar.UnitDiagonals != 0 || m.hex() {
		return entered
	}
	return float64(math.Sqrt(m.squaredApart(from, to)) * entered)
}

func (m model) diagonal(from, to point) bool { return !m.hex() && m.squaredApart(from, to) == 2 }

// cornerToll returns what the edges on the two ways round a diagonal's corner add
// to it. If cuts, it adds nothing when one way is open and has no edge.
func (m model) cornerToll(from, to point, cuts bool, open func(point) bool) (toll float64) {
	for _, via := range []point{pt(from.X, to.Y), pt(to.X, from.Y)} {
		excess, plain := 0.0, open(via)
		for _, step := range [][2]point{{from, via}, {via, to}} {
			cost, set := m.links[step]
			usual := m.cost(step[1])
			if usual == inf {
				usual = m.cost(to)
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

func (m model) cutsCorners() bool { return m.moves&^astar.UnitDiagonals > astar.Eight }

func (m model) edges(from point) []astar.Edge[point] {
	if m.steps != nil {
		return m.steps(from)
	}
	return m.edgesWith(m, from, m.cellStep)
}

// edgesWith lists the steps to neighbours and the portals of a unit that can stand on the cells of unit.
func (m model) edgesWith(unit model, from point, step func(unit model, from, to point) float64) (edges []astar.Edge[point]) {
	if unit.cost(from) == inf {
		return nil
	}
	for i := range 9 {
		if to := from.Add(pt(i%3-1, i/3-1)); unit.cost(to) < inf && m.adjacent(from, to) {
			if cost := step(unit, from, to); cost < inf {
				edges = append(edges, astar.Edge[point]{To: to, Cost: cost})
			}
		}
	}
	near := len(edges)
	for link, cost := range m.links {
		if link[0] == from && !m.adjacent(from, link[1]) && unit.cost(link[1]) < inf {
			edges = append(edges, astar.Edge[point]{To: link[1], Cost: cost})
		}
	}
	slices.SortFunc(edges[near:], func(a, b astar.Edge[point]) int { return cmp.Or(a.To.Y-b.To.Y, a.To.X-b.To.X) })
	return edges
}

// cellStep returns the cost of a step for a unit of one cell, or +Inf.
func (m model) cellStep(unit model, from, to point) float64 {
	if cost, set := m.links[[2]point{from, to}]; set {
		return cost
	}
	cost := m.ordinary(from, to, unit.cost(to))
	if !m.diagonal(from, to) {
		return cost
	}
	if !unit.cornerOpen(pt(from.X, to.Y), pt(to.X, from.Y)) {
		return inf
	}
	toll := m.cornerToll(from, to, m.cutsCorners(), func(p point) bool { return unit.cost(p) < inf })
	return max(cost, m.ordinary(from, to, m.cost(to))+toll)
}

// link sets an edge on the model and its grid alike; a negative cost clears it.
func (m model) link(g *astar.Grid, from, to point, cost float64) {
	if delete(m.links, [2]point{from, to}); cost < 0 {
		ok(g.ClearEdge(from, to))
		return
	}
	if ok(g.SetEdge(from, to, cost)); from != to && (cost < inf || m.adjacent(from, to)) {
		m.links[[2]point{from, to}] = cost
	}
}

// linkAtRandom sets or clears a fence, a ledge, a door or a portal.
func (m model) linkAtRandom(random *rand.Rand, g *astar.Grid) {
	cells := m.cells()
	from, to := pick(random, cells), pick(random, cells)
	if beside := from.Add(pick(random, []point{pt(1, 0), pt(0, 1), pt(-1, 0), pt(0, -1), pt(1, 1), pt(-1, 1)})); beside.In(g.Bounds()) && random.IntN(5) > 0 {
		to = beside
	}
	cost := pick(random, []float64{inf, inf, inf, inf, 0, 0.25, 1, 6})
	if len(m.links) > 0 && random.IntN(5) == 0 {
		link := pick(random, slices.SortedFunc(maps.Keys(m.links), func(a, b [2]point) int {
			return slices.Compare([]int{a[0].X, a[0].Y, a[1].X, a[1].Y}, []int{b[0].X, b[0].Y, b[1].X, b[1].Y})
		}))
		from, to, cost = link[0], link[1], -1
	}
	if m.link(g, from, to, cost); random.IntN(4) > 0 {
		m.link(g, to, from, cost)
	}
}

// oracle remembers each cell's edges, so it does not follow later edits.
func (m model) oracle() edgesFunc[point] {
	known := map[point][]astar.Edge[point]{}
	return func(from point) []astar.Edge[point] {
		if _, ok := known[from]; !ok {
			known[from] = slices.Clip(m.edges(from))
		}
		return known[from]
	}
}

func (m model) grid() *astar.Grid {
	g := must(astar.GridFromMatrix(m.costs, m.moves, func(c float64) float64 { return c }))
	for link, cost := range m.links {
		ok(g.SetEdge(link[0], link[1], cost))
	}
	return g
}

// set edits the model and its grid alike.
func (m model) set(g *astar.Grid, p point, cost float64) {
	m.costs[p.Y][p.X] = cost
	ok(g.SetCost(p, cost))
}

// gapTo returns the distance from (x, y) to a cell, which is the points nearer
// its centre than any other's.
func (m model) gapTo(cell point, x, y float64) float64 {
	cx, cy := m.centre(cell)
	x, y = math.Abs(x-cx), math.Abs(y-cy)
	if !m.hex() {
		return math.Hypot(max(x-0.5, 0), max(y-0.5, 0))
	}
	if m.moves >= astar.HexOddColumns {
		x, y = y, x
	}
	gap, apothem, halfSide := inf, 0.5, 0.5/math.Sqrt(3)
	inside := true
	for _, angle := range []float64{0, math.Pi / 3} { // the two sides in this quadrant
		out, along := x*math.Cos(angle)+y*math.Sin(angle)-apothem, math.Abs(y*math.Cos(angle)-x*math.Sin(angle))
		gap, inside = min(gap, math.Hypot(out, max(along-halfSide, 0))), inside && out <= 0
	}
	if inside {
		return 0
	}
	return gap
}

// covered lists the cells under a unit, in the same order wherever it stands.
func (m model) covered(p point, rules astar.Rules) (cells []point) {
	x, y := m.centre(p)
	size, reach := max(rules.Size, 1), int(rules.Radius)+2
	for i := range size * size {
		cells = append(cells, p.Add(pt(i%size, i/size)))
	}
	for i := 0; rules.Radius > 0 && i < (2*reach+1)*(2*reach+1); i++ {
		if cell := p.Add(pt(i%(2*reach+1)-reach, i/(2*reach+1)-reach)); cell != p && m.gapTo(cell, x, y) < rules.Radius-1e-9 {
			cells = append(cells, cell)
		}
	}
	slices.SortFunc(cells[1:], func(a, b point) int {
		ax, ay := m.centre(a)
		bx, by := m.centre(b)
		return cmp.Or(cmp.Compare(ay, by), cmp.Compare(ax, bx))
	})
	return cells
}

// swept lists the cells that a disc overlaps at some time during a step, found by
// closing in on the moment when it is nearest to each.
func (m model) swept(from, to point, radius float64) (cells []point) {
	key := sweep{m.moves, pt(from.X&1, from.Y&1), to.Sub(from), radius}
	offsets, known := sweeps[key]
	ax, ay := m.centre(from)
	bx, by := m.centre(to)
	reach := int(radius) + 3
	for i := 0; !known && i < (2*reach+1)*(2*reach+1); i++ {
		offset := pt(i%(2*reach+1)-reach, i/(2*reach+1)-reach)
		gapAt := func(share float64) float64 { return m.gapTo(from.Add(offset), ax+share*(bx-ax), ay+share*(by-ay)) }
		early, late := 0.0, 1.0
		for range 70 {
			if a, b := (2*early+late)/3, (early+2*late)/3; gapAt(a) < gapAt(b) {
				late = b
			} else {
				early = a
			}
		}
		if gapAt(early) < radius-1e-9 {
			offsets = append(offsets, offset)
		}
	}
	sweeps[key] = offsets
	for _, offset := range offsets {
		cells = append(cells, from.Add(offset))
	}
	return cells
}

type sweep struct {
	moves        astar.Moves
	parity, step point
	radius       float64
}

var sweeps = map[sweep][]point{}

// fenceAmong reports whether a fence parts two of some cells.
func (m model) fenceAmong(cells []point) bool {
	for link := range m.links {
		if a, b := link[0], link[1]; m.fenced(a, b) && m.fenced(b, a) && m.squaredApart(a, b) == 1 && slices.Contains(cells, a) && slices.Contains(cells, b) {
			return true
		}
	}
	return false
}

// under applies rules by copying, as the package must not. It does not follow later edits.
func (m model) under(rules astar.Rules) model {
	m = m.clone()
	ground := func(cell point) float64 {
		if cost := m.cost(cell); cost == inf || rules.Cost == nil {
			return cost
		}
		return rules.Cost(cell, m.cost(cell))
	}
	closed := func(cell point) bool { return ground(cell) == inf }
	unit, under := model{costs: make([][]float64, len(m.costs)), moves: m.moves}, map[point][]point{}
	for _, p := range m.cells() {
		dearest := 0.0
		under[p] = m.covered(p, rules)
		for _, cell := range under[p] {
			if cell == p || rules.Radius == 0 || closed(cell) {
				dearest = max(dearest, ground(cell))
			}
		}
		if m.fenceAmong(under[p]) {
			dearest = inf
		}
		unit.costs[p.Y] = append(unit.costs[p.Y], dearest)
	}
	// ownStep returns what edges make of a body's step: each cell takes it, and cuts no corner.
	ownStep := func(from, to point) (cost float64, anyOrdinary bool) {
		for j, cell := range under[from] {
			next, pays := under[to][j], rules.Radius == 0 || j == 0
			each, set := m.links[[2]point{cell, next}]
			if (!set || !pays) && m.diagonal(from, to) {
				if toll := m.cornerToll(cell, next, false, closed); toll > 0 {
					each = max(each, m.ordinary(from, to, m.cost(next))+toll)
				}
			}
			if pays || each == inf {
				cost, anyOrdinary = max(cost, each), anyOrdinary || !set
			}
		}
		return cost, anyOrdinary
	}
	bodyStep := func(unit model, from, to point) float64 {
		if m.diagonal(from, to) && !unit.cornerOpen(pt(from.X, to.Y), pt(to.X, from.Y)) {
			return inf
		}
		if rules.Radius > 0 {
			if swept := m.swept(from, to, rules.Radius); slices.ContainsFunc(swept, closed) || m.hex() && m.fenceAmong(swept) {
				return inf
			}
		}
		cost, anyOrdinary := ownStep(from, to)
		if anyOrdinary {
			cost = max(cost, m.ordinary(from, to, unit.cost(to)))
		}
		return cost
	}
	step := m.cellStep
	if rules.Size > 1 || rules.Radius > 0 {
		step = bodyStep
	}
	positions := unit
	unit.steps = func(from point) []astar.Edge[point] { return m.edgesWith(positions, from, step) }
	return unit
}

func (m model) clone() model {
	m.costs, m.links = slices.Clone(m.costs), maps.Clone(m.links)
	for y, row := range m.costs {
		m.costs[y] = slices.Clone(row)
	}
	return m
}

// blobs paints rectangles of other costs over a model.
func (m model) blobs(random *rand.Rand, count, side int, palette []float64) model {
	cells := m.cells()
	for range count {
		corner, size, cost := pick(random, cells), pt(1+random.IntN(side), 1+random.IntN(side)), pick(random, palette)
		for i := range size.X * size.Y {
			if p := corner.Add(pt(i%size.X, i/size.X)); m.cost(p) < inf {
				m.costs[p.Y][p.X] = cost
			}
		}
	}
	return m
}
