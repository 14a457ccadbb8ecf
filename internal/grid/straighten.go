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
	for _, careful := range []bool{false, true} {
		s.avoidsPath = careful
		if last := s.read(path); last < len(path)-1 {
			return nil, g.whyNoStep(path[last], path[last+1])
		}
		if careful {
			s.markPath()
		}
		s.straighten()
		if s.markPath() == len(path) {
			break
		}
	}
	cells := make([]image.Point, len(path))
	for i, step := range s.steps {
		cells[i] = t.Point(step.id)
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
	line    []pathStep    // the one being tried
	kinds   [4]lineStep   // of step on that line
	trace   []uint8       // its steps, by their kinds
	cells   []image.Point // scratch
	costs   []float64     // of steps and then of the line, unless uniform
}

// StraightenFound straightens in place a path that a search has found. Unless anyStep
// must price every step, as under a rule, it is asked only about portals.
func (s *Straightener) StraightenFound(t *Terrain, ids []int32, anyStep func(from, to int32) float64, ruled bool) (allowed bool) {
	s.t = t
	s.anyStep = anyStep
	s.ruled = ruled
	s.cells = s.cells[:0]
	for _, id := range ids {
		s.cells = append(s.cells, t.Point(id))
	}
	allowed = s.read(s.cells) == len(ids)-1 // unless a rule has changed
	if allowed {
		s.straighten()
		for i, step := range s.steps {
			ids[i] = step.id
		}
	}
	s.t = nil
	return allowed
}

// AddSteps adds those of a path on hexagons that has been straightened to a cost.
func (s *Straightener) AddSteps(t *Terrain, cost float64) float64 {
	each := t.Costs[s.steps[0].id]
	for i := range len(s.steps) - 1 {
		if !s.uniform {
			each = s.costs[i]
		}
		cost += each
	}
	return cost
}

// A pathStep is a cell, and the step from it.
type pathStep struct {
	id        int32
	heading   int16     // 0 for a portal
	direction Direction // on a line only
}

func (s *Straightener) stepCost(id int32, d Direction) float64 {
	if s.ruled {
		return s.anyStep(id, id+s.t.Offsets[d&7])
	}
	return s.t.CostOfStep(id, d)
}

// read takes in a path from an open cell, and returns the index of the last cell that it can reach.
func (s *Straightener) read(path []image.Point) int {
	t := s.t
	s.uniform = !s.ruled && t.edges == nil && t.Even() && t.costRanges.All().Least > 0
	room := container.Extend(s.steps[:0], 2*len(path))
	s.steps, s.line = room[:len(path)], room[len(path):]
	s.trace = container.Extend(s.trace, len(path))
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
// leaves a bend on the old path wherever a wall gets in its way.
func (s *Straightener) straighten() {
	last := len(s.steps) - 1
	s.pass(0, last, 1)
	s.pass(last, 0, -1)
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
	s.listLine(first, count)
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
// steps between them.
func (s *Straightener) fitsLine(a, b int) bool {
	first, count := min(a, b), num.Abs(b-a)
	hasCorners := s.t.Moves.HasDiagonals()
	switch {
	case !s.traceLine(first, count):
		return false
	case s.uniform && !hasCorners && !s.avoidsPath:
		return true
	}
	s.listLine(first, count)
	sameCost := s.uniform && (!hasCorners || s.passesCorners(s.line[:count])) || !s.uniform && s.costsTheSame(first, count)
	return sameCost && !(s.avoidsPath && s.crossesPath(first, count))
}

// traceLine sets s.kinds and s.trace for a line from an index. It reports false at a wall.
// Most lines are only tried, so this does as little as it can.
func (s *Straightener) traceLine(first, count int) bool {
	t := s.t
	id := s.steps[first].id
	start := t.Point(id)
	one, other, second := t.stepsOfLine(start, t.Point(s.steps[first+count].id))
	s.kinds = [4]lineStep{one[0], one[1], other[0], other[1]}
	around := t.Around
	shift := t.Moves.Shift(start)
	drift := -count
	trace := s.trace[:count]
	for i := range trace {
		drift += 2 * second
		isSecond := ^drift >> 63 // all ones, once the drift is not negative
		drift -= 2 * len(trace) & isSecond
		kind := (isSecond&2 | shift) & 3
		trace[i] = uint8(kind)
		if around[id]&s.kinds[kind].bit == 0 {
			return false
		}
		id += s.kinds[kind].offset
		shift ^= int(s.kinds[isSecond&2].changesShift)
	}
	return true
}

// listLine puts the line that was traced last in s.line.
func (s *Straightener) listLine(first, count int) {
	id := s.steps[first].id
	for i, kind := range s.trace[:count] {
		step := &s.kinds[kind&3]
		s.line[i] = pathStep{id, step.heading, FirstOf(step.bit)}
		id += step.offset
	}
}

func (s *Straightener) passesCorners(line []pathStep) bool {
	for _, step := range line {
		if !step.direction.In(s.t.Legal[s.t.Around[step.id]]) {
			return false
		}
	}
	return true
}

// costsTheSame prices s.line, and compares it with the steps from an index.
func (s *Straightener) costsTheSame(first, count int) bool {
	var old, drawn num.Label
	for i, step := range s.line[:count] {
		cost := s.costs[first+i]
		if old := s.steps[first+i]; old.id != step.id || old.heading != step.heading {
			cost = s.stepCost(step.id, step.direction)
		}
		if !(cost < num.Inf) {
			return false
		}
		s.costs[len(s.steps)+i] = cost
		drawn = drawn.Plus(cost)
		old = old.Plus(s.costs[first+i])
	}
	return drawn.G < num.Inf && !num.Above(drawn.G, old.G) && !num.Above(old.G, drawn.G)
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
