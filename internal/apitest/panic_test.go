package apitest

import (
	"testing"

	"github.com/astar/astar"
)

func panics(f func()) (did bool) {
	defer func() { did = recover() != nil }()
	f()
	return false
}

// Each call is made to panic at each of its callbacks in turn, those of its set-up too.
func TestASearcherOutlivesAPanicAtAnyCallback(t *testing.T) {
	t.Parallel()
	start, goal := pt(0, 0), pt(2, 1)
	q := astar.Query[point]{Starts: []point{start}, Goals: []point{goal}}
	var s astar.Searcher[point]
	calls := map[string]func(){
		"Search":       func() { must(s.Search(ctx, start, goal)) },
		"Begin":        func() { ok(s.Begin(q)) },
		"FieldFrom":    func() { must(s.FieldFrom(ctx, inf, start)) },
		"Field":        func() { must(s.Field(ctx, astar.FieldQuery[point]{Origins: q.Goals, Toward: true, Until: q.Starts})) },
		"Matrix":       func() { must(s.Matrix(ctx, q.Starts, q.Goals)) },
		"Alternatives": func() { must(s.Alternatives(ctx, q, astar.AlternativeOptions{})) },
		"AllCheapest":  func() { must(s.AllCheapest(ctx, start, goal)) },
		"Fleet":        func() { must(s.Fleet(ctx, q.Starts, q.Goals, astar.FleetOptions{})) },
	}

	fuse := 0 // callbacks until the panic
	burn := func() {
		fuse--
		if fuse == 0 {
			panic("in a callback")
		}
	}
	g := must(astar.NewGrid(3, 2, astar.Four))
	ruled := must(g.With(astar.Rules{Cost: func(_ point, cost float64) float64 {
		burn()
		return cost
	}}))
	dense := astar.Dense(astar.Undirected(astar.GraphFunc[point](g.AppendEdges)), 6, func(p point) int {
		burn()
		return 3*p.Y + p.X
	})
	for _, s.Graph = range []astar.Graph[point]{ruled, dense} {
		for name, call := range calls {
			for at := 1; ; at++ {
				fuse = at
				if !panics(call) {
					break
				}
				if path, err := s.Search(ctx, start, goal); fuse > 0 || err != nil || path.Cost != 3 {
					t.Fatalf("%T, after a panic at callback %d of %s: %v, %v", s.Graph, at, name, path, err)
				}
			}
		}
	}
}
