package astar

import (
	"cmp"
	"math"
	"slices"
)

// This file follows straight lines over a grid, for line of sight and the cost of a line.

// LineOfSight reports whether a unit can go straight from the centre of one cell
// to that of another: over open cells only, and through no closed step. Where
// the line passes exactly through a corner, the grid's rule for diagonals
// applies; on [Four], that of [Eight]. Along the side of a hexagon, both cells
// must be open. On a view with Size or Radius, the whole body must pass, unless
// the line is a straight run of steps that the move rule allows.
func (g *Grid) LineOfSight(a, b Point) bool {
	_, clear := g.lineCost(a, b)
	return clear
}

// LineCost returns the cost of going straight from each point to the next. That is the
// length of the line within each cell times that cell's cost. A square unit pays for
// the dearest cell under it.
//
// If the line crosses a step that an edge or a Step rule has made dearer, it pays the
// difference too. A leg that is itself an edge from [Grid.SetEdge] costs what the edge
// does. Any other leg costs +Inf if it has no [Grid.LineOfSight].
//
// On a weighted grid this differs from the Cost of a search, which charges a whole
// step to the cell entered.
func (g *Grid) LineCost(points []Point) float64 {
	total := 0.0
	for i, p := range points {
		cost, _ := g.legCost(points[max(i-1, 0)], p)
		total += cost
	}
	return total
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
	run := line{t: t, view: v, grid: g, a: a, b: b}
	return run.walk()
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
	l := g.lineOf(a, b)
	if l.disc && !l.isSingleStep() && !l.clearsDisc(l.t.moves.centre(a), l.t.moves.centre(b)) {
		return infinity, false
	}
	return l.walk()
}

// lineOf returns the line between two cells, as the grid's unit takes it.
func (g *Grid) lineOf(a, b Point) line {
	v := g.view()
	l := line{t: g.terrain(), view: v, grid: g, a: a, b: b}
	switch {
	case v == nil:
		l.costs = l.t.costs
		return l
	case v.shape.size > 1:
		l.t = g.withEdges()
		l.square = true
	case v.shape.radius > 0:
		l.disc = true
	}
	if top := v.top(); !v.dynamic() && top.sound() {
		l.costs = top.terrain.costs
	}
	return l
}

// cost returns what the unit pays on a cell of the line.
func (l *line) cost(p Point) float64 {
	var cost float64
	if l.costs != nil && p.In(l.t.bounds()) {
		cost = l.costs[l.t.id(p)]
	} else if !l.disc || l.view.shape.hasMargin() {
		cost = l.grid.Cost(p)
	} else {
		cost = infinity
	}
	if cost != infinity || !l.disc {
		return cost
	}
	// A disc pays for the cell under its centre. It may fit on the line, though not at the middle of that cell.
	return l.view.groundCost(p) + l.view.shape.marginAt(0)
}

// isSingleStep reports whether the line is a step that a disc's layer already shows to be clear.
func (l *line) isSingleStep() bool {
	if l.costs == nil || l.t.hasEdges() {
		return false
	}
	t := l.view.top().terrain
	d := t.stepBetween(l.a, l.b)
	return d != anyDirection && d.in(t.exits(t.id(l.a)))
}

// A line joins the centres of two open cells of a terrain.
type line struct {
	t    *terrain
	view *view // or nil
	a, b Point

	grid  *Grid
	costs []float64 // the grid's, by cell number, if they can be read directly

	// The cells are the positions of a square unit. Between positions, it covers
	// all that it would at any of them.
	square bool
	// The line is the track of a disc, which cannot cut a corner to avoid a toll.
	disc bool
}

// walk returns the cost of the line, and whether it is clear.
func (l *line) walk() (cost float64, clear bool) {
	if l.t.moves.hex() {
		return l.walkHexagons()
	}
	return l.walkSquares()
}

