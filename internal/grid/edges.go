package grid

import (
	"cmp"
	"image"
	"maps"
	"math"
	"slices"

	"github.com/astar/astar/internal/graph"
	"github.com/astar/astar/internal/num"
)

// This file sets and stores edges. One that costs +Inf is a fence.

// SetEdge takes a cost that has been checked.
func (g *Grid) SetEdge(from, to image.Point, cost float64) error {
	return g.editEdge(from, to, math.Abs(cost)) // not -0
}

func (g *Grid) ClearEdge(from, to image.Point) error { return g.editEdge(from, to, Unset) }

// Unset is the cost of an edge that has not been set.
const Unset = -1

func (g *Grid) editEdge(from, to image.Point, cost float64) error {
	if err := cmp.Or(g.CheckBounds(from, "cell"), g.CheckBounds(to, "cell")); err != nil {
		return err
	}
	t := g.Terrain()
	closedPortal := cost == num.Inf && !t.Adjacent(from, to)
	if from == to || closedPortal {
		cost = Unset // it could be on no path
	}
	a, b := t.ID(from), t.ID(to)
	if cost != t.EdgeCost(a, b) {
		t.setEdge(a, graph.Arc{Cost: cost, To: b, Tag: int32(ByEdge)})
	}
	return nil
}

// An edgeSet holds the edges that SetEdge made.
type edgeSet struct {
	cells    []edgeMarks
	ends     []edgeLists       // for the cells that have edges, in no order; the first is blank
	openEnds int               // the cells that an open edge leaves
	bridges  map[cellPair]bool // the open edges that may lead from one region to another
}

// edgeLists are the edges at one cell. Each list is sorted by the other end.
type edgeLists struct {
	out, in         []graph.Arc
	outward, inward Directions // the neighbours that are among those ends
	cell            int32
}

// towards returns the edges from the cell or, if backward, into it; and the neighbours among their ends.
func (l *edgeLists) towards(backward bool) ([]graph.Arc, Directions) {
	if backward {
		return l.in, l.inward
	}
	return l.out, l.outward
}

func (e *edgeSet) listsAt(id int32) *edgeLists { return &e.ends[e.cells[id].lists] }

// edgeMarks sum up the edges about a cell, so that most cells need no look at the lists.
type edgeMarks struct {
	fenced  Directions // the steps to neighbours that an edge closes
	grazing Directions // the steps on which a disc would overlap a wall
	tolled  Directions // the diagonals that have an open edge on a way round
	flags   uint8
	lists   int32 // the cell's index in ends
}

// The flags of edgeMarks.
const (
	hasOut     = 1 << iota // an edge leaves the cell
	hasIn                  // an edge ends at it
	hasOpenOut             // an edge of finite cost leaves it
	hasOpenIn              // an edge of finite cost ends at it
	irregular              // the move rule may not be all there is to the steps from it, or into it
	nearEnd                // it or a neighbour is the end of an edge, or has a grazing step
)

func (t *Terrain) HasEdges() bool { return t.edges != nil && len(t.edges.ends) > 1 }

// IsIrregular reports whether the move rule may not be all there is to the steps at a cell.
func (t *Terrain) IsIrregular(id int32) bool {
	return t.edges != nil && t.edges.cells[id].flags&irregular != 0
}

// NearEdge reports whether that may be so of a cell or a neighbour.
func (t *Terrain) NearEdge(id int32) bool {
	return t.edges != nil && t.edges.cells[id].flags&nearEnd != 0
}

// IsEndOfEdge reports whether an edge, open or closed, leaves a cell or ends at it.
func (t *Terrain) IsEndOfEdge(id int32) bool {
	return t.edges != nil && t.edges.cells[id].flags&(hasOut|hasIn) != 0
}

// HasOpenEdge reports whether an edge may set the cost of some step from a cell.
func (t *Terrain) HasOpenEdge(id int32) bool {
	return t.edges != nil && (t.edges.cells[id].flags&hasOpenOut != 0 || t.edges.cells[id].tolled != 0)
}

