package astar

import (
	"strings"
	"unicode"
)

// ParseGrid reads a text drawing with one row on each line: # is a wall, . and
// * are open, S is the start and G the goal. Case, indents and blank lines do
// not matter. An end that is not drawn is returned as (-1, -1).
//
// Spaces or tabs may set the cells apart, as in "S . G". In a drawing with no
// dots, spaces or a spreadsheet's empty cells may be the floor instead, as in
// "S    G". A drawing that could be read either way is refused.
func ParseGrid(drawing string, moves Moves) (g *Grid, start, goal Point, err error) {
	letters := newAlphabet(".SG*", "#")
	var lines []drawnLine
	for text := range strings.Lines(strings.TrimPrefix(drawing, "\ufeff")) {
		line := drawnLine{number: len(lines) + 1, text: strings.TrimRight(text, "\r\n")}
		reader := lineReader{format: "drawing", number: line.number, text: strings.TrimRightFunc(text, unicode.IsSpace)}
		if line.cells, err = reader.appendCells(nil, letters); err != nil {
			return nil, start, goal, err
		}
		lines = append(lines, line)
	}
	rows, err := rowsOf(lines, moves)
	if err != nil {
		return nil, start, goal, err
	}
	ends := [2]Point{Pt(-1, -1), Pt(-1, -1)}
	var cells []byte
	for y, row := range rows {
		cells = append(cells, row.cells...)
		for x, letter := range row.cells {
			if i := strings.IndexByte("SG", letter); i >= 0 && ends[i].X >= 0 {
				return nil, start, goal, row.fault("a second " + string(letter))
			} else if i >= 0 {
				ends[i] = Pt(x, y)
			}
		}
	}
	g, err = letters.grid(cells, len(rows[0].cells), moves)
	return g, ends[0], ends[1], err
}

// Draw returns the grid as a drawing that [ParseGrid] reads, with path, which
// may be nil, marked S * * G. Hexagons are staggered. Costs and edges are not
// shown, nor points off the grid.
func (g *Grid) Draw(path []Point) string {
	bounds := g.Bounds()
	if bounds.Empty() {
		return ""
	}
	_, _ = g.settled(checkpoint{}) // for speed; a bad rule shows as open
	width, moves, cells := bounds.Dx(), g.terrain().moves, make([]byte, 0, bounds.Dx()*bounds.Dy())
	eachCell(bounds, func(p Point) {
		if cells = append(cells, '.'); g.Cost(p) == infinity {
			cells[len(cells)-1] = '#'
		}
	})
	mark := func(p Point, letter byte) {
		if p.In(bounds) {
			cells[p.Y*width+p.X] = letter
		}
	}
	for _, p := range path {
		mark(p, '*')
	}
	if len(path) > 0 {
		mark(path[len(path)-1], 'G')
		mark(path[0], 'S')
	}
	var text []byte
	write := func(indent int, row []byte, every int) {
		for x := 0; x < len(row); x, indent = x+every, 2*every-1 {
			text = append(append(text, "   "[:indent]...), row[x])
		}
		if len(row) > 0 {
			text = append(text, '\n')
		}
	}
	for y := range bounds.Dy() {
		row := cells[y*width:][:width]
		if !moves.hexColumns() {
			write(moves.shift(Pt(0, y)), row, 1)
			continue
		}
		high := moves.shift(Point{}) // the first column that is not shifted down
		write(2*high, row[high:], 2)
		write(2-2*high, row[1-high:], 2)
	}
	return string(text)
}
