package apitest

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/astar/astar"
	"github.com/astar/astar/internal/oracle"
)

// patchyModel has rectangles and single cells of other costs, and some walls.
func patchyModel(random *rand.Rand, side int, moves astar.Moves) oracle.Model {
	m := oracle.RandomModel(random, 2+random.IntN(side), 2+random.IntN(side), moves, pick(random, []float64{0, 0.1, 0.25}), []float64{1})
	for range 1 + random.IntN(pick(random, []int{3, 3 * side})) {
		corner, cost := pick(random, m.Cells()), pick(random, []float64{0.5, 2, 4})
		reach := pt(random.IntN(side/2), random.IntN(side/2)).Mul(random.IntN(2))
		for _, p := range m.OpenCells() {
			if gap := p.Sub(corner); min(gap.X, gap.Y) >= 0 && gap.X <= reach.X && gap.Y <= reach.Y {
				m.Costs[p.Y][p.X] = cost
			}
		}
	}
	m.Costs[0][0] = min(m.Costs[0][0], 4)
	return m
}

func gapBetween(a, b vec) float64 { return math.Hypot(a.X-b.X, a.Y-b.Y) }

func TestAnyAngleOnUnevenGround(t *testing.T) {
	t.Parallel()
	var sum, count, worst float64
	for seed := range trials(100) {
		random := seeded(seed)
		m := patchyModel(random, 12, pick(random, oracle.SquareMoves))
		g, plane := m.Grid(), oracle.Plane{Model: m}
		from := centre(pick(random, m.OpenCells()))
		best := plane.Cheapest(from)
		for _, cell := range m.OpenCells() {
			route, err := g.AnyAngle(ctx, from, centre(cell))
			want := oracle.CostIn(best, centre(cell))
			price := 0.0
			for i := 1; i < len(route.Nodes); i++ {
				price += plane.LinePrice(route.Nodes[i-1], route.Nodes[i])
			}
			if (want == inf) != (err == astar.ErrNoPath) || math.Abs(price-route.Cost) > 1e-9 || route.Cost > 1.08*want {
				t.Fatalf("seed %d, %v: %v, %v, priced at %v; the oracle has %v\n%v", seed, m.Moves, route, err, price, want, m.Costs)
			}
			if want > 0 && want < inf {
				sum += route.Cost/want - 1
				count++
				worst = max(worst, route.Cost/want-1)
			}
		}
	}
	t.Logf("%.0f routes are %.2f%% dearer on average, and %.2f%% at worst", count, 100*sum/count, 100*worst)
	if sum/count > 0.02 {
		t.Fail()
	}
}

func TestAnyAngleIgnoresWhatItDoesNotTouch(t *testing.T) {
	t.Parallel()
	for seed := range trials(400) {
		random := seeded(seed)
		m := oracle.RandomModel(random, 10+random.IntN(70), 20, pick(random, oracle.SquareMoves), random.Float64()/pick(random, []float64{4, 20}), []float64{1})
		// Beyond a wall at the foot of the map is a strip that no route can reach.
		for x := range m.Costs[0] {
			m.Costs[17][x] = inf
			m.Costs[18][x] = 1
			m.Costs[19][x] = 1
		}
		rules := astar.Rules{Size: pick(random, []int{1, 1, 2})}
		even, uneven := must(m.Grid().With(rules)), must(m.Grid().With(rules))
		if seed%2 == 0 {
			ok(uneven.SetCost(pt(3, 18), 5))
		} else {
			ok(uneven.SetEdge(pt(3, 18), pt(4, 18), inf))
		}
		for range 10 {
			from, to := m.RandomVec(random), m.RandomVec(random)
			want, wantErr := even.AnyAngle(ctx, from, to)
			got, err := uneven.AnyAngle(ctx, from, to)
			if max(from.Y, to.Y) <= 17 && (fmt.Sprint(err) != fmt.Sprint(wantErr) || math.Abs(got.Cost-want.Cost) > 1e-9) {
				t.Fatalf("seed %d, %v, %+v: %v, %v; on even ground %v, %v\n%s", seed, m.Moves, rules, got, err, want, wantErr, even.Draw(nil))
			}
		}
	}
}

