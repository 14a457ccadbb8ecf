package grid

import (
	"cmp"
	"image"
	"sync"

	"github.com/astar/astar/internal/container"
	"github.com/astar/astar/internal/graph"
	"github.com/astar/astar/internal/num"
	"github.com/astar/astar/internal/task"
)

// This file rearranges the steps of a path into the straightest cells.

// Straighten returns new cells, or says which step of the path is not allowed.
func (g *Grid) Straighten(path []image.Point) ([]image.Point, error) {
	if len(path) == 0 {
		return nil, nil
	}
	if err := g.CheckBounds(path[0], "point"); err != nil {
		return nil, err
	}
	t, err := g.Settled(task.Checkpoint{})
	if err != nil {
		return nil, err
	}
	v := g.View()
	s := straighteners.Get().(*Straightener)
	defer s.release()
	s.t = t
	s.ruled = v.Dynamic() || v.RulesSteps()
	s.anyStep = func(from, to int32) float64 { return g.StepCost(t.Point(from), t.Point(to)) }
	if !g.IsOpen(path[0]) {
		return nil, g.whyNoStep(path[0], path[0])
	}
	// Lines seldom cross the path, so it is quicker to check the result than each line.
	cells := make([]image.Point, len(path))
	for _, careful := range []bool{false, true} {
		s.avoidsPath = careful
		if last := s.read(path); last < len(path)-1 {
			return nil, g.whyNoStep(path[last], path[last+1])
		}
		if careful {
			s.markPath()
		}
		s.straighten(cells)
		if s.markPath() == len(path) {
			break
		}
	}
	return cells, nil
}

// straighteners are pooled, since a set of cells is as large as the grid.
var straighteners = sync.Pool{New: func() any { return new(Straightener) }}

// release returns s to the pool, with no hold on the grid.
func (s *Straightener) release() {
	s.t = nil
	s.anyStep = nil
	straighteners.Put(s)
}

func (g *Grid) whyNoStep(from, to image.Point) error {
	_, badStart := g.CheckedCost(from)
	_, badEnd := g.CheckedCost(to)
	return cmp.Or(g.CheckBounds(to, "point"), badStart, badEnd, g.WhyBlocked(from, to, "step"))
}

// A Straightener replaces parts of a path with digital straight lines, as Bresenham draws them.
type Straightener struct {
	t       *Terrain
	ruled   bool                         // the terrain does not say what any step costs
	anyStep func(from, to int32) float64 // which this does; +Inf if it is not allowed

	avoidsPath bool        // no line may cross another part of the path
	onPath     graph.IDSet // the cells of steps, kept up to date if so

	uniform bool // steps of one length all cost the same
	steps   []pathStep
	line    []pathStep    // scratch
	cells   []image.Point // likewise
	costs   []float64     // of steps and then of the line, unless uniform
}

// StraightenFound straightens in place a path that a search has found. Unless anyStep
// must price every step, as under a rule, it is asked only near edges.
func (s *Straightener) StraightenFound(t *Terrain, ids []int32, anyStep func(from, to int32) float64, ruled bool) {
	s.t = t
	s.anyStep = anyStep
	s.ruled = ruled
	s.cells = s.cells[:0]
	for _, id := range ids {
		s.cells = append(s.cells, t.Point(id))
	}
	if s.read(s.cells) == len(ids)-1 { // unless a rule has changed
		s.straighten(s.cells)
		for i, step := range s.steps {
			ids[i] = step.id
		}
	}
	s.t = nil
}

// A pathStep is a cell, and the step from it.
type pathStep struct {
	id      int32
	heading int16 // 0 for a portal
}

func (s *Straightener) stepCost(id int32, d Direction) float64 {
	t := s.t
	to := id + t.Offsets[d&7]
	switch {
	case s.ruled || t.NearEdge(id):
		return s.anyStep(id, to)
	case d.In(t.Legal[t.Around[id]]):
		return t.Step(id, d, t.Costs[to]).Cost
	}
	return num.Inf
}

// read takes in a path from an open cell, and returns the index of the last cell that it can reach.
func (s *Straightener) read(path []image.Point) int {
	t := s.t
	s.uniform = !s.ruled && t.edges == nil && t.Even() && t.costRanges.All().Least > 0
	room := container.Extend(s.steps[:0], 2*len(path))
	s.steps, s.line = room[:len(path)], room[len(path):]
	if !s.uniform {
		s.costs = container.Extend(s.costs, 2*len(path))
	}
	id := t.ID(path[0])
	for i, to := range path[1:] {
		d := DirectionOf(to.Sub(path[i]))
		s.steps[i] = pathStep{id: id}
		if d != AnyDirection {
			s.steps[i].heading = t.Headings[t.Moves.Shift(path[i])][d&7]
		}
		switch {
		case s.uniform && d != AnyDirection && d.In(t.Legal[t.Around[id]]):
		case s.uniform || !to.In(t.Bounds()):
			return i
		case s.steps[i].heading != 0:
			s.costs[i] = s.stepCost(id, d)
		default:
			s.costs[i] = s.anyStep(id, t.ID(to))
		}
		if !s.uniform && !(s.costs[i] < num.Inf) {
			return i
		}
		id = t.ID(to)
	}
	s.steps[len(path)-1] = pathStep{id: id}
	return len(path) - 1
}

// markPath sets s.onPath, and returns how many different cells the path has.
func (s *Straightener) markPath() int {
	s.onPath.Reset()
	for _, step := range s.steps {
		s.onPath.Add(step.id)
	}
	return len(s.onPath.Members)
}

