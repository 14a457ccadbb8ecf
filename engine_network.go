package astar

import (
	"context"
	"fmt"
	"math"
	"slices"
)

// networkSpace searches a Network on its flat arrays.
type networkSpace[N comparable] struct {
	networkSetup[N]
	landmarks landmarkAim
	islands   []int32
	climber   upwardSearcher
	upstream  idSet // nodes known to lead to a goal
}

type networkSetup[N comparable] struct {
	request *request[N]
	ends    *ends
	network *Network[N]
	edges   *adjacency
	edits   uint64
	places  []position // by node, if a metric guides

	followRoads     bool
	probeAt, probed int
}

func (s *networkSpace[N]) bind(r *request[N], n *Network[N]) error {
	s.networkSetup = networkSetup[N]{request: r, network: n, edges: &n.out, edits: n.log.count}
	if r.backward {
		s.edges = &n.in
	}
	return r.needMeasure()
}

func (s *networkSpace[N]) release() { s.networkSetup, s.landmarks.table = networkSetup[N]{}, nil }

func (s *networkSpace[N]) locate(n N, role string) (int32, error) {
	id := s.network.number(n)
	if id == none {
		return none, unknownNode(n, role)
	}
	return id, nil
}

func (s *networkSpace[N]) node(id int32) N { return s.network.table.nodes[id] }
func (s *networkSpace[N]) size() int       { return s.network.size() }

// screen sees at once if no edge joins the ends.
func (s *networkSpace[N]) screen(e *ends) error {
	s.ends, s.islands = e, s.islands[:0]
	for _, start := range e.starts {
		s.islands = append(s.islands, s.network.components.root(start.id))
	}
	slices.Sort(s.islands)
	if len(e.goals) > 0 && !slices.ContainsFunc(e.goals, s.joined) {
		e.hopeless = ErrNoPath
	}
	return nil
}

func (s *networkSpace[N]) joined(node end) bool {
	_, found := slices.BinarySearch(s.islands, s.network.components.root(node.id))
	return found
}

func (s *networkSpace[N]) dropCutOff(_ checkpoint, nodes []end) ([]end, error) {
	return slices.DeleteFunc(nodes, func(node end) bool { return !s.joined(node) }), nil
}

func (s *networkSpace[N]) survey(_ checkpoint, e *ends, _ setback) (traits, error) {
	return traits{basic: nodeByNode, prepared: e.hopeless == nil && s.network.ranks(e.starts, e.goals)}, nil
}

func (s *networkSpace[N]) engine(work checkpoint, p *plan, _ *frontier) (engine[N], error) {
	g, n := &s.request.guide, s.network
	switch {
	case p.engine == climbing:
		return s, n.needHierarchy(work)
	case g.kind == byMetric:
		m, err := n.scaleMetric(work, g.heuristic, g.metric, g.place)
		if err != nil {
			return nil, err
		}
		g.scale, s.places = m.scale(), m.positions
	case g.kind == byLandmarks:
		s.landmarks.aim(g.landmarks, s.ends.goals, s.request.Closest)
	}
	if g.place != nil {
		g.lightBeacons(s.request.Starts[0])
	}
	s.followRoads, s.probeAt, s.probed = p.engine == followingRoads, math.MaxInt, 0
	if s.upstream.reset(); len(s.ends.goals) > 0 && !s.request.Closest {
		s.probeAt = probeInterval
	}
	return s, nil
}

func (s *networkSpace[N]) remoteness(id int32) float64 { return s.request.guide.remoteness(s.node(id)) }

func (s *networkSpace[N]) estimate(id int32) (h estimate) {
	switch g := &s.request.guide; g.kind {
	case byUser:
		h.cost = g.ask(s.node(id))
	case byMetric:
		h.cost, _ = g.beacons.estimate(s.places[id])
	case byLandmarks:
		h.cost = s.landmarks.bound(id)
	}
	return h
}

// longestRoad bounds the nodes that one expansion follows without queueing.
const longestRoad = 64

