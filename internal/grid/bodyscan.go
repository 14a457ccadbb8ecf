package grid

import (
	"image"
	"math"

	"github.com/astar/astar/internal/container"
	"github.com/astar/astar/internal/num"
	"github.com/astar/astar/internal/threshold"
)

// A bodyScan is cost for a whole area, row by row, but ignores fences. It keeps a
// summary of each column of cells up to date as it moves down, so a row of a large
// body takes hardly longer than one of a small.
type bodyScan struct {
	body   *body
	ground *Terrain
	area   image.Rectangle // that is left

	columns []column
	first   int     // the lattice x of the first
	sight   int     // the rows that a disc's columns look up and down
	horizon float64 // the squared distance to which that shows all

	ready   int       // columns that are up to date for the next row
	row     []float64 // its costs so far
	dearest []int64   // scratch for a square
	rises   []float64 // for a disc on squares: the squared gap to each column's nearest wall, along it
}

// A column is the cells with one lattice x, so that rows of hexagons have two for each x.
type column struct {
	x    int
	next int // the first row not yet passed, which for a disc is closed or out of sight
	last int // the latest row passed that is closed, or for a square the dearest
	most int64
}

func (s *bodyScan) begin(b *body, ground *Terrain, area image.Rectangle) {
	*s = bodyScan{body: b, ground: ground, area: area, columns: s.columns[:0], row: s.row[:0], dearest: s.dearest, rises: s.rises}
	if b == nil || b.area == 0 {
		return
	}
	m := ground.Moves
	if b.Size > 1 {
		for x := area.Min.X; x < area.Max.X+b.Size-1; x++ {
			s.columns = append(s.columns, column{x: x, last: area.Min.Y - 1})
		}
		return
	}
	// Seeing twice as far as it must lets a disc skip over open ground.
	horizon := float64(2*b.reach) + 1
	s.horizon = horizon * horizon
	s.sight = m.CellsWithin(horizon)
	top := max(area.Min.Y-s.sight, -2)
	left, right := max(area.Min.X-s.sight, -1), min(area.Max.X+s.sight, ground.Width+1)
	s.first = left * s.rowStep()
	for x := left; x < right; x++ {
		for shift := range s.rowStep() {
			y := top - num.OneIf(s.rowStep() == 2 && m.Shift(image.Pt(x, top)) != shift)
			s.columns = append(s.columns, column{x: x, next: y, last: y - s.rowStep()})
		}
	}
	s.rises = container.Extend(s.rises, len(s.columns))[:len(s.columns)]
}

// rowStep returns the rows from one cell of a column to the next.
func (s *bodyScan) rowStep() int {
	return 1 + num.OneIf(s.ground.Moves.Hex() && !s.ground.Moves.HexColumns())
}

// groundCost is +Inf off the grid.
func (s *bodyScan) groundCost(x, y int) float64 {
	t := s.ground
	if uint(x) >= uint(t.Width) || uint(y) >= uint(t.Height) {
		return num.Inf
	}
	return t.Costs[t.ID(image.Pt(x, y))]
}

// nextRow takes the first row off the area, and returns its costs and the work that
// took, in cells. If a chunk is not enough it returns none, and may be called again.
func (s *bodyScan) nextRow() (costs []float64, work int) {
	const readsPerCell = 8
	reads := 0
	for ; s.ready < len(s.columns) && reads < threshold.Chunk*readsPerCell; s.ready++ {
		if s.body.Size > 1 {
			reads += s.findDearest(&s.columns[s.ready])
		} else {
			reads += s.findWalls(s.ready)
		}
	}
	for len(s.row) < s.area.Dx() && reads < threshold.Chunk*readsPerCell {
		switch {
		case s.body.area == 0:
			s.row = append(s.row, num.Inf)
		case s.body.Size > 1:
			s.addSquares()
		default:
			reads += s.addDiscs()
		}
	}
	if len(s.row) < s.area.Dx() {
		return nil, threshold.Chunk
	}
	costs = s.row
	s.row = s.row[:0]
	s.ready = 0
	s.area.Min.Y++
	return costs, len(costs) + reads/readsPerCell
}

