package astar

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
)

// ParseGrid reads a text drawing with one row on each line: # is a wall, . and
// * are open, S is the start and G the goal. Spaces, tabs, blank lines and case
// do not matter. An end that is not drawn is returned as (-1, -1).
func ParseGrid(drawing string, moves Moves) (g *Grid, start, goal Point, err error) {
	lines := newLineReader(strings.NewReader(drawing), "drawing")
	ends := [2]Point{Pt(-1, -1), Pt(-1, -1)}
	var cells []byte
	width := 0
	for y := 0; lines.next(); y++ {
		if cells, err = lines.appendCells(cells, ".#SG*"); err != nil {
			return nil, start, goal, err
		}
		row := cells[y*width:]
		if y == 0 {
			width = len(row)
		} else if len(row) != width {
			return nil, start, goal, lines.fault(fmt.Errorf("ragged row: it has %d cells, but the first has %d", len(row), width))
		}
		for i, letter := range []byte("SG") {
			x := bytes.IndexByte(row, letter)
			if x < 0 {
				continue
			}
			if ends[i].X >= 0 || bytes.LastIndexByte(row, letter) != x {
				return nil, start, goal, lines.fault(fmt.Errorf("a second %c", letter))
			}
			ends[i] = Pt(x, y)
		}
	}
	if width == 0 {
		err = errors.New("the drawing is empty")
	}
	if err := lines.fault(err); err != nil {
		return nil, start, goal, err
	}
	g, err = gridOfLetters(cells, width, "#", moves)
	return g, ends[0], ends[1], err
}

// Draw returns the grid as a drawing that [ParseGrid] reads, with path, which
// may be nil, marked S * * G. Costs are not shown, nor points off the grid.
func (g *Grid) Draw(path []Point) string {
	bounds := g.Bounds()
	text := make([]byte, 0, 2*bounds.Dx()*bounds.Dy())
	for y := range bounds.Dy() {
		for x := range bounds.Dx() {
			if g.Cost(Pt(x, y)) == infinity {
				text = append(text, "# "...)
			} else {
				text = append(text, ". "...)
			}
		}
		text[len(text)-1] = '\n'
	}
	mark := func(p Point, letter byte) {
		if p.In(bounds) {
			text[2*(p.Y*bounds.Dx()+p.X)] = letter
		}
	}
	for _, p := range path {
		mark(p, '*')
	}
	if len(path) > 0 {
		mark(path[len(path)-1], 'G')
		mark(path[0], 'S')
	}
	return string(text)
}
