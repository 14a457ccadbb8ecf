package apitest

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/astar/astar"
	"github.com/astar/astar/internal/oracle"
)

// A world is a graph that lives through a long random sequence of edits and
// searches, beside the oracle's account of it.
type world[N comparable] interface {
	// change makes an edit or does the like, and says what it was.
	change(random *rand.Rand) string
	// look returns the graph or a view of it, with a twin rebuilt from nothing.
	look(random *rand.Rand) subject[N]
	// clock counts the changes to the graph now in use.
	clock() *clock
}

// A paused search must notice an edit, and may notice another change, as to a rule.
type clock struct{ edits, others int }

func TestLongLivesOfGrids(t *testing.T) {
	t.Parallel()
	for seed := range trials(60) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			random := seeded(seed)
			live(t, random, newGridWorld(random, 3, 9), 40)
		})
	}
	// These are large enough for their set-up to be put off and cut short.
	for seed := range trials(10) / 3 {
		t.Run(fmt.Sprint("large ", seed), func(t *testing.T) {
			t.Parallel()
			random := seeded(seed)
			live(t, random, newGridWorld(random, 128, 8), 6)
		})
	}
}

func TestLongLivesOfNetworks(t *testing.T) {
	t.Parallel()
	for seed := range trials(60) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			random := seeded(seed)
			g := oracle.RandomLists(random)
			if seed%2 == 0 {
				g = oracle.RandomStreets(random, 2+random.IntN(5), []float64{1, 2, 3})
			}
			live(t, random, newNetworkWorld(g, pick(random, palettes), seed%4 < 2), 60)
		})
	}
	for seed := range trials(10) / 3 {
		t.Run(fmt.Sprint("large ", seed), func(t *testing.T) {
			t.Parallel()
			random := seeded(seed)
			live(t, random, newNetworkWorld(oracle.RandomLattice(random, 80), []float64{1, 1000, 5}, true), 30)
		})
	}
}

// live changes a world again and again, and asks it something after each change.
func live[N comparable](t *testing.T, random *rand.Rand, w world[N], steps int) {
	var searcher astar.Searcher[N]
	var paused *pausedSearch[N]
	var kept *keptField[N]
	for range steps {
		t.Log(w.change(random))
		kept.update(t, random)
		s := w.look(random)
		for len(s.starts) > 0 && random.IntN(4) > 0 {
			s.cutShort(t, random)
			t.Log(w.change(random))
			kept.update(t, random)
			s = w.look(random)
		}
		paused.finish(t)
		paused = nil
		if len(s.starts) == 0 {
			continue
		}
		s.checkOnePair(t, random)
		if kept == nil || kept.lost || random.IntN(8) == 0 {
			kept = s.keepField(random)
		}
		if len(s.nodes) >= 1000 || random.IntN(4) == 0 {
			s.checkPruningGraph(t, random)
			pick(random, []func(*testing.T, *rand.Rand){s.checkWrappers, s.checkManyEnds})(t, random)
		}
		if len(s.nodes) < 1000 {
			s.checkEdges(t, pick(random, s.starts))
			s.checkRandomQuery(t, random, &searcher)
			if s, isInts := any(s).(subject[int]); isInts && random.IntN(4) == 0 {
				if network, isNetwork := s.graph.(*astar.Network[int]); isNetwork {
					checkMatrixAlong(t, random, network, s.oracle)
					checkAlternatives(t, network, s.oracle, astar.Query[int]{Starts: s.starts[:1], Goals: []int{pick(random, s.nodes)}}, astar.AlternativeOptions{})
				}
			}
			pick(random, []func(){
				func() { s.checkRandomQuery(t, random, &searcher) },
				func() { s.checkRandomField(t, random, &searcher) },
				func() { s.checkRandomMatrix(t, random) },
				func() { s.checkRandomNearest(t, random) },
				func() { s.checkRandomFleet(t, random, &searcher) },
			})()
		}
		paused = s.pause(random, w.clock())
	}
}
