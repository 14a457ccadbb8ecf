package astar

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"math/bits"
	"sync"
	"sync/atomic"
)

// Searcher is [Search] with settings. Only Graph is required, and any field
// may be changed between searches.
//
// A Searcher is cheap to make, as scratch memory is recycled: once warm, a
// successful search allocates only its path. Use it on one goroutine at a time
// and do not copy it after use; any number of Searchers may share a graph.
type Searcher[N comparable] struct {
	Graph     Graph[N]
	Heuristic Heuristic[N] // nil picks the best one known to be safe

	// Plain expands node by node, with no jumps or hierarchy. The cost is the same.
	Plain bool

	// Weight, if above 1, trades cost for speed: the path costs at most Weight
	// times the best. 0 and 1 are exact.
	Weight float64

	// A search that one of these limits cuts short gives [ErrLimit].
	MaxCost     float64 // most that a path may cost; 0 is no limit
	MaxExpanded int     // 0 is no limit
	MaxNodes    int     // nodes reached; 0 is 2^24 on a graph of unknown size, else no limit

	// Closest makes a search that finds no path, gives up, or is aimed at a wall
	// or off the grid return the path to the closest node it got to, along with
	// the error. Closest means by straight-line distance on a Grid, and elsewhere
	// by the unscaled metric or your own estimate. Ties go to the cheaper node.
	Closest bool

	// Trace, if set, is called after each expansion. It implies Plain.
	Trace func(Step[N])

	search *search[N] // on loan while a search is under way
	last   *search[N] // the one to borrow again
}

// Query describes a search with several starts, several goals or a test for
// the goal. Set Starts, and either Goals or IsGoal.
type Query[N comparable] struct {
	Starts []N

	// Goals may be many; the search is guided towards the nearest. On a
	// Grid, a goal on a wall is ignored unless all are.
	Goals []N

	// IsGoal accepts any node as a goal. As there is no node for the Searcher's
	// heuristic to aim at, Estimate guides the search instead. It must never
	// exceed the cost to the nearest accepted node; nil means zero.
	IsGoal   func(N) bool
	Estimate func(N) float64

	// StartCosts and GoalCosts, if set, hold what it costs to set out from each
	// of Starts and to finish at each of Goals, such as the rest of a road from
	// a position partway along it. They count in the Cost of the path.
	StartCosts, GoalCosts []float64
}

// Search returns a cheapest path from start to goal, like the function
// [Search]. If ctx ends first, it returns ctx's error within a few
// milliseconds.
func (s *Searcher[N]) Search(ctx context.Context, start, goal N) (Path[N], error) {
	pair := &s.scratch().pair
	*pair = [2]N{start, goal}
	return s.Find(ctx, Query[N]{Starts: pair[:1], Goals: pair[1:]})
}

// Find returns the cheapest of all paths from any start to any goal of q.
func (s *Searcher[N]) Find(ctx context.Context, q Query[N]) (Path[N], error) {
	if err := s.Begin(q); err != nil {
		return Path[N]{}, err
	}
	path, _, err := s.Resume(ctx, math.MaxInt)
	return path, err
}

// Begin sets up a search for [Searcher.Resume] to carry out in slices, under
// the settings as they are now. Any other search on s abandons it.
func (s *Searcher[N]) Begin(q Query[N]) error {
	return s.begin(request[N]{Searcher: *s, Query: q, bound: cmp.Or(s.MaxCost, infinity)}, s.validateQuery(q))
}