// walkSquares visits the cells under a line. Progress along it is counted in
// whole ticks, so that a corner is hit or missed exactly.
func (l *line) walkSquares() (cost float64, clear bool) {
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
func (l *line) walkHexagons() (cost float64, clear bool) {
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
func (l *line) within(hexagon Point) (enter, leave float64) {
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

// clearsDisc reports whether a disc that fits at two places misses every corner of a
// wall or a fence on the way between them. Those lie in a band along the line.
func (l *line) clearsDisc(a, b position) bool {
	t := l.t
	m := t.moves
	disc := l.view.shape
	span := hypot(b.x-a.x, b.y-a.y)
	if span == 0 {
		return true
	}
	// The band holds the centre of any cell that may have a corner in the way.
	along := position{x: (b.x - a.x) / span, y: (b.y - a.y) / span}
	reach := float64((math.Abs(along.x)+math.Abs(along.y))/2) + 1.0/1024
	if m.hex() {
		reach = 2 // for the corners and the stagger too
	}
	pitch := m.pitch()
	area := cellRect(l.a).Union(cellRect(l.b)).Inset(-m.cellsWithin(disc.radius) - 1).Intersect(t.bounds().Inset(-1))
	beside := slabOf(position{x: -along.y, y: along.x}, a, pitch, -disc.radius-reach, disc.radius+reach)
	between := slabOf(along, a, pitch, -reach, span+reach)
	for y := area.Min.Y; y < area.Max.Y; y++ {
		first, end := beside.clip(y, area.Min.X, area.Max.X)
		first, end = between.clip(y, first, end)
		if first < end && !l.clearsRow(Pt(first, y), end-first, a, b) {
			return false
		}
	}
	return true
}

// A slab is the cells between two parallel lines: in row y, from x = left + y·slope to right + y·slope.
type slab struct{ left, right, slope float64 }

// slabOf returns the cells whose distance from an origin, along a normal, is from low to high.
func slabOf(normal, origin, pitch position, low, high float64) slab {
	const steepest = 0x1p-40 // so that a slab along the rows needs no case of its own
	perColumn := math.Copysign(max(math.Abs(normal.x), steepest), normal.x) * pitch.x
	offset := float64(normal.x*origin.x) + float64(normal.y*origin.y)
	a, b := (low+offset)/perColumn, (high+offset)/perColumn
	return slab{min(a, b), max(a, b), -normal.y * pitch.y / perColumn}
}

// clip narrows a range of the cells in a row to hold little more than those in the slab.
func (s slab) clip(y, first, end int) (int, int) {
	shift := float64(float64(y) * s.slope)
	left, right := s.left+shift, s.right+shift
	if left >= float64(end) || right < float64(first) {
		return first, first
	}
	if left > float64(first) {
		first = int(math.Ceil(left))
	}
	if right < float64(end-1) {
		end = int(math.Floor(right)) + 1
	}
	return first, end
}

// clearsRow is clearsDisc for a run of cells.
func (l *line) clearsRow(first Point, count int, a, b position) bool {
	t := l.t
	if first.In(t.bounds()) && first.X+count <= t.width && !t.hasEdges() {
		if dearest, _ := l.view.dearest(first, count); dearest < infinity {
			return true
		}
	}
	outline := t.moves.outline()
	for p := first; p.X < first.X+count; p.X++ {
		closed := !(l.view.groundCost(p) < infinity)
		if !closed && !t.nearEdge(t.id(p)) {
			continue
		}
		for _, offset := range outline {
			corner := t.moves.centre(p).plus(offset)
			if l.view.shape.overlaps(corner, a, b) && (closed || l.endsFence(p, corner, a, b)) {
				return false
			}
		}
	}
	return true
}

// endsFence reports whether a corner of a cell is the end of a fence, or of a
// ledge that faces the line.
func (l *line) endsFence(p Point, corner, a, b position) bool {
	const cornerReach = 0.75 // a cell's corners, and no others, lie this near its centre
	t := l.t
	m := t.moves
	for rest := t.edges.cells[t.id(p)].fenced; rest != 0; rest &= rest - 1 {
		beyond := p.Add(steps[firstOf(rest)])
		here, there := m.centre(p), m.centre(beyond)
		if Euclidean.between(corner, there) >= cornerReach {
			continue
		}
		facing := float64((there.x-here.x)*(b.x-a.x))+float64((there.y-here.y)*(b.y-a.y)) > 0
		if facing || t.edgeCost(t.id(beyond), t.id(p)) == infinity {
			return true
		}
	}
	return false
}

// What a straight line pays to cross from cell to cell.

// excess returns what a step between neighbours costs beyond the ordinary.
func (l *line) excess(from, to Point) float64 {
	t := l.t
	if !t.hasEdges() && !l.view.rulesSteps() || from == to {
		return 0
	}
	if !from.In(t.bounds()) || !to.In(t.bounds()) {
		return 0
	}
	cost := t.edgeCost(t.id(from), t.id(to))
	if cost == infinity {
		return infinity
	}
	d := t.stepBetween(from, to)
	if d == anyDirection {
		return 0
	}
	ordinary := t.stepCost(d, l.cost(to))
	if !(ordinary < infinity) { // the line is stopped by the cell
		return 0
	}
	if cost == unset {
		cost = ordinary
	}
	if l.view.rulesSteps() && l.cost(from) < infinity {
		cost, _ = l.view.stepCost(from, to, cost)
	}
	return max(cost-ordinary, 0)
}

// excessRound returns the greater excess of the two ways round a corner.
func (l *line) excessRound(p, stepX, stepY Point) float64 {
	sideX, sideY := p.Add(stepX), p.Add(stepY)
	far := sideX.Add(stepY)
	return max(l.excess(p, sideX)+l.excess(sideX, far), l.excess(p, sideY)+l.excess(sideY, far))
}

// cornerCost returns the excess of passing exactly through a corner; +Inf if that is barred.
func (l *line) cornerCost(p, stepX, stepY Point) float64 {
	t := l.t
	id := t.id(p)
	openX := l.cost(p.Add(stepX)) < infinity
	openY := l.cost(p.Add(stepY)) < infinity
	if !t.moves.passes(openX, openY) {
		return infinity
	}
	if !t.nearEdge(id) && t.moves == Four { // which has no diagonal for a Step rule to charge
		return l.excessRound(p, stepX, stepY)
	}
	if !t.nearEdge(id) {
		return 0
	}

	var around directions
	if openX {
		around |= directionOf(stepX).bit()
	}
	if openY {
		around |= directionOf(stepY).bit()
	}
	d := directionOf(stepX.Add(stepY))
	switch {
	case !t.clearsFences(id, d, around):
		return infinity
	case t.moves == Four: // which marks no tolls
		return l.excessRound(p, stepX, stepY)
	case t.edgeCost(id, id+t.offsets[d]) != unset: // the diagonal's own edge overrides a toll
		return 0
	case !l.disc && t.cutsCorner(id, d, around):
		return 0
	}
	return t.toll(id, d)
}

// excessBetween is excess for cells that may touch only at a corner.
func (l *line) excessBetween(from, to Point) float64 {
	step := to.Sub(from)
	if step.X == 0 || step.Y == 0 {
		return l.excess(from, to)
	}
	return l.excess(from, to) + l.cornerCost(from, Pt(step.X, 0), Pt(0, step.Y))
}

// excessAcross returns the most that a square unit's steps among some positions exceed
// the ordinary, going the way of a line.
func (l *line) excessAcross(positions []Point, course position) float64 {
	stepX, stepY := Pt(cmp.Compare(course.x, 0), 0), Pt(0, cmp.Compare(course.y, 0))
	most := 0.0
	for _, p := range positions {
		for _, step := range [2]Point{stepX, stepY} {
			if slices.Contains(positions, p.Add(step)) {
				most = max(most, l.excess(p, p.Add(step)))
			}
		}
	}
	return most
}
