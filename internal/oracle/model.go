package oracle

import (
	"maps"
	"math"
	"slices"

	"github.com/astar/astar"
)

// The kinds of moves: on squares, on hexagons, and both.
var (
	SquareMoves = []astar.Moves{
		astar.Four, astar.Eight, astar.EightCutCorners, astar.EightSqueeze, astar.Eight | astar.UnitDiagonals,
		astar.EightCutCorners | astar.UnitDiagonals, astar.EightSqueeze | astar.UnitDiagonals,
	}
	HexMoves   = []astar.Moves{astar.HexOddRows, astar.HexEvenRows, astar.HexOddColumns, astar.HexEvenColumns}
	EveryMoves = slices.Concat(SquareMoves, HexMoves)
)

// Model is a grid as the documentation describes it.
type Model struct {
	Costs [][]float64
	Moves astar.Moves
	Links map[[2]point]float64 // the edges set

	steps EdgesFunc[point] // of a unit, if the model is of a view
}

// Cost is +Inf for a wall or a cell off the map.
func (m Model) Cost(p point) float64 {
	if p.Y < 0 || p.Y >= len(m.Costs) || p.X < 0 || p.X >= len(m.Costs[0]) {
		return inf
	}
	return m.Costs[p.Y][p.X]
}

// Cells lists every cell, row by row.
func (m Model) Cells() []point {
	cells := make([]point, 0, len(m.Costs)*len(m.Costs[0]))
	for y, row := range m.Costs {
		for x := range row {
			cells = append(cells, pt(x, y))
		}
	}
	return cells
}

// OpenCells lists the cells that are not walls.
func (m Model) OpenCells() []point {
	return slices.DeleteFunc(m.Cells(), func(p point) bool { return m.Cost(p) == inf })
}

// Hex reports whether the cells are hexagons.
func (m Model) Hex() bool { return slices.Contains(HexMoves, m.Moves) }

// Centre is where a cell lies, with neighbouring hexagons 1 apart.
func (m Model) Centre(p point) (x, y float64) {
	x, y = float64(p.X), float64(p.Y)
	switch pitch := math.Sqrt(3) / 2; m.Moves {
	case astar.HexOddRows:
		return x + float64(p.Y&1)/2, y * pitch
	case astar.HexEvenRows:
		return x + float64(^p.Y&1)/2, y * pitch
	case astar.HexOddColumns:
		return x * pitch, y + float64(p.X&1)/2
	case astar.HexEvenColumns:
		return x * pitch, y + float64(^p.X&1)/2
	}
	return x, y
}

// SquaredApart is exact, as every such square is a multiple of a quarter.
func (m Model) SquaredApart(a, b point) float64 {
	ax, ay := m.Centre(a)
	bx, by := m.Centre(b)
	return math.Round(4*((ax-bx)*(ax-bx)+(ay-by)*(ay-by))) / 4
}

func (m Model) adjacent(a, b point) bool {
	d := m.SquaredApart(a, b)
	return d == 1 || d == 2 && m.Moves != astar.Four
}

// Grid builds the same grid in the library.
func (m Model) Grid() *astar.Grid {
	g := must(astar.GridFromMatrix(m.Costs, m.Moves, func(c float64) float64 { return c }))
	for link, cost := range m.Links {
		ok(g.SetEdge(link[0], link[1], cost))
	}
	return g
}

// Clone returns a copy that later edits do not touch.
func (m Model) Clone() Model {
	m.Costs, m.Links = slices.Clone(m.Costs), maps.Clone(m.Links)
	for y, row := range m.Costs {
		m.Costs[y] = slices.Clone(row)
	}
	return m
}
