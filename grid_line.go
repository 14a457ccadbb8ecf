package astar

import (
	"cmp"
	"fmt"
	"image"
	"math"
)

// This file follows straight lines over a grid, for line of sight, the cost of a
// line and smoothing. What a line pays at an edge or a corner is in grid_steps.go.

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
// the dearest cell under it. A step that a leg crosses adds any excess that an
// edge or a Step rule gives it, and a leg that is an edge from [Grid.SetEdge] costs
// just what the edge does. Any other leg with no [Grid.LineOfSight] costs +Inf.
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

// Smooth returns some of the points of path, ends included, as waypoints to be
// joined by straight lines at any angle. Every leg has [Grid.LineOfSight] or is
// an edge from [Grid.SetEdge] that path took, and the [Grid.LineCost] is no more
// than that of path. The route is short, but not always the shortest there is.
//
// If path leaves the grid or crosses a wall, the error says where.
func (g *Grid) Smooth(path []Point) ([]Point, error) {
	var route []Point
	legs := make([]float64, len(path)) // legs[i] is the cost of the leg that ends at path[i]
	first := 0                         // where the part since the last edge begins
	for i, p := range path {
		_, badRule := g.cost(p)
		if err := cmp.Or(g.checkBounds(p, "point"), badRule); err != nil {
			return nil, err
		}
		from := path[max(i-1, 0)]
		cost, isEdge := g.legCost(from, p)
		if cost == infinity && !g.LineOfSight(from, p) {
			return nil, g.whyBlocked(from, p)
		}
		legs[i] = cost
		if isEdge {
			route = g.appendSmoothed(route, path[first:i], legs[first:i])
			first = i
		}
	}
	return g.appendSmoothed(route, path[first:], legs[first:]), nil
}

func (g *Grid) whyBlocked(from, to Point) error {
	if !g.isOpen(from) {
		return fmt.Errorf("%w: point %v is not open", ErrBlocked, from)
	}
	if v := g.view(); v != nil {
		if _, badRule := v.appendSteps(nil, from); badRule != nil {
			return badRule
		}
	}
	return fmt.Errorf("%w: there is no line of sight from %v to %v", ErrBlocked, from, to)
}

// appendSmoothed appends the waypoints for a part of a path that takes no edge.
func (g *Grid) appendSmoothed(route, points []Point, legs []float64) []Point {
	if len(points) == 0 {
		return route
	}
	first := len(route)
	route = append(route, points[0])
	costs := []float64{0} // costs[i] is that of the leg that ends at route[first+i]
	for from := 0; from < len(points)-1; {
		to, cost := g.nextWaypoint(points, legs, from)
		// The new waypoint may make earlier ones needless.
		for last := len(costs) - 1; last > 0; last-- {
			direct, ok := g.replacesLegs(route[first+last-1], points[to], costs[last], cost)
			if !ok {
				break
			}
			route = route[:first+last]
			costs = costs[:last]
			cost = direct
		}
		route = append(route, points[to])
		costs = append(costs, cost)
		from = to
	}
	return route
}

// nextWaypoint returns the index of a far point that one leg can reach from
// points[from], and that leg's cost. It gallops: it doubles its stride while a
// straight line will do and then halves it, so that a long leg takes few tests.
func (g *Grid) nextWaypoint(points []Point, legs []float64, from int) (to int, cost float64) {
	last := len(points) - 1
	to = from + 1
	cost = legs[to]
	stride := 1
	for to < last {
		end := min(to+stride, last)
		direct, ok := g.replacesLegs(points[from], points[end], legs[from+1:end+1]...)
		if !ok {
			break
		}
		to = end
		cost = direct
		stride *= 2
	}
	for stride /= 2; stride > 0; stride /= 2 {
		end := to + stride
		if end > last {
			continue
		}
		if direct, ok := g.replacesLegs(points[from], points[end], legs[from+1:end+1]...); ok {
			to = end
			cost = direct
		}
	}
	return to, cost
}

