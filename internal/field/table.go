package field

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/astar/astar/internal/editlog"
	"github.com/astar/astar/internal/graph"
	"github.com/astar/astar/internal/num"
	"github.com/astar/astar/internal/search"
	"github.com/astar/astar/internal/threshold"
)

// A Table is the contents of a field, with its nodes by index.
type Table struct {
	Costs  []float64 // +Inf for a node that is not covered
	Next   []int32   // the neighbour one step nearer an origin, or none
	Extent search.Extent

	covered int
	// Updates work these out as they need them.
	lengths  []uint32 // one more than that of each path on a grid, or 0
	children childLists
	rim      int32 // a node that may have an edge out of the bound
}

// A fieldIndex translates between the indexes of a table and the numbers of a search.
type fieldIndex interface {
	// IndexOf returns that of a node, covered or not, or none.
	IndexOf(id int32) int32
	IDOf(index int32) (int32, error)
	// Place is IndexOf, but gives a node that has none the next.
	Place(id int32) int32

	// NumberFlat offers a new table indexes below size that need no hashing. Size is 0 if there are none.
	NumberFlat(ctx context.Context, ids []int32) (size int, number func(id int32) int32)
	// NumberInOrder indexes a new table by a list instead.
	NumberInOrder(ids []int32)

	// AroundEdit is for a graph of the user's that embeds a stored one. It returns the nodes
	// whose edges may depend on an edit of that, and whether one of its ends is named.
	AroundEdit(e editlog.Edit, isNamed func(id int32) bool) (ids []int32, covered bool)
}

// Build floods a search that has begun with no goal, as far as some nodes if there are any.
func Build(ctx context.Context, s *search.Search, until []graph.End, index fieldIndex) (*Table, error) {
	flood, err := s.OpenFlood(ctx, until, false)
	if err != nil {
		return nil, err
	}
	extent, err := flood.Run(ctx)
	if err != nil {
		return nil, err
	}
	return fill(ctx, s, index, extent, math.MaxFloat64)
}

// fill copies the nodes of the tree's trail, which are all those closed within a radius, unless ctx ends first.
func fill(ctx context.Context, s *search.Search, index fieldIndex, extent search.Extent, radius float64) (*Table, error) {
	tree := &s.Tree
	order := tree.Trail
	var number func(id int32) int32
	size := 0
	if len(order) > 0 {
		size, number = index.NumberFlat(ctx, order)
	}
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if size == 0 || size/threshold.FieldWaste > len(order) {
		ctx = context.Background() // as the tree is of no use once it holds the numbers
		numbers := tree.SpareNumbers()
		for i, id := range order {
			numbers[id] = uint32(i)
		}
		index.NumberInOrder(order)
		size = len(order)
		number = func(id int32) int32 { return int32(numbers[id]) }
	}
	t := &Table{Costs: slices.Repeat([]float64{num.Inf}, size), Next: make([]int32, size), covered: len(order), Extent: extent}
	enter := func(id int32) {
		r := tree.Records[id]
		i := number(id)
		t.Costs[i] = r.G
		t.Next[i] = graph.None
		if r.Parent != graph.None {
			t.Next[i] = number(r.Parent)
		}
	}
	if len(order) <= s.Space.Size()/threshold.FieldWaste {
		for _, id := range order {
			enter(id)
		}
		return t, ctx.Err()
	}
	// Going through the records in turn saves a cache miss on each.
	for id := range int32(s.Space.Size()) {
		if id%threshold.Chunk == 0 && ctx.Err() != nil {
			break
		}
		if tree.IsClosed(id) && tree.Records[id].G <= radius {
			enter(id)
		}
	}
	return t, ctx.Err()
}

// IfCovered passes on an index if its node is covered. Otherwise it returns none.
func (t *Table) IfCovered(i int32) int32 {
	if i != graph.None && t.Costs[i] < num.Inf {
		return i
	}
	return graph.None
}

// cover makes room for an index, if that is the next.
func (t *Table) cover(i int32) int32 {
	if int(i) == len(t.Costs) {
		t.Costs = append(t.Costs, num.Inf)
		t.Next = append(t.Next, graph.None)
		if t.lengths != nil {
			t.lengths = append(t.lengths, 0)
		}
	}
	return i
}

// PathFrom lists the indexes from one to its origin, or the other way.
func (t *Table) PathFrom(i int32, originFirst bool) (indexes []int32) {
	for ; i != graph.None; i = t.Next[i] {
		indexes = append(indexes, i)
	}
	if originFirst {
		slices.Reverse(indexes)
	}
	return indexes
}

// CheapestFirst lists the covered indexes.
func (t *Table) CheapestFirst() []int32 {
	order := make([]int32, 0, t.covered)
	for i, cost := range t.Costs {
		if cost < num.Inf {
			order = append(order, int32(i))
		}
	}
	slices.SortFunc(order, func(a, b int32) int { return cmp.Or(cmp.Compare(t.Costs[a], t.Costs[b]), int(a-b)) })
	return order
}
