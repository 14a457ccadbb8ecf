package astar

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"sync/atomic"
)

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
	old := t.edgeCost(a, b)
	if old == cost {
		return nil
	}
	t.journal.note(t.log, a)
	t.log.note(func(w *watcher) {
		w.changeBy(price{a, b}, old, cost, func(cost, original float64) bool {
			switch {
			case cost == unset || original != unset:
				return cost < original
			case d == anyDirection || d >= 4 && !t.moves.hex():
				return cost < infinity // there may have been no step here
			}
			return cost < t.stepCost(d, w.originalOf(price{b, b}, t.costs[b]))
		})
	})
	t.setEdge(a, arc{cost, b, int32(byEdge)})
	return nil
}

// edgeSet holds the edges that SetEdge made.
type edgeSet struct {
	out, in map[int32][]arc // each list in order of the far end
	cells   []edgeMarks
	cheap   atomic.Pointer[portalSet]

	// Only setEdge names this, so a program with no edges does not link it.
	findCheap func(*terrain) *portalSet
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

// setEdge sets or unsets an edge, and repairs what depends on it.
func (t *terrain) setEdge(from int32, a arc) {
	to, cost := a.to, a.cost
	e := t.needEdges()
	e.cheap.Store(nil)
	e.file(e.out, from, a, hasOut, hasOpenOut)
	e.file(e.in, to, arc{cost, from, a.tag}, hasIn, hasOpenIn)
	if d := t.stepBetween(t.point(from), t.point(to)); d != anyDirection {
		if e.cells[from].fenced &^= d.bit(); cost == infinity {
			e.cells[from].fenced |= d.bit()
		}
	}
	t.markAround(from)
	t.markAround(to)
	t.repairRegionsAround(from)
	t.repairJumps(cellRect(t.point(from)))
	t.repairJumps(cellRect(t.point(to)))
}

// setGrazing closes some steps from a cell to a disc, and opens the others.
func (t *terrain) setGrazing(id int32, grazing directions) {
	if grazing == t.grazing(id) {
		return
	}
	t.needEdges().cells[id].grazing = grazing
	t.markAround(id)
	t.repairRegionsAround(id)
	t.repairJumps(cellRect(t.point(id)))
}

func (t *terrain) grazing(id int32) directions {
	if t.edges == nil {
		return 0
	}
	return t.edges.cells[id].grazing
}

func (t *terrain) needEdges() *edgeSet {
	if t.edges == nil {
		t.edges = &edgeSet{out: map[int32][]arc{}, in: map[int32][]arc{}, cells: make([]edgeMarks, len(t.costs)), findCheap: (*terrain).findPortals}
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
	return &edgeSet{out: maps.Clone(e.out), in: maps.Clone(e.in), cells: slices.Clone(e.cells), findCheap: e.findCheap}
}

// shortcutSet is the edges that undercut the grid's metric at a given scale.
type portalSet struct {
	scale  float64
	groups []portal
}

// shortcuts returns those edges, grouped if they are many.
func (t *terrain) portals() []portal {
	if t.edges == nil {
		return nil
	}
	set := t.edges.cheap.Load()
	if set == nil || set.scale != t.scale(t.moves.metric()) {
		set = t.edges.findCheap(t)
		t.edges.cheap.Store(set) // searches that race here store equal sets
	}
	return set.groups
}

func (t *terrain) findPortals() *portalSet {
	metric := t.moves.metric()
	set := &portalSet{scale: t.scale(metric)}
	var all []portal
	for _, from := range slices.Sorted(maps.Keys(t.edges.out)) {
		for _, a := range t.edges.out[from] {
			if entry, exit := t.positionOf(t.point(from)), t.positionOf(t.point(a.to)); a.cost < set.scale*metric.between(entry, exit) {
				all = append(all, portal{boxAt(entry), boxAt(exit), a.cost})
			}
		}
	}
	for _, members := range cluster(all) {
		group := members[0]
		for _, s := range members[1:] {
			group = portal{group.entry.join(s.entry.low), group.exit.join(s.exit.low), min(group.cost, s.cost)}
		}
		set.groups = append(set.groups, group)
	}
	return set
}