// Resume continues the search set up by [Searcher.Begin] for about the given
// number of expansions. Once done is true, path and err are what [Searcher.Find]
// would have returned; until then only path.Expanded is set.
//
// If the Grid or Network was edited since Begin, the error is [ErrChanged].
// So it is if a graph or rule of your own has changed a step of the path found.
// Its other changes cannot be seen: call Begin again.
func (s *Searcher[N]) Resume(ctx context.Context, expansions int) (path Path[N], done bool, err error) {
	switch {
	case s.search != nil && s.search.busy:
		return path, true, errBusy
	case s.search == nil || !s.search.underWay:
		return path, true, errors.New("astar: Resume without a search under way; call Begin")
	case ctx == nil:
		return path, true, errNilContext
	case expansions <= 0:
		return path, true, fmt.Errorf("astar: Resume needs at least 1 expansion, not %d", expansions)
	}
	path, done, err = s.search.resume(ctx, expansions)
	if done {
		s.release()
	}
	return path, done, err
}

var errBusy = errors.New("astar: a Searcher was used from its own callback; use Search or another Searcher")

// begin abandons any search under way and, unless r is refused, sets it up.
func (s *Searcher[N]) begin(r request[N], refusal error) error {
	search := s.scratch()
	if search.busy {
		return errBusy
	}
	search.underWay = false
	err := cmp.Or(s.validateSettings(), refusal)
	if err == nil {
		err = search.begin(r)
	}
	if err != nil {
		s.release()
	}
	return err
}

