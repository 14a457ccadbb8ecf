package apitest

import (
	"context"
	"os"
	"runtime"
	"strings"
	"testing"

	"github.com/astar/astar"
)

// needGigabytes skips a test unless asked for, as .ci/run does.
func needGigabytes(t *testing.T) {
	if os.Getenv("ASTAR_HUGE") == "" {
		t.Skip("takes gigabytes; set ASTAR_HUGE=1 to run it")
	}
}

func TestHugeEndlessLine(t *testing.T) {
	needGigabytes(t)
	wantError(t, errorOf(astar.Search(endless, 0, -1, nil)), astar.ErrLimit, "MaxNodes is 16777216")
}

func TestHugeEndlessTree(t *testing.T) {
	needGigabytes(t)
	tree := astar.GraphFunc[point](func(dst []astar.Edge[point], p point) []astar.Edge[point] {
		for i := range 8 {
			dst = append(dst, astar.Edge[point]{To: pt(8*p.X+i, p.Y+1), Cost: 1})
		}
		return dst
	})
	wantError(t, errorOf(astar.Search(tree, pt(0, 0), pt(-1, -1), nil)), astar.ErrLimit, "MaxNodes")
}

func TestHugeGrid(t *testing.T) {
	needGigabytes(t)
	const side = 8192
	openRow, wallRow := strings.Repeat(".", side)+"\n", strings.Repeat("@", side-1)+".\n"
	text := "type octile\nheight 8192\nwidth 8192\nmap\n" + openRow + wallRow + strings.Repeat(openRow, side-2)
	g := must(astar.ReadMap(strings.NewReader(text), astar.Four))
	if path := must(astar.Search(g, pt(0, 0), pt(0, side-1), nil)); path.Cost != 3*(side-1) {
		t.Errorf("cost %v, want %v", path.Cost, 3*(side-1))
	}
}

func TestHugeRandomNetworkIsNotPrepared(t *testing.T) {
	needGigabytes(t)
	random, network := seeded(1), new(astar.Network[int])
	for range 600_000 {
		ok(network.AddEdge(random.IntN(100_000), random.IntN(100_000), 1))
	}
	if wantError(t, network.Prepare(ctx, astar.PrepareOptions{}), astar.ErrLimit, "separators"); network.Prepared() || must(astar.Search(network, 1, 2, nil)).Cost < 1 {
		t.Error("the network is not as it was")
	}
}

func TestHugeEndlessPlaneFromBothEnds(t *testing.T) {
	needGigabytes(t)
	plane := astar.GraphFunc[[3]int](func(dst []astar.Edge[[3]int], p [3]int) []astar.Edge[[3]int] {
		for _, step := range [4][2]int{{1, 0}, {0, 1}, {-1, 0}, {0, -1}} {
			dst = append(dst, astar.Edge[[3]int]{To: [3]int{p[0] + step[0], p[1] + step[1], p[2]}, Cost: 0.1})
		}
		return dst
	})
	wantError(t, errorOf(astar.Search(astar.Undirected(plane), [3]int{}, [3]int{2: 1}, nil)), astar.ErrLimit, "MaxNodes")
}

func TestHugeFieldOfPoses(t *testing.T) {
	needGigabytes(t)
	const side = 2048
	s := astar.Searcher[pose]{Graph: must(astar.NewGrid(side, side, astar.Eight)).Poses(func(int) float64 { return 1 })}
	for _, build := range []func(context.Context, float64, ...pose) (*astar.Field[pose], error){s.FieldFrom, s.FieldTo} {
		if cost := must(build(ctx, inf, pose{})).Cost(pose{Cell: pt(side-1, 0)}); cost != side-1 {
			t.Errorf("cost %v, want %v", cost, side-1)
		}
		runtime.GC() // so that each field is judged by itself
	}
}
