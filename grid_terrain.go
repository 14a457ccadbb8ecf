package astar

import (
	"fmt"
	"math"
	"math/bits"
	"runtime"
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
	moves         Moves
	offsets       [8]int32        // by direction: the change in cell number
	lengths       [8]float64      // by direction
	legal         [256]directions // by open neighbours

	costs      []float64
	around     []directions // the open neighbours of each open cell; none for a wall
	costRanges costTree

	regions regions
	jumps   jumpTable
	history history
}

func checkGrid(width, height int, moves Moves) error {
	switch {
	case !moves.valid():
		return fmt.Errorf("astar: %v is not a move rule; use Four, Eight or a variant of Eight", moves)
	case width < 1 || height < 1:
		return fmt.Errorf("astar: a %d×%d grid has no cells; width and height must be 1 or more", width, height)
	case width > maxCells/height:
		return fmt.Errorf("%w: a %d×%d grid is too large; the most is %d cells", ErrLimit, width, height, maxCells)
	}
	return nil
}

func newTerrain(width, height int, moves Moves, cost func(Point) float64) (*terrain, error) {
	if err := checkGrid(width, height, moves); err != nil {
		return nil, err
	}
	// One border column serves both sides. A stride that is a multiple of 64
	// would put a whole column in the same few cache sets.
	stride := width + 1
	if stride%64 == 0 {
		stride++
	}
	size := (height+2)*stride + 1
	t := &terrain{width: width, height: height, stride: int32(stride), moves: moves}
	for d, step := range steps {
		t.offsets[d], t.lengths[d] = int32(step.Y*stride+step.X), 1
		if d >= 4 {
			t.lengths[d] = moves.diagonal()
		}
	}
	for around := range t.legal {
		t.legal[around] = moves.legal(directions(around))
	}

	t.costs = make([]float64, size)
	for id := range t.costs {
		t.costs[id] = infinity
	}
	for y := range height {
		for x := range width {
			c := cost(Pt(x, y))
			if !(c >= 0) {
				return nil, invalidCell(Pt(x, y), c)
			}
			t.costs[t.id(Pt(x, y))] = math.Abs(c) // not -0
		}
	}
	t.around = make([]directions, size)
	for id := range int32(size) {
		t.survey(id)
	}
	t.costRanges.build(t.costs)
	t.regions.labels = make([]int32, size)
	if moves == Four || moves == Eight {
		t.jumps.cells = make([][4]jump, size)
	}
	return t, nil
}

func (t *terrain) id(p Point) int32 { return int32(p.Y+1)*t.stride + int32(p.X+1) }

func (t *terrain) point(id int32) Point {
	return Pt(int(uint32(id)%uint32(t.stride))-1, int(uint32(id)/uint32(t.stride))-1)
}

func (t *terrain) isOpen(id int32) bool { return t.costs[id] <= math.MaxFloat64 }

func (t *terrain) set(id int32, cost float64) {
	old := t.costs[id]
	if cost == old {
		return
	}
	t.history.note(cost < old)
	t.costs[id] = math.Abs(cost) // not -0
	t.costRanges.update(t.costs, int(id))
	if old != infinity && cost != infinity {
		return
	}
	t.survey(id)
	for _, offset := range &t.offsets {
		t.survey(id + offset)
	}
	t.repairRegions(id)
	t.repairJumps(id)
}

// scale returns the largest factor at which m cannot overestimate. It is
// capped so that no estimate overflows.
func (t *terrain) scale(m Metric) float64 {
	scale := min(t.costRanges.all().least, vast)
	if span := m.length(1, 1); t.moves != Four && span > t.moves.diagonal() {
		scale *= t.moves.diagonal() / span
	}
	return scale
}
