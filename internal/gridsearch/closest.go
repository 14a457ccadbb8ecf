package gridsearch

import (
	"cmp"
	"image"
	"math"
	"slices"

	"github.com/astar/astar/internal/estimate"
	"github.com/astar/astar/internal/geom"
	"github.com/astar/astar/internal/graph"
	"github.com/astar/astar/internal/grid"
	"github.com/astar/astar/internal/num"
	"github.com/astar/astar/internal/task"
	"github.com/astar/astar/internal/threshold"
)

// This file serves Closest on a grid: it measures how far a cell is from the goals,
// and finds the cells that stand in for goals that cannot be reached.

// SetTargets gives Closest the goals as they were asked for, but for those that cost +Inf.
func (s *Space) SetTargets(goals []image.Point) { s.targets = goals }

// measureToGoals prepares remoteness.
func (s *Space) measureToGoals() {
	s.closeness.Reset(geom.Spatial, 1)
	for _, p := range s.targets {
		s.closeness.Add(estimate.Target{Position: s.t.Moves.PositionOf(s.t.PullIn(p))})
	}
}

func (s *Space) HasRemoteness() bool { return true }

func (s *Space) Remoteness(id int32) float64 {
	if s.request.TestsGoals {
		return s.request.Caller.Ask(id)
	}
	return s.distanceToGoals(id, num.Inf)
}

// distanceToGoals returns bound if that is less.
func (s *Space) distanceToGoals(id int32, bound float64) float64 {
	return s.closeness.Nearest(s.t.Moves.PositionOf(s.t.Point(id)), bound)
}

// A standInSearch finds the cells nearest to the goals among those that might be
// reached. It looks outward from the goals and floods from the starts in turn, and
// so costs the less of the two.
type standInSearch struct {
	begun    bool
	rings    grid.RingScan
	flood    graph.BreadthFirst
	measured int               // cells of the flood, once that is whole
	nearest  grid.NearestCells // among those
}

// floodCost is the work of flooding a cell, in cells of a ring.
const floodCost = 8

// findStandIns aims the search at stand-ins, so that it need not cover the map to
// prove which cell is closest. It may be stopped and called again.
func (s *Space) findStandIns(c task.Checkpoint) error {
	f := &s.standInSearch
	if !f.begun {
		s.beginStandIns()
	}
	cells, done := s.seekStandIns()
	for !done {
		if err := cmp.Or(s.fault(), c.Pass()); err != nil {
			return err
		}
		cells, done = s.seekStandIns()
	}
	slices.Sort(cells)
	for _, id := range slices.Compact(cells) {
		s.request.Goals = append(s.request.Goals, graph.End{ID: id})
	}
	f.begun = false
	s.standIns = true
	return s.fault()
}

func (s *Space) beginStandIns() {
	f := &s.standInSearch
	f.begun = true
	f.rings = grid.RingScan{NearestCells: grid.NearestCells{Best: num.Inf}}
	for _, goal := range s.targets {
		f.rings.Centres = append(f.rings.Centres, s.t.PullIn(goal))
	}
	f.flood.Reset()
	for _, start := range s.request.Starts {
		f.flood.Add(start.ID)
	}
	f.measured = 0
	f.nearest = grid.NearestCells{Best: num.Inf}
}

// seekStandIns does one chunk of the work.
func (s *Space) seekStandIns() (cells []int32, done bool) {
	f := &s.standInSearch
	if f.flood.Done() {
		stop := min(f.measured+threshold.Chunk/floodCost, len(f.flood.Members))
		for _, id := range f.flood.Members[f.measured:stop] {
			if !s.cutOff.Has(id) {
				f.nearest.Add(id, s.distanceToGoals(id, math.Nextafter(f.nearest.Best, num.Inf)))
			}
		}
		f.measured = stop
		return f.nearest.Found, stop == len(f.flood.Members)
	}
	mayBeReached := func(id int32) bool { return s.inReach(graph.End{ID: id}) && !s.cutOff.Has(id) && s.canEnter(id) }
	for stop := f.rings.Work + threshold.Chunk; f.rings.Work < stop && !f.flood.Done(); {
		if !f.rings.Widen(s.t, mayBeReached) {
			return f.rings.Found, true
		}
		for f.flood.Visited*floodCost < f.rings.Work && !f.flood.Done() {
			id, _ := f.flood.Next()
			for _, a := range s.stepsAt(id) {
				f.flood.Add(a.To)
			}
		}
	}
	return nil, false
}
