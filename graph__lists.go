package astar

// adjacencyLists is a graph with each node's neighbours side by side.
type adjacencyLists struct{ first, all []int32 }

func (g *adjacencyLists) size() int { return len(g.first) - 1 }

func (g *adjacencyLists) of(v int32) []int32 { return g.all[g.first[v]:g.first[v+1]] }

// listsOf groups the pairs that each yields by their first, keeping their order.
func listsOf(size int, each func(yield func(v, w int32))) adjacencyLists {
	g := adjacencyLists{first: make([]int32, size+2)}
	each(func(v, _ int32) { g.first[v+2]++ })
	for v := range size {
		g.first[v+2] += g.first[v+1]
	}
	g.all = make([]int32, g.first[size+1])
	each(func(v, w int32) {
		g.all[g.first[v+1]] = w
		g.first[v+1]++
	})
	g.first = g.first[:size+1]
	return g
}

func inverse(order []int32) []int32 {
	places := make([]int32, len(order))
	for i, v := range order {
		places[v] = int32(i)
	}
	return places
}
