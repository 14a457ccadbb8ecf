package astar

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/astar/astar/internal/editlog"
	"github.com/astar/astar/internal/fleet"
	"github.com/astar/astar/internal/graph"
	"github.com/astar/astar/internal/grid"
	"github.com/astar/astar/internal/num"
	"github.com/astar/astar/internal/search"
)

// FleetOptions are the settings of [Searcher.Fleet].
type FleetOptions struct {
	// Rounds is how many times to improve the first solution. A round plans up to
	// eight units again, so a few rounds for each unit are a good start. More rounds
	// never add to the ticks that the units take in all.
	Rounds int

	// Progress, if set, is called on the caller's goroutine as the work
	// advances. On success the last call has done equal to total.
	Progress func(done, total int)
}

// Fleet finds paths on which many units reach their goals without colliding, which is
// known as multi-agent pathfinding. Unit i goes from starts[i] to goals[i].
// For units that keep getting new goals, or a map that changes under them, use [Searcher.Crowd].
//
// Nodes[t] of a path is where its unit is at tick t. In each tick a unit waits or
// takes one edge, and at least one unit moves. No two share a node, swap places along
// an edge, or cross on the diagonals of a grid. A path ends when its unit arrives for
// good, and the unit then stays there. Its Cost is that of the edges taken, and its
// Expanded counts the joint moves that the whole call tried.
//
// Units prefer cheap edges, but one may take a dear edge to make way for another; only
// a closed edge is never taken. The solution need not be the shortest, and
// [FleetOptions].Rounds shorten it. If ctx ends or MaxNodes is reached during those,
// Fleet returns the best solution so far along with the error.
//
// The graph must be a [Grid], a [Network] or [Reversible], and a unit must fit in one
// cell. If there is a solution, Fleet finds one unless it meets a limit. The error is
// [ErrNoPath] if it has proved that there is none, [ErrLimit] if it has met a limit,
// and [ErrChanged] if a callback has edited the graph.
//
// MaxExpanded limits the joint moves tried, and MaxNodes the distances to goals that
// are stored for all units together. By default, a hopeless job ends after some
// seconds, and the distances may take 2 GiB. MaxCost is a check on each path of the
// solution, and does not steer the search. The other settings have no effect.
func (s *Searcher[N]) Fleet(ctx context.Context, starts, goals []N, opts FleetOptions) ([]Path[N], error) {
	c, err := s.acquireFor(ctx, "Fleet")
	if err != nil {
		return nil, err
	}
	defer s.release()
	job, err := fleetJob(ctx, c, starts, goals, opts)
	if err != nil {
		return nil, err
	}
	lone := Searcher[N]{Graph: s.Graph, MaxNodes: s.MaxNodes}
	job.SearchAlone = func(unit int) error {
		_, err := lone.Search(ctx, starts[unit], goals[unit])
		return err
	}
	routes, err := job.Solve(ctx, &c.core)
	if routes == nil {
		return nil, err
	}
	paths := make([]Path[N], len(routes))
	for i, route := range routes {
		paths[i], _ = c.pathOf(route, nil)
	}
	return paths, err
}

// fleetJob refuses bad input, and numbers the ends.
func fleetJob[N comparable](ctx context.Context, c *session[N], starts, goals []N, opts FleetOptions) (*fleet.Job, error) {
	switch {
	case len(starts) != len(goals):
		return nil, fmt.Errorf("astar: Fleet has %d starts and %d goals; each unit needs one of each", len(starts), len(goals))
	case opts.Rounds < 0:
		return nil, fmt.Errorf("astar: Rounds is %d; it must be 0 or more", opts.Rounds)
	case ctx.Err() != nil:
		return nil, ctx.Err()
	}
	if err := c.translate(); err != nil {
		return nil, err
	}
	floor, err := floorOf(c, "Fleet")
	if err != nil {
		return nil, err
	}
	job := &fleet.Job{Floor: floor, Rounds: opts.Rounds, Progress: opts.Progress}
	job.Starts, err = locateUnits(c, starts, "start")
	if err != nil {
		return nil, err
	}
	job.Goals, err = locateUnits(c, goals, "goal")
	return job, err
}

func locateUnits[N comparable](c *session[N], nodes []N, role string) (ids []int32, err error) {
	ids = make([]int32, len(nodes))
	for i, n := range nodes {
		ids[i], err = c.nodes.locate(n, role)
		if err != nil {
			return nil, fmt.Errorf("%w, for unit %d", err, i)
		}
	}
	return ids, nil
}

// floorOf describes the graph of a session that is bound. In the name of a call, it refuses
// one on which units cannot be kept apart.
func floorOf[N comparable](c *session[N], call string) (fleet.Floor, error) {
	floor := fleet.Floor{Endless: c.stored == nil}
	if !c.isReversible() {
		return floor, fmt.Errorf("astar: %s needs a Grid, a Network or a Reversible graph; see Undirected", call)
	}
	inner, _ := unwrap(c.graph)
	if _, posed := inner.(interface{ isNumbered() }); posed {
		return floor, fmt.Errorf("astar: %s cannot serve Poses, where units with different headings would share a cell", call)
	}
	host, onGrid := inner.(interface{ inner() *grid.Grid })
	if !onGrid || logOf(inner) == nil {
		return floor, nil
	}
	if source, ok := c.nodes.(nodeSource[Point]); ok && host.inner().DiagonalsMayCross() {
		floor.OtherDiagonal = diagonalFinder(source)
	}
	return floor, checkUnitsOfOneCell(host.inner(), call)
}

