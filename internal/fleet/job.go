package fleet

import (
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/astar/astar/internal/fault"
	"github.com/astar/astar/internal/num"
	"github.com/astar/astar/internal/search"
	"github.com/astar/astar/internal/task"
	"github.com/astar/astar/internal/threshold"
)

// A Job is some units, each of which must get from its start to its goal.
type Job struct {
	Starts, Goals []int32
	Rounds        int
	Progress      func(done, total int) // may be nil

	Floor
	SearchAlone func(unit int) error // looks for a path as if there were no others

	search   *search.Search
	roadmap  *roadmap
	units    []*unit
	reported int // to progress
}

// Solve returns each unit's node at each tick. It reads the graph through a search that has
// a space but no ends. If the rounds are cut short, it returns the best so far with the error.
func (j *Job) Solve(ctx context.Context, s *search.Search) ([]search.Result, error) {
	j.search = s
	if err := j.begin(ctx); err != nil {
		return nil, err
	}
	routes, err := j.run(ctx)
	if s.Edited() {
		return nil, fault.ErrChanged
	}
	return routes, err
}

// begin sets up the units.
func (j *Job) begin(ctx context.Context) error {
	if _, err := j.search.Space.Survey(task.Checkpoint{Ctx: ctx}); err != nil {
		return err
	}
	j.roadmap = j.newRoadmap(ctx)
	starts, err := j.place(j.Starts, "start")
	if err != nil {
		return err
	}
	goals, err := j.place(j.Goals, "goal")
	if err != nil {
		return err
	}
	for i := range starts {
		j.units = append(j.units, newUnit(j.roadmap, starts[i], goals[i]))
	}
	return j.roadmap.err
}

func (j *Job) newRoadmap(ctx context.Context) *roadmap {
	m := newRoadmap(ctx, arcsOf(j.search), j.OtherDiagonal)
	m.maxCost = num.WithDrift(j.search.Bound)
	if j.search.MaxNodes != 0 {
		m.allowance = allowance{int64(j.search.MaxNodes), math.MaxInt64 / 2}
	} else if j.Endless {
		m.maxNodes = search.DefaultMaxNodes
	}
	return m
}

// place returns the units' starts or goals as nodes of the roadmap.
func (j *Job) place(ids []int32, role string) ([]int32, error) {
	placed := make([]int32, len(ids))
	owners := make(map[int32]int, len(ids))
	for i, id := range ids {
		open, err := isOpen(j.search, id)
		owner, taken := owners[id]
		switch name := j.search.Caller.Name; {
		case err != nil:
			return nil, fmt.Errorf("%w, for unit %d", err, i)
		case !open:
			return nil, fmt.Errorf("%w: %s %s of unit %d is not open", fault.ErrBlocked, role, name(id), i)
		case taken:
			return nil, fmt.Errorf("astar: units %d and %d have the same %s, %s", owner, i, role, name(id))
		}
		owners[id] = i
		placed[i] = j.roadmap.number(id)
	}
	return placed, nil
}

func (j *Job) run(ctx context.Context) ([]search.Result, error) {
	if err := j.measureAll(); err != nil {
		return nil, err
	}
	count := len(j.units)
	solver := newJointSearch(j.roadmap, j.units, count)
	solver.onArrivals = func(arrived int) { j.report(count + arrived) }
	routes, err := solver.solve(j.search.MaxExpanded)
	if err != nil {
		return nil, err
	}
	rounds := j.total() - 2*count
	if rounds > 0 {
		improve(j.roadmap, j.units, routes, rounds, func(done int) { j.report(2*count + done) })
	}
	stop := j.roadmap.err
	if stop != nil && stop != ctx.Err() && !errors.Is(stop, fault.ErrLimit) {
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
func (j *Job) measureAll() error {
	for done := 0; done < len(j.units); {
		end := min(2*done+1, done+threshold.FleetBatch, len(j.units))
		j.roadmap.measureAll(j.units[done:end])
		for ; done < end; done++ {
			if err := j.measure(done); err != nil {
				return err
			}
		}
		j.report(done)
	}
	return nil
}

// measure finds a unit's distance from its start, which shows if its goal is out of reach.
func (j *Job) measure(i int) error {
	u := j.units[i]
	for j.roadmap.size() < threshold.FleetFlood && !u.knows(u.start) {
		u.advance()
	}
	// On a large or endless graph, Search has quicker ways to see that than a flood.
	var err error
	if j.roadmap.err == nil && !u.knows(u.start) {
		err = j.SearchAlone(i)
	}
	if err != nil && !errors.Is(err, fault.ErrNoPath) {
		return err
	}
	cutOff := err != nil || u.distance(u.start) == unreachable
	if cutOff && j.roadmap.err == nil {
		return fmt.Errorf("%w: unit %d cannot get from %v to %v, even alone", fault.ErrNoPath, i, j.search.Caller.Name(j.Starts[i]), j.search.Caller.Name(j.Goals[i]))
	}
	return j.roadmap.err
}

// total counts each unit twice, for being measured and for arriving, and then the rounds.
func (j *Job) total() int {
	return 2*len(j.units) + min(j.Rounds, math.MaxInt-2*len(j.units))
}

func (j *Job) report(done int) {
	if done > j.reported && j.Progress != nil && j.roadmap.poll() {
		j.reported = done
		j.Progress(done, j.total())
	}
}

func (j *Job) paths(routes [][]int32, expanded int) ([]search.Result, error) {
	if j.search.Edited() {
		return nil, fault.ErrChanged
	}
	paths := make([]search.Result, len(routes))
	for i, route := range routes {
		path := search.Result{IDs: make([]int32, len(route)), Cost: j.roadmap.costOf(route), Expanded: expanded}
		for tick, node := range route {
			path.IDs[tick] = j.roadmap.ids[node]
		}
		switch {
		case path.Cost == num.Inf:
			return nil, fmt.Errorf("%w: the total overflows for unit %d", fault.ErrInvalidCost, i)
		case path.Cost > j.roadmap.maxCost:
			return nil, fmt.Errorf("%w, and the path found for unit %d costs %v", fault.LimitReached("MaxCost", j.search.Bound), i, path.Cost)
		}
		paths[i] = path
	}
	return paths, nil
}
