package astar

import (
	"math"
	"math/rand/v2"
	"slices"
)

// This file shortens a fleet's solution by large neighbourhood search (Li and others,
// 2021). Each round takes out a delayed unit and those in its way, plans them again one
// by one around all the rest, and keeps the result unless it is worse.

// An improver holds a solution while it is improved.
type improver struct {
	timetable
	planner intervalSearch
	units   []*unit
	weights []float64 // of each route, waits included
	tried   []bool    // by unit: it has led a round since all last had
	random  *rand.Rand
}

// improve shortens routes in place. They are a solution whenever it stops.
func improve(m *roadmap, units []*unit, routes [][]int32, rounds int, progress func(done int)) {
	p := improver{
		timetable: timetable{roadmap: m, routes: make([][]int32, len(routes))},
		units:     units,
		tried:     make([]bool, len(units)),
		random:    rand.New(rand.NewPCG(1, 1)),
	}
	p.planner.timetable = &p.timetable
	for i, route := range routes {
		if !m.poll() {
			return
		}
		p.add(int32(i), route)
		p.weights = append(p.weights, p.weigh(route))
	}
	for round := 0; round < rounds && m.poll(); round++ {
		leader := p.mostDelayed()
		if leader == none {
			break
		}
		p.replan(p.groupAround(leader))
		progress(round + 1)
	}
	copy(routes, p.routes)
}

func (p *improver) weigh(route []int32) float64 {
	total := 0.0
	for tick, node := range route[1:] {
		if from := route[tick]; from == node {
			total += float64(waitWeight(p.roadmap.exitsOf(node)))
		} else {
			total += float64(p.roadmap.exitTo(from, node).weight)
		}
	}
	return total
}

// alone returns the weight of a unit's route if there were no others.
func (p *improver) alone(i int32) float64 {
	return float64(p.units[i].distance(p.units[i].start).value())
}

// weightNoise is the share by which distances may be off, from rounding to float32.
const weightNoise = 1e-5

// mostDelayed returns the next unit to lead a round, or none if no unit is delayed.
func (p *improver) mostDelayed() int32 {
	for range 2 {
		leader := none
		most := 0.0
		for i, weight := range p.weights {
			if delay := float64(weight*(1-weightNoise)) - p.alone(int32(i)); delay > most && !p.tried[i] {
				leader = int32(i)
				most = delay
			}
		}
		if leader != none {
			p.tried[leader] = true
			return leader
		}
		clear(p.tried)
	}
	return none
}

// groupAround returns a unit and some that keep it, or each other, from arriving sooner.
func (p *improver) groupAround(leader int32) []int32 {
	const largest = 8
	size := 2 + p.random.IntN(largest-1)
	group := []int32{leader}
	join := func(i int32) {
		if i != none && len(group) < size && !slices.Contains(group, i) {
			group = append(group, i)
		}
	}
	for walk := 0; walk < largest && len(group) < size; walk++ {
		i := group[p.random.IntN(len(group))]
		tick := 0
		if walk > 0 {
			tick = p.random.IntN(len(p.routes[i]))
		}
		p.walkToGoal(i, tick, join)
	}
	p.random.Shuffle(len(group), func(a, b int) { group[a], group[b] = group[b], group[a] })
	return group
}

// walkToGoal leaves a unit's route at some tick for a random best way to its goal, and
// names the units that it would meet there, or after arriving.
func (p *improver) walkToGoal(i int32, tick int, meet func(other int32)) {
	u := p.units[i]
	node := p.routes[i][tick]
	for ; node != u.goal; tick++ {
		next := u.stepToward(node, p.random)
		if next == none {
			return
		}
		meet(p.occupant(next, int32(tick+1)))
		if p.isMoving(next, node, int32(tick)) {
			meet(p.occupant(next, int32(tick)))
		}
		node = next
	}
	for _, v := range slices.Backward(p.visitsTo(node)) {
		if int(v.last) >= tick {
			meet(v.unit)
		}
	}
}

// replan plans a group again in order. It keeps the new routes if they weigh no more
// than the old, and take no more ticks.
func (p *improver) replan(group []int32) {
	old := make([][]int32, len(group))
	spareWeight := 0.0
	spareTicks := 0
	for k, i := range group {
		old[k] = p.remove(i)
		spareWeight += p.weights[i] - p.alone(i)
		spareTicks += len(old[k])
	}
	var weights []float64
	for _, i := range group {
		budget := float64((p.alone(i) + spareWeight) * (1 + weightNoise))
		route, weight := p.planner.plan(p.units[i], budget)
		if route == nil {
			break
		}
		p.add(i, route)
		weights = append(weights, weight)
		spareWeight -= weight - p.alone(i)
		spareTicks -= len(route)
	}
	if len(weights) == len(group) && spareTicks >= 0 {
		for k, i := range group {
			p.weights[i] = weights[k]
		}
		return
	}
	for _, i := range group[:len(weights)] {
		p.remove(i)
	}
	for k, i := range group {
		p.add(i, old[k])
	}
}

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
	return none
}

// isMoving reports whether a unit leaves one node for another after a tick.
func (t *timetable) isMoving(from, to, tick int32) bool {
	i := t.occupant(from, tick)
	return i != none && int(tick)+1 < len(t.routes[i]) && t.routes[i][tick+1] == to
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
	*timetable
	states  []intervalState
	stateAt []int32 // by node: its latest state plus one, or 0
	open    Heap[float32]
}

type intervalState struct {
	node, gap int32 // gap counts the visits before it
	arrival   int32
	parent    int32
	sameNode  int32 // an earlier state, or none
	outdone   bool
	g         float64
}

// plan returns a route that weighs at most budget, and its weight, or nil.
func (s *intervalSearch) plan(u *unit, budget float64) ([]int32, float64) {
	const pollEvery = 256
	for _, state := range s.states {
		s.stateAt[state.node] = 0
	}
	s.states = s.states[:0]
	s.open.restart(false)

	// The unit cannot arrive for good until the last of the others has passed its goal.
	atGoal := s.visitsTo(u.goal)
	freeFrom := int32(0)
	if len(atGoal) > 0 {
		freeFrom = atGoal[len(atGoal)-1].last + 1
	}
	tickWeight := float64(waitWeight(s.roadmap.exitsOf(u.goal)))
	relax := func(state intervalState) {
		h := u.distance(state.node)
		f := state.g + max(float64(h.value()), float64(float64(freeFrom-state.arrival)*tickWeight))
		if h != unreachable && f <= budget && s.record(state) {
			s.open.offer(heapEntry[float32]{float32(f), uint32(h), int32(len(s.states) - 1)})
		}
	}
	relax(intervalState{node: u.start, parent: none})
	for count := 1; s.open.Len() > 0 && (count%pollEvery != 0 || s.roadmap.poll()); count++ {
		best, _, _ := s.open.Pop()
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
	s.stateAt = extend(s.stateAt, s.roadmap.size())
	state.sameNode = s.stateAt[state.node] - 1
	for k := state.sameNode; k != none; k = s.states[k].sameNode {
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
	return arrival == mustLeave && s.isMoving(e.to, from, tick) || a != none && (s.isMoving(a, b, tick) || s.isMoving(b, a, tick))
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
