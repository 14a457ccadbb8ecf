package grid

import (
	"image"

	"github.com/astar/astar/internal/editlog"
)

// CellRect returns the rectangle that holds just one cell.
func CellRect(p image.Point) image.Rectangle {
	return image.Rectangle{Min: p, Max: p.Add(image.Pt(1, 1))}
}

func CellCount(area image.Rectangle) int { return area.Dx() * area.Dy() }

// IndexInArea returns where p comes among the cells of an area, row by row.
func IndexInArea(area image.Rectangle, p image.Point) int {
	return (p.Y-area.Min.Y)*area.Dx() + p.X - area.Min.X
}

// EachCell visits the cells of an area, row by row.
func EachCell(area image.Rectangle, visit func(image.Point)) {
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			visit(image.Pt(x, y))
		}
	}
}

// EditedAreas is a list of rectangles that cover some edited cells.
type EditedAreas []image.Rectangle

// AddEdits covers the cells of each edit.
func (areas *EditedAreas) AddEdits(t *Terrain, edits []editlog.Edit) {
	for _, e := range edits {
		areas.Add(t.Point(e.Node))
		if e.Detail != e.Node {
			areas.Add(t.Point(e.Detail))
		}
	}
}

// Add covers a cell. Edits tend to come in blocks, so it tries to grow a recent area.
func (areas *EditedAreas) Add(p image.Point) {
	const (
		recent      = 16 // areas
		closeBy     = 4  // cells
		longestSide = 64 // cells
	)
	list := *areas
	for i := len(list) - 1; i >= max(len(list)-recent, 0); i-- {
		joined := list[i].Union(CellRect(p))
		near := p.In(list[i].Inset(-closeBy))
		if near && max(joined.Dx(), joined.Dy()) <= longestSide {
			list[i] = joined
			return
		}
	}
	*areas = append(list, CellRect(p))
}

// Pop removes the last area.
func (areas *EditedAreas) Pop() image.Rectangle {
	last := len(*areas) - 1
	area := (*areas)[last]
	*areas = (*areas)[:last]
	return area
}
