package astar

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
)

// This file finds a fleet's first solution by LaCAM (Okumura, 2023). That is a
// depth-first search over configurations, which say where every unit is. They have far
// too many successors to list, so it makes one at a time by priority inheritance (PIBT).
// Each time it comes back to a configuration it dictates the moves of some units, in
// another way, until it has dictated every joint move. So it misses no solution.

// A configuration is a node of the search.
type configuration struct {
	at    []int32 // by unit
	order []int32 // the units, those that have been away from their goals longest first

	parent, sameHash *configuration
	tick             int
	arrived          int

	// The next successor has the first units in order take these of their options.
	// They count up like an odometer, which gains a digit when it rolls over.
	dictated []int32
	shift    int // is added to each, so that not every configuration tries the same first
}

// A jointSearch looks for a way to get some units to their goals.
type jointSearch struct {
	mover
	byRank []int32 // the order of the units at the start
	stack  []*configuration
	seen   map[uint64]*configuration

	expanded, stored int
	ticksAway        []int // by unit: the stored configurations that have it away from its goal
	mostArrived      int
	onArrivals       func(arrived int)
}

func newJointSearch(m *roadmap, units []*unit) *jointSearch {
	s := &jointSearch{
		mover:      mover{roadmap: m, units: units, to: make([]int32, len(units))},
		seen:       map[uint64]*configuration{},
		ticksAway:  make([]int, len(units)),
		onArrivals: func(int) {},
	}
	for i, u := range units {
		s.byRank = append(s.byRank, int32(i))
		s.to[i] = u.start
		s.goals = append(s.goals, u.goal)
	}
	journey := func(i int32) distance { return units[i].distance(units[i].start) }
	slices.SortStableFunc(s.byRank, func(a, b int32) int { return cmp.Compare(journey(b), journey(a)) })
	s.enter(&configuration{order: s.byRank, tick: -1})
	s.stack[0].parent = nil
	return s
}

// By default, the search may store configurations for so many times the longest journey,
// and more that hold so many positions in all. It may try so many joint moves for each.
const (
	defaultJourneys  = 16
	defaultPositions = 1 << 24
	defaultTries     = 16
)

// overhead is what a configuration costs in time and memory beyond its units, in units.
const overhead = 16

// solve returns each unit's node at each tick, until it arrives for good.
func (s *jointSearch) solve(maxExpanded int) ([][]int32, error) {
	longest := 1
	for _, u := range s.units {
		longest = max(longest, u.steps)
	}
	size := len(s.units) + overhead
	maxStored := math.MaxInt
	if maxExpanded == 0 {
		maxStored = defaultJourneys*longest + defaultPositions/size
		maxExpanded = min(maxStored, math.MaxInt32/defaultTries) * defaultTries
	}
	// A search that runs long takes turns with an attempt to prove it hopeless.
	for turn := min(defaultJourneys*longest, maxExpanded); ; turn += min(turn, maxExpanded-turn) {
		last, err := s.run(turn, maxStored)
		switch {
		case err == nil:
			return s.routesTo(last), nil
		case err == errExhausted:
			return nil, fmt.Errorf("%w: the units cannot get past each other", ErrNoPath)
		case err != errSpent:
			return nil, err
		}
		if group := s.findDeadlock(min(s.expanded, defaultPositions/size) * size); group != nil {
			return nil, fmt.Errorf("%w: units %v cannot get past each other", ErrNoPath, group)
		}
		if s.roadmap.err == nil && (s.expanded >= maxExpanded || s.stored > maxStored) {
			return nil, fmt.Errorf("%w: no solution in %d joint moves; raise MaxExpanded", ErrLimit, s.expanded)
		}
	}
}

// run searches until all have arrived, or it has expanded or stored so many configurations.
func (s *jointSearch) run(maxExpanded, maxStored int) (*configuration, error) {
	for s.roadmap.poll() {
		if len(s.stack) == 0 {
			return nil, errExhausted
		}
		c := s.stack[len(s.stack)-1]
		switch {
		case c.arrived == len(s.units):
			return c, nil
		case len(c.dictated) > len(s.units):
			s.stack = s.stack[:len(s.stack)-1]
		case s.expanded >= maxExpanded || s.stored > maxStored:
			return nil, errSpent
		default:
			s.expand(c)
		}
	}
	return nil, s.roadmap.err
}

// expand tries one more successor of a configuration.
func (s *jointSearch) expand(c *configuration) {
	s.expanded++
	s.beginTick(c.at)
	obeyed := 0
	for obeyed < len(c.dictated) && s.dictate(c.order[obeyed], int(c.dictated[obeyed])+c.shift) {
		obeyed++
	}
	moved := obeyed == len(c.dictated) && s.moveAll(c.order)
	s.endTick()
	// If one unit could not obey, what the later ones were to do makes no difference.
	s.turnOdometer(c, min(obeyed, len(c.dictated)-1))
	if moved {
		s.enter(c)
	}
}

