package astar

import (
	"cmp"
	"fmt"
	"image"
	"iter"
	"maps"
	"math"
	"reflect"
	"slices"
	"sync"
	"sync/atomic"
)

// Rules adapt a shared [Grid] to one unit or one query. They can only raise a
// cost or close a cell, so any heuristic that is safe on the grid stays safe.
type Rules struct {
	// Cost, if set, is given an open cell and its cost, and returns that cost
	// or more; +Inf closes the cell. Less, or NaN, gives [ErrInvalidCost]. Its
	// answers may change between searches but not during one.
	Cost func(p Point, cost float64) float64

	// Fixed says that Cost depends only on its arguments. The view then
	// remembers its answers and is as fast as a grid of its own, so keep it
	// rather than make one for each search.
	Fixed bool

	// Size is the side of a square unit in cells; 0 means 1. The unit's
	// position is its top left cell. It needs every cell it covers to be open,
	// and pays for the dearest.
	Size int

	// Radius makes the unit a disc about the centre of its cell, in cells. It
	// may touch but never overlap a closed cell or the edge of the grid, standing
	// or moving, and pays for the cell under its centre.
	Radius float64
}

// With returns a view of g under r, in O(1). The view shares g's cells, so an
// edit to either shows in both. On a view of a view, both Cost functions apply
// in turn, and the larger Size or Radius.
//
// The first search with a given Size or Radius works out where the unit fits,
// which takes as much memory as the grid. The grid keeps that for the 8 values
// used last, for all its views to share, and it follows edits locally.
func (g *Grid) With(r Rules) (*Grid, error) {
	if g.Bounds().Empty() {
		return nil, errNilGraph
	}
	old := cmp.Or(g.view(), &view{})
	unit := shape{max(old.shape.size, r.Size, 1), max(old.shape.radius, r.Radius)}
	switch {
	case r.Size < 0:
		return nil, fmt.Errorf("astar: Rules.Size is %d; it must be 0 or more", r.Size)
	case !(r.Radius >= 0):
		return nil, fmt.Errorf("astar: Rules.Radius is %v; it must be 0 or more", r.Radius)
	case unit.size > 1 && unit.radius > 0:
		return nil, fmt.Errorf("astar: a unit cannot have both a Size of %d and a Radius of %v", unit.size, unit.radius)
	}
	if err := unit.checkOn(g.terrain().moves); err != nil {
		return nil, err
	}
	rules, fixed, costed := old.rules, old.fixed, old.costed
	if r.Cost != nil {
		if rules = append(slices.Clip(rules), r.Cost); r.Fixed && fixed == len(old.rules) {
			fixed, costed = len(rules), nil
		}
	}
	if rules == nil && unit.point() {
		return g, nil
	}
	return gridOf(g.level, newView(g.terrain(), costed, rules, fixed, unit)), nil
}

type rule = func(p Point, cost float64) float64

// A view applies rules to a terrain in three stages. The first two are
// remembered in layers; the third is asked anew by each search.
type view struct {
	base   *terrain
	rules  []rule
	fixed  int    // how many rules, from the first, are Fixed
	costed *layer // 1: the base under those, if there are any
	shape  shape
	shaped atomic.Pointer[layer] // 2: where the unit fits on that
	// 3: the rules that are not Fixed
}

func newView(base *terrain, costed *layer, rules []rule, fixed int, unit shape) *view {
	if costed == nil && fixed > 0 {
		costed = &layer{base: base, rules: rules[:fixed]}
	}
	return &view{
		base: base, rules: rules, fixed: fixed, costed: costed, shape: unit,
	}
}

// over returns the same rules over another terrain; nil stays nil.
func (v *view) over(base *terrain) *view {
	if v == nil {
		return nil
	}
	return newView(base, nil, v.rules, v.fixed, v.shape)
}

// ruled reports whether some rule is not Fixed.
func (v *view) dynamic() bool { return v != nil && v.fixed < len(v.rules) }

// top returns the last layer, or nil if there is none.
func (v *view) top() *layer {
	if v.shape.point() {
		return v.costed
	}
	l := v.shaped.Load()
	if l == nil {
		cache := &v.base.bodies
		if v.costed != nil {
			cache = &v.costed.bodies
		}
		v.shaped.CompareAndSwap(nil, cache.layerFor(v))
		l = v.shaped.Load()
	}
	return l
}

