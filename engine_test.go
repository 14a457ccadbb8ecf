package astar

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"math"
	"math/rand/v2"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"
	"unsafe"

	"github.com/astar/astar/internal/threshold"
)

func TestChooseEngine(t *testing.T) {
	grid := traits{basic: cellByCell, jumpable: true}
	rough := traits{basic: cellByCell}
	roads := traits{basic: nodeByNode, reversible: true}
	prepared := traits{basic: nodeByNode, prepared: true, reversible: true}
	type with = func(*search[Point])
	plain := func(s *search[Point]) { s.plain = true }
	limited := func(s *search[Point]) { s.maxNodes = 5 }
	weighted := func(s *search[Point]) { s.weight = 2 }
	closest := func(s *search[Point]) { s.closest = true }
	fellBack := func(s *search[Point]) { s.fellBack = true }
	matrix := func(s *search[Point]) { s.job = everyPair }
	nearest := func(s *search[Point]) { s.job = everyGoal }
	for name, c := range map[string]struct {
		traits   traits
		guide    guideKind
		goals    int
		with     []with
		engine   engineKind
		unguided bool
	}{
		"own graph":           {traits{}, byMetric, 1, nil, ownEdges, false},
		"crowd of goals":      {traits{}, byUser, 999, nil, ownEdges, true},
		"crowd under a limit": {traits{}, byUser, 999, []with{limited}, ownEdges, false},
		"grid":                {grid, byDefault, 1, nil, jumpPoints, false},
		"several goals":       {grid, byDefault, 4, []with{closest, weighted}, jumpPoints, false},
		"IsGoal":              {grid, byUser, 0, nil, cellByCell, false},
		"rough grid":          {rough, byDefault, 1, nil, cellByCell, false},
		"Plain":               {grid, byDefault, 1, []with{plain}, cellByCell, false},
		"rule in the way":     {grid, byDefault, 1, []with{fellBack}, cellByCell, false},
		"limit missed":        {grid, byDefault, 1, []with{fellBack, limited}, cellByCell, false},
		"field":               {grid, noGoal, 0, nil, cellByCell, false},
		"Plain field":         {grid, noGoal, 0, []with{plain}, cellByCell, false},
		"network":             {roads, byLandmarks, 1, nil, followingRoads, false},
		"network, own guide":  {roads, byUser, 1, nil, nodeByNode, false},
		"network with Weight": {roads, byMetric, 1, []with{weighted}, nodeByNode, false},
		"network, limit":      {roads, byMetric, 1, []with{fellBack, limited}, nodeByNode, false},
		"prepared":            {prepared, byMetric, 3, []with{weighted}, byHierarchy, false},
		"prepared, crowd":     {prepared, byMetric, 9999, []with{limited}, followingRoads, false},
		"no heuristic":        {roads, byDefault, 2, nil, fromBothEnds, false},
		"reversible":          {traits{reversible: true}, byDefault, 1, nil, fromBothEnds, false},
		"edges disagree":      {traits{reversible: true}, byDefault, 1, []with{fellBack}, ownEdges, false},
		"nearest on a grid":   {grid, byDefault, 5, []with{nearest}, cellByCell, false},
		"nearest on roads":    {prepared, byDefault, 5, []with{nearest}, followingRoads, false},
		"prepared, own guide": {prepared, byUser, 1, nil, nodeByNode, false},
		"prepared field":      {prepared, noGoal, 0, nil, nodeByNode, false},
		"prepared matrix":     {prepared, noGoal, 0, []with{matrix, limited}, byHierarchy, false},
		"Plain matrix":        {prepared, noGoal, 0, []with{matrix, plain}, nodeByNode, false},
	} {
		var s search[Point]
		s.weight = 1
		s.Goals = make([]Point, c.goals)
		s.guide.kind = c.guide
		for _, set := range c.with {
			set(&s)
		}
		engine := s.chooseEngine(&c.traits)
		if unguided := s.skipsHeuristic(&c.traits, engine); engine != c.engine || unguided != c.unguided {
			t.Errorf("%s: engine %d, unguided %v", name, engine, unguided)
		}
	}
}

func TestRepeatedEndsAreNotHashedAgain(t *testing.T) {
	var network Network[string]
	s := Searcher[string]{Graph: &network}
	q := Query[string]{Starts: []string{"a"}, Goals: []string{"c", "b"}}
	if err := errors.Join(network.AddEdge("a", "b", 1), network.AddEdge("b", "c", 1)); err != nil {
		t.Fatal(err)
	}
	for range 2 {
		if path, err := s.Find(t.Context(), q); err != nil || path.Cost != 1 {
			t.Fatal(path, err)
		}
		clear(network.table.slots)
	}
}

