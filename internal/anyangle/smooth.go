package anyangle

import (
	"cmp"
	"image"
	"slices"

	"github.com/astar/astar/internal/geom"
	"github.com/astar/astar/internal/graph"
	"github.com/astar/astar/internal/grid"
	"github.com/astar/astar/internal/num"
	"github.com/astar/astar/internal/task"
)

// This file reduces a path to waypoints.

func (g Lines) Smooth(c task.Checkpoint, path []image.Point) ([]image.Point, error) {
	var route []image.Point
	legs := make([]float64, len(path)) // legs[i] is the cost of the leg that ends at path[i]
	first := 0                         // where the part since the last edge begins
	for i, p := range path {
		_, badRule := g.CheckedCost(p)
		if err := cmp.Or(g.CheckBounds(p, "point"), badRule, c.Err()); err != nil {
			return nil, err
		}
		from := path[max(i-1, 0)]
		cost, isEdge := g.legCost(from, p)
		if cost == num.Inf && !g.LineOfSight(from, p) {
			return nil, g.WhyBlocked(from, p, "line of sight")
		}
		legs[i] = cost
		if isEdge {
			route = g.appendSmoothed(c, route, path[first:i], legs[first:i])
			first = i
		}
	}
	route = g.dropNeedlessBends(c, g.appendSmoothed(c, route, path[first:], legs[first:]))
	if err := c.Err(); err != nil {
		return nil, err
	}
	return route, nil
}

// dropNeedlessBends goes from each waypoint to the last that it can for no more. It
// catches the bends that are needless only together.
func (g Lines) dropNeedlessBends(c task.Checkpoint, route []image.Point) []image.Point {
	if len(route) < 3 {
		return route
	}
	legs := make([]float64, len(route))
	for i, p := range route[1:] {
		legs[i+1], _ = g.legCost(route[i], p)
	}
	sight := waypointSight{t: g.Terrain(), route: route}
	kept := []image.Point{route[0]}
	for from := 0; from < len(route)-1 && c.Err() == nil; {
		next := from + 1
		for _, to := range sight.candidates(from) {
			if _, ok := g.replacesLegs(route[from], route[to], legs[from+1:to+1]...); ok {
				next = to
				break
			}
		}
		kept = append(kept, route[next])
		from = next
	}
	return kept
}

// waypointSight rules out most pairs of waypoints by the walls of the bare grid.
type waypointSight struct {
	t       *grid.Terrain
	route   []image.Point
	indexes map[int32][]int // of the waypoints on each cell; nil until needed
	flood   graph.BreadthFirst
	found   []int
}

// candidates returns the waypoints beyond the next that one might see, last first.
func (s *waypointSight) candidates(from int) []int {
	s.found = s.found[:0]
	if !s.listNearby(from) {
		for to := len(s.route) - 1; to > from+1; to-- {
			s.found = append(s.found, to)
		}
	}
	return slices.DeleteFunc(s.found, func(to int) bool { return surelyHidden(s.t, s.route[from], s.route[to]) })
}

// listNearby floods the cells that lie ever farther from a waypoint, as those along any
// line do. It gives up if that is more work than trying all the later waypoints.
func (s *waypointSight) listNearby(from int) bool {
	const cellCost, fewCells = 2, 256 // in waypoints tried
	t := s.t
	most := (len(s.route) - from) / cellCost
	if most < fewCells {
		return false
	}
	if s.indexes == nil {
		s.indexes = map[int32][]int{}
		for i, p := range s.route {
			s.indexes[t.ID(p)] = append(s.indexes[t.ID(p)], i)
		}
	}
	origin := t.Moves.PositionOf(s.route[from])
	s.flood.Reset()
	s.flood.Add(t.ID(s.route[from]))
	for id := range s.flood.All() {
		if s.flood.Visited > most {
			return false
		}
		p := t.Point(id)
		distance := geom.Spatial.Between(origin, t.Moves.PositionOf(p))
		for rest := t.Around[id] & t.Joining; rest != 0; rest &= rest - 1 {
			d := grid.FirstOf(rest)
			if !s.flood.Has(id+t.Offsets[d]) && geom.Spatial.Between(origin, t.Moves.PositionOf(p.Add(grid.Steps[d]))) >= distance {
				s.flood.Add(id + t.Offsets[d])
			}
		}
	}
	for _, id := range s.flood.Members {
		s.found = append(s.found, s.indexes[id]...)
	}
	s.found = slices.DeleteFunc(s.found, func(to int) bool { return to <= from+1 })
	slices.Sort(s.found)
	slices.Reverse(s.found)
	return true
}

