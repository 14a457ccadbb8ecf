package astar

import (
	"cmp"
	"math"
	"slices"

	"github.com/astar/astar/internal/threshold"
)

// This file is the engine for a Network that is searched along its edges.

// networkSpace searches a Network on its flat arrays.
type networkSpace[N comparable] struct {
	estimator[N]
	network   *Network[N] // never a view
	view      *Network[N] // or nil
	editsSeen uint64
	ends      *ends

	components []int32    // of the starts, sorted
	positions  []position // by node, if a metric guides

	followsRoads bool
	lookBackAt   int          // expansions
	upstream     breadthFirst // nodes known to lead to a goal
	upward       upwardSearcher

	byPotentials                     bool
	toGoals                          potentials
	fromStarts, toMiddle, fromMiddle potentials // for Alternatives
}

func (s *networkSpace[N]) bind(r *request[N], e *ends, n *Network[N]) {
	s.estimator.bind(r)
	s.ends = e
	s.network = n.base()
	s.view = nil
	if n != s.network {
		s.view = n
	}
	s.editsSeen = s.network.log.count
}

func (s *networkSpace[N]) release() {
	s.estimator.bind(nil)
	s.network = nil
	s.view = nil
	s.toGoals.h = nil
	s.fromStarts.h = nil
	s.toMiddle.h = nil
	s.fromMiddle.h = nil
	s.positions = nil
}

func (s *networkSpace[N]) node(id int32) N { return s.network.table.nodes[id] }
func (s *networkSpace[N]) lasting() []N    { return s.network.table.nodes }
func (s *networkSpace[N]) size() int       { return s.network.size() }

func (s *networkSpace[N]) locate(n N, role string) (int32, error) {
	id := s.network.number(n)
	if id == none {
		return none, unknownNode(n, role)
	}
	return id, nil
}

// screen sees at once if no edge joins the ends.
func (s *networkSpace[N]) screen() error {
	e := s.ends
	s.components = s.components[:0]
	for _, start := range e.starts {
		s.components = append(s.components, s.network.components.root(start.id))
	}
	slices.Sort(s.components)
	if len(e.goals) > 0 && !slices.ContainsFunc(e.goals, s.joined) {
		e.hopeless = ErrNoPath
	}
	return nil
}

func (s *networkSpace[N]) joined(node end) bool {
	_, found := slices.BinarySearch(s.components, s.network.components.root(node.id))
	return found
}

func (s *networkSpace[N]) dropCutOff(_ checkpoint, nodes []end) ([]end, error) {
	return slices.DeleteFunc(nodes, func(node end) bool { return !s.joined(node) }), nil
}

func (s *networkSpace[N]) survey(checkpoint) (traits, error) {
	prepared := s.ends.hopeless == nil && s.inHierarchy(s.ends.starts) && s.inHierarchy(s.ends.goals)
	return traits{basic: nodeByNode, prepared: prepared, reversible: true, dynamic: s.view != nil}, nil
}

func (s *networkSpace[N]) engine(c checkpoint, p *plan, _ *searchTree) (engine[N], error) {
	r := s.request
	g := &r.guide
	fitted := g.unscaled()
	s.byPotentials = p.byPotentials && s.network.vastEdges == 0
	switch {
	case s.byPotentials:
		if err := s.network.needHierarchy(c); err != nil {
			return nil, err
		}
		s.toGoals.aim(s.network.prepared, up, s.ends.goals)
	case g.kind == byMetric:
		m, err := s.network.scaleMetric(c, g.metricKey, g.metric, g.positionOf)
		if err != nil {
			return nil, err
		}
		fitted.scale = m.scale()
		s.positions = m.positions
	case g.kind == byLandmarks:
		s.landmarks.aim(g.landmarks, s.ends.firstStart(), s.ends.goals, r.closest)
	}
	if g.positionOf != nil {
		s.aimMetric(fitted, r.Starts[0])
	}
	s.unguided = p.unguided
	s.followsRoads = p.engine == followingRoads || p.engine == fromBothEnds
	s.upstream.reset()
	s.lookBackAt = math.MaxInt
	if len(s.ends.goals) > 0 && !r.closest && p.engine != fromBothEnds {
		s.lookBackAt = threshold.NetworkLookBack
	}
	return s, nil
}

