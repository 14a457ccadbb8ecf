package astar

import (
	"fmt"
	"image"
	"math"
	"slices"
	"sync/atomic"
)

// This file has Grid and the terrain that stores its cells: building, reading
// and editing them, and bounding the cost between two.

// Grid is a rectangle of cells, each a wall or open at some cost. A step costs
// its length times the cost of the cell it enters, unless [Grid.SetEdge] says
// otherwise.
//
// Any number of goroutines may search a Grid at once. An edit needs exclusive
// access, like a write to a map.
type Grid struct {
	level *level
	rules *atomic.Pointer[view] // nil unless made by With
}

// A level is what a grid shares with its views, so that they all see the new
// terrain when a stored grid is loaded into one.
type level struct{ terrain *terrain }

// gridOf returns the Grid that shows a level through a view, which may be nil.
func gridOf(l *level, v *view) *Grid {
	g := &Grid{level: l}
	if v != nil {
		g.rules = new(atomic.Pointer[view])
		g.rules.Store(v)
	}
	return g
}

func (g *Grid) terrain() *terrain { return g.level.terrain }

// view returns the grid's rules as they apply to its present terrain, or nil if it has none.
func (g *Grid) view() *view {
	if g.rules == nil {
		return nil
	}
	v := g.rules.Load()
	if v.base != g.terrain() { // a load has replaced it
		g.rules.CompareAndSwap(v, v.over(g.terrain()))
		return g.rules.Load()
	}
	return v
}

// NewGrid returns a grid of open cells that cost 1. It refuses with [ErrLimit]
// a grid of more than 2^28 cells, or 2^24 on 32-bit platforms and WebAssembly.
func NewGrid(width, height int, moves Moves) (*Grid, error) {
	return buildGrid(width, height, moves, func(Point) float64 { return 1 })
}

// GridFromMatrix returns a grid in which the cell at (x, y) costs
// cost(rows[y][x]); +Inf is a wall. The rows must be of one length.
func GridFromMatrix[T any](rows [][]T, moves Moves, cost func(T) float64) (*Grid, error) {
	if cost == nil {
		return nil, errNilCost
	}
	width := 0
	if len(rows) > 0 {
		width = len(rows[0])
	}
	for y, row := range rows {
		if len(row) != width {
			return nil, fmt.Errorf("astar: ragged matrix: row %d has %d cells, but row 0 has %d", y, len(row), width)
		}
	}
	return loadGrid(width, len(rows), moves, func(p Point) float64 { return cost(rows[p.Y][p.X]) })
}

func buildGrid(width, height int, moves Moves, cost func(Point) float64) (*Grid, error) {
	t, err := newTerrain(width, height, moves, cost)
	if err != nil {
		return nil, err
	}
	return gridOf(&level{t}, nil), nil
}

// loadGrid is buildGrid for a finished map: it also precomputes what the first
// search would otherwise have to.
func loadGrid(width, height int, moves Moves, cost func(Point) float64) (*Grid, error) {
	g, err := buildGrid(width, height, moves, cost)
	if err != nil {
		return nil, err
	}
	t := g.terrain()
	if err := t.needRegions(checkpoint{}); err != nil {
		return g, err
	}
	if !t.canJump() {
		return g, nil
	}
	return g, t.needJumps(checkpoint{})
}

// Bounds returns the rectangle that holds the cells. Its Min is (0, 0).
func (g *Grid) Bounds() image.Rectangle {
	if g == nil || g.level == nil {
		return image.Rectangle{}
	}
	return g.terrain().bounds()
}

// Moves returns the grid's move rule.
func (g *Grid) Moves() Moves {
	if g.Bounds().Empty() {
		return 0
	}
	return g.terrain().moves
}

// Cost returns the cost of entering p: +Inf for a wall or off the grid, and
// NaN where one of the [Rules] gives an invalid cost.
func (g *Grid) Cost(p Point) float64 {
	cost, _ := g.cost(p)
	return cost
}

// cost is Cost with the error of a bad rule.
func (g *Grid) cost(p Point) (float64, error) {
	switch {
	case !p.In(g.Bounds()):
		return infinity, nil
	case g.view() != nil:
		return g.view().cost(p)
	}
	return g.terrain().costs[g.terrain().id(p)], nil
}

