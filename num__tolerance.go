package astar

import "math"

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
