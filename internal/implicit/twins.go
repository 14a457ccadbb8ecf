package implicit

import (
	"cmp"
	"context"
	"fmt"

	"github.com/astar/astar/internal/fault"
	"github.com/astar/astar/internal/graph"
	"github.com/astar/astar/internal/num"
	"github.com/astar/astar/internal/search"
)

// This file holds a graph of the user's to its promises about reverse edges. A search that
// relies on it being undirected is right if each node has its own edge back to its parent, and
// no better one to a closed node. The search sees those edges anyway, as it expands the node.

// A wayBack sums up the edges from one node to those that are closed.
type wayBack struct {
	byParent float64 // the node's g, by its own edge to its parent
	least    float64 // and by the best of them all
	best     int32
}

var noWayBack = wayBack{num.Inf, num.Inf, graph.None}

func (w *wayBack) note(tree *search.Tree, from, to int32, cost float64) {
	if !tree.IsClosed(to) {
		return
	}
	g := tree.Records[to].G + cost
	if to == tree.Records[from].Parent && g < w.byParent {
		w.byParent = g
	}
	if g < w.least {
		w.least = g
		w.best = to
	}
}

// judge returns an error if a node's own edges disagree with its record.
func (s *Space) judge(tree *search.Tree, id int32, w wayBack) error {
	switch r := &tree.Records[id]; {
	case r.Parent != graph.None && num.Above(w.byParent, r.G):
		return s.compareTwins(id, r.Parent)
	case num.Above(r.G, w.least):
		return s.compareTwins(id, w.best)
	}
	return nil
}

// compareTwins returns an error unless the edges between two nodes cost the same both ways.
func (s *Space) compareTwins(a, b int32) error {
	there := s.nodes.EdgeCost(a, b, 0, false)
	back := s.nodes.EdgeCost(b, a, 0, false)
	name := s.request.Caller.Name
	switch {
	case there == num.Inf && back < num.Inf:
		return s.noTwin(b, a)
	case back == num.Inf && there < num.Inf:
		return s.noTwin(a, b)
	case num.Exceeds(there, back) || num.Exceeds(back, there):
		return fmt.Errorf("astar: the graph is not Undirected: the edge from %s to %s costs %v, but the one back costs %v",
			name(a), name(b), there, back)
	}
	return nil
}

func (s *Space) noTwin(from, to int32) error {
	name := s.request.Caller.Name
	return fmt.Errorf("astar: the graph is not Undirected: the edge from %s to %s has none going back", name(from), name(to))
}

// CheckFrontier judges the nodes that a backward search has left open. One may have been
// put off for an edge that is dear only on the way out, as a tile of mud is. It passes over
// those whose step is as cheap as any that has proved true, which in a puzzle is all.
func (s *Space) CheckFrontier(ctx context.Context, tree *search.Tree, unexpanded int32) error {
	if !s.ChecksTwins {
		return nil
	}
	isProved := func(id int32) bool { return tree.IsClosed(id) && id != unexpanded }
	proved := num.Inf
	for id := range s.ReachedBy(tree) {
		if isProved(id) && tree.Records[id].Parent != graph.None {
			proved = min(proved, s.stepTo(tree, id))
		}
	}
	for id := range s.ReachedBy(tree) {
		if isProved(id) || tree.Records[id].Parent == graph.None || proved < num.Inf && s.stepTo(tree, id) <= proved && id != unexpanded {
			continue
		}
		back := noWayBack
		s.arcs = s.nodes.AppendKnown(s.arcs[:0], id)
		for _, a := range s.arcs {
			if int(a.To) < len(tree.Records) && a.Cost >= 0 {
				back.note(tree, id, a.To, a.Cost)
			}
		}
		if err := cmp.Or(s.judge(tree, id, back), ctx.Err()); err != nil {
			return err
		}
	}
	return nil
}

// priceTwins gives the edges from a node the costs of their twins, for a driver that
// asks for the edges into it.
func (s *Space) priceTwins(id int32, arcs []graph.Arc) error {
	for i, a := range arcs {
		cost := s.nodes.EdgeCost(a.To, id, 0, false)
		switch name := s.request.Caller.Name; {
		case cost == num.Inf:
			return s.noTwin(id, a.To)
		case !(cost >= 0):
			return fault.InvalidStep(name(a.To), name(id), cost)
		}
		arcs[i].Cost = cost
	}
	return nil
}

func (s *Space) AgreesInReverse(trail []int32) bool {
	for i, to := range trail[1:] {
		forward := s.nodes.EdgeCost(trail[i], to, 0, false)
		backward := s.nodes.EdgeCost(to, trail[i], 0, true)
		if num.Above(forward, backward) || num.Above(backward, forward) {
			return false
		}
	}
	return true
}
