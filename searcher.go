package astar

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"math/bits"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/astar/astar/internal/threshold"
)

// This file is the way in: the calls, their settings, and the scratch memory
// that they borrow.

// Search returns a shortest path from start to goal, by A*. The path is the cheapest
// if h is admissible, which means that it never overestimates. It need not be
// consistent.
//
// A nil h picks the best heuristic known to be safe. On a *Grid that is
// [Grid.Estimate]. A prepared [Network] needs none. Any other graph is searched by
// Dijkstra's algorithm, and from both ends at once if it is a Network or [Reversible].
//
// The error is [ErrNoPath] if there is no path. A graph of your own may be endless, so
// its search ends with [ErrLimit] after 2^24 nodes. Search is safe for concurrent use
// and recycles its memory. For limits and other settings, use a [Searcher].
func Search[N comparable](g Graph[N], start, goal N, h Heuristic[N]) (Path[N], error) {
	s := Searcher[N]{Graph: g, Heuristic: h}
	return s.Search(context.Background(), start, goal)
}

// Choices turns a path into the actions that were taken. For each step, it returns the
// index of that step's edge in the list that g appends. If several edges lead to the
// next node, it picks the cheapest, and of those the first.
//
// So that an index always means the same action, have g append one edge for every
// action, with a cost of +Inf for one that is not allowed. A step with no open
// edge gives [ErrOutOfBounds]. A [TimedFunc] sets out at time 0; for another time, use
// [TimedFunc.Choices].
func Choices[N comparable](g Graph[N], nodes []N) ([]int, error) {
	if _, _, err := inspect(g); err != nil {
		return nil, err
	}
	return edgesAt(g).Choices(nodes, 0)
}

