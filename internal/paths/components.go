package paths

import (
	"math"

	"github.com/astar/astar/internal/graph"
)

// componentsBetween returns the strongly connected components that lead to the sink,
// in reverse topological order. It is Tarjan's algorithm without recursion, and each
// call also finds out whether it leads to the sink.
func componentsBetween(g *graph.AdjacencyLists, source, sink int32) graph.AdjacencyLists {
	n := g.Size()
	t := tarjan{graph: g, sink: sink, index: make([]int32, n)}
	t.components = graph.AdjacencyLists{First: make([]int32, 1, n+1), All: make([]int32, 0, n)}
	// Most steps lead to a higher number. Starting from the top keeps each search
	// shallow, and goes through memory in order.
	for v := source - 1; v >= 0; v-- {
		if t.index[v] == unvisited {
			t.visit(v)
		}
	}
	t.visit(source)
	return t.components
}

// A node's index is its position on the stack, from 1. Once it is off the stack,
// its index is too large to lower a low-link, so no "on stack" flag is needed.
const (
	unvisited   int32 = 0
	leadsToSink int32 = math.MaxInt32
	leadsAstray int32 = math.MaxInt32 - 1
)

type tarjan struct {
	graph      *graph.AdjacencyLists
	sink       int32
	index      []int32
	stack      []int32
	callers    []tarjanCall
	components graph.AdjacencyLists
}

type tarjanCall struct {
	node, step, lowLink int32
	reachesSink         bool
}

func (t *tarjan) enter(v int32) tarjanCall {
	t.stack = append(t.stack, v)
	t.index[v] = int32(len(t.stack))
	return tarjanCall{v, t.graph.First[v], t.index[v], v == t.sink}
}

func (t *tarjan) visit(root int32) {
	g := t.graph
	current := t.enter(root)
	for {
		for current.step < g.First[current.node+1] {
			to := g.All[current.step]
			current.step++
			if t.index[to] == unvisited {
				t.callers = append(t.callers, current)
				current = t.enter(to)
				continue
			}
			current.lowLink = min(current.lowLink, t.index[to])
			current.reachesSink = current.reachesSink || t.index[to] == leadsToSink
		}

		// If it leads to nothing lower on the stack, it and all above it are a component.
		if current.lowLink == t.index[current.node] {
			members := t.stack[current.lowLink-1:]
			t.stack = t.stack[:current.lowLink-1]
			if current.reachesSink {
				for _, v := range members {
					t.index[v] = leadsToSink
					t.components.All = append(t.components.All, v)
				}
				t.components.First = append(t.components.First, int32(len(t.components.All)))
			} else {
				for _, v := range members {
					t.index[v] = leadsAstray
				}
			}
		}

		if len(t.callers) == 0 {
			return
		}
		callee := current
		current = t.callers[len(t.callers)-1]
		t.callers = t.callers[:len(t.callers)-1]
		current.lowLink = min(current.lowLink, callee.lowLink)
		current.reachesSink = current.reachesSink || callee.reachesSink
	}
}
