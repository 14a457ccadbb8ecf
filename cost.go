package astar

import "math"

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
	tag  direction // on a grid, the last step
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
