package astar

import (
	"fmt"
	"image"
	"iter"
	"math"
	"slices"

	"github.com/astar/astar/internal/threshold"
)

// This file is the geometry of a unit that is more than a point, or keeps a margin:
// the cells that it covers, and what each position costs it.

// A shape is the size or the radius of a unit, and its margin.
type shape struct {
	size               int
	radius             float64
	margin, marginCost float64
}

// grownBy returns the shape with the numbers of r, where those are larger.
func (s shape) grownBy(r Rules) (shape, error) {
	s.size = max(s.size, r.Size, 1)
	s.radius = max(s.radius, r.Radius)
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
		return s, fmt.Errorf("%w: Rules.MarginCost is %v; it must be 0 or more", ErrInvalidCost, r.MarginCost)
	case s.size > 1 && s.radius > 0:
		return s, fmt.Errorf("astar: a unit cannot have both a Size of %d and a Radius of %v", s.size, s.radius)
	case s.size > 1 && s.margin > 0:
		return s, fmt.Errorf("astar: a unit cannot have both a Size of %d and a Margin of %v; use Radius", s.size, s.margin)
	}
	return s, nil
}

// point reports whether the unit steps as an ordinary one does.
func (s shape) point() bool { return s.size <= 1 && s.radius == 0 }

func (s shape) hasMargin() bool { return s.margin > 0 && s.marginCost > 0 }

// plain reports whether the unit also pays as an ordinary one does, and so needs no body.
func (s shape) plain() bool { return s.point() && !s.hasMargin() }

func (s shape) checkOn(moves Moves) error {
	if s.size > 1 && moves.hex() {
		return fmt.Errorf("astar: Rules.Size is %d, but a square has no place on %v; use Radius", s.size, moves)
	}
	return nil
}

// cellsWithin bounds how many rows or columns away a cell can be, and yet have a
// part within some distance of the centre of another.
func (m Moves) cellsWithin(distance float64) int {
	if m.hex() {
		return int(distance/linePitch) + 2
	}
	return int(distance + 0.5)
}

// reaches reports whether the disc overlaps what lies at the root of a square from
// its centre. Merely touching does not count, with room for rounding.
func (s shape) reaches(squaredDistance float64) bool {
	return squaredDistance < s.radius*s.radius*(1-negligible)
}

// overlaps reports whether the disc overlaps p on its way from a to b.
func (s shape) overlaps(p, a, b position) bool { return s.reaches(squaredGap(p, a, b)) }

// marginAt returns what the margin adds, given the squared distance to the nearest closed cell.
func (s shape) marginAt(squaredClearance float64) float64 {
	if !s.hasMargin() {
		return 0
	}
	share := 1 - max(math.Sqrt(squaredClearance)-s.radius, 0)/s.margin
	if share <= 0 {
		return 0
	}
	return float64(s.marginCost * share)
}