// preparedSearch returns a search of a grid whose start is open, and whose loop has not run.
func preparedSearch(t *testing.T, s *Searcher[Point], start Point, goals ...Point) *search[Point] {
	t.Helper()
	search, err := s.acquire(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(s.release)
	search.Query = Query[Point]{Starts: []Point{start}, Goals: goals}
	if err := cmp.Or(search.begin(), search.prepare(t.Context())); err != nil {
		t.Fatal(err)
	}
	return search
}

// step expands so many nodes.
func (s *search[N]) step(t *testing.T, expansions int) {
	s.tree.allow(expansions)
	if err := s.tree.run(t.Context(), s.expander, s); err != errPaused {
		t.Fatalf("the search ended with %v", err)
	}
}

// With a slack that lets nothing by, a step that would improve a cell is not even tried.
func TestStepsAreSifted(t *testing.T) {
	for _, dear := range []float64{1, 5} {
		for _, sieveShut := range []bool{false, true} {
			g, _ := NewGrid(9, 9, Eight|UnitDiagonals)
			_ = g.SetCost(Pt(0, 8), dear)
			s := preparedSearch(t, &Searcher[Point]{Graph: g, Plain: true}, Pt(4, 4), Pt(8, 4))
			beside := g.terrain().id(Pt(4, 3))
			s.tree.open(beside, 99, estimate{})
			if sieveShut {
				s.spaces.grid.cells.tieSlack = -1 << 60
			}
			s.step(t, 1)
			if improved := s.tree.distance(beside) == 1; improved == sieveShut {
				t.Errorf("dearest cell %v, sieve shut %v: improved %v", dear, sieveShut, improved)
			}
		}
	}
}

func TestWholeSumsNeedNoCarry(t *testing.T) {
	for _, c := range []struct {
		moves Moves
		cost  float64
		whole bool
	}{{Four, 3, true}, {HexOddRows, 1, true}, {Eight, 1, false}, {Four, 0.1, false}, {Four, 1e15, false}} {
		g, _ := loadGrid(9, 9, c.moves, func(Point) float64 { return c.cost })
		s := preparedSearch(t, &Searcher[Point]{Graph: g, Plain: true}, Pt(0, 0), Pt(8, 8))
		if s.tree.uncarried != c.whole {
			t.Errorf("%v at cost %v: uncarried is %v", c.moves, c.cost, s.tree.uncarried)
		}
	}
}

func TestOneGoalNeedsNoGoalBoxes(t *testing.T) {
	for moves, want := range map[Moves]float64{Four: 10, Eight: 4 + 3*math.Sqrt2, HexOddRows: 9} {
		g, _ := NewGrid(9, 9, moves)
		s := preparedSearch(t, &Searcher[Point]{Graph: g}, Pt(0, 0), Pt(7, 3))
		s.spaces.grid.boxes.scale = 0
		if got := s.space.estimate(g.terrain().id(Pt(0, 0))).cost; math.Abs(got-want) > 1e-9 {
			t.Errorf("%v: the estimate is %v, want %v", moves, got, want)
		}
	}
}

func TestOneGoalReadsOneRowOfLandmarks(t *testing.T) {
	g, start, goal, _ := ParseGrid("S#G\n.#.\n...", Four)
	landmarks, _ := g.Landmarks(t.Context(), LandmarkOptions{})
	s := preparedSearch(t, &Searcher[Point]{Graph: g, Heuristic: landmarks}, start, goal)
	s.spaces.grid.landmarks.beyond = nil
	if got := s.space.estimate(g.terrain().id(start)).cost; got != 6 {
		t.Errorf("the estimate is %v, want 6", got)
	}
}

func TestClosestAimsAtStandIns(t *testing.T) {
	g, _ := NewGrid(300, 300, Eight)
	_ = g.SetCost(Pt(170, 150), infinity)
	s := Searcher[Point]{Graph: g, Plain: true, Closest: true}
	if path, _ := s.Search(t.Context(), Pt(150, 150), Pt(170, 150)); path.Cost != 19 || path.Expanded > 40 {
		t.Errorf("cost %v after %d expansions", path.Cost, path.Expanded)
	}
}

func TestSweepsLeaveRecords(t *testing.T) {
	g, start, goal, _ := ParseGrid("S.......\n........\n#.#.#.#.\n........\n#######.\nG.......", Four)
	s := preparedSearch(t, &Searcher[Point]{Graph: g}, start, goal)
	s.step(t, 1)
	if passed := g.terrain().id(Pt(1, 0)); !s.tree.isClosed(passed) {
		t.Error("a sweep left no record at a cell with a branch")
	}
}

func TestCellsThatARuleLeavesAloneAreFlat(t *testing.T) {
	g, _ := NewGrid(9, 9, Eight)
	view, _ := g.With(Rules{Cost: func(p Point, cost float64) float64 { return cost + float64(p.X/8) }})
	s := preparedSearch(t, &Searcher[Point]{Graph: view}, Pt(0, 0))
	memo := &s.spaces.grid.memo
	for p, want := range map[Point]bool{Pt(4, 4): true, Pt(7, 4): false} {
		memo.cost(g.terrain().id(p))
		if got := memo.untouchedAround(g.terrain(), g.terrain().id(p), 1); got != want {
			t.Errorf("%v: untouched is %v", p, got)
		}
	}
}

func TestAGoalInPlainSightNeedsNoSearch(t *testing.T) {
	for _, moves := range []Moves{Four, Eight, EightSqueeze | UnitDiagonals} {
		g, _ := NewGrid(30, 30, moves)
		_ = g.SetCost(Pt(29, 29), 5)
		for i := range 21 * 21 {
			s := Searcher[Point]{Graph: g}
			goal := Pt(i%21, i/21)
			path, err := s.Search(t.Context(), Pt(10, 10), goal)
			if want := g.Estimate(Pt(10, 10), goal); err != nil || math.Abs(path.Cost-want) > 1e-9 || path.Expanded > 1 {
				t.Fatalf("%v to %v: %v, %v", moves, goal, path, err)
			}
		}
	}
}

func TestRepairsMatchARebuild(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for round := range 60 {
		width, height, moves := 1+random.IntN(70), 1+random.IntN(12), Four+Moves(round%4)
		g, _ := NewGrid(width, height, moves)
		view, _ := g.With([]Rules{{}, {Size: 3}, {Radius: 1.2}}[round%3])
		for range 40 {
			for range 1 + random.IntN(5) {
				_ = g.SetCost(Pt(random.IntN(width), random.IntN(height)), []float64{infinity, 1, infinity, 0.5, 7}[random.IntN(5)])
			}
			edited, _ := view.settled(checkpoint{})
			fresh, _ := newTerrain(width, height, moves, view.Cost)
			_, _ = edited.needJumps(checkpoint{}), fresh.needJumps(checkpoint{})
			if !slices.Equal(edited.jumps.cells, fresh.jumps.cells) || !slices.Equal(edited.costRanges, fresh.costRanges) ||
				!slices.Equal(edited.around, fresh.around) || edited.texture != fresh.texture {
				t.Fatalf("round %d: the repair differs from a rebuild\n%s", round, view.Draw(nil))
			}
		}
	}
}

func TestSmallEditsDoNotForceARebuild(t *testing.T) {
	g, _ := NewGrid(200, 200, Eight)
	view, _ := g.With(Rules{Size: 2})
	for i, g := range []*Grid{g, view} {
		terrain, _ := g.settled(checkpoint{})
		_, _ = terrain.needRegions(checkpoint{}), terrain.needJumps(checkpoint{})
		corner := Pt(50+50*i, 50)
		eachCell(image.Rect(-1, -1, 3, 3), func(p Point) {
			if !p.In(image.Rect(0, 0, 2, 2)) {
				_ = g.SetCost(corner.Add(p), infinity)
			}
		})
		_ = g.SetCost(Pt(7, 7+i), 3)
		if now, _ := g.settled(checkpoint{}); now != terrain || !terrain.knowsRegions() || !repairs(terrain) ||
			terrain.regions.of(terrain.id(corner)) == terrain.regions.of(terrain.id(Pt(0, 0))) {
			t.Errorf("grid %d: walling in a pocket was not repaired in place", i)
		}
	}
}

func TestDoorThatSplitsTheMapCostsNoRebuild(t *testing.T) {
	g, _ := loadGrid(300, 300, Eight, func(p Point) float64 { return map[bool]float64{true: infinity, false: 1}[p.X == 150 && p.Y != 9] })
	_ = g.SetCost(Pt(150, 9), infinity)
	if _, err := Search(g, Pt(0, 0), Pt(20, 7), nil); err != nil || g.terrain().knowsRegions() {
		t.Errorf("a short query gave %v, or the regions were worked out for it", err)
	}
	if path, err := Search(g, Pt(0, 0), Pt(200, 7), nil); err != ErrNoPath || path.Expanded != 0 || !g.terrain().knowsRegions() {
		t.Errorf("a query through the door gave %v, %v", path, err)
	}
}

func TestBodiesAreSharedAndBounded(t *testing.T) {
	g, _ := NewGrid(40, 40, Eight)
	settled := func(r Rules) *terrain {
		view, _ := g.With(r)
		t, _ := view.settled(checkpoint{})
		return t
	}
	if first := settled(Rules{Size: 2}); settled(Rules{Size: 2}) != first || settled(Rules{Radius: 1}) != settled(Rules{Radius: 1.01}) {
		t.Error("two views of one shape do not share it")
	}
	for size := range 30 {
		settled(Rules{Size: size})
	}
	if kept := len(g.terrain().bodies.layers.entries); kept != threshold.CacheRoom {
		t.Errorf("%d shapes are kept, want %d", kept, threshold.CacheRoom)
	}
}

// repairs brings the jumps up to date, and reports whether that took no new build.
func repairs(t *terrain) bool {
	for !t.jumps.current(t.log) {
		if _ = t.jumps.step(t.log, &t.jumps); !t.jumps.complete() {
			return false
		}
	}
	return true
}

// Edits come in batches, so that walls touch and pockets have several doors.
func TestRepairedRegionsMatchFreshOnes(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 3))
	repaired := 0
	for round := range 400 {
		moves := []Moves{Four, Eight, EightCutCorners, EightSqueeze, HexOddRows}[round%5]
		g, _ := NewGrid(4+random.IntN(9), 4+random.IntN(9), moves)
		view, _ := g.With(Rules{Radius: 0.4 * float64(round%2)})
		anywhere := func() Point { return Pt(random.IntN(g.Bounds().Dx()), random.IntN(g.Bounds().Dy())) }
		for range 25 {
			for range 1 + random.IntN(6) {
				p := anywhere()
				_ = g.SetCost(p, []float64{1, 1, infinity}[random.IntN(3)])
				if q := p.Add(steps[random.IntN(8)]); round%3 == 0 {
					_, _ = g.SetEdge(p, q, infinity), g.SetEdge(q, p, infinity)
				}
			}
			edited, _ := view.settled(checkpoint{})
			fresh := edited.clone()
			fresh.regions = regions{terrain: fresh}
			repaired += oneIf(edited.knowsRegions())
			_, _ = edited.needRegions(checkpoint{}), fresh.needRegions(checkpoint{})
			there, back := map[int32]int32{}, map[int32]int32{}
			for id := range int32(len(fresh.costs)) {
				a, b := edited.regions.of(id), fresh.regions.of(id)
				there[a], back[b] = cmp.Or(there[a], b), cmp.Or(back[b], a)
				if there[a] != b || back[b] != a {
					t.Fatalf("round %d: the region of %v differs\n%s", round, fresh.point(id), view.Draw(nil))
				}
			}
		}
	}
	if repaired < 400*25/2 {
		t.Errorf("only %d batches were repaired", repaired)
	}
}

