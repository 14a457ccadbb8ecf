package astar

import (
	"cmp"
	"context"
	"fmt"
	"math"
)

// CheckHeuristic tests the estimates to goal at every node that start can
// reach. It is meant for your own tests, on a graph small enough to flood;
// MaxExpanded and MaxNodes apply.
//
// The error names a node at fault. [ErrOverestimate] means that a search may
// miss the cheapest path or, for a metric, that it would be dropped and the
// search would be slow. [ErrInconsistent], given only if no node
// overestimates, means that paths are right but nodes may be expanded twice.
// A metric that a Grid or Network scales is checked as scaled.
func (s *Searcher[N]) CheckHeuristic(ctx context.Context, start, goal N) error {
	flood := Searcher[N]{Graph: s.Graph, MaxExpanded: s.MaxExpanded, MaxNodes: s.MaxNodes}
	reachable, err := flood.FieldFrom(ctx, infinity, start)
	if err != nil {
		return err
	}
	probe := Searcher[N]{Graph: s.Graph, Heuristic: s.Heuristic, Plain: true}
	if err := probe.Begin(Query[N]{Starts: []N{goal}, Goals: []N{goal}}); err != nil {
		return err
	}
	defer probe.release()
	search, estimates := probe.search, map[N]float64{}
	search.frontier.allow(math.MaxInt)
	err = search.open(ctx)
	for n := range reachable.All() {
		var id int32
		if err == nil {
			id, err = search.space.locate(n, "node")
		}
		if err != nil {
			return err
		}
		estimates[n], err = search.space.estimate(id).cost, cmp.Or(search.guide.fault, ctx.Err())
	}
	if err = cmp.Or(err, search.guide.fault); err != nil {
		return err
	}

	into := map[N][]Edge[N]{}
	var inconsistent error
	var edges []Edge[N]
	for n := range reachable.All() {
		if err := ctx.Err(); err != nil {
			return err
		}
		edges = s.Graph.AppendEdges(edges[:0], n)
		if search.plan.engine == ownEdges && search.guide.kind == byMetric {
			if e, refuted := search.guide.refutation(n, edges); refuted {
				return fmt.Errorf("%w: the edge from %v to %v costs %v, less than the distance it spans, so the metric would be dropped",
					ErrOverestimate, n, e.To, e.Cost)
			}
		}
		for _, e := range edges {
			into[e.To] = append(into[e.To], Edge[N]{n, e.Cost})
			if there, ok := estimates[e.To]; inconsistent == nil && ok && exceeds(estimates[n], e.Cost+there) {
				inconsistent = fmt.Errorf("%w: it falls from %v at %v to %v at %v, over an edge that costs %v",
					ErrInconsistent, estimates[n], n, there, e.To, e.Cost)
			}
		}
	}
	flood.Graph = GraphFunc[N](func(dst []Edge[N], n N) []Edge[N] { return append(dst, into[n]...) })
	truth, err := flood.FieldFrom(ctx, infinity, goal)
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
