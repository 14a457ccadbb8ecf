package astar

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
func (b *body) findSwept(t *terrain) {
	const rim = 2 // no cell that is farther from the disc can be swept
	m := t.moves
	outline := m.outline()
	var swept [2][8][]Point
	for _, from := range cellOfEachShift[:1+num.OneIf(m.hex())] {
		offsets := &swept[m.shift(from)]
		consider := func(cell Point) {
			if b.covers(from, cell) || math.Sqrt(m.squaredGapBetween(from, cell)) > b.radius+rim {
				return
			}
			for d, step := range steps {
				to := from.Add(step)
				overlaps := func(corner geom.Position) bool {
					return b.overlaps(m.centre(cell).Plus(corner), m.centre(from), m.centre(to))
				}
				if !b.covers(to, cell) && t.adjacent(from, to) && slices.ContainsFunc(outline, overlaps) {
					offsets[d] = append(offsets[d], cell.Sub(from))
					b.swept = &swept
				}
			}
		}
		m.eachNearRim(from, b.radius, rim+1, consider, func(Point, int) {})
	}
}

// markGrazing closes the steps from an area of t, the terrain of the body's own
// positions, on which a disc would overlap a wall of the ground.
func (b *body) markGrazing(t, ground *terrain, area image.Rectangle) {
	isOpen := func(p Point) bool { return ground.isOpen(ground.id(p)) }
	eachCell(area, func(p Point) {
		id := t.id(p)
		among := t.legal[t.around[id]]
		fitsAllRound := t.around[id] == t.neighbours[t.moves.shift(p)]
		// The positions beside a step cover all that it sweeps, and a fence there gives them edges.
		if fitsAllRound && !t.nearEdge(id) {
			among = 0
		}
		t.setGrazing(id, b.grazing(ground, p, among, isOpen))
	})
}

// grazing returns the steps from p, among some, on which a disc would overlap a
// closed cell, the edge of the grid or the end of a fence.
func (b *body) grazing(t *terrain, p Point, among directions, isOpen func(Point) bool) (grazing directions) {
	if b.swept == nil {
		return 0
	}
	for rest := among; rest != 0; rest &= rest - 1 {
		d := firstOf(rest)
		for _, offset := range b.swept[t.moves.shift(p)][d] {
			cell := p.Add(offset)
			if !cell.In(t.bounds()) || !isOpen(cell) || b.sweepsFence(t, p, d, cell) {
				grazing |= d.bit()
				break
			}
		}
	}
	return grazing
}

// sweepsFence reports whether a fence parts a swept hexagon from another that
// the same step overlaps. On squares, addCorners sees to the ends of fences.
func (b *body) sweepsFence(t *terrain, p Point, d direction, cell Point) bool {
	if !t.moves.hex() || !t.hasEdges() {
		return false
	}
	return t.fencedFrom(cell, func(other Point) bool {
		atEitherEnd := b.covers(p, other) || b.covers(p.Add(steps[d]), other)
		return atEitherEnd || slices.Contains(b.swept[t.moves.shift(p)][d], other.Sub(p))
	})
}
