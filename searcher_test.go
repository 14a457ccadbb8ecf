package astar

import (
	"testing"
)

func TestChoosePlan(t *testing.T) {
	type settings = Searcher[Point]
	grid, rough := traits{basic: cellByCell, jumpable: true}, traits{basic: cellByCell}
	ruled, unsure, roads := traits{basic: cellByCell, jumpable: true, ruled: true}, traits{basic: cellByCell, regionsAfter: 9}, traits{basic: nodeByNode}
	prepared := traits{basic: nodeByNode, prepared: true}
	for name, c := range map[string]struct {
		settings  *settings
		traits    traits
		guide     guideKind
		goals     int
		setbacks  setback
		engine    engineKind
		onFailure setback
		silent    bool
	}{
		"own graph":           {&settings{}, traits{}, byMetric, 1, 0, ownEdges, 0, false},
		"crowd of goals":      {&settings{}, traits{}, byUser, 999, 0, ownEdges, guidanceNeeded, true},
		"crowd under a limit": {&settings{MaxNodes: 5}, traits{}, byUser, 999, 0, ownEdges, 0, false},
		"grid":                {&settings{}, grid, byDefault, 1, 0, jumping, 0, false},
		"several goals":       {&settings{}, grid, byDefault, 4, 0, jumping, 0, false},
		"IsGoal":              {&settings{}, grid, byUser, 0, 0, cellByCell, 0, false},
		"rough grid":          {&settings{}, rough, byDefault, 1, 0, cellByCell, 0, false},
		"unknown regions":     {&settings{}, unsure, byDefault, 1, 0, cellByCell, 0, false},
		"Plain":               {&settings{Plain: true}, grid, byDefault, 1, 0, cellByCell, 0, false},
		"Trace":               {&settings{Trace: func(Step[Point]) {}}, grid, byDefault, 1, 0, cellByCell, 0, false},
		"Closest":             {&settings{Closest: true, MaxCost: 3}, grid, byDefault, 1, 0, jumping, shortCutFailed, false},
		"rule":                {&settings{}, ruled, byDefault, 1, 0, jumping, shortCutFailed, false},
		"rule in the way":     {&settings{}, ruled, byDefault, 1, shortCutFailed, pruning, 0, false},
		"field":               {&settings{}, grid, noGoal, 0, 0, pruning, 0, false},
		"network":             {&settings{}, roads, byLandmarks, 1, 0, followingRoads, 0, false},
		"prepared":            {&settings{Weight: 2, MaxCost: 9}, prepared, byMetric, 3, 0, climbing, 0, false},
		"prepared, crowd":     {&settings{}, prepared, byDefault, 9999, 0, followingRoads, 0, false},
		"prepared, own guide": {&settings{}, prepared, byUser, 1, 0, nodeByNode, 0, false},
		"network, own guide":  {&settings{}, roads, byUser, 1, 0, nodeByNode, 0, false},
		"network with Weight": {&settings{Weight: 2}, roads, byMetric, 1, 0, nodeByNode, 0, false},
	} {
		r := request[Point]{Searcher: *c.settings, Query: Query[Point]{Goals: make([]Point, c.goals)}, guide: guide[Point]{kind: c.guide}}
		if p := choosePlan(&r, c.traits, c.setbacks); p.engine != c.engine || p.onFailure != c.onFailure || p.silent != c.silent {
			t.Errorf("%s: engine %d, on failure %d, silent %v", name, p.engine, p.onFailure, p.silent)
		}
	}
}