// settled returns the terrain of g under all that is remembered, up to date.
func (g *Grid) settled(p checkpoint) (*terrain, error) {
	if v := g.view(); v != nil {
		return v.settled(p)
	}
	return g.terrain(), nil
}

func (v *view) settled(p checkpoint) (*terrain, error) {
	l := v.top()
	if l == nil {
		return v.base, nil
	}
	if err := l.need(p); err != nil {
		return nil, err
	}
	return l.terrain, v.costed.fault()
}

func applyRules(rules []rule, p Point, cost float64, kind string) (float64, error) {
	for _, rule := range rules {
		if cost == infinity {
			break
		}
		raised := rule(p, cost)
		if !(raised >= cost) {
			return math.NaN(), fmt.Errorf("%w: a %s changes cell %v from %v to %v; it may only raise a cost",
				ErrInvalidCost, kind, p, cost, raised)
		}
		cost = math.Abs(raised) // not -0
	}
	return cost, nil
}

// cellCost returns the cost of one cell under all the rules.
func (v *view) cellCost(p Point) (cost float64, err error) {
	if id := v.base.id(p); v.costed.sound() {
		cost = v.costed.terrain.costs[id]
	} else if cost, err = applyRules(v.rules[:v.fixed], p, v.base.costs[id], "Fixed rule"); err != nil {
		return cost, err
	}
	return applyRules(v.rules[v.fixed:], p, cost, "rule")
}

// cost returns what it costs the unit to stand at p, which is on the grid.
func (v *view) cost(p Point) (float64, error) {
	if v.shape.point() {
		return v.cellCost(p)
	}
	l := v.top()
	if !v.dynamic() && l.sound() {
		return l.terrain.costs[v.base.id(p)], nil
	}
	return l.body.cost(v.base, p, v.cellCost)
}

