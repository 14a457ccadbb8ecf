package grid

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

// A Terrain stores a grid's cells and what is derived from them. Cells are
// numbered row by row inside a border of walls, so a step needs no bounds
// check.
type Terrain struct {
	Width, Height int
	Stride        int32
	Stepping

	Costs      []float64    // by cell number; +Inf is a wall
	Around     []Directions // the open neighbours of each open cell; none for a wall
	costRanges num.CostTree
	texture    texture
	edges      *edgeSet // nil until there are any
	bare       *Terrain // the same map under no rules: itself, unless it is a layer's
	ForBody    bool     // its cells are the positions of a big or round unit

	// The Log of edits, and what is derived on demand and then follows that log.
	Log         *editlog.Log
	regions     regions
	regionLinks regionLinks
	portals     portalTable
	bodies      bodyCache
	attachments atomic.Pointer[[]Attachment]
}

// A texture says how often costs change from cell to cell.
type texture struct {
	open   int // cells
	uneven int // pairs of open cells side by side that differ in cost
}

func newTerrain(width, height int, moves Moves, cost func(image.Point) float64) (*Terrain, error) {
	if err := Check(width, height, moves); err != nil {
		return nil, err
	}
	t := blankTerrain(width, height, moves)
	row := make([]float64, width)
	for y := range height {
		for x := range row {
			c := cost(image.Pt(x, y))
			if !(c >= 0) {
				return nil, invalidCell(image.Pt(x, y), c)
			}
			row[x] = math.Abs(c) // not -0
		}
		t.layRow(y, row)
	}
	return t, nil
}

