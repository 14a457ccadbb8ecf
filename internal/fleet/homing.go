package fleet

import "github.com/astar/astar/internal/graph"

// This file sends units that were pushed out of a corridor back into it, deepest first.
// In any other order, each would have to fetch out all those that had gone in before it.

// A mouth is the step from a junction into a corridor.
type mouth struct{ junction, first int32 }

// A homeward unit is on its way back to a goal in a corridor that it has yet to enter.
type homeward struct {
	unit *Member
	mouth
	depth int // of the goal, in steps
}

// holdBackShallower makes a homeward unit rest for this tick if another must go in before it.
func (c *Crowd) holdBackShallower() {
	var units []homeward
	deepest := map[mouth]int{}
	for _, u := range c.members {
		u.keepsOutOf = graph.None
		// One that a rescue has failed may never get there.
		if !u.hasArrived || u.lane == noLane || u.failures > 0 {
			continue
		}
		if h, found := c.wayHome(u); found {
			units = append(units, h)
			deepest[h.mouth] = max(deepest[h.mouth], h.depth)
		}
	}
	if c.roadmap.err != nil {
		return
	}
	for _, h := range units {
		if h.depth < deepest[h.mouth] {
			h.holdBack()
		}
	}
}

// holdBack counts as an eviction when it stops a unit on its way. A rest restarts the wait for
// a rescue, so a unit that is stopped again and again would otherwise never get one.
func (h homeward) holdBack() {
	u := h.unit
	if u.standing == working {
		u.evicted++
	}
	u.rest()
	u.keepsOutOf = h.first
}

// wayHome follows a unit's signposts. It reports whether they end in a corridor, and pass a junction first.
func (c *Crowd) wayHome(u *Member) (h homeward, found bool) {
	for node := u.at; node != graph.None && c.roadmap.err == nil; {
		next := u.postAt(node).next
		h.depth++
		if len(c.mover.exitsOf(node)) > 2 {
			h = homeward{unit: u, mouth: mouth{node, next}}
			found = next != graph.None
		}
		node = next
	}
	return h, found
}
