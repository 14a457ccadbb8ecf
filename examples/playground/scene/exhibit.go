package scene

import (
	"fmt"
	"math"
	"strconv"

	"github.com/astar/astar"
)

// An exhibit is a result that the player can step through: a search, an any-angle
// route, a flow field, a fleet or a crowd. Its methods are given the scene that it was made for.
type exhibit interface {
	steps() int
	panel(s *Scene) Panel
	tints(s *Scene) tinter

	// program returns the part of a Go program that repeats the result on a grid called unit.
	program(s *Scene) (string, error)
}

// exhibitors holds the choices of the setting Show.
var exhibitors = map[string]func(*Scene) []exhibit{
	"search": (*Scene).showSearches,
	"angle":  (*Scene).showAnyAngle,
	"field":  (*Scene).showField,
	"fleet":  (*Scene).showFleet,
	"crowd":  (*Scene).showCrowd,
}

func (s *Scene) currentExhibits() []exhibit {
	switch {
	case s.exhibits != nil:
	case s.crowd != nil:
		s.exhibits = []exhibit{s.crowd}
	case !isOpen(s.grid, s.start) && s.settings.Size == 1:
		s.exhibits = apologize("The map is all walls.")
	case !isOpen(s.grid, s.start):
		s.exhibits = apologize(fmt.Sprintf("A unit of %[1]d×%[1]d cells fits nowhere on this map. Lower Unit size, or clear some walls.", s.settings.Size))
	case s.hurried() && s.settings.Show != "search":
		s.exhibits = apologize("Let go to see the result.")
	default:
		s.exhibits = exhibitors[s.settings.Show](s)
	}
	return s.exhibits
}

func (s *Scene) steps() int {
	most := 0
	for _, e := range s.currentExhibits() {
		most = max(most, e.steps())
	}
	return most
}

// current returns the cell that the player has reached, given that of each step, or nowhere.
func (s *Scene) current(cells []astar.Point) astar.Point {
	if s.step < 1 || s.step > len(cells) {
		return nowhere
	}
	return cells[s.step-1]
}

// focus returns the cell that the readout is about: the one pointed at, or else the current one.
func (s *Scene) focus(current astar.Point) astar.Point {
	if s.pointing {
		return s.cursor
	}
	return current
}

func (s *Scene) isLarge() bool { return len(s.rows)*len(s.rows[0]) > 128*128 }

// hurried reports whether slow work must wait, so that the map keeps up with the pointer.
func (s *Scene) hurried() bool { return s.stroke != nil && s.isLarge() }

// An apology takes the place of an exhibit, and says why there is none.
type apology string

func apologize(why string) []exhibit { return []exhibit{apology(why)} }

func (a apology) steps() int { return 0 }

func (a apology) panel(*Scene) Panel {
	return Panel{Title: "Nothing to show", Caption: []string{string(a)}}
}

func (a apology) tints(*Scene) tinter { return untinted }

func (a apology) program(*Scene) (string, error) { return "", message(a) }

const routeColour = "#e42828"

// middle returns the pixel at the middle of the unit when it is at a cell.
func (s *Scene) middle(cell astar.Point) astar.Vec {
	return s.toMiddle(s.layout.centre(cell))
}

// toMiddle goes from the centre of the unit's top left cell to the middle of its body.
func (s *Scene) toMiddle(pixel astar.Vec) astar.Vec {
	shift := float64((s.settings.Size-1)*s.layout.scale) / 2
	return astar.Vec{X: pixel.X + shift, Y: pixel.Y + shift}
}

func (s *Scene) lineAlong(cells []astar.Point, colour string) Line {
	line := Line{Colour: colour}
	for _, cell := range cells {
		line.Points = append(line.Points, s.middle(cell))
	}
	return line
}

// rounded writes a number with at most so many decimals.
func rounded(x float64, decimals int) string {
	if x >= 1e9 {
		return fmt.Sprintf("%.3g", x)
	}
	unit := math.Pow10(decimals)
	return strconv.FormatFloat(math.Round(x*unit)/unit, 'f', -1, 64)
}

func counted(count int, noun string) string {
	if count == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", count, noun)
}
