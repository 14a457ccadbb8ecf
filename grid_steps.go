package astar

import (
	"cmp"
	"maps"
	"math"
	"slices"
)

// This file alone says which steps a grid allows and what they cost.

// The length of a step on the ground, in whole numbers. 99/70 is close to √2.
const straightLength, diagonalLength = 70, 99

// stepping is the part of a terrain that follows from its width and move rule.
type stepping struct {
	moves        Moves
	offsets      [8]int32        // by direction: the change in cell number
	window       [9]int32        // the same, and then 0 for the cell itself
	lengths      [8]float64      // by direction
	wholeLengths [8]uint32       // by direction
	neighbours   [2]directions   // by shift: the cells that touch a cell
	legal        [256]directions // by open neighbours
	joining      directions      // the steps that connect cells where no others do
	positionOf   func(Point) position
}

func newStepping(moves Moves, stride int) (s stepping) {
	s = stepping{moves: moves, neighbours: [2]directions{255, 255}, joining: straights, positionOf: moves.positionOf}
	for d, step := range steps {
		s.offsets[d], s.lengths[d], s.wholeLengths[d] = int32(step.Y*stride+step.X), 1, straightLength
		if d >= 4 && !moves.hex() {
			s.lengths[d], s.wholeLengths[d] = moves.diagonal(), diagonalLength
		}
	}
	copy(s.window[:], s.offsets[:])
	for around := range s.legal {
		s.legal[around] = moves.legal(directions(around))
	}
	if moves.hex() || moves.corners() == EightSqueeze {
		s.joining = 255
	}
	if moves.hex() {
		for _, p := range []Point{Pt(0, 0), Pt(1, 1)} {
			var touching directions
			for _, step := range hexSteps {
				touching |= directionOf(moves.undoubled(moves.doubled(p).Add(step)).Sub(p)).bit()
			}
			s.neighbours[moves.shift(p)] = touching
		}
	}
	return s
}

// passes reports whether a line may cross a corner, given which of the two
// cells beside it are open.
func (m Moves) passes(a, b bool) bool {
	return a && b || (a || b) && m.corners() == EightCutCorners || m.corners() == EightSqueeze || m.hex()
}

// legal returns the steps allowed from a cell with the given open neighbours.
func (m Moves) legal(around directions) directions {
	allowed := around & straights
	for d := direction(4); d < 8 && m != Four; d++ {
		a, b := d.sides()
		if d.in(around) && m.passes(a.in(around), b.in(around)) {
			allowed |= d.bit()
		}
	}
	return allowed
}

// stepBetween returns the direction of the step from one cell to another, or
// anyDirection if they are not neighbours under the move rule.
func (s *stepping) stepBetween(from, to Point) direction {
	if d := directionOf(to.Sub(from)); d != anyDirection && d.in(s.legal[s.neighbours[s.moves.shift(from)]]) {
		return d
	}
	return anyDirection
}

// stepCost is the length of a step times the cost of the cell entered.
func (s *stepping) stepCost(d direction, entered float64) float64 {
	return float64(s.lengths[d&7] * entered)
}

// openAround returns the open neighbours of a cell; a wall has none.
func (t *terrain) openAround(costs []float64, id int32) directions {
	if costs[id] > math.MaxFloat64 {
		return 0
	}
	above, level, below := costs[id-t.stride-1:][:3], costs[id-1:][:3], costs[id+t.stride-1:][:3]
	open := func(cost float64) int { return oneIf(cost <= math.MaxFloat64) }
	around := directions(open(level[2]) | open(below[1])<<1 | open(level[0])<<2 | open(above[1])<<3 |
		open(below[2])<<4 | open(below[0])<<5 | open(above[0])<<6 | open(above[2])<<7)
	if t.moves.hex() {
		around &= t.neighbours[t.moves.shift(t.point(id))]
	}
	return around
}

// exits returns the steps to neighbours that are allowed from a cell.
func (t *terrain) exits(id int32) directions {
	if t.nearEdge(id) {
		return t.exitsNearEdge(id, t.around[id])
	}
	return t.legal[t.around[id]]
}

