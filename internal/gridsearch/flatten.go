package gridsearch

import (
	"context"
	"image"
	"math"
	"slices"

	"github.com/astar/astar/internal/graph"
	"github.com/astar/astar/internal/threshold"
)

// This file numbers cells and poses for a field, without hashing.

// cellNumbering numbers the cells of a rectangle row by row.
type cellNumbering image.Rectangle

func (n cellNumbering) Find(p image.Point) int32 {
	if !p.In(image.Rectangle(n)) {
		return graph.None
	}
	return int32((p.Y-n.Min.Y)*(n.Max.X-n.Min.X) + p.X - n.Min.X)
}

func (n cellNumbering) Node(i int32) image.Point {
	width := n.Max.X - n.Min.X
	return n.Min.Add(image.Pt(int(i)%width, int(i)/width))
}

// Flatten numbers the rectangle that holds some cells, and gives the number of each id.
func (s *Space) Flatten(ctx context.Context, ids []int32) (cellNumbering, int, func(int32) int32) {
	t := s.t
	low := t.Point(ids[0])
	high := low
	for i, id := range ids {
		if i%threshold.Chunk == 0 && ctx.Err() != nil {
			break
		}
		p := t.Point(id)
		low = image.Pt(min(low.X, p.X), min(low.Y, p.Y))
		high = image.Pt(max(high.X, p.X), max(high.Y, p.Y))
	}
	area := image.Rectangle{Min: low, Max: high.Add(image.Pt(1, 1))}
	first := t.ID(low)
	skipped := t.Stride - int32(area.Dx()) // in each row
	return cellNumbering(area), area.Dx() * area.Dy(), func(id int32) int32 {
		return id - first - int32(uint32(id-first)/uint32(t.Stride))*skipped
	}
}

// Flatten numbers the poses on all the cells that have been met. Its size is 0 if they are too many.
func (s *PoseSpace) Flatten(ctx context.Context) (PoseNumbering, int, func(int32) int32) {
	cells := make([]int32, len(s.blocks))
	for i, block := range s.blocks {
		cells[i] = block.cell
	}
	byCell, size, numberCell := s.cells.Flatten(ctx, cells)
	if size > math.MaxInt32/len(s.headings) {
		return PoseNumbering{}, 0, nil
	}
	return PoseNumbering{byCell, slices.Clone(s.headings)}, size * len(s.headings), func(id int32) int32 {
		block, slot := s.split(id)
		return numberCell(block.cell)*s.width() + slot
	}
}

// PoseNumbering gives each cell a number for each heading.
type PoseNumbering struct {
	cells    cellNumbering
	headings []int
}

func (n PoseNumbering) Find(p Pose) int32 {
	cell := n.cells.Find(p.Cell)
	slot := slices.Index(n.headings, p.Heading)
	if cell == graph.None || slot < 0 {
		return graph.None
	}
	return cell*int32(len(n.headings)) + int32(slot)
}

func (n PoseNumbering) Node(i int32) Pose {
	width := int32(len(n.headings))
	return Pose{n.cells.Node(i / width), n.headings[i%width]}
}
