package astar

import (
	"image"
	"maps"
	"reflect"
	"slices"
	"sync"
	"sync/atomic"
)

// A journal lists the cells edited lately, once there is a layer to read it.
type journal struct {
	starting sync.Once
	cells    []int32 // a ring, indexed by the count of edits
}

func (j *journal) note(h *editLog, id int32) {
	if j.cells != nil {
		j.cells[h.edits%uint64(len(j.cells))] = id
	}
}

// A layer is a terrain derived from a grid's: under Fixed rules, or as a body
// finds it. The grid does not know of it; it catches up with edits when used.
type layer struct {
	base   *terrain
	rules  []rule
	body   *body
	source *layer    // for a body on ground under rules
	bodies bodyCache // for that ground

	first    backgroundAllocation[*terrain] // its memory
	updating sync.Mutex
	upTo     atomic.Uint64 // one more than the edits that terrain reflects
	terrain  *terrain
	laid     int    // rows
	read     uint64 // edits taken from the journal
	pending  []image.Rectangle
	faulty   map[int32]bool // cells where a rule gave an invalid cost

	costs   []float64
	scratch []int64
}

// bodyCache holds the layers of the shapes used last, newest first.
type bodyCache struct {
	sync.Mutex
	layers []*layer
}

const keptBodies = 8

func (c *bodyCache) layerFor(v *view) *layer {
	c.Lock()
	defer c.Unlock()
	i := slices.IndexFunc(c.layers, func(l *layer) bool { return l.body.shape == v.shape })
	var l *layer
	if i < 0 { // a disc of another radius may cover the same cells
		l = &layer{base: v.base, source: v.costed, body: newBody(v.shape, v.base)}
		i = slices.IndexFunc(c.layers, func(other *layer) bool {
			a, b := l.body.strips, other.body.strips
			return l.body.size == other.body.size && slices.Equal(a[0], b[0]) && slices.Equal(a[1], b[1]) && reflect.DeepEqual(l.body.swept, other.body.swept)
		})
	}
	if i >= 0 {
		l = c.layers[i]
		c.layers = slices.Delete(c.layers, i, i+1)
	}
	c.layers = slices.Insert(c.layers[:min(len(c.layers), keptBodies-1)], 0, l)
	return l
}

func (l *layer) current() bool { return l.upTo.Load() == l.base.log.edits+1 }

// sound reports whether the layer's costs can be read as they stand.
func (l *layer) sound() bool {
	return l != nil && l.current() && len(l.faulty) == 0 && (l.source == nil || l.source.sound())
}

// fault returns the error of the first cell whose rule gave an invalid cost.
func (l *layer) fault() error {
	if l == nil || len(l.faulty) == 0 {
		return nil
	}
	id := slices.Min(slices.Collect(maps.Keys(l.faulty)))
	_, err := applyRules(l.rules, l.base.point(id), l.base.costs[id], "Fixed rule")
	return err
}

// need brings the layer up to date. Concurrent searches may call it.
func (l *layer) need(p checkpoint) (err error) {
	if l.source != nil {
		err = l.source.need(p)
	}
	if err == nil && !l.current() {
		_, err = l.first.await(p, len(l.base.costs), func() *terrain {
			t := blankTerrain(l.base.width, l.base.height, l.base.moves)
			t.bare = l.base
			t.forBody = l.body != nil
			return t
		})
	}
	for err == nil && !l.current() {
		if l.advance(); !l.current() {
			err = p.next()
		}
	}
	return err
}

// advance does one stint of the work outstanding.
func (l *layer) advance() {
	l.updating.Lock()
	defer l.updating.Unlock()
	if l.current() {
		return
	}
	l.readJournal()
	t, work := l.terrain, 0
	if l.laid < t.height {
		rows := max(chunkCells/t.width, 1, l.extent().Dy())
		band := image.Rect(0, l.laid, t.width, min(l.laid+rows, t.height))
		for row := range slices.Chunk(l.derive(band), t.width) {
			t.layRow(l.laid, row)
			l.laid++
		}
		l.markGrazing(band.Inset(-1))
		work = chunkCells / 2
	}
	for l.laid == t.height && len(l.pending) > 0 && work < chunkCells {
		area := l.affectedBy(l.pending[len(l.pending)-1])
		l.refresh(area)
		l.pending, work = l.pending[:len(l.pending)-1], work+area.Dx()*area.Dy()
	}
	if l.laid == t.height && len(l.pending) == 0 {
		l.upTo.Store(l.read + 1)
		l.costs, l.scratch = nil, nil
	}
}

// readJournal notes the areas edited, or starts afresh if that is less work.
func (l *layer) readJournal() {
	base, j := l.base, &l.base.journal
	j.starting.Do(func() { j.cells = make([]int32, len(base.costs)/16+64) })
	size := uint64(len(j.cells))
	if l.terrain != nil && l.read == base.log.edits {
		return
	}
	if l.terrain != nil && base.log.edits-l.read <= size {
		for ; l.read < base.log.edits; l.read++ {
			l.notePending(base.point(j.cells[l.read%size]))
		}
		work := 0
		for _, edited := range l.pending {
			area := l.affectedBy(edited)
			if work += area.Dx() * area.Dy(); work > len(base.costs)+chunkCells {
				break
			}
		}
		if work <= len(base.costs)+chunkCells {
			return
		}
	}
	l.terrain, l.laid, l.read = l.first.result, 0, base.log.edits
	l.terrain.startAfresh()
	l.pending, l.faulty = l.pending[:0], nil
	if base.edges != nil {
		for _, id := range slices.Sorted(maps.Keys(base.edges.out)) {
			l.notePending(base.point(id))
		}
	}
}

