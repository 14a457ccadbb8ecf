package fleet

import (
	"slices"

	"github.com/astar/astar/internal/graph"
	"github.com/astar/astar/internal/num"
	"github.com/astar/astar/internal/threshold"
)

// This file decides when a unit of a crowd needs a new route, and gives it one.

// ready gives a unit a route that it can follow from where it is, and its next step.
func (c *Crowd) ready(u *Member) {
	if u.mustPlan || u.isStranded() && u.plannedAt != c.changes && u.retryAt <= c.tick {
		c.plan(u)
	}
	for c.roadmap.err == nil && !c.aim(u) && c.roadmap.err == nil {
		c.plan(u)
	}
}

// isStranded reports whether the unit's goal was out of reach. Its route then ends where it is to wait.
func (u *Member) isStranded() bool { return u.end() != u.goal }

// aim looks up a unit's next step, and reports whether its signposts still lead on.
func (c *Crowd) aim(u *Member) bool {
	m := c.roadmap
	m.exitsOf(u.at)
	if m.err != nil || u.posts.slots == nil && !u.layAgain() {
		return false
	}
	post := u.follow(u.at)
	if post.distance == unreachable {
		return false
	}
	u.lane = c.traffic.indexOf(u.at, post.next)
	if u.lane == noLane && post.next != graph.None {
		return false
	}
	c.mover.makeRoom()
	atRest := post.distance == 0 || c.yields(u)
	if atRest {
		u.rest()
	} else if u.standing == resting {
		u.standing = newcomer
	}
	u.noteDistance(c.tick, post.distance)
	u.hasArrived = u.hasArrived || u.at == u.goal
	return true
}

func (u *Member) rest() {
	u.lane = noLane
	u.standing = resting
}

// yields reports whether a unit that has no job must wait for its place, because that is the goal of the unit on it.
func (c *Crowd) yields(u *Member) bool {
	if !u.idle && !u.isStranded() {
		return false
	}
	other := c.occupant(u.end())
	return other != nil && other.goal == other.at
}

// plan gives a unit a new route. If its goal is out of reach, it is to wait where it is.
func (c *Crowd) plan(u *Member) {
	u.lift()
	u.mustPlan = true
	route, found := c.findRoute(u)
	if found == undecided {
		return
	}
	if found != routed {
		route = []reached{{node: u.at}}
	}
	u.lay(route)
	u.mustPlan = false
	u.setback = 0
	u.isGoingRound = false
	u.wasCutOff = found == cutOff
	u.retryAt = c.tick
	if found == noRoute {
		u.retryAt += int64(c.router.expanded / threshold.CrowdRetry)
	}
	u.restart(c.tick)
}

// findRoute returns a measured route from a unit to its goal.
func (c *Crowd) findRoute(u *Member) ([]reached, verdict) {
	m := c.roadmap
	m.exitsOf(u.at) // which sets the scale of the weights
	route, found := c.router.find(routeQuery{from: m.ids[u.at], goal: m.ids[u.goal]}, u.wasCutOff)
	c.traffic.measureWidths(route)
	if m.err != nil {
		return nil, undecided
	}
	u.plannedAt = c.router.changes
	if len(route) > 1 {
		c.router.learnTolls(route)
	}
	return route, found
}

// lookForShortCuts takes in turn the units that were routed before the last change, as far as the credit goes.
func (c *Crowd) lookForShortCuts() {
	first := c.nextInTurn
	for k := range c.members {
		if c.credit <= 0 || c.roadmap.err != nil {
			return
		}
		turn := (first + k) % len(c.members)
		u := c.members[turn]
		if u.plannedAt == c.changes || u.standing == resting || u.isStranded() || u.isGoingRound {
			continue
		}
		decided := c.takeShortCut(u)
		c.nextInTurn = turn + num.OneIf(decided)
	}
}

// takeShortCut accepts only a route that is shorter, so that no unit dithers between two.
// It reports whether it got as far as to decide.
func (c *Crowd) takeShortCut(u *Member) bool {
	old := slices.Clone(u.route)
	detour := u.distance(u.at).value() - old[0].distance.value()
	isWhole := c.roadmap.measure(old)

	route, found := c.findRouteBeside(u)
	if found == undecided {
		return false
	}
	c.credit -= c.router.expanded + len(old)
	if found != routed || isWhole && route[0].distance.value() >= float32((old[0].distance.value()+detour)*(1-weightNoise)) {
		return true
	}
	u.lay(route)
	if !isWhole {
		u.restart(c.tick)
	}
	c.aim(u)
	return true
}

// findRouteBeside is findRoute for a unit that keeps its route, and is not in its own way.
func (c *Crowd) findRouteBeside(u *Member) ([]reached, verdict) {
	c.traffic.count(u.route, -1)
	defer c.traffic.count(u.route, 1)
	return c.findRoute(u)
}
