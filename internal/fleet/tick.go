package fleet

import (
	"context"
	"errors"
	"fmt"

	"github.com/astar/astar/internal/container"
	"github.com/astar/astar/internal/fault"
	"github.com/astar/astar/internal/graph"
)

// This file moves a crowd by one tick. A tick may fail at any step. What it has
// done by then is what the next would do anyway, so the moves come out the same.

// Tick lets each unit wait or take one edge. If it fails, none has moved.
func (c *Crowd) Tick(ctx context.Context, floor Floor) error {
	if c.removed > 0 {
		c.dropRemoved()
	}
	c.floor = floor
	c.pruneIfDue()
	m := c.roadmap
	m.ctx = ctx
	m.err = nil
	m.otherDiagonal = floor.OtherDiagonal
	defer func() { m.ctx = context.Background() }()

	c.followChanges()
	for _, u := range c.members {
		if m.err != nil {
			return m.err
		}
		c.ready(u)
		if m.err != nil && errors.Is(m.err, fault.ErrLimit) {
			return fmt.Errorf("%w, for unit %d", m.err, u.number)
		}
	}
	c.lookForShortCuts()
	c.rescueStalled()
	c.holdBackShallower()
	if !m.poll() {
		return m.err
	}
	c.lineUp()
	return c.move()
}

// lineUp puts the units in order of priority.
func (c *Crowd) lineUp() {
	line := c.members[:0]
	others := c.spare[:0]
	for _, u := range c.members {
		if u.standing == working {
			line = append(line, u)
		} else {
			others = append(others, u)
		}
	}
	for _, rank := range [...]standing{newcomer, resting} {
		for _, u := range others {
			if u.standing == rank {
				line = append(line, u)
			}
		}
	}
	clear(others)
	c.spare = others
}

// move works out the moves, and makes them unless the roadmap fails.
func (c *Crowd) move() error {
	v := &c.mover
	c.briefMover()
	random := v.random
	moved := false
	defer func() { // even if a callback panics
		v.endTick()
		c.releaseReserved()
		c.occupy()
		if moved {
			c.finishTick()
		} else {
			v.random = random
		}
	}()
	v.beginTick(v.from)
	c.obeyScripts()
	c.chooseMoves()
	if c.search.Edited() {
		return fault.ErrChanged
	}
	if c.roadmap.err != nil {
		return c.roadmap.err
	}
	for i, u := range c.members {
		u.moveTo(v.to[i], v.steps[i])
		if u.standing == resting && v.isPushedByAJob(int32(i)) {
			u.forgetEvictions() // as that is traffic, and no sign of a jam
		}
	}
	moved = true
	return nil
}

func (c *Crowd) briefMover() {
	v := &c.mover
	count := len(c.members)
	v.guides = container.Extend(v.guides, count)
	clear(v.guides[count:])
	v.goals = container.Extend(v.goals, count)
	v.steps = container.Extend(v.steps, count)
	v.from = container.Extend(v.from, count)[:count]
	v.to = container.Extend(v.to, count)
	for i, u := range c.members {
		v.guides[i] = &u.guidePath
		v.goals[i] = u.end()
		if u.standing == resting {
			v.goals[i] = u.at
		}
		v.steps[i] = ownStep{to: graph.None}
		if u.lane != noLane {
			e := &c.roadmap.exits[u.lane]
			v.steps[i] = ownStep{
				to:      e.to,
				crosses: e.crosses,
				isWide:  c.traffic.flows[u.lane].width == wide,
				isDue:   !u.hasArrived && !u.isStranded(),
			}
		}
		v.steps[i].keepsOutOf = u.keepsOutOf
		v.from[i] = u.at
	}
}

// chooseMoves lets the oldest job go first, so that every unit has its turn, but for those that must be
// let out. Those in doorways are next, since to push one back blocks the door for both sides.
func (c *Crowd) chooseMoves() {
	v := &c.mover
	for i, u := range c.members {
		u.gaveWay = v.to[i] != graph.None
	}
	for i, u := range c.members {
		if v.to[i] == graph.None && c.mustBeLetOut(u, v.steps[i]) {
			v.move(int32(i), graph.None)
		}
	}
	for i, u := range c.members {
		if v.to[i] == graph.None && (i == 0 || c.isInDoorway(u)) {
			v.move(int32(i), graph.None)
		}
	}
	for i, u := range c.members {
		if i > 0 {
			u.gaveWay = v.to[i] != graph.None || v.steps[i].to != graph.None && v.cells[v.steps[i].to].next != graph.None
		}
		if v.to[i] == graph.None {
			v.move(int32(i), graph.None)
		}
	}
}

// mustBeLetOut reports whether a unit meets another head on in a narrow passage, on its way out of a
// dead end or from the other's goal. With the newest job, it would be shut in by those that queue.
func (c *Crowd) mustBeLetOut(u *Member, step ownStep) bool {
	v := &c.mover
	if step.to == graph.None || step.isWide {
		return false
	}
	other := v.cells[step.to].now
	if other == graph.None || v.steps[other].to != u.at {
		return false
	}
	isCornered := func() bool { return !v.canBackOut(step.to, u.at) && v.canBackOut(u.at, step.to) }
	return v.goals[other] == u.origin || isCornered()
}

// isInDoorway reports whether a unit is in a narrow passage that is one node long.
func (c *Crowd) isInDoorway(u *Member) bool {
	s := c.roadmap.exitSpans[u.at]
	opensOut := func(lane uint32) bool {
		return c.traffic.flows[lane].width == narrow && len(c.mover.exitsOf(c.roadmap.exits[lane].to)) > 2
	}
	return s.Count == 2 && opensOut(s.First) && opensOut(s.First+1)
}

// mostSetback is how many steps a unit may be pushed back along a corridor before it looks for another route.
const mostSetback = 4

func (u *Member) moveTo(node int32, step ownStep) {
	switch {
	case node == step.to:
		u.setback = max(u.setback-1, 0)
	case u.gaveWay && u.crowd.traffic.isNarrow(u.at, node):
		u.setback++
		u.mustPlan = u.mustPlan || u.setback > mostSetback
	}
	if u.gaveWay {
		u.restart(u.crowd.tick)
	}
	if u.standing == resting {
		u.noteRest(u.crowd.tick, node != u.at)
	}
	if u.standing == newcomer {
		u.standing = working
	}
	u.at = node
}

// isPushedByAJob reports whether a unit moves at the head of a line in which another has yet to have its turn at its goal.
func (m *mover) isPushedByAJob(i int32) bool {
	behind := m.cells[m.from[i]].next
	for behind != i && behind != graph.None && behind != barred {
		if m.steps[behind].isDue {
			return true
		}
		behind = m.cells[m.from[behind]].next
	}
	return false
}

func (c *Crowd) finishTick() {
	c.tick++
	c.checked = 0
	c.attempts.dropFrom(0) // of a rescue that was cut short, and then not needed
	c.advanceScripts()
	c.watchOn()
	c.shouldPrune = c.hasOutgrownRoutes()
}
