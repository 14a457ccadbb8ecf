package astar

import (
	"errors"
	"testing"
)

func TestChooseEngine(t *testing.T) {
	grid := traits{basic: cellByCell, jumpable: true}
	rough := traits{basic: cellByCell}
	roads := traits{basic: nodeByNode, reversible: true}
	prepared := traits{basic: nodeByNode, prepared: true, reversible: true}
	type with = func(*search[Point])
	plain := func(s *search[Point]) { s.plain = true }
	limited := func(s *search[Point]) { s.maxNodes = 5 }
	weighted := func(s *search[Point]) { s.weight = 2 }
	closest := func(s *search[Point]) { s.closest = true }
	fellBack := func(s *search[Point]) { s.fellBack = true }
	matrix := func(s *search[Point]) { s.job = everyPair }
	nearest := func(s *search[Point]) { s.job = everyGoal }
	for name, c := range map[string]struct {
		traits   traits
		guide    guideKind
		goals    int
		with     []with
		engine   engineKind
		unguided bool
	}{
		"own graph":           {traits{}, byMetric, 1, nil, ownEdges, false},
		"crowd of goals":      {traits{}, byUser, 999, nil, ownEdges, true},
		"crowd, not found":    {traits{}, byUser, 999, []with{fellBack}, ownEdges, false},
		"crowd under a limit": {traits{}, byUser, 999, []with{limited}, ownEdges, false},
		"grid":                {grid, byDefault, 1, nil, jumpPoints, false},
		"several goals":       {grid, byDefault, 4, []with{closest, weighted}, jumpPoints, false},
		"IsGoal":              {grid, byUser, 0, nil, cellByCell, false},
		"rough grid":          {rough, byDefault, 1, nil, cellByCell, false},
		"Plain":               {grid, byDefault, 1, []with{plain}, cellByCell, false},
		"rule in the way":     {grid, byDefault, 1, []with{fellBack}, prunedCells, false},
		"limit missed":        {grid, byDefault, 1, []with{fellBack, limited}, cellByCell, false},
		"field":               {grid, noGoal, 0, nil, prunedCells, false},
		"Plain field":         {grid, noGoal, 0, []with{plain}, cellByCell, false},
		"network":             {roads, byLandmarks, 1, nil, followingRoads, false},
		"network, own guide":  {roads, byUser, 1, nil, nodeByNode, false},
		"network with Weight": {roads, byMetric, 1, []with{weighted}, nodeByNode, false},
		"network, limit":      {roads, byMetric, 1, []with{fellBack, limited}, nodeByNode, false},
		"prepared":            {prepared, byMetric, 3, []with{weighted}, byHierarchy, false},
		"prepared, crowd":     {prepared, byMetric, 9999, nil, followingRoads, false},
		"no heuristic":        {roads, byDefault, 2, nil, fromBothEnds, false},
		"reversible":          {traits{reversible: true}, byDefault, 1, nil, fromBothEnds, false},
		"edges disagree":      {traits{reversible: true}, byDefault, 1, []with{fellBack}, ownEdges, false},
		"nearest on a grid":   {grid, byDefault, 5, []with{nearest}, prunedCells, false},
		"nearest on roads":    {prepared, byDefault, 5, []with{nearest}, followingRoads, false},
		"prepared, own guide": {prepared, byUser, 1, nil, nodeByNode, false},
		"prepared field":      {prepared, noGoal, 0, nil, nodeByNode, false},
		"prepared matrix":     {prepared, noGoal, 0, []with{matrix, limited}, byHierarchy, false},
		"Plain matrix":        {prepared, noGoal, 0, []with{matrix, plain}, nodeByNode, false},
	} {
		var s search[Point]
		s.weight = 1
		s.Goals = make([]Point, c.goals)
		s.guide.kind = c.guide
		for _, set := range c.with {
			set(&s)
		}
		engine := s.chooseEngine(&c.traits)
		if unguided := s.skipsHeuristic(&c.traits, engine); engine != c.engine || unguided != c.unguided {
			t.Errorf("%s: engine %d, unguided %v", name, engine, unguided)
		}
	}
}

func TestRepeatedEndsAreNotHashedAgain(t *testing.T) {
	var network Network[string]
	s := Searcher[string]{Graph: &network}
	q := Query[string]{Starts: []string{"a"}, Goals: []string{"c", "b"}}
	if err := errors.Join(network.AddEdge("a", "b", 1), network.AddEdge("b", "c", 1)); err != nil {
		t.Fatal(err)
	}
	for range 2 {
		if path, err := s.Find(t.Context(), q); err != nil || path.Cost != 1 {
			t.Fatal(path, err)
		}
		clear(network.table.slots)
	}
}