// ordinaryExits is exits without the steps whose cost an edge has replaced.
func (t *terrain) ordinaryExits(id int32) directions {
	exits := t.exits(id)
	for _, a := range t.edgesFrom(id) {
		if d := directionOf(t.point(a.to).Sub(t.point(id))); d != anyDirection {
			exits &^= d.bit()
		}
	}
	if t.edges != nil {
		exits &^= t.edges.cells[id].tolled
	}
	return exits
}

// exitsNearEdge is exits for a cell that may have fences about it.
func (t *terrain) exitsNearEdge(id int32, around directions) directions {
	allowed := t.legal[around] &^ (t.edges.cells[id].fenced | t.edges.cells[id].grazing)
	for rest := allowed & diagonals; rest != 0 && !t.moves.hex(); rest &= rest - 1 {
		d := firstOf(rest)
		if a, b := d.sides(); !t.clearsFences(id, a, b, a.in(around), b.in(around)) {
			allowed &^= d.bit()
		}
	}
	return allowed
}

// clearsFences reports whether fences let a diagonal by. It has two ways round
// its corner: a then b, and b then a. It may cut the end of a fence on one of
// them only if it may cut corners, and the other is plain open ground.
func (t *terrain) clearsFences(id int32, a, b direction, openA, openB bool) bool {
	return !t.fenceAtCorner(id, a, b) || t.cutsCorner(id, a, b, openA, openB)
}

func (t *terrain) cutsCorner(id int32, a, b direction, openA, openB bool) bool {
	plain := func(first, second direction) bool {
		side := id + t.offsets[first]
		return t.edgeCost(id, side) == unset && t.edgeCost(side, side+t.offsets[second]) == unset
	}
	return t.moves.passes(true, false) && (openA && plain(a, b) || openB && plain(b, a))
}

// waysRound returns the two steps of each way round the corner of a diagonal.
func (t *terrain) waysRound(id int32, d direction) [2][2][2]int32 {
	a, b := d.sides()
	sideA, sideB, far := id+t.offsets[a], id+t.offsets[b], id+t.offsets[d]
	return [2][2][2]int32{{{id, sideA}, {sideA, far}}, {{id, sideB}, {sideB, far}}}
}

// findTolled returns the diagonals that have an open edge on a way round. A body
// pays through edges of its own instead.
func (t *terrain) findTolled(id int32) (tolled directions) {
	if t.forBody || t.moves == Four || t.moves.hex() {
		return 0
	}
	for d := direction(4); d < 8; d++ {
		for _, way := range t.waysRound(id, d) {
			for _, step := range way {
				if cost := t.edgeCost(step[0], step[1]); cost != unset && cost < infinity {
					tolled |= d.bit()
				}
			}
		}
	}
	return tolled
}

// toll returns what the dearer way round a diagonal's corner costs beyond the
// ordinary. That goes by the bare grid, so that no rule can lower it.
func (t *terrain) toll(id int32, d direction) (toll float64) {
	if !d.in(t.edges.cells[id].tolled) {
		return 0
	}
	for _, way := range t.waysRound(id, d) {
		excess := 0.0
		for _, step := range way {
			set, ordinary := t.edgeCost(step[0], step[1]), t.bare.costs[step[1]]
			if ordinary == infinity { // the diagonal squeezes by a wall
				ordinary = t.bare.costs[id+t.offsets[d]]
			}
			if set > ordinary && set < infinity {
				excess += set - ordinary
			}
		}
		toll = max(toll, min(excess, math.MaxFloat64))
	}
	return toll
}

// withToll returns the cost of a diagonal on the bare grid, with its toll.
func (t *terrain) withToll(id int32, d direction) float64 {
	return min(t.stepCost(d, t.bare.costs[id+t.offsets[d]])+t.toll(id, d), math.MaxFloat64)
}

func (t *terrain) fenceAtCorner(id int32, a, b direction) bool {
	cells := t.edges.cells
	return cells[id].fenced&(a.bit()|b.bit())|cells[id+t.offsets[a]].fenced&b.bit()|cells[id+t.offsets[b]].fenced&a.bit() != 0
}

