package astar

// A space presents one kind of graph to a search as numbered nodes. It reads
// the request and is handed a frontier, but knows nothing of who drives it.
type space[N comparable] interface {
	// locate numbers a node; role says what the node is, for the error.
	locate(f *frontier, n N, role string) (int32, error)
	node(id int32) N
	// screen checks the numbered ends, and drops goals that cannot be reached.
	screen(e *ends) error
	traits() traits
	// engine returns the one that p names, ready to work on f.
	engine(p plan, f *frontier) engine[N]
	estimate(id int32) float64
	// remoteness is the measure that Closest minimises.
	remoteness(id int32) float64
}

// An engine is a way to find the successors of a node in a space.
type engine[N comparable] interface {
	// expand relaxes the successors of a node.
	expand(f *frontier, id int32) error
	// path turns a chain of parents, start first, into nodes and their cost.
	path(f *frontier, trail []int32) ([]N, float64)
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
	s.grid.gridSetup, s.network = gridSetup{}, networkSpace[N]{}
}

// builtin is a graph of this package, which has a space of its own.
type builtin[N comparable] interface {
	// is tells the graph itself from a user's type that embeds it, which must
	// be searched by its own edges.
	is(g Graph[N]) bool
	size() int
	space(scratch *spaces[N], r *request[N]) (space[N], error)
}

func asBuiltin[N comparable](g Graph[N]) builtin[N] {
	if b, ok := g.(builtin[N]); ok && b.is(g) {
		return b
	}
	return nil
}

// ends are the starts and goals of a search, numbered.
type ends struct {
	starts, goals []int32
	hopeless      error // why no goal can be reached, if that is known at the outset
}

// nodesOf lists the nodes of a trail in a new slice.
func nodesOf[N comparable](s space[N], trail []int32) []N {
	nodes := make([]N, len(trail))
	for i, id := range trail {
		nodes[i] = s.node(id)
	}
	return nodes
}
