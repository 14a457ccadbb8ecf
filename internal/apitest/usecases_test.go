package apitest

import (
	"context"
	"errors"
	"image"
	"image/color"
	"image/draw"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/astar/astar"
	"github.com/astar/astar/internal/oracle"
)

func TestGameServer(t *testing.T) {
	t.Parallel()
	const side, room = 512, 32
	random := seeded(1)
	world := oracle.RandomModel(random, side, side, astar.Eight, 0, []float64{1, 1, 2, 4})
	var doors []point // the top left cell of each 3×3 doorway
	for _, p := range world.Cells() {
		switch x, y := p.X%room, p.Y%room; {
		case x == 0 && y == 14 || y == 0 && x == 14:
			doors = append(doors, p)
		case (x == 0 || y == 0) && (x+y < 14 || x+y > 16):
			world.Costs[p.Y][p.X] = inf
		}
	}
	grid := world.Grid()
	tank := must(grid.With(astar.Rules{Size: 2}))

	type answer struct {
		Path    astar.Path[point]
		Partial bool
	}
	serve := func(queries [][2]point, goroutines int) []answer {
		answers := make([]answer, len(queries))
		var workers sync.WaitGroup
		for first := range goroutines {
			workers.Add(1)
			go func() {
				defer workers.Done()
				s := astar.Searcher[point]{Graph: tank, MaxExpanded: 5000, Closest: true}
				for i := first; i < len(queries); i += goroutines {
					path, err := s.Search(ctx, queries[i][0], queries[i][1])
					answers[i] = answer{path, err != nil}
				}
			}()
		}
		workers.Wait()
		return answers
	}

	partial, whole := 0, 0
	for range 2 {
		for range 60 {
			door := pick(random, doors)
			cost := map[bool]float64{true: 1, false: inf}[grid.Cost(door) == inf]
			world.Set(grid, door, cost)
			world.Set(grid, door.Add(pt(min(door.X%room, 1), min(door.Y%room, 1))), cost)
		}
		reference := world.Under(astar.Rules{Size: 2}).Oracle()
		// Units leave from a few bases, so that the oracle has little to flood.
		var queries [][2]point
		truths := map[point]map[point]float64{}
		for range 2 {
			base := pt(room*(3+random.IntN(9))+5, room*(3+random.IntN(9))+5)
			truths[base] = oracle.EdgesFunc[point](func(p point) []astar.Edge[point] {
				if astar.Chebyshev.Estimate(p, base) > 130 {
					return nil
				}
				return reference(p)
			}).Distances(base)
			for range 100 {
				queries = append(queries, [2]point{base, base.Add(pt(random.IntN(121)-60, random.IntN(121)-60))})
			}
		}
		answers := serve(queries, 8)
		if !slices.EqualFunc(serve(queries, 1), answers, func(a, b answer) bool {
			return a.Partial == b.Partial && a.Path.Cost == b.Path.Cost && slices.Equal(a.Path.Nodes, b.Path.Nodes)
		}) {
			t.Fatal("1 and 8 goroutines give different answers")
		}
		for i, a := range answers {
			start, end := queries[i][0], last(a.Path.Nodes)
			if a.Path.Nodes[0] != start || a.Path.Expanded > 5000 || a.Partial == (end == queries[i][1]) ||
				a.Path.Cost != reference.Sum(a.Path.Nodes) || !near(a.Path.Cost, truths[start][end]) {
				t.Fatalf("%v: %+v; the best cost to its end is %v", queries[i], a, truths[start][end])
			}
			if a.Partial {
				partial++
			} else {
				whole++
			}
		}
	}
	if partial == 0 || whole == 0 {
		t.Errorf("%d partial and %d whole paths; the job should have both", partial, whole)
	}
}

// playTactics finds a unit's range, and its cheapest place beside an enemy.
func playTactics[N comparable](t *testing.T, board astar.Graph[N], h astar.Heuristic[N], reference oracle.EdgesFunc[N], unit N, besideEnemies []N) {
	s := astar.Searcher[N]{Graph: board, Heuristic: h}
	truth := reference.Distances(unit)

	inRange, want := map[N]float64{}, map[N]float64{}
	for cell, cost := range must(s.FieldFrom(ctx, 12, unit)).All() {
		inRange[cell] = cost
	}
	for cell, cost := range truth {
		if cost <= 12 {
			want[cell] = cost
		}
	}
	if diff := cmp.Diff(want, inRange); diff != "" || len(want) < 20 {
		t.Errorf("range of %d cells: %s", len(want), diff)
	}

	attack, best := must(s.Find(ctx, astar.Query[N]{Starts: []N{unit}, Goals: besideEnemies})), inf
	for _, cell := range besideEnemies {
		best = min(best, oracle.CostIn(truth, cell))
	}
	if attack.Cost != best || reference.Sum(attack.Nodes) != best || !slices.Contains(besideEnemies, last(attack.Nodes)) {
		t.Errorf("attack %v, want cost %v", attack, best)
	}
}

