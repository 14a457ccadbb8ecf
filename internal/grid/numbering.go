package grid

import (
	"image"
	"math/bits"
)

// This file turns cells into numbers and back. They are numbered row by row, with a border all round.

// A numbering multiplies by the inverse of the stride, which is quicker than dividing.
type numbering struct {
	stride int
	// A number below 2^31, times perStride and shifted, is that number over the stride.
	perStride uint64
	shift     uint8
}

func newNumbering(stride int) numbering {
	shift := uint8(31 + bits.Len(uint(stride-1)))
	return numbering{stride, uint64(1)<<shift/uint64(stride) + 1, shift}
}

func (n numbering) point(id int32) image.Point {
	row := int(uint64(uint32(id)) * n.perStride >> (n.shift & 63))
	return image.Pt(int(uint32(id))-row*n.stride-1, row-1)
}

// ID returns the number of a cell.
func (t *Terrain) ID(p image.Point) int32 { return int32(p.Y+1)*t.Stride + int32(p.X+1) }

// Point is the inverse of ID.
func (t *Terrain) Point(id int32) image.Point { return t.numbering.point(id) }

// Points lists some cells in a new slice.
func (t *Terrain) Points(ids []int32) []image.Point {
	cells := make([]image.Point, len(ids))
	n := t.numbering // which can now stay in registers
	for i, id := range ids {
		cells[i] = n.point(id)
	}
	return cells
}
