// Package scene is all of the playground but the page: its map and settings, the
// searches, and the pictures. It runs anywhere, so it is tested without a browser.
//
// The page gives each [Command] to [Scene.Do] in order, and draws a [Scene.Report].
package scene

import (
	"bytes"
	"fmt"
	"math"
	"slices"

	"github.com/astar/astar"
)

// A Command is one thing that the page asks.
type Command struct {
	Do    string
	Name  string // of a tool, a setting, a kind of map or a file
	Text  string // a setting's value, or a link
	X, Y  int    // a pixel of the picture, or a move of the cursor
	Reach int    // how many pixels from S or G a press picks it up
	Steps int    // a position of the player, or a move of it
	Seed  uint64 // for a new map
	File  []byte `json:"-"`
}

// A message is an error in the page's own words, which it shows unchanged.
type message string

func (m message) Error() string { return string(m) }

// A state is all that Undo brings back. States share their rows, so a row is never
// written to once it is in one.
type state struct {
	rows        [][]byte
	start, goal astar.Point
	settings    Settings
	source      *source // nil unless the map came from a file
}

func (a state) equal(b state) bool {
	sameEnds := a.start == b.start && a.goal == b.goal
	return sameEnds && a.settings == b.settings && slices.EqualFunc(a.rows, b.rows, bytes.Equal)
}

// lastStep is the player's position when it shows the finished result.
const lastStep = math.MaxInt

// A Scene is the state of one page.
type Scene struct {
	state
	past, future []state

	grid     *astar.Grid // as the unit sees it
	layout   *layout
	terrain  bool      // the map came with woods, swamp or water
	exhibits []exhibit // nil if out of date
	crowd    *crowd    // nil unless one is running on the grid
	link     string    // "" if out of date
	shown    bool      // the page has had a report
	painted  bool      // the page has the current pictures

	stroke   *stroke // nil unless the pointer is down
	cursor   astar.Point
	pointing bool // the readout is about the cursor, not the player
	step     int
	shuffles uint64

	// These wait for the next report.
	fault  error
	copied string
}

// New returns the tutorial.
func New() *Scene {
	s := &Scene{}
	s.settings = defaultSettings
	if err := s.generate("tutorial", 0); err != nil {
		panic(err)
	}
	return s
}

// Do carries out a command. One that fails changes nothing, and the next report says why.
func (s *Scene) Do(c Command) {
	if err := s.do(c); err != nil {
		s.fault = err
	}
}

func (s *Scene) do(c Command) error {
	switch c.Do {
	case "set":
		return s.edit(func() error { return s.set(c.Name, c.Text) })
	case "generate":
		return s.edit(func() error { return s.generate(c.Name, c.Seed) })
	case "open":
		return s.edit(func() error { return s.open(source{name: c.Name, data: c.File}) })
	case "reread":
		return s.edit(s.reread)
	case "follow":
		if !s.shown { // so there is nothing for Undo to go back to
			return s.follow(c.Text)
		}
		return s.edit(func() error { return s.follow(c.Text) })
	case "key":
		return s.edit(func() error { return s.apply(c.Name, s.cursor) })
	case "undo":
		return s.travel(&s.past, &s.future)
	case "redo":
		return s.travel(&s.future, &s.past)
	case "press":
		s.press(c.Name, astar.Pt(c.X, c.Y), c.Reach)
	case "drag":
		s.drag(astar.Pt(c.X, c.Y))
	case "release":
		s.release()
	case "cancel":
		return s.cancel()
	case "point":
		s.point(astar.Pt(c.X, c.Y))
	case "cursor":
		s.moveCursor(astar.Pt(c.X, c.Y))
	case "seek":
		s.seek(c.Steps)
	case "advance":
		s.seek(min(s.step, s.steps()) + c.Steps)
	case "rewind":
		if s.step >= s.steps() {
			s.seek(0)
		}
	case "forward": // unlike advance, it starts over at the end
		s.seek((min(s.step, s.steps()) + 1) % (s.steps() + 1))
	case "tick":
		return s.tick()
	case "link":
		return s.copyLink()
	case "program":
		return s.copyProgram()
	default:
		return message(fmt.Sprintf("This page has no command %q.", c.Do))
	}
	return nil
}

func (s *Scene) seek(step int) {
	s.step = max(step, 0)
	s.pointing = false
	s.painted = false
}

// adopt makes a state the current one, unless its settings are wrong.
func (s *Scene) adopt(next state) error {
	if err := next.settings.check(); err != nil {
		return err
	}
	moves := next.settings.moves()
	grid, err := gridOf(next.rows, moves, next.settings.Size)
	if err != nil {
		return err
	}
	if s.layout == nil || s.layout.cells != grid.Bounds() || s.layout.moves != moves {
		s.layout = newLayout(grid.Bounds(), moves)
		s.cursor = next.start
	}
	if s.crowdOutlasts(next) {
		for cell := range cellsOf(grid.Bounds()) {
			_ = s.grid.SetCost(cell, grid.Cost(cell)) // the cell and the cost are both good
		}
	} else {
		s.grid = grid
		s.crowd = nil
	}
	s.state = next
	s.terrain = hasAny(next.rows, woods, swamp, water)
	s.fitEnds()
	s.changed()
	return nil
}

// changed drops all that was worked out from the state.
func (s *Scene) changed() {
	s.exhibits = nil
	s.link = ""
	s.seek(lastStep)
}
