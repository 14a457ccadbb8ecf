package astar

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/astar/astar/internal/threshold"
)

// This file is the way into multi-agent pathfinding. fleet_map.go reads the graph,
// fleet_distance.go measures it for each unit, fleet_solve.go finds a first solution
// with fleet_move.go, and fleet_improve.go shortens that with fleet_intervals.go.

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
	search, err := s.acquire(ctx)
	if err != nil {
		return nil, err
	}
	defer s.release()
	switch {
	case len(starts) != len(goals):
		return nil, fmt.Errorf("astar: Fleet has %d starts and %d goals; each unit needs one of each", len(starts), len(goals))
	case opts.Rounds < 0:
		return nil, fmt.Errorf("astar: Rounds is %d; it must be 0 or more", opts.Rounds)
	}
	job := fleetJob[N]{search: search, starts: starts, goals: goals, opts: opts}
	job.lone = Searcher[N]{Graph: s.Graph, MaxNodes: s.MaxNodes}
	if err := job.begin(ctx); err != nil {
		return nil, err
	}
	paths, err := job.run(ctx)
	if search.edited() {
		return nil, ErrChanged
	}
	return paths, err
}

// A fleetJob is one call of Fleet. It alone knows the type of the nodes.
type fleetJob[N comparable] struct {
	*search[N]
	starts, goals []N
	opts          FleetOptions
	lone          Searcher[N] // for a unit by itself

	roadmap  *roadmap
	units    []*unit
	reported int // to Progress
}

// begin refuses bad input, and sets up the units.
func (j *fleetJob[N]) begin(ctx context.Context) error {
	j.heuristic = nil
	j.seekCheapest()
	if err := cmp.Or(ctx.Err(), j.refuseTimed("Fleet"), j.bindSpace()); err != nil {
		return err
	}
	grid, err := j.gridUnder()
	if err != nil {
		return err
	}
	j.ends.starts = j.ends.starts[:0]
	j.ends.goals = j.ends.goals[:0]
	if _, err := j.space.survey(checkpoint{ctx: ctx}); err != nil {
		return err
	}
	j.roadmap = j.newRoadmap(ctx, grid)
	starts, err := j.place(j.starts, "start")
	if err != nil {
		return err
	}
	goals, err := j.place(j.goals, "goal")
	if err != nil {
		return err
	}
	for i := range starts {
		j.units = append(j.units, newUnit(j.roadmap, starts[i], goals[i]))
	}
	return j.roadmap.err
}

// gridUnder returns the grid that the graph is or embeds, if any. It refuses a graph
// that Fleet cannot serve.
func (j *fleetJob[N]) gridUnder() (*Grid, error) {
	graph := withoutDense(j.graph)
	_, reversible := graph.(Reversible[N])
	if !reversible && (j.stored == nil || !j.stored.reversible()) {
		return nil, errors.New("astar: Fleet needs a Grid, a Network or a Reversible graph; see Undirected")
	}
	if _, posed := j.space.(vagueSpace); posed {
		return nil, errors.New("astar: Fleet cannot serve Poses, where units with different headings would share a cell")
	}
	for wrapper, wraps := graph.(undirected[N]); wraps; wrapper, wraps = graph.(undirected[N]) {
		graph = withoutDense(wrapper.Graph)
	}
	host, onGrid := graph.(interface{ grid() *Grid })
	if !onGrid || logOf(graph) == nil {
		return nil, nil
	}
	grid := host.grid()
	switch v := grid.view(); {
	case v != nil && v.shape.size > 1:
		return nil, fmt.Errorf("astar: Fleet needs units of one cell, but Rules.Size is %d", v.shape.size)
	case v != nil && v.shape.radius > 0.5:
		return nil, fmt.Errorf("astar: Fleet needs units of one cell, but Rules.Radius is %v, which is over 0.5", v.shape.radius)
	}
	return grid, nil
}

func (g *Grid) grid() *Grid { return g }

// defaultTableBytes is how much memory the units' distances may take by default.
const defaultTableBytes = 1 << 31

func (j *fleetJob[N]) newRoadmap(ctx context.Context, grid *Grid) *roadmap {
	m := &roadmap{ctx: ctx, maxNodes: maxTableNodes, maxCost: withDrift(j.bound), workers: []*measurer{{}}}
	m.allowance = allowance{math.MaxInt64, defaultTableBytes}
	if j.maxNodes != 0 {
		m.allowance = allowance{int64(j.maxNodes), math.MaxInt64 / 2}
	} else if j.stored == nil {
		m.maxNodes = defaultMaxNodes
	}
	m.appendArcs = func(dst []arc, id int32, backward bool) ([]arc, error) {
		if j.edited() {
			return dst, ErrChanged
		}
		return j.space.appendArcs(dst, id, backward)
	}
	mayCross := grid != nil && !grid.Moves().hex() && (grid.Moves() != Four || grid.terrain().hasEdges())
	if cells, ok := j.space.(space[Point]); ok && mayCross {
		m.otherDiagonal = func(from, to int32) (a, b int32) { return otherDiagonal(cells, from, to) }
	}
	return m
}

