package alternatives

import (
	"cmp"
	"slices"

	"github.com/astar/astar/internal/graph"
	"github.com/astar/astar/internal/num"
)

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
	visited *graph.IDSet
}

// newRouteChooser returns one that has chosen the best route, and set its limits by that.
func (s *finder) newRouteChooser(best route) *routeChooser {
	c := &routeChooser{
		count:      cmp.Or(s.opts.Count, 3),
		leastStart: s.leastStart,
		leastGoal:  s.leastGoal,
		visited:    &s.Listed,
	}
	net := c.netCost(&best)
	c.mostNet = float64(net * cmp.Or(s.opts.MaxStretch, 1.25))
	c.mostCost = min(num.ClearlyAbove(c.leastStart+c.mostNet+c.leastGoal), s.Bound)
	c.mostShared = net * cmp.Or(s.opts.MaxShare, 0.7)
	c.local = net / 10
	c.choose(best)
	return c
}

// netCost is a route's cost without what every route pays. It is summed afresh, so
// that a large cost at one end does not round the rest.
func (c *routeChooser) netCost(r *route) float64 {
	return (r.startCost - c.leastStart) + num.Sum(r.steps) + (r.goalCost - c.leastGoal)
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
	c.visited.Reset()
	for _, id := range r.ids {
		if !c.visited.Add(id) {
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
	spare := c.local - num.Sum(r.steps[upTo:from])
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
		if first < last && beats(r.ids[first], r.ids[last], num.Sum(r.steps[first:last])) {
			return false
		}
	}
	return true
}
