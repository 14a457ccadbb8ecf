package astar

import (
	"cmp"
	"fmt"
	"image"
	"iter"
	"math"
	"slices"
)

// A shape is the size or the radius of a unit.
type shape struct {
	size   int
	radius float64
}

func (s shape) point() bool { return s.size <= 1 && s.radius == 0 }

func (s shape) checkOn(moves Moves) error {
	if s.size > 1 && moves.hex() {
		return fmt.Errorf("astar: Rules.Size is %d, but a square has no place on %v; use Radius", s.size, moves)
	}
	return nil
}

// touch is the square of the least distance from a disc's centre at which
// something merely touches it, with room for rounding.
func (s shape) touch() float64 { return s.radius * s.radius * (1 - 0x1p-44) }

// A body is the cells that a shape covers, as offsets from its position.
type body struct {
	shape
	strips [2][]strip // by the position's shift; none if it fits nowhere
	extent image.Rectangle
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
	b := &body{shape: s}
	if side := min(t.width, t.height); s.size > side || s.radius > float64(side) || s.checkOn(t.moves) != nil {
		return b
	}
	for _, at := range []Point{Pt(0, 0), Pt(1, 1)} {
		var strips []strip
		for y := 0; s.size > 1 && y < s.size; y++ {
			strips = append(strips, strip{Pt(0, y), s.size})
		}
		if s.radius > 0 {
			strips = discStrips(s, t.moves, at)
		}
		b.strips[t.moves.shift(at)] = strips
		for _, row := range strips {
			b.extent = b.extent.Union(image.Rectangle{Min: row.first, Max: row.first.Add(Pt(row.length, 1))})
		}
	}
	if s.radius > 0 && t.moves.passes(true, false) {
		b.findSwept(t)
	}
	return b
}

func (b *body) findSwept(t *terrain) {
	m, outline := t.moves, t.moves.outline()
	for _, from := range []Point{Pt(0, 0), Pt(1, 1)} {
		var swept [8][]Point
		eachCell(cellRect(from).Inset(-b.cellsAround()-1), func(cell Point) {
			if math.Abs(Euclidean.between(m.centre(from), m.centre(cell))-b.radius) > 3 || b.covers(t, from, cell) {
				return
			}
			for d, step := range steps {
				to := from.Add(step)
				overlaps := func(corner position) bool {
					return squaredGap(m.centre(cell).plus(corner), m.centre(from), m.centre(to)) < b.touch()
				}
				if t.stepBetween(from, to) != anyDirection && slices.ContainsFunc(outline, overlaps) && !b.covers(t, to, cell) {
					swept[d] = append(swept[d], cell.Sub(from))
					b.swept = cmp.Or(b.swept, new([2][8][]Point))
				}
			}
		})
		if b.swept != nil {
			b.swept[m.shift(from)] = swept
		}
	}
}

// grazing returns those of some steps from p on which a disc would overlap a
// closed cell, the edge of the grid or the end of a fence.
func (b *body) grazing(t *terrain, p Point, among directions, isOpen func(Point) bool) (grazing directions) {
	for ; among != 0 && b.swept != nil; among &= among - 1 {
		d := firstOf(among)
		for _, offset := range b.swept[t.moves.shift(p)][d] {
			if cell := p.Add(offset); !cell.In(t.bounds()) || !isOpen(cell) || b.sweepsFence(t, p, d, cell) {
				grazing |= d.bit()
				break
			}
		}
	}
	return grazing
}

// sweepsFence reports whether a fence parts a hexagon from another that a step
// overlaps. On squares, edgesFrom sees to the ends of fences.
func (b *body) sweepsFence(t *terrain, p Point, d direction, cell Point) bool {
	return t.moves.hex() && t.hasEdges() && t.fencedFrom(cell, func(other Point) bool {
		return b.covers(t, p, other) || b.covers(t, p.Add(steps[d]), other) || slices.Contains(b.swept[t.moves.shift(p)][d], other.Sub(p))
	})
}

// fencedFrom reports whether a fence parts a cell from a neighbour that is among some.
func (t *terrain) fencedFrom(cell Point, among func(Point) bool) bool {
	for rest := t.edges.cells[t.id(cell)].fenced; rest != 0; rest &= rest - 1 {
		d := firstOf(rest)
		if other := cell.Add(steps[d]); (d < 4 || t.moves.hex()) && d.turn(2).in(t.edges.cells[t.id(other)].fenced) && among(other) {
			return true
		}
	}
	return false
}

