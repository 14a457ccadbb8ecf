package astar

import (
	"cmp"
	"fmt"
	"image"
	"iter"
	"maps"
	"math"
	"slices"
	"sync"
	"sync/atomic"
)

// This file has views: a grid as one unit sees it under its Rules. A view keeps
// what it can in layers, which are terrains derived from the grid's. The steps
// that result are in grid_steps.go.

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

	// Step, if set, is given a step that the grid allows and its cost, and returns
	// that cost or more; +Inf forbids it. It suits heights, zones of control and
	// occupied cells: it charges moves, so a unit is never blocked by its own cell.
	// It is asked about edges too, after all the other rules, and is never Fixed.
	Step func(from, to Point, cost float64) float64

	// Size is the side of a square unit in cells; 0 means 1. The unit's
	// position is its top left cell. It needs every cell it covers to be open,
	// and pays for the dearest.
	Size int

	// Radius makes the unit a disc about the centre of its cell, in cells. It
	// may touch but never overlap a closed cell or the edge of the grid, standing
	// or moving, and pays for the cell under its centre.
	//
	// For a diagonal step, the move rule asks whether a square or a disc could
	// stand on the cells at either side.
	Radius float64
}

// With returns a view of g under r, in O(1). The view shares g's cells, so an
// edit to either shows in both. On a view of a view, both Cost functions apply
// in turn, as do both Step functions, and the larger of each number.
//
// The first search with a given Size or Radius works out where the unit fits,
// which takes as much memory as the grid. The grid keeps that for the 8 values
// used last, for all its views to share, and it follows edits locally.
func (g *Grid) With(r Rules) (*Grid, error) {
	if g.Bounds().Empty() {
		return nil, errNilGraph
	}
	old := cmp.Or(g.view(), &view{})
	unit, err := old.shape.grownBy(r)
	if err != nil {
		return nil, err
	}
	if err := unit.checkOn(g.terrain().moves); err != nil {
		return nil, err
	}
	v := &view{base: g.terrain(), rules: old.rules, fixed: old.fixed, costed: old.costed, shape: unit, stepRules: old.stepRules}
	if r.Step != nil {
		v.stepRules = append(slices.Clip(old.stepRules), r.Step)
	}
	if r.Cost != nil {
		v.rules = append(slices.Clip(old.rules), r.Cost)
		// A Fixed rule cannot be remembered if a dynamic one comes before it.
		if r.Fixed && !old.dynamic() {
			v.fixed = len(v.rules)
			v.costed = v.newCostedLayer()
		}
	}
	if v.rules == nil && v.stepRules == nil && unit.point() {
		return g, nil
	}
	return gridOf(g.level, v), nil
}

// A rule is the Cost function of some Rules.
type rule = func(p Point, cost float64) float64

// A stepRule is the Step function of some Rules.
type stepRule = func(from, to Point, cost float64) float64

// A view applies rules to a terrain in four stages: the Fixed rules, the shape of
// the unit, the dynamic rules and the Step rules. The first two are remembered in
// layers; the others are asked anew by each search.
type view struct {
	base   *terrain
	rules  []rule
	fixed  int    // how many rules, from the first, are Fixed; the rest are dynamic
	costed *layer // the base under the Fixed rules; nil if there are none
	shape  shape
	shaped atomic.Pointer[layer] // where the unit fits on that; nil until first used

	stepRules []stepRule
}

// newCostedLayer returns an unbuilt layer for the Fixed rules, or nil if there are none.
func (v *view) newCostedLayer() *layer {
	if v.fixed == 0 {
		return nil
	}
	return &layer{base: v.base, rules: v.rules[:v.fixed]}
}

// over returns the same rules over another terrain; nil stays nil.
func (v *view) over(base *terrain) *view {
	if v == nil {
		return nil
	}
	moved := &view{base: base, rules: v.rules, fixed: v.fixed, shape: v.shape, stepRules: v.stepRules}
	moved.costed = moved.newCostedLayer()
	return moved
}

