package astar

import (
	"cmp"
	"fmt"
	"image"
	"math"
)

// LineOfSight reports whether a unit can go straight from the centre of one cell
// to that of another: over open cells only, and through no closed step. Where
// the line passes exactly through a corner, the grid's rule for diagonals
// applies; on [Four], that of [Eight]. Along the side of a hexagon, both cells
// must be open. On a view with Size or Radius, the whole body must pass.
func (g *Grid) LineOfSight(a, b Point) bool {
	_, clear := g.lineCost(a, b)
	return clear
}

// LineCost returns the cost of going straight from each point to the next: the
// length within each cell times that cell's cost, or for a square unit that of
// the dearest cell under it. A dear step that a leg crosses adds its excess, and
// a leg that is an edge from [Grid.SetEdge] costs just what the edge does. Any
// other leg with no [Grid.LineOfSight] costs +Inf.
//
// On a weighted grid this differs from the Cost of a search, which charges a
// whole step to the cell entered.
func (g *Grid) LineCost(points []Point) float64 {
	total := 0.0
	for i, p := range points {
		cost, _ := g.legCost(points[max(i-1, 0)], p)
		total += cost
	}
	return total
}

func (g *Grid) isOpen(p Point) bool { return g.Cost(p) < infinity }

// withEdges returns the terrain that holds the unit's own edges.
func (g *Grid) withEdges() *terrain {
	if !g.terrain().hasEdges() {
		return g.terrain()
	}
	t, _ := g.settled(checkpoint{}) // a bad rule shows in the costs
	return t
}

// legCost returns the cost of one leg, and whether it goes by an edge.
func (g *Grid) legCost(a, b Point) (cost float64, byEdge bool) {
	cost, _ = g.lineCost(a, b)
	if g.isOpen(a) && g.isOpen(b) {
		t := g.withEdges()
		if set := t.edgeCost(t.id(a), t.id(b)); set != unset && (set <= cost || t.stepBetween(a, b) != anyDirection) {
			if !g.hasStep(a, b) {
				return infinity, true
			}
			return set, true
		}
	}
	return cost, false
}

func (g *Grid) hasStep(from, to Point) bool {
	return cheapestEdge(g.AppendEdges(nil, from), to) < infinity
}

// lineCost is sweepCost, but lets by a run of steps that the move rule allows,
// even one that cuts a corner with a square body.
func (g *Grid) lineCost(a, b Point) (cost float64, clear bool) {
	if cost, clear = g.sweepCost(a, b); clear || !g.isOpen(a) || !g.isOpen(b) || g.view() == nil || g.view().shape.point() {
		return cost, clear
	}
	t, dx, dy := g.withEdges(), abs(b.X-a.X), abs(b.Y-a.Y)
	if t.stepBetween(a, b) == anyDirection && (t.moves.hex() || dx != dy && dx != 0 && dy != 0) {
		return infinity, false
	}
	step := Pt(cmp.Compare(b.X, a.X), cmp.Compare(b.Y, a.Y))
	for p := a; p != b && g.view().shape.radius > 0; p = p.Add(step) {
		if !g.hasStep(p, p.Add(step)) {
			return infinity, false
		}
	}
	return line{t: t, a: a, b: b, cost: g.Cost}.walk()
}

// sweepCost moves the whole unit along a line.
func (g *Grid) sweepCost(a, b Point) (cost float64, clear bool) {
	if !g.isOpen(a) || !g.isOpen(b) {
		return infinity, false
	}
	v := g.view()
	switch {
	case v == nil || v.shape.point():
		return line{t: g.terrain(), a: a, b: b, cost: g.Cost}.walk()
	case v.shape.size > 1:
		return line{t: g.withEdges(), a: a, b: b, cost: g.Cost}.walkSquares(true)
	}
	l := line{t: g.terrain(), a: a, b: b, disc: true, cost: func(p Point) float64 {
		if !p.In(g.Bounds()) {
			return infinity
		}
		cost, _ := v.cellCost(p)
		return cost
	}}
	if cost, clear = l.walk(); clear && l.clearsDisc(v.shape) {
		return cost, true
	}
	return infinity, false
}