// Searcher is [Search] with settings. Only Graph is required, and any field
// may be changed between searches. Each method says which settings it uses.
//
// A Searcher is cheap to make, as scratch memory is recycled: once warm, a
// successful search allocates only its path. Use it on one goroutine at a time
// and do not copy it after use; any number of Searchers may share a graph.
type Searcher[N comparable] struct {
	Graph     Graph[N]
	Heuristic Heuristic[N] // nil picks the best one known to be safe

	// Plain turns off the fast paths, such as jump point search, so that the search is
	// textbook A*: node by node, from the start. The cost found is the same.
	Plain bool

	// Weight, if above 1, trades cost for speed: the path costs at most Weight
	// times the best. 0 and 1 are exact.
	Weight float64

	// A search that one of these limits cuts short gives [ErrLimit].
	MaxCost     float64 // most that a path may cost; 0 is no limit
	MaxExpanded int     // nodes expanded; 0 is no limit
	MaxNodes    int     // nodes reached; 0 is 2^24 on a graph of your own, else no limit

	// Closest asks for a partial path. If a search finds no path, meets a limit, or has a
	// goal on a wall or off the grid, it returns its error and also the path to the node
	// that came closest to the goal. Ties go to the cheaper node.
	//
	// On a Grid, closest means in a straight line. Any other graph needs a Heuristic to
	// measure by: a metric, which is not scaled for this, or your own estimate.
	Closest bool

	// Trace, if set, is called after each expansion. It implies Plain.
	Trace func(Step[N])

	search *search[N] // leased while a search is under way
	last   *search[N] // the one to lease again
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

// Search returns a cheapest path from start to goal, like the function
// [Search]. If ctx ends first, it returns ctx's error within a few
// milliseconds.
func (s *Searcher[N]) Search(ctx context.Context, start, goal N) (Path[N], error) {
	search, err := s.acquire(ctx)
	if err != nil {
		return Path[N]{}, err
	}
	defer s.release()
	search.setPair(start, goal)
	return search.find(ctx)
}

// Find returns the cheapest of all paths from any start to any goal of q.
func (s *Searcher[N]) Find(ctx context.Context, q Query[N]) (Path[N], error) {
	search, err := s.acquire(ctx)
	if err != nil {
		return Path[N]{}, err
	}
	defer s.release()
	if err := search.setQuery(q); err != nil {
		return Path[N]{}, err
	}
	return search.find(ctx)
}

// Begin sets up a search for [Searcher.Resume] to carry out in slices, under
// the settings as they are now. Any other search on s abandons it.
func (s *Searcher[N]) Begin(q Query[N]) error {
	search, err := s.acquire(context.Background())
	if err != nil {
		return err
	}
	defer s.releaseUnlessPaused()
	if err := search.setQuery(q); err != nil {
		return err
	}
	search.copyQuery()
	if err := search.begin(); err != nil {
		return err
	}
	search.busy = false
	return nil
}

// Resume continues the search set up by [Searcher.Begin] for about the given number of
// expansions. Once done is true, path and err are what [Searcher.Find] would have
// returned; until then only path.Expanded is set.
//
// The error is [ErrChanged] if the Grid or Network was edited since Begin. Changes to
// a graph or rule of your own are noticed only if they touch the path that is found,
// so after any such change, call Begin again.
func (s *Searcher[N]) Resume(ctx context.Context, expansions int) (path Path[N], done bool, err error) {
	search := s.search
	switch {
	case search == nil:
		return path, true, errors.New("astar: Resume without a search under way; call Begin")
	case search.busy:
		return path, true, errBusy
	case ctx == nil:
		return path, true, errNilContext
	case expansions <= 0:
		return path, true, fmt.Errorf("astar: Resume needs at least 1 expansion, not %d", expansions)
	}
	search.busy = true
	defer s.releaseUnlessPaused()
	path, err = search.resume(ctx, expansions)
	if err == errPaused {
		search.busy = false
		return path, false, nil
	}
	return path, true, err
}

var errBusy = errors.New("astar: a Searcher was used from its own callback; use Search or another Searcher")

func (s *Searcher[N]) checkSettings() error {
	switch {
	case s.Weight != 0 && !(s.Weight >= 1 && s.Weight < infinity):
		return fmt.Errorf("astar: Weight is %v; it must be 0, or finite and at least 1", s.Weight)
	case !(s.MaxCost >= 0):
		return fmt.Errorf("astar: MaxCost is %v; it must be 0 or more", s.MaxCost)
	case s.MaxExpanded < 0:
		return fmt.Errorf("astar: MaxExpanded is %d; it must be 0 or more", s.MaxExpanded)
	case s.MaxNodes < 0:
		return fmt.Errorf("astar: MaxNodes is %d; it must be 0 or more", s.MaxNodes)
	}
	return nil
}

func (s *search[N]) setPair(start, goal N) {
	s.pair = [2]N{start, goal}
	s.Starts, s.Goals = s.pair[:1], s.pair[1:]
}

func (s *search[N]) setQuery(q Query[N]) error {
	switch {
	case len(q.Starts) == 0:
		return errors.New("astar: the query has no Starts")
	case len(q.Goals) == 0 && q.IsGoal == nil:
		return errors.New("astar: the query has no goals; set Goals or IsGoal")
	case len(q.Goals) > 0 && (q.IsGoal != nil || q.Estimate != nil):
		return errors.New("astar: the query has Goals, so it cannot have IsGoal or Estimate")
	case s.closest && q.IsGoal != nil && q.Estimate == nil:
		return errors.New("astar: Closest with IsGoal needs an Estimate")
	}
	s.Query = q
	return cmp.Or(checkEndCosts("StartCosts", q.StartCosts, q.Starts), checkEndCosts("GoalCosts", q.GoalCosts, q.Goals))
}

// copyQuery lets the caller change its slices while the search is paused.
func (s *search[N]) copyQuery() {
	starts, startCosts := len(s.Starts), len(s.StartCosts)
	s.copiedNodes = append(append(s.copiedNodes, s.Starts...), s.Goals...)
	s.copiedCosts = append(append(s.copiedCosts[:0], s.StartCosts...), s.GoalCosts...)
	s.Starts, s.Goals = s.copiedNodes[:starts], s.copiedNodes[starts:]
	s.StartCosts, s.GoalCosts = s.copiedCosts[:startCosts], s.copiedCosts[startCosts:]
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

// settings are a Searcher's, as they were when a search began. A driver may
// change them before it calls begin.
type settings[N comparable] struct {
	graph     Graph[N]
	stored    storedGraph[N] // the same, if it is one of this package's
	log       *editLog       // its own, or that of a graph that it embeds; or nil
	heuristic Heuristic[N]
	trace     func(Step[N])

	weight                float64 // 1 or more
	maxExpanded, maxNodes int     // 0 is the default
	plain                 bool
	onlyExpandsPlainly    bool // a driver has set plain, and the caller has not

	job job
}

// A job is what a search is for, where that bears on how it is done.
type job uint8

const (
	onePath    job = iota // or a field, which has no goals
	everyGoal             // in order of cost
	everyTie              // all cheapest paths, so that no tie is to be broken
	everyPair             // the costs of a matrix
	everyRoute            // those that are next best
)

// refuseTimed is for a call that cannot serve a TimedFunc.
func (s *settings[N]) refuseTimed(call string) error {
	if _, timed := withoutDense(s.graph).(TimedFunc[N]); timed {
		return fmt.Errorf("astar: %s cannot serve a TimedFunc, whose costs depend on when an edge is taken", call)
	}
	return nil
}

// seekCheapest sets Weight and Closest aside, for a call to which they do not apply.
func (s *search[N]) seekCheapest() {
	s.weight = 1
	s.closest = false
}

// counted reports whether the caller has set a limit on the work.
func (s *settings[N]) counted() bool { return s.maxExpanded != 0 || s.maxNodes != 0 }

const (
	defaultMaxNodes = 1 << 24
)

// chooseEngine is the only place that picks an engine.
func (s *search[N]) chooseEngine(t *traits) engineKind {
	ownHeuristic := s.guide.kind == byUser
	aimed := len(s.Goals) > 0
	firstTry := aimed && s.job == onePath && !s.fellBack
	most := min(cmp.Or(s.maxExpanded, math.MaxInt), cmp.Or(s.maxNodes, math.MaxInt))
	switch {
	case s.plain:
		return t.basic
	case t.jumpable && firstTry:
		return jumpPoints
	case t.prepared && !ownHeuristic && (firstTry && len(s.Starts)+len(s.Goals) <= most || s.job == everyPair):
		return byHierarchy
	case t.reversible && firstTry && s.guide.kind == byDefault && !s.closest:
		return fromBothEnds
	case t.basic == nodeByNode && aimed && !ownHeuristic && s.weight == 1 && !s.closest && !(s.fellBack && s.counted()):
		return followingRoads
	}
	return t.basic
}

// chooseScout returns an engine to try first, and for how many expansions, if the one
// chosen would work for each of a crowd of ends. The try costs about as much as the ends
// beyond the first few would, so one more end never adds much to the time.
func (s *search[N]) chooseScout(t *traits, chosen engineKind) (scout engineKind, expansions int) {
	const upwardSearchCost, pairsInAnExpansion = 8, 4
	extra := len(s.Starts) + len(s.Goals) - threshold.CrowdOfEnds
	if extra <= 0 || s.scouted || s.job != onePath {
		return chosen, 0
	}
	simpler := *t
	simpler.prepared = false
	simpler.reversible = t.reversible && len(s.Starts) > len(s.Goals)
	switch scout := s.chooseEngine(&simpler); {
	case scout == chosen:
		return chosen, 0
	case chosen == byHierarchy:
		perEnd := upwardSearchCost + min(len(s.Starts), len(s.Goals))/pairsInAnExpansion
		return scout, min(extra, math.MaxInt/perEnd) * perEnd
	default:
		return scout, extra
	}
}

// usesPotentials reports whether the hierarchy is to guide a search that it cannot answer.
func (s *search[N]) usesPotentials(t *traits) bool {
	wanted := s.fellBack && !s.plain || s.onlyExpandsPlainly && s.job == everyRoute
	return wanted && t.prepared && len(s.Goals) > 0 && s.guide.kind != byUser && !s.closest && !s.counted()
}

// skipsHeuristic reports whether the search is better off without its heuristic. On a
// graph of the user's, which may be endless, that is only at first.
func (s *search[N]) skipsHeuristic(t *traits, engine engineKind) bool {
	if engine == jumpPoints && t.dynamic && s.guide.kind == byUser {
		return true // it may be right under the rule, and yet overestimate without it
	}
	if !s.guide.asksEachGoal() || s.counted() || s.closest || s.watched {
		return false
	}
	return len(s.Goals) > threshold.CrowdOfGoals || engine == ownEdges && len(s.Goals) > threshold.CrowdOfEnds
}

// setPolicy is the only place that turns the settings into limits.
func (s *search[N]) setPolicy(t *traits) {
	engine := s.plan.engine
	kind := s.guide.kind
	onGrid := t.basic == cellByCell
	p := &s.plan.policy
	*p = policy{
		weight:       s.weight,
		budget:       withDrift(s.bound),
		maxExpanded:  cmp.Or(s.maxExpanded, math.MaxInt),
		maxNodes:     cmp.Or(s.maxNodes, math.MaxInt),
		pollEvery:    dijkstra.pollEvery,
		checkAt:      cmp.Or(t.checkAt, math.MaxInt),
		testsEvery:   s.IsGoal != nil || s.closest,
		tracksChange: s.trace != nil,
		backward:     s.backward,
		uncarried:    t.wholeSums || t.timed, // the time shown to a graph is the plain cost of the path
		unguided:     kind == noGoal || !onGrid && !s.plan.byPotentials && (kind == byDefault || s.plan.unguided && engine != ownEdges),
		// An estimate that may yet be refuted must not rule anything out.
		spendsBudget: s.closest || engine == ownEdges && kind == byMetric,
	}
	if s.stored == nil {
		p.maxNodes = min(cmp.Or(s.maxNodes, defaultMaxNodes), maxTableNodes)
	}
	if s.plan.scoutsFor > 0 {
		p.maxExpanded = min(p.maxExpanded, s.plan.scoutsFor)
	}
	if t.basic == ownEdges || kind == byUser || p.tracksChange || p.testsEvery {
		p.pollEvery = 1 // an expansion may take any time
	} else if t.dynamic {
		p.pollEvery = 8
	}
	if s.job != everyTie {
		p.tiesByLength = t.unequalTies
		p.noisyBelow = t.noisyBelow
	}
	switch engine {
	case jumpPoints: // which needs room for noise, and sees for itself where that hides a step
		p.noisyBelow = max(t.noisyBelow, coarse)
		p.budget = min(p.budget, p.noisyBelow)
		p.uncarried = !t.unequalTies
	case fromBothEnds:
		p.weight = 1
		p.testsEvery = true
	case cellByCell: // with no estimates, drift breaks no ties
		p.uncarried = p.uncarried || kind == noGoal && t.jumpable && !t.unequalTies && !s.plain
	}
	// With consistent estimates Weight keeps its bound without reopening, but a
	// budget still needs every improvement.
	consistent := kind != byUser && !s.plan.byPotentials && engine != ownEdges && engine != jumpPoints
	p.neverReopens = kind == noGoal || consistent && p.weight > 1 && s.bound == infinity
}

// A storedGraph is one of this package's, which has a space of its own.
type storedGraph[N comparable] interface {
	// is tells the graph itself from a user's type that embeds it, which must
	// be searched by its own edges.
	is(g Graph[N]) bool
	edits() *editLog
	size() int
	reversible() bool
	space(scratch *spaces[N], r *request[N], e *ends) (space[N], error)
}

// spaces is the scratch memory of each kind of space.
type spaces[N comparable] struct {
	graph graphSpace[N]
	grid  gridSpace

	// These are behind interfaces so that a program that has no use for one links none of its code.
	network space[N]
	poses   space[N]
}

func (g *Grid) is(other Graph[Point]) bool { return other == Graph[Point](g) }
func (g *Grid) reversible() bool           { return true }

func (g *Grid) space(scratch *spaces[Point], r *request[Point], e *ends) (space[Point], error) {
	return &scratch.grid, scratch.grid.bind(r, e, g)
}

func (n *Network[N]) is(g Graph[N]) bool { return g == Graph[N](n) }
func (n *Network[N]) reversible() bool   { return true }

func (n *Network[N]) space(scratch *spaces[N], r *request[N], e *ends) (space[N], error) {
	if scratch.network == nil {
		scratch.network = new(networkSpace[N])
	}
	scratch.network.(*networkSpace[N]).bind(r, e, n)
	return scratch.network, nil
}

func (g *poseGraph) is(other Graph[Pose]) bool { return other == Graph[Pose](g) }
func (g *poseGraph) reversible() bool          { return true }

func (g *poseGraph) space(scratch *spaces[Pose], r *request[Pose], e *ends) (space[Pose], error) {
	if scratch.poses == nil {
		scratch.poses = new(poseSpace)
	}
	return scratch.poses, scratch.poses.(*poseSpace).bind(r, e, g)
}

func (d *dense[N]) is(g Graph[N]) bool { return g == Graph[N](d) }

func (d *dense[N]) reversible() bool {
	_, ok := withoutDense(d).(Reversible[N])
	return ok
}

func (d *dense[N]) space(scratch *spaces[N], r *request[N], e *ends) (space[N], error) {
	return &scratch.graph, scratch.graph.bind(r, e, withoutDense(d), d)
}

// inspect returns g as a stored graph if it is one, and any log that it has.
func inspect[N comparable](g Graph[N]) (storedGraph[N], *editLog, error) {
	switch g := g.(type) {
	case nil:
		return nil, nil, errNilGraph
	case GraphFunc[N]:
		if g == nil {
			return nil, nil, errNilGraph
		}
		return nil, nil, nil
	case TimedFunc[N]:
		if g == nil {
			return nil, nil, errNilGraph
		}
		return nil, nil, nil
	case *dense[N]:
		_, log, err := inspect(g.Graph)
		if inner, isUndirected := unwrap(g.Graph); isUndirected && err == nil {
			if stored, _, _ := inspect(inner); stored != nil { // which knows its own reverse
				return stored, log, nil
			}
		}
		return g, log, err
	case undirected[N]: // a stored graph knows its own reverse
		if _, timed := withoutDense(g.Graph).(TimedFunc[N]); timed {
			return nil, nil, errors.New("astar: a TimedFunc cannot be Undirected, as the time of arrival is not known")
		}
		return inspect(g.Graph)
	case interface{ isTimed() }:
		return nil, nil, fmt.Errorf("astar: a %T would be searched as if no time passed; pass the TimedFunc itself", g)
	}
	stored, ok := g.(storedGraph[N])
	if !ok {
		return nil, nil, nil
	}
	log := stored.edits()
	switch {
	case !stored.is(g):
		return nil, log, nil
	case log == nil:
		return nil, nil, errNilGraph
	}
	return stored, log, nil
}

// A lease says who may use a search. Between queries it sits in a pool, for new
// Searchers, and is also held by its last user, which keeps it from the garbage
// collector. Whoever claims it first has it.
type lease struct {
	claimed, pooled atomic.Bool
	pool            *sync.Pool
	sizeClass       int
	busy            bool // inside a call, which may reach the user's callbacks
}

// acquire abandons any search under way, and leases one under the settings as
// they are now. Unless there is an error, the caller must release it.
func (s *Searcher[N]) acquire(ctx context.Context) (*search[N], error) {
	if s.search != nil {
		if s.search.busy {
			return nil, errBusy
		}
		s.release()
	}
	stored, log, err := inspect(s.Graph)
	if err != nil {
		return nil, err
	}
	if err := s.checkSettings(); err != nil {
		return nil, err
	}
	if ctx == nil {
		return nil, errNilContext
	}
	// Graphs of different sizes draw on different pools, so that small searches do
	// not keep a huge one's memory alive.
	sizeClass := 0
	if stored != nil {
		sizeClass = bits.Len32(uint32(stored.size()))
	}
	search := s.last
	if search == nil || search.sizeClass != sizeClass || !search.claimed.CompareAndSwap(false, true) {
		search = poolsFor[N]().borrow(sizeClass)
	}
	s.search = search
	search.busy = true
	search.settings = settings[N]{
		graph:       s.Graph,
		stored:      stored,
		log:         log,
		heuristic:   s.Heuristic,
		trace:       s.Trace,
		weight:      max(s.Weight, 1),
		maxExpanded: s.MaxExpanded,
		maxNodes:    s.MaxNodes,
		plain:       s.Plain || s.Trace != nil,
	}
	search.bound = cmp.Or(s.MaxCost, infinity)
	search.closest = s.Closest
	search.watched = s.Trace != nil
	return search, nil
}

// acquireExact is acquire for a driver that goes node by node to cheapest paths.
func (s *Searcher[N]) acquireExact(ctx context.Context) (*search[N], error) {
	search, err := s.acquire(ctx)
	if err != nil {
		return nil, err
	}
	search.goNodeByNode()
	search.seekCheapest()
	return search, nil
}

func (s *settings[N]) goNodeByNode() {
	s.onlyExpandsPlainly = s.onlyExpandsPlainly || !s.plain
	s.plain = true
}

// twin returns a Searcher with the same settings and no search of its own.
func (s *Searcher[N]) twin() Searcher[N] {
	twin := *s
	twin.search = nil
	twin.last = nil
	return twin
}

// release ends a search. It lets go of the caller's data, and of scratch
// memory that is huge and far more than this search needed.
func (s *Searcher[N]) release() {
	search := s.search
	room := len(search.tree.records)
	wasteful := room > threshold.HugeScratch && search.space != nil && search.space.size() < room/16
	search.forget()
	s.search = nil
	s.last = nil
	if wasteful {
		return
	}
	s.last = search
	search.claimed.Store(false)
	if search.pooled.CompareAndSwap(false, true) {
		search.pool.Put(search)
	}
}

// releaseUnlessPaused ends a search that is done, or whose callback has panicked.
func (s *Searcher[N]) releaseUnlessPaused() {
	if s.search.busy {
		s.release()
	}
}

// searchPools holds the idle searches for one type of node, by size class.
type searchPools[N comparable] struct{ bySize [33]sync.Pool }

func (*searchPools[N]) isPools() {}

// allPools lists the pools of each type of node in use. A program has few, so a
// scan is quicker than a map.
var allPools atomic.Pointer[[]interface{ isPools() }]

func poolsFor[N comparable]() *searchPools[N] {
	for {
		var known []interface{ isPools() }
		list := allPools.Load()
		if list != nil {
			known = *list
		}
		for _, candidate := range known {
			if pools, ok := candidate.(*searchPools[N]); ok {
				return pools
			}
		}
		longer := append(slices.Clip(known), new(searchPools[N]))
		allPools.CompareAndSwap(list, &longer)
	}
}

func (p *searchPools[N]) borrow(sizeClass int) *search[N] {
	pool := &p.bySize[sizeClass]
	for {
		s, ok := pool.Get().(*search[N])
		if !ok {
			s = &search[N]{lease: lease{pool: pool, sizeClass: sizeClass}}
		}
		s.pooled.Store(false)
		if s.claimed.CompareAndSwap(false, true) {
			return s
		}
	}
}
