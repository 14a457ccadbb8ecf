package astar

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/astar/astar/internal/threshold"
)

// This file finds alternative routes by the via method (Abraham, Delling, Goldberg and
// Werneck): each is a cheapest path to some node or edge, and then one on from there.
// It chooses among the routes that alternatives_via.go and alternatives_area.go offer.

// AlternativeOptions tunes [Searcher.Alternatives]. The zero value is good.
type AlternativeOptions struct {
	Count      int     // at most this many, counting the cheapest; 0 is 3
	MaxStretch float64 // most that one may cost, as a multiple of the cheapest; 0 is 1.25
	MaxShare   float64 // most that two may have in common, as a share of the cheapest's cost; 0 is 0.7
}

func (o AlternativeOptions) check() error {
	switch {
	case o.Count < 0:
		return fmt.Errorf("astar: AlternativeOptions.Count is %d; it must be 0 or more", o.Count)
	case o.MaxStretch != 0 && !(o.MaxStretch >= 1 && o.MaxStretch < infinity):
		return fmt.Errorf("astar: AlternativeOptions.MaxStretch is %v; it must be 0, or finite and at least 1", o.MaxStretch)
	case !(o.MaxShare >= 0 && o.MaxShare <= 1):
		return fmt.Errorf("astar: AlternativeOptions.MaxShare is %v; it must be from 0 to 1", o.MaxShare)
	}
	return nil
}

// Alternatives returns a cheapest path for q, and then other routes that a person
// might choose, in order of cost. It may find fewer than there are, and often there is
// only one.
//
// No route has a loop or a pointless detour. To be exact, every part of a route that
// costs less than a tenth of the best route is the cheapest way between its own ends.
//
// That tenth, MaxStretch and MaxShare apply after the least of the StartCosts and the
// least of the GoalCosts are taken off, since every route pays those. MaxCost applies
// to the whole cost.
//
// A prepared [Network] answers from its hierarchy, and so may choose other routes than
// it did before. Any other graph is searched as far as MaxStretch reaches. The heuristic
// and MaxCost apply. MaxExpanded, MaxNodes and Trace apply to each of the searches that
// it makes. Weight and Closest do not apply.
func (s *Searcher[N]) Alternatives(ctx context.Context, q Query[N], opts AlternativeOptions) ([]Path[N], error) {
	search, err := s.acquire(ctx)
	if err != nil {
		return nil, err
	}
	defer s.release()
	search.seekCheapest()
	if err := cmp.Or(opts.check(), search.refuseTimed("Alternatives"), search.setQuery(q)); err != nil {
		return nil, err
	}
	best, err := search.find(ctx)
	if err != nil {
		return nil, err
	}
	var others []route
	if opts.Count != 1 {
		others, err = search.otherRoutes(ctx, best.Nodes, opts)
	}
	switch {
	case search.edited():
		return nil, ErrChanged
	case err != nil:
		return nil, err
	}
	paths := []Path[N]{best}
	for _, r := range others {
		paths = append(paths, Path[N]{Nodes: nodesOf(search.space, r.ids), Cost: r.cost()})
	}
	return paths, nil
}

// A hierarchySpace can offer routes by way of the nodes high in its hierarchy.
type hierarchySpace interface {
	offerViaRoutes(c checkpoint, chooser *routeChooser) error
}

// otherRoutes returns the alternatives to the best route, in order of cost.
func (s *search[N]) otherRoutes(ctx context.Context, best []N, opts AlternativeOptions) ([]route, error) {
	first, err := s.routeOf(best)
	if err != nil {
		return nil, err
	}
	if s.plan.engine != byHierarchy || s.dynamic {
		return s.routesInArea(ctx, first, opts, math.MaxInt)
	}
	c := s.newRouteChooser(first, opts)
	err = s.space.(hierarchySpace).offerViaRoutes(checkpoint{ctx: ctx}, c)
	if err != nil || c.done() {
		return c.others(), err
	}

	// The hierarchy passes over minor nodes, which may be all that a small area has.
	routes, err := s.routesInArea(ctx, first, opts, threshold.SmallArea)
	// A limit on that search does not spoil the routes that the hierarchy has given.
	if len(routes) < len(c.others()) && (err == nil || errors.Is(err, ErrLimit)) {
		return c.others(), nil
	}
	return routes, err
}

// routesInArea is otherRoutes by a search of the area. It finds none if that has over most nodes.
func (s *search[N]) routesInArea(ctx context.Context, best route, opts AlternativeOptions, most int) ([]route, error) {
	c := s.newRouteChooser(best, opts)
	area, err := s.explore(ctx, c.mostCost, most)
	if area == nil {
		return nil, err
	}
	err = area.offerRoutes(ctx, c)
	return c.others(), err
}