func lattice(side, bends int) *Network[Point] {
	n := new(Network[Point])
	for line := 0; line <= side*bends; line += bends {
		for along := range side * bends {
			_ = n.AddTwoWay(Pt(along, line), Pt(along+1, line), float64(1+(along*7+line)%5))
			_ = n.AddTwoWay(Pt(line, along), Pt(line, along+1), float64(1+(along+line*3)%7))
		}
	}
	return n
}

func TestHierarchyIsSmallAndShallow(t *testing.T) {
	var line Network[Point]
	for x := range 20_000 {
		_ = line.AddTwoWay(Pt(x, 0), Pt(x+1, 0), 1)
	}
	for name, c := range map[string]struct {
		network      *Network[Point]
		arcs, height int
	}{"streets": {lattice(40, 1), 18, 150}, "bends": {lattice(20, 8), 3, 90}, "line": {&line, 3, 60}} {
		_ = c.network.Prepare(t.Context(), PrepareOptions{})
		if s := c.network.prepared; len(s.heads) > c.arcs*len(s.rankOf) || s.height > c.height {
			t.Errorf("%s: %d shortcut arcs for %d nodes, %d high", name, len(s.heads), len(s.rankOf), s.height)
		}
	}
}

func TestOneChangeIsRepairedLocally(t *testing.T) {
	n := lattice(20, 4)
	_ = n.Prepare(t.Context(), PrepareOptions{})
	h := n.prepared
	for edge := 0; edge < n.EdgeCount(); edge += 97 {
		_ = n.SetEdgeCost(edge, float64(edge%9))
		if _, err := Search(n, Pt(0, 0), Pt(80, 80), nil); err != nil {
			t.Fatal(err)
		}
	}
	_ = n.SetEdgeCost(5, 77)
	if edits, _ := n.log.since(h.cursor); !h.follow(edits) || !h.repairSome() {
		t.Error("one change took a full customization")
	}
	whole := newHierarchy(h.hierarchyShape, &n.edgeStore)
	if _ = whole.need(checkpoint{}, &n.log, whole); !slices.Equal(h.unpackings, whole.unpackings) {
		t.Error("the repairs differ from a full customization")
	}
}

