package astar

// A space presents one kind of graph to a search as numbered nodes. It reads
// the request and is handed a frontier, but knows nothing of who drives it.
type space[N comparable] interface {
	// locate numbers a node; role says what the node is, for the error.
	locate(n N, role string) (int32, error)
	node(id int32) N
	// dropCutOff drops the nodes that are plainly out of reach of the starts.
	dropCutOff(p checkpoint, nodes []end) ([]end, error)
	// size bounds the numbers given out so far.
	size() int
	// screen makes the quick checks on the numbered ends.
	screen(e *ends) error
	// survey does the slow part of set-up. It may be stopped and called again.
	survey(p checkpoint, e *ends, setbacks setback) (traits, error)
	// engine returns the one that a plan names, ready to work on f.
	engine(p checkpoint, chosen *plan, f *frontier) (engine[N], error)
	// appendArcs appends the open edges from a node, for a driver that relaxes them itself.
	appendArcs(dst []arc, id int32) ([]arc, error)
	estimate(id int32) estimate
	// remoteness is the measure that Closest minimises.
	remoteness(id int32) float64
}

// An estimate is h, with the length still to walk where that settles ties.
type estimate struct {
	cost   float64
	length uint32
}

// An engine is a way to find the successors of a node in a space.
type engine[N comparable] interface {
	// expand relaxes the successors of a node.
	expand(f *frontier, id int32) error
	// path turns a chain of parents, start first, into nodes, and adds each
	// step in turn to the cost of the start.
	path(f *frontier, trail []int32) ([]N, float64, error)
}

// A solver is an engine that needs no loop.
type solver[N comparable] interface {
	solve(p checkpoint) (Path[N], error)
}

// spaces is the scratch memory of each kind of space.
type spaces[N comparable] struct {
	graph   graphSpace[N]
	grid    gridSpace
	network networkSpace[N]
}

// release lets go of the caller's data.
func (s *spaces[N]) release() {
	s.graph.release()
	s.grid.release()
	s.network.release()
}

// builtin is a graph of this package, which has a space of its own.
type builtin[N comparable] interface {
	// is tells the graph itself from a user's type that embeds it, which must
	// be searched by its own edges.
	is(g Graph[N]) bool
	size() int
	reversible() bool
	space(scratch *spaces[N], r *request[N]) (space[N], error)
}

func asBuiltin[N comparable](g Graph[N]) builtin[N] {
	if b, ok := g.(builtin[N]); ok && b.is(g) {
		return b
	}
	return nil
}

// ends are the starts and goals of a search.
type ends struct {
	starts, goals []end
	isGoal        idSet
	hopeless      error // why no goal can be reached, if that is known
}

func (e *ends) markGoals() {
	e.isGoal.reset()
	for _, goal := range e.goals {
		e.isGoal.add(goal.id)
	}
}

// nodesOf lists the nodes of a trail in a new slice.
func nodesOf[N comparable](s space[N], trail []int32) []N {
	nodes := make([]N, len(trail))
	for i, id := range trail {
		nodes[i] = s.node(id)
	}
	return nodes
}

func isNil[N comparable](g Graph[N]) bool {
	switch g := g.(type) {
	case nil:
		return true
	case GraphFunc[N]:
		return g == nil
	case *dense[N]:
		return isNil(g.Graph)
	}
	return asBuiltin(g) != nil && logOf(g) == nil
}