// straighten draws lines from the start, and then from the end, since each pass
// leaves a bend on the old path wherever a wall gets in its way. It lists the result.
func (s *Straightener) straighten(cells []image.Point) {
	last := len(s.steps) - 1
	s.pass(0, last, 1)
	s.pass(last, 0, -1)
	for i, step := range s.steps {
		cells[i] = s.t.Point(step.id)
	}
}

// pass goes from one index to another, and draws each line as far as it can.
func (s *Straightener) pass(from, to, way int) {
	for from != to {
		end, bends := s.stretchEnd(from, to, way)
		for bends && from != end && !s.drawLine(from, end) {
			// Gallop, and then bisect.
			drawn, failed := 1, num.Abs(end-from)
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
func (s *Straightener) stretchEnd(from, to, way int) (end int, bends bool) {
	m := s.t.Moves
	back := num.OneIf(way < 0)
	first := int(s.steps[from-back].heading)
	widest := 90
	if m.HasDiagonals() && m&UnitDiagonals == 0 || m.Hex() {
		widest = 60
	}
	previous := first
	left, right := 0, 0 // the most that they turn from the first
	for end = from + way; end != to && first != 0; end += way {
		heading := int(s.steps[end-back].heading)
		if heading == previous {
			continue
		}
		turn := TurnBetween(first, heading)
		low, high := min(left, turn), max(right, turn)
		spansCorner := m.HasDiagonals() && high-low == 90 && (first+low)%90 == 0
		if heading == 0 || high-low > widest || spansCorner {
			break
		}
		left, right = low, high
		previous = heading
	}
	return end, left != right
}

// drawLine puts a line between two indexes, if that fits.
func (s *Straightener) drawLine(a, b int) bool {
	if !s.fitsLine(a, b) {
		return false
	}
	first, count := min(a, b), num.Abs(b-a)
	if s.avoidsPath {
		for i, step := range s.line[:count] {
			if old := s.steps[first+i].id; old != step.id {
				s.onPath.Remove(old)
				s.onPath.Add(step.id)
			}
		}
	}
	copy(s.steps[first:], s.line[:count])
	if !s.uniform {
		copy(s.costs[first:], s.costs[len(s.steps):][:count])
	}
	return true
}

// fitsLine reports whether a line between two indexes is allowed, at the cost of the
// steps between them. It leaves the line in s.line.
func (s *Straightener) fitsLine(a, b int) bool {
	t := s.t
	first, count := min(a, b), num.Abs(b-a)
	id := s.steps[first].id
	start := t.Point(id)
	kinds, second := t.Moves.stepsOfLine(start, t.Point(s.steps[first+count].id))
	shift := t.Moves.Shift(start)
	drift := count
	var old, drawn num.Label
	for i := range s.line[:count] {
		drift += 2 * second
		kind := num.OneIf(drift >= 2*count)
		drift -= 2 * count * kind
		d := kinds[kind&1].directions[shift&1] & 7
		s.line[i] = pathStep{id, t.Headings[shift&1][d]}
		if s.uniform && !d.In(t.Legal[t.Around[id]]) {
			return false
		}
		if !s.uniform {
			cost := s.stepCost(id, d)
			if !(cost < num.Inf) {
				return false
			}
			s.costs[len(s.steps)+i] = cost
			drawn = drawn.Plus(cost)
			old = old.Plus(s.costs[first+i])
		}
		id += t.Offsets[d]
		shift ^= kinds[kind&1].changesShift
	}
	sameCost := drawn.G < num.Inf && !num.Above(drawn.G, old.G) && !num.Above(old.G, drawn.G)
	return sameCost && !(s.avoidsPath && s.crossesPath(first, count))
}

// crossesPath reports whether s.line meets a part of the path that it does not replace. It
// advances in step with the part that it does replace, so it can meet that only at equal indexes.
func (s *Straightener) crossesPath(first, count int) bool {
	for i, step := range s.line[:count] {
		if step.id != s.steps[first+i].id && s.onPath.Has(step.id) {
			return true
		}
	}
	return false
}

// A stepKind is a step of one heading.
type stepKind struct {
	directions   [2]Direction // by the shift of the cell that it leaves
	changesShift int
}

// stepsOfLine returns the two kinds of step that lead from one cell to another in the
// fewest, and how many are of the second kind.
func (m Moves) stepsOfLine(from, to image.Point) (kinds [2]stepKind, second int) {
	gap := to.Sub(from)
	if m.Hex() {
		gap = m.Doubled(to).Sub(m.Doubled(from))
	}
	x, y := 1-2*num.OneIf(gap.X < 0), 1-2*num.OneIf(gap.Y < 0)
	dx, dy := num.Abs(gap.X), num.Abs(gap.Y)
	var pair [2]image.Point
	switch {
	case m == Four:
		pair, second = [2]image.Point{{X: x}, {Y: y}}, dy
	case dx >= dy:
		pair, second = [2]image.Point{{X: x << num.OneIf(m.Hex())}, {X: x, Y: y}}, dy
	case m.Hex():
		pair, second = [2]image.Point{{X: -x, Y: y}, {X: x, Y: y}}, (dx+dy)/2
	default:
		pair, second = [2]image.Point{{Y: y}, {X: x, Y: y}}, dx
	}
	for i, step := range pair {
		if !m.Hex() {
			kinds[i].directions[0] = DirectionOf(step)
			continue
		}
		for _, p := range cellOfEachShift {
			kinds[i].directions[m.Shift(p)] = DirectionOf(m.Undoubled(m.Doubled(p).Add(step)).Sub(p))
		}
		kinds[i].changesShift = step.Y & 1
	}
	return kinds, second
}