func (s *Searcher[N]) validateSettings() error {
	switch {
	case isNil(s.Graph):
		return errNilGraph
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

func (s *Searcher[N]) validateQuery(q Query[N]) error {
	switch {
	case len(q.Starts) == 0:
		return errors.New("astar: the query has no Starts")
	case len(q.Goals) == 0 && q.IsGoal == nil:
		return errors.New("astar: the query has no goals; set Goals or IsGoal")
	case len(q.Goals) > 0 && (q.IsGoal != nil || q.Estimate != nil):
		return errors.New("astar: the query has Goals, so it cannot have IsGoal or Estimate")
	case s.Closest && q.IsGoal != nil && q.Estimate == nil:
		return errors.New("astar: Closest with IsGoal needs an Estimate")
	}
	return cmp.Or(checkEndCosts("StartCosts", q.StartCosts, q.Starts), checkEndCosts("GoalCosts", q.GoalCosts, q.Goals))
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

// An engineKind names a way to expand nodes.
type engineKind uint8

const (
	ownEdges       engineKind = iota // ask the user's graph
	cellByCell                       // step to each neighbouring cell
	pruning                          // the same, but only to the cells that jump search would go on to
	jumping                          // jump point search
	nodeByNode                       // step along each edge of a network
	followingRoads                   // pass through a network's nodes that offer no choice
	climbing                         // read the answer off a prepared network's hierarchy
)

// traits is what planning needs to know about a graph and the ends on it.
type traits struct {
	basic    engineKind // the engine that is always right
	prepared bool
	// On a grid:
	jumpable     bool
	ruled        bool    // a Cost rule must be asked about each cell
	unequalTies  bool    // ways of equal cost may differ in length
	noisyBelow   float64 // see policy
	regionsAfter int     // if not 0, some goal may be out of reach: check after so many expansions
}

// A setback is something learned in mid-search that calls for a new plan. As
// an error it never reaches the user.
type setback uint8

const (
	regionsNeeded  setback = 1 << iota // they have shown that no goal is in reach
	shortCutFailed                     // jumping or climbing could not settle the matter
	metricRefuted                      // an edge costs less than the metric says
	guidanceNeeded                     // a crowd of goals was not found unguided
)

func (setback) Error() string { return "setback" }

// A plan is how a request will be answered. It does not change; after a
// setback there is a new one.
type plan struct {
	engine engineKind
	policy policy
	silent bool // do without the heuristic
	// onFailure is the setback to try again under, should the plan reach no goal.
	onFailure setback
}

const (
	defaultMaxNodes = 1 << 24
	mostClimbs      = 1024 // more starts and goals are found sooner by one search
	// Asking a user's heuristic about more goals than this costs more than it
	// saves, unless the search runs to unguidedShare expansions for each.
	crowdOfGoals, unguidedShare = 256, 256
)

// choosePlan is the only place that picks an engine.
func choosePlan[N comparable](r *request[N], t traits, setbacks setback) plan {
	kind := r.guide.kind
	p := plan{engine: t.basic, policy: unlimited}
	policy := &p.policy
	policy.weight, policy.trackChanges = max(r.Weight, 1), r.Trace != nil
	policy.budget = min(r.bound*(1+widestDrift), math.MaxFloat64)
	policy.maxExpanded, policy.maxNodes = cmp.Or(r.MaxExpanded, math.MaxInt), cmp.Or(r.MaxNodes, math.MaxInt)
	if asBuiltin(r.Graph) == nil {
		policy.maxNodes = min(cmp.Or(r.MaxNodes, defaultMaxNodes), maxTableNodes)
	}
	policy.unindexed, policy.tiesByLength, policy.noisyBelow = t.basic == cellByCell, t.unequalTies, t.noisyBelow
	if r.everyWay {
		policy.tiesByLength, policy.noisyBelow = false, 0
	}
	// An estimate that may yet be refuted must not rule anything out.
	policy.spendBudget = r.Closest || t.basic == ownEdges && kind == byMetric
	if t.basic == ownEdges || kind == byUser || r.Trace != nil || r.IsGoal != nil || r.Closest {
		policy.pollEvery = 1 // an expansion may take any time
	} else if t.ruled {
		policy.pollEvery = 8
	}

	policy.checkAt = cmp.Or(t.regionsAfter, math.MaxInt)
	counted := r.MaxExpanded != 0 || r.MaxNodes != 0
	asksEachGoal := kind == byUser || kind == byLandmarks && t.basic == ownEdges
	if asksEachGoal && len(r.Goals) > crowdOfGoals && !counted && !r.Closest && r.Trace == nil && setbacks&guidanceNeeded == 0 {
		p.silent = true
		if t.basic == ownEdges { // which may be endless
			policy.maxExpanded = min(len(r.Goals), defaultMaxNodes/unguidedShare) * unguidedShare
			p.onFailure = guidanceNeeded
		}
	}

	policy.unguided = kind == noGoal || t.basic != cellByCell && (kind == byDefault || p.silent)

	maySkip := !r.Plain && r.Trace == nil && len(r.Goals) > 0
	switch {
	case maySkip && t.jumpable && setbacks&shortCutFailed == 0:
		// A heuristic that is right under a rule may overestimate without it.
		p.engine, p.silent = jumping, p.silent || t.ruled && kind == byUser
		// Jumps cannot weigh every cell for Closest, steer round what a rule closes,
		// be sure of a limit that cells would meet, or tell steps apart once they are lost in the rounding of g.
		if r.Closest || t.ruled || counted {
			p.onFailure |= shortCutFailed
		}
		policy.budget, policy.uncarried = min(policy.budget, t.noisyBelow), !t.unequalTies
	case !r.Plain && r.Trace == nil && t.jumpable && kind != byUser && policy.weight == 1 && !counted:
		p.engine, policy.uncarried = pruning, kind == noGoal && !t.unequalTies // with no estimates, drift breaks no ties
	case maySkip && t.prepared && kind != byUser && setbacks&shortCutFailed == 0 &&
		len(r.Starts)+len(r.Goals) <= min(mostClimbs, policy.maxExpanded, policy.maxNodes):
		p.engine = climbing
	case maySkip && t.basic == nodeByNode && kind != byUser && !r.Closest && policy.weight == 1 && !(counted && setbacks&shortCutFailed != 0):
		p.engine = followingRoads
		if counted { // it breaks ties differently, so it may miss a limit that Plain meets
			p.onFailure |= shortCutFailed
		}
	}

	// With consistent estimates Weight keeps its bound without reopening, but a
	// budget still needs every improvement.
	consistent := kind != byUser && t.basic != ownEdges && p.engine != jumping
	policy.neverReopen = kind == noGoal || consistent && policy.weight > 1 && r.bound == infinity
	return p
}

// setbackAfter says what to learn from a plan that stopped short of a goal, or
// 0 if that is the answer.
func (p *plan) setbackAfter(stop error, f *frontier) setback {
	if p.engine == jumping && stop == errExhausted && f.cut > 0 && f.budget == f.noisyBelow {
		return shortCutFailed
	}
	if (p.onFailure == guidanceNeeded || p.engine == followingRoads) && stop == errExhausted {
		return 0
	}
	return p.onFailure
}

// pools holds a *sync.Pool of searches for each poolKey. Graphs of different
// sizes draw on different pools, so that small searches do not keep a huge
// one's memory alive.
var pools sync.Map

type poolKey[N comparable] struct{ sizeClass uint8 }

// A loan says who may use a search. Between queries it sits in a pool, for new
// Searchers, and is also held by its last user, which keeps it from the garbage
// collector. Whoever claims it first has it.
type lease struct {
	claimed, pooled atomic.Bool
	pool            *sync.Pool
	sizeClass       uint8
}

// scratch returns the search that s has on loan, borrowing one if need be.
func (s *Searcher[N]) scratch() *search[N] {
	var key poolKey[N]
	if b := asBuiltin(s.Graph); b != nil && !isNil(s.Graph) {
		key.sizeClass = uint8(bits.Len(uint(b.size())))
	}
	if s.search != nil && !s.search.busy && s.search.sizeClass != key.sizeClass {
		s.release()
	}
	if s.search == nil {
		if s.search = s.last; s.last == nil || s.last.sizeClass != key.sizeClass || !s.last.claimed.CompareAndSwap(false, true) {
			s.search = borrow(key)
		}
	}
	return s.search
}

func borrow[N comparable](key poolKey[N]) *search[N] {
	stored, ok := pools.Load(key)
	if !ok {
		stored, _ = pools.LoadOrStore(key, new(sync.Pool))
	}
	for pool := stored.(*sync.Pool); ; {
		s, ok := pool.Get().(*search[N])
		if !ok {
			s = &search[N]{lease: lease{pool: pool, sizeClass: key.sizeClass}}
		}
		if s.pooled.Store(false); s.claimed.CompareAndSwap(false, true) {
			return s
		}
	}
}

// hugeScratch is the number of nodes above which unused room is given back.
const hugeScratch = 1 << 19

// release ends a search. It lets go of the caller's data, and of scratch
// memory that is huge and far more than this search needed.
func (s *Searcher[N]) release() {
	search := s.search
	s.search, s.last = nil, nil
	room := len(search.frontier.records)
	wasteful := room > hugeScratch && search.space != nil && search.space.size() < room/16
	clear(search.copied)
	search.request = request[N]{guide: guide[N]{beacons: search.guide.beacons}}
	search.pair, search.progress, search.goalCosts = [2]N{}, progress[N]{}, nil
	search.tracer.release()
	search.spaces.release()
	if wasteful {
		return
	}
	s.last = search
	search.claimed.Store(false)
	if search.pooled.CompareAndSwap(false, true) {
		search.pool.Put(search)
	}
}

// Search returns a cheapest path from start to goal, provided that h never
// overestimates; it need not be consistent. A nil h picks the best heuristic
// known to be safe: [Grid.Estimate] on a *Grid, and zero elsewhere, which is all
// that a prepared [Network] needs.
//
// The error is [ErrNoPath] if there is no path, and [ErrLimit] after 2^24
// nodes of a graph of unknown size. Search is safe for concurrent use and
// recycles its memory. For limits and other settings, use a [Searcher].
func Search[N comparable](g Graph[N], start, goal N, h Heuristic[N]) (Path[N], error) {
	s := Searcher[N]{Graph: g, Heuristic: h}
	return s.Search(context.Background(), start, goal)
}
