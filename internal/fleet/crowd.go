package fleet

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/astar/astar/internal/fault"
	"github.com/astar/astar/internal/graph"
	"github.com/astar/astar/internal/search"
)

// This file keeps the units of a crowd, and their goals.

// A Host knows the nodes behind the numbers.
type Host interface {
	// BeginSearch makes two nodes the ends of the crowd's search.
	BeginSearch(from, goal int32) error
	// Renumber makes an endless graph forget all nodes but some, and gives those their new numbers.
	Renumber(ids []int32)
}

// A Crowd is some units on one graph.
type Crowd struct {
	host     Host
	search   *search.Search
	readArcs arcReader
	floor    Floor
	roadmap  *roadmap
	traffic  *traffic
	router   router
	mover    mover

	members []*Member // in order of priority; the mover's cells hold their indexes
	spare   []*Member
	removed int // of those
	tick    int64

	watch
	pruning
	rescues
}

// A Member is one unit of a crowd.
type Member struct {
	guidePath
	number int // for errors
	at     int32
	origin int32 // where it was given its goal
	goal   int32
	idle   bool // it has no goal but the place where it was put

	mustPlan  bool
	setback   int   // steps that it has been pushed back, and has not made good
	plannedAt int32 // the crowd's count of changes

	isGoingRound bool  // another unit, so its route is meant to be long
	wasCutOff    bool  // from its goal, as the graph can tell at once
	retryAt      int64 // the first tick at which to search again for a goal that was out of reach

	standing   standing
	gaveWay    bool  // to a unit that chose before it, in this tick
	lane       int   // that it would take if it were alone, or noLane
	keepsOutOf int32 // a node, in this tick, or none
	progress
}

// A standing says where a member goes when the crowd is lined up. Each keeps its order, so the oldest job is first.
type standing int8

const (
	working standing = iota
	newcomer
	resting
	removed
)

// NewCrowd reads the graph through a search that has a space. The caller must bind that
// afresh for each call.
func NewCrowd(s *search.Search, host Host) *Crowd {
	c := &Crowd{host: host, search: s, readArcs: arcsOf(s)}
	c.router.crowd = c
	c.cursor = s.EditsSeen
	c.useNewRoadmap()
	return c
}

func (c *Crowd) useNewRoadmap() {
	c.roadmap = newRoadmap(context.Background(), c.readExits, c.floor.OtherDiagonal)
	c.traffic = newTraffic(c.roadmap)
	c.mover.roadmap = c.roadmap
	c.mover.cells = nil
}

// readExits gives a closed node none.
func (c *Crowd) readExits(dst []graph.Arc, id int32, backward bool) ([]graph.Arc, error) {
	if open, err := isOpen(c.search, id); !open || err != nil {
		return dst, err
	}
	arcs, err := c.readArcs(dst, id, backward)
	if errors.Is(err, search.ErrMetricRefuted) { // the space has dropped it
		c.router.begun = false
		return c.readArcs(dst, id, backward)
	}
	return arcs, err
}

// maxNodes is the most that one search may reach.
func (c *Crowd) maxNodes() int {
	if c.floor.Endless {
		return cmp.Or(c.search.MaxNodes, search.DefaultMaxNodes)
	}
	return cmp.Or(c.search.MaxNodes, math.MaxInt)
}

// CheckFree returns an error if no unit can be put on a node.
func (c *Crowd) CheckFree(id int32) error {
	open, err := isOpen(c.search, id)
	node := c.roadmap.find(id)
	c.mover.makeRoom()
	switch name := c.search.Caller.Name; {
	case err != nil:
		return err
	case !open:
		return fmt.Errorf("%w: a unit cannot be added at %s, which is not open", fault.ErrBlocked, name(id))
	case node != graph.None && c.occupant(node) != nil:
		return fmt.Errorf("%w: a unit cannot be added at %s, where unit %d is", fault.ErrBlocked, name(id), c.occupant(node).number)
	}
	return nil
}

// occupant returns the member on a node that the mover has room for, or nil.
func (c *Crowd) occupant(node int32) *Member {
	if i := c.mover.cells[node].now; i != graph.None {
		return c.members[i]
	}
	return nil
}

// Add puts a unit on a node where there is none.
func (c *Crowd) Add(id int32, number int) *Member {
	node := c.roadmap.number(id)
	u := &Member{guidePath: guidePath{crowd: c}, number: number, at: node, origin: node, goal: node, idle: true, mustPlan: true, standing: newcomer}
	c.mover.makeRoom()
	c.mover.cells[node].now = int32(len(c.members))
	c.members = append(c.members, u)
	c.dropScripts(func(s *script) bool { return c.reserved.Has(node) && s.uses(node) })
	return u
}

func (c *Crowd) Remove(u *Member) {
	u.lift()
	u.standing = removed
	c.mover.cells[u.at].now = graph.None
	c.dropScripts(func(s *script) bool { return s.leader == u })
	c.removed++
	if 2*c.removed > len(c.members) {
		c.dropRemoved()
	}
}

func (c *Crowd) dropRemoved() {
	c.members = slices.DeleteFunc(c.members, func(u *Member) bool { return u.standing == removed })
	c.removed = 0
	c.occupy()
}

// occupy tells the mover's cells who is where.
func (c *Crowd) occupy() {
	c.mover.makeRoom()
	for i, u := range c.members {
		c.mover.cells[u.at].now = int32(i)
	}
}

// SetGoal starts a new job, unless the goal is the one that the unit has.
func (c *Crowd) SetGoal(u *Member, id int32) {
	goal := c.roadmap.number(id)
	u.idle = false
	if goal == u.goal {
		return
	}
	u.lift()
	u.origin = u.at
	u.goal = goal
	u.mustPlan = true
	u.wasCutOff = false
	u.standing = newcomer
	u.progress = progress{}
	c.dropScripts(func(s *script) bool { return s.leader == u })
}

// At returns the graph's number for the node that the unit is on.
func (u *Member) At() int32 { return u.crowd.roadmap.ids[u.at] }
