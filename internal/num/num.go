package num

import (
	"math"
)

var Inf = math.Inf(1)

// Between these bounds a cost can be multiplied or divided by any distance on a
// grid, and neither overflow nor lose bits to underflow.
const Tiny, Vast = 0x1p-900, 0x1p900

// OrderedBits maps a cost to an integer that sorts as it does. Neighbouring floats
// map to neighbouring integers, so a difference counts units in the last place.
func OrderedBits(cost float64) int64 { return int64(math.Float64bits(cost)) }

func FromOrderedBits(b int64) float64 { return math.Float64frombits(uint64(b)) }

const MantissaBits = 52

// OneIf compiles to a flag read, not a branch. It is for hot loops.
func OneIf(condition bool) int {
	if condition {
		return 1
	}
	return 0
}

func Abs[T int | int64](x T) T { return max(x, -x) }

// Sign returns -1, 0 or 1.
func Sign(x float64) int { return OneIf(x > 0) - OneIf(x < 0) }

func Sum(costs []float64) (total float64) {
	for _, cost := range costs {
		total += cost
	}
	return total
}

// GoldenRatio is 2^64/φ. Multiplying by it mixes the bits of a number.
const GoldenRatio = 0x9e3779b97f4a7c15

// IsUsual reports in one comparison that a cost is not +Inf, NaN, negative or -0.
func IsUsual(cost float64) bool { return uint64(OrderedBits(cost)) < infiniteBits }

const infiniteBits = 0x7ff << MantissaBits