func TestAnEditRewritesFewJumps(t *testing.T) {
	g, _ := loadGrid(5000, 3, Eight, func(Point) float64 { return 1 })
	terrain := g.terrain()
	before := slices.Clone(terrain.jumps.cells)
	eachCell(image.Rect(2500, 0, 2501, 3), func(p Point) { _ = g.SetCost(p, infinity) })
	_ = terrain.needJumps(checkpoint{})
	changed := 0
	for id, jumps := range terrain.jumps.cells {
		changed += oneIf(jumps != before[id])
	}
	if changed > 2000 {
		t.Errorf("the jumps of %d cells changed", changed)
	}
}

func TestFencesAndDoorsAreNeitherBridgesNorPortals(t *testing.T) {
	g, start, goal, _ := ParseGrid("S.#..\n..#.G", Eight)
	_ = errors.Join(g.SetEdge(Pt(1, 0), Pt(3, 0), 1), g.SetEdge(Pt(0, 0), Pt(0, 1), infinity), g.SetEdge(Pt(0, 1), Pt(1, 1), 5))
	if _, err := Search(g, start, goal, nil); err != nil {
		t.Fatal(err)
	}
	terrain := g.terrain()
	delete(terrain.edges.out, terrain.id(Pt(1, 0))) // which only a search of all the edges would miss
	_ = g.SetEdge(Pt(0, 1), Pt(1, 1), 6)
	terrain.undercuts()
	if len(terrain.edges.bridges) != 1 || len(terrain.portals.entries) != 1 {
		t.Errorf("bridges %v, portals %v", terrain.edges.bridges, terrain.portals.entries)
	}
}

