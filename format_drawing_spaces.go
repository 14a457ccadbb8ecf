package astar

import (
	"bytes"
	"fmt"
	"math"
	"slices"
	"strings"
)

// A drawnLine is a line of a drawing, and its cells.
type drawnLine struct {
	number int
	text   string
	cells  []byte // at first, just the letters
}

func (l drawnLine) fault(cause string) error {
	return fmt.Errorf("astar: drawing line %d: %s", l.number, cause)
}

func (l drawnLine) ragged(width int, hint string) error {
	return l.fault(fmt.Sprintf("ragged row: it has %d cells, but the first has %d%s", len(l.cells), width, hint))
}

func (l drawnLine) blank() bool { return len(l.cells) == 0 }
func (l drawnLine) indent() int { return len(l.text) - len(strings.TrimLeft(l.text, " \t")) }

// gaps returns what stands between each letter and the next.
func (l drawnLine) gaps() []string {
	var gaps []string
	for rest := strings.TrimSpace(l.text); len(rest) > 1; {
		next := strings.TrimLeft(rest[1:], " \t")
		gaps, rest = append(gaps, rest[1:len(rest)-len(next)]), next
	}
	return gaps
}

func (l drawnLine) ambiguous() error {
	return l.fault("its spaces or tabs could be floor or only set the cells apart; draw all the floor with dots, evenly spaced")
}

// rowsOf decides what a drawing's spaces mean, and returns its rows.
func rowsOf(lines []drawnLine, moves Moves) ([]drawnLine, error) {
	drawn := slices.DeleteFunc(slices.Clone(lines), drawnLine.blank)
	if len(drawn) == 0 {
		return nil, drawnLine{number: max(len(lines), 1)}.fault("the drawing is empty")
	}
	if rows := unstagger(drawn, moves); rows != nil {
		return rows, nil
	}
	where := func(test func(drawnLine) bool) int { return slices.IndexFunc(drawn, test) }
	has := func(letter byte) bool {
		return where(func(l drawnLine) bool { return slices.Contains(l.cells, letter) }) >= 0
	}
	gap := func(test func(string) bool) bool {
		return where(func(l drawnLine) bool { return slices.ContainsFunc(l.gaps(), test) }) >= 0
	}
	first := drawn[0]
	ragged := where(func(l drawnLine) bool { return len(l.cells) != len(first.cells) })
	uneven := where(func(l drawnLine) bool { return len(slices.Compact(l.gaps())) > 1 })
	aligned := where(func(l drawnLine) bool { return len(strings.TrimSpace(l.text)) != len(strings.TrimSpace(first.text)) }) < 0
	tabbed := gap(func(gap string) bool { return strings.Contains(gap, "\t") })

	// Where every line has every cell, one that is blank or starts late has floor.
	length := func(l drawnLine) int {
		if tabbed {
			return strings.Count(l.text, "\t")
		}
		return len(l.text)
	}
	hollow := where(func(l drawnLine) bool { return length(l) != length(first) }) < 0 &&
		slices.ContainsFunc(lines[first.number-1:drawn[len(drawn)-1].number], func(l drawnLine) bool {
			return length(l) == length(first) && (l.blank() || tabbed && l.indent() != first.indent())
		})

	switch spaced := gap(func(gap string) bool { return gap != "" }); {
	case has('.') && ragged >= 0 && spaced:
		return nil, drawn[ragged].ragged(len(first.cells), "; beside dots, spaces are not floor")
	case has('.') && uneven >= 0 && aligned:
		return nil, drawn[uneven].ambiguous()
	case ragged >= 0 && (has('.') || !spaced && where(func(l drawnLine) bool { return len(l.text) != len(first.text) }) >= 0):
		return nil, drawn[ragged].ragged(len(first.cells), "")
	case has('.'), ragged < 0 && uneven < 0 && !hollow && (has('*') || !gap(func(gap string) bool { return len(gap) > 1 })):
		return drawn, nil
	case tabbed:
		return floorOf(lines, func(text string) []string { return strings.Split(text, "\t") }, false)
	case gap(func(gap string) bool { return gap == " " }) && !gap(func(gap string) bool { return len(gap)%2 == 0 }):
		return nil, drawn[max(ragged, uneven, 0)].ambiguous() // its cells may be two letters wide
	}
	return floorOf(lines, func(text string) []string { return strings.Split(strings.Trim(text, "\t"), "") }, true)
}

// floorOf reads lines whose empty cells are floor. If indentable, an empty first
// column is only an indent.
func floorOf(lines []drawnLine, split func(string) []string, indentable bool) (rows []drawnLine, err error) {
	left, right, shortest := math.MaxInt, 0, math.MaxInt
	for _, l := range lines {
		letters := l.cells
		l.cells = nil
		for x, cell := range split(l.text) {
			switch cell = strings.TrimSpace(cell); {
			case len(cell) > 1:
				return nil, l.ambiguous()
			case cell == "":
				l.cells = append(l.cells, '.')
			default:
				l.cells, left, right = append(l.cells, byte(upperCase(rune(cell[0])))), min(left, x), max(right, x+1)
			}
		}
		if rows = append(rows, l); len(letters) > 0 {
			shortest = min(shortest, len(l.cells))
		}
	}
	// A blank line is a row only if it has every cell.
	rows = slices.DeleteFunc(rows, func(l drawnLine) bool {
		return strings.TrimSpace(l.text) == "" && (len(l.cells) < right || l.text == "")
	})
	for i, l := range rows {
		// An empty column at the side matters only if it leads round a wall.
		cells := append(l.cells, bytes.Repeat([]byte("."), max(right-len(l.cells), 0))...)
		if len(rows) > 1 && (shortest > right && cells[right-1] == '#' || !indentable && left > 0 && cells[left] == '#') {
			return nil, l.ambiguous()
		}
		rows[i].cells = cells[left:right]
	}
	return rows, nil
}

// unstagger joins the pairs of lines that Draw writes for columns of hexagons.
// It returns nil for any other drawing.
func unstagger(lines []drawnLine, moves Moves) (rows []drawnLine) {
	if !moves.hexColumns() || len(lines)%2 == 1 {
		return nil
	}
	high := moves.shift(Point{})
	for pair := range slices.Chunk(lines, 2) {
		even, odd := pair[high], pair[1-high]
		if extra := len(even.cells) - len(odd.cells); odd.indent() != even.indent()+2 || extra < 0 || extra > 1 ||
			rows != nil && len(rows[0].cells) != len(even.cells)+len(odd.cells) {
			return nil
		}
		row := drawnLine{number: pair[0].number}
		for i, letter := range even.cells {
			row.cells = append(append(row.cells, letter), odd.cells[i:min(i+1, len(odd.cells))]...)
		}
		rows = append(rows, row)
	}
	return rows
}
