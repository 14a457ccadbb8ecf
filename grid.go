package astar

import (
	"fmt"
	"image"
	"math"
	"slices"
	"sync/atomic"
)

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

// A level is what a grid shares with its views. A load replaces its terrain.
type level struct{ terrain *terrain }

// gridOf returns a level under a view, which may be nil.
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
	if v.base != g.terrain() {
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
	for y, row := range rows {
		if width = len(rows[0]); len(row) != width {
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

// loadGrid builds a finished map, and does now what its first search would.
func loadGrid(width, height int, moves Moves, cost func(Point) float64) (*Grid, error) {
	g, err := buildGrid(width, height, moves, cost)
	if err == nil {
		err = g.terrain().needRegions(checkpoint{})
	}
	if err == nil && g.terrain().canJump() {
		err = g.terrain().needJumps(checkpoint{})
	}
	return g, err
}

// Bounds returns the rectangle that holds the cells. Its Min is (0, 0).
func (g *Grid) Bounds() image.Rectangle {
	if g == nil || g.level == nil {
		return image.Rectangle{}
	}
	return g.terrain().bounds()
}

// Cost returns the cost of entering p: +Inf for a wall or off the grid, and
// NaN where one of the [Rules] gives an invalid cost.
func (g *Grid) Cost(p Point) float64 {
	cost, _ := g.cost(p)
	return cost
}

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

func (g *Grid) checkBounds(p Point, role string) error {
	if b := g.Bounds(); !p.In(b) {
		return fmt.Errorf("%w: %s %v is off the %d×%d grid", ErrOutOfBounds, role, p, b.Dx(), b.Dy())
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
	m, a, b := t.moves.metric(), t.moves.positionOf(from), t.moves.positionOf(goal)
	scale, toEntry, fromEntry := t.scale(m), infinity, infinity
	for _, s := range t.portalGroups() {
		toEntry = min(toEntry, float64(scale*m.span(s.entry.gap(a))))
		fromEntry = min(fromEntry, s.cost+float64(scale*m.span(s.exit.gap(b))))
	}
	return min(scale*m.between(a, b), toEntry+fromEntry)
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
		arcs = g.view().appendSteps(buffer[:0], from)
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

func (g *Grid) size() int { return len(g.terrain().costs) }

func (g *Grid) edits() *editLog {
	if g.Bounds().Empty() {
		return nil
	}
	return g.terrain().log
}

func cellRect(p Point) image.Rectangle { return image.Rectangle{Min: p, Max: p.Add(Pt(1, 1))} }

func eachCell(area image.Rectangle, visit func(Point)) {
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			visit(Pt(x, y))
		}
	}
}

// terrain stores a grid's cells and what is derived from them. Cells are
// numbered row by row inside a border of walls, so a step needs no bounds
// check.
type terrain struct {
	width, height int
	stride        int32
	stepping

	costs      []float64
	around     []directions // the open neighbours of each open cell; none for a wall
	costRanges costTree
	texture    texture
	edges      *edgeSet // nil until there are any
	bare       *terrain // under no rules: itself, unless it is a layer
	forBody    bool     // its cells are the positions of a big or round unit

	log     *editLog
	regions regions
	jumps   jumpTable
	portals portalTable
	bodies  bodyCache
}

// texture counts the open cells, and the open pairs side by side that differ in cost.
type texture struct{ open, uneven int }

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

// blankTerrain returns one whose rows are all still to be laid.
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
	// These are large, so they are made now, where a context may be minded.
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
	t.jumps.terrain = t
	t.portals.terrain = t
}

// startAfresh lets the rows be laid again.
func (t *terrain) startAfresh() {
	t.texture = texture{}
	t.edges = nil
	t.log.recordEverything()
}

// layRow gives the next row its costs, and finishes the one above.
func (t *terrain) layRow(y int, costs []float64) {
	first, stride := int(t.id(Pt(0, y))), int(t.stride)
	wall := func(cells []float64) {
		for i := range cells {
			cells[i] = infinity
		}
	}
	finish := func(y int) {
		for id := t.id(Pt(0, y)); id <= t.id(Pt(t.width-1, y)); id++ {
			if t.around[id] = t.openAround(t.costs, id); t.isOpen(id) {
				t.texture.open++
				t.texture.uneven += t.differs(id, id-1) + t.differs(id, id-t.stride)
			}
		}
	}
	if y == 0 {
		wall(t.costs[:first])
	}
	copy(t.costs[first:], costs)
	wall(t.costs[first+t.width : first+stride])
	if y > 0 {
		finish(y - 1)
	}
	// Only blocks that have been laid in full may be scanned.
	laid := (first+stride)/costBlock*costBlock - 1
	if y == t.height-1 {
		wall(t.costs[first+stride:])
		finish(y)
		laid = len(t.costs) - 1
	}
	if laid >= first {
		t.costRanges.rescan(t.costs, first, laid)
	}
}

func newTerrain(width, height int, moves Moves, cost func(Point) float64) (*terrain, error) {
	if err := checkGrid(width, height, moves); err != nil {
		return nil, err
	}
	t, row := blankTerrain(width, height, moves), make([]float64, width)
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

func (t *terrain) bounds() image.Rectangle { return image.Rect(0, 0, t.width, t.height) }

func (t *terrain) id(p Point) int32 { return int32(p.Y+1)*t.stride + int32(p.X+1) }

func (t *terrain) point(id int32) Point {
	return Pt(int(uint32(id)%uint32(t.stride))-1, int(uint32(id)/uint32(t.stride))-1)
}

func (t *terrain) isOpen(id int32) bool { return t.costs[id] <= math.MaxFloat64 }

// even reports whether all open cells cost the same.
func (t *terrain) even() bool {
	costs := t.costRanges.all()
	return costs.least >= costs.most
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
	if old != infinity && cost != infinity {
		return
	}
	before := t.around[id]
	t.around[id] = t.openAround(t.costs, id)
	for rest := before | t.around[id]; rest != 0; rest &= rest - 1 {
		d := firstOf(rest)
		t.around[id+t.offsets[d]] ^= d.turn(2).bit()
	}
}

// record logs an edit that is about to be made to a cell, or to the step between two.
func (t *terrain) record(from, to int32, old float64) {
	t.log.record(edit{costKey{from, to}, old}, len(t.costs))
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

// add joins a cell to a recent area close by, as edits come in blocks.
func (areas *editedAreas) add(p Point) {
	const recent, closeBy, longestSide = 16, 4, 64
	list := *areas
	for i := len(list) - 1; i >= max(len(list)-recent, 0); i-- {
		joined := list[i].Union(cellRect(p))
		if p.In(list[i].Inset(-closeBy)) && max(joined.Dx(), joined.Dy()) <= longestSide {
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

// scale returns the largest factor at which m cannot overestimate, shortcuts
// aside. It is capped so that no estimate overflows.
func (t *terrain) scale(m Metric) float64 {
	scale := min(t.costRanges.all().least, vast)
	if span := m.span(position{x: 1, y: 1}); t.moves != Four && span > t.moves.diagonal() {
		scale *= t.moves.diagonal() / span
	}
	return scale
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

// A grid of fewer cells than this has its regions worked out without a second thought.
const smallGrid = 1 << 14
