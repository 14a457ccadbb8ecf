package astar

import (
	"context"
	"fmt"
)

// CheckHeuristic tests the estimates to goal at every node that start can
// reach. It is meant for your own tests, on a graph small enough to flood;
// MaxExpanded and MaxNodes apply.
//
// The error names a node at fault. [ErrOverestimate] means that a search may
// miss the cheapest path. [ErrInconsistent], given only if no node
// overestimates, means that paths are right but nodes may be expanded twice.
// A metric that a Grid or Network scales is checked as scaled.
func (s *Searcher[N]) CheckHeuristic(ctx context.Context, start, goal N) error {
	flood := Searcher[N]{Graph: s.Graph, MaxExpanded: s.MaxExpanded, MaxNodes: s.MaxNodes}
	reachable, err := flood.FieldFrom(ctx, infinity, start)
	if err != nil {
		return err
	}
	nodes := reachable.table.nodes
	estimates, err := s.estimates(nodes, goal)
	if err != nil {
		return err
	}

	var copied Network[N]
	var inconsistent error
	var edges []Edge[N]
	_ = copied.AddEdge(goal, goal, 0) // known even if out of reach
	for i, n := range nodes {
		edges = s.Graph.AppendEdges(edges[:0], n)
		for _, e := range edges {
			if err := copied.AddEdge(n, e.To, e.Cost); err != nil {
				return err
			}
			j := reachable.table.find(e.To)
			if inconsistent == nil && j != none && exceeds(estimates[i], e.Cost+estimates[j]) {
				inconsistent = fmt.Errorf("%w: it falls from %v at %v to %v at %v, over an edge that costs %v",
					ErrInconsistent, estimates[i], n, estimates[j], e.To, e.Cost)
			}
		}
	}
	truth, err := (&Searcher[N]{Graph: &copied}).FieldTo(ctx, infinity, goal)
	if err != nil {
		return err
	}
	for n, cost := range truth.All() {
		if i := reachable.table.find(n); i != none && exceeds(estimates[i], cost) {
			return fmt.Errorf("%w: it gives %v at %v, but %v is reached for %v", ErrOverestimate, estimates[i], n, goal, cost)
		}
	}
	return inconsistent
}

// estimates returns the values that a search for goal would use.
func (s *Searcher[N]) estimates(nodes []N, goal N) ([]float64, error) {
	probe := Searcher[N]{Graph: s.Graph, Heuristic: s.Heuristic, Plain: true}
	if err := probe.Begin(Query[N]{Starts: []N{goal}, Goals: []N{goal}}); err != nil {
		return nil, err
	}
	search, values := probe.search, make([]float64, len(nodes))
	for i, n := range nodes {
		id, err := search.space.locate(&search.frontier, n, "node")
		if err != nil {
			return nil, err
		}
		values[i] = search.space.estimate(id)
	}
	return values, search.guide.fault
}