// findDearest moves a column down to the rows that a square covers.
func (s *bodyScan) findDearest(c *column) (reads int) {
	y := s.area.Min.Y
	if c.last < y {
		c.most = 0
		c.next = y
	}
	for ; c.next < y+s.body.Size; c.next++ {
		if cost := num.OrderedBits(s.groundCost(c.x, c.next)); cost >= c.most {
			c.most = cost
			c.last = c.next
		}
		reads++
	}
	return reads
}

// addSquares fills the row. Each pass doubles the columns that an entry stands for.
func (s *bodyScan) addSquares() {
	s.dearest = s.dearest[:0]
	for _, c := range s.columns {
		s.dearest = append(s.dearest, c.most)
	}
	for span := 1; span < s.body.Size; span *= 2 {
		for i, other := range s.dearest[min(span, s.body.Size-span):] {
			s.dearest[i] = max(s.dearest[i], other)
		}
	}
	for _, most := range s.dearest[:s.area.Dx()] {
		s.row = append(s.row, num.FromOrderedBits(most))
	}
}

// findWalls moves a column down until it has the closed cells on either side of the row.
func (s *bodyScan) findWalls(i int) (reads int) {
	c := &s.columns[i]
	y := s.area.Min.Y
	for step := s.rowStep(); c.next <= y+s.sight; c.next += step {
		reads++
		if s.groundCost(c.x, c.next) < num.Inf {
			continue
		}
		if c.next > y {
			break
		}
		c.last = c.next
	}
	s.rises[i] = squaredGapToSquare(min(y-c.last, c.next-y))
	return reads
}

// addDiscs adds the next position to the row, and any after it whose cost is then
// known, as the distance to a wall changes by at most 1 from one to the next.
func (s *bodyScan) addDiscs() (reads int) {
	const doubt = 1.0 / 64
	b := s.body
	t := s.ground
	p := s.area.Min.Add(image.Pt(len(s.row), 0))
	squared, reads := s.squaredClearance(p)
	clearance := math.Sqrt(squared)
	ground := t.Costs[t.ID(p):][:s.area.Max.X-p.X]
	switch {
	case b.reaches(squared):
		for range min(1+int(max(b.Radius-clearance-doubt, 0)), len(ground)) {
			s.row = append(s.row, num.Inf)
		}
	case clearance > b.reach+doubt:
		s.row = append(s.row, ground[:min(1+int(clearance-b.reach-doubt), len(ground))]...)
	default:
		s.row = append(s.row, ground[0]+b.MarginAt(squared))
	}
	return reads
}

// squaredClearance looks at the columns on either side of p, nearest first.
func (s *bodyScan) squaredClearance(p image.Point) (least float64, reads int) {
	m := s.ground.Moves
	here := m.lattice(p)
	own := here.X - s.first
	least = s.horizon
	if !m.Hex() {
		return leastOverSquares(s.rises, own, least)
	}
	for dx := 0; m.squaredGapToCell(dx, 0) < least; dx++ {
		dy := math.MaxInt32
		for _, i := range [2]int{own - dx, own + dx} {
			if uint(i) >= uint(len(s.columns)) {
				continue
			}
			c := &s.columns[i]
			above, below := c.last, c.next
			if m.HexColumns() {
				above, below = m.lattice(image.Pt(c.x, above)).Y, m.lattice(image.Pt(c.x, below)).Y
			}
			dy = min(dy, num.Abs(here.Y-above), num.Abs(below-here.Y))
		}
		if gap := m.squaredGapToCell(dx, dy); gap < least {
			least = gap
		}
		reads += 2
	}
	return least, reads
}

// leastOverSquares is squaredClearance where the two axes simply add.
func leastOverSquares(rises []float64, own int, bound float64) (least float64, reads int) {
	best := min(num.OrderedBits(bound), num.OrderedBits(rises[own]))
	last := min(own, len(rises)-1-own) // at which the columns end in a wall, or are out of sight
	dx := 1
	for across := 0.25; dx <= last && num.OrderedBits(across) < best; dx++ {
		best = min(best, num.OrderedBits(across+rises[own-dx]), num.OrderedBits(across+rises[own+dx]))
		across += float64(2 * dx)
	}
	return num.FromOrderedBits(best), dx
}
