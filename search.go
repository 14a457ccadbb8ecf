package astar

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/astar/astar/internal/threshold"
)

// A search takes one request from its settings to a plan, through the loop, to a
// path. Its memory serves the next request too.
type search[N comparable] struct {
	lease
	settings[N]
	request[N]
	progress[N]

	ends   ends
	plan   plan
	tree   searchTree
	both   bothEnds
	spaces spaces[N]
	tracer tracer[N]
	listed idSet    // scratch for a driver
	sets   [2]idSet // and for one that needs more
	room   *backgroundAllocation[*nodeArrays]

	// Room for the query.
	pair        [2]N
	copiedNodes []N
	copiedCosts []float64
}

// progress is how far a search has got.
type progress[N comparable] struct {
	space     space[N]
	editsSeen uint64
	fellBack  bool // a fast path has failed
	scouted   bool // in vain
	paused    bool // at least once
	reported  int  // expansions, at the last pause
	attempt[N]
}

// attempt is how far one plan has got.
type attempt[N comparable] struct {
	engine    engine[N] // nil until the starts are open
	expander  expander  // the engine, or a tracer around it
	dynamic   bool      // see traits
	goalCosts map[int32]float64
	stop      error // why the loop ended, while the goals are checked
	best      bestGoal
	nearest   nearestNode
}

// bestGoal is the best goal reached so far.
type bestGoal struct {
	found   bool
	goal    end
	total   label // with the goal's own cost
	tooDear bool  // some goal was reached just beyond MaxCost
}

// nearestNode is the answer to Closest so far.
type nearestNode struct {
	found      bool
	id         int32
	remoteness float64
}

// forget lets go of all that is the caller's.
func (s *search[N]) forget() {
	if s.space != nil {
		s.space.release()
	}
	if s.trace != nil {
		s.tracer.release()
	}
	s.settings = settings[N]{}
	s.request = request[N]{}
	s.progress = progress[N]{}
	s.pair = [2]N{}
	clear(s.copiedNodes)
	s.copiedNodes = s.copiedNodes[:0]
}

// find carries out a query from first to last.
func (s *search[N]) find(ctx context.Context) (Path[N], error) {
	if err := s.begin(); err != nil {
		return Path[N]{}, err
	}
	return s.resume(ctx, math.MaxInt)
}

// begin does the quick part of set-up. A driver may call it again with another query.
func (s *search[N]) begin() error {
	if err := s.bindSpace(); err != nil {
		return err
	}
	if err := s.locateEnds(); err != nil {
		return err
	}
	return s.space.screen()
}

func (s *search[N]) bindSpace() (err error) {
	if s.space != nil {
		s.space.release()
		s.progress = progress[N]{}
	}
	s.tree.resetMeter()
	if s.log != nil {
		s.editsSeen = s.log.count
	}
	heuristic := s.heuristic
	if heuristic != nil && s.log != nil {
		if network, ok := s.graph.(interface {
			adopt(Heuristic[N]) Heuristic[N]
		}); ok {
			heuristic = network.adopt(heuristic)
		}
	}
	if err := s.guide.classify(heuristic, &s.Query, s.log); err != nil {
		return err
	}
	if s.stored != nil {
		s.space, err = s.stored.space(&s.spaces, &s.request, &s.ends)
	} else {
		s.space = &s.spaces.graph
		err = s.spaces.graph.bind(&s.request, &s.ends, s.graph, nil)
	}
	if err == nil && s.closest && s.heuristic == nil && !s.space.hasRemoteness() {
		return errors.New("astar: Closest needs a Heuristic, except on a Grid")
	}
	return err
}

// catchUp carries a search over to its graph as that is now, with the same node numbers.
func (s *search[N]) catchUp() (err error) {
	if s.log != nil {
		s.editsSeen = s.log.count
	}
	if s.stored != nil {
		s.space, err = s.stored.space(&s.spaces, &s.request, &s.ends)
	}
	if err == nil {
		err = s.locateEnds()
	}
	if err != nil {
		return err
	}
	return s.space.screen()
}

func (s *search[N]) locateEnds() (err error) {
	e := &s.ends
	e.hopeless = nil
	e.starts, err = s.locateAll(e.starts[:0], s.Starts, s.StartCosts, s.startRole())
	if err != nil {
		return err
	}
	e.goals, err = s.locateAll(e.goals[:0], s.Goals, s.GoalCosts, "goal")
	if len(e.starts) == 0 || len(e.goals) == 0 && len(s.Goals) > 0 {
		e.hopeless = ErrNoPath // every start, or every goal, costs +Inf
	}
	return err
}

