package scene

import (
	"fmt"
	"math"
	"strconv"

	"github.com/astar/astar"
)

// Settings are the page's controls. Links store them by these names.
type Settings struct {
	Show      string // search, angle, field, fleet or crowd
	Moves     string
	Heuristic string
	Versus    string // a second heuristic, or ""
	Weight    float64
	Size      int
	Units     int // in a fleet or a crowd
}

var defaultSettings = Settings{Show: "search", Moves: "Four", Heuristic: "default", Weight: 1, Size: 1, Units: 8}

const mostUnits = 100

var heuristics = map[string]astar.Heuristic[astar.Point]{
	"default":   nil,
	"Zero":      astar.Zero,
	"Manhattan": astar.Manhattan,
	"Euclidean": astar.Euclidean,
	"Chebyshev": astar.Chebyshev,
	"Octile":    astar.Octile,
}

var moveRules = []astar.Moves{
	astar.Four,
	astar.Eight,
	astar.EightCutCorners,
	astar.EightSqueeze,
	astar.Eight | astar.UnitDiagonals,
	astar.EightCutCorners | astar.UnitDiagonals,
	astar.EightSqueeze | astar.UnitDiagonals,
	astar.HexOddRows,
	astar.HexEvenRows,
	astar.HexOddColumns,
	astar.HexEvenColumns,
}

// moves returns the move rule, or 0 if there is none of that name.
func (s Settings) moves() astar.Moves {
	for _, rule := range moveRules {
		if rule.String() == s.Moves {
			return rule
		}
	}
	return 0
}

func isHex(moves astar.Moves) bool { return moves >= astar.HexOddRows }

func (s Settings) check() error {
	_, knownHeuristic := heuristics[s.Heuristic]
	_, knownVersus := heuristics[s.Versus]
	switch {
	case exhibitors[s.Show] == nil:
		return message(fmt.Sprintf("This page cannot show %.20q.", s.Show))
	case s.moves() == 0:
		return message(fmt.Sprintf("This page has no moves called %.20q.", s.Moves))
	case !knownHeuristic:
		return message(fmt.Sprintf("This page has no heuristic called %.20q.", s.Heuristic))
	case !knownVersus && s.Versus != "":
		return message(fmt.Sprintf("This page has no heuristic called %.20q.", s.Versus))
	case !(s.Weight >= 1) || math.IsInf(s.Weight, 1):
		return message("Weight must be a number, 1 or more.")
	case s.Size < 1 || s.Size > longestSide:
		return message(fmt.Sprintf("Unit size must be a whole number from 1 to %d.", longestSide))
	case s.Units < 1 || s.Units > mostUnits:
		return message(fmt.Sprintf("Units must be a whole number from 1 to %d.", mostUnits))
	case s.Size > 1 && isHex(s.moves()):
		return message("On hexagons a unit is one cell, so Unit size must be 1.")
	case s.Size > 1 && (s.Show == "fleet" || s.Show == "crowd"):
		return message(fmt.Sprintf("In a %s each unit is one cell, so Unit size must be 1.", s.Show))
	}
	return nil
}

// set changes one setting alone, so that it cannot put back an old value of another.
func (s *Scene) set(name, value string) error {
	next := s.state
	switch name {
	case "Show":
		next.settings.Show = value
	case "Moves":
		next.settings.Moves = value
	case "Heuristic":
		next.settings.Heuristic = value
	case "Versus":
		next.settings.Versus = value
	// What is not a number becomes 0, which check refuses in the setting's own words.
	case "Weight":
		next.settings.Weight, _ = strconv.ParseFloat(value, 64)
	case "Size":
		next.settings.Size, _ = strconv.Atoi(value)
	case "Units":
		next.settings.Units, _ = strconv.Atoi(value)
	default:
		return message(fmt.Sprintf("This page has no setting %q.", name))
	}
	if next.settings == s.settings {
		return nil
	}
	return s.adopt(next)
}
