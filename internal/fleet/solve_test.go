package fleet

import (
	"slices"
	"testing"

	"github.com/astar/astar/internal/graph"
)

// The searches of its groups share the whole search's cells, and may read more of the map in the middle of a tick.
func TestLookingForADeadlockLeavesNoUnitOnTheMap(t *testing.T) {
	endlessLine := func(dst []graph.Arc, id int32, _ bool) ([]graph.Arc, error) {
		return append(dst, graph.Arc{To: max(id-1, 0), Cost: 1}, graph.Arc{To: id + 1, Cost: 1}), nil
	}
	for work := 1; work < 1<<14; work *= 2 {
		m := newRoadmap(t.Context(), endlessLine, nil)
		var units []*unit
		for i := range int32(3) {
			units = append(units, newUnit(m, m.number(100+i), m.number(102-i)))
		}
		s := newJointSearch(m, units, len(units))
		s.makeRoom()
		s.cells = slices.Clip(s.cells)
		s.findDeadlock(work)
		for node, cell := range s.cells {
			if cell != (occupancy{graph.None, graph.None}) {
				t.Fatalf("after work of %d, node %d still holds %v", work, node, cell)
			}
		}
	}
}