// links returns the neighbours that a cell is joined to, one way or the other.
func (t *terrain) links(id int32) directions {
	links := t.around[id] & t.joining
	if t.nearEdge(id) {
		for rest := links &^ t.exits(id); rest != 0; rest &= rest - 1 {
			if d := firstOf(rest); !d.turn(2).in(t.exits(id + t.offsets[d])) {
				links &^= d.bit()
			}
		}
	}
	return links
}

// appendSteps appends the steps from a cell or, if backward, those into it.
func (t *terrain) appendSteps(dst []arc, id int32, backward bool) []arc {
	if t.nearEdge(id) {
		return t.appendStepsOver(dst, func(id int32) float64 { return t.costs[id] }, id, t.around[id], 0, backward)
	}
	for rest := t.legal[t.around[id]]; rest != 0; rest &= rest - 1 {
		d := firstOf(rest)
		entered := id
		if !backward {
			entered += t.offsets[d]
		}
		dst = append(dst, t.step(id, d, t.costs[entered]))
	}
	return dst
}

func (t *terrain) step(id int32, d direction, entered float64) arc {
	cost := t.stepCost(d, entered)
	if cost == infinity {
		cost = math.MaxFloat64 // too dear to hold, but not closed
	}
	return arc{cost, id + t.offsets[d], int32(d)}
}

// stillOpen returns the neighbours that are open under a view's costs too. On
// Four it leaves the corners out, so as not to ask about them.
func (t *terrain) stillOpen(id int32, cost func(id int32) float64) directions {
	around := t.around[id]
	if t.moves == Four {
		around &= straights
	}
	for rest := around; rest != 0; rest &= rest - 1 {
		if d := firstOf(rest); cost(id+t.offsets[d]) == infinity {
			around &^= d.bit()
		}
	}
	return around
}

// appendStepsOver is appendSteps for any open cell, under any costs, which may
// make more steps graze a wall.
func (t *terrain) appendStepsOver(dst []arc, cost func(id int32) float64, id int32, around, grazing directions, backward bool) []arc {
	unwalled := t.legal[around] &^ (grazing | t.grazing(id))
	nearEdge := t.nearEdge(id) && cost(id) != infinity
	var set []arc
	if nearEdge {
		set = t.edges.at(id, backward)
	}
	for rest := unwalled; rest != 0; rest &= rest - 1 {
		d := firstOf(rest)
		other := id + t.offsets[d]
		from, to, heading := id, other, d
		a, b := d.sides()
		openA, openB := a.in(around), b.in(around)
		if backward {
			from, to, heading = other, id, d.turn(2)
			a, b = heading.sides()
			openA, openB = openB, openA
		}
		step := t.step(id, d, cost(to))
		if nearEdge {
			marks := t.edges.cells[from]
			if heading.in(marks.fenced) || d >= 4 && !t.moves.hex() && !t.clearsFences(from, a, b, openA, openB) ||
				slices.ContainsFunc(set, func(edge arc) bool { return edge.to == other }) {
				continue
			}
			if heading.in(marks.tolled) {
				step.tag = int32(byEdge)
				if !t.cutsCorner(from, a, b, openA, openB) {
					step.cost = max(step.cost, t.withToll(from, heading))
				}
			}
		}
		dst = append(dst, step)
	}
	for _, a := range set {
		if a.cost == infinity || cost(a.to) == infinity {
			continue
		}
		// No edge takes a body past a wall that stops it otherwise.
		if d := t.stepBetween(t.point(id), t.point(a.to)); t.forBody && d != anyDirection && !d.in(unwalled) {
			continue
		}
		if entered := a.to; a.tag >= partlyByEdge {
			if backward {
				entered = id
			}
			a.cost, a.tag = max(a.cost, t.step(id, direction(a.tag-partlyByEdge), cost(entered)).cost), int32(byEdge)
		}
		dst = append(dst, a)
	}
	return dst
}

