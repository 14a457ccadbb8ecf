package astar

import (
	"cmp"
	"fmt"
	"image"
	"maps"
	"math"
	"slices"
)

// This file alone says which steps a grid allows and what they cost. It starts
// with the move rule, and adds in turn the edges that SetEdge makes, the rules
// of a view, and big and round units.
//
// An edge that costs +Inf is a fence. A diagonal has two ways round its corner,
// of two straight steps each. A fence on those can close the diagonal, and a
// dear edge on them charges it a toll. A disc grazes a wall if it would overlap
// the wall during a step, though it fits at both ends.

// The lengths of steps in whole numbers, for settling ties. 99/70 is close to √2.
const (
	straightLength = 70
	diagonalLength = 99
)

// stepping is the part of a terrain that follows from its width and move rule.
type stepping struct {
	moves        Moves
	offsets      [8]int32        // by direction: the change in cell number
	window       [9]int32        // the same, and then 0 for the cell itself
	lengths      [8]float64      // by direction
	wholeLengths [8]uint32       // by direction: straightLength or diagonalLength
	neighbours   [2]directions   // by Moves.shift: the cells that touch a cell
	headings     [2][8]int16     // by Moves.shift and direction; 0 for a step that is never allowed
	legal        [256]directions // by set of open neighbours: the steps allowed
	joining      directions      // the steps that are enough to tell which cells are connected
	positionOf   func(Point) position
}

func newStepping(moves Moves, stride int) stepping {
	s := stepping{
		moves:      moves,
		neighbours: [2]directions{allDirections, allDirections},
		joining:    straights,
		positionOf: moves.positionOf,
	}
	for d, step := range steps {
		s.offsets[d] = int32(step.Y*stride + step.X)
		s.lengths[d] = 1
		s.wholeLengths[d] = straightLength
		if moves.crossesCorner(direction(d)) {
			s.lengths[d] = moves.diagonal()
			s.wholeLengths[d] = diagonalLength
		}
	}
	copy(s.window[:], s.offsets[:])
	for around := range s.legal {
		s.legal[around] = moves.legal(directions(around))
	}
	if moves.passes(false, false) {
		s.joining = allDirections
	}
	if moves.hex() {
		for _, p := range cellOfEachShift {
			s.neighbours[moves.shift(p)] = moves.hexNeighbours(p)
		}
	}
	for _, p := range cellOfEachShift {
		for d := range direction(8) {
			if s.adjacent(p, p.Add(steps[d])) {
				s.headings[moves.shift(p)][d] = int16(moves.heading(p, d))
			}
		}
	}
	return s
}

// legal returns the steps allowed from a cell with the given open neighbours.
func (m Moves) legal(around directions) directions {
	allowed := around & straights
	if m == Four {
		return allowed
	}
	for d := firstDiagonal; d < 8; d++ {
		a, b := d.sides()
		if d.in(around) && m.passes(a.in(around), b.in(around)) {
			allowed |= d.bit()
		}
	}
	return allowed
}

// passes reports whether a line may cross a corner, given which of the two
// cells beside it are open.
func (m Moves) passes(openA, openB bool) bool {
	switch {
	case openA && openB, m.hex(), m.corners() == EightSqueeze:
		return true
	case openA || openB:
		return m.corners() == EightCutCorners
	}
	return false
}

// passesOneWall reports whether a diagonal may have a wall beside it.
func (m Moves) passesOneWall() bool { return m.passes(true, false) }

// crossesCorner reports whether a step goes through a corner of its cell. Every
// step between hexagons goes through a side.
func (m Moves) crossesCorner(d direction) bool { return d >= firstDiagonal && !m.hex() }

// hasDiagonals reports whether the rule allows any step through a corner.
func (m Moves) hasDiagonals() bool { return m != Four && !m.hex() }

// stepBetween returns the direction of the step from one cell to another, or
// anyDirection if they are not neighbours under the move rule.
func (s *stepping) stepBetween(from, to Point) direction {
	d := directionOf(to.Sub(from))
	onOpenGround := s.legal[s.neighbours[s.moves.shift(from)]]
	if d != anyDirection && d.in(onOpenGround) {
		return d
	}
	return anyDirection
}

// adjacent reports whether two cells are neighbours under the move rule.
func (s *stepping) adjacent(from, to Point) bool { return s.stepBetween(from, to) != anyDirection }

// stepCost is the length of a step times the cost of the cell entered.
func (s *stepping) stepCost(d direction, entered float64) float64 {
	return float64(s.lengths[d&7] * entered)
}

