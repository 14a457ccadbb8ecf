package astar

import (
	"context"
	"errors"
	"fmt"

	"github.com/astar/astar/internal/container"
	"github.com/astar/astar/internal/editlog"
	"github.com/astar/astar/internal/geom"
	"github.com/astar/astar/internal/graph"
	"github.com/astar/astar/internal/num"
	"github.com/astar/astar/internal/scratch"
	"github.com/astar/astar/internal/search"
	"github.com/astar/astar/internal/task"
)

// A session is one call of a Searcher. It translates between the user's nodes and the
// numbers that the search goes by. Its memory serves the next call too.
type session[N comparable] struct {
	lease scratch.Lease
	core  search.Search

	graph     Graph[N]
	stored    storedGraph[N] // the same, if it is one of this package's
	log       *editlog.Log   // its own, or that of a graph that it embeds; or nil
	heuristic Heuristic[N]
	trace     func(Step[N])
	query     Query[N]

	estimator estimator[N]
	nodes     nodeSource[N] // nil until bound

	// The sources are kept for their memory. Most are behind interfaces, so that a program
	// that has no use for one links none of its code.
	own            ownGraph[N]
	cells, network nodeSource[N]

	// Room for the query, and for Trace.
	pair             [2]N
	copiedNodes      []N
	copiedCosts      []float64
	opened, improved []Step[N]
}

func (c *session[N]) Leased() *scratch.Lease { return &c.lease }

// openSession leases a session with the default settings. It takes the last one, which
// may be nil, if that is free. Unless there is an error, the caller must close it.
func openSession[N comparable](g Graph[N], h Heuristic[N], last *session[N]) (*session[N], error) {
	stored, log, err := inspect(g)
	if err != nil {
		return nil, err
	}
	size := 0
	if stored != nil {
		size = stored.size()
	}
	c := last
	if c == nil || !c.lease.Reclaim(size) {
		c = scratch.Borrow((*session[N])(nil), size, func() scratch.Holder { return new(session[N]) }).(*session[N])
	}
	c.lease.Busy = true
	c.graph = g
	c.stored = stored
	c.log = log
	c.heuristic = h
	c.core.Caller = c
	c.core.Settings = search.Settings{Weight: 1, Bound: num.Inf}
	return c, nil
}

// close lets go of all that is the caller's. It gives the session back to the pool,
// unless its memory is huge and far more than this search needed.
func (c *session[N]) close() (kept bool) {
	wasteful := c.core.Release()
	if c.nodes != nil {
		c.nodes.release()
	}
	if c.trace != nil {
		c.opened = container.Wipe(c.opened)
		c.improved = container.Wipe(c.improved)
	}
	c.estimator.release()
	c.nodes = nil
	c.graph = nil
	c.stored = nil
	c.log = nil
	c.heuristic = nil
	c.trace = nil
	c.query = Query[N]{}
	c.pair = [2]N{}
	clear(c.copiedNodes)
	c.copiedNodes = c.copiedNodes[:0]
	if !wasteful {
		scratch.GiveBack(c)
	}
	return !wasteful
}

func (c *session[N]) setPair(start, goal N) {
	c.pair = [2]N{start, goal}
	c.query.Starts = c.pair[:1]
	c.query.Goals = c.pair[1:]
}

func (c *session[N]) setQuery(q Query[N]) error {
	switch {
	case len(q.Starts) == 0:
		return errors.New("astar: the query has no Starts")
	case len(q.Goals) == 0 && q.IsGoal == nil:
		return errors.New("astar: the query has no goals; set Goals or IsGoal")
	case len(q.Goals) > 0 && (q.IsGoal != nil || q.Estimate != nil):
		return errors.New("astar: the query has Goals, so it cannot have IsGoal or Estimate")
	case c.core.Closest && q.IsGoal != nil && q.Estimate == nil:
		return errors.New("astar: Closest with IsGoal needs an Estimate")
	}
	c.query = q
	if err := checkEndCosts("StartCosts", q.StartCosts, q.Starts); err != nil {
		return err
	}
	return checkEndCosts("GoalCosts", q.GoalCosts, q.Goals)
}

func checkEndCosts[N comparable](name string, costs []float64, nodes []N) error {
	if len(costs) != 0 && len(costs) != len(nodes) {
		return fmt.Errorf("astar: %s has %d costs for %d nodes", name, len(costs), len(nodes))
	}
	for i, cost := range costs {
		if !(cost >= 0) {
			return fmt.Errorf("%w: %s[%d], for %v, is %v", ErrInvalidCost, name, i, nodes[i], cost)
		}
	}
	return nil
}

// copyQuery lets the caller change its slices while the search is paused.
func (c *session[N]) copyQuery() {
	q := &c.query
	starts, startCosts := len(q.Starts), len(q.StartCosts)
	c.copiedNodes = append(append(c.copiedNodes, q.Starts...), q.Goals...)
	c.copiedCosts = append(append(c.copiedCosts[:0], q.StartCosts...), q.GoalCosts...)
	q.Starts, q.Goals = c.copiedNodes[:starts], c.copiedNodes[starts:]
	q.StartCosts, q.GoalCosts = c.copiedCosts[:startCosts], c.copiedCosts[startCosts:]
}

