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

// This file reads and writes grids as text: drawings, and the map and scenario
// files of the Moving AI benchmarks.

// byteOrderMark is what some editors put at the start of a file.
const byteOrderMark = "\ufeff"

// ParseGrid reads a text drawing with one row on each line: # is a wall, . and
// * are open, S is the start and G the goal. A drawing with no G may have E
// for its goal. Case, indents and blank lines do not matter. An end that is not
// drawn is returned as (-1, -1).
//
// Spaces or tabs may set the cells apart, as in "S . G". In a drawing with no
// dots, spaces or a spreadsheet's empty cells may be the floor instead, as in
// "S    G". A drawing that could be read either way is refused.
func ParseGrid(drawing string, moves Moves) (g *Grid, start, goal Point, err error) {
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
func findDrawnEnds(rows []drawnLine) (start, goal Point, err error) {
	notDrawn := Pt(-1, -1)
	start, goal = notDrawn, notDrawn
	for y, row := range rows {
		for x, letter := range row.cells {
			var end *Point
			switch letter {
			case 'S':
				end = &start
			case 'G', 'E':
				end = &goal
			default:
				continue
			}
			if *end != notDrawn {
				return Point{}, Point{}, row.fault("a second " + string(letter))
			}
			*end = Pt(x, y)
		}
	}
	return start, goal, nil
}

// Draw returns the grid as a drawing that [ParseGrid] reads, with path, which
// may be nil, marked S * * G. Hexagons are staggered. Costs and edges are not
// shown, nor points off the grid.
func (g *Grid) Draw(path []Point) string {
	bounds := g.Bounds()
	if bounds.Empty() {
		return ""
	}
	moves := g.terrain().moves
	cells := g.drawCells(path)
	width := bounds.Dx()
	var text []byte
	for y := range bounds.Dy() {
		row := cells[y*width:][:width]
		if !moves.hexColumns() {
			text = appendDrawnLine(text, moves.shift(Pt(0, y)), row, 1)
			continue
		}
		// Every other column is half a cell lower, so a row takes two lines.
		high := moves.shift(Point{}) // the first column that is not shifted down
		low := 1 - high
		text = appendDrawnLine(text, 2*high, row[high:], 2)
		text = appendDrawnLine(text, 2*low, row[low:], 2)
	}
	return string(text)
}

// drawCells returns the letter of each cell, row by row.
func (g *Grid) drawCells(path []Point) []byte {
	_, _ = g.settled(checkpoint{}) // for speed; a bad rule shows as open
	bounds := g.Bounds()
	width := bounds.Dx()
	cells := make([]byte, 0, width*bounds.Dy())
	eachCell(bounds, func(p Point) {
		letter := byte('.')
		if g.Cost(p) == infinity {
			letter = '#'
		}
		cells = append(cells, letter)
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
func rowsOf(lines []drawnLine, moves Moves) ([]drawnLine, error) {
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
func unstagger(lines []drawnLine, moves Moves) (rows []drawnLine) {
	if !moves.hexColumns() || len(lines)%2 == 1 {
		return nil
	}
	high := moves.shift(Point{})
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
	if err != nil {
		return nil, lines.fault(err)
	}
	if err := checkGrid(width, height, moves); err != nil {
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
		return 0, fmt.Errorf("%w: the %s %.40s is too large", ErrLimit, name, text)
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

// ReadScenarios reads a Moving AI .scen file: the line "version 1", which may
// be left out, then rows of bucket, map, width, height, start x and y, goal x and
// y, and length. Tabs or spaces part the fields, and a map's name may hold spaces.
// It is as lenient as [ReadMap].
func ReadScenarios(r io.Reader) ([]Scenario, error) {
	lines := newLineReader(r, "scenario")
	more := lines.next()
	first := strings.ToLower(strings.Join(strings.Fields(lines.text), " "))
	switch {
	case first == "version 1" || first == "version 1.0":
		more = lines.next()
	case !more || first[0] < '0' || first[0] > '9': // a row begins with its bucket
		return nil, lines.fault(fmt.Errorf(`want "version 1" or a row, not %.40q`, lines.text))
	}
	var scenarios []Scenario
	for ; more; more = lines.next() {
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

// numbersAfterName is how many fields of a scenario follow its map's name.
const numbersAfterName = 7

func parseScenario(row string) (s Scenario, err error) {
	words := strings.Fields(row)
	if len(words) < 9 {
		return s, fmt.Errorf("truncated row: it has %d of 9 fields", len(words))
	}
	s.Map, err = scenarioMapName(row, words)
	if err != nil {
		return s, err
	}

	numbers := words[len(words)-numbersAfterName:]
	for _, field := range [...]struct {
		name, text string
		value      *int
	}{
		{"bucket", words[0], &s.Bucket},
		{"width", numbers[0], &s.Width},
		{"height", numbers[1], &s.Height},
		{"start x", numbers[2], &s.Start.X},
		{"start y", numbers[3], &s.Start.Y},
		{"goal x", numbers[4], &s.Goal.X},
		{"goal y", numbers[5], &s.Goal.Y},
	} {
		*field.value, err = strconv.Atoi(field.text)
		if err != nil || *field.value < 0 {
			return s, fmt.Errorf("the %s is %.40q; want a whole number, 0 or more", field.name, field.text)
		}
	}
	s.Length, err = strconv.ParseFloat(numbers[6], 64)
	if err != nil || !(s.Length >= 0 && s.Length < infinity) {
		return s, fmt.Errorf("the length is %.40q; want a number, 0 or more", numbers[6])
	}
	if max(s.Start.X, s.Goal.X) >= s.Width || max(s.Start.Y, s.Goal.Y) >= s.Height {
		return s, fmt.Errorf("%w: start %v or goal %v is off the %d×%d map", ErrOutOfBounds, s.Start, s.Goal, s.Width, s.Height)
	}
	return s, nil
}

// scenarioMapName returns the base name of a row's map. The name may hold spaces,
// so it is all that lies between the first word and the numbers at the end.
func scenarioMapName(row string, words []string) (string, error) {
	nameEnd := len(words) - numbersAfterName
	name := row[len(words[0]):]
	for _, number := range slices.Backward(words[nameEnd:]) {
		name = strings.TrimSpace(strings.TrimSuffix(name, number))
	}
	if severalWords := nameEnd > 2; severalWords {
		// A number at its end is more likely an extra field, unless a tab follows.
		_, err := strconv.ParseFloat(words[nameEnd-1], 64)
		extraNumber := err == nil && !strings.Contains(row, name+"\t")
		if extraNumber || strings.ContainsAny(name, "\t\r") {
			return "", fmt.Errorf("more than 9 fields: %.60q is not a map's name", name)
		}
	}
	return name[strings.LastIndexAny(name, `/\`)+1:], nil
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
		a.costs[letter] = infinity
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
			return nil, fmt.Errorf("%w: the letter %q costs %v", ErrInvalidCost, letter, cost)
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
func (a *alphabet) grid(cells []byte, width int, moves Moves) (*Grid, error) {
	return loadGrid(width, len(cells)/width, moves, func(p Point) float64 { return a.costs[cells[p.Y*width+p.X]] })
}
