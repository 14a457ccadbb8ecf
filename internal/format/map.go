package format

import (
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/astar/astar/internal/fault"
	"github.com/astar/astar/internal/grid"
)

// ReadMap reads a Moving AI map, with other costs for some letters.
func ReadMap(r io.Reader, moves grid.Moves, costs map[rune]float64) (*grid.Grid, error) {
	letters, err := newAlphabet(".GSE", "@OTW").priced(costs)
	if err != nil {
		return nil, err
	}
	lines := newLineReader(r, "map")
	width, height, err := readMapHeader(lines)
	if err != nil {
		return nil, lines.fault(err)
	}
	if err := grid.Check(width, height, moves); err != nil {
		return nil, lines.fault(err)
	}
	cells, err := readMapRows(lines, letters, width, height)
	if err != nil {
		return nil, err
	}
	return letters.grid(cells, width, moves)
}

// readMapHeader reads up to and including the line "map".
func readMapHeader(lines *lineReader) (width, height int, err error) {
	sizes := map[string]*int{"width": &width, "height": &height}
	for lines.next() {
		words := strings.Fields(strings.ToLower(lines.text))
		switch strings.Join(words, " ") {
		case "type octile":
			continue
		case "map":
			if width == 0 || height == 0 {
				return 0, 0, errors.New(`the header needs a width and a height before "map"`)
			}
			return width, height, nil
		}
		size := sizes[words[0]]
		if size == nil || len(words) != 2 {
			return 0, 0, fmt.Errorf(`want "type octile", "height H", "width W" or "map", not %.40q`, lines.text)
		}
		if *size != 0 {
			return 0, 0, fmt.Errorf("the %s is given twice", words[0])
		}
		*size, err = parseMapSize(words[0], words[1])
		if err != nil {
			return 0, 0, err
		}
	}
	return 0, 0, errors.New(`truncated: the file ends before the line "map"`)
}

func parseMapSize(name, text string) (int, error) {
	size, err := strconv.Atoi(text)
	if errors.Is(err, strconv.ErrRange) && size > 0 {
		return 0, fmt.Errorf("%w: the %s %.40s is too large", fault.ErrLimit, name, text)
	}
	if err != nil || size < 1 {
		return 0, fmt.Errorf("the %s is %.40q; want a whole number above 0", name, text)
	}
	return size, nil
}

// readMapRows reads the rest of a map, and returns its rows laid end to end.
func readMapRows(lines *lineReader, letters *alphabet, width, height int) (cells []byte, err error) {
	// cells grows with the rows read, whatever the header claims.
	for row := range height {
		if !lines.next() {
			return nil, lines.fault(fmt.Errorf("truncated: the file ends after %d of %d rows", row, height))
		}
		cells, err = lines.appendCells(cells, letters)
		if err != nil {
			return nil, err
		}
		if got := len(cells) - row*width; got != width {
			return nil, lines.fault(fmt.Errorf("ragged or truncated row: it has %d cells, but the width is %d", got, width))
		}
	}
	if lines.next() {
		return nil, lines.fault(fmt.Errorf("more rows than the height of %d", height))
	}
	return cells, lines.fault(nil)
}