func TestKDTree(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	draw := func() position {
		return position{float64(random.IntN(99)), random.Float64() * 99, float64(random.IntN(2))}
	}
	for _, m := range []Metric{Manhattan, Octile, spatial} {
		var tree kdTree
		for range 2000 {
			tree.points = append(tree.points, draw())
		}
		for i := range 200 {
			p, want := draw(), 1.5
			for _, q := range tree.points {
				want = min(want, m.between(p, q))
			}
			if got := tree.nearest(m, p, 1.5); got != want {
				t.Fatalf("%v from %v: %v, want %v", m, p, got, want)
			}
			if i == 0 && (len(tree.nodes) < 3 || len(tree.nodes) > 100) {
				t.Errorf("one query made %d nodes", len(tree.nodes))
			}
		}
	}
}

func TestTheFirstOfManyFreePathsNeedsNoSearch(t *testing.T) {
	g, _ := loadGrid(40, 40, Eight, func(Point) float64 { return 0 })
	set, err := (&Searcher[Point]{Graph: g}).AllCheapest(t.Context(), Pt(0, 0), Pt(39, 39))
	if err != nil {
		t.Fatal(err)
	}
	w := set.newWalker()
	w.walk(set.source(), func(v int32) bool { return v == set.sink() }, func([]int32) bool { return false })
	if w.work > 50 {
		t.Errorf("it looked at %d steps", w.work)
	}
}

func TestALargeDiscIsFittedInFewReadsAndSmallChunks(t *testing.T) {
	g, _ := NewGrid(900, 900, Eight)
	var scan bodyScan
	scan.begin(newBody(shape{size: 1, radius: 300}, g.terrain()), g.terrain(), g.Bounds())
	total := 0
	for !scan.area.Empty() {
		_, work := scan.nextRow()
		if total += work; work > 2*threshold.Chunk {
			t.Fatalf("a row took %d", work)
		}
	}
	if total > 3*900*900 {
		t.Errorf("the work was %d", total)
	}
}

func TestABodyLooksOnlyAtMarkedCells(t *testing.T) {
	g, _ := NewGrid(30, 30, Eight)
	_ = errors.Join(g.SetEdge(Pt(15, 15), Pt(16, 15), infinity), g.SetEdge(Pt(16, 15), Pt(15, 15), infinity))
	terrain := g.terrain()
	b := newBody(shape{size: 1, radius: 9}, terrain)
	if !b.straddles(terrain, Pt(14, 14), nil) || b.straddles(terrain, Pt(14, 14), []Point{Pt(14, 14)}) {
		t.Error("the list of marked cells is not what it goes by")
	}
}

