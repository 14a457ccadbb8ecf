package gridsearch

import (
	"math"

	"github.com/astar/astar/internal/graph"
	"github.com/astar/astar/internal/grid"
	"github.com/astar/astar/internal/search"
	"github.com/astar/astar/internal/threshold"
)

// This file stops sweeps and runs at the goals, of which the jump table knows nothing.

// goalLines says, for each axis, which coordinates some goal has.
type goalLines struct {
	ends  [axes + 1][2]int      // the least and the greatest
	taken [axes + 1]graph.IDSet // from the least
}

func (g *goalLines) reset(t *grid.Terrain, l *lattice, goals []graph.End) {
	for axis := range axes {
		g.ends[axis] = [2]int{math.MaxInt32, math.MinInt32}
		g.taken[axis].Reset()
	}
	var at place
	for _, goal := range goals {
		l.locate(t.Point(goal.ID), &at)
		for axis, x := range at[:axes] {
			g.ends[axis][0] = min(g.ends[axis][0], x)
			g.ends[axis][1] = max(g.ends[axis][1], x)
		}
	}
	for _, goal := range goals {
		l.locate(t.Point(goal.ID), &at)
		for axis, x := range at[:axes] {
			g.taken[axis].Add(int32(x - g.ends[axis][0]))
		}
	}
}

func (g *goalLines) has(axis, x int) bool {
	ends := &g.ends[axis&3]
	return uint(x-ends[0]) <= uint(ends[1]-ends[0]) && g.taken[axis&3].Has(int32(x-ends[0]))
}

// stepsInto returns the range of steps that bring a coordinate among the goals'.
func (g *goalLines) stepsInto(b bearing, x int) (first, last int) {
	ends := &g.ends[b.axis&3]
	return (ends[b.down&1] - x) * int(b.sign), (ends[^b.down&1] - x) * int(b.sign)
}

// branchToGoals reaches a goal at step k of a sweep, or on one of its branches.
func (e *jumpEngine) branchToGoals(tree *search.Tree, sweep heading, k int, branch heading, cost float64) {
	t := e.space.t
	l := e.lattice
	keeps := l.keeps[branch&3]
	if !e.goals.has(keeps, e.at[keeps]+k*l.motion[sweep][keeps]) {
		return
	}
	id := l.advance(e.from, e.shift, sweep, k)
	swept, walked := float64(float64(k)*t.StepCost(sweep, cost)), k*int(t.WholeLengths[sweep])
	if tree.Goals.Has(id) {
		e.reach(tree, id, sweep, swept, walked)
	}
	along := l.along[branch&3].axis
	start := runStart{id, l.shiftAfter(e.shift, sweep, k), e.at[along] + k*l.motion[sweep][along]}
	e.runToGoals(tree, start, branch, swept, walked, cost)
}

// A runStart is the cell that a run leaves.
type runStart struct {
	id    int32
	shift int
	along int // its coordinate on the axis that the run moves along
}

// runToGoals reaches the first goal, if any, on a run.
func (e *jumpEngine) runToGoals(tree *search.Tree, start runStart, run heading, swept float64, walked int, cost float64) {
	l := e.lattice
	first, last := e.goals.stepsInto(l.along[run&3], start.along)
	length := e.jumps[start.id][run&3].steps()
	if length == threshold.LongestJump {
		length = e.table.runLength(start.id, start.shift, run, last)
	}
	for n := max(first, 1); n <= min(last, length); n++ {
		if id := l.advance(start.id, start.shift, run, n); tree.Goals.Has(id) {
			e.reach(tree, id, run, swept+float64(float64(n)*cost), walked+n*grid.StraightLength)
			return
		}
	}
}