// find carries out the query from first to last.
func (c *session[N]) find(ctx context.Context) (Path[N], error) {
	if err := c.begin(); err != nil {
		return Path[N]{}, err
	}
	if c.stored == nil && c.own.space.MayDescend() && c.core.MayDescend() {
		if path, arrived := c.own.descend(ctx, &c.core); arrived {
			return path, nil
		}
	}
	return c.pathOf(c.core.Finish(ctx))
}

// begin does the quick part of set-up.
func (c *session[N]) begin() error {
	if err := c.translate(); err != nil {
		return err
	}
	return c.core.Begin()
}

func (c *session[N]) translateQuery(q Query[N]) error {
	if err := c.setQuery(q); err != nil {
		return err
	}
	return c.translate()
}

// translate gives the search its space, its guide and its ends.
func (c *session[N]) translate() error {
	if err := c.estimator.classify(c); err != nil {
		return err
	}
	if err := c.bind(); err != nil {
		return err
	}
	if c.core.Closest && c.heuristic == nil && !c.core.Space.HasRemoteness() {
		return errors.New("astar: Closest needs a Heuristic, except on a Grid")
	}
	return c.locateEnds()
}

// bind gives the search the graph as it is now. Any numbers given out so far still hold.
func (c *session[N]) bind() (err error) {
	var space search.Space
	if c.stored != nil {
		c.nodes, space, err = c.stored.bind(c)
	} else {
		c.nodes, space, err = c.own.bind(c, nil)
	}
	c.core.Bind(space, c.log)
	return err
}

func (c *session[N]) locateEnds() (err error) {
	r := &c.core.Request
	q := &c.query
	r.StartCount = len(q.Starts)
	r.GoalCount = len(q.Goals)
	r.TestsGoals = q.IsGoal != nil
	if r.Closest {
		if plane, ok := c.nodes.(cellSource[N]); ok {
			c.estimator.goals = plane.aimClosest(q.Goals, q.GoalCosts)
		}
	}
	r.Starts, err = c.locateAll(r.Starts[:0], q.Starts, q.StartCosts, r.StartRole())
	if err != nil {
		return err
	}
	r.Goals, err = c.locateAll(r.Goals[:0], q.Goals, q.GoalCosts, "goal")
	return err
}

// locateAll appends the numbers of some nodes, but not of those that cost +Inf.
// Queries often share a long list of goals, so it first tries the numbers that the
// last one left in the buffer.
func (c *session[N]) locateAll(located []graph.End, nodes []N, costs []float64, role string) (_ []graph.End, err error) {
	known := c.nodes.lasting()
	for i, n := range nodes {
		id := graph.None
		if len(located) < cap(located) {
			id = located[:len(located)+1][len(located)].ID
		}
		if uint(id) >= uint(len(known)) || known[id] != n {
			id, err = c.nodes.locate(n, role)
			if err != nil {
				return located, err
			}
		}
		if cost := graph.CostAt(costs, i); cost < num.Inf {
			located = append(located, graph.End{ID: id, Cost: cost})
		}
	}
	return located, nil
}

// isReversible reports whether the graph can be walked backward.
func (c *session[N]) isReversible() bool {
	if c.stored != nil {
		return c.stored.reversible()
	}
	_, ok := c.graph.(Reversible[N])
	return ok
}

// pathOf translates what a search has returned.
func (c *session[N]) pathOf(found search.Result, err error) (Path[N], error) {
	path := Path[N]{Cost: found.Cost, Expanded: found.Expanded}
	if found.IDs != nil {
		path.Nodes = c.nodes.nodes(found.IDs)
	}
	return path, err
}

// The rest makes a session the caller of its search.

func (c *session[N]) Name(id int32) string              { return fmt.Sprint(c.nodes.Node(id)) }
func (c *session[N]) IsGoal(id int32) bool              { return c.query.IsGoal(c.nodes.Node(id)) }
func (c *session[N]) AimGuide(at task.Checkpoint) error { return c.estimator.aim(at, c) }
func (c *session[N]) Ask(id int32) float64              { return c.estimator.ask(c.nodes.Node(id)) }
func (c *session[N]) Barrier(id int32) float64          { return c.estimator.barrier(c.nodes.Node(id)) }
func (c *session[N]) Remoteness(id int32) float64       { return c.estimator.remoteness(c.nodes.Node(id)) }

func (c *session[N]) Position(id int32) (geom.Position, error) {
	return c.estimator.guide.Position(c.nodes.Node(id))
}

func (c *session[N]) Reprice(cost float64, ids []int32) float64 {
	edges := edgesAt(c.graph)
	room := make([]Edge[N], 0, 16)
	for i := 1; i < len(ids) && cost < num.Inf; i++ {
		cost += cheapestEdge(edges(room, c.nodes.Node(ids[i-1]), cost), c.nodes.Node(ids[i]))
	}
	return cost
}

func (c *session[N]) Show(expanded search.Change, changes []search.Change) {
	c.opened = c.opened[:0]
	c.improved = c.improved[:0]
	for _, change := range changes {
		if change.Improved {
			c.improved = append(c.improved, c.stepOf(change))
		} else {
			c.opened = append(c.opened, c.stepOf(change))
		}
	}
	step := c.stepOf(expanded)
	step.Opened = c.opened
	step.Improved = c.improved
	c.trace(step)
}

func (c *session[N]) stepOf(at search.Change) Step[N] {
	return Step[N]{Node: c.nodes.Node(at.Node), G: at.G, H: at.H, F: at.G + float64(c.core.Tree.Weight*at.H)}
}
