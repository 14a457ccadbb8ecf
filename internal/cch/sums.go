package cch

import (
	"slices"

	"github.com/astar/astar/internal/container"
	"github.com/astar/astar/internal/graph"
	"github.com/astar/astar/internal/num"
)

// This file adds up a second value along the paths that EachPair finds. Those paths have
// most of their shortcut arcs in common, so each is unpacked once, when it is first needed.

// A Summer serves one call of EachPair.
type Summer struct {
	h     *Hierarchy
	value func(edge int32) (float64, error)
	err   error

	known    container.PagedTable // by unpacking: where its subpath is in shortcuts, plus one
	subpaths []subpath
	upward   UpwardSearcher
}

// A subpath is a part of a cheapest path, and has no loop.
type subpath struct {
	sum                 float64
	firstStep, lastStep float64 // their costs; 0 if there are none
	end                 int32   // by the network's id
	isKnown             bool
}

// NewSummer is for a hierarchy that is up to date.
func (h *Hierarchy) NewSummer(value func(edge int32) (float64, error)) *Summer {
	s := &Summer{h: h, value: value}
	s.known.Cover(len(h.unpackings))
	return s
}

// Along returns the sum along a path whose cost is finite. After an error it is of no more use.
func (s *Summer) Along(m Meeting) (float64, error) {
	depth := m.depth()
	up, down := s.reach(m.up, Up, depth), s.reach(m.down, Down, depth)
	switch {
	case depth == m.up.ownDepth():
		return down.sum, s.err
	case depth == m.down.ownDepth():
		return up.sum, s.err
	}
	start := s.h.NodeAt[m.up.ancestors[m.up.ownDepth()]]
	sum := s.join(start, up, down, m.Cost).sum
	return sum, s.err
}

// reach returns the subpath between the origin of a search and its ancestor at some depth.
func (s *Summer) reach(search *upwardSearch, direction int, depth int32) subpath {
	if len(search.subpaths) == 0 {
		search.subpaths = append(search.subpaths, make([]subpath, len(search.costs))...)
	}
	known := &search.subpaths[depth]
	if known.isKnown || depth == search.ownDepth() {
		return *known
	}
	nodeAt := func(depth int32) int32 { return s.h.NodeAt[search.ancestors[depth]] }
	arrival := search.via[depth]
	below := arrival.tailDepth()
	from := nodeAt(below)
	if direction == Down {
		from = nodeAt(depth)
	}
	arc := s.unpack(unpackingIndex(arrival.shortcut(), direction), from)
	switch {
	case below == search.ownDepth():
		*known = arc
	case direction == Up:
		*known = s.join(nodeAt(search.ownDepth()), s.reach(search, Up, below), arc, search.costs[depth])
	default:
		*known = s.join(from, arc, s.reach(search, Down, below), search.costs[depth])
	}
	return *known
}

// unpack returns the subpath that one direction of a shortcut arc stands for, given the node that it leaves.
func (s *Summer) unpack(index uint32, from int32) subpath {
	u := s.h.unpackings[index]
	if u.edges <= 1 || s.err != nil {
		return s.step(from, u.detail)
	}
	if at := s.known.At(int32(index)); at > 0 {
		return s.subpaths[at-1]
	}
	first := s.unpack(u.first, from)
	second := s.unpack(u.second, first.end)
	whole := s.join(from, first, second, s.h.costs[index%2][index/2])
	s.subpaths = container.Push(s.subpaths, whole)
	s.known.Set(int32(index), uint32(len(s.subpaths)))
	return whole
}

// step returns the subpath that is the first of the cheapest edges between two nodes.
func (s *Summer) step(from, to int32) subpath {
	if s.err != nil {
		return subpath{}
	}
	edge := s.h.Network.Out.Cheapest(from, to)
	var value float64
	value, s.err = s.value(edge.Tag)
	return subpath{sum: value, firstStep: edge.Cost, lastStep: edge.Cost, end: to, isKnown: true}
}

// join puts two subpaths end to end, given where they begin and what they cost together.
func (s *Summer) join(from int32, a, b subpath, cost float64) subpath {
	// They can make a loop only if it costs next to nothing, and it would take both of these steps.
	if max(a.lastStep, b.firstStep) <= cost*num.Negligible && s.err == nil {
		return s.withoutLoops(from, b.end)
	}
	return subpath{sum: a.sum + b.sum, firstStep: a.firstStep, lastStep: b.lastStep, end: b.end, isKnown: true}
}

// withoutLoops goes step by step along the route that a query gives.
func (s *Summer) withoutLoops(from, to int32) subpath {
	whole := subpath{end: to, isKnown: true}
	nodes, steps, _ := s.h.Route(&s.upward, graph.End{ID: from}, graph.End{ID: to})
	for _, next := range nodes {
		whole.sum += s.step(from, next).sum
		from = next
	}
	if len(steps) > 0 {
		whole.firstStep = steps[0]
		whole.lastStep = steps[len(steps)-1]
	}
	return whole
}

// depth returns that of the lowest ancestor through which the path is cheapest.
func (m Meeting) depth() int32 {
	down := m.down.costs[:m.common]
	for depth, up := range slices.Backward(m.up.costs[:m.common]) {
		if up+down[depth] == m.Cost {
			return int32(depth)
		}
	}
	return graph.None
}
