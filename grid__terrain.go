package astar

import (
	"fmt"
	"image"
	"math"
	"slices"
	"sync/atomic"

	"github.com/astar/astar/internal/editlog"
	"github.com/astar/astar/internal/fault"
	"github.com/astar/astar/internal/graph"
	"github.com/astar/astar/internal/num"
	"github.com/astar/astar/internal/threshold"
)

// A terrain stores a grid's cells and what is derived from them. Cells are
// numbered row by row inside a border of walls, so a step needs no bounds
// check.
type terrain struct {
	width, height int
	stride        int32
	stepping

	costs      []float64    // by cell number; +Inf is a wall
	around     []directions // the open neighbours of each open cell; none for a wall
	costRanges num.CostTree
	texture    texture
	edges      *edgeSet // nil until there are any
	bare       *terrain // the same map under no rules: itself, unless it is a layer's
	forBody    bool     // its cells are the positions of a big or round unit

	// The log of edits, and what is derived on demand and then follows that log.
	log         *editlog.Log
	regions     regions
	regionLinks regionLinks
	portals     portalTable
	bodies      bodyCache
	attachments atomic.Pointer[[]attachment]
}

// A texture says how often costs change from cell to cell.
type texture struct {
	open   int // cells
	uneven int // pairs of open cells side by side that differ in cost
}

func newTerrain(width, height int, moves gridMoves, cost func(Point) float64) (*terrain, error) {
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

func checkGrid(width, height int, moves gridMoves) error {
	switch {
	case moves.corners().hex() && !moves.hex():
		return fmt.Errorf("astar: %v|UnitDiagonals is not a move rule, as hexagons have no diagonals", moves.corners())
	case !moves.valid():
		return fmt.Errorf("astar: %v is not a move rule; use Four, Eight, a variant of Eight or a Hex layout", moves)
	case width < 1 || height < 1:
		return fmt.Errorf("astar: a %d×%d grid has no cells; width and height must be 1 or more", width, height)
	case width > graph.MaxCells/height:
		return fmt.Errorf("%w: a %d×%d grid is too large; the most is %d cells", fault.ErrLimit, width, height, graph.MaxCells)
	}
	return nil
}

// blankTerrain returns a terrain whose rows are all still to be filled by layRow.
func blankTerrain(width, height int, moves gridMoves) *terrain {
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
		costRanges: num.EmptyCostTree(size),
	}
	t.attach()
	// This is large, so it is allocated here, which a search can do in the
	// background, and not later in the middle of a chunk.
	t.regions.labels = make([]int32, size)
	return t
}

// attach gives a new terrain its log, and points what is derived from it back at it.
func (t *terrain) attach() {
	t.log = new(editlog.Log)
	t.bare = t
	t.regions.terrain = t
	t.regionLinks.terrain = t
	t.portals.terrain = t
}

// startAfresh lets the rows be laid again.
func (t *terrain) startAfresh() {
	t.texture = texture{}
	t.edges = nil
	t.log.RecordEverything()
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
	last := next/num.CostBlock*num.CostBlock - 1
	if y == t.height-1 {
		fillWithWalls(t.costs[next:])
		t.finishRow(y)
		last = len(t.costs) - 1
	}
	if last >= first {
		t.costRanges.Rescan(t.costs, first, last)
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
		costs[i] = num.Inf
	}
}

func (t *terrain) bounds() image.Rectangle { return image.Rect(0, 0, t.width, t.height) }

// id returns the number of a cell.
func (t *terrain) id(p Point) int32 { return int32(p.Y+1)*t.stride + int32(p.X+1) }

// point is the inverse of id. It multiplies by the inverse of the stride, which is quicker than dividing.
func (t *terrain) point(id int32) Point {
	row := int32(uint64(uint32(id)) * uint64(t.perStride) >> (t.strideShift & 63))
	return Pt(int(id-row*t.stride)-1, int(row)-1)
}

// points lists some cells in a new slice.
func (t *terrain) points(ids []int32) []Point {
	cells := make([]Point, len(ids))
	for i, id := range ids {
		cells[i] = t.point(id)
	}
	return cells
}

func (t *terrain) isOpen(id int32) bool { return t.costs[id] <= math.MaxFloat64 }

// even reports whether all open cells cost the same.
func (t *terrain) even() bool {
	costs := t.costRanges.All()
	return costs.Least >= costs.Most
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
	t.costRanges.Update(t.costs, int(id), old)
	if old == num.Inf || cost == num.Inf {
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
	return num.OneIf(t.isOpen(neighbour)) & num.OneIf(t.costs[neighbour] != t.costs[id])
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
	t.log.Record(editlog.Edit{CostKey: editlog.CostKey{Node: from, Detail: to}, Old: old}, len(t.costs))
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
	c.cloneAttachments(t)
	return c
}

// cheapestStep returns a cost by which to size the queue's buckets.
func (t *terrain) cheapestStep() float64 {
	return min(max(t.costRanges.All().LeastPositive, num.Tiny), num.Vast)
}

func (t *terrain) costNow(key editlog.CostKey) float64 {
	if isCell := key.Node == key.Detail; isCell {
		return t.costs[key.Node]
	}
	return t.edgeCost(key.Node, key.Detail)
}

func (t *terrain) hasFallen(key editlog.CostKey, before func(editlog.CostKey) float64) (editlog.CostKey, bool) {
	now, original := t.costNow(key), before(key)
	newEdge := original == unset && now != unset
	if !newEdge {
		return key, now < original
	}
	// Compare the edge with the ordinary step that it replaces.
	d := t.stepBetween(t.point(key.Node), t.point(key.Detail))
	if d == anyDirection || t.moves.crossesCorner(d) {
		return key, now < num.Inf // there may have been no step here
	}
	cellEntered := editlog.CostKey{Node: key.Detail, Detail: key.Detail}
	return key, now < t.stepCost(d, before(cellEntered))
}

// openCells counts them.
func (t *terrain) openCells() int { return t.texture.open }

// isMostlyEven reports whether few cells differ in cost from those beside them.
func (t *terrain) isMostlyEven() bool {
	return t.texture.uneven < t.texture.open/2+threshold.SmallGrid/4
}

// CostRange returns that of the open cells.
func (t *terrain) costRange() num.CostRange { return t.costRanges.All() }

// regionOf is valid while the regions are known.
func (t *terrain) regionOf(id int32) int32 { return t.regions.of(id) }
