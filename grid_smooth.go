package astar

import (
	"cmp"
	"fmt"
	"slices"
)

// This file reshapes paths: into waypoints, or into the straightest cells.

// Smooth picks waypoints from a path, ends included, to be joined by straight lines at
// any angle. Every leg has [Grid.LineOfSight], or is an edge from [Grid.SetEdge] that
// the path took. The result's [Grid.LineCost] is no more than the path's. A waypoint
// is dropped whenever a clear line between two others skips it at no more cost. For
// the shortest route there is, use [Grid.AnyAngle].
//
// If the path leaves the grid or crosses a wall, the error says where.
func (g *Grid) Smooth(path []Point) ([]Point, error) { return g.smooth(checkpoint{}, path) }

func (g *Grid) smooth(c checkpoint, path []Point) ([]Point, error) {
	var route []Point
	legs := make([]float64, len(path)) // legs[i] is the cost of the leg that ends at path[i]
	first := 0                         // where the part since the last edge begins
	for i, p := range path {
		_, badRule := g.cost(p)
		if err := cmp.Or(g.checkBounds(p, "point"), badRule, c.err()); err != nil {
			return nil, err
		}
		from := path[max(i-1, 0)]
		cost, isEdge := g.legCost(from, p)
		if cost == infinity && !g.LineOfSight(from, p) {
			return nil, g.whyBlocked(from, p, "line of sight")
		}
		legs[i] = cost
		if isEdge {
			route = g.appendSmoothed(c, route, path[first:i], legs[first:i])
			first = i
		}
	}
	route = g.dropNeedlessBends(c, g.appendSmoothed(c, route, path[first:], legs[first:]))
	if err := c.err(); err != nil {
		return nil, err
	}
	return route, nil
}

// dropNeedlessBends goes from each waypoint to the last that it can for no more. It
// catches the bends that are needless only together.
func (g *Grid) dropNeedlessBends(c checkpoint, route []Point) []Point {
	if len(route) < 3 {
		return route
	}
	legs := make([]float64, len(route))
	for i, p := range route[1:] {
		legs[i+1], _ = g.legCost(route[i], p)
	}
	sight := waypointSight{t: g.terrain(), route: route}
	kept := []Point{route[0]}
	for from := 0; from < len(route)-1 && c.err() == nil; {
		next := from + 1
		for _, to := range sight.candidates(from) {
			if _, ok := g.replacesLegs(route[from], route[to], legs[from+1:to+1]...); ok {
				next = to
				break
			}
		}
		kept = append(kept, route[next])
		from = next
	}
	return kept
}

// waypointSight rules out most pairs of waypoints by the walls of the bare grid.
type waypointSight struct {
	t       *terrain
	route   []Point
	indexes map[int32][]int // of the waypoints on each cell; nil until needed
	flood   breadthFirst
	found   []int
}

// candidates returns the waypoints beyond the next that one might see, last first.
func (s *waypointSight) candidates(from int) []int {
	s.found = s.found[:0]
	if !s.listNearby(from) {
		for to := len(s.route) - 1; to > from+1; to-- {
			s.found = append(s.found, to)
		}
	}
	return slices.DeleteFunc(s.found, func(to int) bool { return s.t.surelyHidden(s.route[from], s.route[to]) })
}