func discStrips(s shape, moves Moves, at Point) (strips []strip) {
	outline, centre := moves.outline(), moves.centre(at)
	eachCell(cellRect(Point{}).Inset(-s.cellsAround()), func(offset Point) {
		c := moves.centre(at.Add(offset))
		overlaps := offset == Point{}
		for i, corner := range outline {
			next := outline[(i+1)%len(outline)]
			overlaps = overlaps || squaredGap(centre, c.plus(corner), c.plus(next)) < s.touch()
		}
		if last := len(strips) - 1; overlaps && last >= 0 && strips[last].first.Add(Pt(strips[last].length, 0)) == offset {
			strips[last].length++
		} else if overlaps {
			strips = append(strips, strip{offset, 1})
		}
	})
	return strips
}

// cellsAround bounds how far a disc reaches, in rows or columns of any layout.
func (s shape) cellsAround() int { return int(s.radius/linePitch) + 2 }

func (p position) plus(q position) position { return position{x: p.x + q.x, y: p.y + q.y} }

// squaredGap returns the square of the distance from p to the line from a to b.
func squaredGap(p, a, b position) float64 {
	dot := func(x, y, u, v float64) float64 { return float64(x*u) + float64(y*v) }
	x, y, u, v := p.x-a.x, p.y-a.y, b.x-a.x, b.y-a.y
	along, length := dot(x, y, u, v), dot(u, v, u, v)
	switch {
	case along <= 0:
		return dot(x, y, x, y)
	case along >= length:
		return dot(x-u, y-v, x-u, y-v)
	}
	across := dot(x, y, v, -u)
	return across * across / length
}

// fitsOn reports whether the body at p lies wholly on the grid.
func (b *body) fitsOn(t *terrain, p Point) bool {
	strips := b.strips[t.moves.shift(p)]
	return strips != nil && !slices.ContainsFunc(strips, func(s strip) bool {
		first := p.Add(s.first)
		return !first.In(t.bounds()) || first.X+s.length > t.width
	})
}

// cells yields the cells that the body covers at p.
func (b *body) cells(t *terrain, p Point) iter.Seq[Point] {
	return func(yield func(Point) bool) {
		for _, s := range b.strips[t.moves.shift(p)] {
			for i := range s.length {
				if !yield(p.Add(s.first).Add(Pt(i, 0))) {
					return
				}
			}
		}
	}
}

func (b *body) covers(t *terrain, p, cell Point) bool {
	offset := cell.Sub(p)
	return slices.ContainsFunc(b.strips[t.moves.shift(p)], func(s strip) bool {
		return s.first.Y == offset.Y && offset.X >= s.first.X && offset.X < s.first.X+s.length
	})
}

// cost returns what it costs the body to stand at p.
func (b *body) cost(t *terrain, p Point, cellCost func(Point) (float64, error)) (paid float64, err error) {
	if !b.fitsOn(t, p) || b.straddles(t, p) {
		return infinity, nil
	}
	for cell := range b.cells(t, p) {
		cost, err := cellCost(cell)
		if !(cost < infinity) {
			return cost, err
		}
		if cost > paid && (b.size > 1 || cell == p) {
			paid = cost
		}
	}
	return paid, nil
}

// straddles reports whether a fence runs through the body at p, where it fits.
func (b *body) straddles(t *terrain, p Point) bool {
	if !t.hasEdges() {
		return false
	}
	for cell := range b.cells(t, p) {
		if t.fencedFrom(cell, func(other Point) bool { return b.covers(t, p, other) }) {
			return true
		}
	}
	return false
}

// partlyByEdge, plus a direction, tags an edge that only some of a body's cells
// take. The others pay for the ground, so the step costs no less than an ordinary one.
const partlyByEdge = 16

