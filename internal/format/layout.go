package format

import (
	"bytes"
	"fmt"
	"image"
	"math"
	"slices"
	"strings"

	"github.com/astar/astar/internal/grid"
)

// This file works out which letters of a drawing are its cells, however it is spaced.

// A drawnLine is a line of a drawing, and its cells.
type drawnLine struct {
	number int
	text   string
	cells  []byte // just the letters, until floorOf adds the floor between them
}

func (l drawnLine) fault(cause string) error {
	return fmt.Errorf("astar: drawing line %d: %s", l.number, cause)
}

func (l drawnLine) ragged(width int, hint string) error {
	return l.fault(fmt.Sprintf("ragged row: it has %d cells, but the first has %d%s", len(l.cells), width, hint))
}

func (l drawnLine) ambiguous() error {
	return l.fault("its spaces or tabs could be floor or only set the cells apart; draw all the floor with dots, evenly spaced")
}

func (l drawnLine) blank() bool { return len(l.cells) == 0 }
func (l drawnLine) indent() int { return len(l.text) - len(strings.TrimLeft(l.text, " \t")) }

// gaps returns what stands between each letter and the next.
func (l drawnLine) gaps() []string {
	var gaps []string
	for rest := strings.TrimSpace(l.text); len(rest) > 1; {
		next := strings.TrimLeft(rest[1:], " \t")
		gaps = append(gaps, rest[1:len(rest)-len(next)])
		rest = next
	}
	return gaps
}

// drawnLines is the lines of a drawing that are not blank. There is at least one.
type drawnLines []drawnLine

func (d drawnLines) hasLetter(letter byte) bool {
	return slices.ContainsFunc(d, func(l drawnLine) bool { return slices.Contains(l.cells, letter) })
}

func (d drawnLines) hasGap(test func(gap string) bool) bool {
	return slices.ContainsFunc(d, func(l drawnLine) bool { return slices.ContainsFunc(l.gaps(), test) })
}

// spaced reports whether anything stands between any two letters.
func (d drawnLines) spaced() bool {
	return d.hasGap(func(gap string) bool { return gap != "" })
}

// tabbed reports whether a tab stands between any two letters.
func (d drawnLines) tabbed() bool {
	return d.hasGap(func(gap string) bool { return strings.Contains(gap, "\t") })
}

// firstUnlike returns the first line that measures differently from line 0, or -1.
func (d drawnLines) firstUnlike(measure func(drawnLine) int) int {
	want := measure(d[0])
	return slices.IndexFunc(d, func(l drawnLine) bool { return measure(l) != want })
}

// firstRagged returns the first line with more or fewer letters than line 0, or -1.
func (d drawnLines) firstRagged() int {
	return d.firstUnlike(func(l drawnLine) int { return len(l.cells) })
}

// firstUneven returns the first line whose gaps are not all alike, or -1.
func (d drawnLines) firstUneven() int {
	return slices.IndexFunc(d, func(l drawnLine) bool { return len(slices.Compact(l.gaps())) > 1 })
}

// rowsOf decides what a drawing's spaces mean, and returns its rows.
func rowsOf(lines []drawnLine, moves grid.Moves) ([]drawnLine, error) {
	drawn := drawnLines(slices.DeleteFunc(slices.Clone(lines), drawnLine.blank))
	if len(drawn) == 0 {
		return nil, drawnLine{number: max(len(lines), 1)}.fault("the drawing is empty")
	}
	if rows := unstagger(drawn, moves); rows != nil {
		return rows, nil
	}
	if drawn.hasLetter('.') {
		return rowsWithDots(drawn)
	}
	return rowsWithoutDots(lines, drawn)
}

// rowsWithDots checks a drawing whose floor is dots, so whose spaces mean nothing.
func rowsWithDots(drawn drawnLines) ([]drawnLine, error) {
	width := len(drawn[0].cells)
	ragged := drawn.firstRagged()
	uneven := drawn.firstUneven()
	aligned := drawn.firstUnlike(func(l drawnLine) int { return len(strings.TrimSpace(l.text)) }) < 0
	switch {
	case ragged >= 0 && drawn.spaced():
		return nil, drawn[ragged].ragged(width, "; beside dots, spaces are not floor")
	case uneven >= 0 && aligned:
		return nil, drawn[uneven].ambiguous()
	case ragged >= 0:
		return nil, drawn[ragged].ragged(width, "")
	}
	return drawn, nil
}

