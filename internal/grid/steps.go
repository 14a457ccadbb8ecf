package grid

import (
	"image"
	"math"

	"github.com/astar/astar/internal/geom"
	"github.com/astar/astar/internal/graph"
	"github.com/astar/astar/internal/num"
)

// This file says which steps a terrain allows and what they cost.

// The lengths of steps in whole numbers, for settling ties. 99/70 is close to √2.
const (
	StraightLength = 70
	DiagonalLength = 99
)

// Stepping is the part of a terrain that follows from its width and move rule.
type Stepping struct {
	Moves          Moves
	Offsets        [8]int32        // by direction: the change in cell number
	Window         [9]int32        // the same, and then 0 for the cell itself
	Lengths        [8]float64      // by direction
	WholeLengths   [8]uint32       // by direction: StraightLength or DiagonalLength
	neighbours     [2]Directions   // by Moves.shift: the cells that touch a cell
	Headings       [2][8]int16     // by Moves.shift and direction; 0 for a step that is never allowed
	Legal          [256]Directions // by set of open neighbours: the steps allowed
	Joining        Directions      // the steps that are enough to tell which cells are connected
	stepKinds      [8]stepKind
	MetricPosition func(image.Point) geom.Position

	numbering numbering
}

func NewStepping(moves Moves, stride int) Stepping {
	s := Stepping{
		Moves:          moves,
		neighbours:     [2]Directions{AllDirections, AllDirections},
		Joining:        Straights,
		MetricPosition: moves.MetricPosition,
	}
	s.numbering = newNumbering(stride)
	for d, step := range Steps {
		s.Offsets[d] = int32(step.Y*stride + step.X)
		s.Lengths[d] = 1
		s.WholeLengths[d] = StraightLength
		if moves.CrossesCorner(Direction(d)) {
			s.Lengths[d] = moves.diagonal()
			s.WholeLengths[d] = DiagonalLength
		}
	}
	copy(s.Window[:], s.Offsets[:])
	for around := range s.Legal {
		s.Legal[around] = moves.legal(Directions(around))
	}
	if moves.Passes(false, false) {
		s.Joining = AllDirections
	}
	if moves.Hex() {
		for _, p := range CellOfEachShift {
			s.neighbours[moves.Shift(p)] = moves.hexNeighbours(p)
		}
	}
	for _, p := range CellOfEachShift {
		for d := range Direction(8) {
			if s.Adjacent(p, p.Add(Steps[d])) {
				s.Headings[moves.Shift(p)][d] = int16(moves.Heading(p, d))
			}
		}
	}
	s.listStepKinds()
	return s
}

// legal returns the steps allowed from a cell with the given open neighbours.
func (m Moves) legal(around Directions) Directions {
	allowed := around & Straights
	if m == Four {
		return allowed
	}
	for d := FirstDiagonal; d < 8; d++ {
		a, b := d.Sides()
		if d.In(around) && m.Passes(a.In(around), b.In(around)) {
			allowed |= d.Bit()
		}
	}
	return allowed
}

// Passes reports whether a line may cross a corner, given which of the two
// cells beside it are open.
func (m Moves) Passes(openA, openB bool) bool {
	switch {
	case openA && openB, m.Hex(), m.Corners() == EightSqueeze:
		return true
	case openA || openB:
		return m.Corners() == EightCutCorners
	}
	return false
}

// PassesOneWall reports whether a diagonal may have a wall beside it.
func (m Moves) PassesOneWall() bool { return m.Passes(true, false) }

// CrossesCorner reports whether a step goes through a corner of its cell. Every
// step between hexagons goes through a side.
func (m Moves) CrossesCorner(d Direction) bool { return d >= FirstDiagonal && !m.Hex() }

// HasDiagonals reports whether the rule allows any step through a corner.
func (m Moves) HasDiagonals() bool { return m != Four && !m.Hex() }

// StepBetween returns the direction of the step from one cell to another, or
// AnyDirection if they are not neighbours under the move rule.
func (s *Stepping) StepBetween(from, to image.Point) Direction {
	d := DirectionOf(to.Sub(from))
	onOpenGround := s.Legal[s.neighbours[s.Moves.Shift(from)]]
	if d != AnyDirection && d.In(onOpenGround) {
		return d
	}
	return AnyDirection
}

// Adjacent reports whether two cells are neighbours under the move rule.
func (s *Stepping) Adjacent(from, to image.Point) bool {
	return s.StepBetween(from, to) != AnyDirection
}

// StepCost is the length of a step times the cost of the cell entered.
func (s *Stepping) StepCost(d Direction, entered float64) float64 {
	return float64(s.Lengths[d&7] * entered)
}

// Step returns the ordinary step from a cell, given the cost of the cell entered.
func (t *Terrain) Step(id int32, d Direction, entered float64) graph.Arc {
	cost := t.StepCost(d, entered)
	if cost == num.Inf {
		cost = math.MaxFloat64 // it overflowed, but the step is not closed
	}
	return graph.Arc{Cost: cost, To: id + t.Offsets[d], Tag: int32(d)}
}

