package astar

import (
	"math"
)

var infinity = math.Inf(1)

// Between these bounds a cost can be multiplied or divided by any distance on a
// grid, and neither overflow nor lose bits to underflow.
const tiny, vast = 0x1p-900, 0x1p900

// orderedBits maps a cost to an integer that sorts as it does. Neighbouring floats
// map to neighbouring integers, so a difference counts units in the last place.
func orderedBits(cost float64) int64 { return int64(math.Float64bits(cost)) }

func fromOrderedBits(b int64) float64 { return math.Float64frombits(uint64(b)) }

const mantissaBits = 52

// oneIf compiles to a flag read, not a branch. It is for hot loops.
func oneIf(condition bool) int {
	if condition {
		return 1
	}
	return 0
}

func abs[T int | int64](x T) T { return max(x, -x) }

func sum(costs []float64) (total float64) {
	for _, cost := range costs {
		total += cost
	}
	return total
}

// goldenRatio is 2^64/φ. Multiplying by it mixes the bits of a number.
const goldenRatio = 0x9e3779b97f4a7c15

// isUsual reports in one comparison that a cost is not +Inf, NaN, negative or -0.
func isUsual(cost float64) bool { return uint64(orderedBits(cost)) < uint64(orderedBits(infinity)) }