// locateAll appends the numbers of some nodes, but not of those that cost +Inf.
// Queries often share a long list of goals, so it first tries the numbers that the
// last one left in the buffer.
func (s *search[N]) locateAll(located []end, nodes []N, costs []float64, role string) (_ []end, err error) {
	known := s.space.lasting()
	for i, n := range nodes {
		id := none
		if len(located) < cap(located) {
			id = located[:len(located)+1][len(located)].id
		}
		if uint(id) >= uint(len(known)) || known[id] != n {
			id, err = s.space.locate(n, role)
			if err != nil {
				return located, err
			}
		}
		if cost := costAt(costs, i); cost < infinity {
			located = append(located, end{id, cost})
		}
	}
	return located, nil
}

func (s *search[N]) edited() bool { return s.log != nil && s.log.count != s.editsSeen }

// resume works for about so many expansions. It returns the result, or errPaused.
func (s *search[N]) resume(ctx context.Context, expansions int) (Path[N], error) {
	s.tree.allow(expansions)
	for !s.edited() {
		path, err := s.advance(ctx)
		switch {
		case s.edited():
		case err == errPaused:
			s.notePause()
			s.reported = max(s.reported, s.tree.expanded)
			return Path[N]{Expanded: s.reported}, err
		case !s.dropPlan(err):
			return path, err
		}
	}
	return Path[N]{Expanded: s.tree.expanded}, ErrChanged
}

// notePause is called before the caller has a chance to change a rule or a graph of its own.
func (s *search[N]) notePause() {
	s.paused = true
	if s.engine != nil && s.plan.engine == ownEdges {
		s.spaces.graph.askAgain(&s.tree)
	}
}

// dropPlan reports whether err calls for a new plan, and if so drops the old.
func (s *search[N]) dropPlan(err error) bool {
	if err != errFallBack && err != errOutOfReach {
		return false
	}
	if s.plan.scoutsFor > 0 {
		s.scouted = true
	} else if err == errFallBack {
		s.fellBack = true
	}
	if s.plan.engine == fromBothEnds && s.stored == nil {
		// The nodes of the second tree would take as much room again as the limit allows.
		s.spaces.graph.table.reset()
		s.spaces.graph.room = 0
		_ = s.locateEnds() // which has been done without error
	}
	s.attempt = attempt[N]{}
	// What led nowhere counts against the slice, but not against the limits.
	s.tree.charge(s.tree.expanded)
	s.tree.expanded = 0
	s.tree.pollAt = 0
	return true
}

// advance carries the plan on, making one first if need be.
func (s *search[N]) advance(ctx context.Context) (Path[N], error) {
	var stop error
	if s.engine == nil {
		stop = s.makePlan(ctx)
		if stop == nil && s.plan.engine == byHierarchy {
			return s.solveByHierarchy(ctx)
		}
		if stop == nil && s.plan.engine == jumpPoints {
			path, err := s.space.(solver[N]).solve(s.checkpoint(ctx))
			if err == nil || err == errPaused || err == errFallBack {
				return path, err
			}
		}
		if stop == nil {
			stop = s.openStarts(ctx)
		}
	}
	if stop == nil && s.plan.engine == fromBothEnds {
		return s.runBothEnds(ctx)
	}
	if stop == nil {
		stop = s.run(ctx, s.expander, s)
	}
	if stop == errPaused || s.edited() {
		return Path[N]{}, stop
	}
	return s.conclude(ctx, stop)
}

func (s *search[N]) checkpoint(ctx context.Context) checkpoint { return checkpoint{ctx, &s.tree.meter} }

// makePlan does the slow part of set-up, and chooses how to search.
func (s *search[N]) makePlan(ctx context.Context) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	traits, err := s.space.survey(s.checkpoint(ctx))
	if err != nil {
		return err
	}
	if err := s.space.aimNetwork(s.checkpoint(ctx)); err != nil {
		return err
	}
	s.dynamic = traits.dynamic
	s.plan.engine, s.plan.scoutsFor = s.chooseScout(&traits, s.chooseEngine(&traits))
	s.plan.unguided = s.skipsHeuristic(&traits, s.plan.engine)
	s.plan.byPotentials = s.usesPotentials(&traits)
	s.plan.fastPaths = !s.plain && (s.job == onePath || s.job == everyGoal && len(s.Goals) == 1)
	s.setPolicy(&traits)
	return nil
}