func TestCornersRememberWhatTheySee(t *testing.T) {
	g, _ := NewGrid(200, 40, Eight)
	eachCell(image.Rect(20, 10, 22, 40), func(p Point) { _ = g.SetCost(p, infinity) })
	eachCell(image.Rect(40, 0, 42, 40), func(p Point) { _ = g.SetCost(p, infinity) })
	used := func() int {
		if path, err := g.AnyAngle(t.Context(), Vec{5, 30}, Vec{35, 30}); err != nil || path.Expanded != 3 {
			t.Fatal(path, err)
		}
		return g.terrain().sightTable().cache.Load().used
	}
	first := used()
	_ = g.SetCost(Pt(150, 20), infinity)
	if first == 1 || used() != first {
		t.Errorf("%d words, and then %d after an edit out of sight", first, used())
	}
}

func TestWaypointsOutOfSightAreNotTried(t *testing.T) {
	g, _ := NewGrid(2000, 3, Eight)
	sight := waypointSight{t: g.terrain()}
	for x := 0; x < 2000; x += 2 {
		_ = errors.Join(g.SetCost(Pt(x+1, 1), infinity), g.SetCost(Pt(x+1, x&2), infinity))
		sight.route = append(sight.route, Pt(x, 1))
	}
	if !sight.listNearby(0) || len(sight.found) > 3 || len(sight.candidates(900)) > 0 {
		t.Errorf("it would try %v", sight.found)
	}
}

func TestEvenDistancesComeFromABreadthFirstSearch(t *testing.T) {
	for _, moves := range []Moves{Four, Eight | UnitDiagonals} {
		g, start, goal, _ := ParseGrid("S...#...\n.##.#.#.\n....#.#.\n.#....#G", moves)
		s := Searcher[Point]{Graph: g}
		search, _ := s.acquire(t.Context())
		job := fleetJob[Point]{search: search, starts: []Point{start}, goals: []Point{goal}}
		if err := job.begin(t.Context()); err != nil {
			t.Fatal(err)
		}
		m, slow := job.roadmap, job.units[0]
		slow.distance(slow.start)
		fast := newUnit(m, slow.start, slow.goal)
		m.measureAll([]*unit{fast})
		if !fast.knows(fast.start) || len(m.workers[0].queue) == 0 {
			t.Errorf("%v: the second unit was not measured on the flat table", moves)
		}
		for node := range int32(m.size()) {
			if fast.distance(node) != slow.distance(node) {
				t.Errorf("%v: node %d is %v away, not %v", moves, node, fast.distance(node).value(), slow.distance(node).value())
			}
		}
	}
}

func TestGenerationWrapsAround(t *testing.T) {
	g, start, goal, _ := ParseGrid("S..#....\n.#.#.##.\n.#...#.G", Eight)
	var network Network[Point]
	for i := range 24 {
		for _, e := range g.AppendEdges(nil, Pt(i%8, i/8)) {
			_ = network.AddEdge(Pt(i%8, i/8), e.To, e.Cost)
		}
	}
	for _, s := range []*Searcher[Point]{{Graph: g}, {Graph: g, Plain: true}, {Graph: GraphFunc[Point](g.AppendEdges)}, {Graph: &network}} {
		_, _ = s.Search(t.Context(), start, goal)
		f := &s.last.tree
		clear(f.records)
		// Leave records in the first generation and in the last.
		for i, generation := range []uint32{0, math.MaxUint32 - 2*generationStep + 1, math.MaxUint32 - generationStep + 1, generationStep} {
			f.generation = generation
			path, err := s.Search(t.Context(), start, goal)
			if err != nil || path.Cost != 13 {
				t.Errorf("%T, search %d: %v, %v; want cost 13", s.Graph, i, path, err)
			}
			if i == 2 && f.generation != generationStep {
				t.Errorf("the generation did not wrap: it is %d", f.generation)
			}
			start, goal = goal, start
		}
	}
}

func TestTwoTreesShareOneSpace(t *testing.T) {
	g, start, goal, _ := ParseGrid("S..#....\n.#.#.##.\n.#...#.G", Four)
	var space gridSpace
	var trees [2]searchTree
	_ = space.bind(&request[Point]{}, &ends{}, g)
	ids := [2]int32{g.terrain().id(start), g.terrain().id(goal)}
	for i := range trees {
		trees[i].reset(&dijkstra, g.size())
		trees[i].open(ids[i], 0, estimate{})
	}
	engine, _ := space.engine(checkpoint{}, &plan{engine: cellByCell}, &trees[0])
	for turn := range 2 * g.size() {
		tree := &trees[turn%2]
		tree.allow(1)
		_ = tree.run(t.Context(), engine, nil)
	}
	if there, back := trees[0].distance(ids[1]), trees[1].distance(ids[0]); there != 13 || back != 13 {
		t.Errorf("costs %v and %v, want 13 each way", there, back)
	}
}

