package fleet

import (
	"math"
	"slices"

	"github.com/astar/astar/internal/graph"
)

// This file gets a crowd out of the jams that PIBT cannot. When a unit has stalled, the fleet's
// complete search (solve.go) is run on the few nodes round it, and the units there follow the result.
// If that takes too long, they are put in order by swaps (swaps.go).

// rescues are those under way.
type rescues struct {
	scripts  []*script
	reserved graph.IDSet // their nodes
	area     graph.BreadthFirst
	checked  int // members, in this tick
}

func (c *Crowd) rescueStalled() {
	for ; c.checked < len(c.members) && c.roadmap.err == nil; c.checked++ {
		u := c.members[c.checked]
		if u.evicted > max(u.triedRound, 1) {
			c.goRound(u)
		}
		if c.roadmap.err != nil {
			return
		}
		if u.standing != working || !u.hasStalled(c.tick) || c.reserved.Has(u.at) {
			continue
		}
		c.rescue(u, c.checked)
		if c.roadmap.err != nil {
			return
		}
		u.gainedAt = c.tick
	}
}

// goRound is for a unit that has been pushed off its goal more than once, and is about to do the same to another.
// On a loop with no place to pass, they would take turns at that for ever.
func (c *Crowd) goRound(u *Member) {
	m := c.roadmap
	if u.lane == noLane {
		return
	}
	next := m.exits[u.lane].to
	other := c.occupant(next)
	if other == nil || other.goal != next || next == u.goal || !c.traffic.isNarrow(u.at, next) {
		return
	}
	route, found := c.router.find(routeQuery{from: m.ids[u.at], goal: m.ids[u.goal], avoided: m.ids[next], most: u.allowance()}, false)
	c.traffic.measureWidths(route)
	if m.err != nil {
		return
	}
	u.triedRound = u.evicted
	if found == routed {
		u.lay(route)
		u.restart(c.tick)
		u.isGoingRound = true
		c.aim(u)
	}
}

// smallestArea is the number of nodes that a rescue looks at first. It doubles with each relapse.
const smallestArea = 16

// rescue tries to bring a unit on, and the units round it to their goals, or failing that the unit alone.
func (c *Crowd) rescue(leader *Member, rank int) {
	c.growArea(leader, smallestArea)
	// Where an older job has right of way, waiting is no sign of a jam.
	for _, node := range c.area.Members {
		if i := c.mover.cells[node].now; i != graph.None && int(i) < rank && c.members[i].standing == working {
			return
		}
	}
	s, hadRivals := c.solveAround(leader, smallestArea<<leader.relapses, true)
	isFailure := s == nil
	if s == nil && (hadRivals || leader.relapses > 0) {
		s, _ = c.solveAround(leader, smallestArea, false)
	}
	if !c.roadmap.poll() { // which an area's roadmap may have been the first to see
		return
	}
	leader.forgetEvictions()
	leader.noteRescue(leader.distance(leader.at))
	if isFailure {
		leader.failures = min(leader.failures+1, mostFailures)
	}
	if s == nil {
		leader.standing = newcomer // so that it holds up no one else's rescue
		return
	}
	c.scripts = append(c.scripts, s)
	c.reserveScripts()
}

// growArea lists about so many nodes that are nearest to a unit, and that no script has reserved.
func (c *Crowd) growArea(u *Member, size int) {
	c.area.Reset()
	c.area.Add(u.at)
	for node := range c.area.All() {
		for _, e := range c.mover.exitsOf(node) {
			if !c.reserved.Has(e.to) && len(c.area.Members) < size {
				c.area.Add(e.to)
			}
		}
	}
}

// solveAround searches ever larger areas until the leader's allowance is spent. It also reports
// whether any other unit had to reach its goal.
func (c *Crowd) solveAround(leader *Member, size int, forAll bool) (s *script, hadRivals bool) {
	work := leader.allowance()
	workOnSwaps := work
	for ; work > 0 && c.roadmap.poll(); size *= 2 {
		c.growArea(leader, size)
		work -= len(c.area.Members)
		if goal := c.wayOut(leader); goal != graph.None && c.roadmap.err == nil {
			members, joint := c.jointSearchOfArea(leader, goal, forAll)
			hadRivals = hadRivals || joint.needed > 1
			joint.random.Seed(uint64(c.tick), 0) // so that no failure is repeated
			perMove := len(members) + overhead
			routes, err := joint.solveWithin(max(work/2/perMove, size))
			work -= joint.expanded * perMove
			if err != nil {
				routes, workOnSwaps = joint.solveBySwaps(workOnSwaps)
			}
			if routes != nil {
				return newScript(members, routes, joint.roadmap), hadRivals
			}
		}
		if len(c.area.Members) < size {
			break
		}
	}
	return nil, hadRivals
}

