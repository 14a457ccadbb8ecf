package fleet

import "github.com/astar/astar/internal/graph"

// This file gets a crowd out of the jams that PIBT cannot. When a unit has stalled, the few
// nodes round it are solved on their own (jam.go), and the units there follow the result.

// rescues are those under way.
type rescues struct {
	scripts  []*script
	reserved graph.IDSet // their nodes
	area     graph.BreadthFirst
	checked  int // members, in this tick
	attempts attempts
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
		i := c.mover.cells[node].now
		if i != graph.None && int(i) < rank && c.members[i].standing == working {
			return
		}
	}
	c.attempts.rewind()
	s, hadRivals := c.solveAround(leader, smallestArea<<leader.relapses, true)
	isFailure := s == nil
	if s == nil && (hadRivals || leader.relapses > 0) {
		s, _ = c.solveAround(leader, smallestArea, false)
	}
	if c.roadmap.err != nil {
		return
	}
	c.attempts.dropFrom(0)
	leader.noteRescue(c.tick, leader.distance(leader.at))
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
	m := c.roadmap
	left := effort{work: leader.allowance(), workOnSwaps: leader.allowanceForSwaps()}
	left.seed = uint64(c.tick) // so that no failure is repeated
	for ; left.work > 0 && m.err == nil; size *= 2 {
		c.growArea(leader, size)
		left.work -= len(c.area.Members)
		left.leastMoves = size
		if j := c.jamInArea(leader, forAll, left); j != nil {
			result, err := c.attempts.solve(m.ctx, j)
			m.fail(err)
			hadRivals = hadRivals || result.hadRivals
			left = result.left
			if result.routes != nil {
				return c.newScript(leader, result.routes), hadRivals
			}
		}
		if len(c.area.Members) < size {
			break
		}
	}
	return nil, hadRivals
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

// jamInArea copies the area. The units that need not reach a goal would like to be out of the way.
// It returns nil if the leader can make no progress there, or the roadmap fails.
func (c *Crowd) jamInArea(leader *Member, forAll bool, e effort) *jam {
	j := &jam{effort: e, passages: c.passagesInArea()}
	goal := c.wayOut(leader)
	if goal == graph.None || c.roadmap.err != nil {
		return nil
	}
	j.needed = []journey{{leader.at, goal}}
	taken := map[int32]bool{goal: true}
	var bystanders []*Member
	for _, node := range c.area.Members[1:] {
		switch u := c.occupant(node); {
		case u == nil:
		case forAll && c.area.Has(u.end()) && !taken[u.end()]:
			taken[u.end()] = true
			j.needed = append(j.needed, journey{u.at, u.end()})
		default:
			bystanders = append(bystanders, u)
		}
	}
	for node := leader.at; node != goal; node = leader.postAt(node).next {
		taken[node] = true
	}
	j.bystanders = c.journeysAside(bystanders, taken)
	if c.roadmap.err != nil {
		return nil
	}
	return j
}

func (c *Crowd) passagesInArea() (passages []passage) {
	for _, node := range c.area.Members {
		for _, e := range c.roadmap.exitsOf(node) {
			if c.area.Has(e.to) {
				passages = append(passages, passage{node, e})
			}
		}
	}
	return passages
}

// journeysAside sends each bystander to the nearest place in the area that is not taken, nor is a trap.
// If there is none, that is where it stands.
func (c *Crowd) journeysAside(bystanders []*Member, taken map[int32]bool) []journey {
	journeys := make([]journey, len(bystanders))
	var displaced []int
	for k, u := range bystanders {
		journeys[k] = journey{u.at, u.at}
		if taken[u.at] {
			displaced = append(displaced, k)
		}
		taken[u.at] = true
	}
	var near graph.BreadthFirst
	for _, k := range displaced {
		near.Reset()
		near.Add(journeys[k].start)
		for node := range near.All() {
			if !taken[node] && bystanders[k].distance(node) != unreachable {
				taken[node] = true
				journeys[k].goal = node
				break
			}
			for _, e := range c.roadmap.exitsOf(node) {
				if c.area.Has(e.to) {
					near.Add(e.to)
				}
			}
		}
	}
	return journeys
}
