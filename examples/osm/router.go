package main

import (
	"context"
	"errors"
	"sync"

	"github.com/astar/astar"
)

// A router holds a prepared network whose nodes are road segments, and whose edges
// are the turns allowed. An edge costs the time of the segment that it enters.
// Any number of goroutines may ask it for routes.
type router struct {
	*roadMap
	network *astar.Network[state]
	waived  func() *astar.Network[state] // a clone with no penalties, which few requests need
	turns   []turn                       // by edge number
	into    [][]turn                     // by the segment that they enter
	main    mainNetwork
	index   *roadIndex
}

func newRouter(ctx context.Context, data *extract) (*router, error) {
	r := &router{
		roadMap: newRoadMap(data),
		network: new(astar.Network[state]),
	}
	if len(r.stretches) == 0 {
		return nil, errors.New("the extract has no roads for cars")
	}
	err := r.addTurns()
	if err != nil {
		return nil, err
	}
	err = r.network.Prepare(ctx, astar.PrepareOptions{})
	if err != nil {
		return nil, err
	}
	r.waived = sync.OnceValue(r.withoutPenalties)
	r.main, err = r.findMainNetwork(ctx)
	if err != nil {
		return nil, err
	}
	r.index, err = newRoadIndex(r.stretches)
	if err != nil {
		return nil, err
	}
	return r, nil
}

func (r *router) withoutPenalties() *astar.Network[state] {
	clone := r.network.Clone()
	for edge, t := range r.turns {
		_ = clone.SetEdgeCost(edge, r.segments[t.to.segment].seconds) // the edge and the cost are both good
	}
	return clone
}

// addTurns adds a state for setting out on each segment, and all that follow from them.
func (r *router) addTurns() error {
	r.into = make([][]turn, len(r.segments))
	var queue []state
	seen := map[state]bool{}
	visit := func(s state) {
		if !seen[s] {
			seen[s] = true
			queue = append(queue, s)
		}
	}
	for i := range r.segments {
		visit(state{segment: i})
	}
	for len(queue) > 0 {
		s := queue[0]
		queue = queue[1:]
		err := r.network.AddNode(s)
		if err != nil {
			return err
		}
		for _, t := range r.turnsFrom(s) {
			entered := t.to.segment
			err := r.network.AddEdge(s, t.to, t.penalty+r.segments[entered].seconds)
			if err != nil {
				return err
			}
			r.turns = append(r.turns, t)
			r.into[entered] = append(r.into[entered], t)
			visit(t.to)
		}
	}
	return nil
}
