package fleet

import (
	"math"
	"slices"

	"github.com/astar/astar/internal/container"
	"github.com/astar/astar/internal/graph"
	"github.com/astar/astar/internal/heap"
	"github.com/astar/astar/internal/num"
)

// This file plans one unit of a fleet around the routes of others.

// A timetable says which unit is on each node at each tick.
type timetable struct {
	roadmap *roadmap
	routes  [][]int32 // by unit; nil while it is taken out
	visits  [][]visit // by node, in order of time
}

// A visit is a unit's stay on a node, from its first tick there to its last.
type visit struct{ first, last, unit int32 }

const forever = math.MaxInt32 - 1

func (t *timetable) visitsTo(node int32) []visit {
	if int(node) >= len(t.visits) {
		return nil
	}
	return t.visits[node]
}

// visitsBefore counts those that are over before a tick.
func visitsBefore(visits []visit, tick int32) int {
	low, high := 0, len(visits)
	for low < high {
		if middle := int(uint(low+high) >> 1); visits[middle].last < tick {
			low = middle + 1
		} else {
			high = middle
		}
	}
	return low
}

func (t *timetable) occupant(node, tick int32) int32 {
	visits := t.visitsTo(node)
	if k := visitsBefore(visits, tick); k < len(visits) && visits[k].first <= tick {
		return visits[k].unit
	}
	return graph.None
}

// isMoving reports whether a unit leaves one node for another after a tick.
func (t *timetable) isMoving(from, to, tick int32) bool {
	i := t.occupant(from, tick)
	return i != graph.None && int(tick)+1 < len(t.routes[i]) && t.routes[i][tick+1] == to
}

func (t *timetable) add(i int32, route []int32) {
	t.routes[i] = route
	t.visits = append(t.visits, make([][]visit, t.roadmap.size()-len(t.visits))...)
	first := int32(0)
	for tick, node := range route {
		v := visit{first, int32(tick), i}
		if tick == len(route)-1 {
			v.last = forever
		} else if route[tick+1] == node {
			continue
		}
		t.visits[node] = slices.Insert(t.visits[node], visitsBefore(t.visits[node], first), v)
		first = v.last + 1
	}
}

func (t *timetable) remove(i int32) []int32 {
	route := t.routes[i]
	t.routes[i] = nil
	for tick, node := range route {
		if tick == 0 || route[tick-1] != node {
			k := visitsBefore(t.visits[node], int32(tick))
			t.visits[node] = slices.Delete(t.visits[node], k, k+1)
		}
	}
	return route
}

// An intervalSearch plans one unit around a timetable by safe interval path planning
// (Phillips and Likhachev, 2011). That is A* in which a state is a node and a gap
// between its visits, so that a wait of any length is part of one step.
type intervalSearch struct {
	timetable
	states  []intervalState
	stateAt []int32 // by node: its latest state plus one, or 0
	open    heap.Heap[float32]
}

func newIntervalSearch(m *roadmap, units int) intervalSearch {
	return intervalSearch{timetable: timetable{roadmap: m, routes: make([][]int32, units)}}
}

type intervalState struct {
	node, gap int32 // gap counts the visits before it
	arrival   int32
	parent    int32
	sameNode  int32 // an earlier state, or none
	outdone   bool
	g         float64
}

// mostStates bounds the memory of one search to about 200 MB.
const mostStates = 1 << 22

// plan returns a route that weighs at most budget, and its weight, or nil if it finds
// none within so many states.
func (s *intervalSearch) plan(u *unit, budget float64, maxStates int) ([]int32, float64) {
	for _, state := range s.states {
		s.stateAt[state.node] = 0
	}
	s.states = s.states[:0]
	s.open.Restart(false)

	// The unit cannot arrive for good until the last of the others has passed its goal.
	atGoal := s.visitsTo(u.goal)
	freeFrom := int32(0)
	if len(atGoal) > 0 {
		freeFrom = atGoal[len(atGoal)-1].last + 1
	}
	tickWeight := float64(waitWeight(s.roadmap.exitsOf(u.goal)))
	current := float32(0) // the f of the state being expanded
	relax := func(state intervalState) {
		h := u.distance(state.node)
		f := state.g + max(float64(h.value()), float64(float64(freeFrom-state.arrival)*tickWeight))
		if h == unreachable || f > budget || !s.record(state) {
			return
		}
		if math.Abs(f-float64(current)) <= f*weightNoise { // or else rounding would break up ties
			f = float64(current)
		}
		s.open.Offer(heap.Entry[float32]{Priority: float32(f), Tie: uint32(h), Item: int32(len(s.states) - 1)})
	}
	relax(intervalState{node: u.start, parent: graph.None})
	for s.open.Len() > 0 && len(s.states) <= maxStates && s.roadmap.poll() {
		best, f, _ := s.open.Pop()
		current = f
		state := s.states[best]
		switch {
		case state.outdone:
		case state.node == u.goal && int(state.gap) == len(atGoal):
			return s.routeTo(state), state.g
		default:
			s.expand(int32(best), relax)
		}
	}
	return nil, 0
}