func (s *networkSpace[N]) remoteness(id int32) float64 { return s.remotenessOf(s.node(id)) }

func (s *networkSpace[N]) estimate(id int32) (h estimate) {
	if s.byPotentials {
		return estimate{cost: s.toGoals.of(id)}
	}
	switch s.request.guide.kind {
	case byUser:
		h.cost = s.ask(s.node(id))
	case byMetric:
		h.cost, _ = s.boxes.estimate(s.positions[id])
	case byLandmarks:
		h.cost = s.landmarks.bound(id)
	}
	return h
}

// edited reports whether a callback has changed the network, whose arrays may
// then no longer match the tree's.
func (s *networkSpace[N]) edited() bool { return s.network.log.count != s.editsSeen }

func (s *edgeStore) edgesFor(backward bool) *adjacency {
	if backward {
		return &s.in
	}
	return &s.out
}

func (s *networkSpace[N]) expand(tree *searchTree, id int32) error {
	if s.edited() {
		return ErrChanged
	}
	if tree.expanded >= s.lookBackAt && s.goalsAreCutOff(tree) {
		return cmp.Or(s.invalid, ErrNoPath)
	}
	here := tree.labelOf(id)
	allowance := threshold.LongestRoad * oneIf(s.followsRoads)
	edges := s.network.edgesFor(tree.backward)
	for _, a := range edges.of(id) {
		if s.view != nil && tree.improves(a.to, here.plus(a.cost).g) { // or else no rule can help
			a.cost = s.costOf(a)
		}
		if there := here.plus(a.cost); a.cost < infinity && tree.improves(a.to, there.g) {
			allowance = s.follow(tree, id, a.to, there, allowance)
		}
	}
	return s.invalid
}

// costOf returns the cost of an arc under any rule; +Inf after a fault.
func (s *networkSpace[N]) costOf(a arc) float64 {
	if s.view == nil {
		return a.cost
	}
	return s.ruledCost(a)
}

func (s *networkSpace[N]) ruledCost(a arc) float64 {
	cost, err := s.view.ruledCost(a)
	if err != nil {
		s.invalid = cmp.Or(s.invalid, err)
		return infinity
	}
	return cost
}

// stepCost returns the least cost among the edges from one node to another.
func (s *networkSpace[N]) stepCost(from, to int32) float64 {
	least := infinity
	for _, a := range s.network.out.of(from) {
		if a.to == to {
			least = fromOrderedBits(min(orderedBits(least), orderedBits(s.costOf(a))))
		}
	}
	return least
}

