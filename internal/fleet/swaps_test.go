package fleet

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/astar/astar/internal/graph"
	"github.com/astar/astar/internal/pebble"
)

// block is two rows of three cells, with diagonals. Its nodes are numbered by column.
func block(t *testing.T) *roadmap {
	arcs := func(dst []graph.Arc, id int32, _ bool) ([]graph.Arc, error) {
		for to := max(id&^1-2, 0); to < min(id&^1+4, 6); to++ {
			dst = append(dst, graph.Arc{To: to, Cost: 1})
		}
		return dst, nil
	}
	m := newRoadmap(t.Context(), arcs, func(from, to int32) (a, b int32) {
		if from/2 == to/2 || from%2 == to%2 {
			return graph.None, graph.None
		}
		return from ^ 1, to ^ 1
	})
	for id := range int32(6) {
		m.number(id)
	}
	return m
}

func TestARotationTakesOneTickUnlessItCrossesItself(t *testing.T) {
	for _, test := range []struct {
		cycle []int32
		want  [][]int32
	}{
		{[]int32{0, 1, 3, 2}, [][]int32{{0, 1}, {1, 3}, {3, 2}, {2, 0}}},
		{[]int32{0, 3, 1, 2}, nil},
	} {
		var slides []pebble.Slide
		for k, from := range test.cycle {
			slides = append(slides, pebble.Slide{From: from, To: test.cycle[(k+1)%4], Together: 4})
		}
		if got := block(t).schedule(test.cycle, slides); !slices.EqualFunc(got, test.want, slices.Equal) {
			t.Errorf("round %v the routes are %v, not %v", test.cycle, got, test.want)
		}
	}
}

func TestScheduledSlidesOverlapButNeverCollide(t *testing.T) {
	m := block(t)
	neighbours := m.twoWayNeighbours()
	random := rand.New(rand.NewPCG(1, 1))
	starts := []int32{0, 1, 4}
	ends := slices.Clone(starts)
	var slides []pebble.Slide
	for len(slides) < 1000 {
		i := random.IntN(len(ends))
		ways := neighbours[ends[i]]
		if to := ways[random.IntN(len(ways))]; !slices.Contains(ends, to) {
			slides = append(slides, pebble.Slide{From: ends[i], To: to})
			ends[i] = to
		}
	}
	routes := m.schedule(starts, slides)
	for i, route := range routes {
		if route[len(route)-1] != ends[i] || len(route) > len(slides)*3/4 {
			t.Fatalf("unit %d ends on %d after %d ticks; it should end on %d", i, route[len(route)-1], len(route), ends[i])
		}
	}
	step := func(i, tick int) (from, to int32) {
		last := len(routes[i]) - 1
		return routes[i][min(tick, last)], routes[i][min(tick+1, last)]
	}
	for tick := range len(slides) {
		for i := range routes {
			for j := range i {
				a, b := step(i, tick)
				c, d := step(j, tick)
				crosses := a%2 != b%2 && a/2 != b/2 && (c == a^1 && d == b^1 || c == b^1 && d == a^1)
				if b == d || a == d && b == c || crosses {
					t.Fatalf("in tick %d, %d to %d meets %d to %d", tick, a, b, c, d)
				}
			}
		}
	}
}
