package grid

import (
	"image"
	"iter"
	"math"
	"slices"

	"github.com/astar/astar/internal/num"
)

// A body is the cells that a shape covers, as offsets from its position.
type body struct {
	Shape
	moves  Moves
	strips [2][]strip      // by the position's shift; none if it fits nowhere
	area   int             // in cells
	extent image.Rectangle // bounds the strips
	reach  float64         // of a disc with its margin, as far as the grid allows
	sight  image.Rectangle // bounds the cells that bear on the cost of a position
	// By shift and direction: the cells that a disc overlaps during a step, but at
	// neither end. It is nil if the move rule keeps the disc clear of them anyway.
	swept *[2][8][]image.Point
}

// A strip is a run of cells along a row.
type strip struct {
	first  image.Point
	length int
}

func newBody(s Shape, t *Terrain) *body {
	b := &body{Shape: s, moves: t.Moves, sight: CellRect(image.Point{})}
	side := min(t.Width, t.Height)
	tooBig := s.Size > side || s.Radius > float64(side)
	if tooBig || s.CheckOn(t.Moves) != nil {
		return b
	}
	for _, at := range CellOfEachShift {
		if shift := t.Moves.Shift(at); b.strips[shift] == nil {
			b.strips[shift] = b.stripsAt(at)
		}
	}
	for _, row := range slices.Concat(b.strips[:]...) {
		b.extent = b.extent.Union(image.Rectangle{Min: row.first, Max: row.first.Add(image.Pt(row.length, 1))})
	}
	for _, row := range b.strips[0] {
		b.area += row.length
	}
	b.reach = s.Radius
	b.sight = b.extent
	if s.HasMargin() {
		b.reach = min(s.Radius+s.margin, float64(side+1))
		b.sight = CellRect(image.Point{}).Inset(-t.Moves.CellsWithin(b.reach))
	}
	if s.Radius > 0 && t.Moves.PassesOneWall() {
		b.findSwept(t)
	}
	return b
}

// stripsAt returns the cells that the body covers at a position, as offsets from it.
func (b *body) stripsAt(at image.Point) (strips []strip) {
	add := func(first image.Point, count int) {
		offset := first.Sub(at)
		last := len(strips) - 1
		if last >= 0 && strips[last].first.Add(image.Pt(strips[last].length, 0)) == offset {
			strips[last].length += count
		} else {
			strips = append(strips, strip{offset, count})
		}
	}
	if b.Radius == 0 {
		for y := range b.Size {
			add(at.Add(image.Pt(0, y)), b.Size)
		}
		return strips
	}
	addIfCovered := func(cell image.Point) {
		if b.covers(at, cell) {
			add(cell, 1)
		}
	}
	b.moves.eachNearRim(at, b.Radius, 1, addIfCovered, add)
	return strips
}

// sameCosts reports whether two bodies cover the same cells, standing and moving, and
// keep the same margin.
func (b *body) sameCosts(other *body) bool {
	if b.HasMargin() || other.HasMargin() {
		return b.Shape == other.Shape
	}
	for parity := range b.strips {
		if !slices.Equal(b.strips[parity], other.strips[parity]) {
			return false
		}
		if b.swept != nil && other.swept != nil && !slices.EqualFunc(b.swept[parity][:], other.swept[parity][:], slices.Equal) {
			return false
		}
	}
	return b.Size == other.Size && (b.swept == nil) == (other.swept == nil)
}

// fitsOn reports whether the body at p lies wholly on the grid.
func (b *body) fitsOn(t *Terrain, p image.Point) bool {
	strips := b.strips[t.Moves.Shift(p)]
	for _, s := range strips {
		first := p.Add(s.first)
		if !first.In(t.Bounds()) || first.X+s.length > t.Width {
			return false
		}
	}
	return strips != nil
}

// covers reports whether the body at p covers a cell.
func (b *body) covers(p, cell image.Point) bool {
	if b.Radius > 0 {
		return cell == p || b.reaches(b.moves.squaredGapBetween(p, cell))
	}
	return cell.Sub(p).In(b.extent)
}

// markedCells yields the cells under the body at p that have an edge about them. If
// the caller has a list that holds them all, it may be quicker to look through.
func (b *body) markedCells(t *Terrain, p image.Point, list []image.Point) iter.Seq[image.Point] {
	return func(yield func(image.Point) bool) {
		if list != nil && len(list) < b.area/4 {
			for _, cell := range list {
				if b.covers(p, cell) && !yield(cell) {
					return
				}
			}
			return
		}
		for _, s := range b.strips[t.Moves.Shift(p)] {
			first := p.Add(s.first)
			for i, marks := range t.edges.cells[t.ID(first):][:s.length] {
				if marks.flags&nearEnd != 0 && !yield(first.Add(image.Pt(i, 0))) {
					return
				}
			}
		}
	}
}

// A dearestFunc gives the greatest cost along a run of cells, or the error of a rule.
type dearestFunc = func(first image.Point, count int) (float64, error)

func (t *Terrain) dearest(first image.Point, count int) (float64, error) {
	return greatest(t.Costs[t.ID(first):][:count]), nil
}

func greatest(costs []float64) float64 {
	var most int64
	for _, cost := range costs {
		if num.OrderedBits(cost) > most { // which is seldom, and so quicker than max
			most = num.OrderedBits(cost)
			if cost == num.Inf {
				break
			}
		}
	}
	return num.FromOrderedBits(most)
}

// cost returns what it costs the body to stand at p. A square pays for the dearest
// cell under it, and a disc for the one under its centre.
func (b *body) cost(t *Terrain, p image.Point, dearest dearestFunc) (most float64, err error) {
	if !b.fitsOn(t, p) || b.straddles(t, p, nil) {
		return num.Inf, nil
	}
	for _, s := range b.strips[t.Moves.Shift(p)] {
		cost, err := dearest(p.Add(s.first), s.length)
		if !(cost < num.Inf) {
			return cost, err
		}
		most = max(most, cost)
	}
	if b.Size <= 1 && b.area > 1 {
		most, _ = dearest(p, 1)
	}
	if !b.HasMargin() {
		return most, nil
	}
	clearance, err := b.squaredClearance(t, p, dearest)
	return most + b.MarginAt(clearance), err
}

// squaredClearance returns the square of the distance from p to the nearest closed
// cell, if that is within reach, and otherwise something beyond. After an error it is NaN.
func (b *body) squaredClearance(t *Terrain, p image.Point, dearest dearestFunc) (float64, error) {
	m := t.Moves
	least := (b.reach + 1) * (b.reach + 1)
	closed := func(first image.Point, count int) (bool, error) {
		if !first.In(t.Bounds()) || first.X+count > t.Width {
			return true, nil
		}
		cost, err := dearest(first, count)
		return !(cost < num.Inf), err
	}
	// Rows are taken nearest first, and each narrows the search of the rest.
	for i := 0; ; i++ {
		y := p.Y + (i+1)/2*(1-2*(i&1))
		around := m.CellsWithin(min(math.Sqrt(least), b.reach))
		if num.Abs(y-p.Y) > around {
			return least, nil
		}
		first := image.Pt(max(p.X-around, -1), y)
		count := min(p.X+around, t.Width) + 1 - first.X
		someClosed, err := closed(first, count)
		for cell := first; someClosed && err == nil && cell.X < first.X+count; cell.X++ {
			if gap := m.squaredGapBetween(p, cell); gap < least {
				var isClosed bool
				isClosed, err = closed(cell, 1)
				if isClosed {
					least = gap
				}
			}
		}
		if err != nil {
			return math.NaN(), err
		}
	}
}
