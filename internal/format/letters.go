package format

import (
	"bufio"
	"fmt"
	"image"
	"io"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/astar/astar/internal/fault"
	"github.com/astar/astar/internal/graph"
	"github.com/astar/astar/internal/grid"
	"github.com/astar/astar/internal/num"
)

// byteOrderMark is what some editors put at the start of a file.
const byteOrderMark = "\ufeff"

// lineReader yields the lines of a text that are not blank, and counts all.
type lineReader struct {
	scanner *bufio.Scanner
	format  string // what the text is meant to be, for errors
	number  int
	text    string // keeps its indent, so that columns are true
}

func newLineReader(r io.Reader, format string) *lineReader {
	if r == nil {
		r = strings.NewReader("")
	}
	scanner := bufio.NewScanner(r)
	scanner.Buffer(nil, 2*graph.MaxCells+bufio.MaxScanTokenSize) // the widest row, with spaces
	return &lineReader{scanner: scanner, format: format}
}

// next moves to the next line that is not blank, and reports whether there is one.
func (l *lineReader) next() bool {
	for l.scanner.Scan() {
		l.number++
		l.text = strings.TrimRightFunc(strings.TrimPrefix(l.scanner.Text(), byteOrderMark), unicode.IsSpace)
		if l.text != "" {
			return true
		}
	}
	return false
}

// fault returns an error that names the current line. A read error replaces the
// cause, which it most likely led to. With neither, it returns nil.
func (l *lineReader) fault(cause error) error {
	if err := l.scanner.Err(); err != nil {
		cause = err
	}
	if cause == nil {
		return nil
	}
	return fmt.Errorf("astar: %s line %d: %w", l.format, max(l.number, 1), cause)
}

// appendCells appends the letters of the current line in upper case, leaving
// out spaces and tabs.
func (l *lineReader) appendCells(cells []byte, a *alphabet) ([]byte, error) {
	for i, letter := range l.text {
		switch upper := upperCase(letter); {
		case letter == ' ' || letter == '\t':
		case strings.ContainsRune(a.letters, upper):
			cells = append(cells, byte(upper))
		default:
			return nil, fmt.Errorf("astar: %s line %d, column %d: unknown letter %q; want one of %s",
				l.format, l.number, i+1, letter, a.letters)
		}
	}
	return cells, nil
}

// An alphabet is the letters of a format, in upper case, and what each costs.
type alphabet struct {
	letters string
	costs   [unicode.MaxASCII + 1]float64
}

func newAlphabet(open, walls string) *alphabet {
	a := &alphabet{letters: open + walls}
	for _, letter := range open {
		a.costs[letter] = 1
	}
	for _, letter := range walls {
		a.costs[letter] = num.Inf
	}
	return a
}

// upperCase changes only ASCII, so that no other letter can turn into one of a format.
func upperCase(letter rune) rune {
	if letter > unicode.MaxASCII {
		return letter
	}
	return unicode.ToUpper(letter)
}

// priced gives a the user's costs and any new letters among them, and returns it.
func (a *alphabet) priced(costs map[rune]float64) (*alphabet, error) {
	for _, letter := range slices.Sorted(maps.Keys(costs)) {
		cost := costs[letter]
		upper := upperCase(letter)
		if letter <= ' ' || letter >= unicode.MaxASCII {
			return nil, fmt.Errorf("astar: %q cannot be a letter of a map; use visible ASCII", letter)
		}
		if !(cost >= 0) {
			return nil, fmt.Errorf("%w: the letter %q costs %v", fault.ErrInvalidCost, letter, cost)
		}
		if other, both := costs[upper]; both && other != cost {
			return nil, fmt.Errorf("astar: %q and %q are one letter, but cost %v and %v", upper, letter, other, cost)
		}
		a.costs[upper] = cost
		if !strings.ContainsRune(a.letters, upper) {
			a.letters += string(upper)
		}
	}
	return a, nil
}

// grid builds a grid from rows laid end to end.
func (a *alphabet) grid(cells []byte, width int, moves grid.Moves) (*grid.Grid, error) {
	return grid.Build(width, len(cells)/width, moves, func(p image.Point) float64 { return a.costs[cells[p.Y*width+p.X]] })
}
