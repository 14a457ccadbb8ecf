package scene

import "github.com/astar/astar"

// A flood lists the cells of a grid's connected regions, by breadth-first search.
type flood struct {
	grid  *astar.Grid
	width int
	wet   []bool // by cell, row by row
}

func newFlood(grid *astar.Grid) *flood {
	size := grid.Bounds().Size()
	return &flood{grid: grid, width: size.X, wet: make([]bool, size.X*size.Y)}
}

func (f *flood) covers(cell astar.Point) bool { return f.wet[cell.Y*f.width+cell.X] }

// fill returns the region of an open cell, with that cell first.
func (f *flood) fill(from astar.Point) []astar.Point {
	var region []astar.Point
	add := func(cell astar.Point) {
		f.wet[cell.Y*f.width+cell.X] = true
		region = append(region, cell)
	}
	add(from)
	var edges []astar.Edge[astar.Point]
	for i := 0; i < len(region); i++ {
		edges = f.grid.AppendEdges(edges[:0], region[i])
		for _, edge := range edges {
			if !f.covers(edge.To) {
				add(edge.To)
			}
		}
	}
	return region
}

func openCells(grid *astar.Grid) []astar.Point {
	size := grid.Bounds().Size()
	cells := make([]astar.Point, 0, size.X*size.Y)
	for cell := range cellsOf(grid.Bounds()) {
		if isOpen(grid, cell) {
			cells = append(cells, cell)
		}
	}
	return cells
}

func largestRegion(grid *astar.Grid) []astar.Point {
	var largest []astar.Point
	f := newFlood(grid)
	for _, cell := range openCells(grid) {
		if f.covers(cell) {
			continue
		}
		region := f.fill(cell)
		if len(region) > len(largest) {
			largest = region
		}
	}
	return largest
}