// turnOdometer goes on to the next option of one dictated unit, and the first of those after it.
func (s *jointSearch) turnOdometer(c *configuration, digit int) {
	clear(c.dictated[digit+1:])
	for ; digit >= 0; digit-- {
		c.dictated[digit]++
		if int(c.dictated[digit]) <= len(s.roadmap.exitsOf(c.at[c.order[digit]])) {
			return
		}
		c.dictated[digit] = 0
	}
	c.dictated = append(c.dictated, 0)
}

// enter goes on from a configuration to the one that the units have just moved to.
func (s *jointSearch) enter(parent *configuration) {
	hash := uint64(0)
	for _, node := range s.to {
		hash = (hash + uint64(node)) * goldenRatio
	}
	c := s.seen[hash]
	for c != nil && !slices.Equal(c.at, s.to) {
		c = c.sameHash
	}
	if c == nil {
		c = s.newConfiguration(parent)
		c.sameHash = s.seen[hash]
		s.seen[hash] = c
	}
	if parent.tick+1 < c.tick {
		c.parent = parent
		c.tick = parent.tick + 1
	}
	if c != parent {
		s.stack = append(s.stack, c)
	}
}

func (s *jointSearch) newConfiguration(parent *configuration) *configuration {
	count := len(s.units)
	room := make([]int32, 2*count)
	c := &configuration{at: room[:count], order: room[count:count], parent: parent, tick: parent.tick + 1}
	c.shift = s.stored
	copy(c.at, s.to)
	for _, i := range parent.order {
		if c.at[i] != s.goals[i] {
			c.order = append(c.order, i)
			s.ticksAway[i]++
		}
	}
	c.arrived = count - len(c.order)
	for _, i := range s.byRank {
		if c.at[i] == s.goals[i] {
			c.order = append(c.order, i)
		}
	}
	s.stored++
	if c.arrived > s.mostArrived {
		s.mostArrived = c.arrived
		s.onArrivals(c.arrived)
	}
	return c
}

func (s *jointSearch) routesTo(last *configuration) [][]int32 {
	var ticks [][]int32
	for c := last; c != nil; c = c.parent {
		ticks = append(ticks, c.at)
	}
	slices.Reverse(ticks)
	routes := make([][]int32, len(s.units))
	for i, u := range s.units {
		arrival := len(ticks) - 1
		for arrival > 0 && ticks[arrival-1][i] == u.goal {
			arrival--
		}
		routes[i] = make([]int32, arrival+1)
		for tick := range routes[i] {
			routes[i][tick] = ticks[tick][i]
		}
	}
	return routes
}

// findDeadlock looks for a few units that could not all arrive even with the rest
// gone. Their configurations are few enough to exhaust, where the whole fleet's are not.
// It tries those that have been away from their goals most, for some work in all.
func (s *jointSearch) findDeadlock(work int) []int32 {
	const mostSuspects = 8
	suspects := slices.Clone(s.byRank)
	slices.SortStableFunc(suspects, func(a, b int32) int { return cmp.Compare(s.ticksAway[b], s.ticksAway[a]) })
	suspects = suspects[:min(len(suspects), mostSuspects)]
	var groups [][]int32
	for i := range suspects {
		for _, other := range suspects[:i] {
			groups = append(groups, []int32{other, suspects[i]})
		}
	}
	for size := 3; size <= len(suspects); size++ {
		groups = append(groups, suspects[:size])
	}
	for _, group := range groups {
		if len(group) == len(s.units) || work <= 0 {
			break
		}
		var units []*unit
		for _, i := range group {
			units = append(units, s.units[i])
		}
		part := newJointSearch(s.roadmap, units)
		part.cells = s.cells
		size := len(units) + overhead
		if _, err := part.run(work/size, math.MaxInt); err == errExhausted {
			return slices.Sorted(slices.Values(group))
		}
		work -= part.expanded * size
	}
	return nil
}

// A mover works out one tick by priority inheritance. In turn, each unit claims the
// best node that is still free. A unit that stands there must move next, and if
// it cannot, the first takes its next best.
type mover struct {
	roadmap  *roadmap
	units    []*unit
	goals    []int32 // by unit, to be near at hand
	from, to []int32 // by unit; to is none until the unit has its move
	cells    []occupancy
	random   rand.PCG
	options  []option // a stack, with those of each unit that is choosing
}

// An occupancy has the units that are on a node now and next, or none.
type occupancy struct{ now, next int32 }

// An option is a node that a unit may be on next.
type option struct {
	rank    uint64 // least is best
	to      int32
	crosses diagonal
}

// exitsOf is the roadmap's, and makes room for the nodes that they lead to.
func (m *mover) exitsOf(node int32) []exit {
	exits := m.roadmap.exitsOf(node)
	if len(m.cells) < m.roadmap.size() {
		m.makeRoom()
	}
	return exits
}

func (m *mover) makeRoom() {
	for len(m.cells) < m.roadmap.size() {
		m.cells = append(m.cells, occupancy{none, none})
	}
}

func (m *mover) beginTick(at []int32) {
	m.makeRoom()
	m.from = at
	for i, node := range at {
		m.cells[node].now = int32(i)
		m.to[i] = none
	}
}

