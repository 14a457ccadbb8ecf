package astar

import "context"

// Search returns a shortest path from start to goal, by A*. The path is the cheapest
// if h is admissible, which means that it never overestimates. It need not be
// consistent.
//
// A nil h picks the best heuristic known to be safe. On a *Grid that is
// [Grid.Estimate]. A prepared [Network] needs none. Any other graph is searched by
// Dijkstra's algorithm, and from both ends at once if it is a Network or [Reversible].
//
// The error is [ErrNoPath] if there is no path. A graph of your own may be endless, so
// its search ends with [ErrLimit] after 2^24 nodes. Search is safe for concurrent use
// and recycles its memory. For limits and other settings, use a [Searcher].
//
// To read the algorithm, see [internal/search/astar.go].
//
// [internal/search/astar.go]: https://github.com/astar/astar/blob/main/internal/search/astar.go
func Search[N comparable](g Graph[N], start, goal N, h Heuristic[N]) (Path[N], error) {
	// It names no Searcher, whose every method the caller's package would have to compile.
	c, err := openSession(g, h, nil)
	if err != nil {
		return Path[N]{}, err
	}
	defer c.close()
	c.setPair(start, goal)
	return c.find(context.Background())
}