// surelyHidden is a quick test for a wall on the line between two square cells. It looks
// at the one cell in each column, or each row, whose middle the line passes.
func surelyHidden(t *grid.Terrain, a, b image.Point) bool {
	if t.Moves.Hex() {
		return false
	}
	long, short := num.Abs(b.X-a.X), num.Abs(b.Y-a.Y)
	ahead, aside := int32(cmp.Compare(b.X, a.X)), int32(cmp.Compare(b.Y, a.Y))*t.Stride
	if short > long {
		long, short = short, long
		ahead, aside = aside, ahead
	}
	id := t.ID(a)
	for left, drift := long, long; left > 0; left-- {
		drift += 2 * short
		turns := num.OneIf(drift >= 2*long)
		drift -= 2 * long * turns
		id += ahead + aside*int32(turns)
		if !t.IsOpen(id) {
			return true
		}
	}
	return false
}

// appendSmoothed appends the waypoints for a part of a path that takes no edge.
func (g Lines) appendSmoothed(c task.Checkpoint, route, points []image.Point, legs []float64) []image.Point {
	if len(points) == 0 {
		return route
	}
	first := len(route)
	route = append(route, points[0])
	costs := []float64{0} // costs[i] is that of the leg that ends at route[first+i]
	for from := 0; from < len(points)-1 && c.Err() == nil; {
		to, cost := g.nextWaypoint(points, legs, from)
		// The new waypoint may make earlier ones needless.
		for last := len(costs) - 1; last > 0; last-- {
			direct, ok := g.replacesLegs(route[first+last-1], points[to], costs[last], cost)
			if !ok {
				break
			}
			route = route[:first+last]
			costs = costs[:last]
			cost = direct
		}
		route = append(route, points[to])
		costs = append(costs, cost)
		from = to
	}
	return route
}

// nextWaypoint returns the index of a far point that one leg can reach from
// points[from], and that leg's cost.
func (g Lines) nextWaypoint(points []image.Point, legs []float64, from int) (to int, cost float64) {
	cost = legs[from+1]
	to = gallop(from+1, len(points)-1, func(end int) bool {
		direct, ok := g.replacesLegs(points[from], points[end], legs[from+1:end+1]...)
		if ok {
			cost = direct
		}
		return ok
	})
	return to, cost
}

// replacesLegs returns the cost of a straight line, and whether it is clear and
// no dearer than the legs that it would replace.
func (g Lines) replacesLegs(from, to image.Point, legs ...float64) (cost float64, ok bool) {
	if surelyHidden(g.Terrain(), from, to) {
		return num.Inf, false
	}
	cost, clear := g.lineCost(from, to)
	if !clear {
		return num.Inf, false
	}
	if t := g.withEdges(); t.EdgeCost(t.ID(from), t.ID(to)) != grid.Unset {
		cost, _ = g.legCost(from, to)
	}
	var total num.Label
	for _, leg := range legs {
		total = total.Plus(leg)
	}
	return cost, cost < num.Inf && !num.Exceeds(cost, total.G)
}

// TurningPoints keeps the ends of a path, its bends, and both ends of any portal.
func TurningPoints(path []image.Point) []image.Point {
	var turns []image.Point
	var heading image.Point // of the last step; zero if its cells do not touch
	for i, p := range path {
		step := p.Sub(path[max(i-1, 0)])
		switch {
		case i > 0 && step == image.Point{}:
			continue
		case i > 0 && step == heading:
			turns[len(turns)-1] = p
		default:
			turns = append(turns, p)
		}
		heading = step
		if grid.DirectionOf(step) == grid.AnyDirection {
			heading = image.Point{}
		}
	}
	return turns
}