func (s *networkSpace[N]) expand(f *frontier, id int32) error {
	if s.network.log.count != s.edits {
		return ErrChanged // by a callback
	}
	if f.expanded >= s.probeAt && s.goalsAreCutOff(f) {
		return ErrNoPath
	}
	soFar, allowance := f.wayTo(id), longestRoad*oneIf(s.followRoads)
	for _, a := range s.edges.of(id) {
		if w := soFar.plus(a.cost); a.cost < infinity && f.improves(a.to, w.g) {
			allowance = s.follow(f, id, a.to, w, allowance)
		}
	}
	return s.request.guide.fault
}

// follow passes through nodes for as long as each has a single way on, and
// returns what is left of the allowance. Most nodes of a road map are only bends,
// and so are spared the estimate and the queue.
func (s *networkSpace[N]) follow(f *frontier, from, to int32, w label, allowance int) int {
	edges, goals := s.edges, &s.ends.isGoal
	for ; allowance > 0 && w.g <= f.budget && !goals.has(to); allowance-- {
		onward := onlyWayOn(edges.of(to), from)
		if onward == nil {
			break
		}
		f.passThrough(to, from, w)
		if from, to, w = to, onward.to, w.plus(onward.cost); onward.cost == infinity || !f.improves(to, w.g) {
			return allowance - 1
		}
	}
	f.relax(to, from, w, s.estimate(to))
	return allowance
}

func (s *networkSpace[N]) appendArcs(dst []arc, id int32) ([]arc, error) {
	if s.network.log.count != s.edits {
		return dst, ErrChanged
	}
	for _, a := range s.edges.of(id) {
		if a.cost < infinity {
			dst = append(dst, a)
		}
	}
	return dst, nil
}

// onlyWayOn returns the arc of a node that does not go back, if it has just one.
func onlyWayOn(arcs []arc, from int32) *arc {
	switch {
	case len(arcs) == 1, len(arcs) == 2 && arcs[1].to == from:
		return &arcs[0]
	case len(arcs) == 2 && arcs[0].to == from:
		return &arcs[1]
	}
	return nil
}

// Every probeInterval expansions, the search looks back from the goals for
// probeLength nodes.
const probeInterval, probeLength = 64, 4

// goalsAreCutOff spreads backward from the goals a little further. If that dries
// up, closures or one-way streets have made an island, and no flood is needed.
func (s *networkSpace[N]) goalsAreCutOff(f *frontier) bool {
	if s.probed == 0 {
		for _, goal := range s.ends.goals {
			s.upstream.add(goal.id)
		}
	}
	s.probeAt += probeInterval
	for stop := s.probed + probeLength; s.probed < len(s.upstream.members); s.probed++ {
		id := s.upstream.members[s.probed]
		if f.seen(id) {
			s.probeAt = math.MaxInt
		}
		if s.probed == stop || f.seen(id) {
			return false
		}
		for _, a := range s.network.in.of(id) {
			if a.cost < infinity {
				s.upstream.add(a.to)
			}
		}
	}
	return true
}

func (s *networkSpace[N]) path(f *frontier, trail []int32) ([]N, float64, error) {
	nodes, cost := make([]N, len(trail)), f.records[trail[0]].g
	for i, id := range trail {
		nodes[i] = s.node(id)
		if i > 0 {
			cost += s.edges.cheapest(trail[i-1], id).cost
		}
	}
	return nodes, cost, nil
}

func (s *networkSpace[N]) flatten(context.Context, []int32) (numbering[N], int, func(int32) int32) {
	s.network.shared.Store(true)
	table := s.network.table
	return &table, len(table.nodes), func(id int32) int32 { return id }
}

func (n *Network[N]) is(g Graph[N]) bool { return g == Graph[N](n) }

func (n *Network[N]) reversible() bool { return true }

func (n *Network[N]) space(scratch *spaces[N], r *request[N]) (space[N], error) {
	s := &scratch.network
	return s, s.bind(r, n)
}

func (n *Network[N]) fitMetric(p checkpoint, g *guide[N]) error {
	m, err := n.scaleMetric(p, g.heuristic, g.metric, g.place)
	if err == nil {
		g.scale = m.scale()
	}
	return err
}

