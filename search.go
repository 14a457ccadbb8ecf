package astar

import (
	"cmp"
	"context"
	"math"
)

// request is what one search was asked. It does not change once begun.
type request[N comparable] struct {
	Searcher[N] // a copy of the settings
	Query[N]
	guide    guide[N]
	bound    float64 // most that a path may cost; +Inf is no limit
	everyWay bool    // ties are all wanted, so none is to be settled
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

	lease
	busy        bool // inside a call that may reach the user's callbacks
	pair        [2]N
	copied      []N       // the request's starts and goals
	copiedCost  []float64 // and their costs
	goalCosts   map[int32]float64
	closedNodes idSet
	room        *backgroundAllocation[*frontier]
	spaces      spaces[N]
	tracer      tracer[N]
}

// progress is how far a search has got.
type progress[N comparable] struct {
	space     space[N]
	history   *editLog
	editsSeen uint64
	setbacks  setback
	underWay  bool
	paused    bool // at least once
	attempt[N]
}

// attempt is how far one plan has got.
type attempt[N comparable] struct {
	plan    plan
	engine  engine[N] // nil until the starts are open
	arrival arrival
	closest closest
	stop    error // why the loop ended, while the regions are worked out
}

func (s *search[N]) begin(r request[N]) (err error) {
	s.busy = true
	defer func() { s.busy = false }()

	clear(s.copied)
	s.copied = append(append(s.copied[:0], r.Starts...), r.Goals...)
	r.Starts, r.Goals = s.copied[:len(r.Starts)], s.copied[len(r.Starts):]
	s.copiedCost = append(append(s.copiedCost[:0], r.StartCosts...), r.GoalCosts...)
	r.StartCosts, r.GoalCosts = s.copiedCost[:len(r.StartCosts)], s.copiedCost[len(r.StartCosts):]
	r.guide.beacons = s.guide.beacons // for its memory
	s.request, s.progress, s.frontier.expanded = r, progress[N]{history: logOf(r.Graph)}, 0
	if s.history != nil {
		s.editsSeen = s.history.edits
	}
	if err = s.guide.classify(&s.request, s.history); err != nil {
		return err
	}
	if b := asBuiltin(r.Graph); b != nil {
		s.space, err = b.space(&s.spaces, &s.request)
	} else {
		s.space, err = &s.spaces.graph, s.spaces.graph.bind(&s.request, r.Graph, nil)
	}
	if err == nil {
		err = s.numberEnds()
	}
	s.underWay = err == nil
	return err
}

func (s *search[N]) numberEnds() (err error) {
	e := &s.ends
	e.hopeless = nil
	if e.starts, err = s.locateAll(e.starts[:0], s.Starts, s.StartCosts, s.startRole()); err != nil {
		return err
	}
	if e.goals, err = s.locateAll(e.goals[:0], s.Goals, s.GoalCosts, "goal"); err != nil {
		return err
	}
	if len(e.starts) == 0 || len(e.goals) == 0 && len(s.Goals) > 0 {
		e.hopeless = ErrNoPath // every start, or every goal, costs +Inf
	}
	return s.space.screen(e)
}

func (s *search[N]) locateAll(located []end, nodes []N, costs []float64, role string) ([]end, error) {
	for i, n := range nodes {
		id, err := s.space.locate(n, role)
		if err != nil {
			return located, err
		}
		if cost := costAt(costs, i); cost < infinity {
			located = append(located, end{id, cost})
		}
	}
	return located, nil
}

// costAt reads a list of start or goal costs, which may be empty for all zero.
func costAt(costs []float64, i int) float64 {
	if len(costs) == 0 {
		return 0
	}
	return math.Abs(costs[i]) // not -0
}

// open makes a plan, and opens the start nodes under it.
func (s *search[N]) open(ctx context.Context) error {
	f, e := &s.frontier, &s.ends
	pace := checkpoint{ctx, f}
	s.attempt = attempt[N]{}
	if err := ctx.Err(); err != nil {
		return err
	}
	traits, err := s.space.survey(pace, e, s.setbacks)
	if err != nil {
		return err
	}
	s.plan = choosePlan(&s.request, traits, s.setbacks)
	s.guide.silent = s.plan.silent
	if s.plan.engine == climbing {
		return s.startEngine(pace)
	}
	s.noteGoals()
	if e.hopeless != nil && !s.Closest {
		f.reset(s.plan.policy, 0)
		return errExhausted
	}
	if err := s.makeRoom(pace); err != nil {
		return err
	}
	f.reset(s.plan.policy, s.space.size())
	if err := s.startEngine(pace); err != nil {
		return err
	}
	for _, start := range e.starts {
		if w := (label{g: start.cost, tag: anyDirection}); f.improves(start.id, w.g) {
			f.relax(start.id, none, w, s.space.estimate(start.id))
			if s.Closest {
				s.considerClosest(start.id)
			}
		}
		if err := cmp.Or(s.guide.fault, ctx.Err()); err != nil {
			return err
		}
	}
	return nil
}

