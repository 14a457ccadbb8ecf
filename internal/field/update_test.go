package field

import (
	"context"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/astar/astar/internal/editlog"
	"github.com/astar/astar/internal/estimate"
	"github.com/astar/astar/internal/graph"
	"github.com/astar/astar/internal/network"
	"github.com/astar/astar/internal/num"
	"github.com/astar/astar/internal/search"
	"github.com/astar/astar/internal/search/searchtest"
)

// sameIndex indexes a table of so many nodes by their own numbers.
type sameIndex int

func (sameIndex) IndexOf(id int32) int32          { return id }
func (sameIndex) IDOf(index int32) (int32, error) { return index, nil }
func (sameIndex) Place(id int32) int32            { return id }
func (sameIndex) NumberInOrder([]int32)           { panic("the field covers too few nodes") }

func (size sameIndex) NumberFlat(context.Context, []int32) (int, func(int32) int32) {
	return int(size), size.IndexOf
}

func (sameIndex) AroundEdit(editlog.Edit, func(int32) bool) ([]int32, bool) { return nil, false }

func TestUpdatesMatchBellmanFord(t *testing.T) {
	const size = 60
	random := rand.New(rand.NewPCG(1, 1))
	g := searchtest.Random(random, size, 300, 9)
	var n network.Network
	g.AddTo(&n.Store)
	begin := func() *search.Search {
		s := searchtest.New()
		space := network.NewSpace()
		space.Bind(&s.Request, &n, nil)
		s.Bind(space, &n.Log)
		if err := s.BeginBetween(searchtest.Ends(0), nil, estimate.NoGoal); err != nil {
			t.Fatal(err)
		}
		return s
	}
	table, err := Build(t.Context(), begin(), nil, sameIndex(size))
	for round := range 200 {
		if err != nil {
			t.Fatal(err)
		}
		for id, want := range g.Distances(0) {
			if table.Costs[id] != want || want < num.Inf && g.Walk(table.PathFrom(int32(id), true), 0, int32(id)) != want {
				t.Fatalf("round %d: node %d costs %v, or has a path that does not cost %v", round, id, table.Costs[id], want)
			}
		}
		cursor := n.Log.Count
		for range 1 + random.IntN(3) {
			e := n.Edges[random.IntN(len(n.Edges))]
			cost := []float64{1, 2, 5, 9, 30, num.Inf}[random.IntN(6)]
			n.RepriceBetween(e.From, e.To, cost)
			at := slices.IndexFunc(g[e.From], func(a graph.Arc) bool { return a.To == e.To })
			g[e.From][at].Cost = cost
		}
		update := NewUpdate(begin(), table, sameIndex(size), nil)
		update.KnowChangesSince(cursor)
		table, err = update.Advance(t.Context())
	}
}
