package scene

import (
	"cmp"
	"image"
	"math"
	"slices"

	"github.com/astar/astar"
)

// nowhere is an end that is not placed yet, as ParseGrid returns it.
var nowhere = astar.Pt(-1, -1)

func isOpen(grid *astar.Grid, cell astar.Point) bool { return grid.Cost(cell) < math.Inf(1) }

// body returns the cells that the unit covers when its top left one is at.
func (s *Scene) body(at astar.Point) image.Rectangle {
	side := s.settings.Size
	return image.Rect(at.X, at.Y, at.X+side, at.Y+side)
}

// adoptMap adopts a new map under the present settings, and gives it any end it lacks.
func (s *Scene) adoptMap(next state) error {
	// What is joined under Four is joined under every move rule.
	grid, err := gridOf(next.rows, astar.Four, s.settings.Size)
	if err != nil {
		return err
	}
	if next.start == nowhere && next.goal == nowhere {
		corner, _ := corners(grid)
		next.start = nearestOf(largestRegion(grid), corner)
	}
	if next.start == nowhere {
		next.start = farFrom(grid, next.goal)
	}
	if next.goal == nowhere {
		next.goal = farFrom(grid, next.start)
	}
	next.settings = s.settings
	return s.adopt(next)
}

// fitEnds moves each end to the nearest place where the unit fits, if there is one.
func (s *Scene) fitEnds() {
	start := nearestFit(s.grid, s.start)
	if !isOpen(s.grid, start) {
		return
	}
	goal := nearestFit(s.grid, s.goal)
	if goal == start && s.goal != s.start {
		goal = farFrom(s.grid, start)
	}
	s.start = start
	s.goal = goal
}

// nearestFit returns the nearest cell where the unit fits, or the same cell if there is none.
func nearestFit(grid *astar.Grid, cell astar.Point) astar.Point {
	nearest, found := grid.Nearest(cell)
	if found {
		return nearest
	}
	// Nearest never goes through a wall, so it finds nothing from a closet too small for the unit.
	return nearestOf(openCells(grid), cell)
}

// corners returns cells a little way in from the top left and the bottom right.
func corners(grid *astar.Grid) (first, last astar.Point) {
	size := grid.Bounds().Size()
	first = size.Div(16)
	last = size.Sub(first).Sub(astar.Pt(1, 1))
	return first, last
}

// farFrom returns a place for the other end: far from this one, and in reach if any cell is.
func farFrom(grid *astar.Grid, end astar.Point) astar.Point {
	first, last := corners(grid)
	corner := last
	if squaredGap(end, first) > squaredGap(end, last) {
		corner = first
	}
	from := nearestFit(grid, end)
	if !isOpen(grid, from) {
		return corner
	}
	others := newFlood(grid).fill(from)[1:]
	if len(others) == 0 {
		others = slices.DeleteFunc(openCells(grid), func(cell astar.Point) bool { return cell == from })
	}
	return nearestOf(others, corner)
}

func squaredGap(a, b astar.Point) int {
	gap := a.Sub(b)
	return gap.X*gap.X + gap.Y*gap.Y
}

// nearestOf returns the cell nearest to target, or target if there are no cells.
func nearestOf(cells []astar.Point, target astar.Point) astar.Point {
	if len(cells) == 0 {
		return target
	}
	return slices.MinFunc(cells, func(a, b astar.Point) int {
		return cmp.Compare(squaredGap(a, target), squaredGap(b, target))
	})
}