// listNearby floods the cells that lie ever farther from a waypoint, as those along any
// line do. It gives up if that is more work than trying all the later waypoints.
func (s *waypointSight) listNearby(from int) bool {
	const cellCost, fewCells = 2, 256 // in waypoints tried
	t := s.t
	most := (len(s.route) - from) / cellCost
	if most < fewCells {
		return false
	}
	if s.indexes == nil {
		s.indexes = map[int32][]int{}
		for i, p := range s.route {
			s.indexes[t.id(p)] = append(s.indexes[t.id(p)], i)
		}
	}
	origin := t.positionOf(s.route[from])
	s.flood.reset()
	s.flood.add(t.id(s.route[from]))
	for id := range s.flood.all() {
		if s.flood.visited > most {
			return false
		}
		p := t.point(id)
		distance := spatial.between(origin, t.positionOf(p))
		for rest := t.around[id] & t.joining; rest != 0; rest &= rest - 1 {
			d := firstOf(rest)
			if !s.flood.has(id+t.offsets[d]) && spatial.between(origin, t.positionOf(p.Add(steps[d]))) >= distance {
				s.flood.add(id + t.offsets[d])
			}
		}
	}
	for _, id := range s.flood.members {
		s.found = append(s.found, s.indexes[id]...)
	}
	s.found = slices.DeleteFunc(s.found, func(to int) bool { return to <= from+1 })
	slices.Sort(s.found)
	slices.Reverse(s.found)
	return true
}

// surelyHidden is a quick test for a wall on the line between two square cells. It looks
// at the one cell in each column, or each row, whose middle the line passes.
func (t *terrain) surelyHidden(a, b Point) bool {
	if t.moves.hex() {
		return false
	}
	long, short := abs(b.X-a.X), abs(b.Y-a.Y)
	ahead, aside := int32(cmp.Compare(b.X, a.X)), int32(cmp.Compare(b.Y, a.Y))*t.stride
	if short > long {
		long, short = short, long
		ahead, aside = aside, ahead
	}
	id := t.id(a)
	for left, drift := long, long; left > 0; left-- {
		drift += 2 * short
		turns := oneIf(drift >= 2*long)
		drift -= 2 * long * turns
		id += ahead + aside*int32(turns)
		if !t.isOpen(id) {
			return true
		}
	}
	return false
}

func (g *Grid) whyBlocked(from, to Point, lacking string) error {
	if !g.isOpen(from) {
		return fmt.Errorf("%w: point %v is not open", ErrBlocked, from)
	}
	if v := g.view(); v != nil {
		if _, badRule := v.appendSteps(nil, from); badRule != nil {
			return badRule
		}
	}
	return fmt.Errorf("%w: there is no %s from %v to %v", ErrBlocked, lacking, from, to)
}

