package astar

import (
	"context"

	"github.com/astar/astar/internal/editlog"
	"github.com/astar/astar/internal/field"
	"github.com/astar/astar/internal/graph"
	"github.com/astar/astar/internal/grid"
	"github.com/astar/astar/internal/nodetable"
)

// fieldNodes gives each node of a field its index in the table.
type fieldNodes[N comparable] struct {
	numbering numbering[N]
	numbered  int32               // the indexes that it gives
	added     *nodetable.Table[N] // by updates, and indexed after those; or nil
	arrivals  func(goal N) []N    // the others that count as being at a goal; nil if none ever do

	// While a table is built or updated:
	session      *session[N]
	pending      numbering[N] // for a new table
	pendingCount int
}

type numbering[N comparable] interface {
	Find(n N) int32 // or none
	Node(i int32) N
}

// A flatSource is one whose nodes a field can number without hashing them anew.
type flatSource[N comparable] interface {
	// Flatten numbers some nodes below size, and gives the number of each id.
	Flatten(ctx context.Context, ids []int32) (n numbering[N], size int, number func(id int32) int32)
}

func (g *gridNodes) Flatten(ctx context.Context, ids []int32) (numbering[Point], int, func(int32) int32) {
	return g.space.Flatten(ctx, ids)
}

// Flatten lends the network's own table, which may yet grow.
func (n *networkNodes[N]) Flatten(context.Context, []int32) (numbering[N], int, func(int32) int32) {
	return (*networkNumbering[N])(n.network), n.network.size(), sameNumber
}

func sameNumber(id int32) int32 { return id }

type networkNumbering[N comparable] Network[N]

func (n *networkNumbering[N]) Find(node N) int32 { return n.table.Find(node) }
func (n *networkNumbering[N]) Node(i int32) N    { return n.table.Nodes[i] }

func (n *networkNumbering[N]) snapshot() numbering[N] {
	n.sharesTable.Store(true)
	table := n.table
	return &table
}

// detach keeps the nodes that a graph gains out of the numbering.
func (f *fieldNodes[N]) detach() {
	if live, ok := f.numbering.(interface{ snapshot() numbering[N] }); ok {
		f.numbering = live.snapshot()
	}
}

// Find returns the index of n, covered or not, or none.
func (f *fieldNodes[N]) Find(n N) int32 {
	if i := f.numbering.Find(n); i != graph.None || f.added == nil {
		return i
	}
	if i := f.added.Find(n); i != graph.None {
		return f.numbered + i
	}
	return graph.None
}

// cheapestAt returns the index of the cheapest covered node that counts as being at n,
// given that of n itself. Either may be none.
func (f *fieldNodes[N]) cheapestAt(n N, table *field.Table, own int32) int32 {
	if f.arrivals == nil {
		return own
	}
	best := own
	for _, arrival := range f.arrivals(n) {
		i := table.IfCovered(f.Find(arrival))
		if i != graph.None && (best == graph.None || table.Costs[i] < table.Costs[best]) {
			best = i
		}
	}
	return best
}

func (f *fieldNodes[N]) Node(i int32) N {
	if i >= f.numbered {
		return f.added.Nodes[i-f.numbered]
	}
	return f.numbering.Node(i)
}

// adoptPending turns to the numbering of a new table.
func (f *fieldNodes[N]) adoptPending() {
	c := f.session
	*f = fieldNodes[N]{session: c, numbering: f.pending, numbered: int32(f.pendingCount)}
	if vague, ok := c.nodes.(interface{ arrivalFinder() func(N) []N }); ok && !c.core.Backward {
		f.arrivals = vague.arrivalFinder()
	}
}

// The rest translates between the indexes and the numbers of the session.

func (f *fieldNodes[N]) IndexOf(id int32) int32 { return f.Find(f.session.nodes.Node(id)) }

func (f *fieldNodes[N]) IDOf(index int32) (int32, error) {
	return f.session.nodes.locate(f.Node(index), "node")
}

func (f *fieldNodes[N]) Place(id int32) int32 {
	n := f.session.nodes.Node(id)
	if i := f.Find(n); i != graph.None {
		return i
	}
	if f.added == nil {
		f.added = new(nodetable.Table[N])
	}
	return f.numbered + f.added.Intern(n)
}

func (f *fieldNodes[N]) NumberFlat(ctx context.Context, ids []int32) (size int, number func(id int32) int32) {
	if flat, ok := f.session.nodes.(flatSource[N]); ok {
		f.pending, size, number = flat.Flatten(ctx, ids)
	}
	f.pendingCount = size
	return size, number
}

func (f *fieldNodes[N]) NumberInOrder(ids []int32) {
	f.pending = nodetable.Of(f.session.nodes.nodes(ids))
	f.pendingCount = len(ids)
}

func (f *fieldNodes[N]) AroundEdit(e editlog.Edit, isNamed func(id int32) bool) (ids []int32, covered bool) {
	own := &f.session.own
	inner, _ := unwrap(own.graph)
	host, ok := inner.(editHost[N])
	if !ok {
		return nil, false
	}
	for _, end := range host.endsOfEdit(e) {
		covered = covered || isNamed(own.Find(end))
		for _, n := range host.neighbourhood(end) {
			// The user's graph may not have the others.
			if f.Find(n) == graph.None && own.Find(n) == graph.None {
				continue
			}
			if id, err := own.locate(n, "node"); err == nil {
				ids = append(ids, id)
			}
		}
	}
	return ids, covered
}

// An editHost is a Grid or Network that a graph of the user's embeds.
type editHost[N comparable] interface {
	// endsOfEdit returns the ends of the edge edited, or a cell twice.
	endsOfEdit(e editlog.Edit) [2]N
	// neighbourhood returns the nodes whose edges may depend on an edit at one.
	neighbourhood(n N) []N
}

func (n *Network[N]) endsOfEdit(e editlog.Edit) [2]N {
	base := n.base()
	return [2]N{base.table.Nodes[e.Node], base.table.Nodes[base.roads.Edges[e.Detail].To]}
}

func (n *Network[N]) neighbourhood(node N) []N { return []N{node} }

func (g *Grid) endsOfEdit(e editlog.Edit) [2]Point {
	return [2]Point{g.cells.Terrain().Point(e.Node), g.cells.Terrain().Point(e.Detail)}
}

func (g *Grid) neighbourhood(p Point) (cells []Point) {
	grid.EachCell(grid.CellRect(p).Inset(-1), func(cell Point) { cells = append(cells, cell) })
	return cells
}
