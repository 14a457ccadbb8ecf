package astar

import (
	"image"

	"github.com/astar/astar/internal/editlog"
)

// cellRect returns the rectangle that holds just one cell.
func cellRect(p Point) image.Rectangle { return image.Rectangle{Min: p, Max: p.Add(Pt(1, 1))} }

func cellCount(area image.Rectangle) int { return area.Dx() * area.Dy() }

// indexInArea returns where p comes among the cells of an area, row by row.
func indexInArea(area image.Rectangle, p Point) int {
	return (p.Y-area.Min.Y)*area.Dx() + p.X - area.Min.X
}

// eachCell visits the cells of an area, row by row.
func eachCell(area image.Rectangle, visit func(Point)) {
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			visit(Pt(x, y))
		}
	}
}

// editedAreas is a list of rectangles that cover some edited cells.
type editedAreas []image.Rectangle

// addEdits covers the cells of each edit.
func (areas *editedAreas) addEdits(t *terrain, edits []editlog.Edit) {
	for _, e := range edits {
		areas.add(t.point(e.Node))
		if e.Detail != e.Node {
			areas.add(t.point(e.Detail))
		}
	}
}

// add covers a cell. Edits tend to come in blocks, so it tries to grow a recent area.
func (areas *editedAreas) add(p Point) {
	const (
		recent      = 16 // areas
		closeBy     = 4  // cells
		longestSide = 64 // cells
	)
	list := *areas
	for i := len(list) - 1; i >= max(len(list)-recent, 0); i-- {
		joined := list[i].Union(cellRect(p))
		near := p.In(list[i].Inset(-closeBy))
		if near && max(joined.Dx(), joined.Dy()) <= longestSide {
			list[i] = joined
			return
		}
	}
	*areas = append(list, cellRect(p))
}

// pop removes the last area.
func (areas *editedAreas) pop() image.Rectangle {
	last := len(*areas) - 1
	area := (*areas)[last]
	*areas = (*areas)[:last]
	return area
}
