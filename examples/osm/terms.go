package main

import (
	"math"

	"github.com/paulmach/osm"

	"github.com/astar/astar"
)

// terms say which turns one drive may make.
type terms struct {
	avoidTolls bool
	// If this is not nil, a turn with a penalty is free at these nodes, and closed at all others.
	waivedAt map[osm.NodeID]bool
}

func (rules terms) allow(t turn) bool {
	if rules.avoidTolls && t.toll {
		return false
	}
	return rules.waivedAt == nil || t.penalty == 0 || rules.waivedAt[t.at]
}

func (rules terms) penaltyOf(t turn) float64 {
	if rules.waivedAt != nil {
		return 0
	}
	return t.penalty
}

// networkUnder may return a view. That shares the preparation, so each driver can have terms of their own.
func (r *router) networkUnder(rules terms) *astar.Network[state] {
	rule := func(edge int, cost float64) float64 {
		if !rules.allow(r.turns[edge]) {
			return math.Inf(1)
		}
		return cost
	}
	switch {
	case rules.waivedAt != nil:
		return r.waived().With(rule)
	case rules.avoidTolls:
		return r.network.With(rule)
	}
	return r.network
}
