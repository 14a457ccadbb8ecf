package apitest

import (
	"context"
	"math"
	"math/rand/v2"
	"strings"
	"sync/atomic"

	"github.com/astar/astar"
	"github.com/astar/astar/internal/oracle"
)

type (
	point = astar.Point
	pose  = astar.Pose
	vec   = astar.Vec
)

// root is the top of the repository, as seen from this package's folder.
const root = "../../"

var (
	ctx = context.Background()
	inf = math.Inf(1)
	pt  = astar.Pt

	metrics = []astar.Metric{astar.Zero, astar.Manhattan, astar.Euclidean, astar.Chebyshev, astar.Octile}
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

func errorOf[T any](_ T, err error) error { return err }

// parse reads a drawing whose rows are parted by slashes.
func parse(drawing string, moves astar.Moves) (g *astar.Grid, start, goal point) {
	g, start, goal, err := astar.ParseGrid(strings.ReplaceAll(drawing, "/", "\n"), moves)
	ok(err)
	return g, start, goal
}

func last[T any](s []T) T { return s[len(s)-1] }

// countdown is a context that ends after it has been asked so many times.
type countdown struct {
	context.Context
	left *atomic.Int64
}

func endsAfter(asks int) countdown {
	c := countdown{ctx, new(atomic.Int64)}
	c.left.Store(int64(asks))
	return c
}

func (c countdown) Err() error {
	if c.left.Add(-1) < 0 {
		return context.DeadlineExceeded
	}
	return nil
}

func near(a, b float64) bool { return oracle.Near(a, b) }

func seeded(seed int) *rand.Rand { return oracle.Seeded(seed) }

func pick[T any](random *rand.Rand, from []T) T { return oracle.Pick(random, from) }