// solveByHierarchy asks the hierarchy, which knows nothing of which nodes are close to a goal.
func (s *search[N]) solveByHierarchy(ctx context.Context) (Path[N], error) {
	path, err := s.space.(solver[N]).solve(s.checkpoint(ctx))
	if err != nil && err != errPaused && s.closest {
		return path, errFallBack
	}
	return path, err
}

// runBothEnds carries on a search from both ends. If that meets a limit or bad data,
// the search from the start alone has the last word.
func (s *search[N]) runBothEnds(ctx context.Context) (Path[N], error) {
	b := &s.both
	stop := b.run(ctx, s.engine)
	own, isOwn := s.space.(*graphSpace[N])
	if stop == nil && isOwn {
		stop = own.checkFrontier(ctx, &b.second, none)
	}
	nothing := Path[N]{Expanded: s.tree.expanded}
	switch {
	case stop == errPaused || stop != nil && stop == ctx.Err() || s.edited():
		return nothing, stop
	case stop != nil:
		return nothing, errFallBack
	case b.provedNoPath():
		return nothing, ErrNoPath
	case b.cost > s.tree.budget && s.bound < infinity:
		return nothing, limitReached("MaxCost", s.bound)
	case b.cost == infinity: // it overflows
		return nothing, errFallBack
	}
	trail := b.trail()
	cost, exact, err := b.costOf(trail, s.space.appendArcs)
	nodes := nodesOf(s.space, trail)
	switch {
	case err != nil:
		return nothing, err
	case isOwn && !own.agreesInReverse(nodes):
		return nothing, errFallBack
	case cost > s.bound && !exact.fits(s.bound, len(trail)):
		return nothing, limitReached("MaxCost", s.bound)
	}
	return Path[N]{nodes, cost, s.tree.expanded}, nil
}

// openStarts readies the tree and the engine of the plan, and opens the starts.
func (s *search[N]) openStarts(ctx context.Context) error {
	tree := &s.tree
	c := s.checkpoint(ctx)
	s.markGoals()
	if s.ends.hopeless != nil && !s.closest {
		tree.reset(&s.plan.policy, 0)
		return errExhausted
	}
	if err := s.makeRoom(c, tree); err != nil {
		return err
	}
	if s.plan.engine == fromBothEnds {
		if err := s.makeRoom(c, &s.both.second); err != nil {
			return err
		}
	}
	tree.reset(&s.plan.policy, s.space.size())
	engine, err := s.space.engine(c, &s.plan, tree)
	if err != nil {
		return err
	}
	s.engine = engine
	s.expander = s.traced(engine)
	for _, start := range s.ends.starts {
		if tree.improves(start.id, start.cost) {
			tree.open(start.id, start.cost, s.space.estimate(start.id))
			s.considerClosest(start.id)
		}
		if err := cmp.Or(s.space.fault(), ctx.Err()); err != nil {
			return err
		}
	}
	if s.plan.engine == fromBothEnds {
		s.both.open(tree, s.ends.goals, s.space.size())
	}
	return nil
}

// prepare is all the set-up, for a driver that runs the loop with a goal test of its own.
func (s *search[N]) prepare(ctx context.Context) error {
	if err := s.makePlan(ctx); err != nil {
		return err
	}
	return s.openStarts(ctx)
}

func (s *search[N]) markGoals() {
	marked := &s.tree.goals
	// Queries often share a long list of goals.
	if !slices.EqualFunc(marked.members, s.ends.goals, func(id int32, goal end) bool { return id == goal.id }) {
		marked.reset()
		for _, goal := range s.ends.goals {
			marked.add(goal.id)
		}
	}
	if len(s.GoalCosts) > 0 {
		s.goalCosts = leastCosts(s.ends.goals)
	}
}

// leastCosts returns the least cost with which each node is listed.
func leastCosts(ends []end) map[int32]float64 {
	costs := make(map[int32]float64, len(ends))
	for _, e := range ends {
		if cost, listed := costs[e.id]; !listed || e.cost < cost {
			costs[e.id] = e.cost
		}
	}
	return costs
}

// makeRoom finds records for a large graph.
func (s *search[N]) makeRoom(c checkpoint, tree *searchTree) error {
	size := s.space.size()
	if size < threshold.Background || size <= len(tree.records) {
		return nil
	}
	if s.room == nil {
		s.room = new(backgroundAllocation[*nodeArrays])
	}
	withLengths := s.plan.policy.tiesByLength
	arrays, err := s.room.await(c, size, func() *nodeArrays {
		arrays := new(nodeArrays)
		arrays.reserve(size, withLengths)
		return arrays
	})
	if err != nil {
		return err
	}
	tree.nodeArrays = *arrays
	s.room = nil
	return nil
}

