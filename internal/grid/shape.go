package grid

import (
	"fmt"
	"image"
	"math"

	"github.com/astar/astar/internal/fault"
	"github.com/astar/astar/internal/geom"
	"github.com/astar/astar/internal/num"
)

// A Shape is the size or the radius of a unit, and its margin.
type Shape struct {
	Size               int
	Radius             float64
	margin, marginCost float64
}

// grownBy returns the shape with the numbers of r, where those are larger.
func (s Shape) grownBy(r Rules) (Shape, error) {
	s.Size = max(s.Size, r.Size, 1)
	s.Radius = max(s.Radius, r.Radius)
	s.margin = max(s.margin, r.Margin)
	s.marginCost = max(s.marginCost, r.MarginCost)
	switch {
	case r.Size < 0:
		return s, fmt.Errorf("astar: Rules.Size is %d; it must be 0 or more", r.Size)
	case !(r.Radius >= 0):
		return s, fmt.Errorf("astar: Rules.Radius is %v; it must be 0 or more", r.Radius)
	case !(r.Margin >= 0):
		return s, fmt.Errorf("astar: Rules.Margin is %v; it must be 0 or more", r.Margin)
	case !(r.MarginCost >= 0):
		return s, fmt.Errorf("%w: Rules.MarginCost is %v; it must be 0 or more", fault.ErrInvalidCost, r.MarginCost)
	case s.Size > 1 && s.Radius > 0:
		return s, fmt.Errorf("astar: a unit cannot have both a Size of %d and a Radius of %v", s.Size, s.Radius)
	case s.Size > 1 && s.margin > 0:
		return s, fmt.Errorf("astar: a unit cannot have both a Size of %d and a Margin of %v; use Radius", s.Size, s.margin)
	}
	return s, nil
}

// Point reports whether the unit steps as an ordinary one does.
func (s Shape) Point() bool { return s.Size <= 1 && s.Radius == 0 }

func (s Shape) HasMargin() bool { return s.margin > 0 && s.marginCost > 0 }

// plain reports whether the unit also pays as an ordinary one does, and so needs no body.
func (s Shape) plain() bool { return s.Point() && !s.HasMargin() }

func (s Shape) CheckOn(moves Moves) error {
	if s.Size > 1 && moves.Hex() {
		return fmt.Errorf("astar: Rules.Size is %d, but a square has no place on %v; use Radius", s.Size, moves)
	}
	return nil
}

// CellsWithin bounds how many rows or columns away a cell can be, and yet have a
// part within some distance of the centre of another.
func (m Moves) CellsWithin(distance float64) int {
	if m.Hex() {
		return int(distance/LinePitch) + 2
	}
	return int(distance + 0.5)
}

// reaches reports whether the disc overlaps what lies at the root of a square from
// its centre. Merely touching does not count, with room for rounding.
func (s Shape) reaches(squaredDistance float64) bool {
	return squaredDistance < s.Radius*s.Radius*(1-num.Negligible)
}

// Overlaps reports whether the disc overlaps p on its way from a to b.
func (s Shape) Overlaps(p, a, b geom.Position) bool { return s.reaches(squaredGap(p, a, b)) }

// MarginAt returns what the margin adds, given the squared distance to the nearest closed cell.
func (s Shape) MarginAt(squaredClearance float64) float64 {
	if !s.HasMargin() {
		return 0
	}
	share := 1 - max(math.Sqrt(squaredClearance)-s.Radius, 0)/s.margin
	if share <= 0 {
		return 0
	}
	return float64(s.marginCost * share)
}

// squaredGap returns the square of the distance from p to the segment from a to b.
func squaredGap(p, a, b geom.Position) float64 {
	dot := func(x, y, u, v float64) float64 { return float64(x*u) + float64(y*v) }
	x, y := p.X-a.X, p.Y-a.Y
	u, v := b.X-a.X, b.Y-a.Y
	along := dot(x, y, u, v)
	squaredLength := dot(u, v, u, v)
	switch {
	case along <= 0: // a is nearest
		return dot(x, y, x, y)
	case along >= squaredLength: // b is nearest
		return dot(x-u, y-v, x-u, y-v)
	}
	across := dot(x, y, v, -u)
	return across * across / squaredLength
}

// lattice returns whole coordinates in which the gap between two cells is the same
// wherever they lie. For hexagons it counts half cells along their lines.
func (m Moves) lattice(p image.Point) image.Point {
	switch {
	case m.HexColumns():
		return image.Pt(p.X, 2*p.Y+m.Shift(p))
	case m.Hex():
		return image.Pt(2*p.X+m.Shift(p), p.Y)
	}
	return p
}

// squaredGapToCell returns the square of the distance from the centre of one cell to
// the nearest part of another, which is dx and dy away on the lattice.
func (m Moves) squaredGapToCell(dx, dy int) float64 {
	if m.Hex() {
		return m.squaredGapToHexagon(dx, dy)
	}
	return squaredGapToSquare(dx) + squaredGapToSquare(dy)
}

// squaredGapToSquare is the part of that which is due to one axis.
func squaredGapToSquare(cells int) float64 {
	halves := float64(max(2*cells-1, 0))
	return float64(halves * halves / 4)
}

func (m Moves) squaredGapToHexagon(along, across int) float64 {
	if m.HexColumns() {
		along, across = across, along
	}
	if along <= 1 && across == 0 {
		return 0
	}
	const near, far = LinePitch / 3, 2 * LinePitch / 3
	p := geom.Position{X: float64(float64(along) / 2), Y: float64(float64(across) * LinePitch)}
	corner := geom.Position{X: 0.5, Y: near}
	return min(squaredGap(p, geom.Position{X: 0.5}, corner), squaredGap(p, corner, geom.Position{Y: far}))
}

func (m Moves) squaredGapBetween(centre, cell image.Point) float64 {
	gap := m.lattice(cell).Sub(m.lattice(centre))
	return m.squaredGapToCell(num.Abs(gap.X), num.Abs(gap.Y))
}

// eachNearRim goes down the rows about p. It gives nearRim the cells of each that may
// lie within some distance of a circle, and inside any run between those.
func (m Moves) eachNearRim(p image.Point, radius, distance float64, nearRim func(cell image.Point), inside func(first image.Point, count int)) {
	pitch := m.Pitch()
	halfChord := func(radius float64, row int) int {
		height := float64(float64(row) * pitch.Y)
		return int(math.Sqrt(max(float64(radius*radius)-float64(height*height), 0)) / pitch.X)
	}
	rows := m.CellsWithin(radius + distance)
	for y := -rows; y <= rows; y++ {
		outer := halfChord(radius+distance+1, y) + 1
		inner := halfChord(max(radius-distance-1, 0), y) - 1
		for x := -outer; x <= outer; x++ {
			if x == -inner && inner >= 0 {
				inside(p.Add(image.Pt(x, y)), 2*inner+1)
				x = inner
			} else {
				nearRim(p.Add(image.Pt(x, y)))
			}
		}
	}
}
