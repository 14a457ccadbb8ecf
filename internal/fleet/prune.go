package fleet

import (
	"github.com/astar/astar/internal/graph"
	"github.com/astar/astar/internal/threshold"
)

// This file makes a crowd forget the parts of its graph that the units have left.

// pruning is when to do so.
type pruning struct {
	shouldPrune bool
	pruneAbove  int // the size up to which there is no need to check
}

// held is how many nodes and edges the crowd has in memory, in nodes.
func (c *Crowd) held() int {
	held := c.roadmap.size() + len(c.roadmap.exits)/8
	if c.floor.Endless {
		held += c.search.Space.Size() / 8
	}
	return held
}

// hasOutgrownRoutes reports whether most of what the crowd holds is out of date, or far from every unit's way.
func (c *Crowd) hasOutgrownRoutes() bool {
	if m := c.roadmap; 2*m.replaced > len(m.exits)+threshold.CrowdRoom {
		return true
	}
	if c.held() <= c.pruneAbove && c.tick%threshold.CrowdRoom != 0 {
		return false
	}
	needed := 0
	for _, u := range c.members {
		needed += len(u.route) + 1
	}
	c.pruneAbove = threshold.CrowdRoom + 16*needed
	return c.held() > c.pruneAbove
}

// pruneIfDue moves the crowd to a new roadmap that has only its routes.
func (c *Crowd) pruneIfDue() {
	if !c.shouldPrune {
		return
	}
	c.shouldPrune = false
	old := c.roadmap
	var kept graph.IDSet
	c.eachNode(func(node *int32) { kept.Add(*node) })
	ids := make([]int32, len(kept.Members))
	for k, node := range kept.Members {
		ids[k] = old.ids[node]
	}
	if c.floor.Endless {
		c.host.Renumber(ids)
	}
	c.useNewRoadmap()
	c.roadmap.unitCost = old.unitCost
	renamed := make([]int32, old.size())
	for k, node := range kept.Members {
		renamed[node] = c.roadmap.number(ids[k])
	}
	c.eachNode(func(node *int32) { *node = renamed[*node] })
	for _, u := range c.members {
		u.posts = signposts{}
	}
	c.router = router{crowd: c, tollShare: c.router.tollShare}
	c.occupy()
	c.reserveScripts()
}

// eachNode visits every place where the crowd keeps a node of its roadmap, but for the signposts.
func (c *Crowd) eachNode(visit func(node *int32)) {
	for _, u := range c.members {
		visit(&u.at)
		visit(&u.origin)
		visit(&u.goal)
		for k := range u.route {
			visit(&u.route[k].node)
		}
	}
	for _, s := range c.scripts {
		for _, route := range s.routes {
			for k := range route {
				visit(&route[k])
			}
		}
	}
}
