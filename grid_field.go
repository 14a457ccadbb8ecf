package astar

import (
	"context"
	"image"
)

// cellNumbering numbers the cells of a rectangle row by row.
type cellNumbering image.Rectangle

func (n cellNumbering) find(p Point) int32 {
	if !p.In(image.Rectangle(n)) {
		return none
	}
	return int32((p.Y-n.Min.Y)*(n.Max.X-n.Min.X) + p.X - n.Min.X)
}

func (n cellNumbering) node(i int32) Point {
	width := n.Max.X - n.Min.X
	return n.Min.Add(Pt(int(i)%width, int(i)/width))
}

func (s *gridSpace) flatten(ctx context.Context, ids []int32) (numbering[Point], int, func(int32) int32) {
	t := s.t
	low := t.point(ids[0])
	high := low
	for i, id := range ids {
		if i%chunkCells == 0 && ctx.Err() != nil {
			break
		}
		p := t.point(id)
		low, high = Pt(min(low.X, p.X), min(low.Y, p.Y)), Pt(max(high.X, p.X), max(high.Y, p.Y))
	}
	area := image.Rectangle{Min: low, Max: high.Add(Pt(1, 1))}
	first, skipped := t.id(low), t.stride-int32(area.Dx())
	return cellNumbering(area), area.Dx() * area.Dy(), func(id int32) int32 {
		return id - first - int32(uint32(id-first)/uint32(t.stride))*skipped
	}
}
