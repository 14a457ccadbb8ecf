package main

import (
	"cmp"
	"maps"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/paulmach/osm"
)

func bayreuth(t testing.TB) *extract {
	t.Helper()
	folder := os.Getenv("ASTAR_DATA")
	if folder == "" {
		t.Skip("set ASTAR_DATA to check the published data")
	}
	data, err := openExtract(filepath.Join(folder, "roads/north-bayreuth.osm.gz"))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func mustRouter(t testing.TB, data *extract) *router {
	t.Helper()
	r, err := newRouter(t.Context(), data)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

// randomRequests returns 300 pairs of positions, each up to 150 m or so from some
// road, whether or not that road leads anywhere.
func randomRequests(r *router) []request {
	random := rand.New(rand.NewPCG(1, 1))
	somewhere := func() position {
		p := r.stretches[random.IntN(len(r.stretches))].a
		p.lat += 0.002 * (random.Float64() - 0.5)
		p.lon += 0.002 * (random.Float64() - 0.5)
		return p
	}
	requests := make([]request, 300)
	for i := range requests {
		requests[i] = request{from: somewhere(), to: somewhere(), maxGap: defaultMaxGap}
	}
	return requests
}

func TestBayreuthRoutesEveryPair(t *testing.T) {
	r := mustRouter(t, bayreuth(t))
	requests := append(randomRequests(r), request{
		from:   position{49.9910, 11.5332},
		to:     position{50.0191, 11.5575},
		maxGap: defaultMaxGap,
	})
	withChoice := 0
	for _, req := range requests {
		req.alternatives = 2
		p, err := r.plan(t.Context(), req)
		if err != nil {
			t.Errorf("from %v to %v: %v", req.from, req.to, err)
		}
		if len(p.routes) > 1 {
			withChoice++
		}
	}
	t.Logf("%d of %d pairs have an alternative", withChoice, len(requests))
	if withChoice == 0 {
		t.Error("no pair has an alternative")
	}
}

func TestBayreuthRefusesSwappedCoordinates(t *testing.T) {
	r := mustRouter(t, bayreuth(t))
	_, err := r.plan(t.Context(), request{
		from:   position{11.5332, 49.9910},
		to:     position{11.5575, 50.0191},
		maxGap: defaultMaxGap,
	})
	if err == nil || !strings.Contains(err.Error(), "km away") {
		t.Errorf("got %v", err)
	}
}

func TestBayreuthIndexAgainstAScan(t *testing.T) {
	r := mustRouter(t, bayreuth(t))
	usable := func(i int) bool { return r.main.reaches[i] }
	for _, req := range randomRequests(r) {
		flat := planeAt(req.from)
		want := math.Inf(1)
		for _, s := range r.stretches {
			if slices.ContainsFunc(s.segments, usable) {
				_, gap := flat.nearest(s.a, s.b)
				want = min(want, gap)
			}
		}
		got, err := r.snap(req.from, math.Inf(1), usable)
		if err != nil || math.Abs(got.gap-want) > 0.01 {
			t.Errorf("%v: got %v m, %v; want %v m", req.from, got.gap, err, want)
		}
	}
}

// A move is a step of the independent search, which works on the raw ways.
type move struct {
	way      *osm.Way
	from, to osm.NodeID
}

// quickest returns the time from the end of one move to the end of every other.
// It knows only restrictions at a node, and nothing of destination traffic.
func quickest(data *extract, first move) map[move]float64 {
	leaving := map[osm.NodeID][]move{}
	seconds := map[move]float64{}
	add := func(m move, d direction) {
		if accessOn(m.way.Tags, d) == open {
			metres := earth.Estimate(data.positions[m.from], data.positions[m.to])
			seconds[m] = metres * 3.6 / speedOn(m.way.Tags, d, 0)
			leaving[m.from] = append(leaving[m.from], m)
		}
	}
	for _, way := range data.roads {
		for i := 1; i < len(way.Nodes); i++ {
			add(move{way, way.Nodes[i-1].ID, way.Nodes[i].ID}, forward)
			add(move{way, way.Nodes[i].ID, way.Nodes[i-1].ID}, backward)
		}
	}
	times := map[move]float64{first: 0}
	queue := []move{first}
	for len(queue) > 0 {
		a := slices.MinFunc(queue, func(a, b move) int { return cmp.Compare(times[a], times[b]) })
		queue = slices.DeleteFunc(queue, func(m move) bool { return m == a })
		for _, b := range leaving[a.to] {
			_, seen := times[b]
			if !seen && allowed(data, a, b, leaving[a.to]) {
				times[b] = times[a] + seconds[b]
				queue = append(queue, b)
			}
		}
	}
	return times
}

func allowed(data *extract, a, b move, choices []move) bool {
	back := b.to == a.from
	if data.barriers[a.to].access == closed {
		return back
	}
	if back && slices.ContainsFunc(choices, func(m move) bool { return m.to != a.from }) {
		return false
	}
	for _, relation := range data.restrictions {
		if !hasMember(relation, "via", int64(a.to)) || !hasMember(relation, "from", int64(a.way.ID)) {
			continue
		}
		named := func(m move) bool { return hasMember(relation, "to", int64(m.way.ID)) }
		only := strings.HasPrefix(restrictionOf(relation.Tags), "only_")
		if slices.ContainsFunc(choices, named) && named(b) != only {
			return false
		}
	}
	return true
}

func hasMember(relation *osm.Relation, role string, ref int64) bool {
	return slices.ContainsFunc(relation.Members, func(m osm.Member) bool { return m.Ref == ref && m.Role == role })
}

func TestBayreuthAgainstAnIndependentSearch(t *testing.T) {
	data := bayreuth(t)
	data.roads = slices.DeleteFunc(data.roads, func(way *osm.Way) bool {
		return accessOn(way.Tags, forward) == destination || accessOn(way.Tags, backward) == destination
	})
	maps.DeleteFunc(data.barriers, func(_ osm.NodeID, b barrier) bool { return b.access == destination })
	free := *data
	free.restrictions = nil
	r := mustRouter(t, data)
	if !r.network.Prepared() {
		t.Fatal("the network is not prepared")
	}
	moveAt := func(p spot) move {
		s := r.segments[p.segment]
		return move{s.way, s.from, s.to}
	}
	rest := func(p spot) float64 { return (1 - p.share) * r.segments[p.segment].seconds }
	random := rand.New(rand.NewPCG(1, 1))
	restricted := 0
	for range 20 {
		start := spot{random.IntN(len(r.segments)), random.Float64()}
		times := quickest(data, moveAt(start))
		freeTimes := quickest(&free, moveAt(start))
		for range 50 {
			goal := spot{random.IntN(len(r.segments)), random.Float64()}
			if goal.segment == start.segment {
				continue
			}
			between, reachable := times[moveAt(goal)]
			routes, err := r.routes(t.Context(), request{}, []spot{start}, []spot{goal})
			if reachable != (err == nil) {
				t.Fatalf("%v to %v: %v, but reachable is %v", start, goal, err, reachable)
			}
			if !reachable {
				continue
			}
			want := rest(start) + between - rest(goal)
			_, got := routes[0].total()
			if math.Abs(got-want) > 1e-6 {
				t.Fatalf("%v to %v: got %v s, want %v s", start, goal, got, want)
			}
			if between > freeTimes[moveAt(goal)] {
				restricted++
			}
		}
	}
	t.Logf("restrictions lengthen %d of 1,000 routes", restricted)
	if restricted == 0 {
		t.Error("no route met a restriction")
	}
}

// snapEnds snaps both positions of a request, so that there is a route between them.
func snapEnds(b *testing.B, r *router, req request) plan {
	start, err := r.snap(req.from, req.maxGap, func(i int) bool { return r.main.reaches[i] })
	if err != nil {
		b.Fatal(err)
	}
	goal, err := r.snap(req.to, req.maxGap, func(i int) bool { return r.main.reachedFrom[i] })
	if err != nil {
		b.Fatal(err)
	}
	return plan{start: start, goal: goal}
}

// BenchmarkBayreuth times the parts of one request.
func BenchmarkBayreuth(b *testing.B) {
	r := mustRouter(b, bayreuth(b))
	requests := randomRequests(r)
	var ends []plan
	for _, req := range requests {
		ends = append(ends, snapEnds(b, r, req))
	}
	b.Run("SnapBothEnds", func(b *testing.B) {
		for i := 0; b.Loop(); i++ {
			snapEnds(b, r, requests[i%len(requests)])
		}
	})
	routing := func(req request) func(*testing.B) {
		return func(b *testing.B) {
			for i := 0; b.Loop(); i++ {
				p := ends[i%len(ends)]
				_, err := r.routes(b.Context(), req, p.start.spots, p.goal.spots)
				if err != nil {
					b.Fatal(err)
				}
			}
		}
	}
	b.Run("Route", routing(request{}))
	b.Run("RouteAvoidingTolls", routing(request{avoidTolls: true}))
	b.Run("RouteWithTwoAlternatives", routing(request{alternatives: 2}))
}
