package apitest

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"testing"

	"github.com/astar/astar"
	"github.com/astar/astar/internal/oracle"
)

// liveInCrowds makes the same random calls on two crowds, and cuts the ticks of one short. An edit returns
// the new oracle, and the nodes that are open.
func liveInCrowds[N comparable](t *testing.T, random *rand.Rand, c fleetCase[N], nodes []N, edit func() (oracle.EdgesFunc[N], []N)) {
	whole, cut := c.run(t), c.run(t)
	both := []*crowdRun[N]{whole, cut}
	open := nodes
	for step := range 300 {
		if step == 0 || random.IntN(4) == 0 {
			whole.oracle, open = edit()
			cut.oracle = whole.oracle
		}
		if len(open) > 0 && len(whole.at) < len(nodes)/4+1 {
			if at := pick(random, open); !whole.isTaken(at) {
				whole.add(at)
				cut.add(at)
			}
		}
		for _, unit := range whole.units() {
			lot := random.IntN(100)
			goal := pick(random, nodes)
			for _, r := range both {
				if lot == 0 {
					r.remove(unit)
				} else if lot < 4 || lot < 50 && r.at[unit] == r.goal[unit] {
					r.send(unit, goal)
				}
			}
		}
		whole.tick()
		for asks := random.IntN(8); cut.try(endsAfter(asks)) != nil; asks += 1 + random.IntN(asks+1) {
			if asks > 1<<24 {
				t.Fatalf("tick %d: %v", step, cut.try(ctx))
			}
		}
		if !maps.Equal(whole.at, cut.at) {
			t.Fatalf("tick %d gives %v, but %v if it is cut short", step, whole.at, cut.at)
		}
	}

	// Whatever it has been through, a unit that is left alone gets to a goal that is in reach.
	units := whole.units()
	for _, unit := range units[min(1, len(units)):] {
		whole.remove(unit)
	}
	for unit, at := range whole.at {
		if _, inReach := whole.oracle.Distances(at)[whole.goal[unit]]; inReach {
			whole.settle(4 * len(nodes))
		}
	}
}

func TestLongLivesOfCrowdsOnGrids(t *testing.T) {
	t.Parallel()
	for seed := range trials(120) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			random := seeded(seed)
			palette := pick(random, palettes)
			m := oracle.RandomModel(random, 3+random.IntN(12), 2+random.IntN(9), pick(random, oracle.EveryMoves), 0.25, palette)
			g := m.Grid()
			c := gridFleet(m, g)
			var rules astar.Rules
			if seed%3 == 0 {
				rules = m.OneCellRules(random)
				c.graph = must(g.With(rules))
			}
			liveInCrowds(t, random, c, m.Cells(), func() (oracle.EdgesFunc[point], []point) {
				switch random.IntN(8) {
				case 0:
					m.LinkAtRandom(random, g)
				case 1, 2:
					m.Set(g, pick(random, m.Cells()), inf)
				default:
					m.Set(g, pick(random, m.Cells()), pick(random, palette))
				}
				seen := m.Under(rules)
				return seen.Oracle(), seen.OpenCells()
			})
		})
	}
}

func TestLongLivesOfCrowdsOnGraphs(t *testing.T) {
	t.Parallel()
	for seed := range trials(80) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			random := seeded(seed)
			g := oracle.RandomStreets(random, 3+random.IntN(5), []float64{1, 2, 3})
			network := g.Network()
			if seed%8 < 4 {
				prepared(network)
			}
			own := &reversible[int]{EdgesFunc: g.Oracle()}
			view := network.With(func(_ int, cost float64) float64 { return cost })
			graphs := []astar.Graph[int]{network, view, own, astar.Dense(own, len(g), identity)}
			liveInCrowds(t, random, fleetCase[int]{graph: graphs[seed%4]}, g.Nodes(), func() (oracle.EdgesFunc[int], []int) {
				g.Reprice(network, random.IntN(network.EdgeCount()), pick(random, []float64{0, 1, 2, 9, inf}))
				if from, to := random.IntN(len(g)), random.IntN(len(g)); from == len(g)-1 { // so the edges keep their numbers
					ok(network.AddEdge(from, to, 2))
					g[from] = append(g[from], astar.Edge[int]{To: to, Cost: 2})
				}
				own.back = g.Oracle().Reversed(g.Nodes())
				return g.Oracle(), g.Nodes()
			})
		})
	}
}

