package astar

import (
	"cmp"
	"errors"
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

// A job describes a distance field. The zero job is a search for a path.
type job struct {
	field    bool
	backward bool
	bound    float64
}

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
	grids    jumpSpace // and the cellSpace within it
	networks networkSpace[N]
}

const defaultMaxNodes = 1 << 24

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

// fail stops the search after the current expansion. The first fault stands.
func (r *run[N]) fail(err error) {
	r.fault = cmp.Or(r.fault, err)
}