// OpenAround returns the open neighbours of a cell; a wall has none.
func (t *Terrain) OpenAround(costs []float64, id int32) Directions {
	if costs[id] > math.MaxFloat64 {
		return 0
	}
	upper := costs[id-t.Stride-1:][:3]
	middle := costs[id-1:][:3]
	lower := costs[id+t.Stride-1:][:3]
	open := func(cost float64) int { return num.OneIf(cost <= math.MaxFloat64) }
	straight := open(middle[2]) | open(lower[1])<<1 | open(middle[0])<<2 | open(upper[1])<<3
	diagonal := open(lower[2])<<4 | open(lower[0])<<5 | open(upper[0])<<6 | open(upper[2])<<7
	around := Directions(straight | diagonal)
	if t.Moves.Hex() {
		around &= t.neighbours[t.Moves.Shift(t.Point(id))]
	}
	return around
}

// EvenAround reports whether a cell and its open neighbours all cost the same.
func (t *Terrain) EvenAround(costs []float64, id int32, around Directions) bool {
	upper := costs[id-t.Stride-1:][:3]
	middle := costs[id-1:][:3]
	lower := costs[id+t.Stride-1:][:3]
	differs := func(cost float64) int { return num.OneIf(num.OrderedBits(cost) != num.OrderedBits(middle[1])) }
	straight := differs(middle[2]) | differs(lower[1])<<1 | differs(middle[0])<<2 | differs(upper[1])<<3
	diagonal := differs(lower[2])<<4 | differs(lower[0])<<5 | differs(upper[0])<<6 | differs(upper[2])<<7
	return around&Directions(straight|diagonal) == 0
}

// Exits returns the steps to neighbours that are allowed from a cell.
func (t *Terrain) Exits(id int32) Directions {
	if t.IsIrregular(id) {
		return t.exitsNearEdge(id, t.Around[id])
	}
	return t.Legal[t.Around[id]]
}

// exitsNearEdge is exits for a cell that may have fences about it.
func (t *Terrain) exitsNearEdge(id int32, around Directions) Directions {
	marks := t.edges.cells[id]
	allowed := t.Legal[around] &^ (marks.fenced | marks.grazing)
	if t.Moves.Hex() {
		return allowed
	}
	for rest := allowed & Diagonals; rest != 0; rest &= rest - 1 {
		d := FirstOf(rest)
		if !t.ClearsFences(id, d, around) {
			allowed &^= d.Bit()
		}
	}
	return allowed
}

// OrdinaryExits is exits without the steps whose cost an edge may have changed.
func (t *Terrain) OrdinaryExits(id int32) Directions {
	if !t.IsIrregular(id) {
		return t.Legal[t.Around[id]]
	}
	return t.exitsNearEdge(id, t.Around[id]) &^ (t.edges.listsAt(id).outward | t.edges.cells[id].tolled)
}

// SplitSteps is AppendSteps for an irregular cell, in two parts: the directions of the
// ordinary steps, which a caller can take quickly, and the rest.
func (t *Terrain) SplitSteps(dst []graph.Arc, id int32, backward bool) (ordinary Directions, rest []graph.Arc) {
	marks := t.edges.cells[id]
	allowed := t.Legal[t.Around[id]] &^ marks.grazing
	own, edged := t.edges.listsAt(id).towards(backward)
	ordinary = allowed &^ edged
	switch {
	case !t.Moves.HasDiagonals():
	case backward: // whose marks are on the other cells
		ordinary &= Straights
	default:
		ordinary = t.OrdinaryExits(id)
	}
	cost := func(id int32) float64 { return t.Costs[id] }
	if ordinary|edged != allowed|edged || t.ForBody {
		return ordinary, t.appendStepsOver(dst, cost, id, t.Around[id], ordinary, backward)
	}
	for _, edge := range own {
		if edge.Cost < num.Inf && t.IsOpen(edge.To) && t.IsOpen(id) {
			dst = append(dst, edge)
		}
	}
	return ordinary, dst
}

// links returns the neighbours that a cell is joined to, one way or the other.
func (t *Terrain) links(id int32) Directions {
	links := t.Around[id] & t.Joining
	if !t.NearEdge(id) {
		return links
	}
	for rest := links &^ t.Exits(id); rest != 0; rest &= rest - 1 {
		d := FirstOf(rest)
		if !d.Opposite().In(t.Exits(id + t.Offsets[d])) {
			links &^= d.Bit()
		}
	}
	return links
}

// AppendSteps appends the steps from a cell or, if backward, those into it.
// Either way, each arc names the other cell.
func (t *Terrain) AppendSteps(dst []graph.Arc, id int32, backward bool) []graph.Arc {
	if t.IsIrregular(id) {
		cost := func(id int32) float64 { return t.Costs[id] }
		return t.appendStepsOver(dst, cost, id, t.Around[id], 0, backward)
	}
	for rest := t.Legal[t.Around[id]]; rest != 0; rest &= rest - 1 {
		d := FirstOf(rest)
		entered := CellEntered(id, id+t.Offsets[d], backward)
		dst = append(dst, t.Step(id, d, t.Costs[entered]))
	}
	return dst
}

