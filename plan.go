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
	jumping                          // jump point search
	nodeByNode                       // step along each edge of a network
	followingRoads                   // pass through a network's nodes that offer no choice
)

// traits is what planning needs to know about a graph.
type traits struct {
	basic      engineKind // the engine that is always right
	jumpable   bool
	consistent bool // the estimates are the package's own, and known to be so
}

// A setback is something learned in mid-search that calls for a new plan.
type setback uint8

const jumpsFailed setback = 1 << iota

// A plan is how a request will be answered. It does not change; after a
// setback there is a new one.
type plan struct {
	engine engineKind
	policy policy
}

const defaultMaxNodes = 1 << 24

// choosePlan is the only place that picks an engine.
func choosePlan[N comparable](r *request[N], t traits, goals int, setbacks setback) plan {
	p := plan{engine: t.basic, policy: policy{
		weight:       max(r.Weight, 1),
		budget:       min(r.bound*(1+tolerance), math.MaxFloat64),
		maxExpanded:  cmp.Or(r.MaxExpanded, math.MaxInt),
		maxNodes:     cmp.Or(r.MaxNodes, math.MaxInt),
		spendBudget:  r.Closest,
		trackChanges: r.Trace != nil,
	}}
	if asBuiltin(r.Graph) == nil {
		p.policy.maxNodes = min(cmp.Or(r.MaxNodes, defaultMaxNodes), maxTableNodes)
	}

	maySkip := !r.Plain && r.Trace == nil && goals == 1
	// A search that may stop short must weigh every cell for Closest.
	mayStopShort := r.MaxCost != 0 || r.MaxExpanded != 0 || r.MaxNodes != 0
	switch {
	case maySkip && t.jumpable && !(r.Closest && mayStopShort) && setbacks&jumpsFailed == 0:
		p.engine = jumping
	case maySkip && t.basic == nodeByNode && t.consistent && !r.Closest && p.policy.weight == 1:
		p.engine = followingRoads
	}

	// With consistent estimates Weight keeps its bound without reopening, but a
	// budget still needs every improvement.
	p.policy.neverReopen = r.guide.kind == noGoal ||
		t.consistent && p.engine != jumping && p.policy.weight > 1 && r.bound == infinity
	return p
}
