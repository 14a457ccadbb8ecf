package astar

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

func (n cellNumbering) Find(p Point) int32 {
	if !p.In(image.Rectangle(n)) {
		return graph.None
	}
	return int32((p.Y-n.Min.Y)*(n.Max.X-n.Min.X) + p.X - n.Min.X)
}

func (n cellNumbering) Node(i int32) Point {
	width := n.Max.X - n.Min.X
	return n.Min.Add(Pt(int(i)%width, int(i)/width))
}

// flatten numbers the rectangle that holds some cells, and gives the number of each id.
func (s *gridSpace) flatten(ctx context.Context, ids []int32) (cellNumbering, int, func(int32) int32) {
	t := s.t
	low := t.Point(ids[0])
	high := low
	for i, id := range ids {
		if i%threshold.Chunk == 0 && ctx.Err() != nil {
			break
		}
		p := t.Point(id)
		low = Pt(min(low.X, p.X), min(low.Y, p.Y))
		high = Pt(max(high.X, p.X), max(high.Y, p.Y))
	}
	area := image.Rectangle{Min: low, Max: high.Add(Pt(1, 1))}
	first := t.ID(low)
	skipped := t.Stride - int32(area.Dx()) // in each row
	return cellNumbering(area), area.Dx() * area.Dy(), func(id int32) int32 {
		return id - first - int32(uint32(id-first)/uint32(t.Stride))*skipped
	}
}

// flatten numbers the poses on all the cells that have been met. Its size is 0 if they are too many.
func (s *poseSpace) flatten(ctx context.Context) (poseNumbering, int, func(int32) int32) {
	cells := make([]int32, len(s.blocks))
	for i, block := range s.blocks {
		cells[i] = block.cell
	}
	byCell, size, numberCell := s.cells.flatten(ctx, cells)
	if size > math.MaxInt32/len(s.headings) {
		return poseNumbering{}, 0, nil
	}
	return poseNumbering{byCell, slices.Clone(s.headings)}, size * len(s.headings), func(id int32) int32 {
		block, slot := s.split(id)
		return numberCell(block.cell)*s.width() + slot
	}
}

// poseNumbering gives each cell a number for each heading.
type poseNumbering struct {
	cells    cellNumbering
	headings []int
}

func (n poseNumbering) Find(p gridPose) int32 {
	cell := n.cells.Find(p.Cell)
	slot := slices.Index(n.headings, p.Heading)
	if cell == graph.None || slot < 0 {
		return graph.None
	}
	return cell*int32(len(n.headings)) + int32(slot)
}

func (n poseNumbering) Node(i int32) gridPose {
	width := int32(len(n.headings))
	return gridPose{n.cells.Node(i / width), n.headings[i%width]}
}
