package fleet

import (
	"testing"

	"github.com/astar/astar/internal/format"
	"github.com/astar/astar/internal/grid"
	"github.com/astar/astar/internal/gridsearch"
	"github.com/astar/astar/internal/search/searchtest"
)

func TestEvenDistancesComeFromABreadthFirstSearch(t *testing.T) {
	for _, moves := range []grid.Moves{grid.Four, grid.Eight | grid.UnitDiagonals} {
		g, start, goal, _ := format.ParseGrid("S...#...\n.##.#.#.\n....#.#.\n.#....#G", moves)
		s := searchtest.New()
		space := gridsearch.NewSpace()
		if err := space.Bind(&s.Request, g); err != nil {
			t.Fatal(err)
		}
		s.Bind(space, g.EditLog())
		job := Job{search: s, Starts: []int32{g.Terrain().ID(start)}, Goals: []int32{g.Terrain().ID(goal)}}
		if err := job.begin(t.Context()); err != nil {
			t.Fatal(err)
		}
		m, slow := job.roadmap, job.units[0]
		slow.distance(slow.start)
		fast := newUnit(m, slow.start, slow.goal)
		m.measureAll([]*unit{fast})
		if !fast.knows(fast.start) || len(m.workers[0].queue) == 0 {
			t.Errorf("%v: the second unit was not measured on the flat table", moves)
		}
		for node := range int32(m.size()) {
			if fast.distance(node) != slow.distance(node) {
				t.Errorf("%v: node %d is %v away, not %v", moves, node, fast.distance(node).value(), slow.distance(node).value())
			}
		}
	}
}
