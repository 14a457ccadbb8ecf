package num

import "math"

// The tolerances.
const (
	// Noise is how many units in the last place rounding can leave between two costs
	// that are equal on paper, such as 0.1 + 0.2 and 0.3.
	Noise = 8

	// ShortSumNoise is the same for sums of two or three steps.
	ShortSumNoise = 2

	// From coarse, noise spans more than a quarter, and so could hide a difference
	// between whole numbers. From inexact, floats do not hold them all anyway.
	Coarse, inexact = 0x1p48, 0x1p54

	// drift is the share of a plain running sum that one addition can get wrong, and
	// widestDrift covers a path of a hundred million steps.
	drift, widestDrift = 0x1p-53, 0x1p-26

	// A plain sum times NoisyBound is beyond what noise could make of it. Times
	// TiedBound it is below any cost that could tie with it.
	NoisyBound, TiedBound = 1 + Noise*drift, 1 - 4*Noise*drift

	// Negligible is a share of a cost or a distance that rounding may hide.
	Negligible = 0x1p-44

	// SphereSlack is the same for a short distance between two points of the globe.
	SphereSlack = 0x1p-20

	// FinestStep is the least share of g that a step may cost for sums to be told
	// apart through their noise.
	FinestStep = 0x1p-30

	// ClearGain is the share of a cell's cost that a detour round it must save to count
	// as cheaper, so that the search's own sums are sure to agree.
	ClearGain = 0x1p-12
)

// NoiseAt is Noise, narrowed among huge costs so that whole numbers never tie.
func NoiseAt(b int64) int64 {
	if b < OrderedBits(Coarse) || b >= OrderedBits(inexact) {
		return Noise
	}
	return Noise >> ((b-OrderedBits(Coarse))>>MantissaBits + 1)
}

// Above reports whether a is more than b by more than noise.
func Above(a, b float64) bool { return OrderedBits(a)-OrderedBits(b) > NoiseAt(OrderedBits(b)) }

// ClearlyAbove returns a cost beyond any f that could tie with a given one.
func ClearlyAbove(cost float64) float64 { return min(cost*(1+1024*drift), math.MaxFloat64) }

// WithDrift widens a bound by all that a plain sum might drift.
func WithDrift(bound float64) float64 { return min(bound*(1+widestDrift), math.MaxFloat64) }

// Fits reports whether a path of so many steps is within a bound. The bound may
// be the path's own cost as a plain running sum, so it is allowed that drift.
func (l Label) Fits(bound float64, steps int) bool {
	return !Above(l.G, bound) || !l.exact() && l.G-bound <= float64(steps+Noise)*drift*bound
}

// Exceeds is Above for figures that are plain running sums.
func Exceeds(a, b float64) bool {
	const steps = 512
	if a == math.Trunc(a) && b == math.Trunc(b) && a <= 1/drift {
		return a > b
	}
	return a > b+float64(steps*drift*b)
}

// TieAllowance returns how much dearer than the best a path may be and still tie.
// Only the total, and each step up to the dearest that is not a whole number, can
// have been rounded: a whole-number toll earns later steps no allowance.
func TieAllowance(total, dearestFraction float64, steps int) float64 {
	return float64(drift/2*total) + float64(Noise*drift*dearestFraction*float64(steps))
}

// Shave lowers a huge estimate by its own rounding, which could otherwise hide
// a path that is cheaper by a whole number.
func Shave(h float64) float64 {
	switch {
	case h < Coarse:
		return h
	case h < inexact:
		return FromOrderedBits(OrderedBits(h) - Noise)
	}
	return min(h, math.MaxFloat64)
}
