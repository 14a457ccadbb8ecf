package search

import (
	"cmp"
	"context"
	"math"

	"github.com/astar/astar/internal/num"
	"github.com/astar/astar/internal/threshold"
)

// A Descent foretells the first expansions of the loop. While some edge keeps f as it is
// and lowers h, the loop takes the best such edge next, and never comes back to the rest.
// Where nothing is in the way, that leads all the way to the goal, with no need of a tree.
type Descent struct {
	Cost  float64 // of the steps so far, as a plain sum
	Steps int

	// What the edges of the node that it stands on have shown.
	Best  int  // the index of the one to take, or -1
	Tied  bool // an earlier one is as good
	Stuck bool // one lowers f, or is invalid

	here     num.Label
	f        int64  // in ordered bits
	tie      uint32 // of the best edge, or else of the node
	maxSteps int
	maxEdges int
}

// MayDescend reports whether the loop would run in plain order of f, from one start to one goal.
func (s *Search) MayDescend() bool {
	return s.IsFirstTry() && s.Weight == 1 && s.StartCount == 1 && s.GoalCount == 1 && s.Hopeless == nil &&
		s.Starts[0].Cost == 0 && s.Goals[0].Cost == 0
}

// BeginDescent stands on the start. It reports false if the loop must see to this query.
func (s *Search) BeginDescent(ctx context.Context, d *Descent) bool {
	if s.survey(ctx) != nil {
		return false
	}
	h := s.Space.Estimate(s.Starts[0].ID).Cost
	*d = Descent{
		Best:     -1,
		f:        num.OrderedBits(h),
		tie:      tieOf(h),
		maxSteps: cmp.Or(s.MaxExpanded, math.MaxInt),
		maxEdges: min(cmp.Or(s.MaxNodes, math.MaxInt), threshold.LongestDescent),
	}
	return s.Invalid == nil && h < num.Coarse && num.ClearlyAbove(h) < s.Bound
}

// IsWithinLimits reports whether the loop would take one more step, after it has seen so many edges.
func (d *Descent) IsWithinLimits(edges int) bool { return d.Steps < d.maxSteps && edges < d.maxEdges }

// Raises reports whether an edge raises f, as most do, and the estimate at its end is valid.
func (d *Descent) Raises(cost, h float64) bool {
	return d.riseBy(cost, h) > num.Noise && h >= 0
}

func (d *Descent) riseBy(cost, h float64) int64 {
	return num.OrderedBits(d.here.G+(cost+d.here.Carry)+h) - d.f
}

// Consider takes note of any other edge. Of those with the least h, the loop takes the last.
func (d *Descent) Consider(edge int, cost, h float64) {
	switch tie := tieOf(h); {
	case d.riseBy(cost, h) < -num.Noise || !(h >= 0):
		d.Stuck = true
	case tie < d.tie || tie == d.tie && d.Best >= 0:
		d.Best = edge
		d.Tied = tie == d.tie
		d.tie = tie
	}
}

// Take follows the best edge.
func (d *Descent) Take(cost float64) {
	d.here = d.here.Plus(cost)
	d.here.Carry = unpackCarry(packCarry(d.here.Carry))
	d.Cost += cost
	d.Steps++
	d.Best = -1
}
