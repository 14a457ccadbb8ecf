package apitest

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/astar/astar"
)

type pose = astar.Pose

// heading returns that of a step between neighbours, from where their centres lie.
func (m model) heading(from, to point) int {
	ax, ay := m.centre(from)
	bx, by := m.centre(to)
	return (int(math.Round(math.Atan2(bx-ax, ay-by)*180/math.Pi))+359)%360 + 1
}

func (m model) poseOracle(turn func(int) float64) edgesFunc[pose] {
	steps := m.oracle()
	return func(from pose) (edges []astar.Edge[pose]) {
		for _, step := range steps(from.Cell) {
			edge := astar.Edge[pose]{To: pose{step.To, from.Heading}, Cost: step.Cost}
			if m.adjacent(from.Cell, step.To) {
				edge.To.Heading = m.heading(from.Cell, step.To)
			}
			if degrees := (edge.To.Heading - from.Heading + 360) % 360; from.Heading != 0 && degrees != 0 {
				edge.Cost += turn(min(degrees, 360-degrees))
			}
			if edge.Cost < inf {
				edges = append(edges, edge)
			}
		}
		return edges
	}
}

// poses lists the cells of a model with every heading, and with none.
func (m model) poses(cells []point) (poses []pose) {
	for _, p := range cells {
		poses = append(poses, pose{p, 0})
		for i := range 9 {
			if to := p.Add(pt(i%3-1, i/3-1)); m.adjacent(p, to) {
				poses = append(poses, pose{p, m.heading(p, to)})
			}
		}
	}
	return poses
}

var turnCosts = []func(int) float64{
	func(int) float64 { return 0 },
	func(int) float64 { return 0.01 },
	func(degrees int) float64 { return float64(degrees*degrees) / 3000 },
	func(degrees int) float64 { return map[bool]float64{true: inf, false: 1}[degrees > 90] },
	func(degrees int) float64 { return 200 / float64(degrees) },
}

// costAtGoal reads the oracle's costs for a goal, whose heading may be any.
func costAtGoal(truth map[pose]float64, goal pose) float64 {
	least := min(costIn(truth, goal), costIn(truth, pose{goal.Cell, 0}))
	for heading := 15; goal.Heading == 0 && heading <= 360; heading += 15 {
		least = min(least, costIn(truth, pose{goal.Cell, heading}))
	}
	return least
}

