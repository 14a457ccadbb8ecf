package scene

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/astar/astar"
)

var brushes = map[string]byte{"wall": wall, "mud": mud, "road": road, "erase": plain}

// A stroke is what happens between a press and a release.
type stroke struct {
	tool   string      // a brush, "start" or "goal"
	grip   astar.Point // from the pointer's cell to the end that it holds
	pixel  astar.Point // where the pointer is, which may be off the map
	erases bool        // it is so far a click on the brush's own ground

	before     state
	stepBefore int
}

// press picks up the start or the goal, or begins to paint.
func (s *Scene) press(tool string, pixel astar.Point, reach int) {
	s.release()
	cell, onMap := s.layout.cellAt(pixel)
	if !onMap {
		return
	}
	s.cursor = cell
	s.stroke = &stroke{tool: tool, pixel: pixel, before: s.state, stepBefore: s.step}
	// On a large map, the mark of an end is drawn larger than its body.
	nearMark := func(end astar.Point) bool {
		mark := s.middle(end)
		return squaredGap(pixel, astar.Pt(int(mark.X), int(mark.Y))) <= reach*reach
	}
	// An end that fits nowhere stands on walls, which must be cleared first.
	isWallUnder := func(end astar.Point) bool { return s.rows[cell.Y][cell.X] == wall && !isOpen(s.grid, end) }
	isOn := func(end astar.Point) bool { return cell.In(s.body(end)) && !isWallUnder(end) }
	isBy := func(end astar.Point) bool { return nearMark(end) && !isWallUnder(end) }
	switch {
	case isOn(s.start) || isBy(s.start) && !isOn(s.goal):
		s.stroke.tool = "start"
		s.stroke.grip = s.start.Sub(cell)
	case isOn(s.goal) || isBy(s.goal):
		s.stroke.tool = "goal"
		s.stroke.grip = s.goal.Sub(cell)
	default:
		s.stroke.erases = brushes[tool] == s.rows[cell.Y][cell.X]
		s.touch(cell)
	}
}

// drag follows the pointer pixel by pixel, so that it touches just the cells under its
// track, however fast it moves and wherever it leaves the map.
func (s *Scene) drag(to astar.Point) {
	if s.stroke == nil {
		return
	}
	from := s.stroke.pixel
	track := to.Sub(from)
	offTrack := func(pixel astar.Point) int {
		gone := pixel.Sub(from)
		cross := gone.X*track.Y - gone.Y*track.X
		return max(cross, -cross)
	}
	for pixel := from; pixel != to; {
		// With no diagonal steps, a painted wall has no gap to squeeze through.
		across := pixel.Add(astar.Pt(cmp.Compare(track.X, 0), 0))
		down := pixel.Add(astar.Pt(0, cmp.Compare(track.Y, 0)))
		if pixel.Y == to.Y || pixel.X != to.X && offTrack(across) <= offTrack(down) {
			pixel = across
		} else {
			pixel = down
		}
		cell, onMap := s.layout.cellAt(pixel)
		if !onMap || cell != s.cursor {
			s.stroke.erases = false
		}
		if onMap && cell != s.cursor {
			s.touch(cell)
		}
	}
	s.stroke.pixel = to
}

func (s *Scene) touch(cell astar.Point) {
	s.cursor = cell
	// A stroke passes over the cells that refuse it, with no message.
	_ = s.apply(s.stroke.tool, cell.Add(s.stroke.grip))
}

func (s *Scene) release() {
	if s.stroke == nil {
		return
	}
	if s.stroke.erases {
		s.paint(s.cursor, plain)
	}
	if s.hurried() {
		s.exhibits = nil
		s.painted = false
	}
	s.remember(s.stroke.before)
	s.stroke = nil
}

// cancel takes back a stroke that turned out to be the start of a pinch.
func (s *Scene) cancel() error {
	cancelled := s.stroke
	if cancelled == nil {
		return nil
	}
	s.stroke = nil
	err := s.adopt(cancelled.before)
	s.seek(cancelled.stepBefore)
	return err
}

// apply uses a tool on one cell.
func (s *Scene) apply(tool string, cell astar.Point) error {
	switch tool {
	case "start":
		return s.moveEnd(&s.start, cell)
	case "goal":
		return s.moveEnd(&s.goal, cell)
	}
	letter, known := brushes[tool]
	if !known {
		return message(fmt.Sprintf("This page has no tool %q.", tool))
	}
	if letter == wall && (cell.In(s.body(s.start)) || cell.In(s.body(s.goal))) {
		return message("A wall cannot go on S or G.")
	}
	s.paint(cell, letter)
	return nil
}

func (s *Scene) moveEnd(end *astar.Point, to astar.Point) error {
	switch {
	case to == *end:
		return nil
	case to == s.start || to == s.goal:
		return message("S and G cannot share a cell.")
	case !isOpen(s.grid, to):
		return message("The unit does not fit there: a wall or the edge is in the way.")
	}
	*end = to
	s.crowd = nil
	s.changed()
	return nil
}

func (s *Scene) paint(cell astar.Point, letter byte) {
	if s.rows[cell.Y][cell.X] == letter {
		return
	}
	// Older states share the rows.
	s.rows = slices.Clone(s.rows)
	s.rows[cell.Y] = slices.Clone(s.rows[cell.Y])
	s.rows[cell.Y][cell.X] = letter
	_ = s.grid.SetCost(cell, grounds[letter].cost) // the cell and the cost are both good
	s.fitEnds()
	s.changed()
}

// point turns the readout to the cell at a pixel, or back to the player if there is none.
func (s *Scene) point(pixel astar.Point) {
	if s.stroke != nil {
		return
	}
	cell, onMap := s.layout.cellAt(pixel)
	s.pointing = onMap
	if onMap {
		s.cursor = cell
	}
}

func (s *Scene) moveCursor(by astar.Point) {
	s.release()
	s.pointing = true
	cell := s.cursor.Add(by)
	if cell.In(s.grid.Bounds()) {
		s.cursor = cell
	}
}
