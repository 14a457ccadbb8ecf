// Package scene is all of the playground but the page: its map and settings, the
// searches, and the pictures. It runs anywhere, so it is tested without a browser.
package scene

import (
	"cmp"
	"encoding/json"
	"errors"
	"math"

	"github.com/astar/astar"
)

// Settings are the page's controls, by the names that it shows.
type Settings struct {
	Moves     string
	Heuristic string
	Versus    string // a second heuristic, or ""
	Weight    float64
	Size      int
}

// A Command is one thing that the page asks.
type Command struct {
	Do       string
	Text     string // a tool, a kind of map, a file's name or a link
	X, Y     int    // a pixel, a move of the cursor, or in X a step
	Settings Settings
}

// A Report is what the page is to show.
type Report struct {
	Settings Settings
	Error    string
	Copy     string // for the clipboard
	Link     string // "" if the map is too large for one
	Size     astar.Point
	Scale    int
	Marks    map[string]astar.Point // in pixels
	Step     int
	Steps    int
	Panels   []Panel
}

// A Scene is the state of one page.
type Scene struct {
	world
	settings Settings
	layout   *layout
	runs     []*run // nil if out of date

	cursor   astar.Point
	holding  string // what the pointer is dragging or painting with
	step     int    // expansions shown; math.MaxInt for all
	shuffles uint64
}

// New returns the tutorial.
func New() *Scene {
	s := &Scene{settings: Settings{Moves: "Four", Heuristic: "default", Weight: 1, Size: 1}}
	if err := s.generate("tutorial"); err != nil {
		panic(err)
	}
	return s
}

// Handle carries out a JSON list of commands. It returns a JSON report, and the
// RGBA pixels of each panel. A command that fails changes nothing.
func (s *Scene) Handle(commands, file []byte) (report []byte, pictures [][]byte) {
	var list []Command
	var r Report
	err := json.Unmarshal(commands, &list)
	for _, c := range list {
		if c.Do == "program" {
			r.Copy = s.program()
		} else {
			err = cmp.Or(s.do(c, file), err)
		}
	}
	if err != nil {
		r.Error = err.Error()
	}
	pictures = s.describe(&r)
	report, _ = json.Marshal(r) // it holds nothing that JSON cannot
	return report, pictures
}

func (s *Scene) do(c Command, file []byte) error {
	switch c.Do {
	case "settings":
		return s.adopt(s.world, c.Settings)
	case "generate":
		return s.generate(c.Text)
	case "open":
		return s.open(c.Text, file)
	case "link":
		return s.followLink(c.Text)
	case "press":
		if cell, on := s.layout.cellAt(c.X, c.Y); on {
			s.cursor = cell
			s.press(c.Text)
		}
	case "drag":
		if cell, on := s.layout.cellAt(c.X, c.Y); on {
			s.dragTo(cell)
		}
	case "release":
		if s.holding = ""; len(s.runs) > 0 && s.runs[0].hurried {
			s.runs = nil
		}
	case "cursor":
		if cell := s.cursor.Add(astar.Pt(c.X, c.Y)); cell.In(s.grid.Bounds()) {
			s.cursor = cell
		}
	case "key":
		s.apply(c.Text, s.cursor)
	case "step":
		s.step = max(c.X, 0)
	}
	return nil
}

// press picks up the start or the goal, or begins a stroke. A stroke that begins
// on its own kind of ground erases.
func (s *Scene) press(tool string) {
	switch s.holding = tool; {
	case s.cursor == s.start:
		s.holding = "start"
	case s.cursor == s.goal:
		s.holding = "goal"
	case tools[tool] == s.rows[s.cursor.Y][s.cursor.X]:
		s.holding = "erase"
	}
	s.apply(s.holding, s.cursor)
}

// dragTo leaves no gaps, however fast the pointer moves.
func (s *Scene) dragTo(cell astar.Point) {
	for s.cursor != cell {
		if gap := cell.Sub(s.cursor); gap.X*gap.X >= gap.Y*gap.Y {
			s.cursor.X += cmp.Compare(gap.X, 0)
		} else {
			s.cursor.Y += cmp.Compare(gap.Y, 0)
		}
		s.apply(s.holding, s.cursor)
	}
}

var tools = map[string]byte{"wall": wall, "mud": mud, "road": road, "erase": plain}

func (s *Scene) apply(tool string, cell astar.Point) {
	ground := &s.rows[cell.Y][cell.X]
	switch letter, paints := tools[tool]; {
	case tool == "start" && *ground != wall:
		s.start = cell
	case tool == "goal" && *ground != wall:
		s.goal = cell
	case paints && (letter != wall || cell != s.start && cell != s.goal):
		*ground = letter
		_ = s.grid.SetCost(cell, costOf(letter)) // the cell and the cost are both good
	default:
		return
	}
	s.runs, s.step = nil, math.MaxInt
}

// adopt makes a map and settings the current ones, if the library accepts them.
func (s *Scene) adopt(w world, settings Settings) error {
	moves, known := movesNamed(settings.Moves)
	if _, first := heuristics[settings.Heuristic]; !known || !first || settings.Versus != "" && heuristics[settings.Versus] == nil {
		return errors.New("the moves or a heuristic are unknown")
	}
	grid, err := astar.GridFromMatrix(w.rows, moves, costOf)
	if err == nil {
		w.grid, err = grid.With(astar.Rules{Size: settings.Size})
	}
	if err == nil {
		err = (&astar.Searcher[astar.Point]{Graph: grid, Weight: settings.Weight}).Begin(astar.Query[astar.Point]{Starts: []astar.Point{w.start}, Goals: []astar.Point{w.goal}})
	}
	if err != nil {
		return err
	}
	if s.layout == nil || s.layout.cells != grid.Bounds() || s.layout.moves != moves {
		s.layout, s.cursor = newLayout(grid.Bounds(), moves), w.start
	}
	s.world, s.settings, s.runs, s.step = w, settings, nil, math.MaxInt
	return nil
}

var heuristics = map[string]astar.Heuristic[astar.Point]{
	"default": nil, "Zero": astar.Zero, "Manhattan": astar.Manhattan, "Euclidean": astar.Euclidean, "Chebyshev": astar.Chebyshev, "Octile": astar.Octile,
}

func movesNamed(name string) (astar.Moves, bool) {
	for m := range astar.HexEvenColumns + 1 {
		if m.String() == name {
			return m, true
		}
	}
	return 0, false
}
