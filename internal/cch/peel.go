package cch

import (
	"context"
	"slices"

	"github.com/astar/astar/internal/graph"
	"github.com/astar/astar/internal/threshold"
)

// This file takes dead ends and bends off a network, so that only its core need be dissected.

// A peeler removes the nodes that have at most two neighbours left, and joins
// those two to each other.
type peeler struct {
	original *graph.AdjacencyLists
	order    []int32 // the nodes removed so far

	lists  graph.AdjacencyLists // a join overwrites the removed node in its neighbours' lists
	twin   []int32              // by entry of lists: the entry for the opposite direction
	joined map[[2]int32]bool    // the lower node first

	// By node.
	removed []bool
	degree  []int32 // neighbours left
	height  []int32 // of the removed nodes below it in the elimination tree
}

func newPeeler(g *graph.AdjacencyLists) *peeler {
	n := g.Size()
	p := &peeler{
		original: g,
		lists:    graph.AdjacencyLists{First: g.First, All: slices.Clone(g.All)},
		twin:     make([]int32, len(g.All)),
		joined:   map[[2]int32]bool{},
		removed:  make([]bool, n),
		degree:   make([]int32, n),
		height:   make([]int32, n),
	}
	for v := range int32(n) {
		p.degree[v] = int32(len(g.Of(v)))
	}
	// The lists are sorted, so the entries that name w come in the order of w's own.
	next := slices.Clone(g.First)
	for entry, w := range g.All {
		p.twin[entry] = next[w]
		next[w]++
	}
	return p
}

// peelAll removes every node that it can.
func (p *peeler) peelAll(ctx context.Context) error {
	var stack []int32
	for first := range int32(p.lists.Size()) {
		if first%1024 == 0 && ctx.Err() != nil {
			return ctx.Err()
		}
		stack = append(stack, first)
		for len(stack) > 0 {
			v := stack[len(stack)-1]
			stack = stack[:len(stack)-1]
			if !p.removed[v] && p.degree[v] <= 2 && p.height[v] < threshold.TallestPeel {
				stack = p.remove(v, stack)
			}
		}
	}
	return nil
}

// remove takes v out, and pushes its neighbours on the stack of nodes to try next.
func (p *peeler) remove(v int32, stack []int32) []int32 {
	p.removed[v] = true
	p.order = append(p.order, v)
	entries := make([]int32, 0, 2)
	for entry := p.lists.First[v]; entry < p.lists.First[v+1]; entry++ {
		if w := p.lists.All[entry]; !p.removed[w] {
			p.degree[w]--
			p.height[w] = max(p.height[w], p.height[v]+1)
			entries = append(entries, entry)
			stack = append(stack, w)
		}
	}
	if len(entries) == 2 {
		p.join(entries[0], entries[1])
	}
	return stack
}

// join makes neighbours of the nodes at two entries of a removed node's list,
// unless they are already.
func (p *peeler) join(entryA, entryB int32) {
	a, b := p.lists.All[entryA], p.lists.All[entryB]
	pair := [2]int32{min(a, b), max(a, b)}
	_, adjacent := slices.BinarySearch(p.original.Of(a), b)
	if adjacent || p.joined[pair] {
		return
	}
	p.joined[pair] = true
	inA, inB := p.twin[entryA], p.twin[entryB]
	p.lists.All[inA], p.lists.All[inB] = b, a
	p.twin[inA], p.twin[inB] = inB, inA
	p.degree[a]++
	p.degree[b]++
}

// core returns the graph that is left, and the network's id for each of its nodes.
func (p *peeler) core() (core graph.AdjacencyLists, ids []int32) {
	for v, removed := range p.removed {
		if !removed {
			ids = append(ids, int32(v))
		}
	}
	scratch := p.degree // no longer needed
	return subgraph(&p.lists, ids, p.removed, scratch), ids
}

// subgraph returns the graph on some nodes, renumbered in their order. All their
// other neighbours must be removed. It uses numbers, one for each node, as scratch.
func subgraph(g *graph.AdjacencyLists, members []int32, removed []bool, numbers []int32) graph.AdjacencyLists {
	entries := 0
	for i, v := range members {
		numbers[v] = int32(i)
		entries += len(g.Of(v))
	}
	part := graph.AdjacencyLists{First: make([]int32, 1, len(members)+1), All: make([]int32, 0, entries)}
	for _, v := range members {
		for _, w := range g.Of(v) {
			if !removed[w] {
				part.All = append(part.All, numbers[w])
			}
		}
		part.First = append(part.First, int32(len(part.All)))
	}
	return part
}
