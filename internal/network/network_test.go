package network

import (
	"errors"
	"math/rand/v2"
	"testing"

	"github.com/astar/astar/internal/estimate"
	"github.com/astar/astar/internal/fault"
	"github.com/astar/astar/internal/num"
	"github.com/astar/astar/internal/search"
	"github.com/astar/astar/internal/search/searchtest"
)

func TestEveryMeansFindsTheCheapestPath(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for round := range 60 {
		g := searchtest.Random(random, 40, 80, 9)
		var n Network
		g.AddTo(&n.Store)
		s, _ := searchOf(&n)
		switch round % 4 {
		case 0:
			s.Plain = true
		case 1:
			s.Job = search.EveryGoal // which follows roads from one end
		case 2:
			if err := n.Prepare(t.Context(), nil); err != nil {
				t.Fatal(err)
			}
			s, _ = searchOf(&n)
		}
		for goal, want := range g.Distances(0) {
			path, err := searchtest.Find(t.Context(), s, 0, int32(goal), estimate.ByDefault)
			if want == num.Inf && errors.Is(err, fault.ErrNoPath) {
				continue
			}
			if err != nil || path.Cost != want || g.Walk(path.IDs, 0, int32(goal)) != want {
				t.Fatalf("round %d, to %d: %v, %v; want cost %v", round, goal, path, err, want)
			}
		}
	}
}
