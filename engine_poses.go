package astar

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
)

// This file is a grid with a cost for turning: its graph, and the engine for that.

// Pose is a node of the graph that [Grid.Poses] returns.
type Pose struct {
	Cell Point

	// Heading is that of the last step, in degrees clockwise: 90 is right, 180 down
	// and 360 up. Diagonals lie between, and the steps of hexagons are 60 apart, from
	// 30 in rows and from 60 in columns. At a start or a goal, 0 is any heading.
	Heading int
}

// Poses returns g as a graph in which turning has a cost, for vehicles, pipes and the
// edges of diagrams. A step that changes the heading costs turn(degrees) more, where
// degrees is from 1 to 180; +Inf forbids that turn. Going straight on adds nothing. A
// unit cannot turn on the spot, and keeps its heading through a portal.
//
// The graph follows edits to g, and a nil heuristic is as good as on g. A search gives
// [ErrInvalidCost] if a turn's cost is negative or NaN, and [ErrOutOfBounds] for a
// heading that no step has. If you wrap this graph in your own, a goal's Heading of 0
// no longer means any: list a goal for each heading.
func (g *Grid) Poses(turn func(degrees int) float64) Graph[Pose] { return &poseGraph{g, turn} }

type poseGraph struct {
	grid *Grid
	turn func(degrees int) float64
}

func (g *poseGraph) AppendEdges(dst []Edge[Pose], from Pose) []Edge[Pose] {
	if g.edits() == nil || g.turn == nil {
		return dst
	}
	t := g.grid.terrain()
	if from.Heading != 0 && !slices.Contains(t.compass(nil), from.Heading) {
		return dst
	}
	var room [8]Edge[Point]
	for _, step := range g.grid.AppendEdges(room[:0], from.Cell) {
		edge := Edge[Pose]{Pose{step.To, from.Heading}, step.Cost}
		if d := t.stepBetween(from.Cell, step.To); d != anyDirection {
			edge.To.Heading = t.moves.heading(from.Cell, d)
			edge.Cost += g.turnCost(from.Heading, edge.To.Heading)
		}
		if edge.Cost != infinity {
			dst = append(dst, edge)
		}
	}
	return dst
}

// turnCost returns NaN for a cost that is negative.
func (g *poseGraph) turnCost(from, to int) float64 {
	if from == 0 || from == to {
		return 0
	}
	if cost := g.turn(abs(turnBetween(from, to))); cost >= 0 {
		return cost
	}
	return math.NaN()
}

// compass appends the headings that steps have, in order.
func (s *stepping) compass(headings []int) []int {
	first := len(headings)
	for _, heading := range s.headings[0] {
		if heading != 0 {
			headings = append(headings, int(heading))
		}
	}
	slices.Sort(headings[first:])
	return headings
}

func (g *poseGraph) edits() *editLog { return g.grid.edits() }
func (*poseGraph) isNumbered()       {}
func (g *poseGraph) size() int       { return g.grid.size() }

// poseSpace searches a poseGraph. It leaves the cells to a gridSpace, and gives each
// cell that it meets a block of numbers, one for each heading and the first for none.
type poseSpace struct {
	estimator[Pose]
	ends *ends

	cells       gridSpace
	cellRequest request[Point]
	cellEnds    ends

	headings []int       // by slot in a block
	slots    [2][8]int32 // by Moves.shift and direction
	turns    [9][9]float64
	// By the slots of two poses on one cell: how much dearer the second must be for
	// the first to do as well wherever they go next.
	handicaps [9][9]float64
	prunes    bool

	blockOf []int32 // by cell: one more than the index of its block, or 0
	blocks  []poseBlock
	arcs    []arc
}

type poseBlock struct {
	cell     int32
	cheapest int32 // of its poses so far, or none
	h        estimate
}

// width returns the numbers in a block.
func (s *poseSpace) width() int32 { return int32(len(s.headings)) }