// appendSmoothed appends the waypoints for a part of a path that takes no edge.
func (g *Grid) appendSmoothed(c checkpoint, route, points []Point, legs []float64) []Point {
	if len(points) == 0 {
		return route
	}
	first := len(route)
	route = append(route, points[0])
	costs := []float64{0} // costs[i] is that of the leg that ends at route[first+i]
	for from := 0; from < len(points)-1 && c.err() == nil; {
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
	if g.terrain().surelyHidden(from, to) {
		return infinity, false
	}
	cost, clear := g.lineCost(from, to)
	if !clear {
		return infinity, false
	}
	if t := g.withEdges(); t.edgeCost(t.id(from), t.id(to)) != unset {
		cost, _ = g.legCost(from, to)
	}
	var total label
	for _, leg := range legs {
		total = total.plus(leg)
	}
	return cost, cost < infinity && !exceeds(cost, total.g)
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

// Straighten rearranges the steps of a path so that its cells keep as near as they can
// to straight lines. The result has the same number of steps and the same cost.
//
// A search of square cells crosses open ground with all its diagonal steps together
// and all its straight steps together, and Straighten interleaves them. On hexagons a
// search has already done so. If a step of the path is not allowed, the error says
// which.
func (g *Grid) Straighten(path []Point) ([]Point, error) {
	if len(path) == 0 {
		return nil, nil
	}
	if err := g.checkBounds(path[0], "point"); err != nil {
		return nil, err
	}
	t, err := g.settled(checkpoint{})
	if err != nil {
		return nil, err
	}
	v := g.view()
	s := straightener{t: t, ruled: v.dynamic() || v.rulesSteps()}
	var edges []Edge[Point]
	s.anyStep = func(from, to int32) float64 {
		edges = g.AppendEdges(edges[:0], t.point(from))
		return cheapestEdge(edges, t.point(to))
	}
	if !g.isOpen(path[0]) {
		return nil, g.whyNoStep(path[0], path[0])
	}
	if last := s.read(path); last < len(path)-1 {
		return nil, g.whyNoStep(path[last], path[last+1])
	}
	cells := make([]Point, len(path))
	s.straighten(cells)
	return cells, nil
}

func (g *Grid) whyNoStep(from, to Point) error {
	_, badStart := g.cost(from)
	_, badEnd := g.cost(to)
	return cmp.Or(g.checkBounds(to, "point"), badStart, badEnd, g.whyBlocked(from, to, "step"))
}

// A straightener replaces parts of a path with digital straight lines, as Bresenham draws them.
type straightener struct {
	t       *terrain
	ruled   bool                         // the terrain does not say what any step costs
	anyStep func(from, to int32) float64 // which this does; +Inf if it is not allowed

	uniform bool // steps of one length all cost the same
	steps   []pathStep
	line    []pathStep // scratch
	costs   []float64  // of steps and then of the line, unless uniform
}

// A pathStep is a cell, and the step from it.
type pathStep struct {
	id      int32
	heading int16 // 0 for a portal
}

func (s *straightener) stepCost(id int32, d direction) float64 {
	t := s.t
	to := id + t.offsets[d&7]
	switch {
	case s.ruled || t.nearEdge(id):
		return s.anyStep(id, to)
	case d.in(t.legal[t.around[id]]):
		return t.step(id, d, t.costs[to]).cost
	}
	return infinity
}

// read takes in a path from an open cell, and returns the index of the last cell that it can reach.
func (s *straightener) read(path []Point) int {
	t := s.t
	s.uniform = !s.ruled && t.edges == nil && t.even() && t.costRanges.all().least > 0
	room := extend(s.steps[:0], 2*len(path))
	s.steps, s.line = room[:len(path)], room[len(path):]
	if !s.uniform {
		s.costs = extend(s.costs, 2*len(path))
	}
	id := t.id(path[0])
	for i, to := range path[1:] {
		d := directionOf(to.Sub(path[i]))
		s.steps[i] = pathStep{id: id}
		if d != anyDirection {
			s.steps[i].heading = t.headings[t.moves.shift(path[i])][d&7]
		}
		switch {
		case s.uniform && d != anyDirection && d.in(t.legal[t.around[id]]):
		case s.uniform || !to.In(t.bounds()):
			return i
		case s.steps[i].heading != 0:
			s.costs[i] = s.stepCost(id, d)
		default:
			s.costs[i] = s.anyStep(id, t.id(to))
		}
		if !s.uniform && !(s.costs[i] < infinity) {
			return i
		}
		id = t.id(to)
	}
	s.steps[len(path)-1] = pathStep{id: id}
	return len(path) - 1
}

// straighten draws lines from the start, and then from the end, since each pass
// leaves a bend on the old path wherever a wall gets in its way. It lists the result.
func (s *straightener) straighten(cells []Point) {
	last := len(s.steps) - 1
	s.pass(0, last, 1)
	s.pass(last, 0, -1)
	for i, step := range s.steps {
		cells[i] = s.t.point(step.id)
	}
}

// pass goes from one index to another, and draws each line as far as it can.
func (s *straightener) pass(from, to, way int) {
	for from != to {
		end, bends := s.stretchEnd(from, to, way)
		for bends && from != end && !s.drawLine(from, end) {
			// Gallop, and then bisect.
			drawn, failed := 1, abs(end-from)
			for try := 2; drawn+1 < failed; try = min(2*drawn, (drawn+failed+1)/2) {
				if s.fitsLine(from, from+try*way) {
					drawn = try
				} else {
					failed = try
				}
			}
			s.drawLine(from, from+drawn*way)
			from += drawn * way
		}
		from = end
	}
}

// stretchEnd returns how far the steps from an index keep to headings that one line
// can be made of, and whether they have more than one.
func (s *straightener) stretchEnd(from, to, way int) (end int, bends bool) {
	m := s.t.moves
	back := oneIf(way < 0)
	first := int(s.steps[from-back].heading)
	widest := 90
	if m.hasDiagonals() && m&UnitDiagonals == 0 || m.hex() {
		widest = 60
	}
	previous := first
	left, right := 0, 0 // the most that they turn from the first
	for end = from + way; end != to && first != 0; end += way {
		heading := int(s.steps[end-back].heading)
		if heading == previous {
			continue
		}
		turn := turnBetween(first, heading)
		low, high := min(left, turn), max(right, turn)
		spansCorner := m.hasDiagonals() && high-low == 90 && (first+low)%90 == 0
		if heading == 0 || high-low > widest || spansCorner {
			break
		}
		left, right = low, high
		previous = heading
	}
	return end, left != right
}

// drawLine puts a line between two indexes, if that fits.
func (s *straightener) drawLine(a, b int) bool {
	if !s.fitsLine(a, b) {
		return false
	}
	first, count := min(a, b), abs(b-a)
	copy(s.steps[first:], s.line[:count])
	if !s.uniform {
		copy(s.costs[first:], s.costs[len(s.steps):][:count])
	}
	return true
}

// fitsLine reports whether a line between two indexes is allowed, at the cost of the
// steps between them. It leaves the line in s.line.
func (s *straightener) fitsLine(a, b int) bool {
	t := s.t
	first, count := min(a, b), abs(b-a)
	id := s.steps[first].id
	start := t.point(id)
	kinds, second := t.moves.stepsOfLine(start, t.point(s.steps[first+count].id))
	shift := t.moves.shift(start)
	drift := count
	var old, drawn label
	for i := range s.line[:count] {
		drift += 2 * second
		kind := oneIf(drift >= 2*count)
		drift -= 2 * count * kind
		d := kinds[kind&1].directions[shift&1] & 7
		s.line[i] = pathStep{id, t.headings[shift&1][d]}
		if s.uniform && !d.in(t.legal[t.around[id]]) {
			return false
		}
		if !s.uniform {
			cost := s.stepCost(id, d)
			if !(cost < infinity) {
				return false
			}
			s.costs[len(s.steps)+i] = cost
			drawn = drawn.plus(cost)
			old = old.plus(s.costs[first+i])
		}
		id += t.offsets[d]
		shift ^= kinds[kind&1].changesShift
	}
	return drawn.g < infinity && !above(drawn.g, old.g) && !above(old.g, drawn.g)
}

// A stepKind is a step of one heading.
type stepKind struct {
	directions   [2]direction // by the shift of the cell that it leaves
	changesShift int
}

// stepsOfLine returns the two kinds of step that lead from one cell to another in the
// fewest, and how many are of the second kind.
func (m Moves) stepsOfLine(from, to Point) (kinds [2]stepKind, second int) {
	gap := to.Sub(from)
	if m.hex() {
		gap = m.doubled(to).Sub(m.doubled(from))
	}
	x, y := 1-2*oneIf(gap.X < 0), 1-2*oneIf(gap.Y < 0)
	dx, dy := abs(gap.X), abs(gap.Y)
	var pair [2]Point
	switch {
	case m == Four:
		pair, second = [2]Point{{X: x}, {Y: y}}, dy
	case dx >= dy:
		pair, second = [2]Point{{X: x << oneIf(m.hex())}, {X: x, Y: y}}, dy
	case m.hex():
		pair, second = [2]Point{{X: -x, Y: y}, {X: x, Y: y}}, (dx+dy)/2
	default:
		pair, second = [2]Point{{Y: y}, {X: x, Y: y}}, dx
	}
	for i, step := range pair {
		if !m.hex() {
			kinds[i].directions[0] = directionOf(step)
			continue
		}
		for _, p := range cellOfEachShift {
			kinds[i].directions[m.shift(p)] = directionOf(m.undoubled(m.doubled(p).Add(step)).Sub(p))
		}
		kinds[i].changesShift = step.Y & 1
	}
	return kinds, second
}
