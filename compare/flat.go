package main

import (
	"slices"

	"github.com/astar/astar"
)

// A flatSearch is the scratch memory of an A* written for one map, on flat arrays and a binary heap.
type flatSearch struct {
	g          []float64
	parent     []int32
	stamp      []int32
	generation int32
	open       []flatEntry
	reached    []flatCost

	// The results, which are the caller's to keep, as the library's are.
	keptPath  []astar.Point
	keptRange []flatCost
}

type flatEntry struct {
	f, g float64
	cell int32
}

type flatCost struct {
	cell, parent astar.Point
	cost         float64
}

func newFlatSearch(cells int) flatSearch {
	return flatSearch{g: make([]float64, cells), parent: make([]int32, cells), stamp: make([]int32, cells)}
}

func (s *flatSearch) begin() {
	s.generation++
	s.open = s.open[:0]
	s.reached = s.reached[:0]
}

// improve records a path to a cell, if it is the best so far.
func (s *flatSearch) improve(cell, parent int32, g float64) bool {
	if s.stamp[cell] == s.generation && g >= s.g[cell] {
		return false
	}
	s.stamp[cell] = s.generation
	s.g[cell] = g
	s.parent[cell] = parent
	return true
}

func (s *flatSearch) costAt(cell int32) float64 {
	if s.stamp[cell] != s.generation {
		return wall
	}
	return s.g[cell]
}

// keepPath lists the path to a cell, and returns its cost.
func (s *flatSearch) keepPath(goal int32, point func(int32) astar.Point) float64 {
	s.keptPath = make([]astar.Point, 0, 16)
	for cell := goal; cell >= 0; cell = s.parent[cell] {
		s.keptPath = append(s.keptPath, point(cell))
	}
	slices.Reverse(s.keptPath)
	return s.g[goal]
}

func (e flatEntry) before(other flatEntry) bool {
	return e.f < other.f || e.f == other.f && e.g > other.g
}

func (s *flatSearch) push(e flatEntry) {
	s.open = append(s.open, e)
	i := len(s.open) - 1
	for ; i > 0 && e.before(s.open[(i-1)/2]); i = (i - 1) / 2 {
		s.open[i] = s.open[(i-1)/2]
	}
	s.open[i] = e
}

func (s *flatSearch) pop() flatEntry {
	top, last := s.open[0], s.open[len(s.open)-1]
	s.open = s.open[:len(s.open)-1]
	for i := 0; i < len(s.open); {
		child := 2*i + 1
		if child+1 < len(s.open) && s.open[child+1].before(s.open[child]) {
			child++
		}
		if child >= len(s.open) || !s.open[child].before(last) {
			s.open[i] = last
			break
		}
		s.open[i] = s.open[child]
		i = child
	}
	return top
}