// SetCost sets the cost of entering p to zero or more; +Inf makes it a wall.
// The next search repairs what the grid has precomputed around p: there is no
// rebuild to call.
func (g *Grid) SetCost(p Point, cost float64) error {
	if err := g.checkBounds(p, "cell"); err != nil {
		return err
	}
	if !(cost >= 0) {
		return invalidCell(p, cost)
	}
	t := g.terrain()
	t.set(t.id(p), math.Abs(cost)) // not -0
	return nil
}

func invalidCell(p Point, cost float64) error {
	return fmt.Errorf("%w: cell %v costs %v", ErrInvalidCost, p, cost)
}

// checkBounds returns an error, which calls p by its role, if p is off the grid.
func (g *Grid) checkBounds(p Point, role string) error {
	if b := g.Bounds(); !p.In(b) {
		return offTheGrid(p, role, b)
	}
	return nil
}

// Clone returns a grid that can be edited without touching g, and may be called
// while g is being searched. The clone of a view is that view of a clone.
// [Landmarks] stay with the grid that made them.
func (g *Grid) Clone() *Grid {
	if g.Bounds().Empty() {
		return nil
	}
	t := g.terrain().clone()
	return gridOf(&level{t}, g.view().over(t))
}

// Estimate is the tightest metric that cannot overestimate on g as it is now,
// allowing for any portals. It makes g a [Heuristic], for a graph of your own
// that wraps the grid and makes no step cheaper.
func (g *Grid) Estimate(from, goal Point) float64 {
	if g.Bounds().Empty() {
		return 0
	}
	t := g.terrain()
	metric := t.moves.metric()
	scale := t.scale(metric)
	cheap := t.undercuts()
	a, b := cheap.warp.move(t.moves.positionOf(from)), cheap.warp.move(t.moves.positionOf(goal))
	// A path that takes portals must reach the entry of one, and come from the exit of one.
	toEntry, fromEntry := infinity, infinity
	for _, group := range cheap.portals {
		toEntry = min(toEntry, float64(scale*metric.span(group.entry.gap(a))))
		fromEntry = min(fromEntry, group.cost+float64(scale*metric.span(group.exit.gap(b))))
	}
	return min(scale*metric.between(a, b), toEntry+fromEntry)
}

// AppendEdges appends the steps allowed from a cell; a wall has none.
func (g *Grid) AppendEdges(dst []Edge[Point], from Point) []Edge[Point] {
	if !from.In(g.Bounds()) {
		return dst
	}
	var buffer [8]arc
	var arcs []arc
	t := g.terrain()
	if g.view() == nil {
		arcs = t.appendSteps(buffer[:0], t.id(from), false)
	} else {
		arcs, _ = g.view().appendSteps(buffer[:0], from)
	}
	for _, a := range arcs {
		to := from.Add(steps[a.tag&7])
		if direction(a.tag) == byEdge {
			to = t.point(a.to)
		}
		dst = append(dst, Edge[Point]{to, a.cost})
	}
	return dst
}

// size returns how many cell numbers there are, with those of the border.
func (g *Grid) size() int { return len(g.terrain().costs) }

func (g *Grid) edits() *editLog {
	if g.Bounds().Empty() {
		return nil
	}
	return g.terrain().log
}

// A terrain stores a grid's cells and what is derived from them. Cells are
// numbered row by row inside a border of walls, so a step needs no bounds
// check.
type terrain struct {
	width, height int
	stride        int32
	stepping

	costs      []float64    // by cell number; +Inf is a wall
	around     []directions // the open neighbours of each open cell; none for a wall
	costRanges costTree
	texture    texture
	edges      *edgeSet // nil until there are any
	bare       *terrain // the same map under no rules: itself, unless it is a layer's
	forBody    bool     // its cells are the positions of a big or round unit

	// The log of edits, and what is derived on demand and then follows that log.
	log         *editLog
	regions     regions
	regionLinks regionLinks
	jumps       jumpTable
	portals     portalTable
	bodies      bodyCache
	sight       atomic.Pointer[sightTable] // nil until an any-angle search needs it
}

// A texture says how often costs change from cell to cell.
type texture struct {
	open   int // cells
	uneven int // pairs of open cells side by side that differ in cost
}

func newTerrain(width, height int, moves Moves, cost func(Point) float64) (*terrain, error) {
	if err := checkGrid(width, height, moves); err != nil {
		return nil, err
	}
	t := blankTerrain(width, height, moves)
	row := make([]float64, width)
	for y := range height {
		for x := range row {
			c := cost(Pt(x, y))
			if !(c >= 0) {
				return nil, invalidCell(Pt(x, y), c)
			}
			row[x] = math.Abs(c) // not -0
		}
		t.layRow(y, row)
	}
	return t, nil
}

