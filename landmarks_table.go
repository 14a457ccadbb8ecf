package astar

import "math"

// landmarkTable holds a row of distances for each node, in whole units. They
// are exact on the graph whose edges are rounded down to whole units, so no
// rounding can make a difference of two overestimate.
type landmarkTable struct {
	// A row has the distance from each landmark and then, unless twoWay, the
	// negated distance to each. The rows are wide only if costs need the room.
	narrow []int32
	wide   []int64
	width  int
	nodes  int
	twoWay bool
	unit   float64
}

// Distances stop growing at these, and a node out of reach holds more than
// twice as much, so a greater difference proves that there is no path.
const farthestNarrow, farthestWide = 1<<30 - 1, 1<<52 - 1

func (t *landmarkTable) farthest() float64 {
	if t.wide != nil {
		return farthestWide
	}
	return farthestNarrow
}

func (t *landmarkTable) set(id, column int, distance float64, backward bool) {
	units := 2*int64(t.farthest()) + 1
	if distance < infinity {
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
	if at := int(id)*t.width + column; t.wide != nil {
		return t.wide[at]
	} else {
		return int64(t.narrow[at])
	}
}

// knows is false for none, and for a node newer than the table.
func (t *landmarkTable) knows(id int32) bool { return uint(id) < uint(t.nodes) }

func (t *landmarkTable) bound(from, goal int32) float64 {
	switch {
	case !t.knows(from) || !t.knows(goal):
		return 0
	case t.wide != nil:
		return t.costOf(widestGaps(t.wide, t.width, from, goal))
	}
	return t.costOf(widestGaps(t.narrow, t.width, from, goal))
}

func widestGaps[T int32 | int64](rows []T, width int, from, goal int32) (ahead, behind int64) {
	here := rows[int(from)*width:][:width]
	there := rows[int(goal)*width:][:len(here)]
	var most, least T
	i := 0
	for ; i+4 <= len(here); i += 4 {
		p, q := (*[4]T)(here[i:i+4]), (*[4]T)(there[i:i+4])
		a, b, c, d := q[0]-p[0], q[1]-p[1], q[2]-p[2], q[3]-p[3]
		most, least = max(most, max(a, b), max(c, d)), min(least, min(a, b), min(c, d))
	}
	for ; i < len(here); i++ {
		most, least = max(most, there[i]-here[i]), min(least, there[i]-here[i])
	}
	return int64(most), -int64(least)
}

func (t *landmarkTable) costOf(ahead, behind int64) float64 {
	if t.twoWay {
		ahead = max(ahead, behind)
	}
	if float64(ahead) > t.farthest() {
		return infinity
	}
	return float64(ahead) * t.unit
}

// landmarkAim bounds the cost to the nearest of a search's goals.
type landmarkAim struct {
	table     *landmarkTable
	goals     []end
	low, high []int64 // with many goals: the range of each column among them
	beyond    float64 // and the least of their own costs
	keepOpen  bool    // a node that cannot reach a goal is still of interest
}

func (a *landmarkAim) aim(t *landmarkTable, goals []end, keepOpen bool) {
	*a = landmarkAim{t, goals, a.low[:0], a.high[:0], infinity, keepOpen}
	if len(goals) <= mostGoalBoxes {
		return
	}
	for range t.width {
		a.low, a.high = append(a.low, math.MaxInt64/2), append(a.high, math.MinInt64/2)
	}
	for _, goal := range goals {
		if a.beyond = min(a.beyond, goal.cost); !t.knows(goal.id) {
			a.goals, a.low = []end{{id: none}}, a.low[:0]
			return
		}
		for column := range a.low {
			d := t.entry(goal.id, column)
			a.low[column], a.high[column] = min(a.low[column], d), max(a.high[column], d)
		}
	}
}

func (a *landmarkAim) bound(id int32) float64 {
	least := infinity
	if t := a.table; len(a.goals) == 1 && t.narrow != nil && t.knows(id) && t.knows(a.goals[0].id) {
		least = t.costOf(widestGaps(t.narrow, t.width, id, a.goals[0].id)) + a.goals[0].cost
	} else if len(a.low) == 0 {
		for _, goal := range a.goals {
			if h := a.table.bound(id, goal.id) + goal.cost; h < least {
				least = h
			}
		}
	} else if least = 0; a.table.knows(id) {
		var ahead, behind int64
		for column := range a.low {
			d := a.table.entry(id, column)
			ahead, behind = max(ahead, a.low[column]-d), max(behind, d-a.high[column])
		}
		least = a.table.costOf(ahead, behind) + a.beyond
	}
	if a.keepOpen && least == infinity {
		return 0
	}
	return least
}
