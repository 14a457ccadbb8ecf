package astar

import (
	"cmp"
	"context"
	"image"
	"math"
	"slices"
)

// Nearest returns the open cell nearest to p, which is p itself if that is open;
// of equals, the first row by row. From a wall or off the grid, nearest means in
// a straight line. From a cell that only a view closes, as where a robot is too
// near a wall, it means by the cheapest walk over the bare grid, so never through
// a wall. It returns false if there is no such cell.
func (g *Grid) Nearest(p Point) (Point, bool) {
	if g.Bounds().Empty() || g.isOpen(p) {
		return p, g.isOpen(p)
	}
	if bare := gridOf(g.level, nil); bare.isOpen(p) {
		return g.nearestByWalking(bare, p)
	}
	t := g.terrain()
	from := t.moves.positionOf(t.pullIn(p))
	scan := ringScan{t: t, centres: []Point{t.pullIn(p)}, best: infinity}
	scan.measure = func(p Point) float64 { return spatial.between(from, t.moves.positionOf(p)) }
	for scan.widen(func(id int32) bool { return g.Cost(t.point(id)) < infinity }) {
	}
	if len(scan.found) == 0 {
		return p, false
	}
	return t.point(slices.Min(scan.found)), true
}

func (g *Grid) nearestByWalking(bare *Grid, p Point) (Point, bool) {
	s, ctx := Searcher[Point]{Graph: bare}, context.Background()
	walk, err := s.Find(ctx, Query[Point]{Starts: []Point{p}, IsGoal: g.isOpen})
	if err != nil {
		return p, false
	}
	best := walk.Nodes[len(walk.Nodes)-1]
	asNear, _ := s.FieldFrom(ctx, walk.Cost, p) // if this fails, the field is empty
	for cell := range asNear.All() {
		if g.terrain().id(cell) < g.terrain().id(best) && g.isOpen(cell) {
			best = cell
		}
	}
	return best, true
}

// pullIn brings a point that is absurdly far off the grid along the line to it,
// until distances to cells can be told apart.
func (t *terrain) pullIn(p Point) Point {
	const farthest = 1 << 24
	edge := t.clamp(p)
	dx, dy := float64(p.X)-float64(edge.X), float64(p.Y)-float64(edge.Y)
	if excess := max(math.Abs(dx), math.Abs(dy)) / farthest; excess > 1 {
		return edge.Add(Pt(int(dx/excess), int(dy/excess)))
	}
	return p
}

func (t *terrain) clamp(p Point) Point {
	return Pt(min(max(p.X, 0), t.width-1), min(max(p.Y, 0), t.height-1))
}

// A ringScan finds the acceptable cells nearest to some points, by looking at
// ever wider rings about each.
type ringScan struct {
	t       *terrain
	centres []Point // may be off the grid
	measure func(Point) float64
	radius  int
	next    int // the centre whose ring is due
	work    int
	best    float64
	found   []int32
}

func (r *ringScan) consider(id int32, accept func(int32) bool) {
	if d := r.measure(r.t.point(id)); d <= r.best && accept(id) {
		if d < r.best {
			r.best, r.found = d, r.found[:0]
		}
		r.found = append(r.found, id)
	}
}

// widen scans one more ring, and returns false once no other could matter.
func (r *ringScan) widen(accept func(int32) bool) bool {
	if r.next == len(r.centres) {
		r.next, r.radius = 0, r.radius+1
	}
	if len(r.centres) == 0 || r.radius >= max(r.t.width, r.t.height) {
		return false
	}
	t, n, centre := r.t, r.radius, r.centres[r.next]
	// No cell of the ring is nearer than this, in any layout, allowing one cell
	// for the stagger of hexagons.
	edge := t.clamp(centre)
	off := func(a, b int) float64 { return float64(max(abs(a-b)-1, 0)) }
	if hypot(hypot(off(centre.X, edge.X), off(centre.Y, edge.Y)), float64(max(n-1, 0))) > r.best+1 {
		r.centres[r.next] = r.centres[len(r.centres)-1]
		r.centres = r.centres[:len(r.centres)-1]
		return true
	}
	for _, side := range [4]image.Rectangle{
		image.Rect(-n, -n, n+1, 1-n), image.Rect(-n, n, n+1, n+1),
		image.Rect(-n, 1-n, 1-n, n), image.Rect(n, 1-n, n+1, n),
	} {
		eachCell(side.Add(edge).Intersect(t.bounds()), func(p Point) {
			if r.work++; t.isOpen(t.id(p)) {
				r.consider(t.id(p), accept)
			}
		})
	}
	r.next, r.work = r.next+1, r.work+1
	return true
}

// measureToGoals prepares remoteness, and keeps goals that are off the grid from
// the user's heuristic.
func (s *gridSpace) measureToGoals() {
	r, t := s.request, s.t
	s.closeness.reset(spatial, 1)
	s.clamped = s.clamped[:0]
	for i, p := range r.Goals {
		if s.clamped = append(s.clamped, t.clamp(p)); costAt(r.GoalCosts, i) < infinity {
			s.closeness.add(t.moves.positionOf(t.pullIn(p)), 0)
		}
	}
	s.closeness.group(position{})
	r.guide.goals = s.clamped
}

func (s *gridSpace) remoteness(id int32) float64 {
	if s.request.IsGoal != nil {
		return s.request.guide.ask(s.t.point(id))
	}
	return s.closeness.nearest(s.t.moves.positionOf(s.t.point(id)))
}

// findStandIns aims the search at the nearest cells that might be reached, so
// that it need not flood the map to prove which is closest. It looks outward
// from the goals and from the starts in turn, and so costs the less of the two.
func (s *gridSpace) findStandIns(p checkpoint, e *ends) error {
	t := s.t
	measure := func(p Point) float64 { return s.closeness.nearest(t.moves.positionOf(p)) }
	fromGoals, fromStarts := &ringScan{t: t, measure: measure, best: infinity}, &ringScan{t: t, measure: measure, best: infinity}
	for _, goal := range s.request.Goals {
		fromGoals.centres = append(fromGoals.centres, t.pullIn(goal))
	}
	fromGoals.measure = func(p Point) float64 {
		if !s.connected(t.id(p)) {
			return math.NaN()
		}
		return measure(p)
	}
	s.flooded.reset()
	for _, start := range e.starts {
		s.flooded.add(start.id)
	}
	const floodCost = 8 // in cells of a ring
	finished := fromGoals
	for fromGoals.widen(s.canEnter) && finished == fromGoals {
		for ; fromStarts.work*floodCost < fromGoals.work && fromStarts.work < len(s.flooded.members); fromStarts.work++ {
			id := s.flooded.members[fromStarts.work]
			fromStarts.consider(id, s.canEnter)
			for _, a := range s.stepsAt(id) {
				s.flooded.add(a.to)
			}
		}
		if fromStarts.work == len(s.flooded.members) {
			finished = fromStarts
		}
		if err := cmp.Or(p.err(), s.fault()); err != nil {
			return err
		}
	}
	slices.Sort(finished.found)
	for _, id := range slices.Compact(finished.found) {
		e.goals = append(e.goals, end{id: id})
	}
	s.standIns = true
	return nil
}
