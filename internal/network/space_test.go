package network

import (
	"slices"
	"testing"

	"github.com/astar/astar/internal/estimate"
	"github.com/astar/astar/internal/graph"
	"github.com/astar/astar/internal/search"
	"github.com/astar/astar/internal/search/searchtest"
	"github.com/astar/astar/internal/task"
	"github.com/astar/astar/internal/threshold"
)

func searchOf(n *Network) (*search.Search, *Space) {
	s := searchtest.New()
	space := NewSpace()
	space.Bind(&s.Request, n, nil)
	s.Bind(space, &n.Log)
	return s, space
}

// pair returns a network of one edge.
func pair(t *testing.T, prepared bool) *Network {
	t.Helper()
	n := new(Network)
	searchtest.Graph{{{To: 1, Cost: 1}}, nil}.AddTo(&n.Store)
	if prepared {
		if err := n.Prepare(t.Context(), nil); err != nil {
			t.Fatal(err)
		}
	}
	return n
}

// describe names the means that has the first try.
func describe(solver search.Solver, engine search.Engine) string {
	switch solver.(type) {
	case *hierarchySolver:
		return "hierarchy"
	case *search.BothEnds:
		return "both ends"
	}
	if engine.(*roadEngine).followsRoads {
		return "roads"
	}
	return "nodes"
}

func TestChooseEngine(t *testing.T) {
	type with = []searchtest.Option
	roads := pair(t, false)
	prepared := pair(t, true)
	for name, c := range map[string]struct {
		network *Network
		guide   estimate.Kind
		goals   int
		with    with
		want    string
	}{
		"network":             {roads, estimate.ByLandmarks, 1, nil, "roads"},
		"network, own guide":  {roads, estimate.ByUser, 1, nil, "nodes"},
		"network with Weight": {roads, estimate.ByMetric, 1, with{searchtest.Weighted}, "nodes"},
		"network, limit":      {roads, estimate.ByMetric, 1, with{searchtest.FellBack, searchtest.Limited}, "nodes"},
		"prepared":            {prepared, estimate.ByMetric, 3, with{searchtest.Weighted}, "hierarchy"},
		"prepared, crowd":     {prepared, estimate.ByMetric, 9999, with{searchtest.Limited}, "roads"},
		"no heuristic":        {roads, estimate.ByDefault, 2, nil, "both ends"},
		"nearest on roads":    {prepared, estimate.ByDefault, 5, with{searchtest.Nearest}, "roads"},
		"prepared, own guide": {prepared, estimate.ByUser, 1, nil, "nodes"},
		"prepared field":      {prepared, estimate.NoGoal, 0, nil, "nodes"},
		"Plain matrix":        {prepared, estimate.NoGoal, 0, with{searchtest.Plain}, "nodes"},
	} {
		s, _ := searchOf(c.network)
		if err := s.BeginBetween(searchtest.Ends(0), slices.Repeat(searchtest.Ends(1), c.goals), c.guide); err != nil {
			t.Fatal(err)
		}
		solver, engine, err := searchtest.Choose(t.Context(), s, c.with)
		if err != nil {
			t.Fatal(err)
		}
		crowded := c.goals > threshold.CrowdOfGoals && !s.Counted()
		if got := describe(solver, engine); got != c.want || s.Unguided != crowded {
			t.Errorf("%s: by %s, unguided %v", name, got, s.Unguided)
		}
	}
	for name, c := range map[string]struct {
		option searchtest.Option
		want   error
	}{
		"prepared matrix": {searchtest.Limited, nil},
		"Plain matrix":    {searchtest.Plain, search.ErrDeclined},
	} {
		s, space := searchOf(prepared)
		c.option(&s.Request)
		if err := space.SolveAll(task.Checkpoint{}, searchtest.Ends(0), searchtest.Ends(1), graph.Table{Costs: [][]float64{{0}}}); err != c.want {
			t.Errorf("%s: the hierarchy gave %v", name, err)
		}
	}
}
