package astar

import (
	"cmp"
	"context"
	"fmt"
)

// This file holds a graph of the user's to its promises about reverse edges.

// A twinCheck watches a search that relies on a graph being Undirected. Its costs are right
// if each node has its own edge back to its parent, and no better one to a closed node. The
// search sees those edges anyway, as it expands the node.
type twinCheck struct {
	undirected  bool
	checksTwins bool
}

// A wayBack sums up the edges from one node to those that are closed.
type wayBack struct {
	byParent float64 // the node's g, by its own edge to its parent
	least    float64 // and by the best of them all
	best     int32
}

var noWayBack = wayBack{infinity, infinity, none}

func (w *wayBack) note(tree *searchTree, from, to int32, cost float64) {
	if !tree.isClosed(to) {
		return
	}
	g := tree.records[to].g + cost
	if to == tree.records[from].parent && g < w.byParent {
		w.byParent = g
	}
	if g < w.least {
		w.least = g
		w.best = to
	}
}

// judge returns an error if a node's own edges disagree with its record.
func (s *graphSpace[N]) judge(tree *searchTree, id int32, w wayBack) error {
	switch r := &tree.records[id]; {
	case r.parent != none && above(w.byParent, r.g):
		return s.compareTwins(id, r.parent)
	case above(r.g, w.least):
		return s.compareTwins(id, w.best)
	}
	return nil
}

// compareTwins returns an error unless the edges between two nodes cost the same both ways.
func (s *graphSpace[N]) compareTwins(a, b int32) error {
	from, to := s.node(a), s.node(b)
	there := cheapestEdge(s.rawEdges(from, 0, false), to)
	back := cheapestEdge(s.rawEdges(to, 0, false), from)
	switch {
	case there == infinity && back < infinity:
		return noTwin(to, from)
	case back == infinity && there < infinity:
		return noTwin(from, to)
	case exceeds(there, back) || exceeds(back, there):
		return fmt.Errorf("astar: the graph is not Undirected: the edge from %v to %v costs %v, but the one back costs %v", from, to, there, back)
	}
	return nil
}

func noTwin[N comparable](from, to N) error {
	return fmt.Errorf("astar: the graph is not Undirected: the edge from %v to %v has none going back", from, to)
}

// checkFrontier judges the nodes that a backward search has left open. One may have been
// put off for an edge that is dear only on the way out, as a tile of mud is. It passes over
// those whose step is as cheap as any that has proved true, which in a puzzle is all.
func (s *graphSpace[N]) checkFrontier(ctx context.Context, tree *searchTree, unexpanded int32) error {
	if !s.checksTwins {
		return nil
	}
	isProved := func(id int32) bool { return tree.isClosed(id) && id != unexpanded }
	stepTo := func(id int32) float64 { return tree.records[id].g - tree.records[tree.records[id].parent].g }
	proved := infinity
	for id := range s.reachedBy(tree) {
		if isProved(id) && tree.records[id].parent != none {
			proved = min(proved, stepTo(id))
		}
	}
	for id := range s.reachedBy(tree) {
		if isProved(id) || tree.records[id].parent == none || proved < infinity && stepTo(id) <= proved && id != unexpanded {
			continue
		}
		back := noWayBack
		for _, edge := range s.rawEdges(s.node(id), 0, false) {
			if to := s.find(edge.To); to != none && int(to) < len(tree.records) && edge.Cost >= 0 {
				back.note(tree, id, to, edge.Cost)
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
func (s *graphSpace[N]) priceTwins(id int32, arcs []arc) error {
	here := s.node(id)
	for i, a := range arcs {
		there := s.node(a.to)
		cost := cheapestEdge(s.rawEdges(there, 0, false), here)
		switch {
		case cost == infinity:
			return noTwin(here, there)
		case !(cost >= 0):
			return invalidEdge(there, here, cost)
		}
		arcs[i].cost = cost
	}
	return nil
}

// agreesInReverse reports whether each step of a path costs the same by AppendIncoming.
func (s *graphSpace[N]) agreesInReverse(nodes []N) bool {
	for i, to := range nodes[1:] {
		from := nodes[i]
		forward := cheapestEdge(s.rawEdges(from, 0, false), to)
		backward := cheapestEdge(s.rawEdges(to, 0, true), from)
		if above(forward, backward) || above(backward, forward) {
			return false
		}
	}
	return true
}