// grazing returns the steps from a cell on which a disc would overlap a wall.
func (t *Terrain) grazing(id int32) Directions {
	if t.edges == nil {
		return 0
	}
	return t.edges.cells[id].grazing
}

// at returns the edges from a cell or, if backward, into it; or nil if none is open.
func (e *edgeSet) at(id int32, backward bool) []graph.Arc {
	switch flags := e.cells[id].flags; {
	case backward && flags&hasOpenIn != 0:
		return e.listsAt(id).in
	case !backward && flags&hasOpenOut != 0:
		return e.listsAt(id).out
	}
	return nil
}

// OpenEdgesInto returns the edges into a cell, unless all are closed.
func (t *Terrain) OpenEdgesInto(id int32) []graph.Arc {
	if t.edges == nil {
		return nil
	}
	return t.edges.at(id, true)
}

// edgesFrom returns the edges from a cell, closed ones too.
func (t *Terrain) edgesFrom(id int32) []graph.Arc {
	if t.edges == nil || t.edges.cells[id].flags&hasOut == 0 {
		return nil
	}
	return t.edges.listsAt(id).out
}

// cellsWithEdges returns the cells that an edge leaves, in order.
func (e *edgeSet) cellsWithEdges() (cells []int32) {
	for _, lists := range e.ends {
		if len(lists.out) > 0 {
			cells = append(cells, lists.cell)
		}
	}
	slices.Sort(cells)
	return cells
}

// findEdge returns where the edge to a cell is in a sorted list, or belongs.
func findEdge(edges []graph.Arc, to int32) (at int, found bool) {
	return slices.BinarySearchFunc(edges, to, func(a graph.Arc, to int32) int { return int(a.To - to) })
}

func hasEdgeTo(edges []graph.Arc, to int32) bool {
	_, found := findEdge(edges, to)
	return found
}

// EdgeCost returns the cost set for a step, or unset.
func (t *Terrain) EdgeCost(from, to int32) float64 {
	edges := t.edgesFrom(from)
	if at, found := findEdge(edges, to); found {
		return edges[at].Cost
	}
	return Unset
}

// setEdge sets an edge, or removes it if its cost is unset.
func (t *Terrain) setEdge(from int32, edge graph.Arc) {
	to := edge.To
	t.record(from, to, t.EdgeCost(from, to))
	e := t.needEdges()
	e.needLists(from)
	e.needLists(to)
	tail, head := e.listsAt(from), e.listsAt(to)
	e.openEnds -= num.OneIf(e.cells[from].flags&hasOpenOut != 0)
	tail.out = e.updateList(tail.out, from, edge, hasOut, hasOpenOut)
	e.openEnds += num.OneIf(e.cells[from].flags&hasOpenOut != 0)
	head.in = e.updateList(head.in, to, graph.Arc{Cost: edge.Cost, To: from, Tag: edge.Tag}, hasIn, hasOpenIn)
	d := t.StepBetween(t.Point(from), t.Point(to))
	if d != AnyDirection {
		tail.outward &^= d.Bit()
		head.inward &^= d.Opposite().Bit()
		if edge.Cost != Unset {
			tail.outward |= d.Bit()
			head.inward |= d.Opposite().Bit()
		}
		e.cells[from].fenced &^= d.Bit()
		if edge.Cost == num.Inf {
			e.cells[from].fenced |= d.Bit()
		}
	}
	e.dropIfEmpty(from)
	e.dropIfEmpty(to)
	delete(e.bridges, cellPair{from, to})
	throughASide := d != AnyDirection && !t.Moves.CrossesCorner(d)
	if edge.Cost != Unset && edge.Cost < num.Inf && !throughASide {
		e.bridges[cellPair{from, to}] = true
	}
	t.markAround(from)
	t.markAround(to)
}

// setGrazing closes some steps from a cell to a disc, and opens the others.
func (t *Terrain) setGrazing(id int32, grazing Directions) {
	changed := grazing ^ t.grazing(id)
	if changed == 0 {
		return
	}
	t.record(id, id+t.Offsets[FirstOf(changed)], Unset)
	t.needEdges().cells[id].grazing = grazing
	t.markAround(id)
}