// makeRoom finds records for a large graph.
func (s *search[N]) makeRoom(p checkpoint) error {
	f, size := &s.frontier, s.space.size()
	if size < backgroundFrom || size <= len(f.records) {
		return nil
	}
	s.room = cmp.Or(s.room, new(backgroundAllocation[*frontier]))
	policy := s.plan.policy
	room, err := s.room.await(p, size, func() *frontier {
		room := new(frontier)
		room.reset(policy, size)
		return room
	})
	if err == nil {
		f.records, f.carries, f.lengths, f.queue, s.room = room.records, room.carries, room.lengths, room.queue, nil
	}
	return err
}

func (s *search[N]) startEngine(p checkpoint) error {
	engine, err := s.space.engine(p, &s.plan, &s.frontier)
	if err != nil {
		return err
	}
	if s.engine = engine; s.Trace != nil {
		s.engine = s.tracer.wrap(engine, s.space, s.Trace)
	}
	return nil
}

// advance carries the plan on, and returns errPaused or its result.
func (s *search[N]) advance(ctx context.Context) (path Path[N], err error) {
	if s.engine == nil {
		err = s.open(ctx)
	}
	if err == nil && s.plan.engine == climbing {
		if path, err = s.engine.(solver[N]).solve(checkpoint{ctx: ctx}); err != nil && s.Closest {
			err = shortCutFailed
		}
		return path, err
	}
	if err == nil {
		err = s.runChecked(ctx, s.loop)
	}
	if err == errPaused || s.edited() {
		return Path[N]{Expanded: s.frontier.expanded}, err
	}
	return s.conclude(ctx, err)
}

// runChecked runs a loop. If a grid's regions are not known, and no goal is found
// soon or at all, it has them worked out, and goes on if a goal is in reach.
func (s *search[N]) runChecked(ctx context.Context, loop func(context.Context) error) error {
	f := &s.frontier
	if s.stop == nil {
		stop := loop(ctx)
		if f.checkAt == math.MaxInt || stop == nil || stop == errPaused || stop == ctx.Err() || s.edited() {
			return stop
		}
		s.stop = stop
	}
	if _, err := s.space.survey(checkpoint{ctx, f}, &s.ends, regionsNeeded); err != nil {
		return err
	}
	if s.ends.hopeless != nil {
		return regionsNeeded
	}
	stop := s.stop
	s.stop, f.checkAt = nil, math.MaxInt
	if stop == errCheckpoint {
		return loop(ctx)
	}
	return stop
}

// resume works for a while and, if the search ends, builds its result.
func (s *search[N]) resume(ctx context.Context, expansions int) (path Path[N], done bool, err error) {
	s.busy, s.underWay = true, false // a panic in a callback ends the search
	defer func() { s.busy = false }()

	f := &s.frontier
	for f.allow(expansions); !s.edited(); {
		if path, err = s.advance(ctx); err == errPaused {
			s.underWay, s.paused = true, true
			return path, false, nil
		}
		if !s.replan(err) {
			break
		}
	}
	if s.edited() {
		return Path[N]{Expanded: f.expanded}, true, ErrChanged
	}
	return path, true, err
}

// replan reports whether err is a setback, and if so drops the plan.
func (s *search[N]) replan(err error) bool {
	learned, again := err.(setback)
	if !again {
		return false
	}
	s.setbacks, s.engine = s.setbacks|learned, nil
	// A short cut that led nowhere does not count against the limits.
	f := &s.frontier
	if f.pauseAt != math.MaxInt {
		f.pauseAt -= f.expanded
	}
	f.expanded, f.pollAt = 0, 0
	return true
}

func (s *search[N]) edited() bool { return s.history != nil && s.history.edits != s.editsSeen }
