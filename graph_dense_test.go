package astar_test

import (
	"math"
	"testing"

	"github.com/astar/astar"
)

func TestDenseRefusesBadIndices(t *testing.T) {
	wantError(t, errorOf(astar.Search(astar.Dense(endless, 5, identity), 0, 9, nil)), astar.ErrOutOfBounds, "goal 9")
	wantError(t, errorOf(astar.Search(astar.Dense(endless, 5, identity), 2, 0, nil)), astar.ErrOutOfBounds, "node 5")
	wantError(t, errorOf(astar.Search(astar.Dense(endless, 5, func(n int) int { return n % 5 }), 0, 7, nil)), nil, "7 and 2 share")
	for _, g := range []astar.Graph[int]{
		astar.Dense(endless, 5, nil), astar.Dense(endless, -1, identity), astar.Dense(endless, math.MaxInt, identity),
	} {
		wantError(t, errorOf(astar.Search(g, 0, 1, nil)), nil, "Dense")
	}
}
