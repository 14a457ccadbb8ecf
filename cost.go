package astar

import "math"

// Throughout the package, a product that feeds a sum is wrapped in float64().
// That forbids a fused multiply-add, which would change costs on arm64.

var infinity = math.Inf(1)

// tolerance is the relative gap below which two costs count as equal.
const tolerance = 0x1p-37

// Between these bounds a cost can be multiplied or divided by any distance on a
// grid, and neither overflow nor lose bits to underflow.
const tiny, vast = 0x1p-900, 0x1p900

func exceeds(a, b float64) bool { return a > b*(1+tolerance) }

// oneIf compiles to a flag read, not a branch. It is for hot loops.
func oneIf(condition bool) int {
	if condition {
		return 1
	}
	return 0
}

func abs(x int) int { return max(x, -x) }