func TestQueuePopsInOrder(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	var q queue
	for round := range 60 {
		const size = 1500
		strict, rises := round%2 == 0, []int{3, 80, 1 << 20}[round%3]
		records, want := make([]record, size), map[int32]entry{}
		q.reset(false, strict)
		if perCost := []float64{0, 0, 0.1, 4, 500, 1e300}[round/10]; perCost > 0 {
			q.setWidth(perCost)
		}
		push := func(id int32, f float64) {
			want[id] = entry{orderedBits(f), random.Uint32N(50), id}
			q.push(id, f, want[id].tie)
		}
		floor := 10.0
		for id := range int32(size) {
			// Mostly ahead of the last pop, as in a search, but not always.
			push(id, max(floor+float64(random.IntN(rises)-rises/10)/4*float64(1+id/1000*999), 0))
			if other, queued := want[random.Int32N(size)]; queued && fromOrderedBits(other.priority) > 1 {
				push(other.item, fromOrderedBits(other.priority)-1)
			}
			for len(want) > 0 && (random.IntN(9) < 3 || id == size-1) {
				popped, queued := want[q.pop(records).item]
				for _, other := range want {
					if !queued || q.mustPrecede(other, popped) {
						t.Fatalf("round %d: popped %v before %v", round, popped, other)
					}
				}
				records[popped.item].mark = closed
				floor = fromOrderedBits(popped.priority)
				delete(want, popped.item)
			}
		}
	}
}

func TestLargeBucketsAreSortedByTies(t *testing.T) {
	const size = 5000
	var q queue
	q.reset(false, false)
	q.setWidth(1)
	for id := range int32(size) {
		q.push(id, 9, uint32(orderedBits(float64(id%40))>>32))
	}
	records := make([]record, size)
	for i := range size {
		if id := q.pop(records).item; int(id%40) != i/(size/40) {
			t.Fatalf("pop %d has an h of %d", i, id%40)
		}
	}
}

// The first rise in f is a poor guide here.
func TestBucketsAreResized(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	var q queue
	q.reset(false, false)
	q.push(0, 1, 0)
	q.pop(make([]record, 1))
	q.push(1, 1.000001, 0)
	for id := range int32(1000) {
		q.push(2+id, 1+random.Float64(), 0)
	}
	if q.heap.Len() > 100 {
		t.Errorf("%d entries are in the heap", q.heap.Len())
	}
}

func TestTheRingIsUsed(t *testing.T) {
	g, _ := NewGrid(99, 99, Eight)
	_ = g.SetCost(Pt(51, 49), infinity)
	for _, s := range []*Searcher[Point]{{Graph: g}, {Graph: g, Plain: true}, {Graph: GraphFunc[Point](g.AppendEdges)}} {
		if _, err := s.Search(t.Context(), Pt(50, 50), Pt(90, 20)); err != nil || s.last.tree.queue.perCost == 0 {
			t.Errorf("%T, Plain %v: the ring is off, error %v", s.Graph, s.Plain, err)
		}
	}
}

func hashOf[N comparable](n N) uint32 { return tableOf[N](nil).hash(n) }

func TestNeighboursHashToOneCacheLine(t *testing.T) {
	const slotsInALine = 16
	type tile struct{ x, y, floor int64 }
	for i := range int64(100) {
		if hashOf(tile{4 * i, -8 * i, 1})^hashOf(tile{4*i + 3, 2 - 8*i, 1}) >= slotsInALine ||
			hashOf(16*i)^hashOf(16*i+9) >= slotsInALine || hashOf(uint16(i)<<8)^hashOf(uint16(i)<<8+1) >= slotsInALine {
			t.Fatalf("neighbours near %d are scattered", i)
		}
	}
}

// checkBytes changes each byte of a value in turn. The hash must change just if the value does.
func checkBytes[N comparable](t *testing.T) {
	t.Helper()
	var zero N
	if hashLayoutOf(reflect.TypeFor[N]()).masks == nil {
		t.Errorf("%T is left to the runtime", zero)
	}
	layout := hashLayoutOf(reflect.TypeFor[N]())
	for i := range unsafe.Sizeof(zero) {
		// Copying a value may drop its padding, so it is hashed where it lies.
		edges := make([]Edge[N], 2)
		unsafe.Slice((*byte)(unsafe.Pointer(&edges[1].To)), i+1)[i] = 1
		edges[1].Cost = 7
		var hashes [2]uint32
		if hashEnds(layout, edges, hashes[:]); (hashes[0] == hashes[1]) != (edges[0].To == edges[1].To) {
			t.Errorf("%T: byte %d changes the hash from %x to %x", zero, i, hashes[0], hashes[1])
		}
	}
}

