package astar

import "math"

// costRange is the least and greatest cost among some open cells.
type costRange struct{ least, most float64 }

func (a costRange) join(b costRange) costRange {
	return costRange{min(a.least, b.least), max(a.most, b.most)}
}

// costTree tracks the range of a grid's costs under edits. It is a binary tree
// rooted at index 1, whose second half holds one leaf for each block of cells.
type costTree []costRange

const costBlock = 128

func (t costTree) all() costRange { return t[1] }

func (t *costTree) build(costs []float64) {
	leaves := (len(costs) + costBlock - 1) / costBlock
	tree := make(costTree, 2*leaves)
	for block := range leaves {
		tree[leaves+block] = blockRange(costs, block, costRange{0, infinity})
	}
	for i := leaves - 1; i > 0; i-- {
		tree[i] = tree[2*i].join(tree[2*i+1])
	}
	*t = tree
}

func (t costTree) update(costs []float64, changed int) {
	i := len(t)/2 + changed/costBlock
	widest := t[i]
	if cost := costs[changed]; cost < infinity {
		widest = widest.join(costRange{cost, cost})
	}
	for r := blockRange(costs, changed/costBlock, widest); i > 0 && t[i] != r; i /= 2 {
		t[i] = r
		r = r.join(t[i^1])
	}
}

// blockRange scans a block, but stops once it spans the widest range possible.
func blockRange(costs []float64, block int, widest costRange) costRange {
	r := costRange{infinity, 0}
	for _, cost := range costs[block*costBlock : min((block+1)*costBlock, len(costs))] {
		if cost < r.least {
			r.least = cost
		}
		if cost > r.most && cost <= math.MaxFloat64 {
			r.most = cost
		}
		if r == widest {
			break
		}
	}
	return r
}