// A layer is a terrain derived from a grid's: under Fixed rules, or as a body
// finds it. The grid does not know of it; it catches up with edits when used.
type layer struct {
	base   *terrain
	rules  []rule
	body   *body
	source *layer    // for a body on ground under rules
	bodies bodyCache // for that ground

	lazy
	memory  backgroundAllocation[*terrain]
	terrain *terrain
	laid    int // rows
	pending editedAreas
	faulty  map[int32]bool // cells where a rule gave an invalid cost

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

// sound reports whether the layer's costs can be read as they stand.
func (l *layer) sound() bool {
	return l != nil && l.current(l.base.log) && len(l.faulty) == 0 && (l.source == nil || l.source.sound())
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
func (l *layer) need(c checkpoint) error {
	if l.current(l.base.log) {
		return nil
	}
	if l.source != nil {
		if err := l.source.need(c); err != nil {
			return err
		}
	}
	if _, err := l.memory.await(c, len(l.base.costs), l.allocate); err != nil {
		return err
	}
	return l.lazy.need(c, l.base.log, l)
}

func (l *layer) allocate() *terrain {
	t := blankTerrain(l.base.width, l.base.height, l.base.moves)
	t.bare = l.base
	t.forBody = l.body != nil
	return t
}

func (l *layer) restart() {
	l.terrain = l.memory.result
	l.terrain.startAfresh()
	l.laid = 0
	l.pending = nil
	l.faulty = nil
	if l.base.edges != nil {
		for _, id := range slices.Sorted(maps.Keys(l.base.edges.out)) {
			l.pending.add(l.base.point(id))
		}
	}
}

// follow notes the areas edited, unless starting afresh is less work.
func (l *layer) follow(edits []edit) bool {
	l.pending.addEdits(l.base, edits)
	work := 0
	for _, edited := range l.pending {
		area := l.affectedBy(edited)
		work += area.Dx() * area.Dy()
		if work > len(l.base.costs)+chunkCells {
			return false
		}
	}
	return true
}

// advance lays some rows or, once all are laid, refreshes some edited areas.
func (l *layer) advance() (bool, error) {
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
		area := l.affectedBy(l.pending.pop())
		l.refresh(area)
		work += area.Dx() * area.Dy()
	}
	if l.laid < t.height || len(l.pending) > 0 {
		return false, nil
	}
	l.costs = nil
	l.scratch = nil
	return true, nil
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
	var edges map[int32][]arc
	if l.base.edges != nil {
		edges = l.deriveEdges(area, costs)
	}
	eachCell(area, func(p Point) {
		t.set(t.id(p), costs[0])
		costs = costs[1:]
	})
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

// A shape is the size or the radius of a unit.
type shape struct {
	size   int
	radius float64
}

func (s shape) point() bool { return s.size <= 1 && s.radius == 0 }

func (s shape) checkOn(moves Moves) error {
	if s.size > 1 && moves.hex() {
		return fmt.Errorf("astar: Rules.Size is %d, but a square has no place on %v; use Radius", s.size, moves)
	}
	return nil
}

// touch is the square of the least distance from a disc's centre at which
// something merely touches it, with room for rounding.
func (s shape) touch() float64 { return s.radius * s.radius * (1 - negligible) }

// A body is the cells that a shape covers, as offsets from its position.
type body struct {
	shape
	strips [2][]strip // by the position's shift; none if it fits nowhere
	extent image.Rectangle
	// By shift and direction: the cells that a disc overlaps during a step, but at
	// neither end. It is nil if the move rule keeps the disc clear of them anyway.
	swept *[2][8][]Point
}

// A strip is a run of cells along a row.
type strip struct {
	first  Point
	length int
}

func newBody(s shape, t *terrain) *body {
	b := &body{shape: s}
	if side := min(t.width, t.height); s.size > side || s.radius > float64(side) || s.checkOn(t.moves) != nil {
		return b
	}
	for _, at := range []Point{Pt(0, 0), Pt(1, 1)} {
		var strips []strip
		for y := 0; s.size > 1 && y < s.size; y++ {
			strips = append(strips, strip{Pt(0, y), s.size})
		}
		if s.radius > 0 {
			strips = discStrips(s, t.moves, at)
		}
		b.strips[t.moves.shift(at)] = strips
		for _, row := range strips {
			b.extent = b.extent.Union(image.Rectangle{Min: row.first, Max: row.first.Add(Pt(row.length, 1))})
		}
	}
	if s.radius > 0 && t.moves.passes(true, false) {
		b.findSwept(t)
	}
	return b
}

func (b *body) findSwept(t *terrain) {
	m, outline := t.moves, t.moves.outline()
	for _, from := range []Point{Pt(0, 0), Pt(1, 1)} {
		var swept [8][]Point
		eachCell(cellRect(from).Inset(-b.cellsAround()-1), func(cell Point) {
			if math.Abs(Euclidean.between(m.centre(from), m.centre(cell))-b.radius) > 3 || b.covers(t, from, cell) {
				return
			}
			for d, step := range steps {
				to := from.Add(step)
				overlaps := func(corner position) bool {
					return squaredGap(m.centre(cell).plus(corner), m.centre(from), m.centre(to)) < b.touch()
				}
				if t.stepBetween(from, to) != anyDirection && slices.ContainsFunc(outline, overlaps) && !b.covers(t, to, cell) {
					swept[d] = append(swept[d], cell.Sub(from))
					b.swept = cmp.Or(b.swept, new([2][8][]Point))
				}
			}
		})
		if b.swept != nil {
			b.swept[m.shift(from)] = swept
		}
	}
}

func discStrips(s shape, moves Moves, at Point) (strips []strip) {
	outline, centre := moves.outline(), moves.centre(at)
	eachCell(cellRect(Point{}).Inset(-s.cellsAround()), func(offset Point) {
		c := moves.centre(at.Add(offset))
		overlaps := offset == Point{}
		for i, corner := range outline {
			next := outline[(i+1)%len(outline)]
			overlaps = overlaps || squaredGap(centre, c.plus(corner), c.plus(next)) < s.touch()
		}
		if last := len(strips) - 1; overlaps && last >= 0 && strips[last].first.Add(Pt(strips[last].length, 0)) == offset {
			strips[last].length++
		} else if overlaps {
			strips = append(strips, strip{offset, 1})
		}
	})
	return strips
}

// cellsAround bounds how far a disc reaches, in rows or columns of any layout.
func (s shape) cellsAround() int { return int(s.radius/linePitch) + 2 }

func (p position) plus(q position) position { return position{x: p.x + q.x, y: p.y + q.y} }

// squaredGap returns the square of the distance from p to the line from a to b.
func squaredGap(p, a, b position) float64 {
	dot := func(x, y, u, v float64) float64 { return float64(x*u) + float64(y*v) }
	x, y, u, v := p.x-a.x, p.y-a.y, b.x-a.x, b.y-a.y
	along, length := dot(x, y, u, v), dot(u, v, u, v)
	switch {
	case along <= 0:
		return dot(x, y, x, y)
	case along >= length:
		return dot(x-u, y-v, x-u, y-v)
	}
	across := dot(x, y, v, -u)
	return across * across / length
}

// fitsOn reports whether the body at p lies wholly on the grid.
func (b *body) fitsOn(t *terrain, p Point) bool {
	strips := b.strips[t.moves.shift(p)]
	return strips != nil && !slices.ContainsFunc(strips, func(s strip) bool {
		first := p.Add(s.first)
		return !first.In(t.bounds()) || first.X+s.length > t.width
	})
}

// cells yields the cells that the body covers at p.
func (b *body) cells(t *terrain, p Point) iter.Seq[Point] {
	return func(yield func(Point) bool) {
		for _, s := range b.strips[t.moves.shift(p)] {
			for i := range s.length {
				if !yield(p.Add(s.first).Add(Pt(i, 0))) {
					return
				}
			}
		}
	}
}

func (b *body) covers(t *terrain, p, cell Point) bool {
	offset := cell.Sub(p)
	return slices.ContainsFunc(b.strips[t.moves.shift(p)], func(s strip) bool {
		return s.first.Y == offset.Y && offset.X >= s.first.X && offset.X < s.first.X+s.length
	})
}

// cost returns what it costs the body to stand at p.
func (b *body) cost(t *terrain, p Point, cellCost func(Point) (float64, error)) (paid float64, err error) {
	if !b.fitsOn(t, p) || b.straddles(t, p) {
		return infinity, nil
	}
	for cell := range b.cells(t, p) {
		cost, err := cellCost(cell)
		if !(cost < infinity) {
			return cost, err
		}
		if cost > paid && (b.size > 1 || cell == p) {
			paid = cost
		}
	}
	return paid, nil
}

// costsOver fills costs, row by row, with what the body pays on an area of t,
// fences aside.
func (b *body) costsOver(t *terrain, area image.Rectangle, costs []float64, scratch *[]int64) {
	under := image.Rectangle{Min: area.Min.Add(b.extent.Min), Max: area.Max.Add(b.extent.Max).Sub(Pt(1, 1))}
	if b.extent.Empty() {
		for i := range costs {
			costs[i] = infinity
		}
		return
	}
	width, on := under.Dx(), under.Intersect(t.bounds())
	*scratch = extend(*scratch, width*under.Dy())
	cells := (*scratch)[:width*under.Dy()]
	for i := range cells {
		cells[i] = orderedBits(infinity)
	}
	for y := on.Min.Y; y < on.Max.Y; y++ {
		row := cells[(y-under.Min.Y)*width+on.Min.X-under.Min.X:]
		for i, cost := range t.costs[t.id(Pt(on.Min.X, y)):][:on.Dx()] {
			row[i] = orderedBits(cost)
		}
	}
	if b.size > 1 {
		spreadDearest(cells, b.size, 1)
		spreadDearest(cells, b.size, width)
		for i := range costs {
			costs[i] = fromOrderedBits(cells[i/area.Dx()*width+i%area.Dx()])
		}
		return
	}
	// For a disc, count the open cells from each to the next wall on its right.
	run := int64(0)
	for i := len(cells) - 1; i >= 0; i-- {
		run = (run + 1) * int64(oneIf(cells[i] != orderedBits(infinity)))
		cells[i] = run
	}
	i := 0
	eachCell(area, func(p Point) {
		at := (p.Y-under.Min.Y)*width + p.X - under.Min.X
		costs[i] = t.costs[t.id(p)]
		for _, s := range b.strips[t.moves.shift(p)] {
			if cells[at+s.first.Y*width+s.first.X] < int64(s.length) {
				costs[i] = infinity
				break
			}
		}
		i++
	})
}

// spreadDearest gives each cell the greatest of count cells, a stride apart,
// by doubling the span that it already stands for.
func spreadDearest(cells []int64, count, stride int) {
	for span := 1; span < count; span *= 2 {
		ahead := cells[min(span, count-span)*stride:]
		for i, other := range ahead {
			cells[i] = max(cells[i], other)
		}
	}
}