// CostOfStep returns that of the step in a direction from a cell, or +Inf.
func (t *Terrain) CostOfStep(id int32, d Direction) float64 {
	to := id + t.Offsets[d&7]
	ordinary := t.Legal[t.Around[id]]
	if t.IsIrregular(id) {
		var room [8]graph.Arc
		var rest []graph.Arc
		ordinary, rest = t.SplitSteps(room[:0], id, false)
		if !d.In(ordinary) {
			return graph.CheapestTo(rest, to).Cost
		}
	}
	if !d.In(ordinary) {
		return num.Inf
	}
	return t.Step(id, d, t.Costs[to]).Cost
}

// CellEntered returns the end of a step that is paid for.
func CellEntered(id, other int32, backward bool) int32 {
	if backward {
		return id
	}
	return other
}

// appendStepsOver is AppendSteps in full: it allows for edges, and for costs
// other than the terrain's own. Around is the neighbours that are open under
// those costs, and leftOut some ordinary steps that are not wanted, such as those that they close to a disc.
func (t *Terrain) appendStepsOver(
	dst []graph.Arc, cost func(id int32) float64, id int32, around, leftOut Directions, backward bool,
) []graph.Arc {
	unwalled := t.Legal[around] &^ (leftOut | t.grazing(id))
	nearEdge := t.IsIrregular(id) && cost(id) != num.Inf
	var edges []graph.Arc
	var edged Directions
	if nearEdge {
		edges, edged = t.edges.listsAt(id).towards(backward)
	}

	// First the steps that have no edge of their own.
	for rest := unwalled &^ edged; rest != 0; rest &= rest - 1 {
		d := FirstOf(rest)
		other := id + t.Offsets[d]
		step := t.Step(id, d, cost(CellEntered(id, other, backward)))
		allowed := true
		if nearEdge {
			step, allowed = t.passEdges(step, id, around, backward)
		}
		if allowed {
			dst = append(dst, step)
		}
	}

	// Then the edges.
	for _, edge := range edges {
		if edge.Cost == num.Inf || cost(edge.To) == num.Inf {
			continue
		}
		if t.ForBody && t.wallStopsBody(id, edge.To, unwalled) {
			continue
		}
		if edge.Tag >= partlyByEdge {
			d := Direction(edge.Tag - partlyByEdge)
			ordinary := t.Step(id, d, cost(CellEntered(id, edge.To, backward)))
			edge.Cost = max(edge.Cost, ordinary.Cost)
			edge.Tag = int32(ByEdge)
		}
		dst = append(dst, edge)
	}
	return dst
}

// passEdges returns an ordinary step from or into a cell with any toll added,
// or false if a fence bars it.
func (t *Terrain) passEdges(step graph.Arc, id int32, around Directions, backward bool) (graph.Arc, bool) {
	// Fences and tolls are marked on the cell that the unit leaves.
	from := id
	d := Direction(step.Tag)
	if backward {
		from = step.To
		around = sidesFromFarEnd(d, around)
		d = d.Opposite()
	}
	marks := t.edges.cells[from]
	if d.In(marks.fenced) {
		return step, false
	}
	if t.Moves.CrossesCorner(d) && !t.ClearsFences(from, d, around) {
		return step, false
	}
	if d.In(marks.tolled) {
		step.Tag = int32(ByEdge)
		if !t.CutsCorner(from, d, around) {
			step.Cost = max(step.Cost, t.withToll(from, d))
		}
	}
	return step, true
}

// sidesFromFarEnd returns the open cells beside a diagonal, as directions from
// the cell that it leads to.
func sidesFromFarEnd(d Direction, around Directions) (open Directions) {
	a, b := d.Sides()
	if a.In(around) {
		open |= b.Opposite().Bit()
	}
	if b.In(around) {
		open |= a.Opposite().Bit()
	}
	return open
}

// wallStopsBody reports whether an edge stands for a step to a neighbour that
// walls forbid. No edge takes a body past those.
func (t *Terrain) wallStopsBody(id, other int32, unwalled Directions) bool {
	d := t.StepBetween(t.Point(id), t.Point(other))
	return d != AnyDirection && !d.In(unwalled)
}

// AppendStepsWithoutTolls is AppendSteps with no diagonal charged for the steps
// beside it. A toll falls as a cell gets dearer, but none of these costs does.
func (t *Terrain) AppendStepsWithoutTolls(dst []graph.Arc, id int32, backward bool) []graph.Arc {
	first := len(dst)
	dst = t.AppendSteps(dst, id, backward)
	if !t.IsIrregular(id) {
		return dst
	}
	for i := first; i < len(dst); i++ {
		from, to := id, dst[i].To
		if backward {
			from, to = to, from
		}
		tolled := Direction(dst[i].Tag) == ByEdge && t.EdgeCost(from, to) == Unset
		if tolled {
			d := t.StepBetween(t.Point(from), t.Point(to))
			dst[i].Cost = t.Step(from, d, t.Costs[to]).Cost
		}
	}
	return dst
}
