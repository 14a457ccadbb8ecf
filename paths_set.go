package astar

import (
	"fmt"
	"iter"
	"math/big"
	"slices"
)

// PathSet is all the cheapest paths of a query. Its size is that of the nodes
// and edges on them, however many paths there are. Later edits do not touch it,
// and any number of goroutines may read it.
//
// Paths differ by their nodes, and never visit one twice. A nil PathSet is empty.
type PathSet[N comparable] struct {
	nodes []N
	// Node i is nodes[i]. After them come one that leads to every start, and one
	// that every goal leads to.
	next  adjacencyLists
	costs []float64 // of the steps in next
	cost  float64

	// A knot is a largest set of nodes that all lead to one another, which they
	// can only do for nothing. Steps between knots go to lower numbers.
	knotOf []int32
	knots  adjacencyLists
}

func (p *PathSet[N]) source() int32 { return int32(len(p.nodes)) }
func (p *PathSet[N]) sink() int32   { return int32(len(p.nodes) + 1) }

// Cost returns the cost of the first path; the others differ only by rounding.
func (p *PathSet[N]) Cost() float64 {
	if p.empty() {
		return 0
	}
	return p.cost
}

func (p *PathSet[N]) empty() bool { return p == nil || p.nodes == nil }

// Nodes returns each node that lies on any of the paths, once. Where one-way
// cycles cost nothing, the ways through them must be searched, and if they are
// too many the error is [ErrLimit].
func (p *PathSet[N]) Nodes() ([]N, error) {
	if p.empty() {
		return nil, nil
	}
	if p.knots.size() >= len(p.nodes)+2 {
		return slices.Clone(p.nodes), nil
	}
	w, entered := p.newWalker(), make([]bool, p.next.size())
	for v := range int32(p.next.size()) {
		for _, to := range p.next.of(v) {
			entered[to] = entered[to] || p.knotOf[to] != p.knotOf[v]
		}
	}
	onPath := make([]bool, p.next.size())
	for knot := range int32(p.knots.size()) {
		if members := p.knots.of(knot); !w.markPassable(members, entered, onPath) {
			return nil, p.tooKnotted(members[0])
		}
	}
	var nodes []N
	for v, node := range p.nodes {
		if onPath[v] {
			nodes = append(nodes, node)
		}
	}
	return nodes, nil
}

func (p *PathSet[N]) tooKnotted(v int32) error {
	return fmt.Errorf("%w: there are too many ways through the cycles that cost nothing at %v", ErrLimit, p.nodes[v])
}

// All yields the paths one at a time, each in time that follows its length
// unless there are cycles that cost nothing.
func (p *PathSet[N]) All() iter.Seq[Path[N]] {
	return func(yield func(Path[N]) bool) {
		if p.empty() {
			return
		}
		w := p.newWalker()
		w.walk(p.source(), func(v int32) bool { return v == p.sink() }, func(steps []int32) bool {
			path := Path[N]{Nodes: make([]N, len(steps)-1)}
			for i, step := range steps {
				if path.Cost += p.costs[step]; i < len(path.Nodes) {
					path.Nodes[i] = p.nodes[p.next.all[step]]
				}
			}
			return yield(path)
		})
	}
}

// Count returns the exact number of paths. Where cycles cost nothing, the ways
// through them must be listed, and if they are too many the error is [ErrLimit].
func (p *PathSet[N]) Count() (*big.Int, error) {
	if p.empty() {
		return new(big.Int), nil
	}
	// Going from the source, each node's count is let go once it is passed on.
	counts, w := make([]*big.Int, p.next.size()), p.newWalker()
	counts[p.source()] = big.NewInt(1)
	var spare []*big.Int
	add := func(to int32, n *big.Int) {
		if last := len(spare) - 1; counts[to] == nil && last >= 0 {
			counts[to], spare = spare[last].SetInt64(0), spare[:last]
		} else if counts[to] == nil {
			counts[to] = new(big.Int)
		}
		counts[to].Add(counts[to], n)
	}
	for knot := int32(p.knots.size()) - 1; knot >= 0; knot-- {
		for _, v := range p.knots.of(knot) {
			n := counts[v]
			if n == nil || v == p.sink() {
				continue
			}
			if len(p.knots.of(knot)) == 1 {
				for _, to := range p.next.of(v) {
					add(to, n)
				}
			} else if !w.walk(v, func(u int32) bool { return p.knotOf[u] != knot }, func(steps []int32) bool {
				add(p.next.all[steps[len(steps)-1]], n)
				return w.work < mostKnotWork
			}) {
				return nil, p.tooKnotted(v)
			}
			counts[v], spare = nil, append(spare, n)
		}
	}
	return counts[p.sink()], nil
}
