package apitest

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"testing"

	"github.com/astar/astar"
	"github.com/astar/astar/internal/oracle"
)

var turnCosts = []func(int) float64{
	func(int) float64 { return 0 },
	func(int) float64 { return 0.01 },
	func(degrees int) float64 { return float64(degrees*degrees) / 3000 },
	func(degrees int) float64 { return map[bool]float64{true: inf, false: 1}[degrees > 90] },
	func(degrees int) float64 { return 200 / float64(degrees) },
}

// costAtGoal reads the oracle's costs for a goal, whose heading may be any.
func costAtGoal(truth map[pose]float64, goal pose) float64 {
	least := min(oracle.CostIn(truth, goal), oracle.CostIn(truth, pose{Cell: goal.Cell, Heading: 0}))
	for heading := 15; goal.Heading == 0 && heading <= 360; heading += 15 {
		least = min(least, oracle.CostIn(truth, pose{Cell: goal.Cell, Heading: heading}))
	}
	return least
}

func TestPoses(t *testing.T) {
	t.Parallel()
	var searcher astar.Searcher[pose]
	for seed := range trials(150) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			random := seeded(seed)
			m := oracle.RandomModel(random, 2+random.IntN(7), 2+random.IntN(6), pick(random, oracle.EveryMoves), random.Float64()/5, pick(random, palettes))
			g, rules, turn := m.Grid(), astar.Rules{}, pick(random, turnCosts)
			for range seed % 3 * 3 {
				m.LinkAtRandom(random, g)
			}
			if seed%4 == 0 {
				rules = m.RandomRules(random)
			}
			unit, graph := m.Under(rules), must(g.With(rules)).Poses(turn)
			all, open := unit.Poses(unit.Cells()), unit.Poses(unit.OpenCells())
			if len(open) == 0 {
				return
			}
			s := subject[pose]{graph: graph, oracle: unit.PoseOracle(turn), starts: slices.DeleteFunc(slices.Clone(open), func(p pose) bool { return p.Heading == 0 }), nodes: all}
			s.heuristics = []astar.Heuristic[pose]{astar.MetricOver(astar.Manhattan, func(p pose) (x, y int) { return 9 * p.Cell.X, p.Cell.Y })}
			s.remoteness = func(n, goal pose) float64 { return m.SquaredApart(n.Cell, goal.Cell) }
			for range 8 {
				s.checkEdges(t, pick(random, open))
				s.aims = []pose{pick(random, all), pick(random, all)}
				if s.aims[0].Heading != 0 && s.aims[1].Heading != 0 {
					s.checkRandomQuery(t, random, &searcher)
				}
				checkAnyHeading(t, s, pick(random, open), pose{Cell: pick(random, open).Cell, Heading: 0})
				checkAnyHeading(t, s, pose{Cell: pick(random, open).Cell, Heading: 0}, pick(random, open))
			}

			q := astar.FieldQuery[pose]{Origins: []pose{{Cell: pick(random, open).Cell, Heading: 0}}, Toward: seed%2 == 0}
			field := must((&astar.Searcher[pose]{Graph: graph}).Field(ctx, q))
			m.Set(g, pick(random, m.Cells()), 2)
			if field.Update(ctx) == nil {
				fresh := must((&astar.Searcher[pose]{Graph: graph}).Field(ctx, q))
				for _, p := range all {
					if !near(field.Cost(p), fresh.Cost(p)) {
						t.Fatalf("after an update, %v costs %v; want %v", p, field.Cost(p), fresh.Cost(p))
					}
				}
			}
		})
	}
}

// checkAnyHeading asks every call about ends that may leave their headings open.
func checkAnyHeading(t *testing.T, s subject[pose], start, goal pose) {
	t.Helper()
	want, searcher := costAtGoal(s.oracle.Distances(start), goal), astar.Searcher[pose]{Graph: s.graph}
	costOf := func(path astar.Path[pose], err error) float64 {
		if err == astar.ErrNoPath {
			return inf
		}
		if ok(err); path.Nodes[0] != start || last(path.Nodes).Cell != goal.Cell || !near(path.Cost, s.oracle.Sum(path.Nodes)) {
			t.Fatalf("%v to %v gives %v", start, goal, path)
		}
		return path.Cost
	}
	set, err := searcher.AllCheapest(ctx, start, goal)
	got := map[string]float64{
		"Search":      costOf(searcher.Search(ctx, start, goal)),
		"Deepen":      costOf(searcher.Deepen(ctx, start, goal)),
		"FieldFrom":   costOf(must(searcher.FieldFrom(ctx, inf, start)).Path(goal)),
		"FieldTo":     costOf(must(searcher.FieldTo(ctx, inf, goal)).Path(start)),
		"Until":       costOf(must(searcher.Field(ctx, astar.FieldQuery[pose]{Origins: []pose{start}, Until: []pose{goal}})).Path(goal)),
		"a row":       must(searcher.Matrix(ctx, []pose{start}, []pose{goal}))[0][0],
		"a column":    must(searcher.Matrix(ctx, []pose{start, start}, []pose{goal}))[1][0],
		"AllCheapest": map[bool]float64{true: set.Cost(), false: inf}[err == nil],
	}
	for path, err := range searcher.Nearest(ctx, astar.Query[pose]{Starts: []pose{start}, Goals: []pose{goal}}) {
		got["Nearest"] += costOf(path, err)
	}
	previous, count := want, 0
	for path, err := range searcher.Paths(ctx, start, goal) {
		cost := costOf(path, err)
		if count++; count == 1 {
			got["Paths"] = cost
		}
		if cost < previous*(1-1e-12) {
			t.Fatalf("path %d costs %v, after %v", count, cost, previous)
		}
		if previous = cost; count == 4 {
			break
		}
	}
	for call, cost := range got {
		if !near(cost, want) {
			t.Fatalf("%s from %v to %v costs %v, want %v", call, start, goal, cost, want)
		}
	}
	if err := searcher.CheckHeuristic(ctx, start, goal); err != nil {
		t.Fatal(err)
	}
}

