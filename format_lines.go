package astar

import (
	"bufio"
	"fmt"
	"io"
	"strings"
	"unicode"
)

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
	scanner.Buffer(nil, 2*maxCells+bufio.MaxScanTokenSize) // the widest row, with spaces
	return &lineReader{scanner: scanner, format: format}
}

func (l *lineReader) next() bool {
	for l.scanner.Scan() {
		l.number++
		l.text = strings.TrimRightFunc(strings.TrimPrefix(l.scanner.Text(), "\ufeff"), unicode.IsSpace)
		if l.text != "" {
			return true
		}
	}
	return false
}

// fault places a cause at the current line. A read error outranks the cause,
// which it most likely led to.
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
func (l *lineReader) appendCells(cells []byte, alphabet string) ([]byte, error) {
	for i, letter := range l.text {
		upper := letter
		if 'a' <= letter && letter <= 'z' {
			upper += 'A' - 'a'
		}
		switch {
		case letter == ' ' || letter == '\t':
		case strings.ContainsRune(alphabet, upper):
			cells = append(cells, byte(upper))
		default:
			return nil, fmt.Errorf("astar: %s line %d, column %d: unknown letter %q; want one of %s",
				l.format, l.number, i+1, letter, alphabet)
		}
	}
	return cells, nil
}

// gridOfLetters builds a grid from rows laid end to end.
func gridOfLetters(cells []byte, width int, walls string, moves Moves) (*Grid, error) {
	var costs [256]float64
	for letter := range costs {
		costs[letter] = 1
	}
	for _, letter := range walls {
		costs[letter] = infinity
	}
	return loadGrid(width, len(cells)/width, moves, func(p Point) float64 { return costs[cells[p.Y*width+p.X]] })
}
