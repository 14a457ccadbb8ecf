package format

import (
	"fmt"
	"image"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/astar/astar/internal/fault"
	"github.com/astar/astar/internal/num"
)

// A scenario is the twin of the public type.
type scenario struct {
	Bucket        int
	Map           string
	Width, Height int
	Start, Goal   image.Point
	Length        float64
}

// ReadScenarios reads a Moving AI .scen file.
func ReadScenarios(r io.Reader) ([]scenario, error) {
	lines := newLineReader(r, "scenario")
	more := lines.next()
	first := strings.ToLower(strings.Join(strings.Fields(lines.text), " "))
	switch {
	case first == "version 1" || first == "version 1.0":
		more = lines.next()
	case !more || first[0] < '0' || first[0] > '9': // a row begins with its bucket
		return nil, lines.fault(fmt.Errorf(`want "version 1" or a row, not %.40q`, lines.text))
	}
	var scenarios []scenario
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

func parseScenario(row string) (s scenario, err error) {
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
	if err != nil || !(s.Length >= 0 && s.Length < num.Inf) {
		return s, fmt.Errorf("the length is %.40q; want a number, 0 or more", numbers[6])
	}
	if max(s.Start.X, s.Goal.X) >= s.Width || max(s.Start.Y, s.Goal.Y) >= s.Height {
		return s, fmt.Errorf("%w: start %v or goal %v is off the %d×%d map", fault.ErrOutOfBounds, s.Start, s.Goal, s.Width, s.Height)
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
