package astar

import (
	"context"

	"github.com/astar/astar/internal/num"
	"github.com/astar/astar/internal/task"
)

// landmarkTable holds a row of distances for each node, in whole units. They
// are exact on the graph whose edges are rounded down to whole units, so no
// rounding can make a difference of two overestimate.
type landmarkTable struct {
	// A row has the distance from each landmark and then, unless twoWay, the
	// negated distance to each. Only one of these is used: wide, if the costs
	// need the room.
	narrow []int32
	wide   []int64

	width  int     // entries in a row
	nodes  int     // rows
	twoWay bool    // each distance is the same in both directions
	unit   float64 // the cost of one unit
}

// Distances are capped at these. A node out of reach holds more than twice the
// cap, so a difference above the cap proves that there is no path.
const farthestNarrow, farthestWide = 1<<30 - 1, 1<<52 - 1

func (t *landmarkTable) farthest() float64 {
	if t.wide != nil {
		return farthestWide
	}
	return farthestNarrow
}

// set stores a distance in units: from a landmark or, if backward, to it.
func (t *landmarkTable) set(id, column int, distance float64, backward bool) {
	units := 2*int64(t.farthest()) + 1
	if distance < num.Inf {
		units = int64(min(distance, t.farthest()))
	}
	if backward {
		units = -units
	}
	if at := id*t.width + column; t.wide != nil {
		t.wide[at] = units
	} else {
		t.narrow[at] = int32(units)
	}
}

func (t *landmarkTable) entry(id int32, column int) int64 {
	at := int(id)*t.width + column
	if t.wide != nil {
		return t.wide[at]
	}
	return int64(t.narrow[at])
}

// knows is false for none, and for a node newer than the table.
func (t *landmarkTable) knows(id int32) bool { return uint(id) < uint(t.nodes) }

// bound returns a lower bound on the cost between two nodes.
func (t *landmarkTable) bound(from, goal int32) float64 {
	switch {
	case !t.knows(from) || !t.knows(goal):
		return 0
	case t.wide != nil:
		return t.costOf(widestGaps(t.wide, t.width, from, goal))
	}
	return t.costOf(widestGaps(t.narrow, t.width, from, goal))
}

// widestGaps returns the most by which an entry of goal's row is above that of
// from's, and the most by which one is below. Neither is less than 0.
func widestGaps[T int32 | int64](rows []T, width int, from, goal int32) (ahead, behind int64) {
	here := rows[int(from)*width:][:width]
	there := rows[int(goal)*width:][:len(here)]
	var most, least T
	i := 0
	for ; i+4 <= len(here); i += 4 { // unrolled for speed
		p, q := (*[4]T)(here[i:i+4]), (*[4]T)(there[i:i+4])
		a, b := q[0]-p[0], q[1]-p[1]
		c, d := q[2]-p[2], q[3]-p[3]
		most = max(most, max(a, b), max(c, d))
		least = min(least, min(a, b), min(c, d))
	}
	for ; i < len(here); i++ {
		gap := there[i] - here[i]
		most = max(most, gap)
		least = min(least, gap)
	}
	return int64(most), -int64(least)
}

// costOf turns the result of widestGaps into a lower bound on the cost.
func (t *landmarkTable) costOf(ahead, behind int64) float64 {
	if t.twoWay {
		ahead = max(ahead, behind)
	}
	if float64(ahead) > t.farthest() {
		return num.Inf
	}
	return float64(ahead) * t.unit
}

func (t *landmarkTable) allocate(ctx context.Context, wide bool) error {
	size := t.width * t.nodes
	var rows landmarkTable
	err := new(task.BackgroundAllocation).Await(task.Checkpoint{Ctx: ctx}, t.nodes, func() {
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
