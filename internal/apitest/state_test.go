package apitest

import (
	"testing"

	"github.com/astar/astar"
	"github.com/astar/astar/internal/oracle"
)

// A facing is a cell and the last step taken, which is zero at the start.
type facing struct{ at, heading point }

func turning(g *astar.Grid, turnCost float64) oracle.EdgesFunc[facing] {
	return func(from facing) (edges []astar.Edge[facing]) {
		for _, e := range g.AppendEdges(nil, from.at) {
			to := facing{e.To, e.To.Sub(from.at)}
			if from.heading != (point{}) && from.heading != to.heading {
				e.Cost += turnCost
			}
			edges = append(edges, astar.Edge[facing]{To: to, Cost: e.Cost})
		}
		return edges
	}
}

func TestHeadingIsPartOfTheState(t *testing.T) {
	t.Parallel()
	for _, rows := range orientations("S.#/..G") {
		m, marks := modelOf(rows, astar.Four, 1)
		s := astar.Searcher[facing]{Graph: turning(m.Grid(), 10)}
		path := must(s.Find(ctx, astar.Query[facing]{Starts: []facing{{at: marks['S']}}, IsGoal: func(p facing) bool { return p.at == marks['G'] }}))
		if path.Cost != 13 {
			t.Errorf("cost %v, want 13", path.Cost)
		}
	}
}
