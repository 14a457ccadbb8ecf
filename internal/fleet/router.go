package fleet

import (
	"cmp"
	"errors"
	"math"

	"github.com/astar/astar/internal/fault"
	"github.com/astar/astar/internal/graph"
	"github.com/astar/astar/internal/num"
	"github.com/astar/astar/internal/search"
	"github.com/astar/astar/internal/task"
	"github.com/astar/astar/internal/threshold"
)

// This file finds a route through the traffic by A*. It goes by the graph's own numbers and
// adds nothing to the roadmap, so that even a search of a whole map takes 8 bytes a node.

// A routeQuery asks for a way from a node to a goal.
type routeQuery struct {
	from, goal int32 // by the graph's numbers
	// If rejoins is set, the way may end at any of its signposts, and the nearest is best.
	rejoins *guidePath
	// If most is set, the way must avoid a node, and be found within so many expansions.
	avoided int32
	most    int
}

// A router holds one search. If that is cut short, it carries on when it is asked the same again.
type router struct {
	crowd *Crowd
	query routeQuery
	begun bool

	changes  int32 // the crowd's count, when it began
	records  routeRecords
	open     openList
	expanded int
	reached  int
	perCost  float64 // turns an estimate into a weight

	tollShare float32 // of the weight of recent routes

	// A slow search back from the goal shows if that is sealed in.
	upstream graph.BreadthFirst
	inReach  bool

	arcs  []graph.Arc
	lanes []lane
	ids   []int32
}

// A verdict says what a search has found.
type verdict int

const (
	undecided verdict = iota
	routed
	noRoute
	cutOff // no route, as the graph can tell at once from now on
)

// find returns a measured route, if there is one. If the roadmap has failed, the search is undecided.
func (r *router) find(q routeQuery, wasCutOff bool) ([]reached, verdict) {
	m := r.crowd.roadmap
	for m.poll() {
		if !r.begun || r.query != q {
			r.begin(q)
		}
		found, err := r.search(wasCutOff)
		if errors.Is(err, search.ErrMetricRefuted) { // the space has dropped it
			r.begin(q)
			found, err = r.run()
		}
		m.fail(cmp.Or(err, r.crowd.search.Invalid))
		var route []reached
		isWhole := true
		if found == routed && m.err == nil {
			route = r.traceBack()
			isWhole = m.measure(route) // an edge may have closed while the search was cut short
		}
		r.begun = m.err != nil && m.err == m.ctx.Err()
		if isWhole && m.err == nil {
			return route, found
		}
	}
	return nil, undecided
}

// learnTolls notes what share of its weight the route that has just been found pays in tolls.
func (r *router) learnTolls(route []reached) {
	const memory = 16 // routes
	price := r.records.at(r.query.goal).g().value()
	r.tollShare += float32((price/route[0].distance.value() - 1 - r.tollShare) / memory)
}

func (r *router) begin(q routeQuery) {
	r.query = q
	r.begun = true
	r.changes = r.crowd.changes
	r.records.clear()
	r.records.claim(q.from).improve(0, graph.None)
	if q.most > 0 {
		avoided := r.records.claim(q.avoided)
		avoided.improve(0, graph.None)
		avoided.close()
	}
	r.open = r.open[:0]
	r.open.push(keyOf(0, q.from))
	r.expanded = 0
	r.reached = 1
	r.upstream.Reset()
	r.upstream.Add(q.goal)
	r.inReach = false
}

// search aims the graph's heuristic and runs. Whether a goal is cut off must not depend on
// what the graph happens to know, so it asks after every failure that took any work.
func (r *router) search(wasCutOff bool) (verdict, error) {
	c := r.crowd
	s := c.search
	if open, err := isOpen(s, r.query.from); !open || err != nil {
		return cutOff, err
	}
	err := c.host.BeginSearch(r.query.from, r.query.goal)
	if err == nil {
		err = s.Aim(c.roadmap.ctx)
	}
	switch {
	case err != nil:
		return undecided, err
	case r.query.rejoins != nil: // a signpost may be in reach though the goal is not
	case s.Hopeless != nil || wasCutOff && r.isCutOff():
		return cutOff, nil
	}
	found, err := r.run()
	tookWork := found == noRoute && r.expanded >= threshold.CrowdRetry || errors.Is(err, fault.ErrLimit)
	if tookWork && r.isCutOff() {
		return cutOff, nil
	}
	return found, err
}

func (r *router) isCutOff() bool {
	m := r.crowd.roadmap
	inReach, err := r.crowd.search.Space.DropCutOff(task.Checkpoint{Ctx: m.ctx}, []graph.End{{ID: r.query.goal}})
	m.fail(err)
	return len(inReach) == 0
}

