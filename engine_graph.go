package astar

import (
	"errors"
	"fmt"
	"iter"
	"slices"
)

// This file is the engine for a graph of the user's.

func (d *dense[N]) edits() *editLog { return logOf(d.Graph) }

func (d *dense[N]) size() int {
	if d.count < 0 || d.count > maxCells {
		return 0 // refused by bind
	}
	return d.count
}

// graphSpace searches a user's graph through its interface. It numbers nodes
// by hashing, or by the index of a Dense graph.
type graphSpace[N comparable] struct {
	estimator[N]
	graph Graph[N]
	back  Reversible[N] // the same, if edges are to be followed backward
	timed TimedFunc[N]  // the same, if it is one
	dense *dense[N]
	ends  *ends

	// With one goal and a function of the user's, as is usual, that is called directly.
	direct       HeuristicFunc[N]
	goal         N
	checksMetric bool
	defersGuide  bool // the heuristic is not asked until the search has grown

	twinCheck
	stepCosts

	table   nodeTable[N]
	claims  []claim[N] // by index, when dense
	claimed []int32    // the indices taken

	edges  []Edge[N] // always empty: room for the graph to append to
	hashes []uint32
	room   int // nodes for which every array has room
}

// A claim is the node that took an index.
type claim[N comparable] struct {
	node  N
	taken bool
}

// errMetricRefuted says that an edge costs less than the metric allows, so that
// every estimate so far is in doubt. It never reaches the user.
var errMetricRefuted = errors.New("metric refuted")

// bind takes a graph, and d too if that is its numbering.
func (s *graphSpace[N]) bind(r *request[N], e *ends, g Graph[N], d *dense[N]) error {
	s.estimator.bind(r)
	s.ends = e
	s.graph = g
	s.timed, _ = g.(TimedFunc[N])
	s.dense = d
	s.room = 0
	_, s.undirected = unwrap(g)
	s.checksMetric = r.guide.kind == byMetric
	if d != nil {
		if d.index == nil || d.size() == 0 {
			return fmt.Errorf("astar: Dense needs an index function and a size from 1 to %d, not %d", maxCells, d.count)
		}
		s.claims = extend(s.claims, d.count)
	} else {
		const usual = 128 // nodes in a short search
		s.table.makeRoom(usual)
	}
	if r.guide.kind == noGoal || r.guide.kind == byDefault {
		s.back, _ = g.(Reversible[N])
	}
	if r.backward && s.back == nil {
		return errors.New("astar: FieldTo needs a Grid, a Network or a Reversible graph")
	}
	return nil
}

func (s *graphSpace[N]) release() {
	s.estimator.bind(nil)
	s.graph = nil
	s.back = nil
	s.timed = nil
	s.dense = nil
	s.direct = nil
	s.goal = *new(N)
	s.table.reset()
	for _, id := range s.claimed {
		s.claims[id] = claim[N]{}
	}
	s.claimed = s.claimed[:0]
	s.edges = wipe(s.edges)
}

func (s *graphSpace[N]) size() int {
	if s.dense != nil {
		return s.dense.count
	}
	return len(s.table.nodes)
}

func (s *graphSpace[N]) node(id int32) N {
	if s.dense != nil {
		return s.claims[id].node
	}
	return s.table.nodes[id]
}

func (s *graphSpace[N]) locate(n N, role string) (int32, error) {
	if n != n {
		return none, notANode(n, role)
	}
	if s.dense == nil {
		return s.table.intern(n), nil
	}
	i := s.dense.index(n)
	switch {
	case i < 0 || i >= s.dense.count:
		return none, fmt.Errorf("%w: %s %v has index %d, outside [0, %d)", ErrOutOfBounds, role, n, i, s.dense.count)
	case !s.claims[i].taken:
		s.claims[i] = claim[N]{n, true}
		s.claimed = append(s.claimed, int32(i))
	case s.claims[i].node != n:
		return none, fmt.Errorf("astar: nodes %v and %v share index %d", s.claims[i].node, n, i)
	}
	return int32(i), nil
}

// find returns the number of a node that has one, or none.
func (s *graphSpace[N]) find(n N) int32 {
	if s.dense == nil {
		return s.table.find(n)
	}
	if i := s.dense.index(n); i >= 0 && i < s.dense.count && s.claims[i] == (claim[N]{n, true}) {
		return int32(i)
	}
	return none
}

func notANode[N comparable](n N, role string) error {
	return fmt.Errorf("%w: %s %v holds a NaN, so it equals no node", ErrOutOfBounds, role, n)
}

func (s *graphSpace[N]) lasting() []N  { return nil }
func (s *graphSpace[N]) screen() error { return nil }