func (m *mover) endTick() {
	for i, node := range m.from {
		m.cells[node].now = none
		if m.to[i] != none {
			m.cells[m.to[i]].next = none
		}
	}
}

func (m *mover) claim(i, node int32) {
	m.to[i] = node
	m.cells[node].next = i
}

// isFree reports whether a unit can take an option without meeting one that has its move.
func (m *mover) isFree(i int32, o option) bool {
	if m.cells[o.to].next != none {
		return false
	}
	a, b := o.crosses.a, o.crosses.b
	return !m.isMoving(o.to, m.from[i]) && (a == none || !m.isMoving(a, b) && !m.isMoving(b, a))
}

func (m *mover) isMoving(from, to int32) bool {
	i := m.cells[from].now
	return i != none && m.to[i] == to
}

// dictate gives a unit one of its options, by a number that wraps round, if it can.
func (m *mover) dictate(i int32, number int) bool {
	exits := m.exitsOf(m.from[i])
	o := option{to: m.from[i], crosses: noCrossing}
	if k := number % (len(exits) + 1); k < len(exits) {
		o = option{to: exits[k].to, crosses: exits[k].crosses}
	}
	if !m.isFree(i, o) || m.units[i].distance(o.to) == unreachable {
		return false
	}
	m.claim(i, o.to)
	return true
}

// moveAll gives each unit a move. It fails if a dictated unit traps another.
func (m *mover) moveAll(order []int32) bool {
	for _, i := range order {
		if m.to[i] == none && !m.move(i) {
			return false
		}
	}
	return true
}

// move gives a unit its best free option. If it has none, it stays put and reports false.
func (m *mover) move(i int32) bool {
	here := m.from[i]
	if here == m.goals[i] && m.cells[here].next == none {
		m.claim(i, here)
		return true
	}
	first := len(m.options)
	options, crowded := m.listOptions(i)
	bringBestFirst(options)
	partner := none
	if crowded {
		partner = m.swapPartner(i, options[0].to)
	}
	if partner != none {
		for k := range options {
			options[k].rank = ^options[k].rank
		}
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
	} else if partner != none && len(rest) == len(options) {
		m.pull(partner, here)
	}
	return len(rest) > 0
}

// take claims an option if it is free, and reports whether any unit there could make way.
func (m *mover) take(i int32, o option) bool {
	if !m.isFree(i, o) {
		return false
	}
	m.claim(i, o.to)
	other := m.cells[o.to].now
	return other == none || m.to[other] != none || m.move(other)
}

// listOptions pushes a unit's options onto the stack, and reports whether another unit
// is next to it. They rank by the distance to the goal. Ties go to an empty node, and then by lot.
func (m *mover) listOptions(i int32) (options []option, crowded bool) {
	u := m.units[i]
	here := m.from[i]
	exits := m.exitsOf(here)
	first := len(m.options)
	lot := m.random.Uint64()
	wait := distance(0)
	if here != u.goal {
		wait = u.soFar(here).plus(waitWeight(exits))
	}
	m.options = append(m.options, option{uint64(wait)<<32 | lot>>33, here, noCrossing})
	neighbours := 0
	for k := range exits {
		e := &exits[k]
		occupied := oneIf(m.cells[e.to].now != none)
		neighbours += occupied
		d := u.soFar(e.to)
		if d > u.least {
			d = u.distance(e.to)
		}
		if d != unreachable {
			lot *= goldenRatio
			m.options = append(m.options, option{uint64(d.plus(e.weight))<<32 | uint64(occupied)<<31 | lot>>33, e.to, e.crosses})
		}
	}
	return m.options[first:], neighbours > 0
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
		return none
	}
	if ways, _ := m.waysOn(here, best); ways > 1 { // so it is not entering a corridor
		return none
	}
	ahead := m.cells[best].now
	if ahead != none && m.to[ahead] == none && m.mustSwap(i, ahead, here, best) && m.canBackOut(best, here) {
		return ahead
	}
	// Or it would go in ahead of a neighbour, which would then have to swap with it.
	for _, e := range m.exitsOf(here) {
		behind := m.cells[e.to].now
		if behind != none && e.to != best && m.mustSwap(behind, i, here, best) && m.canBackOut(best, here) {
			return behind
		}
	}
	return none
}

// waysOn counts the ways on from a node, up to two, and returns one. A dead end where a unit is at rest is no way.
func (m *mover) waysOn(from, node int32) (count int, next int32) {
	for _, e := range m.exitsOf(node) {
		resting := m.cells[e.to].now
		if e.to == from || resting != none && m.goals[resting] == e.to && len(m.exitsOf(e.to)) == 1 {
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
	p, q := m.units[pusher], m.units[pushed]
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
	return q.distance(back) < q.distance(front) && (back == p.goal || advances())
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
	if e != nil && m.to[i] == none && m.isFree(i, option{to: node, crosses: e.crosses}) && m.units[i].distance(node) != unreachable {
		m.claim(i, node)
	}
}
