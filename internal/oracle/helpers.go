package oracle

import (
	"math"

	"github.com/astar/astar"
)

// Near reports whether two costs differ only by rounding.
func Near(a, b float64) bool { return a == b || math.Abs(a-b) <= 1e-12*min(a, b) }

type (
	point = astar.Point
	pose  = astar.Pose
	vec   = astar.Vec
)

var (
	inf = math.Inf(1)
	pt  = astar.Pt
)

func ok(err error) {
	if err != nil {
		panic(err)
	}
}

func must[T any](value T, err error) T {
	ok(err)
	return value
}

func last[T any](s []T) T { return s[len(s)-1] }
