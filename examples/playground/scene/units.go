package scene

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/astar/astar"
)

// This file places and draws the units of a fleet or a crowd.

// placeUnits sends the first unit from S to G, and the rest between cells in reach of S.
func (s *Scene) placeUnits() (starts, goals []astar.Point, err error) {
	inReach := newFlood(s.grid)
	room := len(inReach.fill(s.start))
	if room < s.settings.Units {
		return nil, nil, message(fmt.Sprintf("The walls around S leave room for only %s. Lower Units, or clear some walls.", counted(room, "unit")))
	}
	return s.scatter(s.start, inReach, 1), s.scatter(s.goal, inReach, 2), nil
}

// scatter returns a cell for each unit: first, and then random ones in reach. Each unit
// has random numbers of its own, so that an edit to the map leaves most where they were.
func (s *Scene) scatter(first astar.Point, inReach *flood, seed uint64) []astar.Point {
	size := s.layout.cells.Size()
	cells := []astar.Point{first}
	for unit := 1; unit < s.settings.Units; unit++ {
		random := rand.New(rand.NewPCG(seed, uint64(unit)))
		cell := first
		for !inReach.covers(cell) || slices.Contains(cells, cell) {
			cell.X = random.IntN(size.X)
			cell.Y = random.IntN(size.Y)
		}
		cells = append(cells, cell)
	}
	return cells
}

// unitColour goes round the hues by the golden angle, which keeps any few of them apart.
func unitColour(unit int) string {
	hue := unit * 137 % 360
	lightness := 50 - unit/3%2*20 // every third unit has much the same hue
	return fmt.Sprintf("hsl(%d 70%% %d%%)", hue, lightness)
}

// trail returns the end of a unit's route so far. Whole routes would be a tangle.
func (s *Scene) trail(route []astar.Point) []astar.Point {
	steps := max(len(s.rows)/5, 3)
	return route[max(len(route)-1-steps, 0):]
}

// drawUnit draws a disc at the end of a trail, and a ring at its goal.
func (s *Scene) drawUnit(p *Panel, unit int, trail []astar.Point, goal astar.Point) {
	colour := unitColour(unit)
	p.Lines = append(p.Lines, s.lineAlong(trail, colour))
	p.Marks = append(p.Marks,
		Mark{At: s.middle(goal), Colour: colour, Hollow: true},
		Mark{At: s.middle(trail[len(trail)-1]), Colour: colour})
}