// solveWithin is solve for a search in which some units may have no goal to reach.
func (s *jointSearch) solveWithin(maxExpanded int) ([][]int32, error) {
	if s.needed == len(s.units) {
		return s.solve(maxExpanded)
	}
	last, err := s.run(maxExpanded, math.MaxInt)
	if err != nil {
		return nil, err
	}
	return s.routesTo(last), nil
}

// wayOut follows a unit's signposts to the edge of the area. It returns none unless to get there would be progress.
func (c *Crowd) wayOut(u *Member) int32 {
	post := u.postAt(u.at)
	for post.distance != 0 && c.area.Has(post.next) && c.roadmap.exitTo(post.node, post.next) != nil {
		post = u.postAt(post.next)
	}
	if post.distance != 0 && post.distance >= u.least {
		return graph.None
	}
	return post.node
}

// jointSearchOfArea sets up a search for the units in the area. Those that need not
// reach a goal come last, and would like to be out of the way.
func (c *Crowd) jointSearchOfArea(leader *Member, goal int32, forAll bool) ([]*Member, *jointSearch) {
	m := c.roadmapOfArea()
	members := []*Member{leader}
	units := []*unit{newUnit(m, m.number(leader.at), m.number(goal))}
	var bystanders []*Member
	for _, node := range c.area.Members[1:] {
		u := c.occupant(node)
		if u == nil {
			continue
		}
		isTaken := func(other *unit) bool { return m.ids[other.goal] == u.end() }
		if forAll && c.area.Has(u.end()) && !slices.ContainsFunc(units, isTaken) {
			if rival := newUnit(m, m.number(u.at), m.number(u.end())); rival.distance(rival.start) != unreachable {
				members = append(members, u)
				units = append(units, rival)
				continue
			}
		}
		bystanders = append(bystanders, u)
	}
	c.roadmap.fail(m.err) // or the wrong bystanders would put up signposts
	needed := len(units)
	for k, place := range c.placesAside(bystanders, members, goal) {
		at := m.number(bystanders[k].at)
		aside := newUnit(m, at, m.number(place))
		if aside.distance(at) == unreachable {
			aside = newUnit(m, at, at)
		}
		units = append(units, aside)
	}
	return append(members, bystanders...), newJointSearch(m, units, needed)
}

// placesAside returns for each bystander the nearest place in the area that is off the way of the
// first member to its goal, and that no other wants, nor is a trap. If there is none, that is where it stands.
func (c *Crowd) placesAside(bystanders, members []*Member, goal int32) []int32 {
	taken := map[int32]bool{goal: true}
	for node := members[0].at; node != goal; node = members[0].postAt(node).next {
		taken[node] = true
	}
	for _, u := range members[1:] {
		taken[u.end()] = true
	}
	places := make([]int32, len(bystanders))
	var displaced []int
	for k, u := range bystanders {
		places[k] = u.at
		if taken[u.at] {
			displaced = append(displaced, k)
		}
		taken[u.at] = true
	}
	var near graph.BreadthFirst
	for _, k := range displaced {
		near.Reset()
		near.Add(places[k])
		for node := range near.All() {
			if !taken[node] && bystanders[k].distance(node) != unreachable {
				taken[node] = true
				places[k] = node
				break
			}
			for _, e := range c.roadmap.exitsOf(node) {
				if c.area.Has(e.to) {
					near.Add(e.to)
				}
			}
		}
	}
	return places
}

// roadmapOfArea treats the area as a graph of its own.
func (c *Crowd) roadmapOfArea() *roadmap {
	whole := c.roadmap
	forward := map[int32][]graph.Arc{}
	backward := map[int32][]graph.Arc{}
	for _, node := range c.area.Members {
		for _, e := range whole.exitsOf(node) {
			if c.area.Has(e.to) {
				forward[node] = append(forward[node], graph.Arc{To: e.to, Cost: e.cost})
				backward[e.to] = append(backward[e.to], graph.Arc{To: node, Cost: e.cost})
			}
		}
	}
	arcs := func(dst []graph.Arc, node int32, isBackward bool) ([]graph.Arc, error) {
		if isBackward {
			return append(dst, backward[node]...), nil
		}
		return append(dst, forward[node]...), nil
	}
	return newRoadmap(whole.ctx, arcs, func(from, to int32) (a, b int32) {
		crosses := whole.exitTo(from, to).crosses
		return crosses.a, crosses.b
	})
}
