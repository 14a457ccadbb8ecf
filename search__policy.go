package astar

import "math"

// policy is what the settings and the engine ask of a tree.
type policy struct {
	weight      float64
	budget      float64 // most that a path may cost, with room for drift
	maxExpanded int
	maxNodes    int
	pollEvery   int     // expansions between looks at the context
	checkAt     int     // expansions after which to stop with errCheck
	noisyBelow  float64 // paths cheaper than this are equal if within noise

	backward     bool // against the edges
	testsEvery   bool // show the goal test every node, not only the goals
	spendsBudget bool // open any node within the budget, even if the goal is not
	neverReopens bool
	tracksChange bool
	tiesByLength bool // of equally cheap paths, keep the shorter
	uncarried    bool // paths take so few additions that they cannot drift far
	meets        bool // another tree grows towards this one
	unguided     bool // every h is 0, so f has no noise
}

// counted reports whether there is a limit on the work, which a fast path must not miss
// by taking ties in another order.
func (p *policy) counted() bool { return p.maxExpanded != math.MaxInt || p.maxNodes != math.MaxInt }

// dijkstra is the policy of Dijkstra's algorithm with no limits.
var dijkstra = policy{
	weight:      1,
	budget:      math.MaxFloat64,
	maxExpanded: math.MaxInt,
	maxNodes:    math.MaxInt,
	pollEvery:   256,
	checkAt:     math.MaxInt,
	unguided:    true,
}
