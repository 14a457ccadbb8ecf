package astar

import (
	"context"
	"fmt"

	"github.com/astar/astar/internal/fleet"
	"github.com/astar/astar/internal/graph"
	"github.com/astar/astar/internal/grid"
	"github.com/astar/astar/internal/num"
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
