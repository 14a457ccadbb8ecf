package fleet

import (
	"math"
	"slices"

	"github.com/astar/astar/internal/graph"
)

// This file has the units of a crowd follow the moves that a rescue has found for them.

// A script is the moves of some units for the next few ticks. No other may enter its nodes.
type script struct {
	leader  *Member
	members []*Member
	routes  [][]int32 // by member, from where it is
	state   scriptState
}

type scriptState int8

const (
	held scriptState = iota
	obeyed
	spoiled
)

// newScript leaves out the units that do not move.
func (c *Crowd) newScript(leader *Member, routes [][]int32) *script {
	s := &script{leader: leader}
	for _, route := range routes {
		if len(route) > 1 {
			s.members = append(s.members, c.occupant(route[0]))
			s.routes = append(s.routes, route)
		}
	}
	return s
}

func (s *script) uses(node int32) bool {
	return slices.ContainsFunc(s.routes, func(route []int32) bool { return slices.Contains(route, node) })
}

func (c *Crowd) dropScripts(isDone func(s *script) bool) {
	before := len(c.scripts)
	c.scripts = slices.DeleteFunc(c.scripts, isDone)
	if len(c.scripts) < before {
		c.reserveScripts()
	}
}

func (c *Crowd) reserveScripts() {
	c.reserved.Reset()
	for _, s := range c.scripts {
		for _, route := range s.routes {
			for _, node := range route {
				c.reserved.Add(node)
			}
		}
	}
}

// barred stands for the unit that is next on a node which none may enter.
const barred = math.MaxInt32

// obeyScripts gives the mover the moves of their units, and bars the rest of their nodes.
func (c *Crowd) obeyScripts() {
	v := &c.mover
	for _, s := range c.scripts {
		s.state = c.check(s)
		for k, u := range s.members {
			next := u.at
			if route := s.routes[k]; s.state == obeyed && len(route) > 1 {
				next = route[1]
			}
			if u.standing != removed {
				v.claim(v.cells[u.at].now, next)
			}
		}
	}
	for _, node := range c.reserved.Members {
		if v.cells[node].next == graph.None {
			v.cells[node].next = barred
		}
	}
}

// check finds a script spoiled if an edge has closed, and holds it if it would cross another.
func (c *Crowd) check(s *script) scriptState {
	v := &c.mover
	state := obeyed
	for k, u := range s.members {
		route := s.routes[k]
		if u.standing == removed || len(route) == 1 || route[1] == u.at {
			continue
		}
		e := c.roadmap.exitTo(u.at, route[1])
		if e == nil {
			return spoiled
		}
		if !v.isFree(v.cells[u.at].now, option{to: e.to, crosses: e.crosses}) {
			state = held
		}
	}
	return state
}

func (c *Crowd) releaseReserved() {
	for _, node := range c.reserved.Members {
		c.mover.cells[node].next = graph.None
	}
}

func (c *Crowd) advanceScripts() {
	c.dropScripts(func(s *script) bool { return s.state == spoiled || s.state == obeyed && s.advance() })
}

// advance drops the moves that have just been made, and reports whether they were the last.
func (s *script) advance() (done bool) {
	done = true
	for k, route := range s.routes {
		if len(route) > 1 {
			s.routes[k] = route[1:]
		}
		done = done && len(s.routes[k]) == 1
	}
	return done
}
