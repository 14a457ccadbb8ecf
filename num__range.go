package astar

import (
	"math"
	"slices"
)

// costRange is the least and greatest of some finite costs.
type costRange struct{ least, leastPositive, most float64 }

var noCosts = costRange{infinity, infinity, 0}

func (a costRange) join(b costRange) costRange {
	return costRange{min(a.least, b.least), min(a.leastPositive, b.leastPositive), max(a.most, b.most)}
}

func (a *costRange) add(cost float64) {
	if cost < a.leastPositive {
		a.least = min(a.least, cost)
		if cost > 0 {
			a.leastPositive = cost
		}
	}
	if cost > a.most && cost <= math.MaxFloat64 {
		a.most = cost
	}
}

// costTree tracks the range of a list of costs under edits. It is a segment tree
// rooted at index 1, whose second half holds one leaf for each block of costs.
type costTree []costRange

const costBlock = 256

// emptyCostTree is the tree of so many costs that are all +Inf.
func emptyCostTree(costs int) costTree {
	return slices.Repeat(costTree{noCosts}, 2*((costs+costBlock-1)/costBlock))
}

func (t costTree) all() costRange { return t[1] }

// update follows one cost that has changed from old.
func (t costTree) update(costs []float64, changed int, old float64) {
	block := changed / costBlock
	r := t[len(t)/2+block]
	wasAnEnd := old == r.least || old == r.leastPositive || old == r.most
	r.add(costs[changed])
	// The next cost is often the same, as edits tend to go along a row.
	if next := changed + 1; wasAnEnd && (next%costBlock == 0 || next == len(costs) || costs[next] != old) {
		r = blockRange(costs, block, r)
	}
	t.setBlock(block, r)
}

// rescan follows any changes to the costs from first up to last.
func (t costTree) rescan(costs []float64, first, last int) {
	impossible := costRange{least: -1}
	for block := first / costBlock; block <= last/costBlock; block++ {
		t.setBlock(block, blockRange(costs, block, impossible))
	}
}

func (t costTree) setBlock(block int, r costRange) {
	for i := len(t)/2 + block; i > 0 && t[i] != r; i /= 2 {
		t[i] = r
		r = r.join(t[i^1])
	}
}

// blockRange scans a block, but stops once it spans the widest range possible.
func blockRange(costs []float64, block int, widest costRange) costRange {
	r := noCosts
	previous := infinity
	for _, cost := range costs[block*costBlock : min((block+1)*costBlock, len(costs))] {
		if cost == previous {
			continue
		}
		r.add(cost)
		if r == widest {
			break
		}
		previous = cost
	}
	return r
}
