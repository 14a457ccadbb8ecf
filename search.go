package astar

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
)

// request is what one search was asked. It does not change once begun.
type request[N comparable] struct {
	Searcher[N] // a copy of the settings
	Query[N]
	guide    guide[N]
	bound    float64 // most that a path may cost; +Inf is no limit
	backward bool    // against the edges, from the goals
}

func (r *request[N]) startRole() string {
	if r.backward {
		return "goal"
	}
	return "start"
}

// search takes one request from settings to plan to loop to path. Its memory
// serves the next request too.
type search[N comparable] struct {
	request[N]
	progress[N]
	ends     ends
	frontier frontier

	busy   bool // inside a call that may reach the user's callbacks
	pair   [2]N
	copied []N // the request's starts and goals
	spaces spaces[N]
	tracer tracer[N]
}

// progress is how far a search has got.
type progress[N comparable] struct {
	space     space[N]
	size      int // nodes that the graph is known to have; 1 if it does not say
	history   *history
	editsSeen uint64

	plan     plan
	setbacks setback
	engine   engine[N]
	underWay bool

	closest         int32
	leastRemoteness float64
}

func (s *search[N]) begin(r request[N]) (err error) {
	s.busy = true
	defer func() { s.busy = false }()

	s.copied = append(append(s.copied[:0], r.Starts...), r.Goals...)
	r.Starts, r.Goals = s.copied[:len(r.Starts)], s.copied[len(r.Starts):]
	s.request, s.progress, s.frontier.expanded = r, progress[N]{size: 1, history: historyOf(r.Graph)}, 0
	if s.history != nil {
		s.editsSeen = s.history.edits
	}
	if err = s.guide.classify(&s.request, s.history); err != nil {
		return err
	}
	if b := asBuiltin(r.Graph); b != nil {
		s.size = b.size()
		s.frontier.reserve(s.size)
		s.space, err = b.space(&s.spaces, &s.request)
	} else {
		s.space, err = &s.spaces.graph, s.spaces.graph.bind(&s.request, r.Graph, nil)
	}
	if err == nil {
		err = s.numberEnds()
	}
	if err == nil {
		err = s.open()
	}
	s.underWay = err == nil
	return err
}

func (s *search[N]) numberEnds() (err error) {
	e := &s.ends
	e.hopeless = nil
	if e.starts, err = s.locateAll(e.starts[:0], s.Starts, s.startRole()); err != nil {
		return err
	}
	if e.goals, err = s.locateAll(e.goals[:0], s.Goals, "goal"); err != nil {
		return err
	}
	err = s.space.screen(e)
	slices.Sort(e.goals)
	return err
}

func (s *search[N]) locateAll(ids []int32, nodes []N, role string) ([]int32, error) {
	for _, n := range nodes {
		id, err := s.space.locate(&s.frontier, n, role)
		if err != nil {
			return ids, err
		}
		ids = append(ids, id)
	}
	return ids, nil
}

// open makes a plan, and opens the start nodes under it.
func (s *search[N]) open() error {
	f := &s.frontier
	s.plan = choosePlan(&s.request, s.space.traits(), len(s.ends.goals), s.setbacks)
	f.reset(s.plan.policy)
	if s.engine = s.space.engine(s.plan, f); s.Trace != nil {
		s.engine = s.tracer.wrap(s.engine, s.space, s.Trace)
	}
	s.closest, s.leastRemoteness = s.ends.starts[0], infinity
	if s.ends.hopeless != nil && !s.Closest {
		return nil
	}
	for _, id := range s.ends.starts {
		if f.improves(id, 0) {
			f.relax(id, none, anyDirection, 0, s.space.estimate(id))
		}
	}
	return s.guide.fault
}

// resume runs the loop for a while and, if the search ends, builds its result.
func (s *search[N]) resume(ctx context.Context, expansions int) (path Path[N], done bool, err error) {
	s.busy, s.underWay = true, false // a panic in a callback ends the search
	defer func() { s.busy = false }()

	f := &s.frontier
	for f.allow(expansions); !s.edited(); {
		end, stop := s.loop(ctx)
		if stop == errPaused {
			s.underWay = true
			return Path[N]{Expanded: f.expanded}, false, nil
		}
		path, err = s.conclude(ctx, end, stop)
		if s.plan.engine != jumping || !f.anyPruned || s.guide.fault != nil {
			break
		}
		// The heuristic closes cells, which jumps cannot go round.
		s.setbacks |= jumpsFailed
		if err = s.open(); err != nil {
			break
		}
	}
	if s.edited() {
		return Path[N]{Expanded: f.expanded}, true, ErrChanged
	}
	return path, true, err
}

func (s *search[N]) edited() bool { return s.history != nil && s.history.edits != s.editsSeen }

func (s *search[N]) isGoal(id int32) bool {
	if len(s.ends.goals) == 1 {
		return id == s.ends.goals[0]
	}
	return s.isAnyGoal(id)
}

func (s *search[N]) isAnyGoal(id int32) bool {
	if s.IsGoal != nil {
		return s.IsGoal(s.space.node(id))
	}
	_, listed := slices.BinarySearch(s.ends.goals, id)
	return listed
}

func (s *search[N]) considerClosest(id int32) {
	d, records := s.space.remoteness(id), s.frontier.records
	if d < s.leastRemoteness || d == s.leastRemoteness && records[id].g < records[s.closest].g {
		s.closest, s.leastRemoteness = id, d
	}
}

// conclude builds the path to the goal, or to the closest node if one is due.
func (s *search[N]) conclude(ctx context.Context, end int32, err error) (Path[N], error) {
	f, hopeless := &s.frontier, s.ends.hopeless
	path := Path[N]{Expanded: f.expanded}
	switch {
	case err == errExhausted && f.overflowed():
		return path, s.overflow()
	case err == errExhausted && f.cut > 0:
		err = limitReached("MaxCost", s.MaxCost)
	case err == errExhausted:
		err = cmp.Or(hopeless, ErrNoPath)
	case err == nil:
		err = hopeless // the goal reached may be a stand-in
	case !errors.Is(err, ErrLimit) && err != ctx.Err():
		return path, err // bad data
	}
	if err != hopeless && errors.Is(hopeless, ErrBlocked) {
		err = fmt.Errorf("%w; %w", hopeless, err)
	}
	if end == none && s.Closest {
		end = s.closest
	}
	if end == none {
		return path, err
	}
	nodes, cost := s.engine.path(f, f.walkBack(end))
	if s.guide.fault != nil {
		return path, s.guide.fault
	} else if !(cost < infinity) {
		return path, fmt.Errorf("%w: a step of the path found is gone", ErrChanged)
	}
	path.Nodes, path.Cost = nodes, cost
	return path, err
}

func (s *search[N]) overflow() error {
	return fmt.Errorf("%w: the total overflows at %v", ErrInvalidCost, s.space.node(s.frontier.lastCut))
}