// run is the loop, with one addition. If the goals may be out of reach, and none is
// found soon or at all, it has that checked before it goes on.
func (s *search[N]) run(ctx context.Context, graph expander, goal goalTest) error {
	tree := &s.tree
	if s.stop == nil {
		stop := tree.run(ctx, graph, goal)
		if tree.checkAt == math.MaxInt || stop == nil || stop == errPaused || stop == ctx.Err() || s.edited() {
			return stop
		}
		s.stop = stop
	}
	inReach, err := s.space.dropCutOff(s.checkpoint(ctx), slices.Clone(s.ends.goals))
	if err != nil {
		return err
	}
	if len(inReach) == 0 {
		return errOutOfReach
	}
	stop := s.stop
	s.stop = nil
	tree.checkAt = math.MaxInt
	if stop == errCheck {
		return tree.run(ctx, graph, goal)
	}
	return stop
}

func (s *search[N]) isGoal(id int32) bool {
	return s.tree.goals.has(id) || s.IsGoal != nil && s.IsGoal(s.space.node(id))
}

// arrive is the goal test of a search for one path.
func (s *search[N]) arrive(id int32) bool {
	if s.isGoal(id) && s.finishAt(id) {
		return true
	}
	s.considerClosest(id)
	return false
}

// totalAt returns the cost of finishing at a goal, and whether that is within the bound.
func (s *search[N]) totalAt(id int32) (goal end, total label, affordable bool) {
	goal = end{id, s.goalCosts[id]}
	total, affordable = s.totalFor(goal)
	return goal, total, affordable
}

func (s *search[N]) totalFor(goal end) (total label, affordable bool) {
	total = s.tree.labelOf(goal.id).plus(goal.cost)
	affordable = total.g < infinity && (total.g <= s.bound || s.withinDrift(goal, total))
	if !affordable {
		s.best.tooDear = true
		s.tree.lastCut = goal.id
	}
	return total, affordable
}

// withinDrift reports whether a path is over the bound by no more than a plain sum may drift.
func (s *search[N]) withinDrift(goal end, total label) bool {
	nodes, cost, _ := s.engine.path(&s.tree, s.tree.walkBack(goal.id))
	return nodes == nil || cost+goal.cost <= s.bound || total.fits(s.bound, len(nodes))
}

// finishAt notes a goal, and reports whether the search is over. It goes on only
// while a path might beat the goal's own cost, or tie and be shorter.
func (s *search[N]) finishAt(id int32) bool {
	tree := &s.tree
	goal, total, affordable := s.totalAt(id)
	if !affordable || s.best.found && !beats(total, s.best.total) {
		return false
	}
	s.best.found = true
	s.best.goal = goal
	s.best.total = total
	tree.queue.lowerCeiling(total)
	if goal.cost > 0 {
		return false // a path on from here may reach another goal for less
	}
	return !tree.tiesByLength || tree.queue.peek(tree.records) == infinity
}

// beats reports whether a is cheaper than b, or ties and is shorter.
func beats(a, b label) bool { return a.g < b.g || !above(a.g, b.g) && a.length < b.length }

func (s *search[N]) considerClosest(id int32) {
	records := s.tree.records
	if !s.closest || above(records[id].g, s.bound) {
		return
	}
	d := s.space.remoteness(id)
	known := &s.nearest
	if !known.found || d < known.remoteness || d == known.remoteness && records[id].g < records[known.id].g {
		*known = nearestNode{true, id, d}
	}
}

// conclude turns the end of the loop into a path, an error or both.
func (s *search[N]) conclude(ctx context.Context, stop error) (Path[N], error) {
	nothing := Path[N]{Expanded: s.tree.expanded}
	exhausted := stop == errExhausted
	limited := stop != nil && !exhausted && errors.Is(stop, ErrLimit)
	// The loop may have gone on past a goal, for one with less to pay or a shorter tie.
	arrived := stop == nil || s.best.found && (exhausted || limited && s.best.goal.cost == 0)
	switch {
	case stop != nil && !exhausted && !limited && stop != ctx.Err():
		return nothing, stop // bad data, or the plan is to be dropped
	case s.engine != nil && s.fastPathFailed(exhausted && !arrived, limited && !arrived):
		return nothing, errFallBack
	case arrived:
		return s.pathTo(s.best.goal, s.ends.hopeless) // if hopeless, the goal is a stand-in
	}
	err := s.explain(stop)
	switch {
	case !s.closest || errors.Is(err, ErrInvalidCost):
		return nothing, err
	case !s.space.hasRemoteness():
		return nothing, fmt.Errorf("%w; Closest has no path to offer, as the heuristic is neither a distance nor your own", err)
	case s.nearest.found:
		return s.pathTo(end{id: s.nearest.id}, err)
	case len(s.ends.starts) > 0 && s.ends.starts[0].cost <= s.bound: // stopped during set-up
		start := s.ends.starts[0]
		return Path[N]{[]N{s.space.node(start.id)}, start.cost, s.tree.expanded}, err
	}
	return nothing, err
}

