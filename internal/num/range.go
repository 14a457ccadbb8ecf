package num

import (
	"math"
	"slices"
)

// CostRange is the least and greatest of some finite costs.
type CostRange struct{ Least, LeastPositive, Most float64 }

var NoCosts = CostRange{Inf, Inf, 0}

func (a CostRange) join(b CostRange) CostRange {
	return CostRange{min(a.Least, b.Least), min(a.LeastPositive, b.LeastPositive), max(a.Most, b.Most)}
}

func (a *CostRange) Add(cost float64) {
	if cost < a.LeastPositive {
		a.Least = min(a.Least, cost)
		if cost > 0 {
			a.LeastPositive = cost
		}
	}
	if cost > a.Most && cost <= math.MaxFloat64 {
		a.Most = cost
	}
}

// CostTree tracks the range of a list of costs under edits. It is a segment tree
// rooted at index 1, whose second half holds one leaf for each block of costs.
type CostTree []CostRange

const CostBlock = 256

// EmptyCostTree is the tree of so many costs that are all +Inf.
func EmptyCostTree(costs int) CostTree {
	return slices.Repeat(CostTree{NoCosts}, 2*((costs+CostBlock-1)/CostBlock))
}

func (t CostTree) All() CostRange { return t[1] }

// Update follows one cost that has changed from old.
func (t CostTree) Update(costs []float64, changed int, old float64) {
	block := changed / CostBlock
	r := t[len(t)/2+block]
	wasAnEnd := old == r.Least || old == r.LeastPositive || old == r.Most
	r.Add(costs[changed])
	// The next cost is often the same, as edits tend to go along a row.
	if next := changed + 1; wasAnEnd && (next%CostBlock == 0 || next == len(costs) || costs[next] != old) {
		r = blockRange(costs, block, r)
	}
	t.setBlock(block, r)
}

// Rescan follows any changes to the costs from first up to last.
func (t CostTree) Rescan(costs []float64, first, last int) {
	impossible := CostRange{Least: -1}
	for block := first / CostBlock; block <= last/CostBlock; block++ {
		t.setBlock(block, blockRange(costs, block, impossible))
	}
}

func (t CostTree) setBlock(block int, r CostRange) {
	for i := len(t)/2 + block; i > 0 && t[i] != r; i /= 2 {
		t[i] = r
		r = r.join(t[i^1])
	}
}

// blockRange scans a block, but stops once it spans the widest range possible.
func blockRange(costs []float64, block int, widest CostRange) CostRange {
	r := NoCosts
	previous := Inf
	for _, cost := range costs[block*CostBlock : min((block+1)*CostBlock, len(costs))] {
		if cost == previous {
			continue
		}
		r.Add(cost)
		if r == widest {
			break
		}
		previous = cost
	}
	return r
}