// replacesLegs returns the cost of a straight line, and whether it is clear and
// no dearer than the legs that it would replace.
func (g *Grid) replacesLegs(from, to Point, legs ...float64) (cost float64, ok bool) {
	var total label
	for _, leg := range legs {
		total = total.plus(leg)
	}
	cost, clear := g.sweepCost(from, to)
	if t := g.withEdges(); t.edgeCost(t.id(from), t.id(to)) != unset {
		return cost, false // the line would be mistaken for that edge
	}
	return cost, clear && !exceeds(cost, total.g)
}

// TurningPoints returns the ends of a path over square cells and the points
// where it changes direction, in a new slice. It keeps both ends of any step
// between cells that do not touch, such as a portal. On hexagons, use
// [Grid.Smooth].
func TurningPoints(path []Point) []Point {
	var turns []Point
	var heading Point // of the last step; zero if its cells do not touch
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
		heading = step
		if directionOf(step) == anyDirection {
			heading = Point{}
		}
	}
	return turns
}

// legCost returns the cost of one leg, and whether it goes by an edge.
func (g *Grid) legCost(a, b Point) (cost float64, isEdge bool) {
	cost, _ = g.lineCost(a, b)
	if !g.isOpen(a) || !g.isOpen(b) {
		return cost, false
	}
	t := g.withEdges()
	set := t.edgeCost(t.id(a), t.id(b))
	if set == unset {
		return cost, false
	}
	if v := g.view(); v != nil {
		set, _ = v.stepCost(a, b, set)
	}
	// An edge replaces the step to a neighbour, but a portal competes with the line.
	takesEdge := t.adjacent(a, b) || set <= cost
	if !takesEdge {
		return cost, false
	}
	if !g.hasStep(a, b) {
		return infinity, true
	}
	return set, true
}

// lineCost is sweepCost, but also lets a big or round unit make a straight run of
// steps that the move rule allows, even if its body then cuts a corner.
func (g *Grid) lineCost(a, b Point) (cost float64, clear bool) {
	cost, clear = g.sweepCost(a, b)
	if clear || !g.isOpen(a) || !g.isOpen(b) {
		return cost, clear
	}
	v := g.view()
	if v == nil || v.shape.point() {
		return cost, false
	}
	t := g.withEdges()
	if !t.isRunOfSteps(a, b) {
		return infinity, false
	}
	if v.shape.radius > 0 && !g.hasEveryStep(a, b) {
		return infinity, false
	}
	return line{t: t, view: v, a: a, b: b, cost: g.Cost}.walk()
}

// isRunOfSteps reports whether the line between two cells is one step or, on
// squares, runs along a row, a column or a diagonal.
func (t *terrain) isRunOfSteps(a, b Point) bool {
	dx, dy := abs(b.X-a.X), abs(b.Y-a.Y)
	aligned := dx == 0 || dy == 0 || dx == dy
	return t.adjacent(a, b) || aligned && !t.moves.hex()
}

// hasEveryStep reports whether the unit may take each of a run of steps.
func (g *Grid) hasEveryStep(a, b Point) bool {
	step := Pt(cmp.Compare(b.X, a.X), cmp.Compare(b.Y, a.Y))
	for p := a; p != b; p = p.Add(step) {
		if !g.hasStep(p, p.Add(step)) {
			return false
		}
	}
	return true
}

