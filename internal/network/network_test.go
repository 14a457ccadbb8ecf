package network

import (
	"math/rand/v2"
	"testing"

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
		if err := searchtest.CheckCheapest(t.Context(), s, g); err != nil {
			t.Fatalf("round %d, %v", round, err)
		}
	}
}