// step returns the ordinary step from a cell, given the cost of the cell entered.
func (t *terrain) step(id int32, d direction, entered float64) arc {
	cost := t.stepCost(d, entered)
	if cost == infinity {
		cost = math.MaxFloat64 // it overflowed, but the step is not closed
	}
	return arc{cost, id + t.offsets[d], int32(d)}
}

// openAround returns the open neighbours of a cell; a wall has none.
func (t *terrain) openAround(costs []float64, id int32) directions {
	if costs[id] > math.MaxFloat64 {
		return 0
	}
	upper := costs[id-t.stride-1:][:3]
	middle := costs[id-1:][:3]
	lower := costs[id+t.stride-1:][:3]
	open := func(cost float64) int { return oneIf(cost <= math.MaxFloat64) }
	straight := open(middle[2]) | open(lower[1])<<1 | open(middle[0])<<2 | open(upper[1])<<3
	diagonal := open(lower[2])<<4 | open(lower[0])<<5 | open(upper[0])<<6 | open(upper[2])<<7
	around := directions(straight | diagonal)
	if t.moves.hex() {
		around &= t.neighbours[t.moves.shift(t.point(id))]
	}
	return around
}

// evenAround reports whether a cell and its open neighbours all cost the same.
func (t *terrain) evenAround(costs []float64, id int32, around directions) bool {
	upper := costs[id-t.stride-1:][:3]
	middle := costs[id-1:][:3]
	lower := costs[id+t.stride-1:][:3]
	differs := func(cost float64) int { return oneIf(orderedBits(cost) != orderedBits(middle[1])) }
	straight := differs(middle[2]) | differs(lower[1])<<1 | differs(middle[0])<<2 | differs(upper[1])<<3
	diagonal := differs(lower[2])<<4 | differs(lower[0])<<5 | differs(upper[0])<<6 | differs(upper[2])<<7
	return around&directions(straight|diagonal) == 0
}

// exits returns the steps to neighbours that are allowed from a cell.
func (t *terrain) exits(id int32) directions {
	if t.nearEdge(id) {
		return t.exitsNearEdge(id, t.around[id])
	}
	return t.legal[t.around[id]]
}

// exitsNearEdge is exits for a cell that may have fences about it.
func (t *terrain) exitsNearEdge(id int32, around directions) directions {
	marks := t.edges.cells[id]
	allowed := t.legal[around] &^ (marks.fenced | marks.grazing)
	if t.moves.hex() {
		return allowed
	}
	for rest := allowed & diagonals; rest != 0; rest &= rest - 1 {
		d := firstOf(rest)
		if !t.clearsFences(id, d, around) {
			allowed &^= d.bit()
		}
	}
	return allowed
}

// ordinaryExits is exits without the steps whose cost an edge may have changed.
func (t *terrain) ordinaryExits(id int32) directions {
	exits := t.exits(id)
	for _, edge := range t.edgesFrom(id) {
		if d := directionOf(t.point(edge.to).Sub(t.point(id))); d != anyDirection {
			exits &^= d.bit()
		}
	}
	if t.edges != nil {
		exits &^= t.edges.cells[id].tolled
	}
	return exits
}

// links returns the neighbours that a cell is joined to, one way or the other.
func (t *terrain) links(id int32) directions {
	links := t.around[id] & t.joining
	if !t.nearEdge(id) {
		return links
	}
	for rest := links &^ t.exits(id); rest != 0; rest &= rest - 1 {
		d := firstOf(rest)
		if !d.opposite().in(t.exits(id + t.offsets[d])) {
			links &^= d.bit()
		}
	}
	return links
}

// appendSteps appends the steps from a cell or, if backward, those into it.
// Either way, each arc names the other cell.
func (t *terrain) appendSteps(dst []arc, id int32, backward bool) []arc {
	if t.nearEdge(id) {
		cost := func(id int32) float64 { return t.costs[id] }
		return t.appendStepsOver(dst, cost, id, t.around[id], 0, backward)
	}
	for rest := t.legal[t.around[id]]; rest != 0; rest &= rest - 1 {
		d := firstOf(rest)
		entered := cellEntered(id, id+t.offsets[d], backward)
		dst = append(dst, t.step(id, d, t.costs[entered]))
	}
	return dst
}

// cellEntered returns the end of a step that is paid for.
func cellEntered(id, other int32, backward bool) int32 {
	if backward {
		return id
	}
	return other
}

