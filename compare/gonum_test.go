package main

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/astar/astar"
	"gonum.org/v1/gonum/graph"
	"gonum.org/v1/gonum/graph/simple"
)

func toNetwork(g graph.Weighted) (*astar.Network[int64], error) {
	sorted := func(nodes graph.Nodes) (ids []int64) {
		for nodes.Next() {
			ids = append(ids, nodes.Node().ID())
		}
		slices.Sort(ids)
		return ids
	}
	network := new(astar.Network[int64])
	for _, from := range sorted(g.Nodes()) {
		if err := network.AddNode(from); err != nil {
			return nil, err
		}
		for _, to := range sorted(g.From(from)) {
			if err := network.AddEdge(from, to, g.WeightedEdge(from, to).Weight()); err != nil {
				return nil, err
			}
		}
	}
	return network, nil
}

// The library's own tests cannot run this part of the manual, as it imports gonum.
func TestTheManualCopiesAGonumGraphRepeatably(t *testing.T) {
	read := func(file string) string { return strings.ReplaceAll(string(must(os.ReadFile(file))), "\r\n", "\n") }
	_, code, _ := strings.Cut(read("../docs/puzzles.md"), "```golang\n")
	code, _, found := strings.Cut(code, "```")
	if !found || !strings.Contains(read("gonum_test.go"), code) {
		t.Error("the manual has other code than this test")
	}
	g := simple.NewWeightedUndirectedGraph(0, 0)
	for middle := 2; middle < 50; middle++ {
		g.SetWeightedEdge(g.NewWeightedEdge(simple.Node(0), simple.Node(middle), 1))
		g.SetWeightedEdge(g.NewWeightedEdge(simple.Node(1), simple.Node(middle), 2))
	}
	first := must(astar.Search(must(toNetwork(g)), 0, 1, nil))
	for range 10 {
		if path := must(astar.Search(must(toNetwork(g)), 0, 1, nil)); path.Cost != 3 || !slices.Equal(path.Nodes, first.Nodes) {
			t.Fatalf("%v, and then %v", first, path)
		}
	}
}