func (t *Terrain) needEdges() *edgeSet {
	if t.edges == nil {
		t.edges = &edgeSet{
			ends:    make([]edgeLists, 1),
			cells:   make([]edgeMarks, len(t.Costs)),
			bridges: map[cellPair]bool{},
		}
	}
	return t.edges
}

func (e *edgeSet) needLists(id int32) {
	if e.cells[id].lists == 0 {
		e.cells[id].lists = int32(len(e.ends))
		e.ends = append(e.ends, edgeLists{cell: id})
	}
}

// dropIfEmpty gives the room of a cell that has no edges left to the last in the list.
func (e *edgeSet) dropIfEmpty(id int32) {
	at := e.cells[id].lists
	if len(e.ends[at].out)+len(e.ends[at].in) > 0 {
		return
	}
	last := len(e.ends) - 1
	e.ends[at] = e.ends[last]
	e.cells[e.ends[at].cell].lists = at
	e.cells[id].lists = 0
	e.ends = slices.Delete(e.ends, last, last+1)
}

// updateList sets or removes an edge in the list at one of its ends, and renews
// that cell's two flags for the list.
func (e *edgeSet) updateList(list []graph.Arc, id int32, edge graph.Arc, hasAny, hasOpen uint8) []graph.Arc {
	switch at, found := findEdge(list, edge.To); {
	case found && edge.Cost == Unset:
		list = slices.Delete(list, at, at+1)
	case found:
		list[at] = edge
	case edge.Cost != Unset:
		list = slices.Insert(list, at, edge)
	}

	marks := &e.cells[id]
	marks.flags &^= hasAny | hasOpen
	if len(list) > 0 {
		marks.flags |= hasAny
	}
	if slices.ContainsFunc(list, func(a graph.Arc) bool { return a.Cost < num.Inf }) {
		marks.flags |= hasOpen
	}
	return list
}

// markAround renews the marks that a cell's edges leave on it and its neighbours.
func (t *Terrain) markAround(centre int32) {
	cells := t.edges.cells
	isEnd := func(id int32) bool { return t.IsEndOfEdge(id) || cells[id].grazing != 0 }
	isNearEnd := func(id int32) bool {
		return slices.ContainsFunc(t.Window[:], func(offset int32) bool { return isEnd(id + offset) })
	}
	area := CellRect(t.Point(centre)).Inset(-1).Intersect(t.Bounds())
	EachCell(area, func(p image.Point) {
		id := t.ID(p)
		cells[id].flags &^= nearEnd | irregular
		if isEnd(centre) || isNearEnd(id) { // the first test only saves time
			cells[id].flags |= nearEnd
			if isEnd(id) || t.Moves.HasDiagonals() { // which pass by other cells
				cells[id].flags |= irregular
			}
		}
		cells[id].tolled = t.findTolled(id)
	})
}

func (e *edgeSet) clone() *edgeSet {
	if e == nil {
		return nil
	}
	clone := &edgeSet{cells: slices.Clone(e.cells), ends: slices.Clone(e.ends), openEnds: e.openEnds, bridges: maps.Clone(e.bridges)}
	for at := range clone.ends {
		lists := &clone.ends[at]
		lists.out = slices.Clone(lists.out)
		lists.in = slices.Clone(lists.in)
	}
	return clone
}

// EachEdge visits the edges in order of their cells.
func (t *Terrain) EachEdge(visit func(from, to image.Point, cost float64)) {
	if t.edges == nil {
		return
	}
	for _, from := range t.edges.cellsWithEdges() {
		for _, a := range t.edgesFrom(from) {
			visit(t.Point(from), t.Point(a.To), a.Cost)
		}
	}
}

// Fenced returns the steps from a cell that an edge closes. There must be edges.
func (t *Terrain) Fenced(id int32) Directions { return t.edges.cells[id].fenced }