// appendStepsOver is appendSteps in full: it allows for edges, and for costs
// other than the terrain's own. Around is the neighbours that are open under
// those costs, and grazing the further steps that they close to a disc.
func (t *terrain) appendStepsOver(
	dst []arc, cost func(id int32) float64, id int32, around, grazing directions, backward bool,
) []arc {
	unwalled := t.legal[around] &^ (grazing | t.grazing(id))
	nearEdge := t.nearEdge(id) && cost(id) != infinity
	var edges []arc
	if nearEdge {
		edges = t.edges.at(id, backward)
	}

	// First the steps that have no edge of their own.
	for rest := unwalled; rest != 0; rest &= rest - 1 {
		d := firstOf(rest)
		other := id + t.offsets[d]
		step := t.step(id, d, cost(cellEntered(id, other, backward)))
		allowed := true
		if nearEdge {
			step, allowed = t.passEdges(step, id, around, backward)
		}
		if allowed && !hasEdgeTo(edges, other) {
			dst = append(dst, step)
		}
	}

	// Then the edges.
	for _, edge := range edges {
		if edge.cost == infinity || cost(edge.to) == infinity {
			continue
		}
		if t.forBody && t.wallStopsBody(id, edge.to, unwalled) {
			continue
		}
		if edge.tag >= partlyByEdge {
			d := direction(edge.tag - partlyByEdge)
			ordinary := t.step(id, d, cost(cellEntered(id, edge.to, backward)))
			edge.cost = max(edge.cost, ordinary.cost)
			edge.tag = int32(byEdge)
		}
		dst = append(dst, edge)
	}
	return dst
}

// passEdges returns an ordinary step from or into a cell with any toll added,
// or false if a fence bars it.
func (t *terrain) passEdges(step arc, id int32, around directions, backward bool) (arc, bool) {
	// Fences and tolls are marked on the cell that the unit leaves.
	from := id
	d := direction(step.tag)
	if backward {
		from = step.to
		around = sidesFromFarEnd(d, around)
		d = d.opposite()
	}
	marks := t.edges.cells[from]
	if d.in(marks.fenced) {
		return step, false
	}
	if t.moves.crossesCorner(d) && !t.clearsFences(from, d, around) {
		return step, false
	}
	if d.in(marks.tolled) {
		step.tag = int32(byEdge)
		if !t.cutsCorner(from, d, around) {
			step.cost = max(step.cost, t.withToll(from, d))
		}
	}
	return step, true
}

// sidesFromFarEnd returns the open cells beside a diagonal, as directions from
// the cell that it leads to.
func sidesFromFarEnd(d direction, around directions) (open directions) {
	a, b := d.sides()
	if a.in(around) {
		open |= b.opposite().bit()
	}
	if b.in(around) {
		open |= a.opposite().bit()
	}
	return open
}

// wallStopsBody reports whether an edge stands for a step to a neighbour that
// walls forbid. No edge takes a body past those.
func (t *terrain) wallStopsBody(id, other int32, unwalled directions) bool {
	d := t.stepBetween(t.point(id), t.point(other))
	return d != anyDirection && !d.in(unwalled)
}

// appendStepsWithoutTolls is appendSteps with no diagonal charged for the steps
// beside it. A toll falls as a cell gets dearer, but none of these costs does.
func (t *terrain) appendStepsWithoutTolls(dst []arc, id int32, backward bool) []arc {
	first := len(dst)
	dst = t.appendSteps(dst, id, backward)
	if !t.nearEdge(id) {
		return dst
	}
	for i := first; i < len(dst); i++ {
		from, to := id, dst[i].to
		if backward {
			from, to = to, from
		}
		tolled := direction(dst[i].tag) == byEdge && t.edgeCost(from, to) == unset
		if tolled {
			d := t.stepBetween(t.point(from), t.point(to))
			dst[i].cost = t.step(from, d, t.costs[to]).cost
		}
	}
	return dst
}

// Diagonals beside edges.

// clearsFences reports whether the fences at its corner let a diagonal by.
// Around says which of the cells beside it are open.
func (t *terrain) clearsFences(id int32, d direction, around directions) bool {
	a, b := d.sides()
	return !t.fenceAtCorner(id, a, b) || t.cutsCorner(id, d, around)
}

// fenceAtCorner reports whether either way round the diagonal with sides a and b has a fence.
func (t *terrain) fenceAtCorner(id int32, a, b direction) bool {
	cells := t.edges.cells
	return cells[id].fenced&(a.bit()|b.bit())|
		cells[id+t.offsets[a]].fenced&b.bit()|
		cells[id+t.offsets[b]].fenced&a.bit() != 0
}