// dynamic reports whether some Cost rule must be asked anew by each search.
func (v *view) dynamic() bool { return v != nil && v.fixed < len(v.rules) }

// rulesSteps reports whether there is a Step rule.
func (v *view) rulesSteps() bool { return v != nil && v.stepRules != nil }

// top returns the last layer, or nil if there is none.
func (v *view) top() *layer {
	if v.shape.point() {
		return v.costed
	}
	if l := v.shaped.Load(); l != nil {
		return l
	}
	cache := &v.base.bodies
	if v.costed != nil {
		cache = &v.costed.bodies
	}
	v.shaped.CompareAndSwap(nil, cache.layerFor(v))
	return v.shaped.Load()
}

// settled returns the terrain of g under all but its dynamic rules, up to date.
func (g *Grid) settled(c checkpoint) (*terrain, error) {
	if v := g.view(); v != nil {
		return v.settled(c)
	}
	return g.terrain(), nil
}

// settled returns the terrain of the top layer, up to date. If a Fixed rule gave
// an invalid cost, it returns that error as well.
func (v *view) settled(c checkpoint) (*terrain, error) {
	l := v.top()
	if l == nil {
		return v.base, nil
	}
	if err := l.need(c); err != nil {
		return nil, err
	}
	return l.terrain, v.costed.fault()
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

// cellCost returns the cost of one cell under all the rules.
func (v *view) cellCost(p Point) (float64, error) {
	id := v.base.id(p)
	dynamicRules := v.rules[v.fixed:]
	if v.costed.sound() {
		return applyRules(dynamicRules, p, v.costed.terrain.costs[id], "rule")
	}
	cost, err := applyRules(v.rules[:v.fixed], p, v.base.costs[id], "Fixed rule")
	if err != nil {
		return cost, err
	}
	return applyRules(dynamicRules, p, cost, "rule")
}

// applyRules passes a cell's cost through each rule in turn. If one does not keep
// or raise it, the result is NaN and an error that names the kind of rule.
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

// A layer is a terrain derived from a grid's: either under Fixed rules, or as a
// body finds it. The grid does not know of it. It is a builder, and catches up
// with edits when used.
type layer struct {
	base *terrain

	// For a layer of Fixed rules:
	rules  []rule
	faulty map[int32]bool // cells where a rule gave an invalid cost
	bodies bodyCache      // the layers of bodies that stand on this one

	// For a layer of a body:
	body   *body
	source *layer // the layer of Fixed rules that it stands on, if any

	lazy
	memory  backgroundAllocation[*terrain]
	terrain *terrain
	laid    int         // how many rows of the terrain are built
	pending editedAreas // of the base, still to be refreshed

	// Buffers, kept only while there is work to do.
	costs   []float64
	scratch []int64
}

// sound reports whether the layer's costs can be read as they stand.
func (l *layer) sound() bool {
	if l == nil || !l.current(l.base.log) || len(l.faulty) > 0 {
		return false
	}
	return l.source == nil || l.source.sound()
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
	// Laying rows ignores edges, so treat each edge as an edit to catch up with.
	if l.base.edges != nil {
		for _, id := range l.base.edges.cellsWithEdges() {
			l.pending.add(l.base.point(id))
		}
	}
}

// follow notes the areas edited, unless starting afresh is less work.
func (l *layer) follow(edits []edit) bool {
	l.pending.addEdits(l.base, edits)
	work := 0
	for _, edited := range l.pending {
		work += cellCount(l.affectedBy(edited))
		if work > len(l.base.costs)+chunkCells {
			return false
		}
	}
	return true
}

// advance lays some rows or, once all are laid, refreshes some edited areas.
func (l *layer) advance() (bool, error) {
	work := 0
	if !l.allLaid() {
		l.laySomeRows()
		work = chunkCells / 2
	}
	if !l.allLaid() {
		return false, nil
	}
	for len(l.pending) > 0 && work < chunkCells {
		area := l.affectedBy(l.pending.pop())
		l.refresh(area)
		work += cellCount(area)
	}
	if len(l.pending) > 0 {
		return false, nil
	}
	l.costs = nil
	l.scratch = nil
	return true, nil
}

func (l *layer) allLaid() bool { return l.laid == l.terrain.height }

// laySomeRows lays about a chunk of cells, but no fewer rows than the unit is tall.
func (l *layer) laySomeRows() {
	t := l.terrain
	rows := max(chunkCells/t.width, 1, l.extent().Dy())
	band := image.Rect(0, l.laid, t.width, min(l.laid+rows, t.height))
	for row := range slices.Chunk(l.deriveCosts(band), t.width) {
		t.layRow(l.laid, row)
		l.laid++
	}
	l.markGrazing(band.Inset(-1))
}

// refresh makes an area agree with the grid again.
func (l *layer) refresh(area image.Rectangle) {
	t := l.terrain
	costs := l.deriveCosts(area)
	var edges map[int32][]arc
	if l.base.edges != nil {
		edges = l.deriveEdges(area, costs)
	}
	eachCell(area, func(p Point) { t.set(t.id(p), costs[indexInArea(area, p)]) })
	l.markGrazing(area.Inset(-1))
	if l.base.edges != nil {
		eachCell(area, func(p Point) { t.replaceEdges(t.id(p), edges[t.id(p)]) })
	}
}

// replaceEdges gives a cell just these edges, which are sorted, and edits only those that differ.
func (t *terrain) replaceEdges(id int32, edges []arc) {
	if slices.Equal(t.edgesFrom(id), edges) {
		return
	}
	for _, old := range slices.Clone(t.edgesFrom(id)) {
		if !hasEdgeTo(edges, old.to) {
			t.setEdge(id, arc{cost: unset, to: old.to})
		}
	}
	for _, edge := range edges {
		own := t.edgesFrom(id)
		if at, found := findEdge(own, edge.to); !found || own[at] != edge {
			t.setEdge(id, edge)
		}
	}
}

// deriveCosts returns the costs over an area, row by row, fences aside. The next
// call overwrites them.
func (l *layer) deriveCosts(area image.Rectangle) []float64 {
	l.costs = extend(l.costs, cellCount(area))
	if l.body != nil {
		costs := l.costs[:cellCount(area)]
		l.body.costsOver(l.ground(), area, costs, &l.scratch)
		return costs
	}
	costs := l.costs[:0]
	eachCell(area, func(p Point) {
		id := l.base.id(p)
		cost, err := applyRules(l.rules, p, l.base.costs[id], "Fixed rule")
		delete(l.faulty, id)
		if err != nil {
			l.markFaulty(id)
			cost = infinity
		}
		costs = append(costs, cost)
	})
	return costs
}

func (l *layer) markFaulty(id int32) {
	if l.faulty == nil {
		l.faulty = map[int32]bool{}
	}
	l.faulty[id] = true
}

// deriveEdges returns the edges from an area, by cell. It also closes, in costs,
// the positions at which a body straddles a fence.
func (l *layer) deriveEdges(area image.Rectangle, costs []float64) map[int32][]arc {
	ground := l.ground()
	cellCost := func(p Point) (float64, error) { return ground.costs[ground.id(p)], nil }
	edges := map[int32][]arc{}
	// Visit only the positions that some cell with an edge can affect.
	nearby := cellsUnder(area, l.extent()).Inset(-1).Intersect(ground.bounds())
	eachCell(nearby, func(cell Point) {
		own := ground.edgesFrom(ground.id(cell))
		if own == nil {
			return
		}
		eachCell(l.affectedBy(cellRect(cell)).Intersect(area), func(p Point) {
			id := ground.id(p)
			cost := &costs[indexInArea(area, p)]
			_, done := edges[id]
			switch {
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

// markGrazing renews the grazing steps from those cells of an area whose
// neighbours have all been laid.
func (l *layer) markGrazing(area image.Rectangle) {
	if l.body == nil || l.body.swept == nil {
		return
	}
	finished := l.terrain.bounds()
	if !l.allLaid() {
		finished.Max.Y = l.laid - 1
	}
	l.body.markGrazing(l.terrain, l.ground(), area.Intersect(finished))
}

// ground returns the terrain that a body stands on.
func (l *layer) ground() *terrain {
	if l.source != nil {
		return l.source.terrain
	}
	return l.base
}

// extent bounds the cells that the unit covers, as offsets from its position.
func (l *layer) extent() image.Rectangle {
	if l.body == nil || l.body.extent.Empty() {
		return cellRect(Point{})
	}
	return l.body.extent
}

// cellsUnder bounds the cells that a unit of some extent covers from any of some positions.
func cellsUnder(positions, extent image.Rectangle) image.Rectangle {
	return image.Rectangle{
		Min: positions.Min.Add(extent.Min),
		Max: positions.Max.Add(extent.Max).Sub(Pt(1, 1)),
	}
}

// affectedBy returns the positions whose cost or steps may depend on some edited cells.
func (l *layer) affectedBy(edited image.Rectangle) image.Rectangle {
	extent := l.extent()
	area := image.Rectangle{
		Min: edited.Min.Sub(extent.Max).Add(Pt(1, 1)),
		Max: edited.Max.Sub(extent.Min),
	}
	if l.body != nil && l.base.edges != nil {
		area = area.Inset(-1) // a step depends on the cells it enters and passes
	}
	return area.Intersect(l.base.bounds())
}

// A bodyCache holds the layers of the shapes used last, newest first.
type bodyCache struct {
	sync.Mutex
	layers []*layer
}

// keptBodies is the most layers that a bodyCache holds.
const keptBodies = 8

// layerFor returns the layer for a view's shape, and makes it the newest.
func (c *bodyCache) layerFor(v *view) *layer {
	c.Lock()
	defer c.Unlock()
	var l *layer
	i := slices.IndexFunc(c.layers, func(kept *layer) bool { return kept.body.shape == v.shape })
	if i < 0 { // a disc of another radius may cover the same cells
		l = &layer{base: v.base, source: v.costed, body: newBody(v.shape, v.base)}
		i = slices.IndexFunc(c.layers, func(kept *layer) bool { return kept.body.sameCells(l.body) })
	}
	if i >= 0 {
		l = c.layers[i]
		c.layers = slices.Delete(c.layers, i, i+1)
	}
	others := c.layers[:min(len(c.layers), keptBodies-1)]
	c.layers = slices.Insert(others, 0, l)
	return l
}

// A shape is the size or the radius of a unit.
type shape struct {
	size   int
	radius float64
}

// grownBy returns the shape with the Size and Radius of r, where those are larger.
func (s shape) grownBy(r Rules) (shape, error) {
	s.size = max(s.size, r.Size, 1)
	s.radius = max(s.radius, r.Radius)
	switch {
	case r.Size < 0:
		return s, fmt.Errorf("astar: Rules.Size is %d; it must be 0 or more", r.Size)
	case !(r.Radius >= 0):
		return s, fmt.Errorf("astar: Rules.Radius is %v; it must be 0 or more", r.Radius)
	case s.size > 1 && s.radius > 0:
		return s, fmt.Errorf("astar: a unit cannot have both a Size of %d and a Radius of %v", s.size, s.radius)
	}
	return s, nil
}

// point reports whether the unit is an ordinary one, which needs no body.
func (s shape) point() bool { return s.size <= 1 && s.radius == 0 }

func (s shape) checkOn(moves Moves) error {
	if s.size > 1 && moves.hex() {
		return fmt.Errorf("astar: Rules.Size is %d, but a square has no place on %v; use Radius", s.size, moves)
	}
	return nil
}

// cellsAround bounds how far a disc reaches, in rows or columns of any layout.
func (s shape) cellsAround() int { return int(s.radius/linePitch) + 2 }

// overlaps reports whether p is nearer to the segment from a to b than the disc's
// radius. Merely touching does not count, with room for rounding.
func (s shape) overlaps(p, a, b position) bool {
	return squaredGap(p, a, b) < s.radius*s.radius*(1-negligible)
}

// squaredGap returns the square of the distance from p to the segment from a to b.
func squaredGap(p, a, b position) float64 {
	dot := func(x, y, u, v float64) float64 { return float64(x*u) + float64(y*v) }
	x, y := p.x-a.x, p.y-a.y
	u, v := b.x-a.x, b.y-a.y
	along := dot(x, y, u, v)
	squaredLength := dot(u, v, u, v)
	switch {
	case along <= 0: // a is nearest
		return dot(x, y, x, y)
	case along >= squaredLength: // b is nearest
		return dot(x-u, y-v, x-u, y-v)
	}
	across := dot(x, y, v, -u)
	return across * across / squaredLength
}

// A body is the cells that a shape covers, as offsets from its position.
type body struct {
	shape
	strips [2][]strip      // by the position's shift; none if it fits nowhere
	extent image.Rectangle // bounds the strips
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
	side := min(t.width, t.height)
	tooBig := s.size > side || s.radius > float64(side)
	if tooBig || s.checkOn(t.moves) != nil {
		return b
	}
	for _, at := range cellOfEachShift {
		var strips []strip
		if s.radius > 0 {
			strips = discStrips(s, t.moves, at)
		} else if s.size > 1 {
			strips = squareStrips(s.size)
		}
		b.strips[t.moves.shift(at)] = strips
		for _, row := range strips {
			cells := image.Rectangle{Min: row.first, Max: row.first.Add(Pt(row.length, 1))}
			b.extent = b.extent.Union(cells)
		}
	}
	if s.radius > 0 && t.moves.passesOneWall() {
		b.findSwept(t)
	}
	return b
}

func squareStrips(size int) (strips []strip) {
	for y := range size {
		strips = append(strips, strip{Pt(0, y), size})
	}
	return strips
}

// discStrips returns the cells that a disc overlaps at a position, as offsets from it.
func discStrips(disc shape, moves Moves, at Point) (strips []strip) {
	outline := moves.outline()
	discCentre := moves.centre(at)
	overlapsSide := func(cell Point) bool {
		centre := moves.centre(cell)
		for i, corner := range outline {
			next := outline[(i+1)%len(outline)]
			if disc.overlaps(discCentre, centre.plus(corner), centre.plus(next)) {
				return true
			}
		}
		return false
	}
	eachCell(cellRect(Point{}).Inset(-disc.cellsAround()), func(offset Point) {
		covered := offset == Point{} || overlapsSide(at.Add(offset))
		if !covered {
			return
		}
		last := len(strips) - 1
		if last >= 0 && strips[last].first.Add(Pt(strips[last].length, 0)) == offset {
			strips[last].length++
		} else {
			strips = append(strips, strip{offset, 1})
		}
	})
	return strips
}

// sameCells reports whether two bodies cover the same cells, standing and moving.
func (b *body) sameCells(other *body) bool {
	for parity := range b.strips {
		if !slices.Equal(b.strips[parity], other.strips[parity]) {
			return false
		}
		if b.swept != nil && other.swept != nil && !slices.EqualFunc(b.swept[parity][:], other.swept[parity][:], slices.Equal) {
			return false
		}
	}
	return b.size == other.size && (b.swept == nil) == (other.swept == nil)
}

// fitsOn reports whether the body at p lies wholly on the grid.
func (b *body) fitsOn(t *terrain, p Point) bool {
	strips := b.strips[t.moves.shift(p)]
	for _, s := range strips {
		first := p.Add(s.first)
		if !first.In(t.bounds()) || first.X+s.length > t.width {
			return false
		}
	}
	return strips != nil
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

// covers reports whether the body at p covers a cell.
func (b *body) covers(t *terrain, p, cell Point) bool {
	offset := cell.Sub(p)
	return slices.ContainsFunc(b.strips[t.moves.shift(p)], func(s strip) bool {
		return s.first.Y == offset.Y && offset.X >= s.first.X && offset.X < s.first.X+s.length
	})
}
