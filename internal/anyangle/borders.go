package anyangle

import (
	"image"

	"github.com/astar/astar/internal/grid"
	"github.com/astar/astar/internal/num"
)

// This file extends the sight table to uneven ground. A patch is some faces of one cost,
// and an eye sees only across the patch that it looks into. A face is in no patch if it
// is closed, or if edges from SetEdge make a route go by its centre.

// These stand beside the bits for corners, in the table's entry for a vertex.
const (
	cornerBits = 15

	onBorder = 1 << 4 // patches meet there, or a face has a node at its centre, for an edge nearby
	byEdges  = 1 << 5 // the latter
	divided  = 1 << 6 // a route may not bend there, as it would have to say on which side
)

// A borderTable is a second sight table of a terrain, which is uneven.
type borderTable struct{ sightTable }

func bordersOf(t *grid.Terrain) *sightTable {
	return &grid.Attached(t, func(t *grid.Terrain) *borderTable {
		return &borderTable{sightTable{terrain: t, uneven: true}}
	}).sightTable
}

// groundOf returns the cost of a face's patch, or +Inf. The face may be just off the grid.
func (s *sightTable) groundOf(face image.Point) float64 {
	t := s.terrain
	id := t.ID(face)
	if !t.ForBody && !t.HasEdges() { // the usual case, with no call
		return t.Costs[id]
	}
	if !t.ForBody || !face.In(t.Bounds()) {
		return s.groundAt(id)
	}
	return max(s.groundAt(id), s.groundAt(id+1), s.groundAt(id+t.Stride), s.groundAt(id+t.Stride+1))
}

func (s *sightTable) groundAt(cell int32) float64 {
	if s.needsCentre(cell) {
		return num.Inf
	}
	return s.terrain.Costs[cell]
}

// hasCentreNode reports whether a point has a node at the centre of a cell, as an edge is near.
func hasCentreNode(t *grid.Terrain, cell int32) bool {
	return !t.ForBody && t.NearEdge(cell) && t.IsOpen(cell)
}

// needsCentre reports whether an edge ends at a cell, or edges divide both ends of one of
// its sides. No route could pass that side by way of vertices.
func (s *sightTable) needsCentre(cell int32) bool {
	t := s.terrain
	if t.IsEndOfEdge(cell) {
		return true
	}
	if !hasCentreNode(t, cell) {
		return false
	}
	p := t.Point(cell)
	// Side d lies between these two corners: d and the next.
	corners := [4]image.Point{{X: 1}, {1, 1}, {Y: 1}, {}}
	for d := range grid.FirstDiagonal {
		if t.IsOpen(cell+t.Offsets[d]) && s.isDivided(p.Add(corners[d])) && s.isDivided(p.Add(corners[(d+1)&3])) {
			return true
		}
	}
	return false
}

// faceIn returns the face in a quadrant of a vertex.
func faceIn(v image.Point, q quadrant) image.Point {
	return image.Pt(v.X-q.mirrored(), v.Y-int(q>>1&1))
}

// kindOfVertex adds to the corners of a vertex.
func (s *sightTable) kindOfVertex(v image.Point, corners uint8) uint8 {
	t := s.terrain
	// These cells bear on the lines that leave it.
	area := image.Rectangle{Min: v.Sub(image.Pt(1, 1)), Max: v.Add(image.Pt(1, 1))}
	if t.ForBody {
		area.Max = area.Max.Add(image.Pt(1, 1))
	}
	if t.ForBody && !t.IsOpen(t.ID(v)) || !t.ForBody && s.isDivided(v) {
		return divided
	}
	costs := num.NoCosts
	kind := corners
	grid.EachCell(area, func(p image.Point) {
		id := t.ID(p)
		if t.IsOpen(id) {
			costs.Add(t.Costs[id])
		}
		kind |= (onBorder | byEdges) * uint8(num.OneIf(t.IsEndOfEdge(id) || hasCentreNode(t, id)))
	})
	return kind | onBorder*uint8(num.OneIf(costs.Least < costs.Most))
}

// isDivided reports whether two walls close a vertex, or an edge passes it.
func (s *sightTable) isDivided(v image.Point) bool {
	t := s.terrain
	var cells [4]int32
	open := 0
	for q := range quadrant(4) {
		cells[q] = t.ID(faceIn(v, q))
		open |= num.OneIf(t.IsOpen(cells[q])) << q
	}
	pinched := open == 0b0101 || open == 0b1010
	if open == 0 || pinched && !t.Moves.Passes(false, false) {
		return true
	}
	for _, from := range cells {
		for i := 0; t.IsEndOfEdge(from) && i < len(cells); i++ {
			// An edge to a wall bears only on the diagonal, which is the one way through a pinch.
			matters := pinched || t.IsOpen(from) && t.IsOpen(cells[i])
			if matters && t.EdgeCost(from, cells[i]) != grid.Unset {
				return true
			}
		}
	}
	return false
}

// isBend reports whether a cheapest route may have cause to bend at a vertex.
func (s *sightTable) isBend(id int32) bool { return s.corners[id]&(cornerBits|onBorder) != 0 }

// groundAlong returns the cost of the lattice from a vertex to the next. A point pays
// for the cheaper side, and a body for the dearer end.
func (s *sightTable) groundAlong(v image.Point, d grid.Direction) float64 {
	t := s.terrain
	if t.ForBody {
		return max(s.groundAt(t.ID(v)), s.groundAt(t.ID(v)+t.Offsets[d&3]))
	}
	left, right := t.ID(faceIn(v, quadrant(d+3)&3)), t.ID(faceIn(v, quadrant(d)&3))
	if !t.HasEdges() { // the usual case, with no call
		return min(t.Costs[left], t.Costs[right])
	}
	return min(s.groundAt(left), s.groundAt(right))
}

// follow goes along the lattice from a vertex, which it can leave that way, to the next bend.
func (s *sightTable) follow(v image.Point, d grid.Direction) (steps int, found bool) {
	t := s.terrain
	for {
		v = v.Add(grid.Steps[d&3])
		steps++
		if s.isBend(t.ID(v)) {
			return steps, true
		}
		if s.corners[t.ID(v)]&divided != 0 || s.groundAlong(v, d) == num.Inf {
			return 0, false
		}
	}
}

// A faceRow is one row of faces, as a scan counts them.
type faceRow struct {
	bits []uint64
	y    int
	q    quadrant
}

// nextClear returns the first face from some x on that the eye can see across, or more than last.
func (s *sightScan) nextClear(row *faceRow, x, last int) int {
	table := s.table
	if !table.uneven {
		return nextBit(row.bits, x, last, 0)
	}
	for x <= last && table.groundOf(image.Pt(table.mirror(row.q, x)-row.q.mirrored(), row.y)) != s.ground {
		x = nextBit(row.bits, x+1, last, 0)
	}
	return x
}

// endOfClear returns the end of the run that such a face begins, or more than last.
func (s *sightScan) endOfClear(row *faceRow, x, last int) int {
	if s.table.uneven {
		return nextBit(row.bits, x+1, last, 0)
	}
	return nextBit(row.bits, x, last, ^uint64(0))
}