// routeOf numbers and prices a path from a start to a goal.
func (s *search[N]) routeOf(nodes []N) (route, error) {
	var r route
	var arcs []arc
	for i, n := range nodes {
		id, err := s.space.locate(n, "node")
		if err != nil {
			return r, err
		}
		r.ids = append(r.ids, id)
		if i == 0 {
			continue
		}
		arcs, err = s.space.appendArcs(arcs[:0], r.ids[i-1], false)
		if err != nil {
			return r, err
		}
		r.steps = append(r.steps, cheapestTo(arcs, id).cost)
	}
	r.startCost = leastCosts(s.ends.starts)[r.ids[0]]
	r.goalCost = leastCosts(s.ends.goals)[r.ids[len(r.ids)-1]]
	return r, nil
}

// A route is a path by number, with its costs.
type route struct {
	ids                 []int32
	steps               []float64
	startCost, goalCost float64
}

func (r *route) cost() float64 {
	cost := r.startCost
	for _, step := range r.steps {
		cost += step
	}
	return cost + r.goalCost
}

// A routeChooser is offered routes, and keeps those that are good, in order of cost.
type routeChooser struct {
	count                 int
	leastStart, leastGoal float64 // which every route pays

	mostCost   float64 // in all; it bounds the searches
	mostNet    float64 // of netCost
	mostShared float64
	local      float64 // the cost below which a stretch must be cheapest

	chosen  []route
	onward  []map[int32]int32 // for each, the node after each
	visited *idSet
}

// newRouteChooser returns one that has chosen the best route, and set its limits by that.
func (s *search[N]) newRouteChooser(best route, opts AlternativeOptions) *routeChooser {
	c := &routeChooser{
		count:      cmp.Or(opts.Count, 3),
		leastStart: leastEndCost(s.StartCosts),
		leastGoal:  leastEndCost(s.GoalCosts),
		visited:    &s.listed,
	}
	net := c.netCost(&best)
	c.mostNet = float64(net * cmp.Or(opts.MaxStretch, 1.25))
	c.mostCost = min(clearlyAbove(c.leastStart+c.mostNet+c.leastGoal), s.bound)
	c.mostShared = net * cmp.Or(opts.MaxShare, 0.7)
	c.local = net / 10
	c.choose(best)
	return c
}

// leastEndCost reads a list of start or goal costs, which may be empty for all zero.
func leastEndCost(costs []float64) float64 {
	if len(costs) == 0 {
		return 0
	}
	return slices.Min(costs)
}

// netCost is a route's cost without what every route pays. It is summed afresh, so
// that a large cost at one end does not round the rest.
func (c *routeChooser) netCost(r *route) float64 {
	return (r.startCost - c.leastStart) + sum(r.steps) + (r.goalCost - c.leastGoal)
}

func (c *routeChooser) done() bool { return len(c.chosen) == c.count }

// others returns the routes chosen after the best.
func (c *routeChooser) others() []route { return c.chosen[1:] }

func (c *routeChooser) choose(r route) {
	onward := make(map[int32]int32, len(r.ids))
	for i, id := range r.ids[1:] {
		onward[r.ids[i]] = id
	}
	c.chosen = append(c.chosen, route{slices.Clone(r.ids), slices.Clone(r.steps), r.startCost, r.goalCost})
	c.onward = append(c.onward, onward)
	for i := len(c.chosen) - 1; i > 1 && c.chosen[i].cost() < c.chosen[i-1].cost(); i-- {
		c.chosen[i], c.chosen[i-1] = c.chosen[i-1], c.chosen[i]
		c.onward[i], c.onward[i-1] = c.onward[i-1], c.onward[i]
	}
}

// differs reports whether a route is cheap enough, has no loop, and is unlike those chosen.
func (c *routeChooser) differs(r *route) bool {
	c.visited.reset()
	for _, id := range r.ids {
		if !c.visited.add(id) {
			return false
		}
	}
	for i, onward := range c.onward {
		shared := 0.0
		for j, step := range r.steps {
			if next, found := onward[r.ids[j]]; found && next == r.ids[j+1] {
				shared += step
			}
		}
		if shared > c.mostShared || slices.Equal(r.ids, c.chosen[i].ids) {
			return false
		}
	}
	return c.netCost(r) <= c.mostNet && r.cost() <= c.mostCost
}

// isDirect reports whether every short stretch of a route is cheapest, given that the
// route is up to one index, and from the same or the next. Beats says if some path
// between two nodes costs less than so much.
func (c *routeChooser) isDirect(r *route, upTo, from int, beats func(from, to int32, cost float64) bool) bool {
	spare := c.local - sum(r.steps[upTo:from])
	if spare <= 0 {
		return true
	}
	// A stretch in doubt spans both indexes, and has under half the spare cost on one side.
	for _, room := range [2][2]float64{{spare, spare / 2}, {spare / 2, spare}} {
		first, last := upTo, from
		for cost := 0.0; first > 0 && cost+r.steps[first-1] < room[0]; first-- {
			cost += r.steps[first-1]
		}
		for cost := 0.0; last < len(r.steps) && cost+r.steps[last] < room[1]; last++ {
			cost += r.steps[last]
		}
		if first < last && beats(r.ids[first], r.ids[last], sum(r.steps[first:last])) {
			return false
		}
	}
	return true
}
