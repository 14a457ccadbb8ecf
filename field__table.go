package astar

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

// A fieldTable is the contents of a field, with its nodes by index.
type fieldTable struct {
	costs  []float64 // +Inf for a node that is not covered
	next   []int32   // the neighbour one step nearer an origin, or none
	extent search.Extent

	covered int
	// Updates work these out as they need them.
	lengths  []uint32 // one more than that of each path on a grid, or 0
	children childLists
	rim      int32 // a node that may have an edge out of the bound
}

// A fieldIndex translates between the indexes of a table and the numbers of a search.
type fieldIndex interface {
	// indexOf returns that of a node, covered or not, or none.
	indexOf(id int32) int32
	idOf(index int32) (int32, error)
	// place is indexOf, but gives a node that has none the next.
	place(id int32) int32

	// numberFlat offers a new table indexes below size that need no hashing. Size is 0 if there are none.
	numberFlat(ctx context.Context, ids []int32) (size int, number func(id int32) int32)
	// numberInOrder indexes a new table by a list instead.
	numberInOrder(ids []int32)

	// aroundEdit is for a graph of the user's that embeds a stored one. It returns the nodes
	// whose edges may depend on an edit of that, and whether one of its ends is named.
	aroundEdit(e editlog.Edit, isNamed func(id int32) bool) (ids []int32, covered bool)
}

// buildFieldTable floods a search that has begun with no goal, as far as some nodes if there are any.
func buildFieldTable(ctx context.Context, s *search.Search, until []graph.End, index fieldIndex) (*fieldTable, error) {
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
func fill(ctx context.Context, s *search.Search, index fieldIndex, extent search.Extent, radius float64) (*fieldTable, error) {
	tree := &s.Tree
	order := tree.Trail
	var number func(id int32) int32
	size := 0
	if len(order) > 0 {
		size, number = index.numberFlat(ctx, order)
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
		index.numberInOrder(order)
		size = len(order)
		number = func(id int32) int32 { return int32(numbers[id]) }
	}
	t := &fieldTable{costs: slices.Repeat([]float64{num.Inf}, size), next: make([]int32, size), covered: len(order), extent: extent}
	enter := func(id int32) {
		r := tree.Records[id]
		i := number(id)
		t.costs[i] = r.G
		t.next[i] = graph.None
		if r.Parent != graph.None {
			t.next[i] = number(r.Parent)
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

// ifCovered passes on an index if its node is covered. Otherwise it returns none.
func (t *fieldTable) ifCovered(i int32) int32 {
	if i != graph.None && t.costs[i] < num.Inf {
		return i
	}
	return graph.None
}

// cover makes room for an index, if that is the next.
func (t *fieldTable) cover(i int32) int32 {
	if int(i) == len(t.costs) {
		t.costs = append(t.costs, num.Inf)
		t.next = append(t.next, graph.None)
		if t.lengths != nil {
			t.lengths = append(t.lengths, 0)
		}
	}
	return i
}

// pathFrom lists the indexes from one to its origin, or the other way.
func (t *fieldTable) pathFrom(i int32, originFirst bool) (indexes []int32) {
	for ; i != graph.None; i = t.next[i] {
		indexes = append(indexes, i)
	}
	if originFirst {
		slices.Reverse(indexes)
	}
	return indexes
}

// cheapestFirst lists the covered indexes.
func (t *fieldTable) cheapestFirst() []int32 {
	order := make([]int32, 0, t.covered)
	for i, cost := range t.costs {
		if cost < num.Inf {
			order = append(order, int32(i))
		}
	}
	slices.SortFunc(order, func(a, b int32) int { return cmp.Or(cmp.Compare(t.costs[a], t.costs[b]), int(a-b)) })
	return order
}
