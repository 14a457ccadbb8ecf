package scene

import (
	"fmt"
	"image"
	"iter"

	"github.com/astar/astar"
)

// Below these scales, the whole map has no room for labels, or for arrows.
const (
	labelledFrom = 32
	arrowedFrom  = 8
)

// A CloseUp is the cells around one, to be drawn large enough for their numbers.
type CloseUp struct {
	Focus   astar.Vec
	Corners []astar.Vec // of any cell, from its centre
	Cells   []Mark
}

func (s *Scene) closeUp(focus astar.Point, tint tinter) *CloseUp {
	c := &CloseUp{Focus: s.layout.centre(focus), Corners: s.layout.corners()}
	for cell := range cellsOf(s.around(focus)) {
		shade := tint(cell, grounds[s.rows[cell.Y][cell.X]].colour)
		c.Cells = append(c.Cells, Mark{At: s.layout.centre(cell), Colour: fmt.Sprintf("#%06x", shade)})
	}
	return c
}

// around returns the area of a close-up.
func (s *Scene) around(focus astar.Point) image.Rectangle {
	const reach = 3
	if focus == nowhere {
		return image.Rectangle{}
	}
	area := image.Rect(focus.X-reach, focus.Y-reach, focus.X+reach+1, focus.Y+reach+1)
	return area.Intersect(s.layout.cells)
}

// detailed yields the cells that get a detail such as a label: all of them if they are
// drawn at fromScale or larger, and otherwise those in the close-up.
func (s *Scene) detailed(fromScale int, focus astar.Point) iter.Seq[astar.Point] {
	if s.layout.scale >= fromScale {
		return cellsOf(s.layout.cells)
	}
	return cellsOf(s.around(focus))
}

func cellsOf(area image.Rectangle) iter.Seq[astar.Point] {
	return func(yield func(astar.Point) bool) {
		for y := area.Min.Y; y < area.Max.Y; y++ {
			for x := area.Min.X; x < area.Max.X; x++ {
				if !yield(astar.Pt(x, y)) {
					return
				}
			}
		}
	}
}