// appendStepsWithoutTolls is appendSteps with no diagonal charged for the steps
// beside it. A toll falls as a cell gets dearer, but none of these costs does.
func (t *terrain) appendStepsWithoutTolls(dst []arc, id int32, backward bool) []arc {
	first := len(dst)
	dst = t.appendSteps(dst, id, backward)
	for i := first; i < len(dst) && t.nearEdge(id); i++ {
		from, to := id, dst[i].to
		if backward {
			from, to = to, from
		}
		if direction(dst[i].tag) == byEdge && t.edgeCost(from, to) == unset {
			dst[i].cost = t.step(from, t.stepBetween(t.point(from), t.point(to)), t.costs[to]).cost
		}
	}
	return dst
}

// evenAround reports whether a cell and its open neighbours all cost the same.
func (t *terrain) evenAround(costs []float64, id int32, around directions) bool {
	above, level, below := costs[id-t.stride-1:][:3], costs[id-1:][:3], costs[id+t.stride-1:][:3]
	other := func(cost float64) int { return oneIf(orderedBits(cost) != orderedBits(level[1])) }
	return around&directions(other(level[2])|other(below[1])<<1|other(level[0])<<2|other(above[1])<<3|
		other(below[2])<<4|other(below[0])<<5|other(above[0])<<6|other(above[2])<<7) == 0
}

// SetEdge makes the step from one cell to another cost exactly this much, in
// that direction only. Both cells must be open for it to be used.
//
// Between neighbours it replaces the ordinary step: +Inf both ways is a fence,
// +Inf one way a ledge, and a finite cost a door or a climb. A diagonal that is
// not itself set never passes through a closed step, and pays the excess of a dear
// one wherever a closed one would stop it. Between other cells it adds a portal,
// stairs or a jump.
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
	a, b, d := t.id(from), t.id(to), t.stepBetween(from, to)
	if a == b || d == anyDirection && cost == infinity {
		cost = unset // it could be on no path
	}
	if cost != t.edgeCost(a, b) {
		t.setEdge(a, arc{cost, b, int32(byEdge)})
	}
	return nil
}

// edgeSet holds the edges that SetEdge made.
type edgeSet struct {
	out, in map[int32][]arc // each list in order of the far end
	cells   []edgeMarks
}

// edgeMarks spare most cells a look in the maps.
type edgeMarks struct {
	fenced  directions // the steps to neighbours that are closed
	grazing directions // those on which a disc would overlap a wall
	tolled  directions // the diagonals that have an open edge on a way round their corner
	flags   uint8
}

const (
	hasOut     = 1 << iota // any edge leaves the cell
	hasIn                  // any edge ends at it
	hasOpenOut             // one that is not closed does
	hasOpenIn
	nearEnd // the cell or a neighbour is the end of an edge, or has a grazing step
)

func (t *terrain) hasEdges() bool { return t.edges != nil && len(t.edges.out) > 0 }

func (t *terrain) nearEdge(id int32) bool {
	return t.edges != nil && t.edges.cells[id].flags&nearEnd != 0
}