// editableFloor is drawnFleet with a way to edit the map.
func editableFloor(t *testing.T, drawing string) (r *crowdRun[point], set func(p point, cost float64)) {
	r = drawnFleet(astar.Four, drawing).run(t)
	g := r.graph.(*astar.Grid)
	r.oracle = func(p point) []astar.Edge[point] { return g.AppendEdges(nil, p) }
	return r, func(p point, cost float64) { ok(g.SetCost(p, cost)) }
}

func (r *crowdRun[N]) wantStill(unit, ticks int) {
	r.t.Helper()
	at := r.at[unit]
	for range ticks {
		r.tick()
		if r.at[unit] != at {
			r.t.Fatalf("unit %d went from %v to %v", unit, at, r.at[unit])
		}
	}
}

func TestAUnitWaitsUntilAWayOpens(t *testing.T) {
	t.Parallel()
	r, set := editableFloor(t, "A..#..a")
	r.wantStill(0, 50)
	set(pt(3, 0), 1)
	r.settle(6)

	set(pt(0, 0), inf)
	r.send(0, pt(0, 0))
	r.wantStill(0, 50)
	set(pt(0, 0), 1)
	r.settle(6)
}

func TestAUnitHeedsAnEditFarAhead(t *testing.T) {
	t.Parallel()
	r, set := editableFloor(t, ".A........a/.#########./...........")
	r.tick()
	set(pt(9, 0), inf)
	r.settle(16)

	r.send(0, pt(2, 0))
	r.tick()
	set(pt(9, 0), 1)
	r.settle(9)
}

func TestAUnitWhoseCellIsClosedStaysUntilItOpens(t *testing.T) {
	t.Parallel()
	r, set := editableFloor(t, "B.A..b/.....a")
	set(pt(2, 0), inf)
	r.wantStill(0, 40)
	if r.at[1] != r.goal[1] {
		t.Errorf("the other unit is at %v", r.at[1])
	}
	set(pt(2, 0), 1)
	r.settle(4)
}

func TestACrowdFollowsARuleThatChangesItsMind(t *testing.T) {
	t.Parallel()
	shut := true
	g := must(astar.NewGrid(7, 1, astar.Four))
	view := must(g.With(astar.Rules{Cost: func(p point, cost float64) float64 {
		if shut && p.X == 3 {
			return inf
		}
		return cost
	}}))
	c := fleetCase[point]{graph: view, oracle: oracle.EdgesOf(view), starts: []point{pt(0, 0)}, goals: []point{pt(6, 0)}}
	r := c.run(t)
	r.wantStill(0, 5)
	shut = false
	r.tick()
	r.tick()
	shut = true
	r.wantStill(0, 5)
	shut = false
	r.settle(4)
}

func TestACrowdOutlastsALoadIntoItsGrid(t *testing.T) {
	t.Parallel()
	r, _ := editableFloor(t, "A...a/.....")
	r.tick()
	load := func(drawing string) {
		other, _, _ := parse(drawing, astar.Four)
		ok(r.graph.(*astar.Grid).UnmarshalBinary(bytes.Clone(must(other.MarshalBinary()))))
	}
	load(".")
	if err := r.try(ctx); !errors.Is(err, astar.ErrOutOfBounds) {
		t.Errorf("with a unit off the map: %v", err)
	}
	load("..#....../..#....../.........")
	r.settle(7)
}
