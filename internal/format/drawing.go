package format

import (
	"image"
	"strings"
	"unicode"

	"github.com/astar/astar/internal/grid"
	"github.com/astar/astar/internal/num"
	"github.com/astar/astar/internal/task"
)

// ParseGrid reads a drawing, and the cells marked as its start and goal.
func ParseGrid(drawing string, moves grid.Moves) (g *grid.Grid, start, goal image.Point, err error) {
	open := ".SG*"
	if !strings.ContainsAny(drawing, "Gg") {
		open += "E" // beside a G, it might be an entrance or an enemy
	}
	letters := newAlphabet(open, "#")
	lines, err := splitDrawing(drawing, letters)
	if err != nil {
		return nil, start, goal, err
	}
	rows, err := rowsOf(lines, moves)
	if err != nil {
		return nil, start, goal, err
	}
	start, goal, err = findDrawnEnds(rows)
	if err != nil {
		return nil, start, goal, err
	}
	var cells []byte
	for _, row := range rows {
		cells = append(cells, row.cells...)
	}
	g, err = letters.grid(cells, len(rows[0].cells), moves)
	return g, start, goal, err
}

// splitDrawing returns every line of a drawing, blank or not, with its letters.
func splitDrawing(drawing string, letters *alphabet) ([]drawnLine, error) {
	var lines []drawnLine
	for text := range strings.Lines(strings.TrimPrefix(drawing, byteOrderMark)) {
		number := len(lines) + 1
		reader := lineReader{format: "drawing", number: number, text: strings.TrimRightFunc(text, unicode.IsSpace)}
		cells, err := reader.appendCells(nil, letters)
		if err != nil {
			return nil, err
		}
		lines = append(lines, drawnLine{number: number, text: strings.TrimRight(text, "\r\n"), cells: cells})
	}
	return lines, nil
}

// findDrawnEnds returns where the start and the goal are, or (-1, -1) for one that is not drawn.
func findDrawnEnds(rows []drawnLine) (start, goal image.Point, err error) {
	notDrawn := image.Pt(-1, -1)
	start, goal = notDrawn, notDrawn
	for y, row := range rows {
		for x, letter := range row.cells {
			var end *image.Point
			switch letter {
			case 'S':
				end = &start
			case 'G', 'E':
				end = &goal
			default:
				continue
			}
			if *end != notDrawn {
				return image.Point{}, image.Point{}, row.fault("a second " + string(letter))
			}
			*end = image.Pt(x, y)
		}
	}
	return start, goal, nil
}

// Draw writes a drawing that ParseGrid reads back.
func Draw(g *grid.Grid, path []image.Point) string {
	bounds := g.Bounds()
	if bounds.Empty() {
		return ""
	}
	moves := g.Terrain().Moves
	cells := drawCells(g, path)
	width := bounds.Dx()
	var text []byte
	for y := range bounds.Dy() {
		row := cells[y*width:][:width]
		if !moves.HexColumns() {
			text = appendDrawnLine(text, moves.Shift(image.Pt(0, y)), row, 1)
			continue
		}
		// Every other column is half a cell lower, so a row takes two lines.
		high := moves.Shift(image.Point{}) // the first column that is not shifted down
		low := 1 - high
		text = appendDrawnLine(text, 2*high, row[high:], 2)
		text = appendDrawnLine(text, 2*low, row[low:], 2)
	}
	return string(text)
}

// drawCells returns the letter of each cell, row by row.
func drawCells(g *grid.Grid, path []image.Point) []byte {
	_, _ = g.Settled(task.Checkpoint{}) // for speed; a bad rule shows as open
	bounds := g.Bounds()
	width := bounds.Dx()
	cells := make([]byte, 0, width*bounds.Dy())
	grid.EachCell(bounds, func(p image.Point) {
		letter := byte('.')
		if g.Cost(p) == num.Inf {
			letter = '#'
		}
		cells = append(cells, letter)
	})
	mark := func(p image.Point, letter byte) {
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
	return cells
}

// appendDrawnLine appends a line with every cell of a row or, for a stride of 2,
// every other. Columns are two characters apart either way.
func appendDrawnLine(text []byte, indent int, row []byte, stride int) []byte {
	if len(row) == 0 {
		return text
	}
	spaces := indent
	for x := 0; x < len(row); x += stride {
		text = append(text, "   "[:spaces]...)
		text = append(text, row[x])
		spaces = 2*stride - 1
	}
	return append(text, '\n')
}
