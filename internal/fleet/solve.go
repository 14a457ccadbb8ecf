package fleet

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/astar/astar/internal/fault"
	"github.com/astar/astar/internal/num"
	"github.com/astar/astar/internal/search"
)

// This file finds a fleet's first solution by LaCAM (Okumura, 2023). That is a
// depth-first search over configurations, which say where every unit is. They have far
// too many successors to list, so it makes one at a time (move.go).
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
	// They count up like an odometer, which doubles its digits when it rolls over.
	dictated  []int32
	shift     int  // is added to each, so that not every configuration tries the same first
	exhausted bool // every joint move has been tried
}

// A jointSearch looks for a way to get some units to their goals.
type jointSearch struct {
	mover
	units  []*unit
	needed int     // so many of the first units must arrive; the rest may end anywhere
	byRank []int32 // the order of the units at the start
	stack  []*configuration
	seen   map[uint64]*configuration

	expanded, stored int
	ticksAway        []int // by unit: the stored configurations that have it away from its goal
	mostArrived      int
	onArrivals       func(arrived int)
}

func newJointSearch(m *roadmap, units []*unit, needed int) *jointSearch {
	s := &jointSearch{
		mover:      mover{roadmap: m, to: make([]int32, len(units))},
		units:      units,
		needed:     needed,
		seen:       map[uint64]*configuration{},
		ticksAway:  make([]int, len(units)),
		onArrivals: func(int) {},
	}
	for i, u := range units {
		s.byRank = append(s.byRank, int32(i))
		s.to[i] = u.start
		s.goals = append(s.goals, u.goal)
		s.guides = append(s.guides, u)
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
	// A search that runs long takes turns with an attempt to prove the job hopeless, and
	// with prioritized planning. That misses solutions, but does better in one-way
	// aisles, where a unit that is pushed off its goal must go all the way round.
	priorities := slices.Clone(s.byRank)
	for turn := min(defaultJourneys*longest, maxExpanded); ; turn += min(turn, maxExpanded-turn) {
		last, err := s.run(turn, maxStored)
		switch {
		case err == nil:
			return s.routesTo(last), nil
		case err == search.ErrExhausted:
			return nil, fmt.Errorf("%w: the units cannot get past each other", fault.ErrNoPath)
		case err != search.ErrSpent:
			return nil, err
		}
		work := min(s.expanded, defaultPositions/size) * size
		if group := s.findDeadlock(work); group != nil {
			return nil, fmt.Errorf("%w: units %v cannot get past each other", fault.ErrNoPath, group)
		}
		if routes := planInTurn(s.roadmap, s.units, priorities, min(work/4, mostStates)); routes != nil {
			return routes, nil
		}
		if s.roadmap.err == nil && (s.expanded >= maxExpanded || s.stored > maxStored) {
			return nil, fmt.Errorf("%w: no solution in %d joint moves; raise MaxExpanded", fault.ErrLimit, s.expanded)
		}
		// A search that has had to backtrack may be deep in a jam. It can come back to that later.
		if s.expanded > s.stored {
			s.stack = append(s.stack, s.stack[0])
		}
	}
}

// run searches until all have arrived, or it has expanded or stored so many configurations.
func (s *jointSearch) run(maxExpanded, maxStored int) (*configuration, error) {
	for s.roadmap.poll() {
		if len(s.stack) == 0 {
			return nil, search.ErrExhausted
		}
		c := s.stack[len(s.stack)-1]
		switch {
		case c.arrived == s.needed:
			return c, nil
		case c.exhausted:
			s.stack = s.stack[:len(s.stack)-1]
		case s.expanded >= maxExpanded || s.stored > maxStored:
			return nil, search.ErrSpent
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
	c.exhausted = len(c.dictated) == len(s.units)
	c.dictated = make([]int32, min(max(2*len(c.dictated), 1), len(s.units)))
}

// enter goes on from a configuration to the one that the units have just moved to.
func (s *jointSearch) enter(parent *configuration) {
	hash := uint64(0)
	for _, node := range s.to {
		hash = (hash + uint64(node)) * num.GoldenRatio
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
	for _, i := range s.byRank {
		if c.at[i] == s.goals[i] {
			c.order = append(c.order, i)
			c.arrived += num.OneIf(int(i) < s.needed)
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
	for i, end := range last.at {
		arrival := len(ticks) - 1
		for arrival > 0 && ticks[arrival-1][i] == end {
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
		part := newJointSearch(s.roadmap, units, len(units))
		part.cells = s.cells
		size := len(units) + overhead
		_, err := part.run(work/size, math.MaxInt)
		s.cells = part.cells // which may have moved in the middle of a tick, and left units in the old ones
		if err == search.ErrExhausted {
			return slices.Sorted(slices.Values(group))
		}
		work -= part.expanded * size
	}
	return nil
}
