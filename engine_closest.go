package astar

import (
	"cmp"
	"image"
	"math"
	"slices"

	"github.com/astar/astar/internal/threshold"
)

// This file serves Closest on a grid: it measures how far a cell is from the goals,
// and finds the cells that stand in for goals that cannot be reached.

// measureToGoals prepares remoteness, and keeps goals that are off the grid from
// the user's heuristic.
func (s *gridSpace) measureToGoals() {
	r := s.request
	t := s.t
	s.closeness.reset(spatial, 1)
	s.clamped = s.clamped[:0]
	for i, p := range r.Goals {
		s.clamped = append(s.clamped, t.clamp(p))
		if costAt(r.GoalCosts, i) < infinity {
			s.closeness.add(target{position: t.moves.positionOf(t.pullIn(p))})
		}
	}
	s.goals = s.clamped
}

func (s *gridSpace) hasRemoteness() bool { return true }

func (s *gridSpace) remoteness(id int32) float64 {
	if s.request.IsGoal != nil {
		return s.ask(s.t.point(id))
	}
	return s.distanceToGoals(id, infinity)
}

// distanceToGoals returns bound if that is less.
func (s *gridSpace) distanceToGoals(id int32, bound float64) float64 {
	return s.closeness.nearest(s.t.moves.positionOf(s.t.point(id)), bound)
}

// A standInSearch finds the cells nearest to the goals among those that might be
// reached. It looks outward from the goals and floods from the starts in turn, and
// so costs the less of the two.
type standInSearch struct {
	begun    bool
	rings    ringScan
	flood    breadthFirst
	measured int          // cells of the flood, once that is whole
	nearest  nearestCells // among those
}

// floodCost is the work of flooding a cell, in cells of a ring.
const floodCost = 8

// findStandIns aims the search at stand-ins, so that it need not cover the map to
// prove which cell is closest. It may be stopped and called again.
func (s *gridSpace) findStandIns(c checkpoint) error {
	f := &s.standInSearch
	if !f.begun {
		s.beginStandIns()
	}
	cells, done := s.seekStandIns()
	for !done {
		if err := cmp.Or(s.fault(), c.pass()); err != nil {
			return err
		}
		cells, done = s.seekStandIns()
	}
	slices.Sort(cells)
	for _, id := range slices.Compact(cells) {
		s.ends.goals = append(s.ends.goals, end{id: id})
	}
	f.begun = false
	s.standIns = true
	return s.fault()
}

func (s *gridSpace) beginStandIns() {
	f := &s.standInSearch
	f.begun = true
	f.rings = ringScan{nearestCells: nearestCells{best: infinity}}
	for i, goal := range s.request.Goals {
		if costAt(s.request.GoalCosts, i) < infinity {
			f.rings.centres = append(f.rings.centres, s.t.pullIn(goal))
		}
	}
	f.flood.reset()
	for _, start := range s.ends.starts {
		f.flood.add(start.id)
	}
	f.measured = 0
	f.nearest = nearestCells{best: infinity}
}

// seekStandIns does one chunk of the work.
func (s *gridSpace) seekStandIns() (cells []int32, done bool) {
	f := &s.standInSearch
	if f.flood.done() {
		stop := min(f.measured+threshold.Chunk/floodCost, len(f.flood.members))
		for _, id := range f.flood.members[f.measured:stop] {
			f.nearest.add(id, s.distanceToGoals(id, math.Nextafter(f.nearest.best, infinity)))
		}
		f.measured = stop
		return f.nearest.found, stop == len(f.flood.members)
	}
	mayBeReached := func(id int32) bool { return s.inReach(end{id: id}) && !s.cutOff.has(id) && s.canEnter(id) }
	for stop := f.rings.work + threshold.Chunk; f.rings.work < stop && !f.flood.done(); {
		if !f.rings.widen(s.t, mayBeReached) {
			return f.rings.found, true
		}
		for f.flood.visited*floodCost < f.rings.work && !f.flood.done() {
			id, _ := f.flood.next()
			for _, a := range s.stepsAt(id) {
				f.flood.add(a.to)
			}
		}
	}
	return nil, false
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

// nearestCells holds the cells of least distance among those offered.
type nearestCells struct {
	best  float64
	found []int32
}

func (n *nearestCells) add(id int32, distance float64) {
	if distance < n.best {
		n.best = distance
		n.found = n.found[:0]
	}
	if distance == n.best {
		n.found = append(n.found, id)
	}
}

// A ringScan finds the acceptable cells nearest to some points, by looking at
// ever wider rings about each.
type ringScan struct {
	nearestCells
	centres []Point // may be off the grid
	radius  int
	next    int // the centre whose ring is due
	work    int // cells looked at
}

// widen scans one more ring, and returns false once no other could matter.
func (r *ringScan) widen(t *terrain, accept func(int32) bool) bool {
	if r.next == len(r.centres) {
		r.next = 0
		r.radius++
	}
	n := r.radius
	if len(r.centres) == 0 || n >= max(t.width, t.height) {
		return false
	}
	r.work++
	centre := r.centres[r.next]
	edge := t.clamp(centre)
	// No cell of the ring is nearer than this, allowing for any stagger of hexagons.
	stagger := oneIf(t.moves.hex())
	off := func(cells int) float64 { return float64(max(abs(cells)-stagger, 0)) }
	nearest := hypot(hypot(off(centre.X-edge.X), off(centre.Y-edge.Y)), off(n))
	if nearest > clearlyAbove(r.best)+float64(stagger) {
		r.centres[r.next] = r.centres[len(r.centres)-1]
		r.centres = r.centres[:len(r.centres)-1]
		return true
	}
	from := t.moves.positionOf(centre)
	for _, side := range [4]image.Rectangle{
		image.Rect(-n, -n, n+1, 1-n), image.Rect(-n, n, n+1, n+1),
		image.Rect(-n, 1-n, 1-n, n), image.Rect(n, 1-n, n+1, n),
	} {
		eachCell(side.Add(edge).Intersect(t.bounds()), func(p Point) {
			r.work++
			id := t.id(p)
			if !t.isOpen(id) {
				return
			}
			if distance := spatial.between(from, t.moves.positionOf(p)); distance <= r.best && accept(id) {
				r.add(id, distance)
			}
		})
	}
	r.next++
	return true
}
