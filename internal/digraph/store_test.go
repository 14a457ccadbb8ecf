package digraph

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/astar/astar/internal/graph"
	"github.com/astar/astar/internal/num"
)

type listedEdge struct {
	from, to int32
	cost     float64
}

func checkStore(t *testing.T, n *Store, edges []listedEdge) {
	t.Helper()
	out := make([][]graph.Arc, n.Size())
	in := make([][]graph.Arc, n.Size())
	vast := false
	for i, e := range edges {
		out[e.from] = append(out[e.from], graph.Arc{Cost: e.cost, To: e.to, Tag: int32(i)})
		in[e.to] = append(in[e.to], graph.Arc{Cost: e.cost, To: e.from, Tag: int32(i)})
		vast = vast || e.cost == math.MaxFloat64
		if n.ComponentOf(e.from) != n.ComponentOf(e.to) {
			t.Fatalf("edge %d is between two components", i)
		}
	}
	for id := range int32(n.Size()) {
		if !slices.Equal(n.Out.Of(id), out[id]) || !slices.Equal(n.In.Of(id), in[id]) {
			t.Fatalf("node %d has %v and %v, want %v and %v", id, n.Out.Of(id), n.In.Of(id), out[id], in[id])
		}
	}
	if n.SumsMayOverflow() != vast {
		t.Fatalf("SumsMayOverflow is %v", !vast)
	}
}

// Clones share arrays, so each is checked after an edit to any.
func TestStoresAndClonesMatchListsOfEdges(t *testing.T) {
	const size = 12
	random := rand.New(rand.NewPCG(1, 1))
	stores := []*Store{new(Store)}
	lists := [][]listedEdge{nil}
	for id := range int32(size) {
		stores[0].Cover(id)
	}
	for step := range 300 {
		i := random.IntN(len(stores))
		n := stores[i]
		cost := []float64{0, 1, 2.5, 7, num.Inf, math.MaxFloat64}[random.IntN(6)]
		switch {
		case step%80 == 40:
			clone := new(Store)
			clone.CopyFrom(n)
			stores = append(stores, clone)
			lists = append(lists, slices.Clone(lists[i]))
		case step%2 == 0:
			e := listedEdge{random.Int32N(size), random.Int32N(size), cost}
			n.BeginAddition()
			n.AddEdge(e.from, e.to, cost)
			lists[i] = append(lists[i], e)
		default:
			edge := random.IntN(len(lists[i]))
			n.Reprice(int32(edge), cost)
			lists[i][edge].cost = cost
		}
		for i, n := range stores {
			checkStore(t, n, lists[i])
		}
	}
}