// A line joins two open cells of a terrain.
type line struct {
	t    *terrain
	a, b Point
	cost func(Point) float64
	disc bool // which cannot cut the end of a dear step
}

func (l line) walk() (cost float64, clear bool) {
	if l.t.moves.hex() {
		return l.walkHexagons()
	}
	return l.walkSquares(false)
}

// excess returns what a step between neighbours costs beyond the ordinary.
func (l line) excess(from, to Point) float64 {
	if !l.t.hasEdges() || from == to || !from.In(l.t.bounds()) || !to.In(l.t.bounds()) {
		return 0
	}
	if d, set := l.t.stepBetween(from, to), l.t.edgeCost(l.t.id(from), l.t.id(to)); set == infinity {
		return set
	} else if d != anyDirection && set > l.t.stepCost(d, l.cost(to)) {
		return set - l.t.stepCost(d, l.cost(to))
	}
	return 0
}

// excessRound returns the greater excess of the two ways round a corner.
func (l line) excessRound(p, stepX, stepY Point) float64 {
	x, y, far := p.Add(stepX), p.Add(stepY), p.Add(stepX).Add(stepY)
	return max(l.excess(p, x)+l.excess(x, far), l.excess(p, y)+l.excess(y, far))
}

// walkSquares visits the cells under a line. Progress along it is counted in
// whole ticks, so that a corner is hit or missed exactly.
//
// If between, the cells are the positions of a square unit, which between two
// of them overlaps all that either would.
func (l line) walkSquares(between bool) (cost float64, clear bool) {
	a, b := l.a, l.b
	dx, dy := int64(abs(b.X-a.X)), int64(abs(b.Y-a.Y))
	stepX, stepY := Pt(cmp.Compare(b.X, a.X), 0), Pt(0, cmp.Compare(b.Y, a.Y))
	halfColumn, halfRow := max(dy, 1), max(dx, 1) // ticks to cross half a cell
	end := 2 * halfColumn * halfRow
	nextX, nextY := halfColumn, halfRow
	if between {
		nextX, nextY = 2*nextX, 2*nextY
	}
	if dx == 0 {
		nextX = end + 1
	}
	if dy == 0 {
		nextY = end + 1
	}
	perTick := Euclidean.Estimate(a, b) / float64(end)
	var total label
	for p, tick := a, int64(0); tick < end; {
		here, leave, excess := l.cost(p), min(nextX, nextY, end), 0.0
		to := p
		if nextX == leave {
			to, nextX = to.Add(stepX), nextX+2*halfColumn
		}
		if nextY == leave {
			to, nextY = to.Add(stepY), nextY+2*halfRow
		}
		if between {
			here = max(here, l.cost(p.Add(stepX)), l.cost(p.Add(stepY)), l.cost(p.Add(stepX).Add(stepY)))
			excess = max(l.excessRound(p, stepX, stepY), l.excess(p, to))
		} else if excess = l.excess(p, to); to.X != p.X && to.Y != p.Y {
			excess += l.cornerCost(p, stepX, stepY)
		}
		if !(here < infinity && excess < infinity) {
			return infinity, false
		}
		total = total.plus(float64(float64(leave-tick)*perTick*here) + excess)
		if total.g == infinity {
			total.carry = 0
		}
		p, tick = to, leave
	}
	return total.g, true
}

// cornerCost returns the excess of passing exactly through a corner; +Inf if that is barred.
func (l line) cornerCost(p, stepX, stepY Point) float64 {
	t, openX, openY := l.t, l.cost(p.Add(stepX)) < infinity, l.cost(p.Add(stepY)) < infinity
	switch {
	case !t.moves.passes(openX, openY):
		return infinity
	case !t.nearEdge(t.id(p)):
		return 0
	case !t.clearsFences(t.id(p), directionOf(stepX), directionOf(stepY), openX, openY):
		return infinity
	case t.moves == Four:
		return l.excessRound(p, stepX, stepY)
	case t.edgeCost(t.id(p), t.id(p.Add(stepX).Add(stepY))) != unset:
		return 0
	case !l.disc && t.cutsCorner(t.id(p), directionOf(stepX), directionOf(stepY), openX, openY):
		return 0
	}
	return t.toll(t.id(p), directionOf(stepX.Add(stepY)))
}

