package astar

import (
	"cmp"
	"context"
	"errors"
	"fmt"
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
		s.editsSeen = s.history.count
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
	pace := checkpoint{ctx, &f.meter}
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
	if _, err := s.space.survey(checkpoint{ctx, &f.meter}, &s.ends, regionsNeeded); err != nil {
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

func (s *search[N]) edited() bool { return s.history != nil && s.history.count != s.editsSeen }

// arrival is the best goal reached so far.
type arrival struct {
	found   bool
	goal    end
	total   label // with the goal's own cost
	tooDear bool  // some goal was reached just beyond MaxCost
}

// closest is the best stand-in for a goal so far.
type closest struct {
	found      bool
	id         int32
	remoteness float64
}

func (s *search[N]) noteGoals() {
	s.ends.markGoals()
	if s.goalCosts = nil; len(s.GoalCosts) == 0 {
		return
	}
	s.goalCosts = make(map[int32]float64, len(s.ends.goals))
	for _, goal := range s.ends.goals {
		if cost, listed := s.goalCosts[goal.id]; !listed || goal.cost < cost {
			s.goalCosts[goal.id] = goal.cost
		}
	}
}

func (s *search[N]) accepts(id int32) bool { return s.IsGoal(s.space.node(id)) }

// arriveAt notes a goal, and reports whether the search is over. It goes on
// only while a path might beat the goal's own cost, or tie and be shorter.
func (s *search[N]) arriveAt(id int32) bool {
	f, best := &s.frontier, &s.arrival
	goal := end{id, s.goalCosts[id]}
	total := f.wayTo(id).plus(goal.cost)
	if total.g > s.bound && !s.affordable(goal, total) || total.g == infinity {
		best.tooDear, f.lastCut = true, id
		return false
	}
	if best.found && (above(total.g, best.total.g) || !above(best.total.g, total.g) && total.length >= best.total.length && total.g >= best.total.g) {
		return false
	}
	best.found, best.goal, best.total = true, goal, total
	f.queue.lowerCeiling(total)
	if goal.cost > 0 {
		return false // a way on from here may reach another goal for less
	}
	return !f.tiesByLength || f.queue.spent(f.records)
}

// affordable settles a way that is over MaxCost by no more than drift might be.
func (s *search[N]) affordable(goal end, total label) bool {
	nodes, cost, _ := s.engine.path(&s.frontier, s.frontier.walkBack(goal.id))
	return nodes == nil || cost+goal.cost <= s.bound || total.fits(s.bound, len(nodes))
}

func (s *search[N]) considerClosest(id int32) {
	f, c := &s.frontier, &s.closest
	if above(f.records[id].g, s.bound) {
		return
	}
	d := s.space.remoteness(id)
	if !c.found || d < c.remoteness || d == c.remoteness && f.records[id].g < f.records[c.id].g {
		*c = closest{true, id, d}
	}
}

// conclude builds the path to the goal, or to the closest node if one is due.
// Its error is a setback if another plan should be tried.
func (s *search[N]) conclude(ctx context.Context, stop error) (Path[N], error) {
	f, best := &s.frontier, &s.arrival
	nothing := Path[N]{Expanded: f.expanded}
	limited := stop != nil && stop != errExhausted && errors.Is(stop, ErrLimit)
	switch {
	case stop != nil && stop != errExhausted && !limited && stop != ctx.Err():
		return nothing, stop // bad data, or a setback
	case s.plan.engine == jumping && f.anyPruned:
		return nothing, shortCutFailed // the heuristic closes cells, which jumps cannot go round
	case s.plan.engine == jumping && best.found && best.total.g > f.noisyBelow:
		return nothing, shortCutFailed // a better way may have been left out
	case stop == nil, best.found && (stop == errExhausted || limited && best.goal.cost == 0):
		return s.pathTo(best.goal, s.ends.hopeless) // if hopeless, the goal is a stand-in
	case stop == errExhausted || limited:
		if learned := s.plan.setbackAfter(stop, f); learned != 0 {
			return nothing, learned
		}
	}
	err := s.explain(stop)
	switch {
	case !s.Closest || errors.Is(err, ErrInvalidCost):
		return nothing, err
	case !s.guide.measures:
		return nothing, fmt.Errorf("%w; Closest has no path to offer, as the heuristic is neither a distance nor your own", err)
	case s.closest.found:
		return s.pathTo(end{id: s.closest.id}, err)
	case len(s.ends.starts) > 0 && s.ends.starts[0].cost <= s.bound: // stopped during set-up
		start := s.ends.starts[0]
		nothing.Nodes, nothing.Cost = []N{s.space.node(start.id)}, start.cost
	}
	return nothing, err
}

// explain says why a search reached no goal.
func (s *search[N]) explain(stop error) error {
	hopeless := s.ends.hopeless
	switch cut := s.frontier.cut > 0 || s.arrival.tooDear; {
	case stop == errSpent:
		stop = limitReached("MaxExpanded", s.MaxExpanded)
	case stop != errExhausted:
	case !cut:
		return cmp.Or(hopeless, ErrNoPath)
	case s.frontier.budget == math.MaxFloat64:
		return s.overflow()
	default:
		stop = limitReached("MaxCost", s.MaxCost)
	}
	if errors.Is(hopeless, ErrBlocked) {
		return fmt.Errorf("%w; %w", hopeless, stop)
	}
	return stop
}

func (s *search[N]) pathTo(goal end, outcome error) (Path[N], error) {
	f := &s.frontier
	nodes, cost, err := s.engine.path(f, f.walkBack(goal.id))
	if err = cmp.Or(s.guide.fault, err); err == nil && (!(cost < infinity) || s.paused && !s.stillCosts(nodes, cost)) {
		err = fmt.Errorf("%w: a step of the path found is gone, or has another cost", ErrChanged)
	}
	if err != nil {
		return Path[N]{Expanded: f.expanded}, err
	}
	return Path[N]{nodes, cost + goal.cost, f.expanded}, outcome
}

// stillCosts asks the graph anew about a path, as a rule or a graph of the user's
// may have changed between slices.
func (s *search[N]) stillCosts(nodes []N, cost float64) bool {
	sum := s.frontier.records[s.frontier.trail[0]].g
	buffer := make([]Edge[N], 0, 16)
	for i, to := range nodes[1:] {
		sum += cheapestEdge(s.Graph.AppendEdges(buffer, nodes[i]), to)
	}
	return sum == cost
}

func (s *search[N]) overflow() error {
	return fmt.Errorf("%w: the total overflows at %v", ErrInvalidCost, s.space.node(s.frontier.lastCut))
}

// Step describes one expansion to [Searcher.Trace].
type Step[N comparable] struct {
	Node N
	G    float64 // cost from the start
	H    float64 // estimate to the goal
	F    float64 // G + Weight·H

	// Opened lists the neighbours queued for the first time, and Improved those
	// reached by a better way than before. Both are reused after Trace returns.
	Opened, Improved []Step[N]
}

// tracer is an engine that reports what another one does.
type tracer[N comparable] struct {
	engine[N]
	space            space[N]
	trace            func(Step[N])
	opened, improved []Step[N]
}

func (t *tracer[N]) wrap(e engine[N], s space[N], trace func(Step[N])) engine[N] {
	t.engine, t.space, t.trace = e, s, trace
	return t
}

func (t *tracer[N]) release() {
	*t = tracer[N]{opened: wipe(t.opened), improved: wipe(t.improved)}
}

func (t *tracer[N]) expand(f *frontier, id int32) error {
	describe := func(id int32, g, h float64) Step[N] {
		return Step[N]{Node: t.space.node(id), G: g, H: h, F: g + float64(f.weight*h)}
	}
	f.changes, t.opened, t.improved = f.changes[:0], t.opened[:0], t.improved[:0]
	step := describe(id, f.records[id].g, t.space.estimate(id).cost)
	err := t.engine.expand(f, id)
	for _, c := range f.changes {
		if c.improved {
			t.improved = append(t.improved, describe(c.id, c.g, c.h))
		} else {
			t.opened = append(t.opened, describe(c.id, c.g, c.h))
		}
	}
	step.Opened, step.Improved = t.opened, t.improved
	t.trace(step)
	return err
}
