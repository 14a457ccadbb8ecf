package fleet

import (
	"slices"

	"github.com/astar/astar/internal/pebble"
)

// This file solves a rescue as pebble motion. That takes many more ticks than LaCAM's
// solution would, but little work where units must change their order in corridors.

// solveBySwaps is for a roadmap that is finite. It returns each unit's node at each
// tick, or nil, and the work that it did.
func (s *jointSearch) solveBySwaps(most int) (routes [][]int32, spent int) {
	m := s.roadmap
	var starts []int32
	for _, u := range s.units {
		starts = append(starts, u.start)
	}
	slides, solved := pebble.Solve(m.twoWayNeighbours(), starts, s.goals[:s.needed], func(work int) bool {
		spent += work
		return spent < most && m.poll()
	})
	if !solved || m.err != nil {
		return nil, spent
	}
	return m.schedule(starts, slides), spent
}

// twoWayNeighbours reads the whole roadmap, and leaves out the steps that cannot be taken back.
func (m *roadmap) twoWayNeighbours() (neighbours [][]int32) {
	for node := int32(0); int(node) < m.size(); node++ {
		var ways []int32
		for _, e := range m.exitsOf(node) {
			if m.exitTo(e.to, node) != nil {
				ways = append(ways, e.to)
			}
		}
		neighbours = append(neighbours, ways)
	}
	return neighbours
}

// schedule turns moves that go one at a time into routes, with each move in the first tick that it can be.
// It returns nil if a rotation would cross itself.
func (m *roadmap) schedule(starts []int32, slides []pebble.Slide) [][]int32 {
	routes := make([][]int32, len(starts))
	unitOn := make([]int, m.size())
	for i, node := range starts {
		routes[i] = []int32{node}
		unitOn[node] = i
	}
	leftAt := make([]int, m.size()) // by node: the tick of the last slide from it
	takenAt := map[diagonal]int{}
	for move := range pebble.Moves(slides) {
		tick := 0
		var movers []int
		for _, s := range move {
			movers = append(movers, unitOn[s.From])
			tick = max(tick, len(routes[unitOn[s.From]]), leftAt[s.To], m.lastCrossing(s, takenAt)+1)
		}
		for k, s := range move {
			if m.lastCrossing(s, takenAt) == tick {
				return nil
			}
			i := movers[k]
			waits := slices.Repeat([]int32{s.From}, tick-len(routes[i]))
			routes[i] = append(append(routes[i], waits...), s.To)
			unitOn[s.To] = i
			leftAt[s.From] = tick
			takenAt[diagonal{s.From, s.To}] = tick
		}
	}
	return routes
}

// lastCrossing returns the last tick in which the diagonal across a slide was taken, or 0.
func (m *roadmap) lastCrossing(s pebble.Slide, takenAt map[diagonal]int) int {
	crossed := m.exitTo(s.From, s.To).crosses
	return max(takenAt[crossed], takenAt[diagonal{crossed.b, crossed.a}])
}
