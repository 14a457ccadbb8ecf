package apitest

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/astar/astar"
	"github.com/astar/astar/internal/oracle"
)

// checkRandomField holds a field in each direction to the oracle.
func (s subject[N]) checkRandomField(t *testing.T, random *rand.Rand, searcher *astar.Searcher[N]) {
	t.Helper()
	searcher.Graph, searcher.MaxExpanded, searcher.MaxNodes = s.graph, 0, 0
	origins := []N{pick(random, s.starts), pick(random, s.starts)}[random.IntN(2):]
	bound := pick(random, []float64{0, 2, 7.5, inf})
	for _, inward := range []bool{false, true} {
		build, truth := searcher.FieldFrom, s.oracle.Distances(origins...)
		if inward {
			build, truth = searcher.FieldTo, s.oracle.Reversed(s.nodes).Distances(origins...)
		}
		field, covered := must(build(ctx, bound, origins...)), 0
		for _, n := range s.nodes {
			want := oracle.CostIn(truth, n)
			path, err := field.Path(n)
			next, hasNext := field.Next(n)
			if want == inf || want > bound && (!near(want, bound) || field.Cost(n) == inf) {
				if field.Cost(n) != inf || hasNext || !errors.Is(err, astar.ErrLimit) && (want < inf || !errors.Is(err, astar.ErrNoPath)) {
					t.Fatalf("%v is outside the field of %v, yet costs %v with error %v", n, origins, field.Cost(n), err)
				}
				continue
			}
			covered++
			if err != nil || !near(field.Cost(n), want) || !near(path.Cost, want) || !near(s.oracle.Sum(path.Nodes), want) {
				t.Fatalf("field of %v (inward %v) at %v = %v, %v; want cost %v", origins, inward, n, path, err, want)
			}
			if !inward {
				slices.Reverse(path.Nodes)
			}
			if path.Nodes[0] != n || !slices.Contains(origins, last(path.Nodes)) || hasNext != (len(path.Nodes) > 1) || hasNext && next != path.Nodes[1] {
				t.Fatalf("field of %v at %v: path %v, next %v", origins, n, path.Nodes, next)
			}
		}
		previous := 0.0
		for n, cost := range field.All() {
			if cost != field.Cost(n) || cost < previous {
				t.Fatalf("All gives %v at %v after %v", cost, n, previous)
			}
			previous, covered = cost, covered-1
		}
		if covered != 0 {
			t.Fatalf("All is off by %d nodes", covered)
		}
	}
}

// wantField holds a field to the oracle, and to a new one for its errors.
func (s subject[N]) wantField(t *testing.T, field *astar.Field[N], q astar.FieldQuery[N]) {
	t.Helper()
	fresh := must((&astar.Searcher[N]{Graph: s.graph}).Field(ctx, q))
	reference := s.oracle
	if q.Toward {
		reference = s.oracle.Reversed(s.nodes)
	}
	truth, covered := reference.DistancesFrom(q.Origins, q.OriginCosts), 0
	for _, n := range s.nodes {
		path, err := field.Path(n)
		tiesWithTheLast := len(q.Until) > 0 && n != q.Until[0] && oracle.CostIn(truth, n) < inf && near(truth[n], fresh.Cost(q.Until[0]))
		if wantErr := errorOf(fresh.Path(n)); !tiesWithTheLast && fmt.Sprint(err) != fmt.Sprint(wantErr) {
			t.Fatalf("%+v at %v: %v, %v; want the error %v", q, n, path, err, wantErr)
		}
		if err != nil {
			continue
		}
		covered++
		origin := path.Nodes[0]
		if q.Toward {
			origin = last(path.Nodes)
		}
		walked := oracle.LeastAt(origin, q.Origins, q.OriginCosts) + s.oracle.Sum(path.Nodes)
		if !near(path.Cost, truth[n]) || !near(walked, truth[n]) {
			t.Fatalf("%+v at %v: %v, which comes to %v; want %v", q, n, path, walked, truth[n])
		}
	}
	previous := 0.0
	for n, cost := range field.All() {
		if cost < previous || cost != field.Cost(n) {
			t.Fatalf("All gives %v at %v after %v", cost, n, previous)
		}
		previous = cost
		covered--
	}
	if covered != 0 {
		t.Fatalf("All misses %d nodes", covered)
	}
}

func randomFieldQuery[N comparable](random *rand.Rand, starts []N) astar.FieldQuery[N] {
	q := astar.FieldQuery[N]{Toward: random.IntN(2) == 0, MaxCost: pick(random, []float64{0, 0, 0.6, 3, 7.5, 20})}
	for range 1 + random.IntN(3) {
		q.Origins = append(q.Origins, pick(random, starts))
	}
	q.OriginCosts = endCosts(random, q.Origins, true)
	if random.IntN(10) == 0 {
		q.Until = []N{pick(random, starts)}
	}
	return q
}
