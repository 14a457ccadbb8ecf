package astar

import (
	"context"
	"testing"
)

func TestFastPathsAreUsed(t *testing.T) {
	g, _ := NewGrid(50, 50, Eight)
	for _, plain := range []bool{false, true} {
		s := Searcher[Point]{Graph: g, Plain: plain}
		if _, err := s.Search(context.Background(), Pt(0, 0), Pt(49, 20)); err != nil || s.search.frontier.queue.perCost == 0 {
			t.Errorf("Plain %v: the bucket ring is off, error %v", plain, err)
		}
	}
	var street Network[int]
	for i := range 40 {
		_ = street.AddTwoWay(i, i+1, 1)
	}
	s := Searcher[int]{Graph: &street}
	_ = s.Begin(Query[int]{Starts: []int{0}, Goals: []int{40}})
	if path, _, _ := s.Resume(context.Background(), 1); path.Expanded != 40 {
		t.Errorf("one expansion followed a street for %d nodes, want 40", path.Expanded)
	}
}

func TestChoosePlan(t *testing.T) {
	type settings = Searcher[Point]
	even, uneven := traits{basic: cellByCell, jumpable: true, consistent: true}, traits{basic: cellByCell}
	roads := traits{basic: nodeByNode, consistent: true}
	for name, c := range map[string]struct {
		settings *settings
		traits   traits
		goals    int
		setbacks setback
		want     engineKind
	}{
		"own graph":            {&settings{}, traits{}, 1, 0, ownEdges},
		"even grid":            {&settings{}, even, 1, 0, jumping},
		"uneven grid":          {&settings{}, uneven, 1, 0, cellByCell},
		"two goals":            {&settings{}, even, 2, 0, cellByCell},
		"Plain":                {&settings{Plain: true}, even, 1, 0, cellByCell},
		"Trace":                {&settings{Trace: func(Step[Point]) {}}, even, 1, 0, cellByCell},
		"Closest with a limit": {&settings{Closest: true, MaxCost: 3}, even, 1, 0, cellByCell},
		"after a setback":      {&settings{}, even, 1, jumpsFailed, cellByCell},
		"network":              {&settings{}, roads, 1, 0, followingRoads},
		"network with Weight":  {&settings{Weight: 2}, roads, 1, 0, nodeByNode},
	} {
		if got := choosePlan(&request[Point]{Searcher: *c.settings}, c.traits, c.goals, c.setbacks).engine; got != c.want {
			t.Errorf("%s: engine %d, want %d", name, got, c.want)
		}
	}
}
