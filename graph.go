package astar

// Edge is a way out of a node. Its cost is zero or more; +Inf means that the
// edge is absent, and a negative or NaN cost stops a search with
// [ErrInvalidCost].
type Edge[N comparable] struct {
	To   N
	Cost float64
}

// Graph is a directed graph whose nodes are values of type N. It may be
// generated on demand, and may be endless.
type Graph[N comparable] interface {
	// AppendEdges appends the edges that leave from to dst and returns the
	// result, which the search will reuse. For a repeatable path, give the
	// edges in a repeatable order: do not range over a map.
	AppendEdges(dst []Edge[N], from N) []Edge[N]
}

// GraphFunc makes a [Graph] of a function.
type GraphFunc[N comparable] func(dst []Edge[N], from N) []Edge[N]

// AppendEdges calls f.
func (f GraphFunc[N]) AppendEdges(dst []Edge[N], from N) []Edge[N] { return f(dst, from) }

// Reversible is a [Graph] that can be walked against its edges, which
// [Searcher.FieldTo] needs of graphs other than a Grid or Network.
type Reversible[N comparable] interface {
	Graph[N]
	// AppendIncoming appends the edges that end at to. The To of each is the
	// node it comes from.
	AppendIncoming(dst []Edge[N], to N) []Edge[N]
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
