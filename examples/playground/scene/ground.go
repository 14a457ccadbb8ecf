package scene

import (
	"fmt"
	"math"

	"github.com/astar/astar"
)

// A map is rows of these letters. Woods, swamp and water come only from files.
const (
	plain = '.'
	wall  = '#'
	mud   = 'm'
	road  = 'r'
	woods = 't'
	swamp = 's'
	water = 'w'
)

// A ground is what a letter stands for. Its colour is repeated in style.css.
type ground struct {
	cost   float64 // 0 for a letter that maps do not use
	colour colour
}

var grounds = [256]ground{
	plain: {1, 0xffffff},
	wall:  {math.Inf(1), 0x282a36},
	mud:   {4, 0xb0844c},
	road:  {0.5, 0xb9bdc7},
	woods: {1.5, 0x86b578},
	swamp: {2, 0xcfc68a},
	water: {4, 0x5f9fd0},
}

// rowsOf draws a map cell by cell.
func rowsOf(size astar.Point, letter func(x, y int) byte) [][]byte {
	rows := make([][]byte, size.Y)
	for y := range rows {
		rows[y] = make([]byte, size.X)
		for x := range size.X {
			rows[y][x] = letter(x, y)
		}
	}
	return rows
}

// gridOf returns a map as a unit of some size sees it.
func gridOf(rows [][]byte, moves astar.Moves, size int) (*astar.Grid, error) {
	grid, err := astar.GridFromMatrix(rows, moves, func(letter byte) float64 { return grounds[letter].cost })
	if err != nil {
		return nil, err
	}
	return grid.With(astar.Rules{Size: size})
}

const (
	mostCells   = 1 << 22 // that a page can search at once
	longestSide = 8192    // of a canvas
)

var errTooLarge = fmt.Errorf("it is too large for this page, which takes %d cells, and %d along a side", mostCells, longestSide)

func tooLarge(width, height int) bool {
	return max(width, height) > longestSide || width*height > mostCells
}
