package fleet

import (
	"slices"

	"github.com/astar/astar/internal/editlog"
	"github.com/astar/astar/internal/graph"
	"github.com/astar/astar/internal/task"
	"github.com/astar/astar/internal/threshold"
)

// This file keeps a crowd up with a graph that changes.

// A watch is what a crowd knows of the changes to its graph.
type watch struct {
	cursor   uint64 // in the log of edits
	changes  int32  // counts the times that the graph may have changed
	volatile bool   // it may change unseen: it is the user's own, or has a rule that is not Fixed
	affected graph.IDSet

	credit     int // expansions that may be spent on short cuts
	nextInTurn int // the member to look for one
}

// A storedSpace knows how far the effect of an edit can reach.
type storedSpace interface {
	Affected(edits []editlog.Edit, named []graph.End, nodes *graph.IDSet, most int) bool
}

// followChanges reads again the nodes that edits have touched.
func (c *Crowd) followChanges() {
	m := c.roadmap
	s := c.search
	traits, err := s.Space.Survey(task.Checkpoint{Ctx: m.ctx})
	m.fail(err)
	if !m.poll() {
		return
	}
	stored, isStored := s.Space.(storedSpace)
	c.volatile = traits.Dynamic || !isStored
	if c.volatile {
		m.beginEpoch()
	}
	if !isStored || c.cursor == s.EditsSeen {
		return
	}
	c.affected.Reset()
	edits, known := s.Log.Since(c.cursor)
	s.Backward = true // as exits are what a backward search would arrive by
	known = known && stored.Affected(edits, nil, &c.affected, c.pruneAbove+threshold.ShortLog)
	s.Backward = false
	if known {
		for _, id := range c.affected.Members {
			m.readAgain(id)
		}
	} else {
		m.beginEpoch()
		for _, u := range c.members {
			for _, r := range u.route {
				m.exitsOf(r.node)
			}
		}
	}
	if m.err == nil {
		c.cursor = s.EditsSeen
		c.changes++
		c.dropBrokenRoutes()
	}
}

// beginEpoch has each node's exits read again when they are next wanted.
func (m *roadmap) beginEpoch() { m.epoch = max(m.epoch+1, 1) }

// readAgain reads the exits of a node of the graph, if it has done so before.
func (m *roadmap) readAgain(id int32) {
	if node := m.find(id); node != graph.None && m.exitSpans[node].epoch != 0 {
		m.readExits(node)
	}
}

func (c *Crowd) dropBrokenRoutes() {
	broken := &c.traffic.broken
	if len(broken.Members) == 0 {
		return
	}
	for _, u := range c.members {
		if slices.ContainsFunc(u.route, func(r reached) bool { return broken.Has(r.node) }) {
			u.mustPlan = true
		}
	}
	broken.Reset()
}

// watchOn ends a tick.
func (c *Crowd) watchOn() {
	if c.volatile {
		c.changes++
	}
	c.dropBrokenRoutes()
	earned := threshold.CrowdCredit + len(c.members)
	c.credit = min(c.credit+earned, earned)
}