func (s *poseSpace) bind(r *request[Pose], e *ends, g *poseGraph) error {
	s.estimator.bind(r)
	s.ends = e
	if g.turn == nil {
		return errors.New("astar: the turn function of Poses is nil")
	}
	t := g.grid.terrain()
	s.blockOf = extend(s.blockOf, len(t.costs))
	s.cellRequest = request[Point]{
		Query:    Query[Point]{Goals: s.cellRequest.Goals[:0], StartCosts: r.StartCosts, GoalCosts: r.GoalCosts},
		guide:    guide[Point]{kind: byDefault},
		bound:    r.bound,
		closest:  r.closest,
		backward: r.backward,
		watched:  r.watched,
	}
	for _, goal := range r.Goals {
		s.cellRequest.Goals = append(s.cellRequest.Goals, goal.Cell)
	}
	switch r.guide.kind {
	case byMetric:
		s.cellRequest.guide = guide[Point]{kind: byMetric, metric: r.guide.metric}
	case noGoal, byUser:
		s.cellRequest.guide.kind = noGoal
	}
	if err := s.cells.bind(&s.cellRequest, &s.cellEnds, g.grid); err != nil {
		return err
	}
	return s.priceTurns(g, t)
}

func (s *poseSpace) priceTurns(g *poseGraph, t *terrain) error {
	s.headings = t.compass(append(s.headings[:0], 0))
	for shift, byDirection := range t.headings {
		for d, heading := range byDirection {
			s.slots[shift][d] = int32(slices.Index(s.headings, int(heading)))
		}
	}
	// Headings are evenly spaced, so the turns from the first are all that there are.
	count := len(s.headings) - 1
	var byGap [8]float64
	for gap := 1; gap <= count/2; gap++ {
		degrees := gap * 360 / count
		cost := g.turn(degrees)
		if !(cost >= 0) {
			return fmt.Errorf("%w: a turn of %d degrees costs %v", ErrInvalidCost, degrees, cost)
		}
		byGap[gap] = cost
		byGap[count-gap] = cost
	}
	for from := 1; from <= count; from++ {
		for to := 1; to <= count; to++ {
			s.turns[from][to] = byGap[abs(to-from)]
		}
	}
	for first := range s.headings {
		for second := range s.headings {
			most := 0.0
			for to := 1; to <= count; to++ {
				if s.turns[first][to] > s.turns[second][to] {
					most = max(most, s.turns[first][to]-s.turns[second][to])
				}
			}
			s.handicaps[first][second] = most
		}
	}
	return nil
}

func (s *poseSpace) release() {
	s.estimator.bind(nil)
	s.cells.release()
	s.cellRequest.StartCosts = nil
	s.cellRequest.GoalCosts = nil
	for _, block := range s.blocks {
		s.blockOf[block.cell] = 0
	}
	s.blocks = s.blocks[:0]
}

// firstPose returns the number of the first pose of a cell.
func (s *poseSpace) firstPose(cell int32) int32 {
	if s.blockOf[cell] == 0 {
		s.blocks = append(s.blocks, poseBlock{cell: cell, cheapest: none})
		s.blockOf[cell] = int32(len(s.blocks))
	}
	return (s.blockOf[cell] - 1) * s.width()
}

func (s *poseSpace) split(id int32) (block *poseBlock, slot int32) {
	index := int32(uint32(id) / uint32(s.width()))
	return &s.blocks[index], id - index*s.width()
}

func (s *poseSpace) cellOf(id int32) int32 {
	block, _ := s.split(id)
	return block.cell
}

func (s *poseSpace) node(id int32) Pose {
	block, slot := s.split(id)
	return Pose{s.cells.node(block.cell), s.headings[slot]}
}

func (s *poseSpace) lasting() []Pose { return nil }
func (s *poseSpace) size() int       { return len(s.blocks) * len(s.headings) }
func (s *poseSpace) fault() error    { return cmp.Or(s.invalid, s.cells.fault()) }

