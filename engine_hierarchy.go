package astar

import (
	"slices"
	"sort"
)

// A climb holds the cheapest way between a node and each of its ancestors, by
// their depth. There is no open list, as they are met in the right order.
type upwardSearch struct {
	costs     []float64
	via       []arrivalRung
	ancestors []int32
}

// An arrivalRung is a rung in its low half, and the depth of its foot in the high.
type arrivalRung int64

func (a arrivalRung) rung() int32      { return int32(a) }
func (a arrivalRung) fromDepth() int32 { return int32(a >> 32) }

// climber is the scratch memory of a query.
type upwardSearcher struct {
	sides  [2]upwardSearch // by way: up from the start, and down to the goal
	kept   []*upwardSearch
	pieces []piece
	nodes  []int32
	costs  []float64
	seen   idSet
}

// A piece is a recipe, and the place in a path of its first edge.
type piece struct {
	recipe uint32
	at     int32
}

func (h *hierarchy) beginClimb(c *upwardSearch, v int32, cost float64) {
	count := int(h.depths[v]) + 1
	c.costs, c.via = extend(c.costs, h.height)[:count], extend(c.via, h.height)
	for i := range c.costs {
		c.costs[i] = infinity
	}
	c.costs[count-1], c.via[count-1] = cost, arrivalRung(none)
}

// step offers the rungs of a node to its ancestors, unless its own way costs
// more than bound, and returns its parent.
func (h *hierarchy) relaxArcs(c *upwardSearch, way int, v int32, bound float64) int32 {
	first, end := h.rungsOf(v)
	if first == end {
		return none
	}
	depths, rungCosts := h.topDepths[first:end], h.costs[way][first:end]
	here := int32(depths[0]) + 1
	if soFar := c.costs[here]; soFar < bound {
		offerRungs(c.costs, c.via[:len(c.costs)], depths, rungCosts, soFar, arrivalRung(here)<<32|arrivalRung(first))
	}
	return h.tops[first]
}

// offerRungs does not branch, as which rungs improve cannot be predicted.
func offerRungs(costs []float64, via []arrivalRung, depths []uint16, rungCosts []float64, soFar float64, arrival arrivalRung) {
	rungCosts = rungCosts[:len(depths)]
	for i, depth := range depths {
		best, by, offered := orderedBits(costs[depth]), via[depth], orderedBits(soFar+rungCosts[i])
		if offered < best {
			by = arrival
		}
		costs[depth], via[depth] = fromOrderedBits(min(best, offered)), by
		arrival++
	}
}

// route returns the nodes after start on a cheapest path, and the cost of each step.
func (h *hierarchy) route(c *upwardSearcher, start, goal end) (nodes []int32, steps []float64, found bool) {
	a, b := h.rankOf[start.id], h.rankOf[goal.id]
	h.beginClimb(&c.sides[up], a, 0)
	h.beginClimb(&c.sides[down], b, 0)
	// The two climbs go abreast, so that their cache misses overlap.
	depthA, depthB := int(h.depths[a]), int(h.depths[b])
	for depth := max(depthA, depthB); a != b; depth-- {
		if depth <= depthA {
			a = h.relaxArcs(&c.sides[up], up, a, infinity)
		}
		if depth <= depthB {
			b = h.relaxArcs(&c.sides[down], down, b, infinity)
		}
	}
	best, summit := infinity, none
	for v := a; v != none; {
		depth := h.depths[v]
		if cost := c.sides[up].costs[depth] + c.sides[down].costs[depth]; cost < best {
			best, summit = cost, int32(depth)
		}
		h.relaxArcs(&c.sides[up], up, v, best)
		v = h.relaxArcs(&c.sides[down], down, v, best)
	}
	if summit == none {
		return nil, nil, false
	}
	h.unpack(c, summit)
	cheapest := infinity
	for _, step := range c.costs {
		cheapest = fromOrderedBits(min(orderedBits(cheapest), orderedBits(step)))
	}
	// A way there and back that costs next to nothing may have crept in.
	if cheapest <= best*negligible {
		c.removeLoops(start.id)
	}
	return c.nodes, c.costs, true
}