// cutsCorner reports whether a diagonal may ignore the edges on one way round.
// It may if the move rule cuts corners, and the other way is open with no edge.
func (t *terrain) cutsCorner(id int32, d direction, around directions) bool {
	if !t.moves.passesOneWall() {
		return false
	}
	plain := func(side direction) bool {
		via := id + t.offsets[side]
		return side.in(around) && t.edgeCost(id, via) == unset && t.edgeCost(via, id+t.offsets[d]) == unset
	}
	a, b := d.sides()
	return plain(a) || plain(b)
}

// A cellPair is the two ends of a step.
type cellPair struct{ from, to int32 }

// waysRound returns the two steps of each way round a diagonal.
func (t *terrain) waysRound(id int32, d direction) [2][2]cellPair {
	a, b := d.sides()
	sideA, sideB := id+t.offsets[a], id+t.offsets[b]
	far := id + t.offsets[d]
	return [2][2]cellPair{
		{{id, sideA}, {sideA, far}},
		{{id, sideB}, {sideB, far}},
	}
}

// findTolled returns the diagonals that have an open edge on a way round. A body
// pays through edges of its own instead.
func (t *terrain) findTolled(id int32) (tolled directions) {
	if t.forBody || !t.moves.hasDiagonals() {
		return 0
	}
	for d := firstDiagonal; d < 8; d++ {
		for _, way := range t.waysRound(id, d) {
			for _, step := range way {
				if cost := t.edgeCost(step.from, step.to); cost != unset && cost < infinity {
					tolled |= d.bit()
				}
			}
		}
	}
	return tolled
}

// toll returns what the dearer way round a diagonal costs beyond the ordinary.
// It goes by the costs under no rules, so that no rule can lower it.
func (t *terrain) toll(id int32, d direction) (toll float64) {
	if !d.in(t.edges.cells[id].tolled) {
		return 0
	}
	for _, way := range t.waysRound(id, d) {
		excess := 0.0
		for _, step := range way {
			ordinary := t.bare.costs[step.to]
			if ordinary == infinity { // the diagonal squeezes by a wall
				ordinary = t.bare.costs[id+t.offsets[d]]
			}
			if set := t.edgeCost(step.from, step.to); set > ordinary && set < infinity {
				excess += set - ordinary
			}
		}
		toll = max(toll, min(excess, math.MaxFloat64))
	}
	return toll
}

// withToll returns the cost of a diagonal under no rules, with its toll.
func (t *terrain) withToll(id int32, d direction) float64 {
	ordinary := t.stepCost(d, t.bare.costs[id+t.offsets[d]])
	return min(ordinary+t.toll(id, d), math.MaxFloat64)
}

// Setting and storing edges.

// SetEdge makes the step from one cell to another cost exactly this much, in that
// direction only. Both cells must be open for it to be used.
//
// Between neighbours it replaces the ordinary step: +Inf both ways is a fence, +Inf
// one way is a ledge or a one-way aisle, and a finite cost is a door or a climb.
// Between other cells it adds a portal, stairs or a jump.
//
// A diagonal step cannot be used to dodge an edge on the straight steps beside it. It
// is closed where those are closed, and pays the extra where they are dearer. To
// override that, give the diagonal an edge of its own.
func (g *Grid) SetEdge(from, to Point, cost float64) error {
	if !(cost >= 0) {
		return invalidEdge(from, to, cost)
	}
	return g.editEdge(from, to, math.Abs(cost)) // not -0
}

// ClearEdge undoes [Grid.SetEdge] for one direction. It does nothing if no edge is set.
func (g *Grid) ClearEdge(from, to Point) error { return g.editEdge(from, to, unset) }

// unset is the cost of an edge that has not been set.
const unset = -1

func (g *Grid) editEdge(from, to Point, cost float64) error {
	if err := cmp.Or(g.checkBounds(from, "cell"), g.checkBounds(to, "cell")); err != nil {
		return err
	}
	t := g.terrain()
	closedPortal := cost == infinity && !t.adjacent(from, to)
	if from == to || closedPortal {
		cost = unset // it could be on no path
	}
	a, b := t.id(from), t.id(to)
	if cost != t.edgeCost(a, b) {
		t.setEdge(a, arc{cost, b, int32(byEdge)})
	}
	return nil
}

// An edgeSet holds the edges that SetEdge made.
type edgeSet struct {
	out, in map[int32][]arc // by cell; each list is sorted by the other end
	cells   []edgeMarks
	bridges map[cellPair]bool // the open edges that may lead from one region to another
}

// edgeMarks sum up the edges about a cell, so that most cells need no look in the maps.
type edgeMarks struct {
	fenced  directions // the steps to neighbours that an edge closes
	grazing directions // the steps on which a disc would overlap a wall
	tolled  directions // the diagonals that have an open edge on a way round
	flags   uint8
}

