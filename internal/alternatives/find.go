package alternatives

import (
	"context"
	"errors"
	"math"
	"slices"

	"github.com/astar/astar/internal/fault"
	"github.com/astar/astar/internal/graph"
	"github.com/astar/astar/internal/num"
	"github.com/astar/astar/internal/search"
	"github.com/astar/astar/internal/threshold"
)

// Options is the twin of the public type, and has been checked.
type Options struct {
	Count                int
	MaxStretch, MaxShare float64
}

// Find begins a search that has its ends. It yields the cheapest path, and then
// the others in order of cost. After an error, none of those is of use.
func Find(ctx context.Context, s *search.Search, opts Options, yield func(search.Result)) error {
	f := finder{Search: s, opts: opts, leastStart: leastCost(s.Starts), leastGoal: leastCost(s.Goals)}
	if err := s.Begin(); err != nil {
		return err
	}
	best, err := s.Finish(ctx)
	if err != nil {
		return err
	}
	yield(best)
	if opts.Count == 1 {
		return nil
	}
	others, err := f.otherRoutes(ctx, best.IDs)
	if s.Edited() {
		return fault.ErrChanged
	}
	for _, r := range others {
		yield(search.Result{IDs: r.ids, Cost: r.cost()})
	}
	return err
}

func leastCost(ends []graph.End) float64 {
	least := num.Inf
	for _, e := range ends {
		least = min(least, e.Cost)
	}
	return least
}

// A finder is one call of Find.
type finder struct {
	*search.Search
	opts                  Options
	leastStart, leastGoal float64     // which every route pays
	arcs                  []graph.Arc // scratch
}

// otherRoutes returns the alternatives to the best route, in order of cost.
func (s *finder) otherRoutes(ctx context.Context, best []int32) ([]route, error) {
	first, err := s.routeOf(best)
	if err != nil {
		return nil, err
	}
	space, ok := s.Space.(hierarchySpace)
	if !ok || space.HierarchyUsed() == nil {
		return s.routesInArea(ctx, first, math.MaxInt)
	}
	c := s.newRouteChooser(first)
	err = s.offerViaRoutes(ctx, space, c)
	if err == errRuleChangesMuch {
		return s.routesInArea(ctx, first, math.MaxInt)
	}
	if err != nil || c.done() {
		return c.others(), err
	}

	// The hierarchy passes over minor nodes, which may be all that a small area has.
	routes, err := s.routesInArea(ctx, first, threshold.SmallArea)
	// A limit on that search does not spoil the routes that the hierarchy has given.
	if len(routes) < len(c.others()) && (err == nil || errors.Is(err, fault.ErrLimit)) {
		return c.others(), nil
	}
	return routes, err
}

// routesInArea is otherRoutes by a search of the area. It finds none if that has over most nodes.
func (s *finder) routesInArea(ctx context.Context, best route, most int) ([]route, error) {
	c := s.newRouteChooser(best)
	area, err := s.explore(ctx, c.mostCost, most)
	if area == nil {
		return nil, err
	}
	err = area.offerRoutes(ctx, c)
	return c.others(), err
}

// stepCost returns the least cost among the edges from one node to another.
func (s *finder) stepCost(from, to int32) (cost float64, err error) {
	s.arcs, err = s.Space.AppendArcs(s.arcs[:0], from, false)
	return graph.CheapestTo(s.arcs, to).Cost, err
}

// routeOf prices a path from a start to a goal.
func (s *finder) routeOf(ids []int32) (r route, err error) {
	r.ids = slices.Clone(ids)
	for i, id := range r.ids[1:] {
		step, err := s.stepCost(r.ids[i], id)
		if err != nil {
			return r, err
		}
		r.steps = append(r.steps, step)
	}
	r.startCost = graph.LeastCosts(s.Starts)[r.ids[0]]
	r.goalCost = graph.LeastCosts(s.Goals)[r.ids[len(r.ids)-1]]
	return r, nil
}
