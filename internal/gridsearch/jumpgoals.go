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
	low, high place
	taken     [3]graph.IDSet // from low
}

func (g *goalLines) reset(t *grid.Terrain, l *lattice, goals []graph.End) {
	g.low = place{math.MaxInt32, math.MaxInt32, math.MaxInt32}
	g.high = place{math.MinInt32, math.MinInt32, math.MinInt32}
	var at place
	for _, goal := range goals {
		l.locate(t.Point(goal.ID), &at)
		for axis, x := range &at {
			g.low[axis] = min(g.low[axis], x)
			g.high[axis] = max(g.high[axis], x)
		}
	}
	for axis := range g.taken {
		g.taken[axis].Reset()
	}
	for _, goal := range goals {
		l.locate(t.Point(goal.ID), &at)
		for axis, x := range &at {
			g.taken[axis].Add(int32(x - g.low[axis]))
		}
	}
}

func (g *goalLines) has(axis, x int) bool { return g.taken[axis].Has(int32(x - g.low[axis])) }

// stepsInto returns the range of steps, of 1 or -1 each, that bring a coordinate among the goals'.
func (g *goalLines) stepsInto(axis, x, step int) (first, last int) {
	if step > 0 {
		return g.low[axis] - x, g.high[axis] - x
	}
	return x - g.high[axis], x - g.low[axis]
}

// branchToGoals reaches a goal at step k of a sweep, or on one of its branches.
func (e *jumpEngine) branchToGoals(tree *search.Tree, sweep heading, k int, branch heading, cost float64) {
	t := e.space.t
	l := e.table.lattice
	keeps := l.keeps[branch&3]
	if !e.goals.has(keeps, e.at[keeps]+k*l.motion[sweep][keeps]) {
		return
	}
	id := l.advance(e.from, e.shift, sweep, k)
	swept, walked := float64(float64(k)*t.StepCost(sweep, cost)), k*int(t.WholeLengths[sweep])
	if tree.Goals.Has(id) {
		e.reach(tree, id, sweep, swept, walked)
	}
	along := l.along[branch&3]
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
	l := e.table.lattice
	along := l.along[run&3]
	first, last := e.goals.stepsInto(along, start.along, l.motion[run][along])
	length := e.table.cells[start.id][run&3].steps()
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