func TestTactics(t *testing.T) {
	t.Parallel()
	random := seeded(3)
	world := oracle.RandomModel(random, 60, 60, astar.Four, 0.1, []float64{1, 1, 2, 3})
	unit, enemies := pt(30, 30), []point{pt(5, 5), pt(50, 12), pt(44, 47), pt(12, 40), pt(57, 30)}
	world.Costs[unit.Y][unit.X] = 1
	beside := func(steps ...point) (cells []point) {
		for _, enemy := range enemies {
			for _, step := range steps {
				cells = append(cells, enemy.Add(step))
			}
		}
		return cells
	}
	occupied := astar.Rules{Cost: func(p point, cost float64) float64 {
		if slices.Contains(enemies, p) {
			return inf
		}
		return cost
	}}
	board, ruled := must(world.Grid().With(occupied)), world.Under(occupied)
	playTactics(t, board, nil, ruled.Oracle(), unit, beside(pt(1, 0), pt(-1, 0), pt(0, 1), pt(0, -1)))

	s := astar.Searcher[point]{Graph: board}
	rally, truth := must(s.FieldTo(ctx, inf, unit)), ruled.Oracle().Reversed(ruled.Cells()).Distances(unit)
	open := ruled.OpenCells()
	for range 500 {
		start := pick(random, open)
		at, spent := start, 0.0
		for next, moving := rally.Next(at); moving; next, moving = rally.Next(at) {
			at, spent = next, spent+ruled.Oracle().Sum([]point{at, next})
		}
		if want, reachable := truth[start]; spent != want || reachable != (at == unit) {
			t.Fatalf("a unit from %v stops at %v having spent %v, want %v", start, at, spent, want)
		}
	}

	hexSteps := []point{pt(1, 0), pt(-1, 0), pt(0, 1), pt(0, -1), pt(1, -1), pt(-1, 1)} // axial coordinates
	hexes := oracle.EdgesFunc[point](func(from point) (edges []astar.Edge[point]) {
		for _, step := range hexSteps {
			edges = append(edges, astar.Edge[point]{To: from.Add(step), Cost: ruled.Cost(from.Add(step))})
		}
		return edges
	})
	playTactics(t, hexes, astar.Chebyshev, hexes, unit, beside(hexSteps...))
}

func TestRobot(t *testing.T) {
	t.Parallel()
	scan := image.NewGray(image.Rect(0, 0, 48, 32))
	draw.Draw(scan, scan.Rect, image.White, point{}, draw.Src)
	draw.Draw(scan, image.Rect(14, 0, 17, 24), image.Black, point{}, draw.Src)
	draw.Draw(scan, image.Rect(30, 8, 34, 32), image.NewUniform(color.Gray{Y: 205}), point{}, draw.Src) // unknown
	floor := must(astar.GridFromImage(scan, astar.Eight, nil))

	const tolerance = 2.5
	start, dock, poses := facing{pt(2, 2), pt(1, 0)}, pt(44, 28), turning(floor, 3)
	docking := astar.Query[facing]{
		Starts:   []facing{start},
		IsGoal:   func(p facing) bool { return astar.Euclidean.Estimate(p.at, dock) <= tolerance },
		Estimate: func(p facing) float64 { return max(astar.Euclidean.Estimate(p.at, dock)-tolerance, 0) },
	}
	planner := astar.Searcher[facing]{Graph: poses}
	inTime, cancel := context.WithTimeout(ctx, time.Hour)
	defer cancel()
	plan, best := must(planner.Find(inTime, docking)), inf
	for p, cost := range poses.Distances(start) {
		if docking.IsGoal(p) {
			best = min(best, cost)
		}
	}
	if !near(plan.Cost, best) || plan.Cost != poses.Sum(plan.Nodes) || !docking.IsGoal(last(plan.Nodes)) {
		t.Errorf("plan %v, want cost %v", plan, best)
	}

	tooLate, cancel := context.WithDeadline(ctx, time.Time{})
	defer cancel()
	if _, err := planner.Find(tooLate, docking); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("past the deadline: %v", err)
	}
}

// A strategy game has units of three sizes, half of them unable to swim, and
// each tick a building goes up and another comes down.
func TestStrategyGame(t *testing.T) {
	t.Parallel()
	const water = 4
	random := seeded(5)
	world := oracle.RandomModel(random, 48, 48, astar.Eight, 0, []float64{1}).Blobs(random, 60, 14, []float64{1.5, 2, water, water})
	grid, dry := world.Grid(), func(_ point, cost float64) float64 { return max(cost, map[float64]float64{water: inf}[cost]) }
	var kinds []astar.Rules
	var units []*astar.Grid
	for i := range 6 {
		kinds = append(kinds, astar.Rules{Size: 1 + i/2, Fixed: true, Cost: []func(point, float64) float64{nil, dry}[i%2]})
		units = append(units, must(grid.With(kinds[i])))
	}
	var buildings []map[point]float64
	found := 0
	for tick := range 24 {
		corner, ground := pt(random.IntN(45), random.IntN(45)), map[point]float64{}
		for i := range 16 {
			if p := corner.Add(pt(i%4, i/4)); world.Cost(p) < inf {
				ground[p] = world.Cost(p)
				world.Set(grid, p, inf)
			}
		}
		if buildings = append(buildings, ground); tick >= 8 {
			for p, cost := range buildings[tick-8] {
				world.Set(grid, p, cost)
			}
		}
		seen := world.Under(kinds[tick%6])
		reference, open := seen.Oracle(), seen.OpenCells()
		start := pick(random, open)
		truth := reference.Distances(start)
		for range 10 {
			goal := pick(random, open)
			found += min(len(wantCheapest(t, reference, &astar.Searcher[point]{Graph: units[tick%6]}, start, goal, oracle.CostIn(truth, goal)).Nodes), 1)
		}
	}
	if found < 100 || found == 240 {
		t.Errorf("%d of 240 orders had a path; the game should have both kinds", found)
	}
}
