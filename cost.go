package astar

import (
	"math"
	"slices"
)

// This file is the arithmetic of costs: exact sums, the tolerances by which a search
// compares them, and ranges.
//
// Throughout the package, a product that feeds a sum is wrapped in float64().
// That forbids a fused multiply-add, which would change costs on arm64.

var infinity = math.Inf(1)

// Between these bounds a cost can be multiplied or divided by any distance on a
// grid, and neither overflow nor lose bits to underflow.
const tiny, vast = 0x1p-900, 0x1p900

// A label is the cost of a path. It carries forward what rounding left out of g,
// so g does not drift: the same steps in any order give the same g, and labels can
// be compared with no allowance.
type label struct {
	g, carry float64
	length   uint32 // of the path, where an engine breaks ties by it
	tag      uint8  // an engine's own note on the last step
}

const (
	tagBits  = 4
	untagged = 1<<tagBits - 1
)

func startLabel(cost float64) label { return label{g: cost, tag: untagged} }

// plus adds a cost, by Knuth's error-free sum.
func (l label) plus(cost float64) label {
	cost += l.carry
	g := l.g + cost
	added := g - l.g
	l.carry = (l.g - (g - added)) + (cost - added)
	l.g = g
	return l
}

// exact reports whether l is a whole number that no rounding has touched.
func (l label) exact() bool { return l.carry == 0 && l.g == math.Trunc(l.g) }

// orderedBits maps a cost to an integer that sorts as it does. Neighbouring floats
// map to neighbouring integers, so a difference counts units in the last place.
func orderedBits(cost float64) int64 { return int64(math.Float64bits(cost)) }

func fromOrderedBits(b int64) float64 { return math.Float64frombits(uint64(b)) }

const mantissaBits = 52

// The tolerances.
const (
	// noise is how many units in the last place rounding can leave between two costs
	// that are equal on paper, such as 0.1 + 0.2 and 0.3.
	noise = 8

	// shortSumNoise is the same for sums of two or three steps.
	shortSumNoise = 2

	// From coarse, noise spans more than a quarter, and so could hide a difference
	// between whole numbers. From inexact, floats do not hold them all anyway.
	coarse, inexact = 0x1p48, 0x1p54

	// drift is the share of a plain running sum that one addition can get wrong, and
	// widestDrift covers a path of a hundred million steps.
	drift, widestDrift = 0x1p-53, 0x1p-26

	// A plain sum times noisyBound is beyond what noise could make of it. Times
	// tiedBound it is below any cost that could tie with it.
	noisyBound, tiedBound = 1 + noise*drift, 1 - 4*noise*drift

	// negligible is a share of a cost or a distance that rounding may hide.
	negligible = 0x1p-44

	// sphereSlack is the same for a short distance between two points of the globe.
	sphereSlack = 0x1p-20

	// finestStep is the least share of g that a step may cost for sums to be told
	// apart through their noise.
	finestStep = 0x1p-30

	// clearGain is the share of a cell's cost that a detour round it must save to count
	// as cheaper, so that the search's own sums are sure to agree.
	clearGain = 0x1p-12
)

// noiseAt is noise, narrowed among huge costs so that whole numbers never tie.
func noiseAt(b int64) int64 {
	if b < orderedBits(coarse) || b >= orderedBits(inexact) {
		return noise
	}
	return noise >> ((b-orderedBits(coarse))>>mantissaBits + 1)
}

// above reports whether a is more than b by more than noise.
func above(a, b float64) bool { return orderedBits(a)-orderedBits(b) > noiseAt(orderedBits(b)) }

// clearlyAbove returns a cost beyond any f that could tie with a given one.
func clearlyAbove(cost float64) float64 { return min(cost*(1+1024*drift), math.MaxFloat64) }

// withDrift widens a bound by all that a plain sum might drift.
func withDrift(bound float64) float64 { return min(bound*(1+widestDrift), math.MaxFloat64) }

// fits reports whether a path of so many steps is within a bound. The bound may
// be the path's own cost as a plain running sum, so it is allowed that drift.
func (l label) fits(bound float64, steps int) bool {
	return !above(l.g, bound) || !l.exact() && l.g-bound <= float64(steps+noise)*drift*bound
}

// exceeds is above for figures that are plain running sums.
func exceeds(a, b float64) bool {
	const steps = 512
	if a == math.Trunc(a) && b == math.Trunc(b) && a <= 1/drift {
		return a > b
	}
	return a > b+float64(steps*drift*b)
}

// tieAllowance returns how much dearer than the best a path may be and still tie.
// Only the total, and each step up to the dearest that is not a whole number, can
// have been rounded: a whole-number toll earns later steps no allowance.
func tieAllowance(total, dearestFraction float64, steps int) float64 {
	return float64(drift/2*total) + float64(noise*drift*dearestFraction*float64(steps))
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