func TestPosesCases(t *testing.T) {
	t.Parallel()
	g, start, goal := parse("S.#/.../..G", astar.Four)
	from, to := pose{Cell: start}, pose{Cell: goal}
	if path := must(astar.Search(g.Poses(turnCosts[1]), from, to, nil)); path.Cost != 4.01 || last(path.Nodes).Heading != 90 {
		t.Errorf("the path is %v", path)
	}
	poses := g.Poses(turnCosts[1])
	var costs []float64
	q := astar.Query[pose]{Starts: []pose{from}, Goals: []pose{to, {Cell: goal, Heading: 180}, {Cell: start, Heading: 90}}, GoalCosts: []float64{0, 1, 9}}
	for path, err := range (&astar.Searcher[pose]{Graph: astar.Dense(poses, 1, func(pose) int { return 0 })}).Nearest(ctx, q) {
		costs = append(costs, must(path, err).Cost)
	}
	if !slices.EqualFunc(costs, []float64{4.01, 5.02, 9}, near) {
		t.Errorf("the goals cost %v", costs)
	}
	wantError(t, (&astar.Searcher[pose]{Graph: poses}).CheckHeuristic(ctx, from, pose{Cell: pt(2, 0)}), astar.ErrBlocked, "goal")
	wantError(t, errorOf(astar.Search(poses, pose{Cell: start, Heading: 45}, to, nil)), astar.ErrOutOfBounds, "start (0,0)", "heading 45")
	wantError(t, errorOf(astar.Search(poses, from, pose{Cell: goal, Heading: -90}, nil)), astar.ErrOutOfBounds, "goal (2,2)", "heading -90")
	wantError(t, errorOf(astar.Search(poses, from, pose{Cell: pt(2, 0)}, nil)), astar.ErrBlocked, "goal (2,0)")
	wantError(t, errorOf(astar.Search(poses, from, pose{Cell: pt(9, 0)}, nil)), astar.ErrOutOfBounds, "goal (9,0)")
	wantError(t, errorOf(astar.Search(g.Poses(nil), from, to, nil)), nil, "turn", "nil")
	wantError(t, errorOf(astar.Search((*astar.Grid)(nil).Poses(turnCosts[1]), from, to, nil)), nil, "nil")
	for _, bad := range []float64{-0.5, math.NaN()} {
		poses := g.Poses(func(int) float64 { return bad })
		wantError(t, errorOf(astar.Search(poses, from, to, nil)), astar.ErrInvalidCost, "turn of 90 degrees", fmt.Sprint(bad))
		wantError(t, errorOf(astar.Search(astar.GraphFunc[pose](poses.AppendEdges), from, to, nil)), astar.ErrInvalidCost)
	}
	if edges := poses.AppendEdges(nil, pose{Cell: start, Heading: 45}); edges != nil {
		t.Errorf("an impossible heading has the edges %v", edges)
	}
}

func TestPosesThatAreOutdoneAreNotExpanded(t *testing.T) {
	t.Parallel()
	s := astar.Searcher[pose]{Graph: oracle.RoomsModel(seeded(1), 64, astar.Eight).Grid().Poses(turnCosts[1])}
	fast := must(s.Search(ctx, pose{Cell: pt(2, 2)}, pose{Cell: pt(60, 59)}))
	s.Plain = true
	if plain := must(s.Search(ctx, pose{Cell: pt(2, 2)}, pose{Cell: pt(60, 59)})); !near(fast.Cost, plain.Cost) || 2*fast.Expanded > plain.Expanded {
		t.Errorf("cost %v after %d expansions; Plain has %v after %d", fast.Cost, fast.Expanded, plain.Cost, plain.Expanded)
	}
}

// A start with no heading counts as having every one, so a way back to its cell is of no use.
func TestAllAgreesWithCostOnPoses(t *testing.T) {
	t.Parallel()
	s := astar.Searcher[pose]{Graph: must(astar.NewGrid(2, 1, astar.Four)).Poses(func(int) float64 { return 1 })}
	field := must(s.FieldFrom(ctx, inf, pose{}))
	want := map[pose]float64{{}: 0, {Cell: pt(1, 0), Heading: 90}: 1}
	if got := maps.Collect(field.All()); !maps.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