// The flags of edgeMarks.
const (
	hasOut     = 1 << iota // an edge leaves the cell
	hasIn                  // an edge ends at it
	hasOpenOut             // an edge of finite cost leaves it
	hasOpenIn              // an edge of finite cost ends at it
	nearEnd                // it or a neighbour is the end of an edge, or has a grazing step
)

func (t *terrain) hasEdges() bool { return t.edges != nil && len(t.edges.out) > 0 }

// nearEdge reports whether the move rule may not be all there is to the steps at a cell.
func (t *terrain) nearEdge(id int32) bool {
	return t.edges != nil && t.edges.cells[id].flags&nearEnd != 0
}

// hasOpenEdge reports whether an edge may set the cost of some step from a cell.
func (t *terrain) hasOpenEdge(id int32) bool {
	return t.edges != nil && (t.edges.cells[id].flags&hasOpenOut != 0 || t.edges.cells[id].tolled != 0)
}

// grazing returns the steps from a cell on which a disc would overlap a wall.
func (t *terrain) grazing(id int32) directions {
	if t.edges == nil {
		return 0
	}
	return t.edges.cells[id].grazing
}

// at returns the edges from a cell or, if backward, into it; or nil if none is open.
func (e *edgeSet) at(id int32, backward bool) []arc {
	switch flags := e.cells[id].flags; {
	case backward && flags&hasOpenIn != 0:
		return e.in[id]
	case !backward && flags&hasOpenOut != 0:
		return e.out[id]
	}
	return nil
}

// edgesFrom returns the edges from a cell, closed ones too.
func (t *terrain) edgesFrom(id int32) []arc {
	if t.edges == nil || t.edges.cells[id].flags&hasOut == 0 {
		return nil
	}
	return t.edges.out[id]
}

// cellsWithEdges returns the cells that an edge leaves, in order.
func (e *edgeSet) cellsWithEdges() []int32 { return slices.Sorted(maps.Keys(e.out)) }

// findEdge returns where the edge to a cell is in a sorted list, or belongs.
func findEdge(edges []arc, to int32) (at int, found bool) {
	return slices.BinarySearchFunc(edges, to, func(a arc, to int32) int { return int(a.to - to) })
}

func hasEdgeTo(edges []arc, to int32) bool {
	_, found := findEdge(edges, to)
	return found
}

// edgeCost returns the cost set for a step, or unset.
func (t *terrain) edgeCost(from, to int32) float64 {
	edges := t.edgesFrom(from)
	if at, found := findEdge(edges, to); found {
		return edges[at].cost
	}
	return unset
}

// setEdge sets an edge, or removes it if its cost is unset.
func (t *terrain) setEdge(from int32, edge arc) {
	to := edge.to
	t.record(from, to, t.edgeCost(from, to))
	e := t.needEdges()
	e.updateList(e.out, from, edge, hasOut, hasOpenOut)
	e.updateList(e.in, to, arc{edge.cost, from, edge.tag}, hasIn, hasOpenIn)
	d := t.stepBetween(t.point(from), t.point(to))
	if d != anyDirection {
		e.cells[from].fenced &^= d.bit()
		if edge.cost == infinity {
			e.cells[from].fenced |= d.bit()
		}
	}
	delete(e.bridges, cellPair{from, to})
	throughASide := d != anyDirection && !t.moves.crossesCorner(d)
	if edge.cost != unset && edge.cost < infinity && !throughASide {
		e.bridges[cellPair{from, to}] = true
	}
	t.markAround(from)
	t.markAround(to)
}

// setGrazing closes some steps from a cell to a disc, and opens the others.
func (t *terrain) setGrazing(id int32, grazing directions) {
	changed := grazing ^ t.grazing(id)
	if changed == 0 {
		return
	}
	t.record(id, id+t.offsets[firstOf(changed)], unset)
	t.needEdges().cells[id].grazing = grazing
	t.markAround(id)
}

func (t *terrain) needEdges() *edgeSet {
	if t.edges == nil {
		t.edges = &edgeSet{
			out:     map[int32][]arc{},
			in:      map[int32][]arc{},
			cells:   make([]edgeMarks, len(t.costs)),
			bridges: map[cellPair]bool{},
		}
	}
	return t.edges
}

