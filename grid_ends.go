package astar

import (
	"cmp"
	"fmt"
	"image"
	"slices"
)

// screen refuses a start on a wall and drops the goals that no start can
// reach. If none is left it records why, and under Closest aims the search at
// the nearest cells that might be reached instead.
func (s *gridSpace) screen(e *ends) error {
	r, t := s.request, s.t
	for _, p := range r.Starts {
		if cost, err := s.grid.cost(p); !(cost < infinity) {
			return cmp.Or(err, blocked(r.startRole(), p))
		}
	}
	s.targets, s.regions = s.targets[:0], s.regions[:0]
	if len(r.Goals) == 0 {
		s.aim(false)
		return nil
	}
	t.needRegions()
	for _, id := range e.starts {
		s.regions = append(s.regions, t.regions.of(id))
	}
	slices.Sort(s.regions)

	anyOpen := false
	for _, p := range r.Goals {
		cost, err := s.grid.cost(p)
		if err != nil {
			return err
		}
		anyOpen = anyOpen || cost < infinity
		if cost < infinity && s.connected(p) {
			s.targets = append(s.targets, p)
		}
	}
	if len(s.targets) == 0 {
		e.hopeless = ErrNoPath
		if !anyOpen {
			e.hopeless = blocked("goal", r.Goals[0])
		}
		if r.Closest {
			s.targetNearestCells()
		}
	}
	e.goals = e.goals[:0]
	for _, p := range s.targets {
		e.goals = append(e.goals, t.id(p))
	}
	s.aim(e.hopeless != nil)
	return nil
}

func blocked(role string, p Point) error {
	return fmt.Errorf("%w: %s %v is not open", ErrBlocked, role, p)
}

// connected reports whether p shares a region with a start. Rules may still
// bar the way.
func (s *gridSpace) connected(p Point) bool {
	_, found := slices.BinarySearch(s.regions, s.t.regions.of(s.t.id(p)))
	return found
}

// targetNearestCells scans rings around each goal, so that a click on a wall
// does not flood the map to prove which cell is closest.
func (s *gridSpace) targetNearestCells() {
	best, bounds := infinity, s.grid.Bounds()
	for _, goal := range s.request.Goals {
		for n := 1; float64(n)*float64(n) <= best && n < max(s.t.width, s.t.height); n++ {
			for _, side := range [4]image.Rectangle{
				image.Rect(-n, -n, n+1, 1-n), image.Rect(-n, n, n+1, n+1),
				image.Rect(-n, 1-n, 1-n, n), image.Rect(n, 1-n, n+1, n),
			} {
				best = s.targetNearestIn(side.Add(goal).Intersect(bounds), goal, best)
			}
		}
	}
}

func (s *gridSpace) targetNearestIn(area image.Rectangle, goal Point, best float64) float64 {
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			p := Pt(x, y)
			if d := squaredDistance(p, goal); d <= best && s.connected(p) && s.grid.Cost(p) < infinity {
				if d < best {
					best, s.targets = d, s.targets[:0]
				}
				s.targets = append(s.targets, p)
			}
		}
	}
	return best
}

func (s *gridSpace) remoteness(id int32) float64 {
	if s.request.IsGoal != nil {
		return s.estimate(id)
	}
	p, least := s.t.point(id), infinity
	for _, goal := range s.request.Goals {
		least = min(least, squaredDistance(p, goal))
	}
	return least
}

func squaredDistance(a, b Point) float64 {
	dx, dy := int64(a.X-b.X), int64(a.Y-b.Y)
	return float64(dx*dx + dy*dy)
}