func TestPlainIntegersHashByTheirBytes(t *testing.T) {
	type padded struct {
		A bool
		B int64
		_ int16
		C [3]uint8
	}
	checkBytes[struct{}](t)
	checkBytes[uint8](t)
	checkBytes[[2]int8](t)
	checkBytes[[3]byte](t)
	checkBytes[int32](t)
	checkBytes[[7]byte](t)
	checkBytes[[9]byte](t)
	checkBytes[Point](t)
	checkBytes[[17]byte](t)
	checkBytes[padded](t)
	checkBytes[[3]padded](t)
	checkBytes[[81]byte](t)
}

func checkEqual[N comparable](t *testing.T, a, b N) {
	t.Helper()
	if a != b || hashOf(a) != hashOf(b) || hashLayoutOf(reflect.TypeFor[N]()).masks != nil {
		t.Errorf("%#v and %#v hash apart, or by their bytes", a, b)
	}
}

func TestEqualValuesWithOtherBytesHashAlike(t *testing.T) {
	type named struct {
		floor int
		name  [1]string
	}
	minusZero := math.Copysign(0, -1)
	checkEqual(t, [2]float64{0, 1}, [2]float64{minusZero, 1})
	checkEqual(t, complex(0, 1), complex(minusZero, 1))
	checkEqual(t, named{1, [1]string{"ab"}}, named{1, [1]string{strings.Clone("ab")}})
	checkEqual[fmt.Stringer](t, Pt(1, 2), Pt(1, 2))
	checkEqual(t, t, t)
}

// Keys on a regular pattern must not pile up in a few slots.
func TestPatternsSpreadOverTheTable(t *testing.T) {
	const count = 1 << 14
	for name, key := range map[string]func(i int64) [4]int64{
		"first": func(i int64) [4]int64 { return [4]int64{i << 20} },
		"equal": func(i int64) [4]int64 { return [4]int64{i << 4, i << 4, i, i} },
		"high":  func(i int64) [4]int64 { return [4]int64{0, i << 48} },
		"last":  func(i int64) [4]int64 { return [4]int64{3: i} },
	} {
		var used idSet
		for i := range int64(count) {
			used.add(int32(hashOf(key(i)) % (4 * count)))
		}
		if len(used.members) < count/2 {
			t.Errorf("%s: %d keys fall in %d slots", name, count, len(used.members))
		}
	}
}

func TestAllocationOutlivesACallerThatGivesUp(t *testing.T) {
	if runtime.GOARCH == "wasm" {
		t.Skip("one thread")
	}
	var e backgroundAllocation[int]
	release := make(chan int)
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := e.await(checkpoint{ctx: ended}, threshold.Background, func() int { return <-release }); err != context.Canceled {
		t.Fatalf("error %v while the work is under way", err)
	}
	release <- 7
	if got, err := e.await(checkpoint{ctx: t.Context()}, threshold.Background, func() int { return 0 }); got != 7 || err != nil {
		t.Errorf("the next caller got %v, %v", got, err)
	}
}

func TestAWorkingSetHoldsWhatComesBack(t *testing.T) {
	var s workingSet[int, *int]
	use := func(keys, from int, bytes int64) (misses int) {
		for key := from; key < from+keys; key++ {
			if s.get(key) == nil {
				s.makeRoom(key, bytes)
				s.put(key, &key)
				misses++
			}
		}
		return misses
	}
	if use(500, 1000, 1); len(s.entries) != threshold.CacheRoom {
		t.Errorf("%d keys that were used once are held", len(s.entries))
	}
	if misses := []int{use(50, 0, 1), use(50, 0, 1), use(50, 0, 1)}; misses[2] != 0 {
		t.Errorf("the misses were %v", misses)
	}
	for range 100 * threshold.IdleRounds {
		use(1, 0, 1)
	}
	if len(s.entries) > threshold.CacheRoom {
		t.Errorf("%d idle keys are held", len(s.entries))
	}
	for range 3 {
		use(21, 0, mostCached/20)
	}
	if misses := use(21, 0, mostCached/20); len(s.entries) != 20 || misses > 2 {
		t.Errorf("with room for 20 of 21, %d are held and %d missed", len(s.entries), misses)
	}
}

func TestEstimateSharesWorkAmongAnyNumberOfGoals(t *testing.T) {
	n := lattice(10, 2)
	_ = n.Prepare(t.Context(), PrepareOptions{})
	var goals goalPotentials
	var held [3][30]*potentials
	for round := range held {
		for goal := range held[round] {
			held[round][goal] = goals.to(int32(goal), n.prepared)
		}
	}
	if held[1] != held[2] || len(goals.byGoal.entries) != 30 {
		t.Errorf("%d goals are held", len(goals.byGoal.entries))
	}
}
