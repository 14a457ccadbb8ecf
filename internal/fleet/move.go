package fleet

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/astar/astar/internal/graph"
	"github.com/astar/astar/internal/num"
)

// This file moves all the units of a fleet or a crowd by one tick (PIBT; Okumura and others, 2022).

// A mover works out one tick by priority inheritance. In turn, each unit claims the
// best node that is still free. A unit that stands there must move next, and if
// it cannot, the first takes its next best.
type mover struct {
	roadmap  *roadmap
	guides   []guide   // by unit
	goals    []int32   // likewise
	steps    []ownStep // likewise, or nil
	from, to []int32   // by unit; to is none until the unit has its move
	cells    []occupancy
	random   rand.PCG
	options  []option // a stack, with those of each unit that is choosing
}

// A guide tells how far one unit has to go from any node.
type guide interface {
	distance(node int32) distance
	// soFar may give more than that, where it would take work to tell.
	soFar(node int32) distance
}

// An occupancy has the units that are on a node now and next, or none.
type occupancy struct{ now, next int32 }

// An ownStep is the edge that a unit would take next if it were alone.
type ownStep struct {
	to      int32 // none if it would stay
	crosses diagonal
	isWide  bool // so it need not look out for a corridor
	isDue   bool // it has yet to have its turn at its goal

	keepsOutOf int32 // a node that it may not be pushed onto, or none
}

// An option is a node that a unit may be on next.
type option struct {
	rank    uint64 // least is best
	to      int32
	crosses diagonal
}

// exitsOf is the roadmap's, and makes room for the nodes that they lead to.
func (m *mover) exitsOf(node int32) []exit {
	exits := m.roadmap.exitsOf(node)
	m.makeRoom()
	return exits
}

func (m *mover) makeRoom() {
	for len(m.cells) < m.roadmap.size() {
		m.cells = append(m.cells, occupancy{graph.None, graph.None})
	}
}

func (m *mover) beginTick(at []int32) {
	m.makeRoom()
	m.from = at
	for i, node := range at {
		m.cells[node].now = int32(i)
		m.to[i] = graph.None
	}
}

func (m *mover) endTick() {
	for i, node := range m.from {
		m.cells[node].now = graph.None
		if m.to[i] != graph.None {
			m.cells[m.to[i]].next = graph.None
		}
	}
}

func (m *mover) claim(i, node int32) {
	m.to[i] = node
	m.cells[node].next = i
}

// isFree reports whether a unit can take an option without meeting one that has its move.
func (m *mover) isFree(i int32, o option) bool {
	if m.cells[o.to].next != graph.None {
		return false
	}
	a, b := o.crosses.a, o.crosses.b
	return !m.isMoving(o.to, m.from[i]) && (a == graph.None || !m.isMoving(a, b) && !m.isMoving(b, a))
}

func (m *mover) isMoving(from, to int32) bool {
	i := m.cells[from].now
	return i != graph.None && m.to[i] == to
}

// dictate gives a unit one of its options, by a number that wraps round, if it can.
func (m *mover) dictate(i int32, number int) bool {
	exits := m.exitsOf(m.from[i])
	o := option{to: m.from[i], crosses: noCrossing}
	if k := number % (len(exits) + 1); k < len(exits) {
		o = option{to: exits[k].to, crosses: exits[k].crosses}
	}
	if !m.isFree(i, o) || m.guides[i].distance(o.to) == unreachable {
		return false
	}
	m.claim(i, o.to)
	return true
}

// moveAll gives each unit a move. It fails if a dictated unit traps another.
func (m *mover) moveAll(order []int32) bool {
	for _, i := range order {
		if m.to[i] == graph.None && !m.move(i, graph.None) {
			return false
		}
	}
	return true
}

// move gives a unit its best free option. If it has none, it stays put and reports false.
func (m *mover) move(i, pusher int32) bool {
	here := m.from[i]
	if here == m.goals[i] && m.cells[here].next == graph.None {
		m.claim(i, here)
		return true
	}
	if m.steps != nil && m.takeOwnStep(i) {
		return true
	}
	first := len(m.options)
	options, crowded := m.listOptions(i, pusher)
	bringBestFirst(options)
	partner := graph.None
	if crowded {
		partner = m.swapPartner(i, options[0].to)
	}
	if partner != graph.None {
		m.rankToBackOut(i, partner, options)
		bringBestFirst(options)
	}
	rest := options
	for len(rest) > 0 && !m.take(i, rest[0]) {
		rest = rest[1:]
		bringBestFirst(rest)
	}
	m.options = m.options[:first]
	if len(rest) == 0 {
		m.claim(i, here)
	} else if partner != graph.None && len(rest) == len(options) {
		m.pull(partner, here)
	}
	return len(rest) > 0
}

// takeOwnStep is a fast path for a unit whose way is clear, which need not weigh its options.
func (m *mover) takeOwnStep(i int32) bool {
	e := &m.steps[i]
	if e.to == graph.None {
		return false
	}
	other := m.cells[e.to].now
	isClear := other == graph.None || m.to[other] != graph.None || m.leadsOn(other, i)
	return isClear && (e.isWide || m.swapPartner(i, e.to) == graph.None) && m.take(i, option{to: e.to, crosses: e.crosses})
}

// leadsOn reports whether a unit means to step away from the one behind it, to a node that none has claimed.
func (m *mover) leadsOn(ahead, behind int32) bool {
	to := m.steps[ahead].to
	return to != graph.None && to != m.from[behind] && m.cells[to].next == graph.None
}

// take claims an option if it is free, and reports whether any unit there could make way.
func (m *mover) take(i int32, o option) bool {
	if !m.isFree(i, o) {
		return false
	}
	m.claim(i, o.to)
	other := m.cells[o.to].now
	return other == graph.None || m.to[other] != graph.None || m.move(other, i)
}

