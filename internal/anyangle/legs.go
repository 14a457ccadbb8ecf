package anyangle

import (
	"image"
	"math"

	"github.com/astar/astar/internal/geom"
	"github.com/astar/astar/internal/grid"
	"github.com/astar/astar/internal/num"
)

// This file prices lines between any two positions, on square cells.

// fitsAt reports whether the unit may stand at a position.
func (r *router) fitsAt(v Vec) bool {
	if r.legCost(v, v) == num.Inf {
		return false
	}
	if r.shape.Radius == 0 {
		return true
	}
	// The disc's centre is in the open, so see that it reaches no side of a wall or a fence.
	base := r.grid.Terrain()
	centre := geom.Position{X: v.X - 0.5, Y: v.Y - 0.5}
	fits := true
	grid.EachCell(grid.CellRect(v.cell()).Inset(-int(min(r.shape.Radius, float64(base.Width)))-1).Intersect(base.Bounds()), func(p image.Point) {
		for d := range grid.FirstDiagonal {
			beyond := p.Add(grid.Steps[d])
			middle := geom.Position{X: float64(float64(p.X+beyond.X) / 2), Y: float64(float64(p.Y+beyond.Y) / 2)}
			across := geom.PositionOfPoint(grid.Steps[d.Turn(1)])
			a := middle.Plus(geom.Position{X: float64(across.X / 2), Y: float64(across.Y / 2)})
			b := middle.Plus(geom.Position{X: float64(-across.X / 2), Y: float64(-across.Y / 2)})
			if fits && r.shape.Overlaps(centre, a, b) {
				fenced := base.NearEdge(base.ID(p)) && base.FencedFrom(p, func(other image.Point) bool { return other == beyond })
				fits = !fenced && r.view.GroundCost(beyond) < num.Inf
			}
		}
	})
	return fits
}

// sliver is the longest cut across a corner that is put down to rounding. A unit that
// follows a diagonal must not meet an edge or a wall that the diagonal itself does not.
const sliver = 0x1p-32

// legCost returns the cost of a straight line between two positions where the unit
// fits, or +Inf if it is not clear. Where it passes exactly through a corner or along a
// border, it is taken to go by the cheaper side.
func (r *router) legCost(from, to Vec) float64 {
	if r.t.Moves.Hex() {
		return num.Inf
	}
	l := r.grid.lineOf(from.cell(), to.cell())
	l.touches = !l.disc
	shift := 0.0
	if l.square {
		shift = r.latticeShift()
	}
	a, b := r.onLattice(from, shift), r.onLattice(to, shift)
	course := geom.Position{X: b.X - a.X, Y: b.Y - a.Y}
	var total float64
	// An end on a fence is on the side of its own cell.
	previous := Vec{a.X, a.Y}.cell()
	bySides := !l.square && l.t.HasEdges()
	done := 0.0
	for first := true; first || done < 1; first = false {
		// Take the line from one crossing of the lattice to the next.
		leave := min(nextCrossing(a.X, b.X, done), nextCrossing(a.Y, b.Y, done), 1)
		share := float64((done + leave) / 2)
		middle := geom.Position{X: a.X + float64(share*course.X), Y: a.Y + float64(share*course.Y)}
		if !first && leave < 1 && (leave-done)*length(course.X, course.Y) < sliver {
			done = leave
			continue
		}
		cell, cost := r.groundUnder(&l, middle, course)
		if !(cost < num.Inf) {
			return num.Inf
		}
		total += float64(float64((leave-done)*length(course.X, course.Y)) * cost)
		if l.square {
			var room [4]image.Point
			total += l.excessAcross(positionsAround(room[:0], middle), course)
		} else if !first {
			total += l.excessBetween(previous, cell)
		} else if bySides && l.cost(previous) < num.Inf {
			total += l.excessAtRest(previous, cell)
		}
		previous = cell
		done = leave
	}
	if own := (Vec{b.X, b.Y}).cell(); bySides && l.cost(own) < num.Inf {
		total += l.excessAtRest(previous, own)
	}
	centreLine := [2]geom.Position{{X: from.X - 0.5, Y: from.Y - 0.5}, {X: to.X - 0.5, Y: to.Y - 0.5}}
	if !(total < num.Inf) || l.disc && !l.clearsDisc(centreLine[0], centreLine[1]) || !r.respectsCorner(from, to) || !r.respectsCorner(to, from) {
		return num.Inf
	}
	return total
}

// respectsCorner reports whether a line that ends between two walls is on the side that the end belongs to.
func (r *router) respectsCorner(end, other Vec) bool {
	if r.t.ForBody || end.X != math.Floor(end.X) {
		return true
	}
	var room [4]image.Point
	located, _, _ := r.locate(room[:0], end, "")
	return located.faces(other.X-end.X, other.Y-end.Y)
}

// nextCrossing returns the first share of the way from a to b, beyond some, at which
// a coordinate is whole.
func nextCrossing(a, b, done float64) float64 {
	if a == b {
		return num.Inf
	}
	step := math.Copysign(1, b-a)
	whole := math.Round(a+float64(done*(b-a))) - step
	for (whole-a)/(b-a) <= done {
		whole += step
	}
	return (whole - a) / (b - a)
}

// groundUnder returns the cell that the unit is on at a point of a line, and what that costs.
func (r *router) groundUnder(l *line, p, course geom.Position) (image.Point, float64) {
	cell := Vec{p.X, p.Y}.cell()
	if l.square {
		dearest := 0.0
		var room [4]image.Point
		for _, position := range positionsAround(room[:0], p) {
			dearest = max(dearest, l.cost(position))
		}
		return cell, dearest
	}
	cost := l.cost(cell)
	beside := image.Pt(num.OneIf(course.X == 0 && p.X == float64(cell.X)), num.OneIf(course.Y == 0 && p.Y == float64(cell.Y)))
	if beside == (image.Point{}) || l.disc && cost == num.Inf {
		return cell, cost
	}
	own := cell
	for _, back := range [3]image.Point{{X: beside.X}, {Y: beside.Y}, beside} {
		other := own.Sub(back)
		isWall := !(l.cost(own) < num.Inf)
		if l.cost(other) < cost && (isWall || l.excess(own, other)+l.excess(other, own) == 0) {
			cell = other
			cost = l.cost(other)
		}
	}
	return cell, cost
}