// squaredGap returns the square of the distance from p to the segment from a to b.
func squaredGap(p, a, b position) float64 {
	dot := func(x, y, u, v float64) float64 { return float64(x*u) + float64(y*v) }
	x, y := p.x-a.x, p.y-a.y
	u, v := b.x-a.x, b.y-a.y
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
func (m Moves) lattice(p Point) Point {
	switch {
	case m.hexColumns():
		return Pt(p.X, 2*p.Y+m.shift(p))
	case m.hex():
		return Pt(2*p.X+m.shift(p), p.Y)
	}
	return p
}

// squaredGapToCell returns the square of the distance from the centre of one cell to
// the nearest part of another, which is dx and dy away on the lattice.
func (m Moves) squaredGapToCell(dx, dy int) float64 {
	if m.hex() {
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
	if m.hexColumns() {
		along, across = across, along
	}
	if along <= 1 && across == 0 {
		return 0
	}
	const near, far = linePitch / 3, 2 * linePitch / 3
	p := position{x: float64(float64(along) / 2), y: float64(float64(across) * linePitch)}
	corner := position{x: 0.5, y: near}
	return min(squaredGap(p, position{x: 0.5}, corner), squaredGap(p, corner, position{y: far}))
}

func (m Moves) squaredGapBetween(centre, cell Point) float64 {
	gap := m.lattice(cell).Sub(m.lattice(centre))
	return m.squaredGapToCell(abs(gap.X), abs(gap.Y))
}

// eachNearRim goes down the rows about p. It gives nearRim the cells of each that may
// lie within some distance of a circle, and inside any run between those.
func (m Moves) eachNearRim(p Point, radius, distance float64, nearRim func(cell Point), inside func(first Point, count int)) {
	pitch := m.pitch()
	halfChord := func(radius float64, row int) int {
		height := float64(float64(row) * pitch.y)
		return int(math.Sqrt(max(float64(radius*radius)-float64(height*height), 0)) / pitch.x)
	}
	rows := m.cellsWithin(radius + distance)
	for y := -rows; y <= rows; y++ {
		outer := halfChord(radius+distance+1, y) + 1
		inner := halfChord(max(radius-distance-1, 0), y) - 1
		for x := -outer; x <= outer; x++ {
			if x == -inner && inner >= 0 {
				inside(p.Add(Pt(x, y)), 2*inner+1)
				x = inner
			} else {
				nearRim(p.Add(Pt(x, y)))
			}
		}
	}
}

// A body is the cells that a shape covers, as offsets from its position.
type body struct {
	shape
	moves  Moves
	strips [2][]strip      // by the position's shift; none if it fits nowhere
	area   int             // in cells
	extent image.Rectangle // bounds the strips
	reach  float64         // of a disc with its margin, as far as the grid allows
	sight  image.Rectangle // bounds the cells that bear on the cost of a position
	// By shift and direction: the cells that a disc overlaps during a step, but at
	// neither end. It is nil if the move rule keeps the disc clear of them anyway.
	swept *[2][8][]Point
}

// A strip is a run of cells along a row.
type strip struct {
	first  Point
	length int
}

func newBody(s shape, t *terrain) *body {
	b := &body{shape: s, moves: t.moves, sight: cellRect(Point{})}
	side := min(t.width, t.height)
	tooBig := s.size > side || s.radius > float64(side)
	if tooBig || s.checkOn(t.moves) != nil {
		return b
	}
	for _, at := range cellOfEachShift {
		if shift := t.moves.shift(at); b.strips[shift] == nil {
			b.strips[shift] = b.stripsAt(at)
		}
	}
	for _, row := range slices.Concat(b.strips[:]...) {
		b.extent = b.extent.Union(image.Rectangle{Min: row.first, Max: row.first.Add(Pt(row.length, 1))})
	}
	for _, row := range b.strips[0] {
		b.area += row.length
	}
	b.reach = s.radius
	b.sight = b.extent
	if s.hasMargin() {
		b.reach = min(s.radius+s.margin, float64(side+1))
		b.sight = cellRect(Point{}).Inset(-t.moves.cellsWithin(b.reach))
	}
	if s.radius > 0 && t.moves.passesOneWall() {
		b.findSwept(t)
	}
	return b
}

// stripsAt returns the cells that the body covers at a position, as offsets from it.
func (b *body) stripsAt(at Point) (strips []strip) {
	add := func(first Point, count int) {
		offset := first.Sub(at)
		last := len(strips) - 1
		if last >= 0 && strips[last].first.Add(Pt(strips[last].length, 0)) == offset {
			strips[last].length += count
		} else {
			strips = append(strips, strip{offset, count})
		}
	}
	if b.radius == 0 {
		for y := range b.size {
			add(at.Add(Pt(0, y)), b.size)
		}
		return strips
	}
	addIfCovered := func(cell Point) {
		if b.covers(at, cell) {
			add(cell, 1)
		}
	}
	b.moves.eachNearRim(at, b.radius, 1, addIfCovered, add)
	return strips
}

// sameCosts reports whether two bodies cover the same cells, standing and moving, and
// keep the same margin.
func (b *body) sameCosts(other *body) bool {
	if b.hasMargin() || other.hasMargin() {
		return b.shape == other.shape
	}
	for parity := range b.strips {
		if !slices.Equal(b.strips[parity], other.strips[parity]) {
			return false
		}
		if b.swept != nil && other.swept != nil && !slices.EqualFunc(b.swept[parity][:], other.swept[parity][:], slices.Equal) {
			return false
		}
	}
	return b.size == other.size && (b.swept == nil) == (other.swept == nil)
}

// fitsOn reports whether the body at p lies wholly on the grid.
func (b *body) fitsOn(t *terrain, p Point) bool {
	strips := b.strips[t.moves.shift(p)]
	for _, s := range strips {
		first := p.Add(s.first)
		if !first.In(t.bounds()) || first.X+s.length > t.width {
			return false
		}
	}
	return strips != nil
}

// covers reports whether the body at p covers a cell.
func (b *body) covers(p, cell Point) bool {
	if b.radius > 0 {
		return cell == p || b.reaches(b.moves.squaredGapBetween(p, cell))
	}
	return cell.Sub(p).In(b.extent)
}

// markedCells yields the cells under the body at p that have an edge about them. If
// the caller has a list that holds them all, it may be quicker to look through.
func (b *body) markedCells(t *terrain, p Point, list []Point) iter.Seq[Point] {
	return func(yield func(Point) bool) {
		if list != nil && len(list) < b.area/4 {
			for _, cell := range list {
				if b.covers(p, cell) && !yield(cell) {
					return
				}
			}
			return
		}
		for _, s := range b.strips[t.moves.shift(p)] {
			first := p.Add(s.first)
			for i, marks := range t.edges.cells[t.id(first):][:s.length] {
				if marks.flags&nearEnd != 0 && !yield(first.Add(Pt(i, 0))) {
					return
				}
			}
		}
	}
}

// A dearestFunc gives the greatest cost along a run of cells, or the error of a rule.
type dearestFunc = func(first Point, count int) (float64, error)

func (t *terrain) dearest(first Point, count int) (float64, error) {
	return greatest(t.costs[t.id(first):][:count]), nil
}

func greatest(costs []float64) float64 {
	var most int64
	for _, cost := range costs {
		if orderedBits(cost) > most { // which is seldom, and so quicker than max
			most = orderedBits(cost)
			if cost == infinity {
				break
			}
		}
	}
	return fromOrderedBits(most)
}

// cost returns what it costs the body to stand at p. A square pays for the dearest
// cell under it, and a disc for the one under its centre.
func (b *body) cost(t *terrain, p Point, dearest dearestFunc) (most float64, err error) {
	if !b.fitsOn(t, p) || b.straddles(t, p, nil) {
		return infinity, nil
	}
	for _, s := range b.strips[t.moves.shift(p)] {
		cost, err := dearest(p.Add(s.first), s.length)
		if !(cost < infinity) {
			return cost, err
		}
		most = max(most, cost)
	}
	if b.size <= 1 && b.area > 1 {
		most, _ = dearest(p, 1)
	}
	if !b.hasMargin() {
		return most, nil
	}
	clearance, err := b.squaredClearance(t, p, dearest)
	return most + b.marginAt(clearance), err
}

// squaredClearance returns the square of the distance from p to the nearest closed
// cell, if that is within reach, and otherwise something beyond. After an error it is NaN.
func (b *body) squaredClearance(t *terrain, p Point, dearest dearestFunc) (float64, error) {
	m := t.moves
	least := (b.reach + 1) * (b.reach + 1)
	closed := func(first Point, count int) (bool, error) {
		if !first.In(t.bounds()) || first.X+count > t.width {
			return true, nil
		}
		cost, err := dearest(first, count)
		return !(cost < infinity), err
	}
	// Rows are taken nearest first, and each narrows the search of the rest.
	for i := 0; ; i++ {
		y := p.Y + (i+1)/2*(1-2*(i&1))
		around := m.cellsWithin(min(math.Sqrt(least), b.reach))
		if abs(y-p.Y) > around {
			return least, nil
		}
		first := Pt(max(p.X-around, -1), y)
		count := min(p.X+around, t.width) + 1 - first.X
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

// A bodyScan is cost for a whole area, row by row, but ignores fences. It keeps a
// summary of each column of cells up to date as it moves down, so a row of a large
// body takes hardly longer than one of a small.
type bodyScan struct {
	body   *body
	ground *terrain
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

func (s *bodyScan) begin(b *body, ground *terrain, area image.Rectangle) {
	*s = bodyScan{body: b, ground: ground, area: area, columns: s.columns[:0], row: s.row[:0], dearest: s.dearest, rises: s.rises}
	if b == nil || b.area == 0 {
		return
	}
	m := ground.moves
	if b.size > 1 {
		for x := area.Min.X; x < area.Max.X+b.size-1; x++ {
			s.columns = append(s.columns, column{x: x, last: area.Min.Y - 1})
		}
		return
	}
	// Seeing twice as far as it must lets a disc skip over open ground.
	horizon := float64(2*b.reach) + 1
	s.horizon = horizon * horizon
	s.sight = m.cellsWithin(horizon)
	top := max(area.Min.Y-s.sight, -2)
	left, right := max(area.Min.X-s.sight, -1), min(area.Max.X+s.sight, ground.width+1)
	s.first = left * s.rowStep()
	for x := left; x < right; x++ {
		for shift := range s.rowStep() {
			y := top - oneIf(s.rowStep() == 2 && m.shift(Pt(x, top)) != shift)
			s.columns = append(s.columns, column{x: x, next: y, last: y - s.rowStep()})
		}
	}
	s.rises = extend(s.rises, len(s.columns))[:len(s.columns)]
}

// rowStep returns the rows from one cell of a column to the next.
func (s *bodyScan) rowStep() int {
	return 1 + oneIf(s.ground.moves.hex() && !s.ground.moves.hexColumns())
}

// groundCost is +Inf off the grid.
func (s *bodyScan) groundCost(x, y int) float64 {
	t := s.ground
	if uint(x) >= uint(t.width) || uint(y) >= uint(t.height) {
		return infinity
	}
	return t.costs[t.id(Pt(x, y))]
}

// nextRow takes the first row off the area, and returns its costs and the work that
// took, in cells. If a chunk is not enough it returns none, and may be called again.
func (s *bodyScan) nextRow() (costs []float64, work int) {
	const readsPerCell = 8
	reads := 0
	for ; s.ready < len(s.columns) && reads < threshold.Chunk*readsPerCell; s.ready++ {
		if s.body.size > 1 {
			reads += s.findDearest(&s.columns[s.ready])
		} else {
			reads += s.findWalls(s.ready)
		}
	}
	for len(s.row) < s.area.Dx() && reads < threshold.Chunk*readsPerCell {
		switch {
		case s.body.area == 0:
			s.row = append(s.row, infinity)
		case s.body.size > 1:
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
	for ; c.next < y+s.body.size; c.next++ {
		if cost := orderedBits(s.groundCost(c.x, c.next)); cost >= c.most {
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
	for span := 1; span < s.body.size; span *= 2 {
		for i, other := range s.dearest[min(span, s.body.size-span):] {
			s.dearest[i] = max(s.dearest[i], other)
		}
	}
	for _, most := range s.dearest[:s.area.Dx()] {
		s.row = append(s.row, fromOrderedBits(most))
	}
}

// findWalls moves a column down until it has the closed cells on either side of the row.
func (s *bodyScan) findWalls(i int) (reads int) {
	c := &s.columns[i]
	y := s.area.Min.Y
	for step := s.rowStep(); c.next <= y+s.sight; c.next += step {
		reads++
		if s.groundCost(c.x, c.next) < infinity {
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
	p := s.area.Min.Add(Pt(len(s.row), 0))
	squared, reads := s.squaredClearance(p)
	clearance := math.Sqrt(squared)
	ground := t.costs[t.id(p):][:s.area.Max.X-p.X]
	switch {
	case b.reaches(squared):
		for range min(1+int(max(b.radius-clearance-doubt, 0)), len(ground)) {
			s.row = append(s.row, infinity)
		}
	case clearance > b.reach+doubt:
		s.row = append(s.row, ground[:min(1+int(clearance-b.reach-doubt), len(ground))]...)
	default:
		s.row = append(s.row, ground[0]+b.marginAt(squared))
	}
	return reads
}

// squaredClearance looks at the columns on either side of p, nearest first.
func (s *bodyScan) squaredClearance(p Point) (least float64, reads int) {
	m := s.ground.moves
	here := m.lattice(p)
	own := here.X - s.first
	least = s.horizon
	if !m.hex() {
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
			if m.hexColumns() {
				above, below = m.lattice(Pt(c.x, above)).Y, m.lattice(Pt(c.x, below)).Y
			}
			dy = min(dy, abs(here.Y-above), abs(below-here.Y))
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
	best := min(orderedBits(bound), orderedBits(rises[own]))
	last := min(own, len(rises)-1-own) // at which the columns end in a wall, or are out of sight
	dx := 1
	for across := 0.25; dx <= last && orderedBits(across) < best; dx++ {
		best = min(best, orderedBits(across+rises[own-dx]), orderedBits(across+rises[own+dx]))
		across += float64(2 * dx)
	}
	return fromOrderedBits(best), dx
}