// edgesFrom returns the edges that the body has at p, where it fits. A step is
// closed if it is for any cell of the body, and a portal goes by its position.
func (b *body) edgesFrom(t *terrain, p Point, cellCost func(Point) (float64, error)) (edges []arc) {
	for _, a := range t.edgesFrom(t.id(p)) {
		if t.stepBetween(p, t.point(a.to)) == anyDirection {
			edges = append(edges, a)
		}
	}
	var set [8]struct {
		dearest float64
		count   int
	}
	paying := 0
	for cell := range b.cells(t, p) {
		pays := b.size > 1 || cell == p
		if pays {
			paying++
		}
		for _, a := range t.edgesFrom(t.id(cell)) {
			if to := t.point(a.to); t.stepBetween(cell, to) != anyDirection && (pays || a.cost == infinity) {
				step := &set[directionOf(t.moves.translate(p, cell, to).Sub(p))]
				step.dearest, step.count = max(step.dearest, a.cost), step.count+1
			}
		}
		// A body does not cut even the end of a fence.
		for d := direction(4); d < 8 && t.nearEdge(t.id(cell)) && t.moves != Four && !t.moves.hex(); d++ {
			if a, b := d.sides(); t.fenceAtCorner(t.id(cell), a, b) && (!pays || t.edgeCost(t.id(cell), t.id(cell)+t.offsets[d]) == unset) {
				set[d].dearest, set[d].count = infinity, set[d].count+1
			} else if id := t.id(cell); pays && t.toll(id, d) > 0 && t.edgeCost(id, id+t.offsets[d]) == unset {
				set[d].dearest = max(set[d].dearest, t.withToll(id, d))
			}
		}
	}
	for d, step := range set {
		if to := p.Add(steps[d]); (step.count > 0 || step.dearest > 0) && to.In(t.bounds()) {
			edge := arc{step.dearest, t.id(to), int32(byEdge)}
			if entered, _ := b.cost(t, to, cellCost); step.count < paying && entered < infinity {
				edge.cost, edge.tag = max(edge.cost, t.stepCost(direction(d), entered)), partlyByEdge+int32(d)
			}
			edges = append(edges, edge)
		}
	}
	return edges
}

// costsOver fills costs, row by row, with what the body pays on an area of t,
// fences aside.
func (b *body) costsOver(t *terrain, area image.Rectangle, costs []float64, scratch *[]int64) {
	under := image.Rectangle{Min: area.Min.Add(b.extent.Min), Max: area.Max.Add(b.extent.Max).Sub(Pt(1, 1))}
	if b.extent.Empty() {
		for i := range costs {
			costs[i] = infinity
		}
		return
	}
	width, on := under.Dx(), under.Intersect(t.bounds())
	*scratch = extend(*scratch, width*under.Dy())
	cells := (*scratch)[:width*under.Dy()]
	for i := range cells {
		cells[i] = orderedBits(infinity)
	}
	for y := on.Min.Y; y < on.Max.Y; y++ {
		row := cells[(y-under.Min.Y)*width+on.Min.X-under.Min.X:]
		for i, cost := range t.costs[t.id(Pt(on.Min.X, y)):][:on.Dx()] {
			row[i] = orderedBits(cost)
		}
	}
	if b.size > 1 {
		spreadDearest(cells, b.size, 1)
		spreadDearest(cells, b.size, width)
		for i := range costs {
			costs[i] = fromOrderedBits(cells[i/area.Dx()*width+i%area.Dx()])
		}
		return
	}
	// For a disc, count the open cells from each to the next wall on its right.
	run := int64(0)
	for i := len(cells) - 1; i >= 0; i-- {
		run = (run + 1) * int64(oneIf(cells[i] != orderedBits(infinity)))
		cells[i] = run
	}
	i := 0
	eachCell(area, func(p Point) {
		at := (p.Y-under.Min.Y)*width + p.X - under.Min.X
		costs[i] = t.costs[t.id(p)]
		for _, s := range b.strips[t.moves.shift(p)] {
			if cells[at+s.first.Y*width+s.first.X] < int64(s.length) {
				costs[i] = infinity
				break
			}
		}
		i++
	})
}

// spreadDearest gives each cell the greatest of count cells, a stride apart,
// by doubling the span that it already stands for.
func spreadDearest(cells []int64, count, stride int) {
	for span := 1; span < count; span *= 2 {
		ahead := cells[min(span, count-span)*stride:]
		for i, other := range ahead {
			cells[i] = max(cells[i], other)
		}
	}
}