// survey aims any metric. One that belongs to a Grid or Network, or is used on a
// type that embeds one, starts from that one's scale.
func (s *graphSpace[N]) survey(c checkpoint) (traits, error) {
	found := traits{basic: ownEdges, reversible: s.back != nil, timed: s.timed != nil}
	g := &s.request.guide
	if g.kind == byLandmarks {
		s.aimLandmarks()
	}
	if g.positionOf == nil || len(s.ends.starts) == 0 {
		return found, nil
	}
	host := g.host
	inner, _ := unwrap(s.graph)
	if embedded, ok := inner.(metricHost[N]); ok && host == nil && logOf(inner) != nil {
		host = embedded
	}
	fitted := g.unscaled()
	if host != nil {
		scaled, err := host.fitMetric(c, g)
		if err != nil {
			return traits{}, err
		}
		fitted = scaled
	}
	s.aimMetric(fitted, s.node(s.ends.starts[0].id))
	return found, nil
}

func (s *graphSpace[N]) dropCutOff(_ checkpoint, nodes []end) ([]end, error) { return nodes, nil }

func (s *graphSpace[N]) engine(_ checkpoint, p *plan, _ *searchTree) (engine[N], error) {
	s.unguided = p.unguided
	s.defersGuide = p.unguided
	s.twinCheck = twinCheck{undirected: s.undirected, checksTwins: s.undirected && (p.policy.backward || p.engine == fromBothEnds)}
	s.resetSteps(p.engine == ownEdges && s.request.guide.kind != noGoal)
	if r := s.request; len(r.Goals) == 1 && len(r.GoalCosts) == 0 {
		s.direct, _ = r.guide.heuristic.(HeuristicFunc[N])
		s.goal = r.Goals[0]
	}
	return s, nil
}

func (s *graphSpace[N]) estimate(id int32) estimate  { return estimate{cost: s.ask(s.node(id))} }
func (s *graphSpace[N]) remoteness(id int32) float64 { return s.remotenessOf(s.node(id)) }

// expand is relaxAll, for edges whose ends have still to be numbered.
func (s *graphSpace[N]) expand(tree *searchTree, id int32) error {
	from := s.node(id)
	here := tree.labelOf(id)
	edges := s.rawEdges(from, here.g, tree.backward)
	if s.checksMetric && s.refutes(from, edges) {
		s.requeue(tree)
	}
	back := noWayBack
	table := &s.table
	hashed := s.dense == nil
	if hashed {
		s.makeRoom(tree, len(edges))
		hashEnds(table.layout, edges, s.hashes)
	}
	for i := range edges {
		edge := &edges[i]
		if !isUsual(edge.Cost) && edge.Cost != 0 {
			if edge.Cost == infinity {
				continue
			}
			return invalidEdgeAt(from, *edge, tree.backward)
		}
		to := none
		var slot uint32
		if hashed {
			to, slot = table.probe(&edge.To, s.hashes[i])
		}
		if n := edge.To; to == none && hashed && n == n {
			to = table.add(&edge.To, s.hashes[i], slot)
		} else {
			if to == none { // it has an index, or holds a NaN
				var err error
				to, err = s.locate(edge.To, "node")
				if err != nil {
					return err
				}
			}
			// This is improves, with the likelier test first.
			if r := &tree.records[to]; here.g+(edge.Cost+here.carry) >= r.g && r.mark >= tree.generation {
				if s.checksTwins {
					back.note(tree, id, to, edge.Cost)
				} else if r.parent == id && s.needsSteps && edge.Cost < s.stepTo(tree, to) {
					s.keepStep(tree, to, edge.Cost) // a parallel edge, cheaper by less than g can show
				}
				continue
			}
		}
		var h float64
		if s.direct != nil {
			h = s.checked(edge.To, s.direct(edge.To, s.goal))
		} else {
			h = s.ask(edge.To)
		}
		there := here.plus(edge.Cost)
		if s.needsSteps && (s.keepsSteps || there.g-here.g != edge.Cost || tree.isClosed(to)) {
			s.keepStep(tree, to, edge.Cost)
		}
		tree.relax(to, id, there, estimate{cost: h})
	}
	if s.checksTwins {
		return s.judge(tree, id, back)
	}
	if s.defersGuide && s.needsGuide(tree) {
		s.defersGuide = false
		s.unguided = false
		s.requeue(tree)
	}
	return s.invalid
}

// needsGuide reports whether it is time to ask a heuristic about each of many goals. Till
// then, one of them may be near enough to find without it. The search so far and the
// estimates of its open nodes both take at most about the square of their number.
func (s *graphSpace[N]) needsGuide(tree *searchTree) bool {
	const share = 100
	goals := len(s.goals)
	tooLong := tree.reached > tree.maxNodes/share || int64(tree.reached)*share >= int64(goals)*int64(goals)
	return tooLong || tree.reached-tree.expanded >= goals
}

// isUsual reports in one comparison that a cost is not +Inf, NaN, negative or -0.
func isUsual(cost float64) bool { return uint64(orderedBits(cost)) < uint64(orderedBits(infinity)) }

