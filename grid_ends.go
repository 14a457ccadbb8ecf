package astar

import (
	"cmp"
	"fmt"
	"slices"
)

// locate lets a goal lie off the grid under Closest, and numbers it none.
func (s *gridSpace) locate(p Point, role string) (int32, error) {
	if p.In(s.t.bounds()) {
		return s.t.id(p), nil
	} else if role == "goal" && s.request.Closest {
		return none, nil
	}
	return none, s.grid.checkBounds(p, role)
}

// screen refuses a start on a wall, and drops the goals on walls.
func (s *gridSpace) screen(e *ends) (err error) {
	r := s.request
	s.ends = e
	var wall error
	closed := func(role string) func(end) bool {
		return func(cell end) bool {
			if cell.id == none || err != nil {
				return true
			}
			var cost float64
			if cost, err = s.cost(cell.id); cost == infinity && wall == nil {
				wall = fmt.Errorf("%w: %s %v is not open", ErrBlocked, role, s.t.point(cell.id))
			}
			return cost == infinity
		}
	}
	e.starts = slices.DeleteFunc(e.starts, closed(r.startRole()))
	if err != nil || wall != nil && (!r.backward || len(e.starts) == 0) {
		return cmp.Or(err, wall)
	}
	wall = nil
	e.goals = slices.DeleteFunc(e.goals, closed("goal"))
	if len(e.goals) == 0 && len(r.Goals) > 0 && e.hopeless == nil {
		if e.hopeless = wall; wall == nil {
			off := r.Goals[slices.IndexFunc(r.Goals, func(p Point) bool { return !p.In(s.t.bounds()) })]
			e.hopeless = fmt.Errorf("%w; %w", s.grid.checkBounds(off, "goal"), ErrBlocked)
		}
	}
	if r.Closest {
		s.measureToGoals()
	}
	return err
}

// A grid of fewer cells than this has its regions worked out without a second thought.
const smallGrid = 1 << 14

// weighGoals uses the regions to see whether any goal is in reach, but works them
// out only if it must. If they are not known, it returns how long to search before
// asking again. The goals that a search sees, and so its path, never depend on
// whether the regions happened to be known.
func (s *gridSpace) weighGoals(p checkpoint, e *ends, must bool) (checkAt int, err error) {
	t, closest := s.t, s.request.Closest
	if len(s.request.Goals) == 0 || len(e.starts) == 0 || s.standIns || e.hopeless != nil && !closest {
		return 0, nil
	}
	small := len(t.costs) < smallGrid
	if must || small || e.hopeless != nil || s.request.Trace != nil {
		if err := t.needRegions(p); err != nil {
			return 0, err
		}
	}
	if !t.regions.ready.Load() {
		return len(t.costs) / 16, nil // about as much work as the regions are
	}
	s.listStartRegions()
	inReach := func(goal end) bool { return s.connected(goal.id) }
	if (!small || len(e.goals) == 1) && slices.ContainsFunc(e.goals, inReach) {
		return 0, nil
	}
	s.regions = t.appendReachable(s.regions, false)
	if small || !slices.ContainsFunc(e.goals, inReach) {
		e.goals = slices.DeleteFunc(e.goals, func(goal end) bool { return !inReach(goal) })
	}
	if len(e.goals) > 0 {
		return 0, nil
	}
	e.hopeless = cmp.Or(e.hopeless, ErrNoPath)
	if closest {
		return 0, s.findStandIns(p, e)
	}
	return 0, nil
}

func (s *gridSpace) listStartRegions() {
	s.regions = s.regions[:0]
	for _, start := range s.ends.starts {
		s.regions = append(s.regions, s.t.regions.of(start.id))
	}
	slices.Sort(s.regions)
}

func (s *gridSpace) dropCutOff(p checkpoint, nodes []end) ([]end, error) {
	if err := s.t.needRegions(p); err != nil {
		return nil, err
	}
	s.listStartRegions()
	s.regions = s.t.appendReachable(s.regions, s.request.backward)
	return slices.DeleteFunc(nodes, func(node end) bool { return !s.connected(node.id) || !s.canEnter(node.id) }), nil
}

// connected reports whether a cell is in a region that a start can reach. Rules
// and ledges may still bar the way.
func (s *gridSpace) connected(id int32) bool {
	_, found := slices.BinarySearch(s.regions, s.t.regions.of(id))
	return found
}