// A unit that is pushed back should step aside, or it will only be pushed again. Staying
// in the way counts as so many typical steps, so that it does not flee onto very dear ground.
const inTheWay = 32

// listOptions pushes a unit's options onto the stack, and reports whether another unit
// is next to it.
func (m *mover) listOptions(i, pusher int32) (options []option, crowded bool) {
	u := m.guides[i]
	here := m.from[i]
	exits := m.exitsOf(here)
	first := len(m.options)
	lot := m.random.Uint64()
	left := u.soFar(here)
	wait := distance(0)
	if here != m.goals[i] {
		wait = left.plus(waitWeight(exits))
	}
	m.options = append(m.options, option{rank(wait, false, lot), here, noCrossing})
	for k := range exits {
		e := &exits[k]
		occupied := m.cells[e.to].now != graph.None
		crowded = crowded || occupied
		d := u.distance(e.to)
		if d == unreachable || m.steps != nil && e.to == m.steps[i].keepsOutOf {
			continue
		}
		weight := e.weight
		if pusher != graph.None && d >= left && m.guides[pusher].soFar(e.to) < m.guides[pusher].soFar(here) {
			weight += float32(inTheWay * m.roadmap.typicalWeight())
		}
		lot *= num.GoldenRatio
		m.options = append(m.options, option{rank(d.plus(weight), occupied, lot), e.to, e.crosses})
	}
	return m.options[first:], crowded
}

// rank orders options by its arguments in turn. The distance is to the goal by way of
// the option, and the lot is random.
func rank(d distance, occupied bool, lot uint64) uint64 {
	return uint64(d)<<32 | uint64(num.OneIf(occupied))<<31 | lot>>33
}

// bringBestFirst is one step of a selection sort, as the first option is usually taken.
func bringBestFirst(options []option) {
	least := uint64(math.MaxUint64)
	for k := range options {
		least = min(least, options[k].rank)
	}
	if best := slices.IndexFunc(options, func(o option) bool { return o.rank == least }); best > 0 {
		options[0], options[best] = options[best], options[0]
	}
}

// Pushing cannot get two units past each other in a corridor. One must back out to a
// junction, and pull the other after it.

// longestCorridor bounds a walk along one, which may go round in a circle or never end.
const longestCorridor = 1 << 12

// swapPartner returns the unit that one should back away from and pull, or none.
func (m *mover) swapPartner(i, best int32) int32 {
	here := m.from[i]
	if best == here {
		return graph.None
	}
	if ways, _ := m.waysOn(here, best); ways > 1 { // so it is not entering a corridor
		return graph.None
	}
	ahead := m.cells[best].now
	if ahead != graph.None && m.to[ahead] == graph.None && m.mustSwap(i, ahead, here, best) && m.canBackOut(best, here) {
		return ahead
	}
	// Or it would go in ahead of a neighbour, which would then have to swap with it.
	for _, e := range m.exitsOf(here) {
		behind := m.cells[e.to].now
		if behind != graph.None && e.to != best && m.mustSwap(behind, i, here, best) && m.canBackOut(best, here) {
			return behind
		}
	}
	return graph.None
}

// rankToBackOut puts first the options that lead away from the goal, cheapest first, and then waiting.
// Of equals, the one where the partner stands comes last.
func (m *mover) rankToBackOut(i, partner int32, options []option) {
	u := m.guides[i]
	here := m.from[i]
	for k, o := range options {
		order := unreachable
		switch {
		case o.to == here:
			order = unreachable - 1
		case u.soFar(o.to) >= u.soFar(here):
			order = distance(0).plus(m.roadmap.exitTo(here, o.to).weight)
		}
		options[k].rank = rank(order, m.cells[o.to].now == partner, m.random.Uint64())
	}
}

// waysOn counts the ways on from a node, up to two, and returns one. A dead end where a unit is at rest is no way.
func (m *mover) waysOn(from, node int32) (count int, next int32) {
	for _, e := range m.exitsOf(node) {
		resting := m.cells[e.to].now
		if e.to == from || resting != graph.None && m.goals[resting] == e.to && len(m.exitsOf(e.to)) == 1 {
			continue
		}
		count++
		next = e.to
		if count > 1 {
			break
		}
	}
	return count, next
}

// mustSwap reports whether, if one unit pushed another along, that would find no
// turning and then want to come back.
func (m *mover) mustSwap(pusher, pushed, back, front int32) bool {
	if m.goals[pusher] == m.goals[pushed] && m.steps != nil && m.steps[pushed].isDue {
		return false // they queue
	}
	p, q := m.guides[pusher], m.guides[pushed]
	advances := func() bool { return p.distance(front) < p.distance(back) }
	for advances() {
		ways, next := m.waysOn(back, front)
		if ways > 1 {
			return false
		}
		if ways == 0 {
			break
		}
		back, front = front, next
	}
	return q.distance(back) < q.distance(front) && (back == m.goals[pusher] || advances())
}

// canBackOut reports whether going on from one node through the next leads to a junction.
func (m *mover) canBackOut(from, node int32) bool {
	origin := from
	for range longestCorridor {
		ways, next := m.waysOn(from, node)
		if ways != 1 || next == origin {
			return ways > 1
		}
		from, node = node, next
	}
	return false
}

// pull moves a unit to a node that another has just left, if it is free to.
func (m *mover) pull(i, node int32) {
	e := m.roadmap.exitTo(m.from[i], node)
	m.makeRoom()
	if e != nil && m.to[i] == graph.None && m.isFree(i, option{to: node, crosses: e.crosses}) && m.guides[i].distance(node) != unreachable {
		m.claim(i, node)
	}
}
