package astar

import (
	"cmp"
	"fmt"
)

// Smooth returns some of the points of path, ends included, as waypoints to be
// joined by straight lines at any angle. Every leg has [Grid.LineOfSight] or is
// an edge from [Grid.SetEdge] that path took, and the [Grid.LineCost] is no more
// than that of path. The route is short, but not always the shortest there is.
//
// If path leaves the grid or crosses a wall, the error says where.
func (g *Grid) Smooth(path []Point) ([]Point, error) {
	var route []Point
	legs, first := make([]float64, len(path)), 0 // legs[i] ends at path[i]
	for i, p := range path {
		_, badRule := g.cost(p)
		if err := cmp.Or(g.checkBounds(p, "point"), badRule); err != nil {
			return nil, err
		}
		from, byEdge := path[max(i-1, 0)], false
		if legs[i], byEdge = g.legCost(from, p); legs[i] == infinity && !g.LineOfSight(from, p) {
			return nil, fmt.Errorf("%w: there is no line of sight from %v to %v", ErrBlocked, from, p)
		}
		if byEdge {
			route, first = g.appendStraightened(route, path[first:i], legs[first:i]), i
		}
	}
	return g.appendStraightened(route, path[first:], legs[first:]), nil
}

// appendStraightened smooths points that no edge interrupts. From each waypoint
// it doubles its reach while a straight line serves and then halves it, so that
// a long leg takes few tests.
func (g *Grid) appendStraightened(route, points []Point, legs []float64) []Point {
	if len(points) == 0 {
		return route
	}
	shortcut := func(from, to Point, legs ...float64) (cost float64, serves bool) {
		var along label
		for _, leg := range legs {
			along = along.plus(leg)
		}
		cost, serves = g.sweepCost(from, to)
		if t := g.withEdges(); t.edgeCost(t.id(from), t.id(to)) != unset {
			return cost, false // it would be taken for that edge
		}
		return cost, serves && !exceeds(cost, along.g)
	}
	first, last, costs := len(route), len(points)-1, []float64{0} // costs of the legs kept
	route = append(route, points[0])
	for from := 0; from < last; {
		to, cost := from+1, legs[from+1]
		reaches := func(end int) bool {
			direct, serves := shortcut(points[from], points[end], legs[from+1:end+1]...)
			if serves {
				to, cost = end, direct
			}
			return serves
		}
		stride := 1
		for to < last && reaches(min(to+stride, last)) {
			stride *= 2
		}
		for stride /= 2; stride > 0; stride /= 2 {
			if to+stride <= last {
				reaches(to + stride)
			}
		}
		// The new waypoint may make earlier ones needless.
		for n := len(costs); n > 1; n-- {
			direct, serves := shortcut(route[first+n-2], points[to], costs[n-1], cost)
			if !serves {
				break
			}
			route, costs, cost = route[:first+n-1], costs[:n-1], direct
		}
		route, costs, from = append(route, points[to]), append(costs, cost), to
	}
	return route
}

// TurningPoints returns the ends of a path over square cells and the points
// where it changes direction, in a new slice. It keeps both ends of any step
// between cells that do not touch, such as a portal. On hexagons, use
// [Grid.Smooth].
func TurningPoints(path []Point) []Point {
	var turns []Point
	var heading Point // of the last step; zero if it was a leap
	for i, p := range path {
		step := p.Sub(path[max(i-1, 0)])
		switch {
		case i > 0 && step == Point{}:
			continue
		case i > 0 && step == heading:
			turns[len(turns)-1] = p
		default:
			turns = append(turns, p)
		}
		if heading = step; directionOf(step) == anyDirection {
			heading = Point{}
		}
	}
	return turns
}
