package format

import (
	"cmp"
	"errors"
	"image"
	"math"

	"github.com/astar/astar/internal/grid"
)

var gridFrame = frame{name: "astargrd", version: 1, what: "saved grid"}

// longestStoredRun bounds the cells of a run, so that a few bytes cannot stand
// for a vast grid.
const longestStoredRun = 1 << 12

// MarshalGrid writes the format that docs/formats.md describes, which later releases must go on reading.
func MarshalGrid(g *grid.Grid) ([]byte, error) {
	t := g.Terrain()
	v := cmp.Or(g.View(), &grid.View{})
	if v.RulesCosts() {
		return nil, errors.New("astar: a view cannot save its Cost function; save the grid that it was made from")
	}
	if v.RulesSteps() {
		return nil, errors.New("astar: a view cannot save its Step function; save the grid that it was made from")
	}
	if v.Shape.HasMargin() {
		return nil, errors.New("astar: a view cannot save its Margin; save the grid that it was made from")
	}
	if err := v.Shape.CheckOn(t.Moves); err != nil { // a load may have changed the moves
		return nil, err
	}
	unitSize := min(max(v.Shape.Size, 1), math.MaxInt32)
	data := gridFrame.begin()
	data = appendVarints(data, int(t.Moves), t.Width, t.Height, unitSize)
	data = appendCost(data, v.Shape.Radius)
	data = appendStoredCells(data, t)
	data = appendStoredEdges(data, t)
	return seal(data), nil
}

// appendStoredCells appends the palette of distinct costs, and then the cells as
// runs of one cost.
func appendStoredCells(data []byte, t *grid.Terrain) []byte {
	var palette, runs []byte
	indexOf := map[float64]int{}
	addRun := func(cost float64, length int) {
		index, known := indexOf[cost]
		if !known {
			index = len(indexOf)
			indexOf[cost] = index
			palette = appendCost(palette, cost)
		}
		runs = appendRun(runs, index, length)
	}

	var runCost float64
	runLength := 0
	grid.EachCell(t.Bounds(), func(p image.Point) {
		cost := t.Costs[t.ID(p)]
		costChanges := runLength > 0 && cost != runCost
		if costChanges || runLength == longestStoredRun {
			addRun(runCost, runLength)
			runLength = 0
		}
		runCost = cost
		runLength++
	})
	addRun(runCost, runLength)

	data = appendVarints(data, len(indexOf))
	data = append(data, palette...)
	return append(data, runs...)
}

// appendRun appends a run of cells whose cost has some index in the palette.
// The low bit of the first number says whether a length follows.
func appendRun(data []byte, index, length int) []byte {
	if length == 1 {
		return appendVarints(data, 2*index)
	}
	return appendVarints(data, 2*index+1, length-2)
}

// appendStoredEdges appends the number of edges, and then the ends and cost of each.
func appendStoredEdges(data []byte, t *grid.Terrain) []byte {
	var edges []byte
	count := 0
	t.EachEdge(func(from, to image.Point, cost float64) {
		edges = appendVarints(edges, grid.IndexInArea(t.Bounds(), from), grid.IndexInArea(t.Bounds(), to))
		edges = appendCost(edges, cost)
		count++
	})
	data = appendVarints(data, count)
	return append(data, edges...)
}

func UnmarshalGrid(data []byte) (*grid.Grid, error) {
	g, err := readGrid(data)
	if err != nil {
		return nil, gridFrame.fault(err)
	}
	return g, nil
}

func readGrid(data []byte) (*grid.Grid, error) {
	r, err := gridFrame.open(data)
	if err != nil {
		return nil, err
	}
	moves := grid.Moves(r.number(math.MaxUint8, "the move rule"))
	width := r.number(math.MaxInt32, "the width")
	height := r.number(math.MaxInt32, "the height")
	var unit grid.Rules
	unit.Size = r.number(math.MaxInt32, "the unit's size")
	unit.Radius = r.cost()
	if err := cmp.Or(r.err, grid.Check(width, height, moves)); err != nil {
		return nil, err
	}
	palette := r.palette()

	// Check everything before making room for the cells, and then read the runs again.
	runs := *r
	cellsLeft := width * height
	for cellsLeft > 0 && r.err == nil {
		_, length := r.run(len(palette))
		cellsLeft -= length
	}
	edges := r.edges(width * height)
	if err := r.finish(); err != nil {
		return nil, err
	}
	if cellsLeft != 0 {
		return nil, errDamaged
	}

	var index, length int
	g, err := grid.Build(width, height, moves, func(image.Point) float64 {
		if length == 0 {
			index, length = runs.run(len(palette))
		}
		length--
		return palette[index]
	})
	if err != nil {
		return nil, err
	}
	cell := func(number int) image.Point { return image.Pt(number%width, number/width) }
	for _, e := range edges {
		if err := g.SetEdge(cell(e.from), cell(e.to), e.cost); err != nil {
			return nil, err
		}
	}
	return g.With(unit)
}

// palette reads the distinct costs of a grid's cells.
func (r *bodyReader) palette() []float64 {
	count := r.number(len(r.rest)/storedCostSize, "the number of costs")
	palette := make([]float64, count)
	for i := range palette {
		palette[i] = r.cost()
	}
	return palette
}

// run reads what appendRun wrote.
func (r *bodyReader) run(paletteSize int) (index, length int) {
	code := r.number(2*paletteSize-1, "a cell's cost")
	if code%2 == 0 {
		return code / 2, 1
	}
	return code / 2, 2 + r.number(longestStoredRun-2, "a run of cells")
}

// A storedEdge is an edge of a saved grid, with its ends as y·width + x.
type storedEdge struct {
	from, to int
	cost     float64
}

// edges reads what appendStoredEdges wrote, for a grid of so many cells.
func (r *bodyReader) edges(cells int) []storedEdge {
	const leastEdgeSize = 2 + storedCostSize
	count := r.number(len(r.rest)/leastEdgeSize, "the number of edges")
	edges := make([]storedEdge, count)
	for i := range edges {
		edges[i].from = r.number(cells-1, "an edge")
		edges[i].to = r.number(cells-1, "an edge")
		edges[i].cost = r.cost()
	}
	return edges
}