// updateList sets or removes an edge in the list at one of its ends, and renews
// that cell's two flags for the list.
func (e *edgeSet) updateList(lists map[int32][]arc, id int32, edge arc, hasAny, hasOpen uint8) {
	list := lists[id]
	switch at, found := findEdge(list, edge.to); {
	case found && edge.cost == unset:
		list = slices.Delete(list, at, at+1)
	case found:
		list[at] = edge
	case edge.cost != unset:
		list = slices.Insert(list, at, edge)
	}

	marks := &e.cells[id]
	marks.flags &^= hasAny | hasOpen
	if len(list) == 0 {
		delete(lists, id)
		return
	}
	lists[id] = list
	marks.flags |= hasAny
	if slices.ContainsFunc(list, func(a arc) bool { return a.cost < infinity }) {
		marks.flags |= hasOpen
	}
}

// markAround renews the marks that a cell's edges leave on it and its neighbours.
func (t *terrain) markAround(centre int32) {
	cells := t.edges.cells
	irregular := func(id int32) bool { return cells[id].flags&(hasOut|hasIn) != 0 || cells[id].grazing != 0 }
	nearIrregular := func(id int32) bool {
		return slices.ContainsFunc(t.window[:], func(offset int32) bool { return irregular(id + offset) })
	}
	area := cellRect(t.point(centre)).Inset(-1).Intersect(t.bounds())
	eachCell(area, func(p Point) {
		id := t.id(p)
		cells[id].flags &^= nearEnd
		if irregular(centre) || nearIrregular(id) { // the first test only saves time
			cells[id].flags |= nearEnd
		}
		cells[id].tolled = t.findTolled(id)
	})
}

func (e *edgeSet) clone() *edgeSet {
	if e == nil {
		return nil
	}
	return &edgeSet{
		out:     cloneLists(e.out),
		in:      cloneLists(e.in),
		cells:   slices.Clone(e.cells),
		bridges: maps.Clone(e.bridges),
	}
}

func cloneLists(lists map[int32][]arc) map[int32][]arc {
	clone := make(map[int32][]arc, len(lists))
	for id, list := range lists {
		clone[id] = slices.Clone(list)
	}
	return clone
}

// Steps under the rules of a view.

// appendSteps appends the steps from a cell. A bad rule shows as a cost of NaN, and
// a bad Step rule as an error too.
func (v *view) appendSteps(dst []arc, from Point) ([]arc, error) {
	first := len(dst)
	dst = v.appendAllowedSteps(dst, from)
	return v.applyStepRules(dst, first, v.base.id(from), false)
}

// applyStepRules reprices the steps from a cell, or into it, that start at some
// index of a list. It drops those that a rule forbids.
func (v *view) applyStepRules(list []arc, first int, id int32, backward bool) (_ []arc, fault error) {
	if !v.rulesSteps() {
		return list, nil
	}
	kept := list[:first]
	for _, step := range list[first:] {
		from, to := v.base.point(id), v.base.point(step.to)
		if backward {
			from, to = to, from
		}
		var err error
		step.cost, err = v.stepCost(from, to, step.cost)
		fault = cmp.Or(fault, err)
		if step.cost != infinity {
			kept = append(kept, step)
		}
	}
	return kept, fault
}

// stepCost passes a step's cost through each Step rule in turn. If one does not keep
// or raise it, the result is NaN and an error.
func (v *view) stepCost(from, to Point, cost float64) (float64, error) {
	for _, rule := range v.stepRules {
		if !(cost < infinity) {
			break
		}
		raised := rule(from, to, cost)
		if !(raised >= cost) {
			return math.NaN(), loweredStep(from, to, cost, raised)
		}
		cost = math.Abs(raised) // not -0
	}
	return cost, nil
}

func loweredStep(from, to Point, cost, lowered float64) error {
	return fmt.Errorf("%w: a Step rule changes the step from %v to %v from %v to %v; it may only raise a cost",
		ErrInvalidCost, from, to, cost, lowered)
}

// appendAllowedSteps is appendSteps under all but the Step rules.
func (v *view) appendAllowedSteps(dst []arc, from Point) []arc {
	t, fault := v.settled(checkpoint{})
	id := t.id(from)
	if fault == nil && !v.dynamic() {
		return t.appendSteps(dst, id, false)
	}
	if fault != nil {
		t = v.base // a layer stores a faulty cell as a wall, which would hide it
	}
	// Remember the answers, so that the rules are asked about each position once.
	var buffer [9]arc
	answers := buffer[:0]
	cost := func(id int32) float64 {
		for _, answer := range answers {
			if answer.to == id {
				return answer.cost
			}
		}
		cost, _ := v.cost(t.point(id))
		answers = append(answers, arc{cost: cost, to: id})
		return cost
	}
	if cost(id) == infinity {
		return dst
	}
	return v.appendDynamicSteps(dst, t, id, cost, v.dearest, false)
}