func checkUnitsOfOneCell(g *grid.Grid, call string) error {
	switch v := g.View(); {
	case v != nil && v.Shape.Size > 1:
		return fmt.Errorf("astar: %s needs units of one cell, but Rules.Size is %d", call, v.Shape.Size)
	case v != nil && v.Shape.Radius > 0.5:
		return fmt.Errorf("astar: %s needs units of one cell, but Rules.Radius is %v, which is over 0.5", call, v.Shape.Radius)
	}
	return nil
}

// diagonalFinder returns a function that gives the ends of the diagonal that crosses a step, or none.
func diagonalFinder(cells nodeSource[Point]) func(from, to int32) (a, b int32) {
	return func(from, to int32) (a, b int32) {
		p, q := cells.Node(from), cells.Node(to)
		if num.Abs(p.X-q.X) != 1 || num.Abs(p.Y-q.Y) != 1 {
			return graph.None, graph.None
		}
		a, errA := cells.locate(Pt(p.X, q.Y), "node")
		b, errB := cells.locate(Pt(q.X, p.Y), "node")
		if errA != nil || errB != nil { // no unit can be on a cell that has no number
			return graph.None, graph.None
		}
		return a, b
	}
}

// Crowd is some units that move a tick at a time, and get new goals for as long as the
// program runs. That is known as lifelong multi-agent pathfinding. Make one with
// [Searcher.Crowd], and use it on one goroutine at a time.
//
// As in [Searcher.Fleet], no two units share a node, swap places along an edge, or cross
// on the diagonals of a grid. Each takes a cheap route that avoids going against the others,
// and the unit with the oldest job has right of way. Where units jam, a search of the nodes
// around them, or a series of swaps, gets them past each other. The same calls give the same moves.
//
// The graph may change between ticks, by an edit or because a rule or a graph of your own
// answers otherwise. No unit takes an edge that is closed. An edit that closes a route is
// heeded at once; units find other changes when they come to them, or in turn over the next ticks.
// A unit whose cell is closed under it stays there, and goes on when the cell is opened.
type Crowd[N comparable] struct {
	session session[N]
	core    *fleet.Crowd
	log     *editlog.Log // that the core has followed
	units   []crowdUnit[N]
	index   map[int]int // by number: where the unit is in that
	added   int
}

// A crowdUnit keeps its nodes, as their numbers do not outlast a load into the grid.
type crowdUnit[N comparable] struct {
	number   int
	member   *fleet.Member
	at, goal N
	hasGoal  bool
}

// Crowd returns an empty crowd on the graph, which must be one that Fleet takes.
// Prefer [Searcher.Fleet] if there is just one batch of journeys, or you need the paths in advance.
//
// Heuristic guides the search for each unit's route, and MaxNodes limits it. The other
// settings have no effect, and nor do later changes to s.
func (s *Searcher[N]) Crowd() (*Crowd[N], error) {
	if _, err := s.acquireFor(context.Background(), "Crowd"); err != nil {
		return nil, err
	}
	s.release()
	c := &Crowd[N]{index: map[int]int{}}
	c.session.graph = s.Graph
	c.session.heuristic = s.Heuristic
	c.session.core.Caller = &c.session
	c.session.core.Settings = search.Settings{Weight: 1, Bound: num.Inf, MaxNodes: s.MaxNodes}
	defer c.leave()
	if _, err := c.enter(); err != nil {
		return nil, err
	}
	return c, nil
}

// check refuses a crowd that cannot be changed.
func (c *Crowd[N]) check() error {
	switch {
	case c == nil || c.index == nil:
		return errors.New("astar: the crowd is nil or was not made by a Searcher")
	case c.session.lease.Busy:
		return errors.New("astar: a Crowd was changed from its own callback")
	}
	return nil
}

// enter takes the graph as it is now. The caller must leave, even after an error.
func (c *Crowd[N]) enter() (floor fleet.Floor, err error) {
	s := &c.session
	s.lease.Busy = true
	s.stored, s.log, err = inspect(s.graph)
	if err != nil {
		return floor, err
	}
	s.query = Query[N]{}
	s.core.Invalid = nil
	if err := s.translate(); err != nil {
		return floor, err
	}
	floor, err = floorOf(s, "Crowd")
	if err == nil && (c.core == nil || c.log != s.log) {
		err = c.startAfresh()
	}
	return floor, err
}

func (c *Crowd[N]) leave() { c.session.lease.Busy = false }

