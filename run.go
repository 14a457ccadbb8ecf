package astar

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
)

// A space presents one kind of graph to the search loop as numbered nodes.
type space[N comparable] interface {
	// locate numbers a start or goal; role says which, for the error.
	locate(n N, role string) (int32, error)
	node(id int32) N
	estimate(id int32) float64
	// remoteness is the measure that Closest minimises.
	remoteness(id int32) float64
	// expand relaxes the successors of a node.
	expand(id int32)
	// path turns a chain of parents, start first, into nodes and their cost.
	path(trail []int32) ([]N, float64)
}

// A job says whether a run looks for a path or floods a distance field.
type job struct {
	field    bool
	backward bool
	bound    float64
}

var pathJob = job{}

// request is what one search was asked, and how far it has got.
type request[N comparable] struct {
	Searcher[N] // a copy of the settings
	job
	isGoal       func(N) bool
	goalEstimate func(N) float64

	space     space[N]
	size      int  // nodes that the graph is known to have; 1 if it does not say
	jumping   bool // the space passes over nodes without estimating them
	history   *history
	editsSeen uint64

	underWay        bool
	expanded        int
	fault           error // bad data met by the space
	verdict         error // why no goal can be reached, if that is known at the outset
	closest         int32
	leastRemoteness float64
}

// run is one search and the scratch memory that outlives it.
type run[N comparable] struct {
	frontier
	request[N]
	busy bool // inside a call that may reach the user's callbacks

	pair              [2]N
	starts, goals     []N
	startIDs, goalIDs []int32
	trail             []int32 // a path's nodes, or all of a field's
	opened, improved  []Step[N]

	graphs   graphSpace[N]
	cells    cellSpace
	networks networkSpace[N]
}

const (
	defaultMaxNodes = 1 << 24
	pollInterval    = 256 // expansions between looks at the context
)

var errPaused = errors.New("paused")

func (r *run[N]) begin(s *Searcher[N], q Query[N], j job) error {
	r.busy = true
	defer func() { r.busy = false }()

	r.request = request[N]{Searcher: *s, job: j, isGoal: q.IsGoal, goalEstimate: q.Estimate}
	r.starts, r.goals = append(r.starts[:0], q.Starts...), append(r.goals[:0], q.Goals...)
	if f, ok := r.Heuristic.(HeuristicFunc[N]); ok && f == nil || len(r.goals) == 0 {
		r.Heuristic = nil
	}
	if r.history = historyOf(r.Graph); r.history != nil {
		r.editsSeen = r.history.edits
	}
	if l, ok := r.Heuristic.(*Landmarks[N]); ok && !l.suit(r.history) {
		return errors.New("astar: the landmarks are nil or were made for another graph")
	}
	limit := cmp.Or(r.MaxCost, infinity)
	if j.field {
		limit, r.Weight, r.Closest = j.bound, 1, false
	}
	r.policy = policy{
		weight:       max(r.Weight, 1),
		budget:       min(limit*(1+tolerance), math.MaxFloat64),
		spendBudget:  r.Closest,
		neverReopen:  j.field,
		trackChanges: r.Trace != nil,
	}
	err := r.start()
	r.underWay = err == nil
	return err
}

// start picks the space and opens the start nodes.
func (r *run[N]) start() (err error) {
	r.forget()
	r.trail, r.jumping = r.trail[:0], false
	if b := asBuiltin(r.Graph); b != nil {
		r.size = b.size()
		r.reserve(r.size)
		err = b.prepare(r)
	} else {
		r.size = 1
		r.MaxNodes = min(cmp.Or(r.MaxNodes, defaultMaxNodes), maxTableNodes)
		err = r.graphs.prepare(r, r.Graph, nil)
	}
	if err != nil {
		return err
	}
	slices.Sort(r.goalIDs)
	r.closest, r.leastRemoteness = r.startIDs[0], infinity
	if r.verdict != nil && !r.Closest {
		return nil
	}
	for _, id := range r.startIDs {
		if r.improves(id, 0) {
			r.relax(id, none, anyDirection, 0, r.space.estimate(id))
		}
	}
	return r.fault
}

// enter adopts a space and numbers the ends of the search in it.
func (r *run[N]) enter(s space[N]) error {
	r.space, r.startIDs, r.goalIDs = s, r.startIDs[:0], r.goalIDs[:0]
	for _, n := range r.starts {
		id, err := s.locate(n, r.startRole())
		if err != nil {
			return err
		}
		r.startIDs = append(r.startIDs, id)
	}
	for _, n := range r.goals {
		id, err := s.locate(n, "goal")
		if err != nil {
			return err
		}
		r.goalIDs = append(r.goalIDs, id)
	}
	return nil
}

func (j job) startRole() string {
	if j.backward {
		return "goal"
	}
	return "start"
}

// maySkip reports whether the settings let a space pass over nodes.
func (r *run[N]) maySkip() bool {
	return !r.Plain && r.Trace == nil && len(r.goalIDs) == 1
}

// trustHeuristic notes that the heuristic is consistent, so that Weight keeps
// its bound without reopening. A budget still needs every improvement.
func (r *run[N]) trustHeuristic() {
	r.neverReopen = r.field || r.weight > 1 && r.budget == math.MaxFloat64
}

