package estimate

import (
	"math"

	"github.com/astar/astar/internal/geom"
	"github.com/astar/astar/internal/graph"
	"github.com/astar/astar/internal/num"
)

// LandmarkAim bounds the cost to the nearest of a search's goals.
type LandmarkAim struct {
	table    *LandmarkTable
	keepOpen bool // a node that cannot reach a goal is still of interest

	// With one goal that has no cost of its own, as is usual: its number. Else none.
	only int32

	// Otherwise the goals are grouped as for a metric, so that a bound takes bounded work.
	beyond  []float64     // by group: the least of their own costs
	ranges  []columnRange // by group and column
	grouper GoalBoxes
}

// A columnRange is the least and greatest entry that some goals have in a column.
type columnRange struct{ low, high int64 }

func (a *LandmarkAim) Aim(t *LandmarkTable, start int32, goals []graph.End, keepOpen bool) {
	a.table = t
	a.keepOpen = keepOpen
	a.only = graph.None
	a.beyond = a.beyond[:0]
	a.ranges = a.ranges[:0]
	if len(goals) == 1 && goals[0].Cost == 0 && t.narrow != nil && t.Knows(goals[0].ID) {
		a.only = goals[0].ID
		return
	}
	a.grouper.Reset(geom.Chebyshev, t.Unit)
	for _, goal := range goals {
		if !t.Knows(goal.ID) { // so nothing is known of the way to it
			a.table = &noLandmarks
			return
		}
		a.grouper.Add(Target{t.positionOf(goal.ID), goal.Cost, goal.ID})
	}
	a.grouper.Group(t.positionOf(start))
	for i, group := range a.grouper.groups {
		a.addGroup(group, a.grouper.All[i].Beyond)
	}
}

// Release lets go of the table.
func (a *LandmarkAim) Release() { a.table = nil }

// positionOf takes the distances from three landmarks as a node's coordinates.
func (t *LandmarkTable) positionOf(id int32) geom.Position {
	if !t.Knows(id) {
		return geom.Position{}
	}
	return geom.Position{X: float64(t.entry(id, 0)), Y: float64(t.entry(id, 1%t.Width)), Z: float64(t.entry(id, 2%t.Width))}
}

// noLandmarks knows no node, and so gives a bound of 0 everywhere.
var noLandmarks LandmarkTable

func (a *LandmarkAim) addGroup(goals []Target, beyond float64) {
	t := a.table
	a.beyond = append(a.beyond, beyond)
	first := len(a.ranges)
	for range t.Width {
		a.ranges = append(a.ranges, columnRange{math.MaxInt64, math.MinInt64})
	}
	ranges := a.ranges[first:]
	for _, goal := range goals {
		for column, r := range ranges {
			d := t.entry(goal.id, column)
			ranges[column] = columnRange{min(r.low, d), max(r.high, d)}
		}
	}
}

func (a *LandmarkAim) Bound(id int32) (least float64) {
	switch t := a.table; {
	case !t.Knows(id):
		return 0
	case a.only != graph.None:
		least = t.costOf(widestGaps(t.narrow, t.Width, id, a.only))
	case t.wide != nil:
		least = boundToGroups(a, t.wide[int(id)*t.Width:][:t.Width])
	default:
		least = boundToGroups(a, t.narrow[int(id)*t.Width:][:t.Width])
	}
	if a.keepOpen && least == num.Inf {
		return 0
	}
	return least
}

func boundToGroups[T int32 | int64](a *LandmarkAim, row []T) float64 {
	least := num.Inf
	for group, beyond := range a.beyond {
		var ahead, behind int64
		for column, r := range a.ranges[group*len(row):][:len(row)] {
			ahead = max(ahead, r.low-int64(row[column]))
			behind = max(behind, int64(row[column])-r.high)
		}
		if h := a.table.costOf(ahead, behind) + beyond; h < least {
			least = h
		}
	}
	return least
}