// unpack turns the rungs over a summit into edges. It goes breadth first and
// without branching, so that the cache misses of all the shortcuts overlap.
func (h *hierarchy) unpack(c *upwardSearcher, summit int32) {
	pieces := c.pieces[:0]
	for way := range c.sides {
		via := c.sides[way].via
		for at := via[summit]; at.rung() != none; at = via[at.fromDepth()] {
			pieces = append(pieces, piece{recipe: recipeOf(at.rung(), way)})
		}
		if way == up {
			slices.Reverse(pieces)
		}
	}
	edges, count := int32(0), len(pieces)
	for i, p := range pieces {
		pieces[i].at, edges = edges, edges+h.recipes[p.recipe].edges
	}
	pieces = extend(pieces, 2*int(edges)+2)
	nodes, costs := extend(c.nodes, int(edges))[:edges], extend(c.costs, int(edges))[:edges]
	for i := 0; i < count; i++ {
		p := pieces[i]
		r := h.recipes[p.recipe]
		nodes[p.at], costs[p.at] = r.detail, r.edgeCost() // a shortcut's are overwritten
		pieces[count], pieces[count+1] = piece{r.first, p.at}, piece{r.second, p.at + r.detail}
		count += 2 * oneIf(r.edges > 1)
	}
	c.pieces, c.nodes, c.costs = pieces, nodes, costs
}

func (c *upwardSearcher) removeLoops(start int32) {
	c.seen.reset()
	c.seen.add(start)
	kept := 0
	for i, id := range c.nodes {
		if !c.seen.add(id) {
			if at := slices.Index(c.nodes[:kept], id); at >= 0 || id == start {
				kept = at + 1
				continue
			}
		}
		c.nodes[kept], c.costs[kept], kept = id, c.costs[i], kept+1
	}
	c.nodes, c.costs = c.nodes[:kept], c.costs[:kept]
}

// climbAll fills in a climb to the very top.
func (h *hierarchy) climbAll(c *upwardSearch, way int, from end) {
	v := h.rankOf[from.id]
	h.beginClimb(c, v, from.cost)
	c.ancestors = extend(c.ancestors, len(c.costs))[:len(c.costs)]
	for ; v != none; v = h.relaxArcs(c, way, v, infinity) {
		c.ancestors[h.depths[v]] = v
	}
}

// meet returns the cost of the best path that two full climbs make.
func meet(a, b *upwardSearch) float64 {
	shared := sort.Search(min(len(a.ancestors), len(b.ancestors)), func(depth int) bool { return a.ancestors[depth] != b.ancestors[depth] })
	best, others := orderedBits(infinity), b.costs[:shared]
	for depth, cost := range a.costs[:shared] {
		best = min(best, orderedBits(cost+others[depth]))
	}
	return fromOrderedBits(best)
}

// eachPair gives visit the cost between every start and every goal.
func (h *hierarchy) eachPair(p checkpoint, c *upwardSearcher, starts, goals []end, visit func(start, goal int, cost float64)) error {
	// The climbs of the shorter list are kept, and the others made in turn.
	lists, keptWay := [2][]end{up: starts, down: goals}, oneIf(len(goals) < len(starts))
	c.kept = extend(c.kept, len(lists[keptWay]))
	for i, e := range lists[keptWay] {
		if c.kept[i] == nil {
			c.kept[i] = new(upwardSearch)
		}
		if h.climbAll(c.kept[i], keptWay, e); p.err() != nil {
			return p.err()
		}
	}
	passing := &c.sides[0]
	for j, e := range lists[1-keptWay] {
		h.climbAll(passing, 1-keptWay, e)
		for i, kept := range c.kept[:len(lists[keptWay])] {
			if keptWay == up {
				visit(i, j, meet(kept, passing))
			} else {
				visit(j, i, meet(kept, passing))
			}
		}
		if p.err() != nil {
			return p.err()
		}
	}
	return nil
}

// bestPair returns the start and the goal of the cheapest path, if there is one.
func (h *hierarchy) bestPair(p checkpoint, c *upwardSearcher, starts, goals []end) (start, goal end, err error) {
	start, goal = starts[0], goals[0]
	if best := infinity; len(starts)+len(goals) > 2 {
		err = h.eachPair(p, c, starts, goals, func(i, j int, cost float64) {
			if cost < best {
				best, start, goal = cost, starts[i], goals[j]
			}
		})
	}
	return start, goal, err
}
