package apitest

import (
	"math"
	"slices"
	"testing"

	"github.com/astar/astar"
	"github.com/astar/astar/internal/oracle"
)

func TestChoices(t *testing.T) {
	t.Parallel()
	g := oracle.Lists{{{To: 1, Cost: inf}, {To: 2}, {To: 1, Cost: 5}, {To: 1, Cost: 2}, {To: 1, Cost: 2}}, {{To: 0, Cost: inf}, {To: 2}}, nil}.Oracle()
	if got := must(astar.Choices(g, []int{0, 1, 2})); !slices.Equal(got, []int{3, 1}) {
		t.Errorf("got %v, want [3 1]", got)
	}
	if len(must(astar.Choices(g, nil)))+len(must(astar.Choices(g, []int{2}))) != 0 {
		t.Error("a path with no steps has choices")
	}
	wantError(t, errorOf(astar.Choices(g, []int{0, 1, 0})), astar.ErrOutOfBounds, "from 1 to 0")
	wantError(t, errorOf(astar.Choices(nil, []int{0, 1})), nil, "nil")
}

func TestChoicesOfALateStart(t *testing.T) {
	t.Parallel()
	const ferry, walk = 0, 1
	crossing := astar.TimedFunc[int](func(dst []astar.Edge[int], _ int, now float64) []astar.Edge[int] {
		return append(dst, astar.Edge[int]{To: 1, Cost: math.Ceil(now/60)*60 - now + 1}, astar.Edge[int]{To: 1, Cost: 10})
	})
	for departure, want := range map[float64]int{0: ferry, 5: walk, 55: ferry} {
		if got := must(crossing.Choices([]int{0, 1}, departure)); !slices.Equal(got, []int{want}) {
			t.Errorf("at %v: %v, want %v", departure, got, want)
		}
	}
	for _, bad := range []float64{-1, inf, math.NaN()} {
		wantError(t, errorOf(crossing.Choices([]int{0, 1}, bad)), astar.ErrInvalidCost, "departure")
	}
	wantError(t, errorOf(astar.TimedFunc[int](nil).Choices(nil, 0)), nil, "nil")
}
