package estimate

import (
	"context"

	"github.com/astar/astar/internal/num"
	"github.com/astar/astar/internal/task"
)

// LandmarkTable holds a row of distances for each node, in whole units. They
// are exact on the graph whose edges are rounded down to whole units, so no
// rounding can make a difference of two overestimate.
type LandmarkTable struct {
	// A row has the distance from each landmark and then, unless TwoWay, the
	// negated distance to each. Only one of these is used: wide, if the costs
	// need the room.
	narrow []int32
	wide   []int64

	Width  int     // entries in a row
	Nodes  int     // rows
	TwoWay bool    // each distance is the same in both directions
	Unit   float64 // the cost of one unit
}

// Distances are capped at these. A node out of reach holds more than twice the
// cap, so a difference above the cap proves that there is no path.
const FarthestNarrow, FarthestWide = 1<<30 - 1, 1<<52 - 1

func (t *LandmarkTable) Farthest() float64 {
	if t.wide != nil {
		return FarthestWide
	}
	return FarthestNarrow
}

// Set stores a distance in units: from a landmark or, if backward, to it.
func (t *LandmarkTable) Set(id, column int, distance float64, backward bool) {
	units := 2*int64(t.Farthest()) + 1
	if distance < num.Inf {
		units = int64(min(distance, t.Farthest()))
	}
	if backward {
		units = -units
	}
	if at := id*t.Width + column; t.wide != nil {
		t.wide[at] = units
	} else {
		t.narrow[at] = int32(units)
	}
}

func (t *LandmarkTable) entry(id int32, column int) int64 {
	at := int(id)*t.Width + column
	if t.wide != nil {
		return t.wide[at]
	}
	return int64(t.narrow[at])
}

// Knows is false for none, and for a node newer than the table.
func (t *LandmarkTable) Knows(id int32) bool { return uint(id) < uint(t.Nodes) }

// Bound returns a lower bound on the cost between two nodes.
func (t *LandmarkTable) Bound(from, goal int32) float64 {
	switch {
	case !t.Knows(from) || !t.Knows(goal):
		return 0
	case t.wide != nil:
		return t.costOf(widestGaps(t.wide, t.Width, from, goal))
	}
	return t.costOf(widestGaps(t.narrow, t.Width, from, goal))
}

// widestGaps returns the most by which an entry of goal's row is above that of
// from's, and the most by which one is below. Neither is less than 0.
func widestGaps[T int32 | int64](rows []T, width int, from, goal int32) (ahead, behind int64) {
	here := rows[int(from)*width:][:width]
	there := rows[int(goal)*width:][:len(here)]
	var most, least T
	for i := range here {
		gap := there[i] - here[i]
		most = max(most, gap)
		least = min(least, gap)
	}
	return int64(most), -int64(least)
}

// costOf turns the result of widestGaps into a lower bound on the cost.
func (t *LandmarkTable) costOf(ahead, behind int64) float64 {
	if t.TwoWay {
		ahead = max(ahead, behind)
	}
	if float64(ahead) > t.Farthest() {
		return num.Inf
	}
	return float64(ahead) * t.Unit
}

func (t *LandmarkTable) Allocate(ctx context.Context, wide bool) error {
	size := t.Width * t.Nodes
	var rows LandmarkTable
	err := new(task.BackgroundAllocation).Await(task.Checkpoint{Ctx: ctx}, t.Nodes, func() {
		if wide {
			rows.wide = make([]int64, size)
		} else {
			rows.narrow = make([]int32, size)
		}
	})
	if err == nil {
		t.narrow, t.wide = rows.narrow, rows.wide
	}
	return err
}