func (g *Grid) hasStep(from, to Point) bool {
	return cheapestEdge(g.AppendEdges(nil, from), to) < infinity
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

// sweepCost returns the cost of moving the whole unit along a line, and whether
// it can be done.
func (g *Grid) sweepCost(a, b Point) (cost float64, clear bool) {
	if !g.isOpen(a) || !g.isOpen(b) {
		return infinity, false
	}
	v := g.view()
	switch {
	case v == nil || v.shape.point():
		return line{t: g.terrain(), view: v, a: a, b: b, cost: g.Cost}.walk()
	case v.shape.size > 1:
		return line{t: g.withEdges(), view: v, a: a, b: b, cost: g.Cost, square: true}.walkSquares()
	}
	// A disc pays for the cells under its centre, and its rim must miss the walls.
	cellCost := func(p Point) float64 {
		if !p.In(g.Bounds()) {
			return infinity
		}
		cost, _ := v.cellCost(p)
		return cost
	}
	l := line{t: g.terrain(), view: v, a: a, b: b, cost: cellCost, disc: true}
	paying := l
	if v.shape.hasMargin() {
		paying.cost = func(p Point) float64 {
			if cost := g.Cost(p); cost != infinity {
				return cost
			}
			return cellCost(p) + v.shape.marginCost // the disc fits on the line, though not at the centre
		}
	}
	cost, clear = paying.walk()
	if !clear || !l.clearsDisc(v.shape) {
		return infinity, false
	}
	return cost, true
}

// A line joins the centres of two open cells of a terrain.
type line struct {
	t    *terrain
	view *view // or nil
	a, b Point
	cost func(Point) float64

	// The cells are the positions of a square unit. Between positions, it covers
	// all that it would at any of them.
	square bool
	// The line is the track of a disc, which cannot cut a corner to avoid a toll.
	disc bool
}

// walk returns the cost of the line, and whether it is clear.
func (l line) walk() (cost float64, clear bool) {
	if l.t.moves.hex() {
		return l.walkHexagons()
	}
	return l.walkSquares()
}

// walkSquares visits the cells under a line. Progress along it is counted in
// whole ticks, so that a corner is hit or missed exactly.
func (l line) walkSquares() (cost float64, clear bool) {
	a, b := l.a, l.b
	dx, dy := int64(abs(b.X-a.X)), int64(abs(b.Y-a.Y))
	stepX, stepY := Pt(cmp.Compare(b.X, a.X), 0), Pt(0, cmp.Compare(b.Y, a.Y))
	halfColumn, halfRow := max(dy, 1), max(dx, 1) // the ticks to cross half a cell
	end := 2 * halfColumn * halfRow
	lengthOfTick := Euclidean.Estimate(a, b) / float64(end)

	// The ticks at which the line enters the next column and the next row.
	nextX, nextY := halfColumn, halfRow
	if l.square { // which reaches the next position only after a whole cell
		nextX, nextY = 2*nextX, 2*nextY
	}
	if dx == 0 {
		nextX = end + 1
	}
	if dy == 0 {
		nextY = end + 1
	}

	var total label
	p := a
	for tick := int64(0); tick < end; {
		leave := min(nextX, nextY, end)
		to := p
		if nextX == leave {
			to = to.Add(stepX)
			nextX += 2 * halfColumn
		}
		if nextY == leave {
			to = to.Add(stepY)
			nextY += 2 * halfRow
		}
		here := l.cost(p)
		excess := l.excess(p, to)
		if l.square {
			here = max(here, l.cost(p.Add(stepX)), l.cost(p.Add(stepY)), l.cost(p.Add(stepX).Add(stepY)))
			excess = max(excess, l.excessRound(p, stepX, stepY))
		} else if to.X != p.X && to.Y != p.Y {
			excess += l.cornerCost(p, stepX, stepY)
		}
		if !(here < infinity && excess < infinity) {
			return infinity, false
		}
		total = total.plus(float64(float64(leave-tick)*lengthOfTick*here) + excess)
		if total.g == infinity {
			total.carry = 0 // an overflow leaves NaN there
		}
		p = to
		tick = leave
	}
	return total.g, true
}

// walkHexagons visits the hexagons under a line: one at a time, or two where it
// runs along the side that they share. A single one is held as a pair of the same.
func (l line) walkHexagons() (cost float64, clear bool) {
	m := l.t.moves
	length := Euclidean.between(m.centre(l.a), m.centre(l.b))
	here := [2]Point{l.a, l.a}
	for done := 0.0; done < 1; {
		_, leave := l.within(m.doubled(here[0]))
		dearest := max(l.cost(here[0]), l.cost(here[1]))

		// Find the neighbours in which the line carries on.
		next := here
		found := 0
		excess := 0.0
		for _, step := range hexSteps {
			hexagon := m.doubled(here[0]).Add(step)
			enter, end := l.within(hexagon)
			carriesOn := enter <= leave && leave < end
			if !carriesOn || found == len(next) {
				continue
			}
			p := m.undoubled(hexagon)
			if found == 0 {
				next[0] = p
			}
			next[1] = p
			found++
			excess = max(excess, l.excess(here[0], p), l.excess(here[1], p))
		}

		if !(dearest < infinity && excess < infinity) {
			return infinity, false
		}
		cost += float64((leave-done)*length*dearest) + excess
		here = next
		done = leave
	}
	return cost, true
}

// within returns the part of the line, from 0 to 1, that lies in a hexagon given
// in doubled coordinates. Equal fractions give equal floats, so corners and sides
// are met exactly.
func (l line) within(hexagon Point) (enter, leave float64) {
	m := l.t.moves
	start := m.doubled(l.a).Sub(hexagon)
	course := m.doubled(l.b).Sub(m.doubled(l.a))
	enter, leave = 0, 1
	// Clip the line to each pair of opposite sides, which lie at ±2 along their normal.
	for _, normal := range [3]Point{{X: 2}, {X: 1, Y: 3}, {X: 1, Y: -3}} {
		at := float64(normal.X*start.X + normal.Y*start.Y)
		rate := float64(normal.X*course.X + normal.Y*course.Y)
		if rate != 0 {
			first, second := (-2-at)/rate, (2-at)/rate
			enter = max(enter, min(first, second))
			leave = min(leave, max(first, second))
		} else if math.Abs(at) > 2 {
			return 1, 0
		}
	}
	return enter, leave
}

// clearsDisc reports whether a disc that fits at both ends, and whose centre has
// a clear line, also misses every corner of a wall or a fence on the way.
func (l line) clearsDisc(disc shape) bool {
	t := l.t
	m := t.moves
	a, b := m.centre(l.a), m.centre(l.b)
	outline := m.outline()
	margin := m.cellsWithin(disc.radius) + 1
	area := cellRect(l.a).Union(cellRect(l.b)).Inset(-margin).Intersect(t.bounds().Inset(-1))
	for y := area.Min.Y; y < area.Max.Y; y++ {
		row := l.nearPartOfRow(area, y, margin)
		for p := row.Min; p.X < row.Max.X; p.X++ {
			closed := !(l.cost(p) < infinity)
			if !closed && !t.nearEdge(t.id(p)) {
				continue
			}
			for _, offset := range outline {
				corner := m.centre(p).plus(offset)
				if disc.overlaps(corner, a, b) && (closed || l.endsFence(p, corner)) {
					return false
				}
			}
		}
	}
	return true
}

// nearPartOfRow returns the cells in one row of an area that may lie within a
// margin of the line.
func (l line) nearPartOfRow(area image.Rectangle, y, margin int) image.Rectangle {
	row := image.Rect(area.Min.X, y, area.Max.X, y+1)
	dx, dy := int64(l.b.X-l.a.X), int64(l.b.Y-l.a.Y)
	if dy == 0 {
		return row
	}
	xAt := func(y int) int {
		offset := int64(y-l.a.Y) * dx / dy
		return l.a.X + int(min(max(offset, -abs(dx)), abs(dx)))
	}
	x0, x1 := xAt(y-margin), xAt(y+margin)
	return row.Intersect(image.Rect(min(x0, x1)-margin-1, y, max(x0, x1)+margin+2, y+1))
}

// endsFence reports whether a corner of a cell is the end of a fence, or of a
// ledge that faces the line.
func (l line) endsFence(p Point, corner position) bool {
	const cornerReach = 0.75 // a cell's corners, and no others, lie this near its centre
	t := l.t
	m := t.moves
	for rest := t.edges.cells[t.id(p)].fenced; rest != 0; rest &= rest - 1 {
		beyond := p.Add(steps[firstOf(rest)])
		here, there := m.centre(p), m.centre(beyond)
		if Euclidean.between(corner, there) >= cornerReach {
			continue
		}
		a, b := m.centre(l.a), m.centre(l.b)
		facing := float64((there.x-here.x)*(b.x-a.x))+float64((there.y-here.y)*(b.y-a.y)) > 0
		if facing || t.edgeCost(t.id(beyond), t.id(p)) == infinity {
			return true
		}
	}
	return false
}
