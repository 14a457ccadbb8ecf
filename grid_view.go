package astar

import (
	"cmp"
	"fmt"
	"image"
	"maps"
	"math"
	"slices"
	"sync/atomic"

	"github.com/astar/astar/internal/threshold"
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

	// Step, if set, is given a step that the grid allows and its cost, and returns that
	// cost or more; +Inf forbids it. It suits heights, zones of control and occupied
	// cells. Because it charges for moves and not for cells, a unit is never blocked by
	// the cell that it stands on.
	//
	// It is applied after all the other rules, and to edges from SetEdge too. Fixed does
	// not apply to it: each search asks it anew.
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

	// Margin and MarginCost keep a unit away from walls. A cell where the unit would touch
	// a wall costs MarginCost more, and that falls to nothing at a gap of Margin cells. To
	// be exact, the extra is MarginCost·(1 − d/Margin) while that is positive. Here d is
	// the distance from the cell's centre to the nearest closed cell or the edge of the
	// grid, less Radius. Fences do not count.
	//
	// Both must be above 0 to have any effect. A unit with a Size above 1 cannot have a
	// margin.
	Margin, MarginCost float64
}

// With returns a view of g under r, in O(1). The view shares g's cells, so an edit to
// either shows in both. On a view of a view, both Cost functions apply in turn, as do
// both Step functions, and the larger Size, Radius, Margin and MarginCost count.
//
// The first search with a given Size, Radius or Margin works out where the unit fits
// and at what cost, which takes as much memory as the grid. The grid keeps the results
// for the shapes in use, shares them among its views, and updates them locally
// after an edit.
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
	v.newLayer = newLayer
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
	if v.rules == nil && v.stepRules == nil && unit == (shape{size: 1}) {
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

	// This is always newLayer. As a field, it lets a program that makes no view link none of that code.
	newLayer func(base *terrain, source *layer, rules []rule, unit shape) *layer
}

// newCostedLayer returns an unbuilt layer for the Fixed rules, or nil if there are none.
func (v *view) newCostedLayer() *layer {
	if v.fixed == 0 {
		return nil
	}
	return v.newLayer(v.base, nil, v.rules[:v.fixed], shape{})
}

// over returns the same rules over another terrain; nil stays nil.
func (v *view) over(base *terrain) *view {
	if v == nil {
		return nil
	}
	moved := &view{base: base, rules: v.rules, fixed: v.fixed, shape: v.shape, stepRules: v.stepRules, newLayer: v.newLayer}
	moved.costed = moved.newCostedLayer()
	return moved
}

// dynamic reports whether some Cost rule must be asked anew by each search.
func (v *view) dynamic() bool { return v != nil && v.fixed < len(v.rules) }

// rulesSteps reports whether there is a Step rule.
func (v *view) rulesSteps() bool { return v != nil && v.stepRules != nil }

// top returns the last layer, or nil if there is none.
func (v *view) top() *layer {
	if v.shape.plain() {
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
	if v.shape.plain() {
		return v.cellCost(p)
	}
	l := v.top()
	if !v.dynamic() && l.sound() {
		return l.terrain.costs[v.base.id(p)], nil
	}
	return l.body.cost(v.base, p, v.dearest)
}

// dearest is a dearestFunc for the cells under all the Cost rules.
func (v *view) dearest(first Point, count int) (most float64, err error) {
	if v.rules == nil {
		return v.base.dearest(first, count)
	}
	if !v.dynamic() && v.costed.sound() {
		return v.costed.terrain.dearest(first, count)
	}
	for i := 0; i < count && most < infinity; i++ {
		cost, err := v.cellCost(first.Add(Pt(i, 0)))
		if err != nil {
			return cost, err
		}
		most = max(most, cost)
	}
	return most, nil
}

// groundCost is cellCost for any cell. It is +Inf off the grid, and NaN for a bad rule.
func (v *view) groundCost(p Point) float64 {
	if !p.In(v.base.bounds()) {
		return infinity
	}
	cost, _ := v.cellCost(p)
	return cost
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
			return math.NaN(), loweredCell(kind, p, cost, raised)
		}
		cost = math.Abs(raised) // not -0
	}
	return cost, nil
}

func loweredCell(kind string, p Point, cost, lowered float64) error {
	return fmt.Errorf("%w: a %s changes cell %v from %v to %v; it may only raise a cost",
		ErrInvalidCost, kind, p, cost, lowered)
}

// A layer is a terrain derived from a grid's: either under Fixed rules, or as a
// body finds it. The grid does not know of it. It catches up with edits when used.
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
	builder builder
}

// newLayer returns one that is yet to be built: of a shape, or if that is plain, of some Fixed rules.
func newLayer(base *terrain, source *layer, rules []rule, unit shape) *layer {
	l := &layer{base: base, source: source, rules: rules}
	if !unit.plain() {
		l.body = newBody(unit, base)
	}
	l.builder = &layerBuilder{layer: l}
	return l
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
	return l.lazy.need(c, l.base.log, l.builder)
}

func (l *layer) allocate() *terrain {
	t := blankTerrain(l.base.width, l.base.height, l.base.moves)
	t.bare = l.base
	t.forBody = l.body != nil && !l.body.point()
	return t
}

