package astar

import (
	"errors"
	"fmt"

	"github.com/astar/astar/internal/editlog"
	"github.com/astar/astar/internal/graph"
	"github.com/astar/astar/internal/gridsearch"
	"github.com/astar/astar/internal/network"
	"github.com/astar/astar/internal/num"
	"github.com/astar/astar/internal/search"
)

// This file tells the kinds of graph apart, and numbers the nodes of those that are stored.

// A nodeSource translates between the nodes of one graph and the numbers of its space.
type nodeSource[N comparable] interface {
	// locate numbers a node; role says what the node is, for the error.
	locate(n N, role string) (int32, error)
	Node(id int32) N
	// nodes lists some in a new slice.
	nodes(ids []int32) []N
	// lasting returns the nodes by number, if those are hashed and outlive a search.
	lasting() []N
	// release lets go of the graph.
	release()
}

// A cellSource is one whose nodes lie on a grid.
type cellSource[N comparable] interface {
	// aimClosest tells the space where the goals are, even those off the grid. It returns
	// them as the user's heuristic is to see them.
	aimClosest(goals []N, costs []float64) []N
	isOffTheGrid(n N) bool
}

// A storedGraph is one of this package's, which has a space of its own.
type storedGraph[N comparable] interface {
	// is tells the graph itself from a user's type that embeds it, which must
	// be searched by its own edges.
	is(g Graph[N]) bool
	edits() *editlog.Log
	size() int
	reversible() bool
	bind(c *session[N]) (nodeSource[N], search.Space, error)
}

// inspect returns g as a stored graph if it is one, and any log that it has.
func inspect[N comparable](g Graph[N]) (storedGraph[N], *editlog.Log, error) {
	switch g := g.(type) {
	case nil:
		return nil, nil, errNilGraph
	case GraphFunc[N]:
		if g == nil {
			return nil, nil, errNilGraph
		}
		return nil, nil, nil
	case TimedFunc[N]:
		if g == nil {
			return nil, nil, errNilGraph
		}
		return nil, nil, nil
	case *dense[N]:
		_, log, err := inspect(g.Graph)
		if inner, isUndirected := unwrap(g.Graph); isUndirected && err == nil {
			if stored, _, _ := inspect(inner); stored != nil { // which knows its own reverse
				return stored, log, nil
			}
		}
		return g, log, err
	case undirected[N]: // a stored graph knows its own reverse
		if _, timed := withoutDense(g.Graph).(TimedFunc[N]); timed {
			return nil, nil, errors.New("astar: a TimedFunc cannot be Undirected, as the time of arrival is not known")
		}
		return inspect(g.Graph)
	case interface{ isTimed() }:
		return nil, nil, fmt.Errorf("astar: a %T would be searched as if no time passed; pass the TimedFunc itself", g)
	}
	stored, ok := g.(storedGraph[N])
	if !ok {
		return nil, nil, nil
	}
	log := stored.edits()
	switch {
	case !stored.is(g):
		return nil, log, nil
	case log == nil:
		return nil, nil, errNilGraph
	}
	return stored, log, nil
}

func (d *dense[N]) is(g Graph[N]) bool  { return g == Graph[N](d) }
func (d *dense[N]) edits() *editlog.Log { return logOf(d.Graph) }

func (d *dense[N]) size() int {
	if d.count < 0 || d.count > graph.MaxCells {
		return 0 // refused by bind
	}
	return d.count
}

func (d *dense[N]) reversible() bool {
	_, ok := withoutDense(d).(Reversible[N])
	return ok
}

func (d *dense[N]) bind(c *session[N]) (nodeSource[N], search.Space, error) { return c.own.bind(c, d) }

func (g *Grid) is(other Graph[Point]) bool { return other == Graph[Point](g) }
func (g *Grid) edits() *editlog.Log        { return g.inner().EditLog() }
func (g *Grid) size() int                  { return g.cells.Size() }
func (g *Grid) reversible() bool           { return true }

func (g *Grid) bind(c *session[Point]) (nodeSource[Point], search.Space, error) {
	if c.cells == nil {
		c.cells = &gridNodes{space: gridsearch.NewSpace()}
	}
	space := c.cells.(*gridNodes).space
	return c.cells, space, space.Bind(&c.core.Request, &g.cells)
}

// gridNodes is the source for a Grid.
type gridNodes struct {
	space            *gridsearch.Space
	targets, clamped []Point
}

func (g *gridNodes) locate(p Point, role string) (int32, error) { return g.space.Locate(p, role) }

func (g *gridNodes) Node(id int32) Point       { return g.space.Terrain().Point(id) }
func (g *gridNodes) nodes(ids []int32) []Point { return g.space.Terrain().Points(ids) }
func (g *gridNodes) lasting() []Point          { return nil }
func (g *gridNodes) release()                  { g.space.Release() }
func (g *gridNodes) isOffTheGrid(p Point) bool { return !p.In(g.space.Terrain().Bounds()) }

// aimClosest keeps goals that are off the grid from the user's heuristic.
func (g *gridNodes) aimClosest(goals []Point, costs []float64) []Point {
	g.targets = g.targets[:0]
	g.clamped = g.clamped[:0]
	for i, p := range goals {
		g.clamped = append(g.clamped, g.space.Terrain().Clamp(p))
		if graph.CostAt(costs, i) < num.Inf {
			g.targets = append(g.targets, p)
		}
	}
	g.space.SetTargets(g.targets)
	return g.clamped
}

func (n *Network[N]) is(g Graph[N]) bool { return g == Graph[N](n) }
func (n *Network[N]) size() int          { return n.base().roads.Size() }
func (n *Network[N]) reversible() bool   { return true }

func (n *Network[N]) edits() *editlog.Log {
	if n == nil {
		return nil
	}
	return &n.base().roads.Log
}

func (n *Network[N]) bind(c *session[N]) (nodeSource[N], search.Space, error) {
	if c.network == nil {
		c.network = &networkNodes[N]{space: network.NewSpace()}
	}
	source := c.network.(*networkNodes[N])
	source.network = n.base()
	source.space.Bind(&c.core.Request, &source.network.roads, n.rules())
	return source, source.space, nil
}

// networkNodes is the source for a Network.
type networkNodes[N comparable] struct {
	space   *network.Space
	network *Network[N] // never a view
}

func (n *networkNodes[N]) locate(node N, role string) (int32, error) {
	id := n.network.table.Find(node)
	if id == graph.None {
		return graph.None, unknownNode(fmt.Sprint(node), role)
	}
	return id, nil
}

func (n *networkNodes[N]) Node(id int32) N { return n.network.table.Nodes[id] }
func (n *networkNodes[N]) lasting() []N    { return n.network.table.Nodes }

func (n *networkNodes[N]) nodes(ids []int32) []N {
	names := n.network.table.Nodes
	nodes := make([]N, len(ids))
	for i, id := range ids {
		nodes[i] = names[id]
	}
	return nodes
}

func (n *networkNodes[N]) release() {
	n.space.Release()
	n.network = nil
}
