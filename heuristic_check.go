package astar

import (
	"cmp"
	"context"
	"errors"
	"fmt"
)

// CheckHeuristic tests whether the heuristic is admissible and consistent, at every
// node that start can reach. It is meant for your own tests, on a graph small enough
// to search whole; MaxExpanded and MaxNodes apply. A metric that a [Grid] or [Network]
// would scale is checked after scaling.
//
// The error names a node at fault. [ErrOverestimate] means that the heuristic is not
// admissible. A search may then miss the cheapest path, or in the case of a [Metric]
// drop it and be slow. [ErrInconsistent] is given only for an admissible heuristic,
// and means that paths are right but a node may be expanded more than once.
func (s *Searcher[N]) CheckHeuristic(ctx context.Context, start, goal N) error {
	guided := Searcher[N]{Graph: s.Graph, Heuristic: s.Heuristic}
	search, err := guided.acquireExact(ctx)
	if err != nil {
		return err
	}
	defer guided.release()
	if err := search.refuseTimed("CheckHeuristic"); err != nil {
		return err
	}
	search.setPair(start, goal)
	if err := search.begin(); err != nil || errors.Is(search.ends.hopeless, ErrBlocked) {
		return cmp.Or(err, search.ends.hopeless)
	}
	unguided := Searcher[N]{Graph: s.Graph, MaxExpanded: s.MaxExpanded, MaxNodes: s.MaxNodes}
	reachable, err := unguided.FieldFrom(ctx, infinity, start)
	if err != nil {
		return err
	}
	estimates, err := search.estimateAll(ctx, reachable, goal)
	if err != nil {
		return err
	}

	into := map[N][]Edge[N]{}
	var inconsistent error
	room := make([]Edge[N], 0, 16)
	for n := range reachable.All() {
		edges := s.Graph.AppendEdges(room, n)
		if err := cmp.Or(ctx.Err(), search.checkMetric(n, edges)); err != nil {
			return err
		}
		for _, e := range edges {
			into[e.To] = append(into[e.To], Edge[N]{n, e.Cost})
			if there, ok := estimates[e.To]; inconsistent == nil && ok && exceeds(estimates[n], e.Cost+there) {
				inconsistent = fmt.Errorf("%w: it falls from %v at %v to %v at %v, over an edge that costs %v",
					ErrInconsistent, estimates[n], n, there, e.To, e.Cost)
			}
		}
	}
	unguided.Graph = GraphFunc[N](func(dst []Edge[N], n N) []Edge[N] { return append(dst, into[n]...) })
	goals := []N{goal}
	if reachable.table.arrivals != nil {
		goals = append(goals, reachable.table.arrivals(goal)...)
	}
	truth, err := unguided.FieldFrom(ctx, infinity, goals...)
	if err != nil {
		return err
	}
	for n, cost := range truth.All() {
		if exceeds(estimates[n], cost) {
			return fmt.Errorf("%w: it gives %v at %v, but %v is reached for %v", ErrOverestimate, estimates[n], n, goal, cost)
		}
	}
	return inconsistent
}

// estimateAll returns what a search for goal would estimate at each node of a field.
func (s *search[N]) estimateAll(ctx context.Context, nodes *Field[N], goal N) (map[N]float64, error) {
	s.setPair(goal, goal)
	if err := s.begin(); err != nil {
		return nil, err
	}
	if err := s.prepare(ctx); err != nil {
		return nil, err
	}
	estimates := map[N]float64{}
	for n := range nodes.All() {
		id, err := s.space.locate(n, "node")
		if err != nil {
			return nil, err
		}
		estimates[n] = s.space.estimate(id).cost
		if err := cmp.Or(s.space.fault(), ctx.Err()); err != nil {
			return nil, err
		}
	}
	return estimates, nil
}

// checkMetric refuses edges for which a search would drop its metric.
func (s *search[N]) checkMetric(from N, edges []Edge[N]) error {
	if s.plan.engine != ownEdges || s.guide.kind != byMetric {
		return nil
	}
	if e, refuted := s.spaces.graph.refutation(from, edges); refuted {
		return fmt.Errorf("%w: the edge from %v to %v costs %v, less than the distance it spans, so the metric would be dropped",
			ErrOverestimate, from, e.To, e.Cost)
	}
	return nil
}