func Check(width, height int, moves Moves) error {
	switch {
	case moves.Corners().Hex() && !moves.Hex():
		return fmt.Errorf("astar: %v|UnitDiagonals is not a move rule, as hexagons have no diagonals", moves.Corners())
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
func blankTerrain(width, height int, moves Moves) *Terrain {
	// One border column serves both sides. A stride that is a multiple of 64
	// would put a whole column in the same few cache sets.
	stride := width + 1
	if stride%64 == 0 {
		stride++
	}
	size := (height+2)*stride + 1
	t := &Terrain{
		Width:      width,
		Height:     height,
		Stride:     int32(stride),
		Stepping:   NewStepping(moves, stride),
		Costs:      make([]float64, size),
		Around:     make([]Directions, size),
		costRanges: num.EmptyCostTree(size),
	}
	t.attach()
	// This is large, so it is allocated here, which a search can do in the
	// background, and not later in the middle of a chunk.
	t.regions.labels = make([]int32, size)
	return t
}

// attach gives a new terrain its log, and points what is derived from it back at it.
func (t *Terrain) attach() {
	t.Log = new(editlog.Log)
	t.bare = t
	t.regions.terrain = t
	t.regionLinks.terrain = t
	t.portals.terrain = t
}

// startAfresh lets the rows be laid again.
func (t *Terrain) startAfresh() {
	t.texture = texture{}
	t.edges = nil
	t.Log.RecordEverything()
}

// layRow gives a row its costs. Rows must be laid in order, from the top.
func (t *Terrain) layRow(y int, costs []float64) {
	first := int(t.ID(image.Pt(0, y)))
	next := first + int(t.Stride)
	if y == 0 {
		fillWithWalls(t.Costs[:first])
	}
	copy(t.Costs[first:], costs)
	fillWithWalls(t.Costs[first+t.Width : next])
	if y > 0 {
		t.finishRow(y - 1)
	}
	// The cost tree may scan only blocks that have been laid in full.
	last := next/num.CostBlock*num.CostBlock - 1
	if y == t.Height-1 {
		fillWithWalls(t.Costs[next:])
		t.finishRow(y)
		last = len(t.Costs) - 1
	}
	if last >= first {
		t.costRanges.Rescan(t.Costs, first, last)
	}
}

// finishRow derives the open neighbours and the texture of a row, once the row below is laid.
func (t *Terrain) finishRow(y int) {
	last := t.ID(image.Pt(t.Width-1, y))
	for id := t.ID(image.Pt(0, y)); id <= last; id++ {
		t.Around[id] = t.OpenAround(t.Costs, id)
		if t.IsOpen(id) {
			t.texture.open++
			t.texture.uneven += t.differs(id, id-1) + t.differs(id, id-t.Stride)
		}
	}
}

func fillWithWalls(costs []float64) {
	for i := range costs {
		costs[i] = num.Inf
	}
}

func (t *Terrain) Bounds() image.Rectangle { return image.Rect(0, 0, t.Width, t.Height) }

func (t *Terrain) IsOpen(id int32) bool { return t.Costs[id] <= math.MaxFloat64 }

// Even reports whether all open cells cost the same.
func (t *Terrain) Even() bool {
	costs := t.costRanges.All()
	return costs.Least >= costs.Most
}

// set changes the cost of a cell.
func (t *Terrain) set(id int32, cost float64) {
	old := t.Costs[id]
	if cost == old {
		return
	}
	t.record(id, id, old)
	t.tally(id, -1)
	t.Costs[id] = cost
	t.tally(id, 1)
	t.costRanges.Update(t.Costs, int(id), old)
	if old == num.Inf || cost == num.Inf {
		t.renewAround(id)
	}
}

// renewAround updates the open neighbours of a cell that has opened or closed,
// and of the cells about it.
func (t *Terrain) renewAround(id int32) {
	before := t.Around[id]
	t.Around[id] = t.OpenAround(t.Costs, id)
	for rest := before | t.Around[id]; rest != 0; rest &= rest - 1 {
		d := FirstOf(rest)
		t.Around[id+t.Offsets[d]] ^= d.Opposite().Bit()
	}
}

// differs returns 1 if the neighbour of an open cell is open at another cost.
func (t *Terrain) differs(id, neighbour int32) int {
	return num.OneIf(t.IsOpen(neighbour)) & num.OneIf(t.Costs[neighbour] != t.Costs[id])
}

// tally adds a cell to the texture, or with a sign of -1 takes it away.
func (t *Terrain) tally(id int32, sign int) {
	if t.IsOpen(id) {
		t.texture.open += sign
		for _, offset := range t.Offsets[:4] {
			t.texture.uneven += sign * t.differs(id, id+offset)
		}
	}
}

// record logs an edit that is about to be made to a cell, or to the step between two.
func (t *Terrain) record(from, to int32, old float64) {
	t.Log.Record(editlog.Edit{CostKey: editlog.CostKey{Node: from, Detail: to}, Old: old}, len(t.Costs))
}

// clone copies the cells and what has been worked out about them.
func (t *Terrain) clone() *Terrain {
	c := &Terrain{
		Width:      t.Width,
		Height:     t.Height,
		Stride:     t.Stride,
		Stepping:   t.Stepping,
		Costs:      slices.Clone(t.Costs),
		Around:     slices.Clone(t.Around),
		costRanges: slices.Clone(t.costRanges),
		texture:    t.texture,
		edges:      t.edges.clone(),
	}
	c.attach()
	if t.KnowsRegions() {
		c.regions.copyFrom(&t.regions)
	}
	c.cloneAttachments(t)
	return c
}

// CheapestStep returns a cost by which to size the queue's buckets.
func (t *Terrain) CheapestStep() float64 {
	return min(max(t.costRanges.All().LeastPositive, num.Tiny), num.Vast)
}

func (t *Terrain) CostNow(key editlog.CostKey) float64 {
	if isCell := key.Node == key.Detail; isCell {
		return t.Costs[key.Node]
	}
	return t.EdgeCost(key.Node, key.Detail)
}

func (t *Terrain) HasFallen(key editlog.CostKey, before func(editlog.CostKey) float64) (editlog.CostKey, bool) {
	now, original := t.CostNow(key), before(key)
	newEdge := original == Unset && now != Unset
	if !newEdge {
		return key, now < original
	}
	// Compare the edge with the ordinary step that it replaces.
	d := t.StepBetween(t.Point(key.Node), t.Point(key.Detail))
	if d == AnyDirection || t.Moves.CrossesCorner(d) {
		return key, now < num.Inf // there may have been no step here
	}
	cellEntered := editlog.CostKey{Node: key.Detail, Detail: key.Detail}
	return key, now < t.StepCost(d, before(cellEntered))
}

// Bare returns the same map under no rules.
func (t *Terrain) Bare() *Terrain { return t.bare }

// OpenCells counts them.
func (t *Terrain) OpenCells() int { return t.texture.open }

// Roughness counts the places where a step costs other than the one before.
func (t *Terrain) Roughness() int {
	const perEnd = 2 // as a cell of a road differs from those on either side
	if t.edges == nil {
		return t.texture.uneven
	}
	return t.texture.uneven + perEnd*t.edges.openEnds
}

// IsMostlyEven reports whether few cells differ in cost from those beside them.
func (t *Terrain) IsMostlyEven() bool {
	return t.Roughness() < t.texture.open/2+threshold.SmallGrid/4
}

// CostRange returns that of the open cells.
func (t *Terrain) CostRange() num.CostRange { return t.costRanges.All() }

// RegionOf is valid while the regions are known.
func (t *Terrain) RegionOf(id int32) int32 { return t.regions.of(id) }