// follow passes through nodes for as long as each has a single way on, and
// returns what is left of the allowance. Most nodes of a road map are only bends,
// and so are spared the estimate and the queue.
func (s *networkSpace[N]) follow(tree *searchTree, from, to int32, path label, allowance int) int {
	edges := s.network.edgesFor(tree.backward)
	for allowance > 0 && path.g <= tree.budget && !tree.goals.has(to) {
		onward := onlyWayOn(edges.of(to), from)
		if onward == nil {
			break
		}
		tree.passThrough(to, from, path)
		allowance--
		from, to = to, onward.to
		cost := s.costOf(*onward)
		path = path.plus(cost)
		if cost == infinity || !tree.improves(to, path.g) {
			return allowance
		}
	}
	tree.relax(to, from, path, s.estimate(to))
	return allowance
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

// lookBackNodes is how many more nodes each look back from the goals takes in.
const lookBackNodes = 4

// goalsAreCutOff spreads backward from the goals a little further. If that dries
// up, closures or one-way streets have cut them off, and the search can stop.
func (s *networkSpace[N]) goalsAreCutOff(tree *searchTree) bool {
	if len(s.upstream.members) == 0 {
		for _, goal := range s.ends.goals {
			s.upstream.add(goal.id)
		}
	}
	s.lookBackAt += threshold.NetworkLookBack
	for range lookBackNodes {
		id, ok := s.upstream.next()
		if !ok {
			return true
		}
		if tree.seen(id) { // the two have met
			s.lookBackAt = math.MaxInt
			return false
		}
		for _, a := range s.network.in.of(id) {
			if s.costOf(a) < infinity {
				s.upstream.add(a.to)
			}
		}
	}
	return s.upstream.done()
}

func (s *networkSpace[N]) appendArcs(dst []arc, id int32, backward bool) ([]arc, error) {
	if s.edited() {
		return dst, ErrChanged
	}
	for _, a := range s.network.edgesFor(backward).of(id) {
		a.cost = s.costOf(a)
		if a.cost < infinity {
			dst = append(dst, a)
		}
	}
	return dst, s.invalid
}

func (s *networkSpace[N]) path(tree *searchTree, trail []int32) ([]N, float64, error) {
	nodes := make([]N, len(trail))
	cost := tree.records[trail[0]].g
	for i, id := range trail {
		nodes[i] = s.node(id)
		if i > 0 {
			cost += s.stepCost(trail[i-1], id)
		}
	}
	return nodes, cost, nil
}

// inHierarchy reports whether the network is prepared and its hierarchy has some
// ends. A node added since is not in it.
func (s *networkSpace[N]) inHierarchy(nodes []end) bool {
	h := s.network.prepared
	isNew := func(e end) bool { return int(e.id) >= len(h.rankOf) }
	return h != nil && (len(h.rankOf) == s.size() || !slices.ContainsFunc(nodes, isNew))
}

func (s *networkSpace[N]) solve(c checkpoint) (Path[N], error) {
	n := s.network
	e := s.ends
	if err := n.needHierarchy(c); err != nil {
		return Path[N]{}, err
	}
	path := Path[N]{Expanded: len(e.starts) + len(e.goals)}
	start, goal, err := n.prepared.bestPair(c, &s.upward, e.starts, e.goals)
	if err != nil {
		return path, err
	}
	ids, steps, found := n.prepared.route(&s.upward, start, goal)
	cost := start.cost
	for _, step := range steps {
		cost += step
	}
	cost += goal.cost
	mayHaveOverflowed := n.vastEdges > 0 || start.cost+goal.cost > vast
	switch {
	case cost == infinity || !found && mayHaveOverflowed:
		return path, errFallBack
	case !found:
		return path, ErrNoPath
	case cost > s.request.bound && !exactSum(start.cost, steps).plus(goal.cost).fits(s.request.bound, len(steps)):
		return path, limitReached("MaxCost", s.request.bound)
	case s.view != nil && !s.untouchedByRule(start.id, ids, steps):
		return path, cmp.Or(s.invalid, errFallBack)
	}
	names := n.table.nodes
	path.Nodes = make([]N, len(ids)+1)
	path.Nodes[0] = names[start.id]
	for i, id := range ids {
		path.Nodes[i+1] = names[id]
	}
	path.Cost = cost
	return path, nil
}

// untouchedByRule reports whether each step from a start still has its cost. As a rule
// only raises costs, the best route is then still the best.
func (s *networkSpace[N]) untouchedByRule(from int32, ids []int32, steps []float64) bool {
	for i, to := range ids {
		if s.stepCost(from, to) != steps[i] {
			return false
		}
		from = to
	}
	return s.invalid == nil
}

func exactSum(first float64, steps []float64) label {
	total := label{g: first}
	for _, step := range steps {
		total = total.plus(step)
	}
	return total
}

func (s *networkSpace[N]) solveAll(c checkpoint, costs [][]float64) error {
	n := s.network
	bound := s.request.bound
	if n.vastEdges > 0 || s.view != nil {
		return errFallBack
	}
	if err := n.needHierarchy(c); err != nil {
		return err
	}
	return n.prepared.eachPair(c, new(upwardSearcher), s.ends.starts, s.ends.goals, func(start, goal int, cost float64) {
		// A sum over shortcut arcs does not say how many steps it has, so allow the most.
		if cost > bound && !(label{g: cost}).fits(bound, n.size()) {
			cost = infinity
		}
		costs[start][goal] = cost
	})
}
