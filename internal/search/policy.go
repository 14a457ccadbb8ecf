package search

import "math"

// Policy is what the settings and the engine ask of a tree.
type Policy struct {
	Weight      float64
	Budget      float64 // most that a path may cost, with room for drift
	MaxExpanded int
	MaxNodes    int
	PollEvery   int     // expansions between looks at the context
	CheckAt     int     // expansions after which to stop with errCheck
	NoisyBelow  float64 // paths cheaper than this are equal if within noise

	Backward     bool // against the edges
	TestsEvery   bool // show the goal test every node, not only the goals
	SpendsBudget bool // open any node within the budget, even if the goal is not
	NeverReopens bool
	TracksChange bool
	TiesByLength bool // of equally cheap paths, keep the shorter
	Uncarried    bool // paths take so few additions that they cannot drift far
	Meets        bool // another tree grows towards this one
	Unguided     bool // every h is 0, so f has no noise
	Inexact      bool // the engine leaves nodes out, so its failure says nothing of other fast paths
}

// Counted reports whether there is a limit on the work, which a fast path must not miss
// by taking ties in another order.
func (p *Policy) Counted() bool { return p.MaxExpanded != math.MaxInt || p.MaxNodes != math.MaxInt }

// Dijkstra is the policy of Dijkstra's algorithm with no limits.
var Dijkstra = Policy{
	Weight:      1,
	Budget:      math.MaxFloat64,
	MaxExpanded: math.MaxInt,
	MaxNodes:    math.MaxInt,
	PollEvery:   256,
	CheckAt:     math.MaxInt,
	Unguided:    true,
}
