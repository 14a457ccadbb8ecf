package anyangle

import (
	"image"
	"math"

	"github.com/astar/astar/internal/geom"
	"github.com/astar/astar/internal/grid"
	"github.com/astar/astar/internal/num"
)

// This file sweeps a disc along a line.

// clearsDisc reports whether a disc that fits at two places misses every corner of a
// wall or a fence on the way between them. Those lie in a band along the line.
func (l *line) clearsDisc(a, b geom.Position) bool {
	t := l.t
	m := t.Moves
	disc := l.view.Shape
	span := geom.Hypot(b.X-a.X, b.Y-a.Y)
	if span == 0 {
		return true
	}
	// The band holds the centre of any cell that may have a corner in the way.
	along := geom.Position{X: (b.X - a.X) / span, Y: (b.Y - a.Y) / span}
	reach := float64((math.Abs(along.X)+math.Abs(along.Y))/2) + 1.0/1024
	if m.Hex() {
		reach = 2 // for the corners and the stagger too
	}
	pitch := m.Pitch()
	area := grid.CellRect(l.a).Union(grid.CellRect(l.b)).Inset(-m.CellsWithin(disc.Radius) - 1).Intersect(t.Bounds().Inset(-1))
	beside := slabOf(geom.Position{X: -along.Y, Y: along.X}, a, pitch, -disc.Radius-reach, disc.Radius+reach)
	between := slabOf(along, a, pitch, -reach, span+reach)
	for y := area.Min.Y; y < area.Max.Y; y++ {
		first, end := beside.clip(y, area.Min.X, area.Max.X)
		first, end = between.clip(y, first, end)
		if first < end && !l.clearsRow(image.Pt(first, y), end-first, a, b) {
			return false
		}
	}
	return true
}

// A slab is the cells between two parallel lines: in row y, from x = left + y·slope to right + y·slope.
type slab struct{ left, right, slope float64 }

// slabOf returns the cells whose distance from an origin, along a normal, is from low to high.
func slabOf(normal, origin, pitch geom.Position, low, high float64) slab {
	const steepest = 0x1p-40 // so that a slab along the rows needs no case of its own
	perColumn := math.Copysign(max(math.Abs(normal.X), steepest), normal.X) * pitch.X
	offset := float64(normal.X*origin.X) + float64(normal.Y*origin.Y)
	a, b := (low+offset)/perColumn, (high+offset)/perColumn
	return slab{min(a, b), max(a, b), -normal.Y * pitch.Y / perColumn}
}

// clip narrows a range of the cells in a row to hold little more than those in the slab.
func (s slab) clip(y, first, end int) (int, int) {
	shift := float64(float64(y) * s.slope)
	left, right := s.left+shift, s.right+shift
	if left >= float64(end) || right < float64(first) {
		return first, first
	}
	if left > float64(first) {
		first = int(math.Ceil(left))
	}
	if right < float64(end-1) {
		end = int(math.Floor(right)) + 1
	}
	return first, end
}

// clearsRow is clearsDisc for a run of cells.
func (l *line) clearsRow(first image.Point, count int, a, b geom.Position) bool {
	t := l.t
	if first.In(t.Bounds()) && first.X+count <= t.Width && !t.HasEdges() {
		if dearest, _ := l.view.Dearest(first, count); dearest < num.Inf {
			return true
		}
	}
	outline := t.Moves.Outline()
	for p := first; p.X < first.X+count; p.X++ {
		closed := !(l.view.GroundCost(p) < num.Inf)
		if !closed && !t.NearEdge(t.ID(p)) {
			continue
		}
		for _, offset := range outline {
			corner := t.Moves.Centre(p).Plus(offset)
			if l.view.Shape.Overlaps(corner, a, b) && (closed || l.endsFence(p, corner, a, b)) {
				return false
			}
		}
	}
	return true
}

// endsFence reports whether a corner of a cell is the end of a fence, or of a
// ledge that faces the line.
func (l *line) endsFence(p image.Point, corner, a, b geom.Position) bool {
	const cornerReach = 0.75 // a cell's corners, and no others, lie this near its centre
	t := l.t
	m := t.Moves
	for rest := t.Fenced(t.ID(p)); rest != 0; rest &= rest - 1 {
		beyond := p.Add(grid.Steps[grid.FirstOf(rest)])
		here, there := m.Centre(p), m.Centre(beyond)
		if geom.Euclidean.Between(corner, there) >= cornerReach || m.CrossesCorner(grid.FirstOf(rest)) {
			continue
		}
		facing := float64((there.X-here.X)*(b.X-a.X))+float64((there.Y-here.Y)*(b.Y-a.Y)) > 0
		if facing || t.EdgeCost(t.ID(beyond), t.ID(p)) == num.Inf {
			return true
		}
	}
	return false
}