// appendDynamicSteps appends the steps from or into an open position of t, given
// the dynamic cost of each position of the unit, and of each single cell.
func (v *view) appendDynamicSteps(
	dst []arc, t *terrain, id int32, cost func(id int32) float64, dearest dearestFunc, backward bool,
) []arc {
	around := t.stillOpen(id, cost)
	grazing := v.grazing(t.point(id), t.legal[around], dearest)
	return t.appendStepsOver(dst, cost, id, around, grazing, backward)
}

// stillOpen returns the neighbours that are open under dynamic costs too. On
// Four it leaves out the diagonal ones, so as not to ask the rules about them.
func (t *terrain) stillOpen(id int32, cost func(id int32) float64) directions {
	around := t.around[id]
	if t.moves == Four {
		around &= straights
	}
	for rest := around; rest != 0; rest &= rest - 1 {
		d := firstOf(rest)
		if cost(id+t.offsets[d]) == infinity {
			around &^= d.bit()
		}
	}
	return around
}

// sweeps reports whether the unit overlaps cells during a step that it does not at either end.
func (v *view) sweeps() bool { return v.shape.radius > 0 && v.top().body.swept != nil }

// grazing returns the steps, among some, on which a disc would overlap a cell that the rules close.
func (v *view) grazing(from Point, among directions, dearest dearestFunc) directions {
	if !v.sweeps() {
		return 0
	}
	return v.top().body.grazing(v.base, from, among, func(p Point) bool {
		cost, _ := dearest(p, 1)
		return cost < infinity
	})
}

// The edges of a big or round unit.

// paysFor reports whether a cell under the body at p counts towards its cost.
// All do for a square, and only the centre for a disc.
func (b *body) paysFor(p, cell Point) bool { return b.size > 1 || cell == p }

// straddles reports whether a fence runs through the body at p, where it fits.
// Marked is as for markedCells.
func (b *body) straddles(t *terrain, p Point, marked []Point) bool {
	if !t.hasEdges() {
		return false
	}
	covered := func(cell Point) bool { return b.covers(p, cell) }
	for cell := range b.markedCells(t, p, marked) {
		if t.fencedFrom(cell, covered) {
			return true
		}
	}
	return false
}

// fencedFrom reports whether a side of a cell is closed both ways, with a cell
// that matches beyond it.
func (t *terrain) fencedFrom(cell Point, matches func(Point) bool) bool {
	for rest := t.edges.cells[t.id(cell)].fenced; rest != 0; rest &= rest - 1 {
		d := firstOf(rest)
		if t.moves.crossesCorner(d) {
			continue
		}
		other := cell.Add(steps[d])
		bothWays := d.opposite().in(t.edges.cells[t.id(other)].fenced)
		if bothWays && matches(other) {
			return true
		}
	}
	return false
}

// partlyByEdge, plus a direction, tags an edge that only some of a body's cells
// take. The others pay for the cells they enter, so the step costs no less than
// an ordinary one.
const partlyByEdge = 16

// edgesFrom returns the edges that the body has at p, where it fits. It takes
// only the portals at p itself. A step to a neighbour is closed if it is for any
// cell of the body, and otherwise costs the most that it does for one that pays.
// FollowCosts says whether the result may change with the cost of a cell.
func (b *body) edgesFrom(t *terrain, p Point, marked []Point) (edges []arc, followCosts bool) {
	for _, edge := range t.edgesFrom(t.id(p)) {
		if !t.adjacent(p, t.point(edge.to)) {
			edges = append(edges, edge)
		}
	}

	var met edgesMet
	for cell := range b.markedCells(t, p, marked) {
		pays := b.paysFor(p, cell)
		met.addEdges(t, p, cell, pays)
		met.addCorners(t, t.id(cell), pays)
		followCosts = followCosts || pays && t.hasOpenEdge(t.id(cell))
	}

	for d, step := range met {
		to := p.Add(steps[d])
		ordinary := step.count == 0 && step.dearest == 0
		if ordinary || !to.In(t.bounds()) {
			continue
		}
		edge := arc{step.dearest, t.id(to), int32(byEdge)}
		if payingCells := b.size * b.size; step.count < payingCells && edge.cost < infinity {
			if entered, _ := b.cost(t, to, t.dearest); entered < infinity {
				edge.cost = max(edge.cost, t.stepCost(direction(d), entered))
				edge.tag = partlyByEdge + int32(d)
			}
		}
		at, _ := findEdge(edges, edge.to)
		edges = slices.Insert(edges, at, edge)
	}
	return edges, followCosts
}