// Scaled returns a [Metric], or the result of [MetricOver] or [GreatCircle],
// scaled to the network's costs as a search of the network would scale it. It
// follows later edits. Use it to guide a graph of your own that wraps the
// network and makes no step cheaper, as for turn restrictions.
func (n *Network[N]) Scaled(metric Heuristic[N]) (Heuristic[N], error) {
	if n == nil {
		return nil, errNilGraph
	}
	s := &networkHeuristic[N]{network: n}
	if err := s.guide.identify(metric, nil); err != nil {
		return nil, err
	}
	if s.guide.kind != byMetric {
		return nil, fmt.Errorf("astar: only a Metric, MetricOver or GreatCircle can be scaled, not %T", metric)
	}
	if _, err := n.scaleMetric(checkpoint{}, s.guide.heuristic, s.guide.metric, s.guide.place); err != nil {
		return nil, err
	}
	return s, nil
}

type networkHeuristic[N comparable] struct {
	network *Network[N]
	guide   guide[N]
}

func (h *networkHeuristic[N]) Estimate(from, goal N) float64 {
	m, err := h.network.scaleMetric(checkpoint{}, h.guide.heuristic, h.guide.metric, h.guide.place)
	if err != nil {
		return math.NaN()
	}
	return shave(m.scale() * m.metric.between(m.positionOf(from), m.positionOf(goal)))
}

func (h *networkHeuristic[N]) describe(g *guide[N], _ *editLog) error {
	g.kind, g.heuristic, g.metric, g.place, g.host = byMetric, h.guide.heuristic, h.guide.metric, h.guide.place, h.network
	return nil
}

// solve answers a search from the hierarchy.
func (s *networkSpace[N]) solve(p checkpoint) (Path[N], error) {
	n, e := s.network, s.ends
	path := Path[N]{Expanded: len(e.starts) + len(e.goals)}
	start, goal, err := n.prepared.bestPair(p, &s.climber, e.starts, e.goals)
	if err != nil {
		return path, err
	}
	ids, steps, found := n.prepared.route(&s.climber, start, goal)
	cost := start.cost
	for _, step := range steps {
		cost += step
	}
	switch cost += goal.cost; {
	case cost == infinity || !found && (n.vastEdges > 0 || start.cost+goal.cost > vast):
		return path, shortCutFailed
	case !found:
		return path, ErrNoPath
	case cost > s.request.bound:
		total := label{g: start.cost}
		for _, step := range steps {
			total = total.plus(step)
		}
		if !total.plus(goal.cost).fits(s.request.bound, len(steps)) {
			return path, limitReached("MaxCost", s.request.MaxCost)
		}
	}
	nodes, names := make([]N, len(ids)+1), n.table.nodes
	nodes[0] = names[start.id]
	for i, id := range ids {
		nodes[i+1] = names[id]
	}
	path.Nodes, path.Cost = nodes, cost
	return path, nil
}

// fillMatrix fills in costs from the hierarchy, and reports whether it could.
func (n *Network[N]) fillMatrix(ctx context.Context, costs [][]float64, starts, goals []N) (bool, error) {
	var lists [2][]end
	for i, nodes := range [2][]N{starts, goals} {
		for _, node := range nodes {
			lists[i] = append(lists[i], end{id: n.number(node)})
		}
	}
	if !n.ranks(lists[:]...) {
		return false, nil
	}
	p := checkpoint{ctx: ctx}
	if err := n.needHierarchy(p); err != nil || n.vastEdges > 0 {
		return false, err
	}
	return true, n.prepared.eachPair(p, new(upwardSearcher), lists[0], lists[1], func(i, j int, cost float64) { costs[i][j] = cost })
}

// ranks reports whether the hierarchy knows some ends; AddNode may have come later.
func (n *Network[N]) ranks(lists ...[]end) bool {
	for _, list := range lists {
		if n.prepared == nil || slices.ContainsFunc(list, func(e end) bool { return int(e.id) >= len(n.prepared.rankOf) }) {
			return false
		}
	}
	return true
}
