package astar

import (
	"math"
	"slices"
)

// Throughout the package, a product that feeds a sum is wrapped in float64().
// That forbids a fused multiply-add, which would change costs on arm64.

var infinity = math.Inf(1)

// Between these bounds a cost can be multiplied or divided by any distance on a
// grid, and neither overflow nor lose bits to underflow.
const tiny, vast = 0x1p-900, 0x1p900

// A way is the cost of getting somewhere. It carries forward what rounding left
// out of g, so g does not drift: the same steps in any order give the same g,
// and ways can be compared with no allowance.
type label struct {
	g, carry float64
	length   uint32    // on a grid, the length walked, which settles ties
	tag      direction // on a grid, the last step
}

// plus adds a cost, by Knuth's error-free sum.
func (w label) plus(cost float64) label {
	cost += w.carry
	g := w.g + cost
	added := g - w.g
	w.g, w.carry = g, (w.g-(g-added))+(cost-added)
	return w
}

// exact reports whether w is a whole number that no rounding has touched.
func (w label) exact() bool { return w.carry == 0 && w.g == math.Trunc(w.g) }

// rank maps a cost to an integer that sorts as it does. Neighbouring floats
// have neighbouring ranks.
func orderedBits(cost float64) int64 { return int64(math.Float64bits(cost)) }

func fromOrderedBits(r int64) float64 { return math.Float64frombits(uint64(r)) }

// noise is how many ranks apart rounding can leave two costs that are equal on
// paper, such as 0.1 + 0.2 and 0.3.
const noise = 8

// From coarse, noise spans more than a quarter, and so could hide a difference
// between whole numbers. From inexact, floats do not hold them all anyway.
const coarse, inexact = 0x1p48, 0x1p54

// noiseAt is noise, narrowed among huge costs so that whole numbers never tie.
func noiseAt(r int64) int64 {
	const mantissaBits = 52
	if r < orderedBits(coarse) || r >= orderedBits(inexact) {
		return noise
	}
	return noise >> ((r-orderedBits(coarse))>>mantissaBits + 1)
}

// above reports whether a is more than b by more than noise.
func above(a, b float64) bool { return orderedBits(a)-orderedBits(b) > noiseAt(orderedBits(b)) }

// drift is the share of a plain running sum that one addition can get wrong.
const drift = 0x1p-53

// widestDrift covers a path of a hundred million steps.
const widestDrift = 0x1p-26

// fits reports whether a way of so many steps is within a bound. The bound may
// be the way's own cost as a plain running sum, so it is allowed that drift.
func (w label) fits(bound float64, steps int) bool {
	return !above(w.g, bound) || !w.exact() && w.g-bound <= float64(steps+noise)*drift*bound
}

// exceeds is [above] for figures that are plain running sums.
func exceeds(a, b float64) bool {
	const steps = 512
	allowance := float64(steps * drift * b)
	if a == math.Trunc(a) && b == math.Trunc(b) && a <= 1/drift {
		allowance = 0
	}
	return a > b+allowance
}

// shave lowers a huge estimate by its own rounding, which could otherwise hide
// a path that is cheaper by a whole number.
func shave(h float64) float64 {
	switch {
	case h < coarse:
		return h
	case h < inexact:
		return fromOrderedBits(orderedBits(h) - noise)
	}
	return min(h, math.MaxFloat64)
}

// oneIf compiles to a flag read, not a branch. It is for hot loops.
func oneIf(condition bool) int {
	if condition {
		return 1
	}
	return 0
}

func abs[T int | int64](x T) T { return max(x, -x) }

// costRange is the least and greatest of some finite costs.
type costRange struct{ least, leastPositive, most float64 }

var noCosts = costRange{infinity, infinity, 0}

func (a costRange) join(b costRange) costRange {
	return costRange{min(a.least, b.least), min(a.leastPositive, b.leastPositive), max(a.most, b.most)}
}

func (a *costRange) add(cost float64) {
	if cost < a.leastPositive {
		if a.least = min(a.least, cost); cost > 0 {
			a.leastPositive = cost
		}
	}
	if cost > a.most && cost <= math.MaxFloat64 {
		a.most = cost
	}
}

// costTree tracks the range of a list of costs under edits. It is a binary tree
// rooted at index 1, whose second half holds one leaf for each block of costs.
type costTree []costRange

const costBlock = 256

func (t costTree) all() costRange { return t[1] }

// emptyCostTree is the tree of so many costs that are all +Inf.
func emptyCostTree(costs int) costTree {
	return slices.Repeat(costTree{noCosts}, 2*((costs+costBlock-1)/costBlock))
}

// update follows one cost that has changed from old.
func (t costTree) update(costs []float64, changed int, old float64) {
	block := changed / costBlock
	r := t[len(t)/2+block]
	if r.add(costs[changed]); old < infinity {
		r = blockRange(costs, block, r)
	}
	t.setBlock(block, r)
}

// rescan follows any changes to the costs from first up to last.
func (t costTree) rescan(costs []float64, first, last int) {
	for block := first / costBlock; block <= last/costBlock; block++ {
		t.setBlock(block, blockRange(costs, block, costRange{-1, 0, 0}))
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
	r, previous := noCosts, infinity
	for _, cost := range costs[block*costBlock : min((block+1)*costBlock, len(costs))] {
		if cost != previous {
			if r.add(cost); r == widest {
				break
			}
			previous = cost
		}
	}
	return r
}

// finestStep is the least share of g that a cell may cost for sums to be told
// apart through their noise.
const finestStep = 0x1p-30

// clearGain is the share of the cheapest cell that a detour must save to count
// as cheaper, so that the search's own sums are sure to agree.
const clearGain = 0x1p-12

// negligible is a share of a cost or a distance that rounding may hide.
const negligible = 0x1p-44
