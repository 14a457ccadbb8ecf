package astar

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	"slices"
	"strconv"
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

// ReadMap reads a grid in the .map format of the Moving AI benchmarks: the
// header lines "type octile", "height H", "width W" and "map", then H rows of
// W letters. The letters . G S E are open, and @ O T W are walls.
//
// That is the map for a unit on land. The format lets a unit cross water (W),
// but not enter it from land. For a scenario with both ends on water, use
// [ReadMapWithCosts] with W at 1 and . G S E at +Inf.
//
// Line endings, a byte order mark, blank lines, spacing, case and the order of
// the lines before "map" do not matter. Anything else is refused with its line.
func ReadMap(r io.Reader, moves Moves) (*Grid, error) { return ReadMapWithCosts(r, moves, nil) }

// ReadMapWithCosts is [ReadMap] with your own cost for some letters, in either
// case; +Inf is a wall. They may be letters of your own, from ASCII. Those that
// you leave out keep their usual cost.
func ReadMapWithCosts(r io.Reader, moves Moves, costs map[rune]float64) (*Grid, error) {
	letters, err := newAlphabet(".GSE", "@OTW").priced(costs)
	if err != nil {
		return nil, err
	}
	lines := newLineReader(r, "map")
	width, height, err := readMapHeader(lines)
	if err == nil {
		err = checkGrid(width, height, moves)
	}
	if err != nil {
		return nil, lines.fault(err)
	}
	var cells []byte // grows with the rows read, whatever the header claims
	for row := range height {
		if !lines.next() {
			return nil, lines.fault(fmt.Errorf("truncated: the file ends after %d of %d rows", row, height))
		}
		if cells, err = lines.appendCells(cells, letters); err != nil {
			return nil, err
		}
		if got := len(cells) - row*width; got != width {
			return nil, lines.fault(fmt.Errorf("ragged or truncated row: it has %d cells, but the width is %d", got, width))
		}
	}
	if lines.next() {
		err = fmt.Errorf("more rows than the height of %d", height)
	}
	if err := lines.fault(err); err != nil {
		return nil, err
	}
	return letters.grid(cells, width, moves)
}

func readMapHeader(lines *lineReader) (width, height int, err error) {
	sizes := map[string]*int{"width": &width, "height": &height}
	for lines.next() {
		words := strings.Fields(strings.ToLower(lines.text))
		switch size := sizes[words[0]]; {
		case len(words) == 1 && words[0] == "map":
			if width == 0 || height == 0 {
				return 0, 0, errors.New(`the header needs a width and a height before "map"`)
			}
			return width, height, nil
		case len(words) == 2 && words[0] == "type" && words[1] == "octile":
		case len(words) != 2 || size == nil:
			return 0, 0, fmt.Errorf(`want "type octile", "height H", "width W" or "map", not %.40q`, lines.text)
		case *size != 0:
			return 0, 0, fmt.Errorf("the %s is given twice", words[0])
		default:
			*size, err = strconv.Atoi(words[1])
			if errors.Is(err, strconv.ErrRange) && *size > 0 {
				return 0, 0, fmt.Errorf("%w: the %s %.40s is too large", ErrLimit, words[0], words[1])
			}
			if err != nil || *size < 1 {
				return 0, 0, fmt.Errorf("the %s is %.40q; want a whole number above 0", words[0], words[1])
			}
		}
	}
	return 0, 0, errors.New(`truncated: the file ends before the line "map"`)
}

// Scenario is one query of a Moving AI .scen file.
type Scenario struct {
	Bucket        int
	Map           string // the base name of the map file
	Width, Height int    // of the map
	Start, Goal   Point

	// Length is the published cost under [Eight], rounded to as few as two
	// decimals. 0 with Start ≠ Goal means that there is no path, unless every
	// row has 0: some multi-agent files give no lengths. Between two cells of
	// water, it is the cost over water; see [ReadMap].
	Length float64
}