func TestAnyAngleFollowsEditsToUnevenGround(t *testing.T) {
	t.Parallel()
	for seed := range trials(40) {
		random := seeded(seed)
		m := patchyModel(random, 60, pick(random, oracle.SquareMoves))
		m.Links = map[[2]point]float64{}
		g, rules := m.Grid(), astar.Rules{Size: 1 + seed%3/2}
		view := must(g.With(rules))
		for range 20 {
			m.Set(g, pick(random, m.Cells()), pick(random, []float64{0.5, 1, 4, inf}))
			if seed%2 == 0 {
				m.LinkAtRandom(random, g)
			}
			from, to := m.RandomVec(random), m.RandomVec(random)
			if got, want := fmt.Sprint(view.AnyAngle(ctx, from, to)), fmt.Sprint(must(m.Grid().With(rules)).AnyAngle(ctx, from, to)); got != want {
				t.Fatalf("seed %d: %s; on a new grid %s", seed, got, want)
			}
		}
	}
}

// walk follows the first leg a little way and asks again, until it arrives. It jumps through a portal.
func walk(g *astar.Grid, isPortal func(from, to vec) bool, at, goal vec, stride float64) (moves int, err error) {
	for ; at != goal; moves++ {
		route, err := g.AnyAngle(ctx, at, goal)
		if err != nil || moves > 2000 {
			return moves, fmt.Errorf("at %v after %d moves: %v, %v", at, moves, route, err)
		}
		next := route.Nodes[1]
		share := stride / gapBetween(at, next)
		if share > 1-1e-6 || isPortal(at, next) {
			at = next
		} else {
			at = vec{X: at.X + share*(next.X-at.X), Y: at.Y + share*(next.Y-at.Y)}
		}
	}
	return moves, nil
}

func TestUnitsThatAskAgainArrive(t *testing.T) {
	t.Parallel()
	for seed := range trials(1000) {
		random := seeded(seed)
		m := patchyModel(random, 12, pick(random, oracle.SquareMoves))
		m.Links = map[[2]point]float64{}
		g := m.Grid()
		for range seed % 3 * 6 {
			m.LinkAtRandom(random, g)
		}
		for range random.IntN(2) * random.IntN(20) {
			m.Set(g, pick(random, m.Cells()), 0)
		}
		rules := pick(random, []astar.Rules{{}, {}, {}, {Size: 2}, {Margin: 2, MarginCost: 1}, {Radius: 0.3}, {Radius: 0.7}})
		isPortal := func(from, to vec) bool {
			a, b := pt(int(from.X), int(from.Y)), pt(int(to.X), int(to.Y))
			_, linked := m.Links[[2]point{a, b}]
			// A diagonal edge may take a disc past a fence, where it does not fit on the way.
			isJump := m.Moves.Distance(a, b) > 1 || rules.Radius > 0 && a.X != b.X && a.Y != b.Y
			return linked && from == centre(a) && to == centre(b) && isJump
		}
		view := must(g.With(rules))
		from, to := centre(pick(random, m.Cells())), centre(pick(random, m.Cells()))
		if errorOf(view.AnyAngle(ctx, from, to)) != nil {
			continue
		}
		if _, err := walk(view, isPortal, from, to, pick(random, []float64{0.1, 0.25, 0.37, 1})); err != nil {
			t.Errorf("seed %d, %v, %+v, %v to %v: %v\n%v\n%v", seed, m.Moves, rules, from, to, err, m.Costs, m.Links)
		}
	}
}