// edgesMet sums up, for each direction, the edges that a body's cells meet on that step.
type edgesMet [8]struct {
	dearest float64
	count   int // of edges and fences; a toll does not replace the ordinary cost
}

// addEdges adds the edges from one cell of the body at p to its neighbours.
func (met *edgesMet) addEdges(t *terrain, p, cell Point, pays bool) {
	for _, edge := range t.edgesFrom(t.id(cell)) {
		to := t.point(edge.to)
		matters := pays || edge.cost == infinity
		if !matters || !t.adjacent(cell, to) {
			continue
		}
		d := directionOf(t.moves.translate(p, cell, to).Sub(p))
		met[d].dearest = max(met[d].dearest, edge.cost)
		met[d].count++
	}
}

// addCorners adds the fences and tolls beside the diagonals from one cell of a
// body. A body never cuts the end of a fence, whatever the move rule.
func (met *edgesMet) addCorners(t *terrain, id int32, pays bool) {
	if !t.nearEdge(id) || !t.moves.hasDiagonals() {
		return
	}
	for d := firstDiagonal; d < 8; d++ {
		a, b := d.sides()
		switch {
		case pays && t.edgeCost(id, id+t.offsets[d]) != unset:
			// The diagonal's own edge overrides those beside it.
		case t.fenceAtCorner(id, a, b):
			met[d].dearest = infinity
			met[d].count++
		case pays && t.toll(id, d) > 0:
			met[d].dearest = max(met[d].dearest, t.withToll(id, d))
		}
	}
}

// The steps on which a disc grazes a wall.

// findSwept fills in b.swept for a disc.
func (b *body) findSwept(t *terrain) {
	const rim = 2 // no cell that is farther from the disc can be swept
	m := t.moves
	outline := m.outline()
	var swept [2][8][]Point
	for _, from := range cellOfEachShift[:1+oneIf(m.hex())] {
		offsets := &swept[m.shift(from)]
		consider := func(cell Point) {
			if b.covers(from, cell) || math.Sqrt(m.squaredGapBetween(from, cell)) > b.radius+rim {
				return
			}
			for d, step := range steps {
				to := from.Add(step)
				overlaps := func(corner position) bool {
					return b.overlaps(m.centre(cell).plus(corner), m.centre(from), m.centre(to))
				}
				if !b.covers(to, cell) && t.adjacent(from, to) && slices.ContainsFunc(outline, overlaps) {
					offsets[d] = append(offsets[d], cell.Sub(from))
					b.swept = &swept
				}
			}
		}
		m.eachNearRim(from, b.radius, rim+1, consider, func(Point, int) {})
	}
}

// markGrazing closes the steps from an area of t, the terrain of the body's own
// positions, on which a disc would overlap a wall of the ground.
func (b *body) markGrazing(t, ground *terrain, area image.Rectangle) {
	isOpen := func(p Point) bool { return ground.isOpen(ground.id(p)) }
	eachCell(area, func(p Point) {
		id := t.id(p)
		among := t.legal[t.around[id]]
		fitsAllRound := t.around[id] == t.neighbours[t.moves.shift(p)]
		// The positions beside a step cover all that it sweeps, and a fence there gives them edges.
		if fitsAllRound && !t.nearEdge(id) {
			among = 0
		}
		t.setGrazing(id, b.grazing(ground, p, among, isOpen))
	})
}

// grazing returns the steps from p, among some, on which a disc would overlap a
// closed cell, the edge of the grid or the end of a fence.
func (b *body) grazing(t *terrain, p Point, among directions, isOpen func(Point) bool) (grazing directions) {
	if b.swept == nil {
		return 0
	}
	for rest := among; rest != 0; rest &= rest - 1 {
		d := firstOf(rest)
		for _, offset := range b.swept[t.moves.shift(p)][d] {
			cell := p.Add(offset)
			if !cell.In(t.bounds()) || !isOpen(cell) || b.sweepsFence(t, p, d, cell) {
				grazing |= d.bit()
				break
			}
		}
	}
	return grazing
}

// sweepsFence reports whether a fence parts a swept hexagon from another that
// the same step overlaps. On squares, addCorners sees to the ends of fences.
func (b *body) sweepsFence(t *terrain, p Point, d direction, cell Point) bool {
	if !t.moves.hex() || !t.hasEdges() {
		return false
	}
	return t.fencedFrom(cell, func(other Point) bool {
		atEitherEnd := b.covers(p, other) || b.covers(p.Add(steps[d]), other)
		return atEitherEnd || slices.Contains(b.swept[t.moves.shift(p)][d], other.Sub(p))
	})
}