// ReadScenarios reads a Moving AI .scen file: the line "version 1", then rows
// of bucket, map, width, height, start x and y, goal x and y, and length. Tabs
// or spaces part the fields, and a map's name may hold spaces. It is as lenient
// as [ReadMap].
func ReadScenarios(r io.Reader) ([]Scenario, error) {
	lines := newLineReader(r, "scenario")
	lines.next()
	if v := strings.ToLower(strings.Join(strings.Fields(lines.text), " ")); v != "version 1" && v != "version 1.0" {
		return nil, lines.fault(fmt.Errorf(`want "version 1", not %.40q`, lines.text))
	}
	var scenarios []Scenario
	for lines.next() {
		s, err := parseScenario(strings.TrimSpace(lines.text))
		if err != nil {
			return nil, lines.fault(err)
		}
		scenarios = append(scenarios, s)
	}
	if err := lines.fault(nil); err != nil {
		return nil, err
	}
	return scenarios, nil
}

func parseScenario(row string) (s Scenario, err error) {
	words := strings.Fields(row)
	if len(words) < 9 {
		return s, fmt.Errorf("truncated row: it has %d of 9 fields", len(words))
	}
	// The name is what lies between the first word and the last seven.
	numbers := words[len(words)-7:]
	name := row[len(words[0]):]
	for i := range numbers {
		name = strings.TrimSpace(strings.TrimSuffix(name, numbers[6-i]))
	}
	_, notNumber := strconv.ParseFloat(words[len(words)-8], 64)
	if len(words) > 9 && (strings.ContainsAny(name, "\t\r") || notNumber == nil && !strings.Contains(row, name+"\t")) {
		return s, fmt.Errorf("more than 9 fields: %.60q is not a map's name", name)
	}
	s.Map = name[strings.LastIndexAny(name, `/\`)+1:]

	labels := [...]string{"bucket", "width", "height", "start x", "start y", "goal x", "goal y"}
	texts := append([]string{words[0]}, numbers...)
	for i, field := range [...]*int{&s.Bucket, &s.Width, &s.Height, &s.Start.X, &s.Start.Y, &s.Goal.X, &s.Goal.Y} {
		if *field, err = strconv.Atoi(texts[i]); err != nil || *field < 0 {
			return s, fmt.Errorf("the %s is %.40q; want a whole number, 0 or more", labels[i], texts[i])
		}
	}
	if s.Length, err = strconv.ParseFloat(numbers[6], 64); err != nil || !(s.Length >= 0 && s.Length < infinity) {
		return s, fmt.Errorf("the length is %.40q; want a number, 0 or more", numbers[6])
	}
	if max(s.Start.X, s.Goal.X) >= s.Width || max(s.Start.Y, s.Goal.Y) >= s.Height {
		return s, fmt.Errorf("%w: start %v or goal %v is off the %d×%d map", ErrOutOfBounds, s.Start, s.Goal, s.Width, s.Height)
	}
	return s, nil
}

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
		a.costs[letter] = infinity
	}
	return a
}

func upperCase(letter rune) rune {
	if letter > unicode.MaxASCII {
		return letter
	}
	return unicode.ToUpper(letter)
}

func (a *alphabet) priced(costs map[rune]float64) (*alphabet, error) {
	for _, letter := range slices.Sorted(maps.Keys(costs)) {
		cost, upper := costs[letter], upperCase(letter)
		if letter <= ' ' || letter >= unicode.MaxASCII {
			return nil, fmt.Errorf("astar: %q cannot be a letter of a map; use visible ASCII", letter)
		} else if !(cost >= 0) {
			return nil, fmt.Errorf("%w: the letter %q costs %v", ErrInvalidCost, letter, cost)
		} else if other, both := costs[upper]; both && other != cost {
			return nil, fmt.Errorf("astar: %q and %q are one letter, but cost %v and %v", upper, letter, other, cost)
		}
		if a.costs[upper] = cost; !strings.ContainsRune(a.letters, upper) {
			a.letters += string(upper)
		}
	}
	return a, nil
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

// grid builds one from rows laid end to end.
func (a *alphabet) grid(cells []byte, width int, moves Moves) (*Grid, error) {
	return loadGrid(width, len(cells)/width, moves, func(p Point) float64 { return a.costs[cells[p.Y*width+p.X]] })
}