// pricedGrid reads rows of dots, digits and walls, which are parted by slashes.
func pricedGrid(rows string, moves astar.Moves) *astar.Grid {
	var letters [][]rune
	for row := range strings.SplitSeq(rows, "/") {
		letters = append(letters, []rune(row))
	}
	return must(astar.GridFromMatrix(letters, moves, func(letter rune) float64 {
		return map[rune]float64{'.': 1, '#': inf, 'r': 0.5, '2': 2, '9': 9}[letter]
	}))
}

func TestAnyAngleCasesOnUnevenGround(t *testing.T) {
	t.Parallel()
	const tutorial = "...#....../.r.#....../...#..#.../...#..#.../......#.../...#..###./...#....../.........."
	for _, c := range []struct {
		rows     string
		moves    astar.Moves
		from, to point
		most     float64
	}{
		{".#../...2", astar.Eight, pt(0, 0), pt(2, 0), 1 + math.Sqrt2},
		{tutorial, astar.Four, pt(0, 0), pt(9, 7), 11.23},
		{".#/9.", astar.Eight, pt(1, 1), pt(0, 0), math.Sqrt2},
		{strings.Repeat("/......222222", 14)[1:], astar.Eight, pt(0, 0), pt(11, 13), 24.5},
		{".......rr/...2..9r9/.....#999", astar.Eight, pt(7, 1), pt(3, 1), 4.42},
	} {
		if route := must(pricedGrid(c.rows, c.moves).AnyAngle(ctx, centre(c.from), centre(c.to))); route.Cost > c.most+1e-9 {
			t.Errorf("%s: %v; want at most %v", c.rows, route, c.most)
		}
	}
	noPortal := func(_, _ vec) bool { return false }
	if moves, err := walk(pricedGrid(".#/.2/#./..", astar.EightCutCorners), noPortal, centre(pt(0, 0)), centre(pt(1, 2)), 0.1); err != nil || moves > 30 {
		t.Errorf("%d moves, %v", moves, err)
	}
}

// The line to the first bend passes a wall's corner, as nearly as float64 can tell.
func TestAnyAngleGrazesACorner(t *testing.T) {
	t.Parallel()
	g := pricedGrid("9.#......###/.##..9.##.../........###./#....#....../##......##../......#.#.../.#...###..../...#....#...", astar.Eight)
	if route, err := g.AnyAngle(ctx, vec{X: 2.5366563145999494, Y: 6.731671842700024}, vec{X: 9.5, Y: 5.5}); err != nil || route.Cost > 9.82 {
		t.Errorf("%v, %v", route, err)
	}
}

// The only cheap way to the edge is by the centre of a cell beside it.
func TestAnyAngleReachesAnEdgeFromAnyCorner(t *testing.T) {
	t.Parallel()
	g := pricedGrid("#.9/.#./9.#/.9#/...", astar.EightSqueeze)
	ok(g.SetEdge(pt(0, 3), pt(1, 3), 0))
	ok(g.SetEdge(pt(1, 3), pt(0, 3), 0))
	if route := must(g.AnyAngle(ctx, centre(pt(1, 0)), centre(pt(1, 3)))); route.Cost > 3*math.Sqrt2+1e-9 {
		t.Errorf("%v", route)
	}
}

// wantClearOfWalls slides a disc along a route.
func wantClearOfWalls(t *testing.T, m oracle.Model, radius float64, route []vec) {
	t.Helper()
	for i := 1; i < len(route); i++ {
		for share := 0.0; share <= 1; share += 1.0 / 64 {
			x, y := route[i-1].X+share*(route[i].X-route[i-1].X), route[i-1].Y+share*(route[i].Y-route[i-1].Y)
			for _, cell := range m.Covered(pt(int(x), int(y)), astar.Rules{Radius: radius + 1}) {
				if m.Cost(cell) == inf && m.GapTo(cell, x-0.5, y-0.5) < radius-1e-9 {
					t.Fatalf("a disc of radius %v overlaps %v on its way along %v", radius, cell, route)
				}
			}
		}
	}
}