// makeRoom prepares for so many more nodes.
func (s *graphSpace[N]) makeRoom(tree *searchTree, more int) {
	if len(s.table.nodes)+more > min(s.room, len(tree.records)) || more > len(s.hashes) {
		s.grow(tree, more)
	}
}

func (s *graphSpace[N]) grow(tree *searchTree, more int) {
	s.table.makeRoom(more)
	s.room = s.table.room
	tree.cover(s.room)
	s.coverSteps(s.room)
	s.hashes = extend(s.hashes, more)
}

// refutes reports whether one of some edges costs less than the metric allows, and
// if so drops the metric.
func (s *graphSpace[N]) refutes(from N, edges []Edge[N]) bool {
	_, refuted := s.refutation(from, edges)
	if refuted {
		s.dropMetric()
	}
	return refuted
}

func (s *graphSpace[N]) dropMetric() {
	s.unguided = true
	s.checksMetric = false
}

func invalidEdgeAt[N comparable](at N, e Edge[N], backward bool) error {
	if backward {
		return invalidEdge(e.To, at, e.Cost)
	}
	return invalidEdge(at, e.To, e.Cost)
}

// numbered returns the number of the node that was the i-th to get one, or none.
func (s *graphSpace[N]) numbered(i int) int32 {
	switch {
	case i < len(s.claimed):
		return s.claimed[i]
	case i < len(s.table.nodes):
		return int32(i)
	}
	return none
}

// reachedBy yields the nodes that a tree has seen.
func (s *graphSpace[N]) reachedBy(tree *searchTree) iter.Seq[int32] {
	return func(yield func(int32) bool) {
		for i := 0; s.numbered(i) != none; i++ {
			if id := s.numbered(i); int(id) < len(tree.records) && tree.seen(id) && !yield(id) {
				return
			}
		}
	}
}

// requeue orders the open nodes afresh, once their estimates have changed.
func (s *graphSpace[N]) requeue(tree *searchTree) {
	tree.queue.drain()
	for id := range s.reachedBy(tree) {
		if tree.isOpen(id) {
			tree.requeue(id, s.estimate(id))
		}
	}
}

// rawEdges asks the graph. The result may be the graph's own slice, so it is
// neither changed nor kept.
func (s *graphSpace[N]) rawEdges(n N, elapsed float64, backward bool) (edges []Edge[N]) {
	switch {
	case backward:
		edges = s.back.AppendIncoming(s.edges, n)
	case s.timed != nil:
		edges = s.timed(s.edges, n, elapsed)
	default:
		edges = s.graph.AppendEdges(s.edges, n)
	}
	if len(edges) > cap(s.edges) {
		s.edges = make([]Edge[N], 0, 2*len(edges))
	}
	return edges
}

// edgesOf returns the open edges to follow from a node, valid until the next call.
// If one refutes the metric, it drops that, and returns errMetricRefuted too.
func (s *graphSpace[N]) edgesOf(n N, elapsed float64, backward bool) ([]Edge[N], error) {
	edges := s.rawEdges(n, elapsed, backward)
	for i := range edges {
		if !isUsual(edges[i].Cost) {
			open, err := s.openOnly(n, edges, backward)
			if err != nil {
				return nil, err
			}
			edges = open
			break
		}
	}
	if s.checksMetric && s.refutes(n, edges) {
		return edges, errMetricRefuted
	}
	return edges, nil
}

// openOnly drops the closed edges, and refuses a bad cost.
func (s *graphSpace[N]) openOnly(n N, edges []Edge[N], backward bool) ([]Edge[N], error) {
	for _, e := range edges {
		if !(e.Cost >= 0) {
			return nil, invalidEdgeAt(n, e, backward)
		}
	}
	return slices.DeleteFunc(append(s.edges, edges...), func(e Edge[N]) bool { return e.Cost == infinity }), nil
}

func (s *graphSpace[N]) appendArcs(dst []arc, id int32, backward bool) ([]arc, error) {
	edges, err := s.edgesOf(s.node(id), 0, backward)
	if err != nil {
		return dst, err
	}
	first := len(dst)
	for _, edge := range edges {
		to, err := s.locate(edge.To, "node")
		if err != nil {
			return dst, err
		}
		dst = append(dst, arc{cost: edge.Cost, to: to})
	}
	if backward && s.undirected {
		return dst, s.priceTwins(id, dst[first:])
	}
	return dst, nil
}

func (s *graphSpace[N]) path(tree *searchTree, trail []int32) ([]N, float64, error) {
	nodes := nodesOf(s, trail)
	cost := tree.records[trail[0]].g
	for i, id := range trail[1:] {
		next := cost + s.stepTo(tree, id)
		if s.timed != nil && next != tree.records[id].g { // a node has been reached earlier since its edge was taken
			return nodes, sumAlong(s.timed, cost, nodes[i:]), nil
		}
		cost = next
	}
	return nodes, cost, nil
}
