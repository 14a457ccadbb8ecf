package pebble

import (
	"slices"

	"github.com/astar/astar/internal/graph"
)

// This file moves pebbles about without telling one from another.

// A layout says which nodes have pebbles, and how they came there.
type layout struct {
	occupied []bool
	slides   []Slide
}

// A pair is the nodes of two pebbles that are being swapped. A layout leaves those out, and no other may pass them.
// One pebble by itself is a pair with the same node twice.
type pair [2]int32

var noPair = pair{graph.None, graph.None}

func pairOf(x, y int32) pair { return pair{min(x, y), max(x, y)} }

func (p pair) has(node int32) bool { return node == p[0] || node == p[1] }
func (p pair) nodes() []int32      { return slices.Compact(p[:]) }

// after returns where a pair is once some slides have been made at the same time.
func (p pair) after(slides []Slide) pair {
	for k, node := range p {
		if i := slices.IndexFunc(slides, func(s Slide) bool { return s.From == node }); i >= 0 {
			p[k] = slides[i].To
		}
	}
	return pairOf(p[0], p[1])
}

func (l *layout) mark(p pair, occupied bool) {
	l.occupied[p[0]] = occupied
	l.occupied[p[1]] = occupied
}

// level moves pebbles from the parts of the board that have a surplus to those in which it is negative.
func (b *board) level(l *layout, partOf []int32, surplus []int, fixed pair) bool {
	for slices.Max(surplus) > 0 {
		way := b.wayToSurplus(l, partOf, surplus, fixed)
		if way == nil || !b.spend(len(b.neighbours)) {
			return false
		}
		surplus[partOf[way[0]]]--
		surplus[partOf[way[len(way)-1]]]++
		l.shift(way)
	}
	return true
}

// wayToSurplus returns a shortest path from a pebble that can be spared to an empty node that needs one, or nil.
func (b *board) wayToSurplus(l *layout, partOf []int32, surplus []int, fixed pair) (way []int32) {
	b.near.Reset()
	for node := range int32(len(b.neighbours)) {
		if !l.occupied[node] && surplus[partOf[node]] < 0 && !fixed.has(node) {
			b.reach(node, graph.None)
		}
	}
	for node := range b.near.All() {
		if l.occupied[node] && surplus[partOf[node]] > 0 {
			return b.wayBack(node)
		}
		b.reachNeighbours(node, fixed)
	}
	return nil
}

func (b *board) reach(node, parent int32) {
	if b.near.Add(node) {
		b.parent[node] = parent
	}
}

func (b *board) reachNeighbours(node int32, fixed pair) {
	for _, next := range b.neighbours[node] {
		if !fixed.has(next) {
			b.reach(next, node)
		}
	}
}

func (b *board) wayBack(node int32) (way []int32) {
	for ; node != graph.None; node = b.parent[node] {
		way = append(way, node)
	}
	return way
}

// shift empties the first node of a way and fills the last. Each pebble on it moves up to where the next one was.
func (l *layout) shift(way []int32) {
	vacant := len(way) - 1
	for i, node := range slices.Backward(way[:vacant]) {
		if !l.occupied[node] {
			continue
		}
		for k := i; k < vacant; k++ {
			l.slides = append(l.slides, Slide{From: way[k], To: way[k+1]})
		}
		l.occupied[node] = false
		l.occupied[way[vacant]] = true
		vacant = i
	}
}

// A partition is the connected parts that a pair divides the board into, in order of their least nodes.
type partition struct {
	partOf []int32 // by node
	parts  int     // counting the pair itself, which is part 0

	estimate int // of the moves that the pair has left to make
}

func (b *board) partition(p pair) *partition {
	cut := &partition{partOf: make([]int32, len(b.neighbours)), parts: 1}
	b.near.Reset()
	for first := range int32(len(b.neighbours)) {
		if p.has(first) || b.near.Has(first) {
			continue
		}
		b.reach(first, graph.None)
		for node := range b.near.All() {
			cut.partOf[node] = int32(cut.parts)
			b.reachNeighbours(node, p)
		}
		cut.parts++
	}
	return cut
}

// stepsFrom gives the nodes that are out of reach more steps than any other.
func (b *board) stepsFrom(first int32) []int32 {
	if b.steps[first] != nil {
		return b.steps[first]
	}
	steps := slices.Repeat([]int32{int32(len(b.neighbours))}, len(b.neighbours))
	steps[first] = 0
	b.near.Reset()
	b.reach(first, graph.None)
	for node := range b.near.All() {
		if node != first {
			steps[node] = steps[b.parent[node]] + 1
		}
		b.reachNeighbours(node, noPair)
	}
	b.steps[first] = steps
	return steps
}

// count returns the pebbles in each part.
func (cut *partition) count(occupied []bool) []int {
	pebbles := make([]int, cut.parts)
	for node, part := range cut.partOf {
		if occupied[node] {
			pebbles[part]++
		}
	}
	return pebbles
}