func checkGrid(width, height int, moves Moves) error {
	switch {
	case moves.corners().hex() && !moves.hex():
		return fmt.Errorf("astar: %v|UnitDiagonals is not a move rule, as hexagons have no diagonals", moves.corners())
	case !moves.valid():
		return fmt.Errorf("astar: %v is not a move rule; use Four, Eight, a variant of Eight or a Hex layout", moves)
	case width < 1 || height < 1:
		return fmt.Errorf("astar: a %d×%d grid has no cells; width and height must be 1 or more", width, height)
	case width > maxCells/height:
		return fmt.Errorf("%w: a %d×%d grid is too large; the most is %d cells", ErrLimit, width, height, maxCells)
	}
	return nil
}

// blankTerrain returns a terrain whose rows are all still to be filled by layRow.
func blankTerrain(width, height int, moves Moves) *terrain {
	// One border column serves both sides. A stride that is a multiple of 64
	// would put a whole column in the same few cache sets.
	stride := width + 1
	if stride%64 == 0 {
		stride++
	}
	size := (height+2)*stride + 1
	t := &terrain{
		width:      width,
		height:     height,
		stride:     int32(stride),
		stepping:   newStepping(moves, stride),
		costs:      make([]float64, size),
		around:     make([]directions, size),
		costRanges: emptyCostTree(size),
	}
	t.attach()
	// These are large, so they are allocated here, which a search can do in the
	// background, and not later in the middle of a chunk.
	t.regions.labels = make([]int32, size)
	if !moves.hex() {
		t.jumps.cells = make([][4]jump, size)
	}
	return t
}

// attach gives a new terrain its log, and points what is derived from it back at it.
func (t *terrain) attach() {
	t.log = new(editLog)
	t.bare = t
	t.regions.terrain = t
	t.regionLinks.terrain = t
	t.jumps.terrain = t
	t.portals.terrain = t
}

// startAfresh lets the rows be laid again.
func (t *terrain) startAfresh() {
	t.texture = texture{}
	t.edges = nil
	t.log.recordEverything()
}

// layRow gives a row its costs. Rows must be laid in order, from the top.
func (t *terrain) layRow(y int, costs []float64) {
	first := int(t.id(Pt(0, y)))
	next := first + int(t.stride)
	if y == 0 {
		fillWithWalls(t.costs[:first])
	}
	copy(t.costs[first:], costs)
	fillWithWalls(t.costs[first+t.width : next])
	if y > 0 {
		t.finishRow(y - 1)
	}
	// The cost tree may scan only blocks that have been laid in full.
	last := next/costBlock*costBlock - 1
	if y == t.height-1 {
		fillWithWalls(t.costs[next:])
		t.finishRow(y)
		last = len(t.costs) - 1
	}
	if last >= first {
		t.costRanges.rescan(t.costs, first, last)
	}
}

// finishRow derives the open neighbours and the texture of a row, once the row below is laid.
func (t *terrain) finishRow(y int) {
	last := t.id(Pt(t.width-1, y))
	for id := t.id(Pt(0, y)); id <= last; id++ {
		t.around[id] = t.openAround(t.costs, id)
		if t.isOpen(id) {
			t.texture.open++
			t.texture.uneven += t.differs(id, id-1) + t.differs(id, id-t.stride)
		}
	}
}

func fillWithWalls(costs []float64) {
	for i := range costs {
		costs[i] = infinity
	}
}

func (t *terrain) bounds() image.Rectangle { return image.Rect(0, 0, t.width, t.height) }

// id returns the number of a cell.
func (t *terrain) id(p Point) int32 { return int32(p.Y+1)*t.stride + int32(p.X+1) }

// point is the inverse of id. It divides unsigned numbers, which is quicker.
func (t *terrain) point(id int32) Point {
	return Pt(int(uint32(id)%uint32(t.stride))-1, int(uint32(id)/uint32(t.stride))-1)
}

func (t *terrain) isOpen(id int32) bool { return t.costs[id] <= math.MaxFloat64 }

// even reports whether all open cells cost the same.
func (t *terrain) even() bool {
	costs := t.costRanges.all()
	return costs.least >= costs.most
}