// notePending joins a cell to a recent area close by, as edits come in blocks.
func (l *layer) notePending(p Point) {
	const recent, closeBy, longestSide = 16, 4, 64
	for i := len(l.pending) - 1; i >= max(len(l.pending)-recent, 0); i-- {
		if joined := l.pending[i].Union(cellRect(p)); p.In(l.pending[i].Inset(-closeBy)) && max(joined.Dx(), joined.Dy()) <= longestSide {
			l.pending[i] = joined
			return
		}
	}
	l.pending = append(l.pending, cellRect(p))
}

func (l *layer) extent() image.Rectangle {
	if l.body == nil || l.body.extent.Empty() {
		return cellRect(Point{})
	}
	return l.body.extent
}

// affectedBy returns the positions that can tell that some cells were edited.
func (l *layer) affectedBy(edited image.Rectangle) image.Rectangle {
	area := image.Rectangle{Min: edited.Min.Sub(l.extent().Max).Add(Pt(1, 1)), Max: edited.Max.Sub(l.extent().Min)}
	if l.body != nil && l.base.edges != nil {
		area = area.Inset(-1) // a step depends on the cells it enters and passes
	}
	return area.Intersect(l.base.bounds())
}

// ground returns the terrain that a body stands on.
func (l *layer) ground() *terrain {
	if l.source != nil {
		return l.source.terrain
	}
	return l.base
}

// derive returns the costs over an area, row by row, fences aside.
func (l *layer) derive(area image.Rectangle) []float64 {
	l.costs = extend(l.costs, area.Dx()*area.Dy())
	if l.body != nil {
		costs := l.costs[:area.Dx()*area.Dy()]
		l.body.costsOver(l.ground(), area, costs, &l.scratch)
		return costs
	}
	costs := l.costs[:0]
	eachCell(area, func(p Point) {
		id := l.base.id(p)
		cost, err := applyRules(l.rules, p, l.base.costs[id], "Fixed rule")
		if delete(l.faulty, id); err != nil {
			if cost = infinity; l.faulty == nil {
				l.faulty = map[int32]bool{}
			}
			l.faulty[id] = true
		}
		costs = append(costs, cost)
	})
	return costs
}

// refresh makes an area agree with the grid again.
func (l *layer) refresh(area image.Rectangle) {
	t, costs := l.terrain, l.derive(area)
	var changed image.Rectangle
	var edges map[int32][]arc
	if l.base.edges != nil {
		edges = l.deriveEdges(area, costs)
	}
	eachCell(area, func(p Point) {
		if id := t.id(p); t.costs[id] != costs[0] {
			t.set(id, costs[0])
			changed = changed.Union(cellRect(p))
		}
		costs = costs[1:]
	})
	t.repairJumps(changed)
	l.markGrazing(area.Inset(-1))
	if l.base.edges == nil {
		return
	}
	eachCell(area, func(p Point) {
		id := t.id(p)
		for _, a := range t.edgesFrom(id) {
			if !slices.ContainsFunc(edges[id], func(kept arc) bool { return kept.to == a.to }) {
				t.setEdge(id, arc{cost: unset, to: a.to})
			}
		}
		for _, a := range edges[id] {
			if !slices.Contains(t.edgesFrom(id), a) {
				t.setEdge(id, a)
			}
		}
	})
}

// markGrazing closes the steps from an area on which a disc would overlap a wall.
func (l *layer) markGrazing(area image.Rectangle) {
	if l.body == nil || l.body.swept == nil {
		return
	}
	t, ground := l.terrain, l.ground()
	finished := t.bounds()
	if l.laid < t.height {
		finished.Max.Y = l.laid - 1
	}
	isOpen := func(p Point) bool { return ground.isOpen(ground.id(p)) }
	eachCell(area.Intersect(finished), func(p Point) {
		id := t.id(p)
		among := t.legal[t.around[id]]
		if t.around[id] == t.neighbours[t.moves.shift(p)] && !ground.hasEdges() {
			among = 0 // the positions beside a step cover all that it sweeps
		}
		t.setGrazing(id, l.body.grazing(ground, p, among, isOpen))
	})
}

// deriveEdges returns the edges from an area, and closes in costs the positions
// that straddle a fence.
func (l *layer) deriveEdges(area image.Rectangle, costs []float64) map[int32][]arc {
	ground, extent, edges := l.ground(), l.extent(), map[int32][]arc{}
	cellCost := func(p Point) (float64, error) { return ground.costs[ground.id(p)], nil }
	under := image.Rectangle{Min: area.Min.Add(extent.Min), Max: area.Max.Add(extent.Max).Sub(Pt(1, 1))}
	eachCell(under.Inset(-1).Intersect(ground.bounds()), func(cell Point) {
		own := ground.edgesFrom(ground.id(cell))
		if own == nil {
			return
		}
		eachCell(l.affectedBy(cellRect(cell)).Intersect(area), func(p Point) {
			id, cost := ground.id(p), &costs[(p.Y-area.Min.Y)*area.Dx()+p.X-area.Min.X]
			switch _, done := edges[id]; {
			case l.body == nil:
				edges[id] = own
			case done || *cost == infinity:
			case l.body.straddles(ground, p):
				*cost = infinity
			default:
				edges[id] = l.body.edgesFrom(ground, p, cellCost)
			}
		})
	})
	return edges
}
