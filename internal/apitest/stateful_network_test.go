package apitest

import (
	"bytes"
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/astar/astar"
	"github.com/astar/astar/internal/oracle"
)

// networkWorld is a network whose landmarks and scaled metric are kept through all its changes.
type networkWorld struct {
	network     *astar.Network[int]
	nodes       int
	ranked      int // the nodes that there were when it was prepared
	preparation []byte
	from        []int // by edge
	edges       []astar.Edge[int]
	heuristics  []astar.Heuristic[int]
	palette     []float64
	hot         []int // edges that change again and again
	time        *clock
}

var alongALine = astar.MetricOver(astar.Euclidean, func(n int) (x, y int) { return n, n % 3 })

func newNetworkWorld(g oracle.Lists, palette []float64, prepare bool) *networkWorld {
	w := &networkWorld{nodes: len(g), palette: palette, heuristics: []astar.Heuristic[int]{alongALine}, time: new(clock)}
	for from, edges := range g {
		for _, e := range edges {
			w.from, w.edges = append(w.from, from), append(w.edges, e)
		}
	}
	w.network = w.rebuild()
	if prepare {
		ok(w.prepare(ctx))
	}
	return w
}

func (w *networkWorld) prepare(ctx context.Context) error {
	before := w.network.Prepared()
	err := w.network.Prepare(ctx, astar.PrepareOptions{})
	if !before && err == nil {
		w.ranked, w.preparation = w.nodes, savedPreparation(w.network)
	}
	return err
}

func (w *networkWorld) rebuild() *astar.Network[int] {
	n := new(astar.Network[int])
	addNodes := func(count int) {
		for node := range count {
			ok(n.AddNode(node))
		}
	}
	if w.network.Prepared() {
		addNodes(w.ranked)
	} else {
		addNodes(w.nodes)
	}
	for i, e := range w.edges {
		ok(n.AddEdge(w.from[i], e.To, e.Cost))
	}
	if w.network.Prepared() {
		ok(n.ReadPrepared(bytes.NewReader(w.preparation)))
	}
	addNodes(w.nodes)
	return n
}

func (w *networkWorld) clock() *clock { return w.time }

func (w *networkWorld) change(random *rand.Rand) string {
	cost, large := pick(random, append(w.palette, w.palette[0], inf)), w.nodes > 1000
	switch choice := random.IntN(16); {
	case choice < 9 && len(w.edges) > 0:
		if w.hot == nil || random.IntN(6) == 0 {
			w.hot = random.Perm(len(w.edges))[:min(pick(random, []int{1, 2, 3, 3, 400}), 1+len(w.edges)/4)]
		}
		for _, edge := range w.hot {
			if w.edges[edge].Cost != cost {
				w.time.edits++
			}
			w.edges[edge].Cost = cost
			ok(w.network.SetEdgeCost(edge, cost))
		}
		return fmt.Sprint("edges ", w.hot, " cost ", cost)
	case choice == 9 && !large:
		from, to := random.IntN(w.nodes), random.IntN(w.nodes+1)
		w.from, w.edges = append(w.from, from), append(w.edges, astar.Edge[int]{To: to, Cost: cost})
		w.nodes = max(w.nodes, to+1)
		w.time.edits++
		ok(w.network.AddEdge(from, to, cost))
		return fmt.Sprint("AddEdge ", from, to, cost)
	case choice == 10:
		ok(w.network.AddNode(w.nodes))
		w.nodes++
		w.time.edits++
		return "AddNode"
	case choice == 11 || choice == 12:
		w.time.others++
		return fmt.Sprint("Prepare: ", w.prepare(endsAfter(pick(random, []int{1, 2, math.MaxInt32}))))
	case choice == 13:
		w.heuristics = append(w.heuristics, must(w.network.Landmarks(ctx, astar.LandmarkOptions{Count: 2})))
		return "landmarks"
	case choice == 14:
		w.network, w.heuristics, w.time = w.network.Clone(), w.heuristics[:1], new(clock)
		return "a clone"
	}
	return "nothing"
}

func (w *networkWorld) look(random *rand.Rand) subject[int] {
	s := w.lookAt(w.nodes < 1000 && random.IntN(4) == 0)
	if len(w.hot) > 0 && random.IntN(4) > 0 {
		edge := pick(random, w.hot)
		s.changed = []int{w.from[edge], w.edges[edge].To}
	}
	return s
}

func (w *networkWorld) lookAt(embedded bool) subject[int] {
	g := make(oracle.Lists, w.nodes)
	for i, e := range w.edges {
		if e.Cost < inf {
			g[w.from[i]] = append(g[w.from[i]], e)
		}
	}
	s := listsSubject(g, w.network, w.heuristics...)
	s.twin = func() astar.Graph[int] { return w.rebuild() }
	if embedded {
		s = listsSubject(g, ownNetwork{w.network}, append(slices.Clip(w.heuristics), w.network)...)
		s.twin = func() astar.Graph[int] { return ownNetwork{w.rebuild()} }
	}
	network := w.network
	edges := slices.Clone(w.edges)
	s.later = func() ([]int, func() subject[int]) {
		if w.network != network {
			return nil, nil
		}
		// Naming the edits is a choice, and so is naming a node that has not changed.
		named := []int{len(edges) % w.nodes}
		for i, e := range w.edges {
			if embedded && w.time.edits%3 > 0 && (i >= len(edges) || e != edges[i]) {
				named = append(named, []int{w.from[i], e.To}[i%2])
			}
		}
		edges = slices.Clone(w.edges)
		return named, func() subject[int] { return w.lookAt(embedded) }
	}
	return s
}

// ownNetwork is searched by its own edges, and from both ends.
type ownNetwork struct{ *astar.Network[int] }

func (n ownNetwork) AppendIncoming(dst []astar.Edge[int], to int) []astar.Edge[int] {
	for i := range n.EdgeCount() {
		if from, e, _ := n.Edge(i); e.To == to {
			dst = append(dst, astar.Edge[int]{To: from, Cost: e.Cost})
		}
	}
	return dst
}