// startAfresh puts the units on a graph that is new, or into which another has been loaded.
func (c *Crowd[N]) startAfresh() error {
	s := &c.session
	core := fleet.NewCrowd(&s.core, (*crowdHost[N])(s))
	members := make([]*fleet.Member, len(c.units))
	for i, u := range c.units {
		id, err := s.nodes.locate(u.at, "position")
		if err != nil {
			return fmt.Errorf("%w, for unit %d", err, u.number)
		}
		members[i] = core.Add(id, u.number)
		if goal, err := s.nodes.locate(u.goal, "goal"); u.hasGoal && err == nil { // else it is out of reach
			core.SetGoal(members[i], goal)
		}
	}
	for i := range c.units {
		c.units[i].member = members[i]
	}
	c.core = core
	c.log = s.log
	return nil
}

// Add puts a new unit on a node, and returns its number. Numbers count up from 0. Until the
// unit has a goal it stays there, but makes way for others and then comes back.
//
// The error is [ErrBlocked] if the node is a wall or has a unit on it, and [ErrOutOfBounds] if
// the graph does not have it.
func (c *Crowd[N]) Add(at N) (unit int, err error) {
	if err := c.check(); err != nil {
		return -1, err
	}
	defer c.leave()
	if _, err := c.enter(); err != nil {
		return -1, err
	}
	id, err := c.session.nodes.locate(at, "position")
	if err != nil {
		return -1, err
	}
	if err := c.core.CheckFree(id); err != nil {
		return -1, err
	}
	unit = c.added
	c.added++
	c.index[unit] = len(c.units)
	c.units = append(c.units, crowdUnit[N]{number: unit, member: c.core.Add(id, unit), at: at})
	return unit, nil
}

// find returns a unit that is to be changed.
func (c *Crowd[N]) find(unit int) (*crowdUnit[N], error) {
	if err := c.check(); err != nil {
		return nil, err
	}
	switch i, found := c.index[unit]; {
	case found:
		return &c.units[i], nil
	case unit >= 0 && unit < c.added:
		return nil, fmt.Errorf("astar: unit %d has been removed from the crowd", unit)
	}
	return nil, fmt.Errorf("astar: the crowd has no unit %d", unit)
}

// Remove takes a unit off the graph. Its number is not used again.
func (c *Crowd[N]) Remove(unit int) error {
	u, err := c.find(unit)
	if err != nil {
		return err
	}
	c.core.Remove(u.member)
	last := len(c.units) - 1
	*u = c.units[last]
	c.index[u.number] = c.index[unit]
	delete(c.index, unit)
	c.units = slices.Delete(c.units, last, last+1)
	return nil
}

// SetGoal gives a unit a goal, which it keeps until it is given another. Once there it stays,
// but makes way for others and then comes back. Units that share a goal take turns at it. To
// set the goal that a unit already has changes nothing.
//
// If the goal is a wall or out of reach, the unit waits, and sets off when a way opens. The
// error is [ErrOutOfBounds] if the graph does not have the goal.
func (c *Crowd[N]) SetGoal(unit int, goal N) error {
	u, err := c.find(unit)
	if err != nil {
		return err
	}
	defer c.leave()
	if _, err := c.enter(); err != nil {
		return err
	}
	id, err := c.session.nodes.locate(goal, "goal")
	if err != nil {
		return fmt.Errorf("%w, for unit %d", err, unit)
	}
	c.core.SetGoal(u.member, id)
	u.goal = goal
	u.hasGoal = true
	return nil
}

// At returns where a unit is, or false if the crowd has no such unit.
func (c *Crowd[N]) At(unit int) (N, bool) {
	if c != nil {
		if i, found := c.index[unit]; found {
			return c.units[i].at, true
		}
	}
	var none N
	return none, false
}

// Tick lets each unit wait or take one edge, whatever that edge costs. It first finds routes
// for the units that need them, so a tick after many new goals takes longer, as does one in a jam.
//
// If there is an error, no unit has moved. If ctx ends, call Tick again and it carries on. Meanwhile
// another goroutine may finish a bounded search for a way out of a jam, which does not touch the graph.
//
// The error is [ErrLimit] if the search for a route has met MaxNodes; it names the unit, which needs
// another goal. It is [ErrChanged] if a callback has edited the graph, [ErrInvalidCost] for a
// bad rule, and [ErrOutOfBounds] if a map that was loaded into the grid leaves a unit off it.
func (c *Crowd[N]) Tick(ctx context.Context) error {
	if err := c.check(); err != nil {
		return err
	}
	if ctx == nil {
		return errNilContext
	}
	defer c.leave()
	floor, err := c.enter()
	if err != nil {
		return err
	}
	if err := c.core.Tick(ctx, floor); err != nil {
		return err
	}
	for i := range c.units {
		u := &c.units[i]
		u.at = c.session.nodes.Node(u.member.At())
	}
	return nil
}

// crowdHost is a session as a crowd sees it.
type crowdHost[N comparable] session[N]

func (h *crowdHost[N]) BeginSearch(from, goal int32) error {
	s := (*session[N])(h)
	s.setPair(s.nodes.Node(from), s.nodes.Node(goal))
	return s.begin()
}

func (h *crowdHost[N]) Renumber(ids []int32) {
	nodes := h.own.nodes(ids)
	h.own.forgetNodes()
	for k, n := range nodes {
		ids[k], _ = h.own.locate(n, "node") // it has done so before
	}
}
