package grid

import (
	"image"
	"slices"

	"github.com/astar/astar/internal/editlog"
	"github.com/astar/astar/internal/graph"
	"github.com/astar/astar/internal/num"
	"github.com/astar/astar/internal/threshold"
)

// A layerBuilder builds a layer and keeps it up to date.
type layerBuilder struct {
	*layer
	laid    int         // how many rows of the terrain are built
	pending EditedAreas // of the base, still to be refreshed
	fits    []edgeFit   // by position of a body; nil until one is near an edge

	// Kept only while there is work to do:
	scan  bodyScan  // of the area in hand; for Fixed rules, only its area is used
	costs []float64 // of some rows
}

// An edgeFit is what is known of how a body lies among the edges at one position.
// It lasts until one of those is edited, so an edit to a cost need not look at them.
type edgeFit uint8

const (
	fitUnknown    edgeFit = iota
	straddling            // a fence runs through the body
	clearOfFences         // none does
	edgesFinal            // and the position has its edges, which no cost bears on
)

func (l *layerBuilder) Restart() {
	l.terrain.startAfresh()
	l.laid = 0
	l.pending = nil
	l.fits = nil
	l.faulty = nil
	l.scan.begin(l.body, l.ground(), l.base.Bounds())
	// Laying rows ignores edges, so treat each edge as an edit to catch up with.
	if l.base.edges != nil {
		for _, id := range l.base.edges.cellsWithEdges() {
			l.pending.Add(l.base.Point(id))
		}
	}
}

// Follow notes the areas edited, unless starting afresh is less work.
func (l *layerBuilder) Follow(edits []editlog.Edit) bool {
	l.pending.AddEdits(l.base, edits)
	work := 0
	for _, edited := range l.pending {
		work += CellCount(l.affectedBy(edited))
		if work > len(l.base.Costs)+threshold.Chunk {
			return false
		}
	}
	l.forgetFits(edits)
	return true
}

// forgetFits clears what is known of the positions that an edited edge bears on.
func (l *layerBuilder) forgetFits(edits []editlog.Edit) {
	if l.fits == nil {
		return
	}
	var ends EditedAreas
	for _, e := range edits {
		if e.Node != e.Detail {
			ends.Add(l.base.Point(e.Node))
			ends.Add(l.base.Point(e.Detail))
		}
	}
	for _, edited := range ends {
		EachCell(l.affectedBy(edited), func(p image.Point) { l.fits[l.base.ID(p)] = fitUnknown })
	}
}

// Advance lays some rows or, once all are laid, refreshes some edited areas.
func (l *layerBuilder) Advance() (bool, error) {
	for work := 0; work < threshold.Chunk; work++ {
		if l.scan.area.Empty() && len(l.pending) == 0 {
			l.scan = bodyScan{}
			l.costs = nil
			return true, nil
		}
		if l.scan.area.Empty() {
			l.scan.begin(l.body, l.ground(), l.affectedBy(l.pending.Pop()))
		}
		band := l.scan.area
		work += l.deriveRows()
		band.Max.Y = l.scan.area.Min.Y
		switch {
		case band.Empty():
		case l.allLaid():
			l.refresh(band)
		default:
			l.lay(band)
		}
	}
	return false, nil
}

func (l *layerBuilder) allLaid() bool { return l.laid == l.terrain.Height }

// deriveRows takes rows off the area in hand for about a chunk, puts their costs in
// l.costs, fences aside, and returns the work done.
func (l *layerBuilder) deriveRows() (work int) {
	scan := &l.scan
	l.costs = l.costs[:0]
	if l.body == nil {
		band := scan.area
		band.Max.Y = min(band.Max.Y, band.Min.Y+1+threshold.Chunk/band.Dx())
		EachCell(band, l.appendRuledCost)
		scan.area.Min.Y = band.Max.Y // only now, as a rule may panic
		return CellCount(band)
	}
	for work < threshold.Chunk && !scan.area.Empty() {
		row, rowWork := scan.nextRow()
		l.costs = append(l.costs, row...)
		work += rowWork
	}
	return work
}

func (l *layerBuilder) appendRuledCost(p image.Point) {
	id := l.base.ID(p)
	cost, err := applyRules(l.rules, p, l.base.Costs[id], "Fixed rule")
	delete(l.faulty, id)
	if err != nil {
		l.markFaulty(id)
		cost = num.Inf
	}
	l.costs = append(l.costs, cost)
}

