package fleet

import (
	"math/rand/v2"
	"slices"

	"github.com/astar/astar/internal/graph"
)

// This file shortens a fleet's solution by large neighbourhood search (Li and others,
// 2021). Each round takes out a delayed unit and those in its way, plans them again one
// by one around all the rest, and keeps the result unless it is worse.

// An improver holds a solution while it is improved.
type improver struct {
	intervalSearch
	units   []*unit
	weights []float64 // of each route, waits included
	movers  []int     // by tick: how many units take an edge after it
	tried   []bool    // by unit: it has led a round since all last had
	random  *rand.Rand
}

// improve shortens routes in place. They are a solution whenever it stops.
func improve(m *roadmap, units []*unit, routes [][]int32, rounds int, progress func(done int)) {
	p := improver{
		intervalSearch: newIntervalSearch(m, len(units)),
		units:          units,
		tried:          make([]bool, len(units)),
		random:         rand.New(rand.NewPCG(1, 1)),
	}
	for i, route := range routes {
		if !m.poll() {
			return
		}
		p.add(int32(i), route)
		p.weights = append(p.weights, p.weigh(route))
		p.countMoves(route, 1)
	}
	for round := 0; round < rounds && m.poll(); round++ {
		leader := p.mostDelayed()
		if leader == graph.None {
			break
		}
		p.replan(p.groupAround(leader))
		p.dropIdleTicks()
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

// mostDelayed returns the next unit to lead a round, or none if no unit is delayed.
func (p *improver) mostDelayed() int32 {
	for range 2 {
		leader := graph.None
		most := 0.0
		for i, weight := range p.weights {
			if delay := float64(weight*(1-weightNoise)) - p.alone(int32(i)); delay > most && !p.tried[i] {
				leader = int32(i)
				most = delay
			}
		}
		if leader != graph.None {
			p.tried[leader] = true
			return leader
		}
		clear(p.tried)
	}
	return graph.None
}

// groupAround returns a unit and some that keep it, or each other, from arriving sooner.
func (p *improver) groupAround(leader int32) []int32 {
	const largest = 8
	size := 2 + p.random.IntN(largest-1)
	group := []int32{leader}
	join := func(i int32) {
		if i != graph.None && len(group) < size && !slices.Contains(group, i) {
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
		if next == graph.None {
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
// than the old, take no more ticks, and keep within any limit on the cost that those met.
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
	for k, i := range group {
		budget := float64((p.alone(i) + spareWeight) * (1 + weightNoise))
		route, weight := p.plan(p.units[i], budget, mostStates)
		if route == nil || p.breaksMaxCost(route, old[k]) {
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
			p.countMoves(old[k], -1)
			p.countMoves(p.routes[i], 1)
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

// countMoves adds change to the count of movers at each tick after which a route takes an edge.
func (p *improver) countMoves(route []int32, change int) {
	for len(p.movers) < len(route)-1 {
		p.movers = append(p.movers, 0)
	}
	for tick, node := range route[1:] {
		if node != route[tick] {
			p.movers[tick] += change
		}
	}
}

// dropIdleTicks takes out the ticks in which every unit waits, as when the move that they
// waited for has been planned away. All that follows comes sooner by as much, so nothing collides.
func (p *improver) dropIdleTicks() {
	firstIdle := slices.Index(p.movers, 0)
	if firstIdle < 0 {
		return
	}
	// The timetable cannot hold a route that has been brought forward beside one that has not.
	var late []int32
	var routes [][]int32
	for i := range int32(len(p.routes)) {
		if len(p.routes[i])-1 > firstIdle {
			late = append(late, i)
			routes = append(routes, p.remove(i))
		}
	}
	for k, i := range late {
		route := []int32{routes[k][0]}
		for tick, node := range routes[k][1:] {
			if p.movers[tick] > 0 {
				route = append(route, node)
			}
		}
		p.add(i, route)
		p.weights[i] = p.weigh(route)
	}
	p.movers = slices.DeleteFunc(p.movers, func(count int) bool { return count == 0 })
}

// breaksMaxCost reports whether a route is over the limit, and dearer than the one it would replace.
func (p *improver) breaksMaxCost(route, old []int32) bool {
	cost := p.roadmap.costOf(route)
	return cost > p.roadmap.maxCost && cost > p.roadmap.costOf(old)
}