// A layerBuilder builds a layer and keeps it up to date.
type layerBuilder struct {
	*layer
	laid    int         // how many rows of the terrain are built
	pending editedAreas // of the base, still to be refreshed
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

func (l *layerBuilder) restart() {
	l.terrain = l.memory.result
	l.terrain.startAfresh()
	l.laid = 0
	l.pending = nil
	l.fits = nil
	l.faulty = nil
	l.scan.begin(l.body, l.ground(), l.base.bounds())
	// Laying rows ignores edges, so treat each edge as an edit to catch up with.
	if l.base.edges != nil {
		for _, id := range l.base.edges.cellsWithEdges() {
			l.pending.add(l.base.point(id))
		}
	}
}

// follow notes the areas edited, unless starting afresh is less work.
func (l *layerBuilder) follow(edits []edit) bool {
	l.pending.addEdits(l.base, edits)
	work := 0
	for _, edited := range l.pending {
		work += cellCount(l.affectedBy(edited))
		if work > len(l.base.costs)+threshold.Chunk {
			return false
		}
	}
	l.forgetFits(edits)
	return true
}

// forgetFits clears what is known of the positions that an edited edge bears on.
func (l *layerBuilder) forgetFits(edits []edit) {
	if l.fits == nil {
		return
	}
	var ends editedAreas
	for _, e := range edits {
		if e.node != e.detail {
			ends.add(l.base.point(e.node))
			ends.add(l.base.point(e.detail))
		}
	}
	for _, edited := range ends {
		eachCell(l.affectedBy(edited), func(p Point) { l.fits[l.base.id(p)] = fitUnknown })
	}
}

// advance lays some rows or, once all are laid, refreshes some edited areas.
func (l *layerBuilder) advance() (bool, error) {
	for work := 0; work < threshold.Chunk; work++ {
		if l.scan.area.Empty() && len(l.pending) == 0 {
			l.scan = bodyScan{}
			l.costs = nil
			return true, nil
		}
		if l.scan.area.Empty() {
			l.scan.begin(l.body, l.ground(), l.affectedBy(l.pending.pop()))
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

func (l *layerBuilder) allLaid() bool { return l.laid == l.terrain.height }

// deriveRows takes rows off the area in hand for about a chunk, puts their costs in
// l.costs, fences aside, and returns the work done.
func (l *layerBuilder) deriveRows() (work int) {
	scan := &l.scan
	l.costs = l.costs[:0]
	if l.body == nil {
		band := scan.area
		band.Max.Y = min(band.Max.Y, band.Min.Y+1+threshold.Chunk/band.Dx())
		eachCell(band, l.appendRuledCost)
		scan.area.Min.Y = band.Max.Y // only now, as a rule may panic
		return cellCount(band)
	}
	for work < threshold.Chunk && !scan.area.Empty() {
		row, rowWork := scan.nextRow()
		l.costs = append(l.costs, row...)
		work += rowWork
	}
	return work
}

func (l *layerBuilder) appendRuledCost(p Point) {
	id := l.base.id(p)
	cost, err := applyRules(l.rules, p, l.base.costs[id], "Fixed rule")
	delete(l.faulty, id)
	if err != nil {
		l.markFaulty(id)
		cost = infinity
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
	var marked []Point
	if t.forBody {
		marked = ground.nearEdgesIn(cellsUnder(area, l.body.extent))
	}
	if marked != nil && l.fits == nil {
		l.fits = make([]edgeFit, len(t.costs))
	}
	eachCell(area, func(p Point) {
		cost := l.costs[indexInArea(area, p)]
		if marked != nil && cost < infinity && l.fitAt(p, marked) == straddling {
			cost = infinity
		}
		t.set(t.id(p), cost)
	})
	switch {
	case l.fits != nil:
		eachCell(area, func(p Point) { l.refreshBodyEdges(p, marked) })
	case !t.forBody && l.base.edges != nil:
		eachCell(area, func(p Point) { t.replaceEdges(t.id(p), ground.edgesFrom(t.id(p))) })
	}
	l.markGrazing(area.Inset(-1))
}

// fitAt returns what is known of a position where no wall stops the body, having
// first looked for fences if need be. Marked is as for markedCells.
func (l *layerBuilder) fitAt(p Point, marked []Point) edgeFit {
	fit := &l.fits[l.terrain.id(p)]
	if *fit == fitUnknown {
		*fit = clearOfFences
		if l.body.straddles(l.ground(), p, marked) {
			*fit = straddling
		}
	}
	return *fit
}

// refreshBodyEdges gives a position its edges. One that is closed has none.
func (l *layerBuilder) refreshBodyEdges(p Point, marked []Point) {
	t := l.terrain
	id := t.id(p)
	fit := &l.fits[id]
	switch {
	case marked == nil || !t.isOpen(id):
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
func (t *terrain) nearEdgesIn(area image.Rectangle) (cells []Point) {
	if !t.hasEdges() {
		return nil
	}
	area = area.Intersect(t.bounds())
	for y := area.Min.Y; y < area.Max.Y; y++ {
		first := Pt(area.Min.X, y)
		for i, marks := range t.edges.cells[t.id(first):][:area.Dx()] {
			if marks.flags&nearEnd != 0 {
				cells = append(cells, first.Add(Pt(i, 0)))
			}
		}
	}
	return cells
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

// cellsUnder bounds the cells that a unit of some extent covers from any of some positions.
func cellsUnder(positions, extent image.Rectangle) image.Rectangle {
	return image.Rectangle{
		Min: positions.Min.Add(extent.Min),
		Max: positions.Max.Add(extent.Max).Sub(Pt(1, 1)),
	}
}

// affectedBy returns the positions whose cost or steps may depend on some edited cells.
func (l *layer) affectedBy(edited image.Rectangle) image.Rectangle {
	extent := cellRect(Point{})
	if l.body != nil {
		extent = l.body.sight
	}
	area := image.Rectangle{
		Min: edited.Min.Sub(extent.Max).Add(Pt(1, 1)),
		Max: edited.Max.Sub(extent.Min),
	}
	if l.body != nil && l.base.edges != nil {
		area = area.Inset(-1) // a step depends on the cells it enters and passes
	}
	return area.Intersect(l.base.bounds())
}