// record keeps a state unless its node and gap have been reached for as little.
func (s *intervalSearch) record(state intervalState) bool {
	s.stateAt = container.Extend(s.stateAt, s.roadmap.size())
	state.sameNode = s.stateAt[state.node] - 1
	for k := state.sameNode; k != graph.None; k = s.states[k].sameNode {
		if old := &s.states[k]; old.gap == state.gap {
			if old.g <= state.g {
				return false
			}
			old.outdone = true
			break
		}
	}
	s.states = append(s.states, state)
	s.stateAt[state.node] = int32(len(s.states))
	return true
}

// expand offers the earliest arrival in each gap of each neighbour.
func (s *intervalSearch) expand(index int32, relax func(intervalState)) {
	state := s.states[index]
	mustLeave := int32(forever) // the latest tick at which to be on the next node
	if visits := s.visitsTo(state.node); int(state.gap) < len(visits) {
		mustLeave = visits[state.gap].first
	}
	exits := s.roadmap.exitsOf(state.node)
	wait := float64(waitWeight(exits))
	for k := range exits {
		e := &exits[k]
		visits := s.visitsTo(e.to)
		earliest := state.arrival + 1
		for gap := visitsBefore(visits, earliest); earliest <= mustLeave; gap++ {
			latest := mustLeave
			if gap < len(visits) {
				latest = min(latest, visits[gap].first-1)
			}
			for earliest <= latest && s.collides(state.node, e, earliest, mustLeave) {
				earliest++
			}
			if earliest <= latest {
				g := state.g + float64(e.weight) + float64(wait*float64(earliest-state.arrival-1))
				relax(intervalState{node: e.to, gap: int32(gap), arrival: earliest, parent: index, g: g})
			}
			if gap == len(visits) {
				break
			}
			earliest = visits[gap].last + 1
		}
	}
}

// collides reports whether taking an edge, to arrive at some tick, swaps with or crosses
// another unit. A swap needs one that comes to the node left at that tick, which is mustLeave.
func (s *intervalSearch) collides(from int32, e *exit, arrival, mustLeave int32) bool {
	a, b := e.crosses.a, e.crosses.b
	tick := arrival - 1
	return arrival == mustLeave && s.isMoving(e.to, from, tick) || a != graph.None && (s.isMoving(a, b, tick) || s.isMoving(b, a, tick))
}

func (s *intervalSearch) routeTo(state intervalState) []int32 {
	route := make([]int32, state.arrival+1)
	for tick := state.arrival; tick >= 0; tick-- {
		if tick < state.arrival {
			state = s.states[state.parent]
		}
		route[tick] = state.node
	}
	return route
}

// planInTurn is prioritized planning: each unit is planned around those before it. One
// that finds no route goes to the front of order, and all begin again. It returns
// nil once it has made so many states.
func planInTurn(m *roadmap, units []*unit, order []int32, states int) [][]int32 {
	s := newIntervalSearch(m, len(units))
	for planned := 0; planned < len(order); {
		i := order[planned]
		route, _ := s.plan(units[i], num.Inf, states)
		states -= len(s.states)
		switch {
		case route != nil:
			s.add(i, route)
			planned++
		case states <= 0 || !m.poll():
			return nil
		default:
			for _, other := range order[:planned] {
				s.remove(other)
			}
			copy(order[1:], order[:planned])
			order[0] = i
			planned = 0
		}
	}
	return s.routes
}
