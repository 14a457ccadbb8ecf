package astar_test

import (
	"testing"

	"github.com/astar/astar"
)

// streetPlan is a square of two-way streets, each block so many nodes long.
func streetPlan(blocks, blockLength int) *astar.Network[point] {
	network, random, side := new(astar.Network[point]), seeded(1), blocks*blockLength
	for line := 0; line <= side; line += blockLength {
		for along := range side {
			ok(network.AddTwoWay(pt(along, line), pt(along+1, line), 60+float64(random.IntN(10))))
			ok(network.AddTwoWay(pt(line, along), pt(line, along+1), 60+float64(random.IntN(10))))
		}
	}
	return network
}

func TestHeuristicsGuideANetwork(t *testing.T) {
	network, start, goal := streetPlan(40, 1), pt(5, 20), pt(35, 20)
	blind := must(astar.Search(network, start, goal, nil))
	for name, h := range map[string]astar.Heuristic[point]{
		"metric": astar.Manhattan, "placed metric": inPixels, "landmarks": must(network.Landmarks(ctx, astar.LandmarkOptions{})),
	} {
		if path := must(astar.Search(network, start, goal, h)); path.Cost != blind.Cost || path.Expanded > blind.Expanded/8 {
			t.Errorf("%s: cost %v after %d expansions; unguided, %v after %d", name, path.Cost, path.Expanded, blind.Cost, blind.Expanded)
		}
	}
}

func TestRoadsAreFollowed(t *testing.T) {
	s := astar.Searcher[point]{Graph: streetPlan(8, 10)}
	fast := must(s.Search(ctx, pt(0, 5), pt(75, 80)))
	s.Plain = true
	if slow := must(s.Search(ctx, pt(0, 5), pt(75, 80))); fast.Cost != slow.Cost || fast.Expanded > slow.Expanded/8 {
		t.Errorf("cost %v after %d expansions; Plain, %v after %d", fast.Cost, fast.Expanded, slow.Cost, slow.Expanded)
	}
}

func TestGoalOnAnIslandNeedsNoFlood(t *testing.T) {
	network := streetPlan(60, 1)
	ok(network.AddTwoWay(pt(-1, -1), pt(-2, -2), 1))
	if path, err := astar.Search(network, pt(30, 30), pt(-2, -2), nil); err != astar.ErrNoPath || path.Expanded != 0 {
		t.Errorf("apart: %v after %d expansions", err, path.Expanded)
	}
	ok(network.AddEdge(pt(-1, -1), pt(0, 0), 1))
	ok(network.AddEdge(pt(0, 0), pt(-1, -1), inf))
	if path, err := astar.Search(network, pt(30, 30), pt(-2, -2), nil); err != astar.ErrNoPath || path.Expanded > 100 {
		t.Errorf("with no way in: %v after %d expansions", err, path.Expanded)
	}
}
