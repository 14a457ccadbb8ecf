package astar

import (
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
)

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