// Two walls reach in from either side of the map. The only way through is between their ends.
func TestADiscPassesWhereItFits(t *testing.T) {
	t.Parallel()
	for seed := range trials(200) {
		random := seeded(seed)
		across, down := 1+random.IntN(6), random.IntN(2)*random.IntN(6)
		thickness := 1 + random.IntN(2)*random.IntN(9)
		width := math.Hypot(float64(across), float64(down))
		m := oracle.RandomModel(random, 40, 48, pick(random, oracle.SquareMoves), 0, pick(random, [][]float64{{1}, {1, 2}}))
		upperEnd := 14 + thickness
		for _, p := range m.Cells() {
			lowerStart := 14
			if down > 0 {
				lowerStart = upperEnd + down
			}
			if p.X < 15 && p.Y >= 14 && p.Y < upperEnd || p.X >= 15+across && p.Y >= lowerStart && p.Y < lowerStart+thickness {
				m.Costs[p.Y][p.X] = inf
			}
		}
		from, to := vec{X: 5 + 30*random.Float64(), Y: 6}, vec{X: 5 + 30*random.Float64(), Y: 43}
		g := m.Grid()
		radius := width / 2 / pick(random, []float64{1.01, 1.01, 1.1})
		route, err := must(g.With(astar.Rules{Radius: radius})).AnyAngle(ctx, from, to)
		if err != nil {
			t.Fatalf("seed %d, %v: a disc of radius %v in a gap of %v: %v\n%s", seed, m.Moves, radius, width, err, g.Draw(nil))
		}
		wantClearOfWalls(t, m, radius, route.Nodes)
		if _, err := must(g.With(astar.Rules{Radius: width / 2 * 1.001})).AnyAngle(ctx, from, to); !errors.Is(err, astar.ErrNoPath) {
			t.Fatalf("seed %d: a disc that is too wide gets %v", seed, err)
		}
	}
}

func TestADiscTakesANarrowDoorRatherThanGoRound(t *testing.T) {
	t.Parallel()
	fenced := must(astar.NewGrid(30, 7, astar.Eight))
	for x := range 24 {
		if x != 2 && x != 3 {
			ok(errors.Join(fenced.SetEdge(pt(x, 2), pt(x, 3), inf), fenced.SetEdge(pt(x, 3), pt(x, 2), inf)))
		}
	}
	open := must(astar.NewGrid(30, 7, astar.Eight))
	byRule := must(open.With(astar.Rules{Cost: func(p point, cost float64) float64 {
		if p.Y == 3 && p.X < 24 && p.X != 2 && p.X != 3 {
			return inf
		}
		return cost
	}}))
	rows := func(wall string) string {
		return strings.Repeat(strings.Repeat(".", len(wall))+"/", 3) + wall + strings.Repeat("/"+strings.Repeat(".", len(wall)), 3)
	}
	for i, g := range []*astar.Grid{pricedGrid(rows("##..##"), astar.Eight), pricedGrid(rows("##..############...."), astar.Eight), fenced, byRule} {
		route, err := must(g.With(astar.Rules{Radius: 0.6})).AnyAngle(ctx, vec{X: 3, Y: 1.5}, vec{X: 4.5, Y: 5.5})
		if err != nil || route.Cost > 5.5 {
			t.Errorf("grid %d: %v, %v", i, route, err)
		}
	}
}