func (s *poseSpace) locate(p Pose, role string) (int32, error) {
	slot := slices.Index(s.headings, p.Heading)
	if slot < 0 {
		return none, fmt.Errorf("%w: %s %v has heading %d, but the headings on %v are %v, and 0 for any",
			ErrOutOfBounds, role, p.Cell, p.Heading, s.cells.t.moves, s.headings[1:])
	}
	cell, err := s.cells.locate(p.Cell, role)
	if cell == none {
		return none, err
	}
	return s.firstPose(cell) + int32(slot), nil
}

func (s *poseSpace) alike(id int32) (first, end int32) {
	slot := id % s.width()
	if slot == 0 {
		return id + 1, id + s.width()
	}
	return id - slot, id - slot + 1
}

// withArrivals adds to some goals all the nodes that count as being at them.
func (s *poseSpace) withArrivals(goals []end) []end {
	for _, goal := range goals { // but not those that it adds
		for id, stop := s.alike(goal.id); id < stop; id++ {
			goals = append(goals, end{id, goal.cost})
		}
	}
	return goals
}

func (s *poseSpace) cellsOf(cells, poses []end) []end {
	for _, pose := range poses {
		if pose.id != none {
			cells = append(cells, end{s.cellOf(pose.id), pose.cost})
		}
	}
	return cells
}

// keepOn keeps the poses that are on some cells.
func (s *poseSpace) keepOn(poses, cells []end) []end {
	kept := &s.cells.visited
	kept.reset()
	for _, cell := range cells {
		kept.add(cell.id)
	}
	return slices.DeleteFunc(poses, func(pose end) bool { return pose.id == none || !kept.has(s.cellOf(pose.id)) })
}

func (s *poseSpace) screen() error {
	e := s.ends
	c := &s.cellEnds
	*c = ends{s.cellsOf(c.starts[:0], e.starts), s.cellsOf(c.goals[:0], e.goals), e.hopeless}
	if err := s.cells.screen(); err != nil {
		return err
	}
	e.starts = s.keepOn(e.starts, c.starts)
	e.goals = s.withArrivals(s.keepOn(e.goals, c.goals))
	if s.request.backward {
		e.starts = s.withArrivals(e.starts)
	}
	e.hopeless = c.hopeless
	return nil
}

func (s *poseSpace) survey(c checkpoint) (traits, error) {
	found, err := s.cells.survey(c)
	e := s.ends
	if s.cellEnds.hopeless != nil {
		e.hopeless = s.cellEnds.hopeless
		e.goals = e.goals[:0]
		for _, standIn := range s.cellEnds.goals {
			e.goals = append(e.goals, end{id: s.firstPose(standIn.id)})
		}
		e.goals = s.withArrivals(e.goals)
	}
	return traits{basic: cellByCell, dynamic: found.dynamic, checkAt: found.checkAt}, err
}

func (s *poseSpace) dropCutOff(c checkpoint, nodes []end) ([]end, error) {
	cells, err := s.cells.dropCutOff(c, s.cellsOf(nil, nodes))
	return s.keepOn(nodes, cells), err
}

func (s *poseSpace) engine(_ checkpoint, p *plan, tree *searchTree) (engine[Pose], error) {
	s.cells.aim(p)
	s.unguided = p.unguided
	// A heuristic or a goal test of the user's may tell two headings apart.
	s.prunes = p.fastPaths && len(s.ends.goals) > 0 && s.request.guide.kind != byUser && !tree.counted()
	for i := range s.blocks {
		s.blocks[i].cheapest = none
	}
	s.cells.lookBack.reset(s, lookBackJobOf(s.request, s.ends, p), p.fastPaths)
	return s, nil
}

// ruleOut rules out a cell only if all its poses are.
func (s *poseSpace) ruleOut(poses []int32, why error) {
	counts := map[int32]int32{}
	var cells []int32
	for _, id := range poses {
		cell := s.cellOf(id)
		counts[cell]++
		if counts[cell] == s.width() {
			cells = append(cells, cell)
		}
	}
	s.cells.ruleOut(cells, why)
	s.ends.goals = s.ends.goals[:0]
}

func (s *poseSpace) estimate(id int32) estimate {
	if s.request.guide.kind == byUser && !s.cells.standIns {
		return estimate{cost: s.ask(s.node(id))}
	}
	return s.cells.estimate(s.cellOf(id))
}