// rowsWithoutDots reads a drawing whose spaces or tabs may be floor.
func rowsWithoutDots(lines []drawnLine, drawn drawnLines) ([]drawnLine, error) {
	ragged := drawn.firstRagged()
	uneven := drawn.firstUneven()
	sameLength := drawn.firstUnlike(func(l drawnLine) int { return len(l.text) }) < 0
	if ragged >= 0 && !drawn.spaced() && !sameLength {
		return nil, drawn[ragged].ragged(len(drawn[0].cells), "")
	}

	// The gaps only set the cells apart if they are regular, and either narrow or
	// beside floor that is drawn as *.
	regular := ragged < 0 && uneven < 0 && !hasUndrawnCells(lines, drawn)
	wideGaps := drawn.hasGap(func(gap string) bool { return len(gap) > 1 })
	if regular && (!wideGaps || drawn.hasLetter('*')) {
		return drawn, nil
	}
	if drawn.tabbed() {
		return floorOf(lines, true)
	}

	// If all gaps are odd, each cell may be two characters wide, or one.
	singleSpaces := drawn.hasGap(func(gap string) bool { return gap == " " })
	evenGaps := drawn.hasGap(func(gap string) bool { return len(gap)%2 == 0 })
	if singleSpaces && !evenGaps {
		return nil, drawn[max(ragged, uneven, 0)].ambiguous()
	}
	return floorOf(lines, false)
}

// hasUndrawnCells reports whether all the lines have room for the same number of
// cells, yet one among them is blank or, with tabs, starts in another column.
// What it leaves empty must then be floor.
func hasUndrawnCells(lines []drawnLine, drawn drawnLines) bool {
	tabbed := drawn.tabbed()
	room := func(l drawnLine) int {
		if tabbed {
			return strings.Count(l.text, "\t")
		}
		return len(l.text)
	}
	if drawn.firstUnlike(room) >= 0 {
		return false
	}
	first, last := drawn[0], drawn[len(drawn)-1]
	return slices.ContainsFunc(lines[first.number-1:last.number], func(l drawnLine) bool {
		shifted := tabbed && l.indent() != first.indent()
		return room(l) == room(first) && (l.blank() || shifted)
	})
}

// floorOf reads lines whose empty cells are floor. If tabbed, tabs part the
// cells, as from a spreadsheet. Otherwise each character is one.
func floorOf(lines []drawnLine, tabbed bool) ([]drawnLine, error) {
	var rows []drawnLine
	left, right := math.MaxInt, 0 // the range of columns that hold letters
	shortest := math.MaxInt       // of the rows that hold letters
	for _, l := range lines {
		row, err := l.withFloor(tabbed)
		if err != nil {
			return nil, err
		}
		for x, cell := range row.cells {
			if cell != '.' {
				left = min(left, x)
				right = max(right, x+1)
				shortest = min(shortest, len(row.cells))
			}
		}
		rows = append(rows, row)
	}

	// A blank line is a row only if it has every cell.
	rows = slices.DeleteFunc(rows, func(l drawnLine) bool {
		return strings.TrimSpace(l.text) == "" && (len(l.cells) < right || l.text == "")
	})

	// Empty columns at the sides are dropped, which matters only if one would lead
	// round a wall. Without tabs, those on the left are just an indent.
	emptyLeft := tabbed && left > 0
	emptyRight := shortest > right
	for i, l := range rows {
		padding := bytes.Repeat([]byte("."), max(right-len(l.cells), 0))
		cells := append(l.cells, padding...)
		leadsRoundWall := emptyLeft && cells[left] == '#' || emptyRight && cells[right-1] == '#'
		if leadsRoundWall && len(rows) > 1 {
			return nil, l.ambiguous()
		}
		rows[i].cells = cells[left:right]
	}
	return rows, nil
}

// withFloor returns the line with a dot for each of its empty cells.
func (l drawnLine) withFloor(tabbed bool) (drawnLine, error) {
	var fields []string
	if tabbed {
		fields = strings.Split(l.text, "\t")
	} else {
		fields = strings.Split(strings.Trim(l.text, "\t"), "")
	}
	l.cells = nil
	for _, field := range fields {
		switch letter := strings.TrimSpace(field); len(letter) {
		case 0:
			l.cells = append(l.cells, '.')
		case 1:
			l.cells = append(l.cells, byte(upperCase(rune(letter[0]))))
		default:
			return l, l.ambiguous()
		}
	}
	return l, nil
}

// unstagger joins the pairs of lines that Draw writes for columns of hexagons.
// It returns nil for any other drawing.
func unstagger(lines []drawnLine, moves grid.Moves) (rows []drawnLine) {
	if !moves.HexColumns() || len(lines)%2 == 1 {
		return nil
	}
	high := moves.Shift(image.Point{})
	for pair := range slices.Chunk(lines, 2) {
		even, odd := pair[high], pair[1-high] // by the columns that they hold
		extra := len(even.cells) - len(odd.cells)
		interleaved := odd.indent() == even.indent()+2 && (extra == 0 || extra == 1)
		ragged := rows != nil && len(even.cells)+len(odd.cells) != len(rows[0].cells)
		if !interleaved || ragged {
			return nil
		}
		row := drawnLine{number: pair[0].number}
		for i, letter := range even.cells {
			row.cells = append(row.cells, letter)
			if i < len(odd.cells) {
				row.cells = append(row.cells, odd.cells[i])
			}
		}
		rows = append(rows, row)
	}
	return rows
}
