package graph

// AdjacencyLists is a graph with each node's neighbours side by side.
type AdjacencyLists struct{ First, All []int32 }

func (g *AdjacencyLists) Size() int { return len(g.First) - 1 }

func (g *AdjacencyLists) Of(v int32) []int32 { return g.All[g.First[v]:g.First[v+1]] }

// ListsOf groups the pairs that each yields by their first, keeping their order.
func ListsOf(size int, each func(yield func(v, w int32))) AdjacencyLists {
	g := AdjacencyLists{First: make([]int32, size+2)}
	each(func(v, _ int32) { g.First[v+2]++ })
	for v := range size {
		g.First[v+2] += g.First[v+1]
	}
	g.All = make([]int32, g.First[size+1])
	each(func(v, w int32) {
		g.All[g.First[v+1]] = w
		g.First[v+1]++
	})
	g.First = g.First[:size+1]
	return g
}

func Inverse(order []int32) []int32 {
	places := make([]int32, len(order))
	for i, v := range order {
		places[v] = int32(i)
	}
	return places
}