// lay gives the next rows the costs just derived.
func (l *layerBuilder) lay(band image.Rectangle) {
	for row := range slices.Chunk(l.costs, band.Dx()) {
		l.terrain.layRow(l.laid, row)
		l.laid++
	}
	l.markGrazing(band.Inset(-1))
}

// refresh gives an area the costs just derived, and the edges that go with them.
func (l *layerBuilder) refresh(area image.Rectangle) {
	t := l.terrain
	ground := l.ground()
	var marked []image.Point
	if t.ForBody {
		marked = ground.nearEdgesIn(cellsUnder(area, l.body.extent))
	}
	if marked != nil && l.fits == nil {
		l.fits = make([]edgeFit, len(t.Costs))
	}
	EachCell(area, func(p image.Point) {
		cost := l.costs[IndexInArea(area, p)]
		if marked != nil && cost < num.Inf && l.fitAt(p, marked) == straddling {
			cost = num.Inf
		}
		t.set(t.ID(p), cost)
	})
	switch {
	case l.fits != nil:
		EachCell(area, func(p image.Point) { l.refreshBodyEdges(p, marked) })
	case !t.ForBody && l.base.edges != nil:
		EachCell(area, func(p image.Point) { t.replaceEdges(t.ID(p), ground.edgesFrom(t.ID(p))) })
	}
	l.markGrazing(area.Inset(-1))
}

// fitAt returns what is known of a position where no wall stops the body, having
// first looked for fences if need be. Marked is as for markedCells.
func (l *layerBuilder) fitAt(p image.Point, marked []image.Point) edgeFit {
	fit := &l.fits[l.terrain.ID(p)]
	if *fit == fitUnknown {
		*fit = clearOfFences
		if l.body.straddles(l.ground(), p, marked) {
			*fit = straddling
		}
	}
	return *fit
}

// refreshBodyEdges gives a position its edges. One that is closed has none.
func (l *layerBuilder) refreshBodyEdges(p image.Point, marked []image.Point) {
	t := l.terrain
	id := t.ID(p)
	fit := &l.fits[id]
	switch {
	case marked == nil || !t.IsOpen(id):
		if *fit == edgesFinal {
			*fit = clearOfFences
		}
		t.replaceEdges(id, nil)
	case *fit != edgesFinal:
		edges, followCosts := l.body.edgesFrom(l.ground(), p, marked)
		t.replaceEdges(id, edges)
		if !followCosts {
			*fit = edgesFinal
		}
	}
}

// nearEdgesIn returns the cells of an area that have an edge about them.
func (t *Terrain) nearEdgesIn(area image.Rectangle) (cells []image.Point) {
	if !t.HasEdges() {
		return nil
	}
	area = area.Intersect(t.Bounds())
	for y := area.Min.Y; y < area.Max.Y; y++ {
		first := image.Pt(area.Min.X, y)
		for i, marks := range t.edges.cells[t.ID(first):][:area.Dx()] {
			if marks.flags&nearEnd != 0 {
				cells = append(cells, first.Add(image.Pt(i, 0)))
			}
		}
	}
	return cells
}

// replaceEdges gives a cell just these edges, which are sorted, and edits only those that differ.
func (t *Terrain) replaceEdges(id int32, edges []graph.Arc) {
	if slices.Equal(t.edgesFrom(id), edges) {
		return
	}
	for _, old := range slices.Clone(t.edgesFrom(id)) {
		if !hasEdgeTo(edges, old.To) {
			t.setEdge(id, graph.Arc{Cost: Unset, To: old.To})
		}
	}
	for _, edge := range edges {
		own := t.edgesFrom(id)
		if at, found := findEdge(own, edge.To); !found || own[at] != edge {
			t.setEdge(id, edge)
		}
	}
}

func (l *layerBuilder) markFaulty(id int32) {
	if l.faulty == nil {
		l.faulty = map[int32]bool{}
	}
	l.faulty[id] = true
}

// markGrazing renews the grazing steps from those cells of an area whose
// neighbours have all been laid.
func (l *layerBuilder) markGrazing(area image.Rectangle) {
	if l.body == nil || l.body.swept == nil {
		return
	}
	finished := l.terrain.Bounds()
	if !l.allLaid() {
		finished.Max.Y = l.laid - 1
	}
	l.body.markGrazing(l.terrain, l.ground(), area.Intersect(finished))
}

// cellsUnder bounds the cells that a unit of some extent covers from any of some positions.
func cellsUnder(positions, extent image.Rectangle) image.Rectangle {
	return image.Rectangle{
		Min: positions.Min.Add(extent.Min),
		Max: positions.Max.Add(extent.Max).Sub(image.Pt(1, 1)),
	}
}