// An edge may end at a wall, and a route may pass from cell to cell where they only touch.
func TestAnyAngleFindsARouteWhereStepsDo(t *testing.T) {
	t.Parallel()
	for seed := range trials(1500) {
		random := seeded(seed)
		m := patchyModel(random, 6, pick(random, oracle.SquareMoves))
		g := m.Grid()
		barred := map[point]bool{}
		for range random.IntN(8) {
			cell := pick(random, m.Cells())
			beside := cell.Add(pick(random, []point{pt(1, 0), pt(0, 1)}))
			if seed%2 == 0 {
				barred[cell] = true
			} else if beside.In(g.Bounds()) {
				ok(errors.Join(g.SetEdge(cell, beside, inf), g.SetEdge(beside, cell, inf)))
			}
		}
		if len(barred) > 0 {
			g = must(g.With(astar.Rules{Step: func(_, to point, cost float64) float64 {
				if barred[to] {
					return inf
				}
				return cost
			}}))
		}
		from := pick(random, m.OpenCells())
		for _, to := range m.OpenCells() {
			route, err := g.AnyAngle(ctx, centre(from), centre(to))
			if want := errorOf(astar.Search(g, from, to, nil)); !errors.Is(err, want) {
				t.Fatalf("seed %d, %v, %v to %v: %v, %v; Search gives %v\n%v", seed, m.Moves, from, to, route, err, want, m.Costs)
			}
		}
	}
}

// Each corner of the door is on a fence, so a route can bend at none of them.
func TestAnyAngleEntersALaneBetweenFences(t *testing.T) {
	t.Parallel()
	g := pricedGrid("..#...../......../..#.....", astar.Four)
	for y := range 2 {
		ok(errors.Join(g.SetEdge(pt(1, y), pt(1, y+1), inf), g.SetEdge(pt(1, y+1), pt(1, y), inf)))
	}
	if route, err := g.AnyAngle(ctx, centre(pt(7, 0)), centre(pt(0, 0))); err != nil {
		t.Errorf("%v, %v", route, err)
	}
}

func TestRoundingDoesNotTurnAUnitOffADiagonal(t *testing.T) {
	t.Parallel()
	for _, moves := range oracle.SquareMoves {
		g := pricedGrid(".r/22", moves)
		ok(g.SetEdge(pt(0, 0), pt(0, 1), 7))
		noPortal := func(_, _ vec) bool { return false }
		if steps, err := walk(g, noPortal, vec{X: 1.75, Y: 0.45}, vec{X: 0.1, Y: 1.8}, 0.1); err != nil || steps > 25 {
			t.Errorf("%v: %d moves, %v", moves, steps, err)
		}
	}
}

func TestADiscOnABorderPaysForTheCheaperSide(t *testing.T) {
	t.Parallel()
	g := must(pricedGrid("..../..../9999/9999", astar.Eight).With(astar.Rules{Radius: 0.6}))
	if route := must(g.AnyAngle(ctx, vec{X: 1.25, Y: 2}, vec{X: 2.25, Y: 2})); route.Cost != 1 {
		t.Errorf("%v; want a cost of 1", route)
	}
}

// The search of tangents has 32 nodes for each pillar, so it must not flood the hall.
func TestADiscLooksForGapsOnlyWhereTheyMayBe(t *testing.T) {
	t.Parallel()
	const side = 256
	random := seeded(1)
	hall := must(astar.NewGrid(side, side, astar.Eight))
	for range side * side / 40 {
		ok(hall.SetCost(pt(10+random.IntN(side-30), random.IntN(side)), inf))
	}
	shut := hall.Clone()
	for y := range side {
		if y != 9 {
			ok(shut.SetCost(pt(side-15, y), inf))
		}
	}
	from, to := vec{X: 4.5, Y: 4.5}, vec{X: side - 5.5, Y: side - 25.5}
	route, err := must(shut.With(astar.Rules{Radius: 0.7})).AnyAngle(ctx, from, to)
	if err != astar.ErrNoPath || route.Expanded > side*side/8 {
		t.Errorf("through a door that is too narrow: %v after %d expansions", err, route.Expanded)
	}
	wary := must(hall.With(astar.Rules{Radius: 0.7, Margin: 3, MarginCost: 3}))
	route, err = wary.AnyAngle(ctx, from, to)
	steps := must(astar.Search(wary, pt(4, 4), pt(side-6, side-26), nil))
	if err != nil || route.Expanded > steps.Expanded+side*side/8 {
		t.Errorf("with a margin: %v after %d expansions", err, route.Expanded)
	}
}