// search is the A* loop. It returns the goal reached, or why it stopped.
func (r *run[N]) search(ctx context.Context, pauseAt int) (int32, error) {
	maxExpanded, maxNodes := cmp.Or(r.MaxExpanded, math.MaxInt), cmp.Or(r.MaxNodes, math.MaxInt)
	for pollAt := r.expanded; ; {
		if r.expanded >= pollAt {
			if err := ctx.Err(); err != nil {
				return none, err
			}
			if r.expanded >= pauseAt {
				return none, errPaused
			}
			pollAt = min(r.expanded+pollInterval, pauseAt)
		}
		if r.reached > maxNodes {
			return none, fmt.Errorf("%w: MaxNodes is %d", ErrLimit, maxNodes)
		}
		id := r.queue.pop(r.records)
		if id == none {
			return none, r.exhausted()
		}
		if r.arrived(id) {
			return id, nil
		}
		if r.Closest {
			r.considerClosest(id)
		} else if r.field {
			r.trail = append(r.trail, id)
		}
		if r.expanded >= maxExpanded {
			return none, fmt.Errorf("%w: MaxExpanded is %d", ErrLimit, maxExpanded)
		}
		r.expanded++
		r.records[id].mark |= closed
		if r.Trace != nil {
			r.expandAndTrace(id)
		} else {
			r.space.expand(id)
		}
		if r.fault != nil {
			return none, r.fault
		}
	}
}

func (r *run[N]) arrived(id int32) bool {
	if len(r.goalIDs) == 1 {
		return id == r.goalIDs[0]
	}
	return r.arrivedAtAny(id)
}

func (r *run[N]) arrivedAtAny(id int32) bool {
	if r.isGoal != nil {
		return r.isGoal(r.space.node(id))
	}
	_, listed := slices.BinarySearch(r.goalIDs, id)
	return listed
}

func (r *run[N]) considerClosest(id int32) {
	d := r.space.remoteness(id)
	if d < r.leastRemoteness || d == r.leastRemoteness && r.records[id].g < r.records[r.closest].g {
		r.closest, r.leastRemoteness = id, d
	}
}

// exhausted explains an empty queue. It is how a field ends well.
func (r *run[N]) exhausted() error {
	switch {
	case r.cut > 0 && r.budget == math.MaxFloat64:
		r.fail(fmt.Errorf("%w: the total overflows at %v", ErrInvalidCost, r.space.node(r.lastCut)))
		return r.fault
	case r.field:
		return nil
	case r.cut > 0:
		return fmt.Errorf("%w: MaxCost is %v", ErrLimit, r.MaxCost)
	}
	return cmp.Or(r.verdict, ErrNoPath)
}

// resume runs the loop for a while and, if the search ends, builds its result.
func (r *run[N]) resume(ctx context.Context, expansions int) (path Path[N], done bool, err error) {
	r.busy, r.underWay = true, false // a panic in a callback ends the search
	defer func() { r.busy = false }()

	pauseAt := r.expanded + min(expansions, math.MaxInt-r.expanded)
	for !r.edited() {
		var end int32
		end, err = r.search(ctx, pauseAt)
		if err == errPaused {
			r.underWay = true
			return Path[N]{Expanded: r.expanded}, false, nil
		}
		path, err = r.conclude(end, err)
		if !r.jumping || !r.anyPruned || r.fault != nil {
			break
		}
		// The heuristic closes cells, which jumps cannot go round.
		r.Plain = true
		if r.fault = r.start(); r.fault != nil {
			break
		}
	}
	if r.edited() {
		r.fault = ErrChanged
	}
	if r.fault != nil {
		return Path[N]{Expanded: r.expanded}, true, r.fault
	}
	return path, true, err
}

func (r *run[N]) edited() bool {
	return r.history != nil && r.history.edits != r.editsSeen
}

// conclude builds the path to the goal, or to the closest node if one is due.
func (r *run[N]) conclude(end int32, err error) (Path[N], error) {
	if err == nil {
		err = r.verdict // the goal reached was a stand-in
	} else if err != r.verdict && errors.Is(r.verdict, ErrBlocked) {
		err = fmt.Errorf("%w; %w", r.verdict, err)
	}
	if end == none && r.Closest {
		end = r.closest
	}
	path := Path[N]{Expanded: r.expanded}
	if end == none || r.fault != nil {
		return path, err
	}
	r.trail = r.trail[:0]
	for id := end; id != none; id = r.records[id].parent {
		r.trail = append(r.trail, id)
	}
	slices.Reverse(r.trail)
	path.Nodes, path.Cost = r.space.path(r.trail)
	if !(path.Cost < infinity) {
		r.fail(fmt.Errorf("%w: a step of the path found is gone", ErrChanged))
	}
	return path, err
}

// nodesOf lists the nodes of a trail in a new slice.
func (r *run[N]) nodesOf(trail []int32) []N {
	nodes := make([]N, len(trail))
	for i, id := range trail {
		nodes[i] = r.space.node(id)
	}
	return nodes
}

// fail stops the search after the current expansion. The first fault stands.
func (r *run[N]) fail(err error) {
	r.fault = cmp.Or(r.fault, err)
}

// askHeuristic returns the user's estimate from n to the nearest goal.
func (r *run[N]) askHeuristic(n N) float64 {
	if r.goalEstimate != nil {
		return r.checkEstimate(n, r.goalEstimate(n))
	}
	if r.Heuristic == nil {
		return 0
	}
	least := infinity
	for _, goal := range r.goals {
		if h := r.checkEstimate(n, r.Heuristic.Estimate(n, goal)); h < least {
			least = h
		}
	}
	return least
}

func (r *run[N]) checkEstimate(n N, h float64) float64 {
	if h >= 0 {
		return h
	}
	r.fail(fmt.Errorf("%w: the estimate at %v is %v", ErrInvalidCost, n, h))
	return infinity
}

// needHeuristic refuses Closest where nothing measures closeness.
func (r *run[N]) needHeuristic() error {
	if r.Closest && r.Heuristic == nil && r.goalEstimate == nil {
		return errors.New("astar: Closest needs a Heuristic, except on a Grid")
	}
	return nil
}
