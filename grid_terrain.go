package astar

import (
	"fmt"
	"image"
	"math"
	"math/bits"
	"runtime"
	"slices"
)

var maxCells = func() int {
	if bits.UintSize == 32 || runtime.GOARCH == "wasm" {
		return 1 << 24
	}
	return 1 << 28
}()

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

	regions regions
	jumps   jumpTable

	log     *editLog // nil in a layer
	journal journal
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
	t := &terrain{width: width, height: height, stride: int32(stride), stepping: newStepping(moves, stride)}
	t.costs, t.around, t.costRanges = make([]float64, size), make([]directions, size), emptyCostTree(size)
	if t.regions.labels = make([]int32, size); !moves.hex() {
		t.jumps.cells = make([][4]jump, size)
	}
	return t
}

// startAfresh lets the rows be laid again.
func (t *terrain) startAfresh() {
	t.texture, t.edges = texture{}, nil
	t.regions.drop()
	t.jumps.drop()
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
	t.log = new(editLog)
	t.bare = t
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

// set changes the cost of a cell, and repairs all but the jumps.
func (t *terrain) set(id int32, cost float64) {
	old := t.costs[id]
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
	t.repairRegions(id, before)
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
		width: t.width, height: t.height, stride: t.stride, stepping: t.stepping, texture: t.texture, edges: t.edges.clone(),
		costs: slices.Clone(t.costs), around: slices.Clone(t.around), costRanges: slices.Clone(t.costRanges),
	}
	c.log = new(editLog)
	c.bare = c
	if r := &t.regions; r.ready.Load() {
		c.regions.labels, c.regions.unionFind, c.regions.limit = slices.Clone(r.labels), slices.Clone(r.unionFind), r.limit
		c.regions.ready.Store(true)
	}
	if j := &t.jumps; j.ready.Load() {
		c.jumps.cells, c.jumps.onward, c.jumps.even = slices.Clone(j.cells), slices.Clone(j.onward), j.even
		c.jumps.ready.Store(true)
	}
	return c
}