func TestPoses(t *testing.T) {
	var searcher astar.Searcher[pose]
	for seed := range trials(150) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			random := seeded(seed)
			m := randomModel(random, 2+random.IntN(7), 2+random.IntN(6), pick(random, everyMoves), random.Float64()/5, pick(random, palettes))
			g, rules, turn := m.grid(), astar.Rules{}, pick(random, turnCosts)
			for range seed % 3 * 3 {
				m.linkAtRandom(random, g)
			}
			if seed%4 == 0 {
				rules = m.randomRules(random)
			}
			unit, graph := m.under(rules), must(g.With(rules)).Poses(turn)
			all, open := unit.poses(unit.cells()), unit.poses(unit.openCells())
			if len(open) == 0 {
				return
			}
			s := subject[pose]{graph: graph, oracle: unit.poseOracle(turn), starts: slices.DeleteFunc(slices.Clone(open), func(p pose) bool { return p.Heading == 0 }), nodes: all}
			s.heuristics = []astar.Heuristic[pose]{astar.MetricOver(astar.Manhattan, func(p pose) (x, y int) { return 9 * p.Cell.X, p.Cell.Y })}
			s.remoteness = func(n, goal pose) float64 { return m.squaredApart(n.Cell, goal.Cell) }
			for range 8 {
				s.checkEdges(t, pick(random, open))
				s.aims = []pose{pick(random, all), pick(random, all)}
				if s.aims[0].Heading != 0 && s.aims[1].Heading != 0 {
					s.checkRandomQuery(t, random, &searcher)
				}
				checkAnyHeading(t, s, pick(random, open), pose{pick(random, open).Cell, 0})
				checkAnyHeading(t, s, pose{pick(random, open).Cell, 0}, pick(random, open))
			}

			q := astar.FieldQuery[pose]{Origins: []pose{{pick(random, open).Cell, 0}}, Toward: seed%2 == 0}
			field := must((&astar.Searcher[pose]{Graph: graph}).Field(ctx, q))
			m.set(g, pick(random, m.cells()), 2)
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
	want, searcher := costAtGoal(s.oracle.distances(start), goal), astar.Searcher[pose]{Graph: s.graph}
	costOf := func(path astar.Path[pose], err error) float64 {
		if err == astar.ErrNoPath {
			return inf
		}
		if ok(err); path.Nodes[0] != start || last(path.Nodes).Cell != goal.Cell || !near(path.Cost, s.oracle.sum(path.Nodes)) {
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
	g, start, goal := parse("S.#/.../..G", astar.Four)
	from, to := pose{Cell: start}, pose{Cell: goal}
	if path := must(astar.Search(g.Poses(turnCosts[1]), from, to, nil)); path.Cost != 4.01 || last(path.Nodes).Heading != 90 {
		t.Errorf("the path is %v", path)
	}
	poses := g.Poses(turnCosts[1])
	var costs []float64
	q := astar.Query[pose]{Starts: []pose{from}, Goals: []pose{to, {goal, 180}, {start, 90}}, GoalCosts: []float64{0, 1, 9}}
	for path, err := range (&astar.Searcher[pose]{Graph: astar.Dense(poses, 1, func(pose) int { return 0 })}).Nearest(ctx, q) {
		costs = append(costs, must(path, err).Cost)
	}
	if !slices.EqualFunc(costs, []float64{4.01, 5.02, 9}, near) {
		t.Errorf("the goals cost %v", costs)
	}
	wantError(t, (&astar.Searcher[pose]{Graph: poses}).CheckHeuristic(ctx, from, pose{Cell: pt(2, 0)}), astar.ErrBlocked, "goal")
	wantError(t, errorOf(astar.Search(poses, pose{start, 45}, to, nil)), astar.ErrOutOfBounds, "start (0,0)", "heading 45")
	wantError(t, errorOf(astar.Search(poses, from, pose{goal, -90}, nil)), astar.ErrOutOfBounds, "goal (2,2)", "heading -90")
	wantError(t, errorOf(astar.Search(poses, from, pose{Cell: pt(2, 0)}, nil)), astar.ErrBlocked, "goal (2,0)")
	wantError(t, errorOf(astar.Search(poses, from, pose{Cell: pt(9, 0)}, nil)), astar.ErrOutOfBounds, "goal (9,0)")
	wantError(t, errorOf(astar.Search(g.Poses(nil), from, to, nil)), nil, "turn", "nil")
	wantError(t, errorOf(astar.Search((*astar.Grid)(nil).Poses(turnCosts[1]), from, to, nil)), nil, "nil")
	for _, bad := range []float64{-0.5, math.NaN()} {
		poses := g.Poses(func(int) float64 { return bad })
		wantError(t, errorOf(astar.Search(poses, from, to, nil)), astar.ErrInvalidCost, "turn of 90 degrees", fmt.Sprint(bad))
		wantError(t, errorOf(astar.Search(astar.GraphFunc[pose](poses.AppendEdges), from, to, nil)), astar.ErrInvalidCost)
	}
	if edges := poses.AppendEdges(nil, pose{start, 45}); edges != nil {
		t.Errorf("an impossible heading has the edges %v", edges)
	}
}

func TestPosesThatAreOutdoneAreNotExpanded(t *testing.T) {
	s := astar.Searcher[pose]{Graph: roomsModel(seeded(1), 64, astar.Eight).grid().Poses(turnCosts[1])}
	fast := must(s.Search(ctx, pose{Cell: pt(2, 2)}, pose{Cell: pt(60, 59)}))
	s.Plain = true
	if plain := must(s.Search(ctx, pose{Cell: pt(2, 2)}, pose{Cell: pt(60, 59)})); !near(fast.Cost, plain.Cost) || 2*fast.Expanded > plain.Expanded {
		t.Errorf("cost %v after %d expansions; Plain has %v after %d", fast.Cost, fast.Expanded, plain.Cost, plain.Expanded)
	}
}