// fastPathFailed reports whether the basic engine might give another answer, given
// whether this one reached no goal for want of open nodes, or for a limit.
func (s *search[N]) fastPathFailed(exhausted, limited bool) bool {
	tree := &s.tree
	if s.plan.scoutsFor > 0 {
		return limited
	}
	switch s.plan.engine {
	case jumpPoints:
		// Jumps cannot go round a cell that the heuristic closes, nor follow a path
		// so dear that noise could hide a whole number.
		tooDear := s.best.found && s.best.total.g > tree.noisyBelow ||
			exhausted && tree.overBudget > 0 && tree.budget == tree.noisyBelow
		// Nor do they weigh every cell for Closest, see what a rule closes, or count as cells do.
		unsure := s.closest || s.dynamic || s.counted()
		return tree.anyPruned || tooDear || unsure && (exhausted || limited)
	case followingRoads: // which breaks ties otherwise, and so may miss a limit that Plain meets
		return limited && s.counted()
	}
	return false
}

// explain says why a search reached no goal.
func (s *search[N]) explain(stop error) error {
	anyCut := s.tree.overBudget > 0 || s.best.tooDear
	switch {
	case stop == errSpent:
		stop = limitReached("MaxExpanded", s.maxExpanded)
	case stop != errExhausted:
	case !anyCut:
		return cmp.Or(s.ends.hopeless, ErrNoPath)
	case s.tree.budget == math.MaxFloat64:
		return s.overflow()
	default:
		stop = limitReached("MaxCost", s.bound)
	}
	return s.ends.stoppedBy(stop)
}

func (s *search[N]) overflow() error {
	return fmt.Errorf("%w: the total overflows at %v", ErrInvalidCost, s.space.node(s.tree.lastCut))
}

// pathTo builds the path to a node, and returns it with the outcome of the search.
func (s *search[N]) pathTo(goal end, outcome error) (Path[N], error) {
	tree := &s.tree
	trail := tree.walkBack(goal.id)
	nodes, cost, err := s.engine.path(tree, trail)
	err = cmp.Or(s.space.fault(), err)
	// The log shows edits between slices, but not changes to a rule or a graph of the user's.
	inDoubt := s.paused && (s.dynamic || s.plan.engine == ownEdges && s.spaces.graph.repeats)
	if err == nil && (!(cost < infinity) || inDoubt && sumAlong(s.graph, tree.records[trail[0]].g, nodes) != cost) {
		err = fmt.Errorf("%w: a step of the path found is gone, or has another cost", ErrChanged)
	}
	if err != nil {
		return Path[N]{Expanded: tree.expanded}, err
	}
	return Path[N]{nodes, cost + goal.cost, tree.expanded}, outcome
}

// traced returns an expander that also calls Trace, if that is set.
func (s *search[N]) traced(inner expander) expander {
	if s.trace == nil {
		return inner
	}
	s.tracer.inner = inner
	s.tracer.space = s.space
	s.tracer.trace = s.trace
	return &s.tracer
}

// tracer is an expander that reports what another one does.
type tracer[N comparable] struct {
	inner            expander
	space            space[N]
	trace            func(Step[N])
	opened, improved []Step[N]
}

func (t *tracer[N]) release() {
	*t = tracer[N]{opened: wipe(t.opened), improved: wipe(t.improved)}
}

func (t *tracer[N]) expand(tree *searchTree, id int32) error {
	describe := func(id int32, g, h float64) Step[N] {
		return Step[N]{Node: t.space.node(id), G: g, H: h, F: g + float64(tree.weight*h)}
	}
	step := describe(id, tree.records[id].g, t.space.estimate(id).cost)
	tree.changes = tree.changes[:0]
	err := t.inner.expand(tree, id)
	t.opened = t.opened[:0]
	t.improved = t.improved[:0]
	for _, c := range tree.changes {
		if c.improved {
			t.improved = append(t.improved, describe(c.node, c.g, c.h))
		} else {
			t.opened = append(t.opened, describe(c.node, c.g, c.h))
		}
	}
	step.Opened, step.Improved = t.opened, t.improved
	t.trace(step)
	return err
}