func (s *poseSpace) hasRemoteness() bool { return true }

func (s *poseSpace) remoteness(id int32) float64 {
	if s.request.IsGoal != nil {
		return s.ask(s.node(id))
	}
	return s.cells.distanceToGoals(s.cellOf(id), infinity)
}

// slotAfter returns the slot of the heading that a step between cells leaves, or none for a portal.
func (s *poseSpace) slotAfter(from, to int32, d direction) int32 {
	t := s.cells.t
	if d == byEdge {
		d = t.stepBetween(t.point(from), t.point(to))
	}
	switch {
	case d == anyDirection:
		return none
	case t.moves.hex():
		return s.slots[t.moves.shift(t.point(from))][d&7]
	}
	return s.slots[0][d&7]
}

func (s *poseSpace) appendArcs(dst []arc, id int32, backward bool) (_ []arc, err error) {
	block, slot := s.split(id)
	cell := block.cell
	if s.size() > maxTableNodes {
		return dst, limitReached("the number of poses", maxTableNodes)
	}
	s.cells.arcs, err = s.cells.appendArcs(s.cells.arcs[:0], cell, backward)
	add := func(step arc, slot int32, turn float64) {
		if turn < infinity {
			dst = append(dst, arc{cost: min(step.cost+turn, math.MaxFloat64), to: s.firstPose(step.to) + slot})
		}
	}
	for _, step := range s.cells.arcs {
		from, to, d := cell, step.to, direction(step.tag)
		if backward {
			from, to = to, from
		}
		if backward && d != byEdge {
			d = d.opposite()
		}
		switch after := s.slotAfter(from, to, d); {
		case after == none:
			add(step, slot, 0)
		case !backward:
			add(step, after, s.turns[slot][after])
		case after == slot:
			for before := range s.width() {
				add(step, before, s.turns[before][after])
			}
		}
	}
	return dst, err
}

func (s *poseSpace) expand(tree *searchTree, id int32) (err error) {
	if s.prunes && s.isOutdone(tree, id, tree.records[id].g) {
		return nil
	}
	s.arcs, err = s.appendArcs(s.arcs[:0], id, tree.backward)
	tree.cover(s.size())
	here := tree.labelOf(id)
	for _, a := range s.arcs {
		there := here.plus(a.cost)
		if !tree.improves(a.to, there.g) || s.prunes && s.isOutdone(tree, a.to, there.g) && !tree.goals.has(a.to) {
			continue
		}
		block, _ := s.split(a.to)
		if block.cheapest == none || s.request.guide.kind == byUser {
			block.h = s.estimate(a.to)
		}
		if block.cheapest == none || there.g < tree.records[block.cheapest].g {
			block.cheapest = a.to
		}
		tree.relax(a.to, id, there, block.h)
	}
	if err := cmp.Or(err, s.invalid); err != nil {
		return err
	}
	return s.cells.finishExpansion(tree)
}

// isOutdone reports whether the cheapest pose on the same cell could turn to anywhere
// that a pose can, and still cost no more.
func (s *poseSpace) isOutdone(tree *searchTree, id int32, g float64) bool {
	block, slot := s.split(id)
	if block.cheapest == none || block.cheapest == id {
		return false
	}
	cheapestSlot := block.cheapest - (id - slot)
	// A portal is taken with no turn, and may lead to a goal.
	return tree.records[block.cheapest].g+s.handicaps[cheapestSlot][slot] <= g && !s.cells.t.hasOpenEdge(block.cell)
}

func (s *poseSpace) path(tree *searchTree, trail []int32) (_ []Pose, cost float64, err error) {
	cost = tree.records[trail[0]].g
	for i, id := range trail[1:] {
		s.arcs, err = s.appendArcs(s.arcs[:0], trail[i], false)
		if err != nil {
			return nil, 0, err
		}
		cost += cheapestTo(s.arcs, id).cost
	}
	return nodesOf(s, trail), cost, nil
}