// tieBreak makes the estimate a little too large, so that a search follows one of many equal
// routes to its end, whatever the rounding. A route may be dearer than the best by as much.
const tieBreak = 1 + 0x1p-10

// The heuristic knows nothing of tolls, so it is raised by so many times their usual share. Where
// there is no traffic the route is a cheapest one, and in a crowd the search still makes for its goal.
const haste = 3

func (r *router) run() (verdict, error) {
	c := r.crowd
	m := c.roadmap
	r.perCost = 0
	if r.query.rejoins == nil && m.unitCost > 0 {
		r.perCost = tieBreak / m.unitCost * float64(1+float32(haste*r.tollShare))
	}
	maxNodes := c.maxNodes()
	checkAt := max(c.search.Space.Size()/16, threshold.CrowdRetry) // about as much work as the check
	for len(r.open) > 0 {
		id := r.open.top()
		record := r.records.at(id)
		switch {
		case record.isClosed():
			r.open.pop()
			continue
		case r.isEnd(id):
			return routed, nil
		case r.query.most > 0 && (r.expanded > r.query.most || r.reached > maxNodes):
			return noRoute, nil
		case r.reached > maxNodes:
			return undecided, fault.LimitReached("MaxNodes", maxNodes)
		case r.expanded == checkAt && r.isCutOff():
			return cutOff, nil
		case r.expanded%threshold.LookBackShare == 0 && (!m.poll() || r.isSealed()):
			return noRoute, nil
		}
		lanes, err := r.lanesAt(id)
		if err != nil || m.err != nil {
			return undecided, err
		}
		r.expand(id, record, lanes)
	}
	return noRoute, nil
}

func (r *router) isEnd(id int32) bool {
	if r.query.rejoins == nil {
		return id == r.query.goal
	}
	node := r.crowd.roadmap.find(id)
	return node != graph.None && r.query.rejoins.leadsOnFrom(node)
}

// lanesAt asks the graph about a node that has no traffic.
func (r *router) lanesAt(id int32) (_ []lane, err error) {
	c := r.crowd
	if lanes, known := c.traffic.lanesAt(id); known {
		return lanes, nil
	}
	r.arcs, err = c.readArcs(r.arcs[:0], id, false)
	r.lanes = r.lanes[:0]
	for _, a := range r.arcs {
		r.lanes = append(r.lanes, lane{to: a.To, price: c.roadmap.weigh(a.Cost)})
	}
	return r.lanes, err
}

// expand closes the node at the top of the open list. Its best successor takes its place there.
func (r *router) expand(id int32, record *routeRecord, lanes []lane) {
	here := record.g().value()
	record.close()
	r.expanded++
	r.open.holdTop()
	best := noKey
	for _, l := range lanes {
		g := here + l.price
		next := r.records.claim(l.to)
		if distanceOf(g) >= next.g() {
			continue
		}
		r.reached += num.OneIf(next.state == 0)
		next.improve(distanceOf(g), id)
		if next.isClosed() { // which shortens any route through it, at no cost in time
			continue
		}
		h := 0.0
		if r.perCost > 0 {
			h = r.crowd.search.Space.Estimate(l.to).Cost * r.perCost
		}
		if h > mostEstimate {
			if h == num.Inf {
				continue
			}
			h = mostEstimate
		}
		key := keyOf(distanceOf(g+float32(h)), l.to)
		if best != noKey {
			r.open.push(max(key, best))
		}
		best = min(key, best)
	}
	if best == noKey {
		r.open.pop()
	} else {
		r.open.replaceTop(best)
	}
}

const mostEstimate = math.MaxFloat32 / 2

// isSealed takes one step back from the goal, and reports whether no more lead there.
func (r *router) isSealed() bool {
	if r.inReach || r.upstream.Visited >= r.expanded/threshold.LookBackShare {
		return false
	}
	id, more := r.upstream.Next()
	if !more {
		return true
	}
	r.inReach = r.records.at(id).state != 0
	r.arcs, _ = r.crowd.readArcs(r.arcs[:0], id, true)
	for _, a := range r.arcs {
		r.upstream.Add(a.To)
	}
	return false
}

// traceBack returns the route to the top of the open list, yet to be measured.
func (r *router) traceBack() []reached {
	r.ids = r.ids[:0]
	for id := r.open.top(); id != graph.None; id = r.records.at(id).parent {
		r.ids = append(r.ids, id)
	}
	route := make([]reached, len(r.ids))
	for k := range route {
		route[k].node = r.crowd.roadmap.number(r.ids[len(route)-1-k])
	}
	return route
}
