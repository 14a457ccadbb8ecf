package astar

import (
	"cmp"
	"fmt"
	"slices"
)

// LineOfSight reports whether the straight line between the centres of two
// cells crosses only open cells. Where it passes exactly through a corner, the
// grid's rule for diagonals applies; on [Four], that of [Eight].
func (g *Grid) LineOfSight(a, b Point) bool {
	_, clear := g.segmentCost(a, b)
	return clear
}

// LineCost returns the cost of going straight from each point to the next: the
// length within each cell times that cell's cost. It is +Inf if any leg has no
// [Grid.LineOfSight].
//
// On a weighted grid this differs from the Cost of a search, which charges a
// whole step to the cell entered.
func (g *Grid) LineCost(points []Point) float64 {
	total := 0.0
	for i, p := range points {
		cost, _ := g.segmentCost(points[max(i-1, 0)], p)
		total += cost
	}
	return total
}

// segmentCost walks the cells under a line. Progress along it is counted in
// whole ticks, so that a corner is hit or missed exactly.
func (g *Grid) segmentCost(a, b Point) (cost float64, clear bool) {
	passable := func(p Point) bool { return g.Cost(p) < infinity }
	if !passable(a) || !passable(b) {
		return infinity, false
	}
	dx, dy := int64(abs(b.X-a.X)), int64(abs(b.Y-a.Y))
	stepX, stepY := Pt(cmp.Compare(b.X, a.X), 0), Pt(0, cmp.Compare(b.Y, a.Y))
	halfColumn, halfRow := max(dy, 1), max(dx, 1) // ticks to cross half a cell
	end := 2 * halfColumn * halfRow
	nextX, nextY := halfColumn, halfRow
	if dx == 0 {
		nextX = end
	}
	if dy == 0 {
		nextY = end
	}
	perTick := Euclidean.Estimate(a, b) / float64(end)
	for p, tick := a, int64(0); tick < end; {
		here, leave := g.Cost(p), min(nextX, nextY, end)
		if !(here < infinity) {
			return infinity, false
		}
		cost += float64(float64(leave-tick) * perTick * here)
		tick = leave
		if p != b && nextX == nextY && !g.terrain.moves.passes(passable(p.Add(stepX)), passable(p.Add(stepY))) {
			return infinity, false
		}
		if nextX == leave {
			p, nextX = p.Add(stepX), nextX+2*halfColumn
		}
		if nextY == leave {
			p, nextY = p.Add(stepY), nextY+2*halfRow
		}
	}
	return cost, true
}

// Smooth returns some of the points of path, ends included, as waypoints to be
// joined by straight lines at any angle. Every leg has [Grid.LineOfSight], and
// the [Grid.LineCost] is no more than that of path. The route is short, but
// not always the shortest there is.
//
// If path leaves the grid or crosses a wall, the error says where.
func (g *Grid) Smooth(path []Point) ([]Point, error) {
	for i, p := range path {
		_, badRule := g.cost(p)
		if err := cmp.Or(g.checkBounds(p, "point"), badRule); err != nil {
			return nil, err
		}
		if from := path[max(i-1, 0)]; !g.LineOfSight(from, p) {
			return nil, fmt.Errorf("%w: there is no line of sight from %v to %v", ErrBlocked, from, p)
		}
	}
	for path = slices.Clone(path); len(path) > 2; {
		before := len(path)
		if path = g.shortcut(path); len(path) == before {
			break
		}
	}
	return path, nil
}

// shortcut makes one pass over points, in place. From each waypoint it doubles
// its reach while a straight line serves and then halves it, so that a long
// leg takes few tests.
func (g *Grid) shortcut(points []Point) []Point {
	legs := make([]float64, len(points)-1)
	for i := range legs {
		legs[i], _ = g.segmentCost(points[i], points[i+1])
	}
	serves := func(from, to int) bool {
		along := 0.0
		for _, leg := range legs[from:to] {
			along += leg
		}
		direct, clear := g.segmentCost(points[from], points[to])
		return clear && !exceeds(direct, along)
	}
	kept, last := points[:1], len(points)-1
	for from := 0; from < last; {
		to, stride := from+1, 1
		for to < last && serves(from, min(to+stride, last)) {
			to, stride = min(to+stride, last), 2*stride
		}
		for stride /= 2; stride > 0; stride /= 2 {
			if to+stride <= last && serves(from, to+stride) {
				to += stride
			}
		}
		kept, from = append(kept, points[to]), to
	}
	return kept
}

// TurningPoints returns the ends of path and the points where it changes
// direction, in a new slice.
func TurningPoints(path []Point) []Point {
	var turns []Point
	for _, p := range path {
		n := len(turns)
		switch {
		case n >= 1 && p == turns[n-1]:
		case n >= 2 && sameHeading(turns[n-1].Sub(turns[n-2]), p.Sub(turns[n-1])):
			turns[n-1] = p
		default:
			turns = append(turns, p)
		}
	}
	return turns
}

func sameHeading(a, b Point) bool {
	ax, ay, bx, by := int64(a.X), int64(a.Y), int64(b.X), int64(b.Y)
	return ax*by == ay*bx && ax*bx+ay*by > 0
}