// within returns the part of the line, from 0 to 1, that lies in a hexagon.
// Equal fractions give equal floats, so corners and sides are met exactly.
func (l line) within(hexagon Point) (enter, leave float64) {
	m := l.t.moves
	from, by := m.doubled(l.a).Sub(hexagon), m.doubled(l.b).Sub(m.doubled(l.a))
	enter, leave = 0, 1
	for _, normal := range [3]Point{{X: 2}, {X: 1, Y: 3}, {X: 1, Y: -3}} {
		at, rate := float64(normal.X*from.X+normal.Y*from.Y), float64(normal.X*by.X+normal.Y*by.Y)
		if rate != 0 {
			low, high := (-2-at)/rate, (2-at)/rate
			enter, leave = max(enter, min(low, high)), min(leave, max(low, high))
		} else if math.Abs(at) > 2 {
			return 1, 0
		}
	}
	return enter, leave
}

// walkHexagons visits the hexagons under a line: one at a time, or two where it
// runs along the side that they share.
func (l line) walkHexagons() (cost float64, clear bool) {
	m := l.t.moves
	length := Euclidean.between(m.centre(l.a), m.centre(l.b))
	here := [2]Point{l.a, l.a}
	for done := 0.0; done < 1; {
		_, leave := l.within(m.doubled(here[0]))
		dearest := max(l.cost(here[0]), l.cost(here[1]))
		next, found, excess := here, 0, 0.0
		for _, step := range hexSteps {
			hexagon := m.doubled(here[0]).Add(step)
			if enter, end := l.within(hexagon); enter <= leave && end > leave && found < 2 {
				p := m.undoubled(hexagon)
				next[found], next[1], found = p, p, found+1
				excess = max(excess, l.excess(here[0], p), l.excess(here[1], p))
			}
		}
		if !(dearest < infinity && excess < infinity) {
			return infinity, false
		}
		cost += float64((leave-done)*length*dearest) + excess
		here, done = next, leave
	}
	return cost, true
}

// clearsDisc reports whether a disc that fits at both ends, and whose centre has
// a clear line, also misses every corner of a wall or a fence on the way.
func (l line) clearsDisc(disc shape) bool {
	t, m, margin := l.t, l.t.moves, disc.cellsAround()
	a, b, outline := m.centre(l.a), m.centre(l.b), m.outline()
	area := cellRect(l.a).Union(cellRect(l.b)).Inset(-margin).Intersect(t.bounds().Inset(-1))
	for y := area.Min.Y; y < area.Max.Y; y++ {
		row := image.Rect(area.Min.X, y, area.Max.X, y+1)
		if dx, dy := int64(l.b.X-l.a.X), int64(l.b.Y-l.a.Y); dy != 0 {
			xAt := func(y int) int { return l.a.X + int(min(max(int64(y-l.a.Y)*dx/dy, -abs(dx)), abs(dx))) }
			near, far := xAt(y-margin), xAt(y+margin)
			row = row.Intersect(image.Rect(min(near, far)-margin-1, y, max(near, far)+margin+2, y+1))
		}
		for p := row.Min; p.X < row.Max.X; p.X++ {
			closed := !(l.cost(p) < infinity)
			if !closed && !t.nearEdge(t.id(p)) {
				continue
			}
			for _, corner := range outline {
				if corner = m.centre(p).plus(corner); squaredGap(corner, a, b) < disc.touch() && (closed || l.endsFence(p, corner)) {
					return false
				}
			}
		}
	}
	return true
}

