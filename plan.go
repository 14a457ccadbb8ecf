package astar

import (
	"cmp"
	"math"
)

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