// otherDiagonal returns the ends of the diagonal that crosses a step, or none.
func otherDiagonal(cells space[Point], from, to int32) (a, b int32) {
	p, q := cells.node(from), cells.node(to)
	if abs(p.X-q.X) != 1 || abs(p.Y-q.Y) != 1 {
		return none, none
	}
	a, errA := cells.locate(Pt(p.X, q.Y), "node")
	b, errB := cells.locate(Pt(q.X, p.Y), "node")
	if errA != nil || errB != nil { // no unit can be on a cell that has no number
		return none, none
	}
	return a, b
}

// place returns the units' starts or goals as nodes of the roadmap.
func (j *fleetJob[N]) place(nodes []N, role string) ([]int32, error) {
	placed := make([]int32, len(nodes))
	owners := make(map[int32]int, len(nodes))
	cells, onGrid := j.space.(interface {
		cost(id int32) (float64, error)
	})
	for i, n := range nodes {
		id, err := j.space.locate(n, role)
		cost := 0.0
		if err == nil && onGrid {
			cost, err = cells.cost(id)
		}
		owner, taken := owners[id]
		switch {
		case err != nil:
			return nil, fmt.Errorf("%w, for unit %d", err, i)
		case cost == infinity:
			return nil, fmt.Errorf("%w: %s %v of unit %d is not open", ErrBlocked, role, n, i)
		case taken:
			return nil, fmt.Errorf("astar: units %d and %d have the same %s, %v", owner, i, role, n)
		}
		owners[id] = i
		placed[i] = j.roadmap.number(id)
	}
	return placed, nil
}

func (j *fleetJob[N]) run(ctx context.Context) ([]Path[N], error) {
	if err := j.measureAll(ctx); err != nil {
		return nil, err
	}
	count := len(j.units)
	solver := newJointSearch(j.roadmap, j.units)
	solver.onArrivals = func(arrived int) { j.report(count + arrived) }
	routes, err := solver.solve(j.maxExpanded)
	if err != nil {
		return nil, err
	}
	rounds := j.total() - 2*count
	if rounds > 0 {
		improve(j.roadmap, j.units, routes, rounds, func(done int) { j.report(2*count + done) })
	}
	stop := j.roadmap.err
	if stop != nil && stop != ctx.Err() && !errors.Is(stop, ErrLimit) {
		return nil, stop
	}
	if stop == nil {
		j.report(j.total())
	}
	paths, err := j.paths(routes, solver.expanded)
	if err != nil {
		return nil, err
	}
	return paths, stop
}

// measureAll takes the units in growing batches. The first few read most of the graph,
// so that the later ones can be measured side by side.
func (j *fleetJob[N]) measureAll(ctx context.Context) error {
	for done := 0; done < len(j.units); {
		end := min(2*done+1, done+threshold.FleetBatch, len(j.units))
		j.roadmap.measureAll(j.units[done:end])
		for ; done < end; done++ {
			if err := j.measure(ctx, done); err != nil {
				return err
			}
		}
		j.report(done)
	}
	return nil
}

// measure finds a unit's distance from its start, which shows if its goal is out of reach.
func (j *fleetJob[N]) measure(ctx context.Context, i int) error {
	u := j.units[i]
	for j.roadmap.size() < threshold.FleetFlood && !u.knows(u.start) {
		u.advance()
	}
	// On a large or endless graph, Search has quicker ways to see that than a flood.
	var err error
	if j.roadmap.err == nil && !u.knows(u.start) {
		_, err = j.lone.Search(ctx, j.starts[i], j.goals[i])
	}
	if err != nil && !errors.Is(err, ErrNoPath) {
		return err
	}
	cutOff := err != nil || u.distance(u.start) == unreachable
	if cutOff && j.roadmap.err == nil {
		return fmt.Errorf("%w: unit %d cannot get from %v to %v, even alone", ErrNoPath, i, j.starts[i], j.goals[i])
	}
	return j.roadmap.err
}

// total counts each unit twice, for being measured and for arriving, and then the rounds.
func (j *fleetJob[N]) total() int {
	return 2*len(j.units) + min(j.opts.Rounds, math.MaxInt-2*len(j.units))
}

func (j *fleetJob[N]) report(done int) {
	if done > j.reported && j.opts.Progress != nil && j.roadmap.poll() {
		j.reported = done
		j.opts.Progress(done, j.total())
	}
}

func (j *fleetJob[N]) paths(routes [][]int32, expanded int) ([]Path[N], error) {
	if j.edited() {
		return nil, ErrChanged
	}
	paths := make([]Path[N], len(routes))
	for i, route := range routes {
		path := Path[N]{Nodes: make([]N, len(route)), Cost: j.roadmap.costOf(route), Expanded: expanded}
		for tick, node := range route {
			path.Nodes[tick] = j.space.node(j.roadmap.ids[node])
		}
		switch {
		case path.Cost == infinity:
			return nil, fmt.Errorf("%w: the total overflows for unit %d", ErrInvalidCost, i)
		case path.Cost > j.roadmap.maxCost:
			return nil, fmt.Errorf("%w, and the path found for unit %d costs %v", limitReached("MaxCost", j.bound), i, path.Cost)
		}
		paths[i] = path
	}
	return paths, nil
}