// endsFence reports whether a corner of a cell is the end of a fence, or of a
// ledge that faces the line.
func (l line) endsFence(p Point, corner position) bool {
	const cornerReach = 0.75 // a cell's corners, and no others, lie this near its centre
	t, m := l.t, l.t.moves
	for rest := t.edges.cells[t.id(p)].fenced; rest != 0; rest &= rest - 1 {
		beyond := p.Add(steps[firstOf(rest)])
		here, there, a, b := m.centre(p), m.centre(beyond), m.centre(l.a), m.centre(l.b)
		facing := float64((there.x-here.x)*(b.x-a.x))+float64((there.y-here.y)*(b.y-a.y)) > 0
		if Euclidean.between(corner, there) < cornerReach && (facing || l.excess(beyond, p) == infinity) {
			return true
		}
	}
	return false
}

// Smooth returns some of the points of path, ends included, as waypoints to be
// joined by straight lines at any angle. Every leg has [Grid.LineOfSight] or is
// an edge from [Grid.SetEdge] that path took, and the [Grid.LineCost] is no more
// than that of path. The route is short, but not always the shortest there is.
//
// If path leaves the grid or crosses a wall, the error says where.
func (g *Grid) Smooth(path []Point) ([]Point, error) {
	var route []Point
	legs, first := make([]float64, len(path)), 0 // legs[i] ends at path[i]
	for i, p := range path {
		_, badRule := g.cost(p)
		if err := cmp.Or(g.checkBounds(p, "point"), badRule); err != nil {
			return nil, err
		}
		from, byEdge := path[max(i-1, 0)], false
		if legs[i], byEdge = g.legCost(from, p); legs[i] == infinity && !g.LineOfSight(from, p) {
			return nil, fmt.Errorf("%w: there is no line of sight from %v to %v", ErrBlocked, from, p)
		}
		if byEdge {
			route, first = g.appendStraightened(route, path[first:i], legs[first:i]), i
		}
	}
	return g.appendStraightened(route, path[first:], legs[first:]), nil
}

// appendStraightened smooths points that no edge interrupts. From each waypoint
// it doubles its reach while a straight line serves and then halves it, so that
// a long leg takes few tests.
func (g *Grid) appendStraightened(route, points []Point, legs []float64) []Point {
	if len(points) == 0 {
		return route
	}
	shortcut := func(from, to Point, legs ...float64) (cost float64, serves bool) {
		var along label
		for _, leg := range legs {
			along = along.plus(leg)
		}
		cost, serves = g.sweepCost(from, to)
		if t := g.withEdges(); t.edgeCost(t.id(from), t.id(to)) != unset {
			return cost, false // it would be taken for that edge
		}
		return cost, serves && !exceeds(cost, along.g)
	}
	first, last, costs := len(route), len(points)-1, []float64{0} // costs of the legs kept
	route = append(route, points[0])
	for from := 0; from < last; {
		to, cost := from+1, legs[from+1]
		reaches := func(end int) bool {
			direct, serves := shortcut(points[from], points[end], legs[from+1:end+1]...)
			if serves {
				to, cost = end, direct
			}
			return serves
		}
		stride := 1
		for to < last && reaches(min(to+stride, last)) {
			stride *= 2
		}
		for stride /= 2; stride > 0; stride /= 2 {
			if to+stride <= last {
				reaches(to + stride)
			}
		}
		// The new waypoint may make earlier ones needless.
		for n := len(costs); n > 1; n-- {
			direct, serves := shortcut(route[first+n-2], points[to], costs[n-1], cost)
			if !serves {
				break
			}
			route, costs, cost = route[:first+n-1], costs[:n-1], direct
		}
		route, costs, from = append(route, points[to]), append(costs, cost), to
	}
	return route
}

// TurningPoints returns the ends of a path over square cells and the points
// where it changes direction, in a new slice. It keeps both ends of any step
// between cells that do not touch, such as a portal. On hexagons, use
// [Grid.Smooth].
func TurningPoints(path []Point) []Point {
	var turns []Point
	var heading Point // of the last step; zero if it was a leap
	for i, p := range path {
		step := p.Sub(path[max(i-1, 0)])
		switch {
		case i > 0 && step == Point{}:
			continue
		case i > 0 && step == heading:
			turns[len(turns)-1] = p
		default:
			turns = append(turns, p)
		}
		if heading = step; directionOf(step) == anyDirection {
			heading = Point{}
		}
	}
	return turns
}