// hasOpenEdge reports whether an edge may set the cost of some step from a cell.
func (t *terrain) hasOpenEdge(id int32) bool {
	return t.edges != nil && (t.edges.cells[id].flags&hasOpenOut != 0 || t.edges.cells[id].tolled != 0)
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

// edgeCost returns the cost set for a step, or unset.
func (t *terrain) edgeCost(from, to int32) float64 {
	for _, a := range t.edgesFrom(from) {
		if a.to == to {
			return a.cost
		}
	}
	return unset
}

// setEdge sets or unsets an edge.
func (t *terrain) setEdge(from int32, a arc) {
	to, cost := a.to, a.cost
	t.record(from, to, t.edgeCost(from, to))
	e := t.needEdges()
	e.file(e.out, from, a, hasOut, hasOpenOut)
	e.file(e.in, to, arc{cost, from, a.tag}, hasIn, hasOpenIn)
	if d := t.stepBetween(t.point(from), t.point(to)); d != anyDirection {
		if e.cells[from].fenced &^= d.bit(); cost == infinity {
			e.cells[from].fenced |= d.bit()
		}
	}
	t.markAround(from)
	t.markAround(to)
}

// setGrazing closes some steps from a cell to a disc, and opens the others.
func (t *terrain) setGrazing(id int32, grazing directions) {
	if grazing == t.grazing(id) {
		return
	}
	t.record(id, id+t.offsets[firstOf(grazing^t.grazing(id))], unset)
	t.needEdges().cells[id].grazing = grazing
	t.markAround(id)
}

func (t *terrain) grazing(id int32) directions {
	if t.edges == nil {
		return 0
	}
	return t.edges.cells[id].grazing
}

func (t *terrain) needEdges() *edgeSet {
	if t.edges == nil {
		t.edges = &edgeSet{out: map[int32][]arc{}, in: map[int32][]arc{}, cells: make([]edgeMarks, len(t.costs))}
	}
	return t.edges
}

// markAround renews the marks that a cell's edges leave on it and its neighbours.
func (t *terrain) markAround(centre int32) {
	cells := t.edges.cells
	irregular := func(id int32) bool { return cells[id].flags&(hasOut|hasIn) != 0 || cells[id].grazing != 0 }
	eachCell(cellRect(t.point(centre)).Inset(-1).Intersect(t.bounds()), func(p Point) {
		id := t.id(p)
		near := irregular(centre) || irregular(id) || slices.ContainsFunc(t.offsets[:], func(offset int32) bool { return irregular(id + offset) })
		cells[id].flags = cells[id].flags&^nearEnd | uint8(nearEnd*oneIf(near))
		cells[id].tolled = t.findTolled(id)
	})
}

// file updates the list at one end of an edge, and that cell's flags.
func (e *edgeSet) file(lists map[int32][]arc, id int32, edge arc, some, someOpen uint8) {
	far := edge.to
	list := slices.DeleteFunc(slices.Clone(lists[id]), func(a arc) bool { return a.to == far }) // clones share lists
	if edge.cost != unset {
		at, _ := slices.BinarySearchFunc(list, far, func(a arc, far int32) int { return int(a.to - far) })
		list = slices.Insert(list, at, edge)
	}
	flags := &e.cells[id].flags
	if *flags &^= some | someOpen; len(list) == 0 {
		delete(lists, id)
		return
	}
	lists[id], *flags = list, *flags|some
	if slices.ContainsFunc(list, func(a arc) bool { return a.cost < infinity }) {
		*flags |= someOpen
	}
}

func (e *edgeSet) clone() *edgeSet {
	if e == nil {
		return nil
	}
	return &edgeSet{out: maps.Clone(e.out), in: maps.Clone(e.in), cells: slices.Clone(e.cells)}
}

// portalTable holds the edges that undercut the grid's metric, grouped if they are many.
type portalTable struct {
	lazy
	terrain *terrain
	scale   float64 // of the metric
	groups  []portal
	built   bool
}

func (t *terrain) portalGroups() []portal {
	if !t.hasEdges() {
		return nil
	}
	_ = t.portals.need(checkpoint{}, t.log, &t.portals) // which cannot fail
	return t.portals.groups
}

func (p *portalTable) restart() { p.built = false }

func (p *portalTable) follow(edits []edit) bool {
	t := p.terrain
	return p.scale == t.scale(t.moves.metric()) && !slices.ContainsFunc(edits, func(e edit) bool {
		return e.node != e.detail && (p.undercuts(e.node, e.detail, e.old) || p.undercuts(e.node, e.detail, t.edgeCost(e.node, e.detail)))
	})
}

// undercuts reports whether an edge of this cost is cheaper than the metric says.
func (p *portalTable) undercuts(from, to int32, cost float64) bool {
	t := p.terrain
	return cost != unset && cost < p.scale*t.moves.metric().between(t.positionOf(t.point(from)), t.positionOf(t.point(to)))
}

func (p *portalTable) advance() (bool, error) {
	if p.built {
		return true, nil
	}
	t := p.terrain
	p.scale = t.scale(t.moves.metric())
	p.groups = nil
	p.built = true
	var all []portal
	for _, from := range slices.Sorted(maps.Keys(t.edges.out)) {
		for _, a := range t.edges.out[from] {
			if p.undercuts(from, a.to, a.cost) {
				entry, exit := t.positionOf(t.point(from)), t.positionOf(t.point(a.to))
				all = append(all, portal{boxAt(entry), boxAt(exit), a.cost})
			}
		}
	}
	for _, members := range cluster(all) {
		group := members[0]
		for _, s := range members[1:] {
			group = portal{group.entry.join(s.entry.low), group.exit.join(s.exit.low), min(group.cost, s.cost)}
		}
		p.groups = append(p.groups, group)
	}
	return true, nil
}

// A shortcut stands for some edges that cost less than the distance they span.
type portal struct {
	entry, exit box
	cost        float64
}

// mostShortcuts bounds the work that portals add to a search.
const mostPortalGroups = 32

// cluster reorders single edges into groups that are few enough. It keeps halving
// the group that is widest along any axis of either end.
func cluster(items []portal) (dst [][]portal) {
	if len(items) <= mostPortalGroups {
		for i := range items {
			dst = append(dst, items[i:i+1])
		}
		return dst
	}
	type cut struct {
		axis          int
		width, middle float64
	}
	axes := func(s portal) [4]float64 {
		return [4]float64{s.entry.low.x, s.entry.low.y, s.exit.low.x, s.exit.low.y}
	}
	widest := func(group []portal) (c cut) {
		low := axes(group[0])
		high := low
		for _, item := range group {
			for axis, x := range axes(item) {
				if x < low[axis] {
					low[axis] = x
				} else if x > high[axis] {
					high[axis] = x
				}
			}
		}
		for axis := range low {
			if width := high[axis] - low[axis]; width > c.width {
				c = cut{axis, width, low[axis] + float64(width/2)}
			}
		}
		return c
	}
	dst, cuts := append(dst, items), []cut{widest(items)}
	for len(dst) < mostPortalGroups {
		i := 0
		for j := range cuts {
			if cuts[j].width > cuts[i].width {
				i = j
			}
		}
		group, below := dst[i], 0
		for j, item := range group {
			if axes(item)[cuts[i].axis] < cuts[i].middle {
				group[j], group[below] = group[below], item
				below++
			}
		}
		if below == 0 || below == len(group) {
			break
		}
		dst[i], cuts[i] = group[:below], widest(group[:below])
		dst, cuts = append(dst, group[below:]), append(cuts, widest(group[below:]))
	}
	return dst
}

// straddles reports whether a fence runs through the body at p, where it fits.
func (b *body) straddles(t *terrain, p Point) bool {
	if !t.hasEdges() {
		return false
	}
	for cell := range b.cells(t, p) {
		if t.fencedFrom(cell, func(other Point) bool { return b.covers(t, p, other) }) {
			return true
		}
	}
	return false
}

// grazing returns those of some steps from p on which a disc would overlap a
// closed cell, the edge of the grid or the end of a fence.
func (b *body) grazing(t *terrain, p Point, among directions, isOpen func(Point) bool) (grazing directions) {
	for ; among != 0 && b.swept != nil; among &= among - 1 {
		d := firstOf(among)
		for _, offset := range b.swept[t.moves.shift(p)][d] {
			if cell := p.Add(offset); !cell.In(t.bounds()) || !isOpen(cell) || b.sweepsFence(t, p, d, cell) {
				grazing |= d.bit()
				break
			}
		}
	}
	return grazing
}

// sweepsFence reports whether a fence parts a hexagon from another that a step
// overlaps. On squares, edgesFrom sees to the ends of fences.
func (b *body) sweepsFence(t *terrain, p Point, d direction, cell Point) bool {
	return t.moves.hex() && t.hasEdges() && t.fencedFrom(cell, func(other Point) bool {
		return b.covers(t, p, other) || b.covers(t, p.Add(steps[d]), other) || slices.Contains(b.swept[t.moves.shift(p)][d], other.Sub(p))
	})
}

// fencedFrom reports whether a fence parts a cell from a neighbour that is among some.
func (t *terrain) fencedFrom(cell Point, among func(Point) bool) bool {
	for rest := t.edges.cells[t.id(cell)].fenced; rest != 0; rest &= rest - 1 {
		d := firstOf(rest)
		if other := cell.Add(steps[d]); (d < 4 || t.moves.hex()) && d.turn(2).in(t.edges.cells[t.id(other)].fenced) && among(other) {
			return true
		}
	}
	return false
}

// partlyByEdge, plus a direction, tags an edge that only some of a body's cells
// take. The others pay for the ground, so the step costs no less than an ordinary one.
const partlyByEdge = 16

// edgesFrom returns the edges that the body has at p, where it fits. A step is
// closed if it is for any cell of the body, and a portal goes by its position.
func (b *body) edgesFrom(t *terrain, p Point, cellCost func(Point) (float64, error)) (edges []arc) {
	for _, a := range t.edgesFrom(t.id(p)) {
		if t.stepBetween(p, t.point(a.to)) == anyDirection {
			edges = append(edges, a)
		}
	}
	var set [8]struct {
		dearest float64
		count   int
	}
	paying := 0
	for cell := range b.cells(t, p) {
		pays := b.size > 1 || cell == p
		if pays {
			paying++
		}
		for _, a := range t.edgesFrom(t.id(cell)) {
			if to := t.point(a.to); t.stepBetween(cell, to) != anyDirection && (pays || a.cost == infinity) {
				step := &set[directionOf(t.moves.translate(p, cell, to).Sub(p))]
				step.dearest, step.count = max(step.dearest, a.cost), step.count+1
			}
		}
		// A body does not cut even the end of a fence.
		for d := direction(4); d < 8 && t.nearEdge(t.id(cell)) && t.moves != Four && !t.moves.hex(); d++ {
			if a, b := d.sides(); t.fenceAtCorner(t.id(cell), a, b) && (!pays || t.edgeCost(t.id(cell), t.id(cell)+t.offsets[d]) == unset) {
				set[d].dearest, set[d].count = infinity, set[d].count+1
			} else if id := t.id(cell); pays && t.toll(id, d) > 0 && t.edgeCost(id, id+t.offsets[d]) == unset {
				set[d].dearest = max(set[d].dearest, t.withToll(id, d))
			}
		}
	}
	for d, step := range set {
		if to := p.Add(steps[d]); (step.count > 0 || step.dearest > 0) && to.In(t.bounds()) {
			edge := arc{step.dearest, t.id(to), int32(byEdge)}
			if entered, _ := b.cost(t, to, cellCost); step.count < paying && entered < infinity {
				edge.cost, edge.tag = max(edge.cost, t.stepCost(direction(d), entered)), partlyByEdge+int32(d)
			}
			edges = append(edges, edge)
		}
	}
	return edges
}

// appendSteps appends the steps from a cell. A bad rule shows as a cost of NaN.
func (v *view) appendSteps(dst []arc, from Point) []arc {
	t, fault := v.settled(checkpoint{})
	id := t.id(from)
	if fault == nil && !v.dynamic() {
		return t.appendSteps(dst, id, false)
	}
	if fault != nil {
		t = v.base // in the layers, a cell at fault is a wall
	}
	var known [9]arc
	asked := known[:0]
	cost := func(id int32) float64 {
		for _, a := range asked {
			if a.to == id {
				return a.cost
			}
		}
		cost, _ := v.cost(t.point(id))
		asked = append(asked, arc{cost: cost, to: id})
		return cost
	}
	if cost(id) == infinity {
		return dst
	}
	return v.appendDynamicSteps(dst, t, id, cost, v.cellCost, false)
}

// appendDynamicSteps appends the steps from or into an open position of t, given
// what the rules now make of each position and of each cell.
func (v *view) appendDynamicSteps(dst []arc, t *terrain, id int32, cost func(id int32) float64, cellCost func(Point) (float64, error), backward bool) []arc {
	around := t.stillOpen(id, cost)
	grazing := v.grazing(t.point(id), t.legal[around], cellCost)
	return t.appendStepsOver(dst, cost, id, around, grazing, backward)
}

// sweeps reports whether the unit overlaps cells during a step that it does not at either end.
func (v *view) sweeps() bool { return v.shape.radius > 0 && v.top().body.swept != nil }

// grazing returns those of some steps on which a disc would overlap a cell that the rules close.
func (v *view) grazing(from Point, among directions, cellCost func(Point) (float64, error)) directions {
	if !v.sweeps() {
		return 0
	}
	return v.top().body.grazing(v.base, from, among, func(p Point) bool {
		cost, _ := cellCost(p)
		return cost < infinity
	})
}