// set changes the cost of a cell.
func (t *terrain) set(id int32, cost float64) {
	old := t.costs[id]
	if cost == old {
		return
	}
	t.record(id, id, old)
	t.tally(id, -1)
	t.costs[id] = cost
	t.tally(id, 1)
	t.costRanges.update(t.costs, int(id), old)
	if old == infinity || cost == infinity {
		t.renewAround(id)
	}
}

// renewAround updates the open neighbours of a cell that has opened or closed,
// and of the cells about it.
func (t *terrain) renewAround(id int32) {
	before := t.around[id]
	t.around[id] = t.openAround(t.costs, id)
	for rest := before | t.around[id]; rest != 0; rest &= rest - 1 {
		d := firstOf(rest)
		t.around[id+t.offsets[d]] ^= d.opposite().bit()
	}
}

// differs returns 1 if the neighbour of an open cell is open at another cost.
func (t *terrain) differs(id, neighbour int32) int {
	return oneIf(t.isOpen(neighbour)) & oneIf(t.costs[neighbour] != t.costs[id])
}

// tally adds a cell to the texture, or with a sign of -1 takes it away.
func (t *terrain) tally(id int32, sign int) {
	if t.isOpen(id) {
		t.texture.open += sign
		for _, offset := range t.offsets[:4] {
			t.texture.uneven += sign * t.differs(id, id+offset)
		}
	}
}

// record logs an edit that is about to be made to a cell, or to the step between two.
func (t *terrain) record(from, to int32, old float64) {
	t.log.record(edit{costKey{from, to}, old}, len(t.costs))
}

// clone copies the cells and what has been worked out about them.
func (t *terrain) clone() *terrain {
	c := &terrain{
		width:      t.width,
		height:     t.height,
		stride:     t.stride,
		stepping:   t.stepping,
		costs:      slices.Clone(t.costs),
		around:     slices.Clone(t.around),
		costRanges: slices.Clone(t.costRanges),
		texture:    t.texture,
		edges:      t.edges.clone(),
	}
	c.attach()
	if t.knowsRegions() {
		c.regions.copyFrom(&t.regions)
	}
	// Repairing the original spares each later clone the same work.
	if t.jumps.everFinished() && t.canJump() {
		_ = t.needJumps(checkpoint{}) // which cannot fail
		c.jumps.copyFrom(&t.jumps)
	}
	return c
}

// Rectangles of cells.

// cellRect returns the rectangle that holds just one cell.
func cellRect(p Point) image.Rectangle { return image.Rectangle{Min: p, Max: p.Add(Pt(1, 1))} }

func cellCount(area image.Rectangle) int { return area.Dx() * area.Dy() }

// indexInArea returns where p comes among the cells of an area, row by row.
func indexInArea(area image.Rectangle, p Point) int {
	return (p.Y-area.Min.Y)*area.Dx() + p.X - area.Min.X
}

// eachCell visits the cells of an area, row by row.
func eachCell(area image.Rectangle, visit func(Point)) {
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			visit(Pt(x, y))
		}
	}
}

// editedAreas is a list of rectangles that cover some edited cells.
type editedAreas []image.Rectangle

// addEdits covers the cells of each edit.
func (areas *editedAreas) addEdits(t *terrain, edits []edit) {
	for _, e := range edits {
		areas.add(t.point(e.node))
		if e.detail != e.node {
			areas.add(t.point(e.detail))
		}
	}
}

// add covers a cell. Edits tend to come in blocks, so it tries to grow a recent area.
func (areas *editedAreas) add(p Point) {
	const (
		recent      = 16 // areas
		closeBy     = 4  // cells
		longestSide = 64 // cells
	)
	list := *areas
	for i := len(list) - 1; i >= max(len(list)-recent, 0); i-- {
		joined := list[i].Union(cellRect(p))
		near := p.In(list[i].Inset(-closeBy))
		if near && max(joined.Dx(), joined.Dy()) <= longestSide {
			list[i] = joined
			return
		}
	}
	*areas = append(list, cellRect(p))
}

// pop removes the last area.
func (areas *editedAreas) pop() image.Rectangle {
	last := len(*areas) - 1
	area := (*areas)[last]
	*areas = (*areas)[:last]
	return area
}

func offTheGrid(p Point, role string, b image.Rectangle) error {
	return fmt.Errorf("%w: %s %v is off the %d×%d grid", ErrOutOfBounds, role, p, b.Dx(), b.Dy())
}
