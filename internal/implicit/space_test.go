package implicit

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/astar/astar/internal/estimate"
	"github.com/astar/astar/internal/graph"
	"github.com/astar/astar/internal/search"
	"github.com/astar/astar/internal/search/searchtest"
)

// listedNodes is a graph whose nodes all have numbers already.
type listedNodes struct {
	searchtest.Graph
	space *Space
}

func (n listedNodes) Size() int     { return len(n.Graph) }
func (n listedNodes) KeepFirst(int) {}

func (n listedNodes) Numbered(i int) int32 {
	if i >= n.Size() {
		return graph.None
	}
	return int32(i)
}

func (n listedNodes) AppendOpen(dst []graph.Arc, id int32, backward bool) ([]graph.Arc, error) {
	return n.AppendArcs(dst, id, backward)
}

func (n listedNodes) AppendKnown(dst []graph.Arc, id int32) []graph.Arc {
	return append(dst, n.Graph[id]...)
}

func (n listedNodes) EdgeCost(at, other int32, _ float64, backward bool) float64 {
	if backward {
		return n.Step(other, at)
	}
	return n.Step(at, other)
}

func (n listedNodes) Expand(tree *search.Tree, id int32) error {
	arcs, _ := n.AppendArcs(nil, id, tree.Backward)
	tree.RelaxAll(id, arcs, n.space.Estimate)
	return n.space.FinishExpansion(tree, id)
}

// No search here is long enough to look back.
func (n listedNodes) BeginLookBack([]graph.End)    {}
func (n listedNodes) LookBackFrom(int) (int, bool) { return 0, false }
func (n listedNodes) NumberLookedBack() int        { return 0 }
func (n listedNodes) FindLookedBack(int) int32     { return graph.None }

func searchOf(g searchtest.Graph, kind Kind) *search.Search {
	s := searchtest.New()
	space := new(Space)
	space.Bind(&s.Request, listedNodes{g, space}, kind)
	s.Bind(space, nil)
	return s
}

func TestChooseEngine(t *testing.T) {
	type with = []searchtest.Option
	for name, c := range map[string]struct {
		kind               Kind
		guide              estimate.Kind
		goals              int
		with               with
		bothEnds, unguided bool
	}{
		"own graph":           {Kind{}, estimate.ByMetric, 1, nil, false, false},
		"crowd of goals":      {Kind{}, estimate.ByUser, 999, nil, false, true},
		"crowd under a limit": {Kind{}, estimate.ByUser, 999, with{searchtest.Limited}, false, false},
		"one way only":        {Kind{}, estimate.ByDefault, 1, nil, false, false},
		"reversible":          {Kind{Reversible: true}, estimate.ByDefault, 1, nil, true, false},
		"edges disagree":      {Kind{Reversible: true}, estimate.ByDefault, 1, with{searchtest.FellBack}, false, false},
	} {
		s := searchOf(make(searchtest.Graph, 2), c.kind)
		if err := s.BeginBetween(searchtest.Ends(0), slices.Repeat(searchtest.Ends(1), c.goals), c.guide); err != nil {
			t.Fatal(err)
		}
		solver, engine, err := searchtest.Choose(t.Context(), s, c.with)
		_, bothEnds := solver.(*search.BothEnds)
		_, ownEdges := engine.(*Space)
		if err != nil || bothEnds != c.bothEnds || !ownEdges || s.Unguided != c.unguided {
			t.Errorf("%s: %T and %T, unguided %v, error %v", name, solver, engine, s.Unguided, err)
		}
	}
}

func TestPathsAreCheapest(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for round := range 40 {
		g := searchtest.Random(random, 30, 70, 9)
		s := searchOf(g, Kind{Reversible: round%2 == 0})
		if err := searchtest.CheckCheapest(t.Context(), s, g); err != nil {
			t.Fatalf("round %d, %v", round, err)
		}
	}
}
