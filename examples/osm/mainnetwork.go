package main

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/astar/astar"
)

// The main network is the longest set of roads that can all be reached from each
// other. An extract also has yards that join nothing, and one-way roads that run
// off its edge.
type mainNetwork struct {
	reaches     []bool // by segment: a car on it can get to the main network
	reachedFrom []bool // by segment: a car can get to it from the main network
}

func (r *router) findMainNetwork(ctx context.Context) (mainNetwork, error) {
	states := slices.Collect(r.network.Nodes())
	unplacedMetres := 0.0
	for _, s := range states {
		unplacedMetres += r.segments[s.segment].metres
	}
	searcher := astar.Searcher[state]{Graph: r.network}
	placed := map[state]bool{}
	var main mainNetwork
	mainMetres := -1.0

	// Most states are in the main network, so one drawn at random soon finds it.
	// The seed is fixed so that every run agrees.
	random := rand.New(rand.NewPCG(1, 1))
	for _, i := range random.Perm(len(states)) {
		if unplacedMetres <= mainMetres {
			break
		}
		if placed[states[i]] {
			continue
		}
		origins := []state{states[i]}
		outward, err := searcher.Field(ctx, astar.FieldQuery[state]{Origins: origins})
		if err != nil {
			return mainNetwork{}, err
		}
		inward, err := searcher.Field(ctx, astar.FieldQuery[state]{Origins: origins, Toward: true})
		if err != nil {
			return mainNetwork{}, err
		}
		metres := 0.0
		for s := range outward.All() {
			if covers(inward, s) {
				placed[s] = true
				metres += r.segments[s.segment].metres
			}
		}
		unplacedMetres -= metres
		if metres > mainMetres {
			mainMetres = metres
			main = r.networkOf(inward, outward)
		}
	}
	return main, nil
}

// networkOf marks the segments that lead to and from the origin of two fields.
func (r *router) networkOf(inward, outward *astar.Field[state]) mainNetwork {
	main := mainNetwork{
		reaches:     make([]bool, len(r.segments)),
		reachedFrom: make([]bool, len(r.segments)),
	}
	for i := range r.segments {
		main.reaches[i] = covers(inward, state{segment: i})
	}
	for s := range outward.All() {
		main.reachedFrom[s.segment] = true
	}
	return main
}

func covers(field *astar.Field[state], s state) bool {
	return !math.IsInf(field.Cost(s), 1)
}
