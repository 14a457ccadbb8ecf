package grid

import (
	"image"
	"math"
	"slices"

	"github.com/astar/astar/internal/geom"
	"github.com/astar/astar/internal/num"
)

// This file finds the steps on which a disc grazes a wall: it would overlap the wall
// during the step, though it fits at both ends.

// findSwept fills in b.swept for a disc.
func (b *body) findSwept(t *Terrain) {
	const rim = 2 // no cell that is farther from the disc can be swept
	m := t.Moves
	outline := m.Outline()
	var swept [2][8][]image.Point
	for _, from := range CellOfEachShift[:1+num.OneIf(m.Hex())] {
		offsets := &swept[m.Shift(from)]
		consider := func(cell image.Point) {
			if b.covers(from, cell) || math.Sqrt(m.squaredGapBetween(from, cell)) > b.Radius+rim {
				return
			}
			for d, step := range Steps {
				to := from.Add(step)
				overlaps := func(corner geom.Position) bool {
					return b.Overlaps(m.Centre(cell).Plus(corner), m.Centre(from), m.Centre(to))
				}
				if !b.covers(to, cell) && t.Adjacent(from, to) && slices.ContainsFunc(outline, overlaps) {
					offsets[d] = append(offsets[d], cell.Sub(from))
					b.swept = &swept
				}
			}
		}
		m.eachNearRim(from, b.Radius, rim+1, consider, func(image.Point, int) {})
	}
}

// markGrazing closes the steps from an area of t, the terrain of the body's own
// positions, on which a disc would overlap a wall of the ground.
func (b *body) markGrazing(t, ground *Terrain, area image.Rectangle) {
	isOpen := func(p image.Point) bool { return ground.IsOpen(ground.ID(p)) }
	EachCell(area, func(p image.Point) {
		id := t.ID(p)
		among := t.Legal[t.Around[id]]
		fitsAllRound := t.Around[id] == t.neighbours[t.Moves.Shift(p)]
		// The positions beside a step cover all that it sweeps, and a fence there gives them edges.
		if fitsAllRound && !t.NearEdge(id) {
			among = 0
		}
		t.setGrazing(id, b.grazing(ground, p, among, isOpen))
	})
}

// grazing returns the steps from p, among some, on which a disc would overlap a
// closed cell, the edge of the grid or the end of a fence.
func (b *body) grazing(t *Terrain, p image.Point, among Directions, isOpen func(image.Point) bool) (grazing Directions) {
	if b.swept == nil {
		return 0
	}
	for rest := among; rest != 0; rest &= rest - 1 {
		d := FirstOf(rest)
		for _, offset := range b.swept[t.Moves.Shift(p)][d] {
			cell := p.Add(offset)
			if !cell.In(t.Bounds()) || !isOpen(cell) || b.sweepsFence(t, p, d, cell) {
				grazing |= d.Bit()
				break
			}
		}
	}
	return grazing
}

// sweepsFence reports whether a fence parts a swept hexagon from another that
// the same step overlaps. On squares, addCorners sees to the ends of fences.
func (b *body) sweepsFence(t *Terrain, p image.Point, d Direction, cell image.Point) bool {
	if !t.Moves.Hex() || !t.HasEdges() {
		return false
	}
	return t.FencedFrom(cell, func(other image.Point) bool {
		atEitherEnd := b.covers(p, other) || b.covers(p.Add(Steps[d]), other)
		return atEitherEnd || slices.Contains(b.swept[t.Moves.Shift(p)][d], other.Sub(p))
	})
}
