package search

import (
	"math"

	"github.com/astar/astar/internal/container"
	"github.com/astar/astar/internal/graph"
	"github.com/astar/astar/internal/num"
)

// This file is what a tree knows of each node.

// A Record is what a search knows about one node.
type Record struct {
	G      float64
	Parent int32
	mark   uint32 // generation + state + the tag of its label
}

// The states of a node that has been reached.
const (
	open       = iota << num.TagBits
	closed     // expanded
	overBudget // left out of the queue by MaxCost, or by overflow
	pruned     // left out of the queue by an estimate of +Inf

	generationStep
)

func (r *Record) state() uint32 { return r.mark & pruned }
func (r *Record) Tag() uint8    { return uint8(r.mark & (1<<num.TagBits - 1)) }

// Cover makes room for any nodes that are new.
func (tree *Tree) Cover(size int) {
	if size > len(tree.Records) {
		tree.reserve(size, tree.TiesByLength)
	}
}

func (a *nodeArrays) reserve(size int, withLengths bool) {
	a.Records = container.Extend(a.Records, size)
	a.carries = container.Extend(a.carries, size)
	if withLengths {
		a.Lengths = container.Extend(a.Lengths, size)
	}
}

func (tree *Tree) Seen(node int32) bool { return tree.Records[node].mark >= tree.Generation }

func (tree *Tree) IsOpen(node int32) bool {
	return tree.Seen(node) && tree.Records[node].state() == open
}

func (tree *Tree) IsClosed(node int32) bool {
	return tree.Seen(node) && tree.Records[node].state() == closed
}

// Distance returns the g of a node, or +Inf if it has not been seen.
func (tree *Tree) Distance(node int32) float64 {
	if !tree.Seen(node) {
		return num.Inf
	}
	return tree.Records[node].G
}

// depth counts the nodes on the path to one that has been seen.
func (tree *Tree) depth(node int32) int {
	count := 0
	for ; node != graph.None; node = tree.Records[node].Parent {
		count++
	}
	return count
}

// LabelOf returns the label of a node that has been seen, without its tag.
func (tree *Tree) LabelOf(node int32) num.Label {
	l := num.StartLabel(tree.Records[node].G)
	if !tree.Uncarried {
		l.Carry = unpackCarry(tree.carries[node])
	}
	if tree.TiesByLength {
		l.Length = tree.Lengths[node]
	}
	return l
}

// A tree keeps the high half of each carry.
func packCarry(carry float64) uint32    { return uint32(math.Float64bits(carry) >> 32) }
func unpackCarry(packed uint32) float64 { return math.Float64frombits(uint64(packed) << 32) }

// SetLabel makes a node open, under a new path.
func (tree *Tree) SetLabel(node, parent int32, path num.Label) {
	r := &tree.Records[node]
	tree.Reached += num.OneIf(r.mark < tree.Generation)
	*r = Record{path.G, parent, tree.Generation | uint32(path.Tag)}
	if !tree.Uncarried {
		tree.carries[node] = packCarry(path.Carry)
	}
	if tree.TiesByLength {
		tree.Lengths[node] = path.Length
	}
}

// PassThrough records a better path to a node that the caller expands at once.
// It counts against no limit, as guided search might never have come there.
func (tree *Tree) PassThrough(node, parent int32, path num.Label) {
	r := &tree.Records[node]
	if r.mark >= tree.Generation && r.state() == overBudget {
		tree.OverBudget--
	}
	// The carry is spared its cache miss, as no path will be taken up from here.
	*r = Record{path.G, parent, tree.Generation | closed | uint32(path.Tag)}
	if tree.TiesByLength {
		tree.Lengths[node] = path.Length
	}
	if tree.meeting != nil {
		tree.meet(node)
	}
}

func (tree *Tree) MarkClosed(node int32) { tree.Records[node].mark |= closed }

// MightImprove returns 1 unless a g with these ordered bits is sure to be no better
// than the record's. It does not branch, so that answers can be packed into a mask.
func (r *Record) MightImprove(g int64, generation uint32) int {
	return num.OneIf(r.mark < generation) | num.OneIf(g < num.OrderedBits(r.G))
}
