package fleet

import (
	"slices"

	"github.com/astar/astar/internal/graph"
)

// This file guides one unit of a crowd. Distances are measured along its route, and are
// worked out round that only where the unit is pushed off it.

// A guidePath is a unit's route, and the ways back to it. Each signpost leads to one that
// is nearer the end, so a unit that follows them arrives.
type guidePath struct {
	crowd *Crowd
	route []reached // the part still ahead; never empty once laid
	posts signposts
}

// end returns the node that the route leads to.
func (g *guidePath) end() int32 { return g.route[len(g.route)-1].node }

// measure sets the distances along a route. It fails if an edge is lacking, or the roadmap fails.
func (m *roadmap) measure(route []reached) bool {
	last := len(route) - 1
	route[last].distance = 0
	m.exitsOf(route[last].node) // for the traffic against them
	for k := last - 1; k >= 0; k-- {
		e := m.exitTo(route[k].node, route[k+1].node)
		if e == nil {
			return false
		}
		route[k].distance = route[k+1].distance.plus(e.weight)
	}
	return m.err == nil
}

// lay replaces the route by one that has been measured.
func (g *guidePath) lay(route []reached) {
	g.lift()
	g.crowd.traffic.count(route, 1)
	g.route = route
	g.posts.reset(len(route))
	next := graph.None
	for _, r := range slices.Backward(route) {
		g.posts.set(signpost{r.node, next, r.distance})
		next = r.node
	}
}

// layAgain lays the route on a new roadmap, and reports whether it is still whole.
func (g *guidePath) layAgain() bool {
	route := slices.Clone(g.route)
	if !g.crowd.roadmap.measure(route) {
		return false
	}
	g.crowd.traffic.measureWidths(route)
	if g.crowd.roadmap.err != nil {
		return false
	}
	g.lay(route)
	return true
}

// lift takes the route out of the traffic.
func (g *guidePath) lift() {
	if g.posts.slots != nil { // or it has yet to be laid on this roadmap
		g.crowd.traffic.count(g.route, -1)
	}
	g.route = nil
}

// pass drops the part of the route that lies behind a unit with so far to go.
func (g *guidePath) pass(left distance) {
	for len(g.route) > 1 && g.route[1].distance >= left {
		g.crowd.traffic.count(g.route[:2], -1)
		g.route = g.route[1:]
	}
}

// follow returns the signpost where the unit is, and drops the part of the route behind it.
func (g *guidePath) follow(node int32) signpost {
	if r := g.route; len(r) > 2 && r[1].node == node { // as is usual, and saves a cache miss
		g.pass(r[1].distance)
		return signpost{node, r[2].node, r[1].distance}
	}
	post := g.postAt(node)
	g.pass(post.distance)
	return post
}

func (g *guidePath) soFar(node int32) distance    { return g.distance(node) }
func (g *guidePath) distance(node int32) distance { return g.postAt(node).distance }

func (g *guidePath) leadsOnFrom(node int32) bool {
	post, known := g.posts.at(node)
	return known && post.distance != unreachable
}

// postAt puts up a signpost if there is none. One that leads nowhere has the crowd's count of
// changes in place of a next node, and holds until the next change.
func (g *guidePath) postAt(node int32) signpost {
	post, known := g.posts.at(node)
	if known && (post.distance != unreachable || post.next == g.crowd.changes) {
		return post
	}
	m := g.crowd.roadmap
	post = signpost{node, g.crowd.changes, unreachable}
	for _, e := range m.exitsOf(node) {
		if next, known := g.posts.at(e.to); known && next.distance != unreachable && next.distance.plus(e.weight) < post.distance {
			post = signpost{node, e.to, next.distance.plus(e.weight)}
		}
	}
	if post.distance == unreachable && g.rejoin(node) {
		return g.postAt(node)
	}
	if m.err == nil {
		g.posts.set(post)
	}
	return post
}

// rejoin puts up signposts from a node to the nearest that has one, if there is a way.
func (g *guidePath) rejoin(node int32) bool {
	m := g.crowd.roadmap
	way, found := g.crowd.router.find(routeQuery{from: m.ids[node], goal: m.ids[g.end()], rejoins: g}, false)
	if found != routed {
		return false
	}
	post, _ := g.posts.at(way[len(way)-1].node)
	for _, r := range slices.Backward(way[:len(way)-1]) {
		post = signpost{r.node, post.node, post.distance.plus(m.exitTo(r.node, post.node).weight)}
		g.posts.set(post)
	}
	return true
}
