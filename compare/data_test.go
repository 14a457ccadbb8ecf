package main

import (
	"bytes"
	"errors"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/astar/astar"
)

func needData(t *testing.T) {
	if *dataDir == "" {
		t.Skip("set ASTAR_DATA to check the published data")
	}
}

// edgeHeap and dijkstra are the textbook's, and share nothing with astar.
type edgeHeap []astar.Edge[int]

func (h *edgeHeap) push(e astar.Edge[int]) {
	*h = append(*h, e)
	for s, i := *h, len(*h)-1; i > 0 && s[i].Cost < s[(i-1)/2].Cost; i = (i - 1) / 2 {
		s[i], s[(i-1)/2] = s[(i-1)/2], s[i]
	}
}

func (h *edgeHeap) pop() astar.Edge[int] {
	s, top := *h, (*h)[0]
	s[0], s = s[len(s)-1], s[:len(s)-1]
	for i, child := 0, 1; child < len(s); i, child = child, 2*child+1 {
		if child+1 < len(s) && s[child+1].Cost < s[child].Cost {
			child++
		}
		if s[i].Cost <= s[child].Cost {
			break
		}
		s[i], s[child] = s[child], s[i]
	}
	*h = s
	return top
}

func (r roads) dijkstra(start int) []float64 {
	costs, queue := slices.Repeat([]float64{math.Inf(1)}, len(r.edges)), edgeHeap{{To: start}}
	for len(queue) > 0 {
		if here := queue.pop(); here.Cost < costs[here.To] {
			costs[here.To] = here.Cost
			for _, e := range r.edges[here.To] {
				queue.push(astar.Edge[int]{To: e.To, Cost: here.Cost + e.Cost})
			}
		}
	}
	return costs
}

func TestWeightExpandsLessOnEverySuiteMap(t *testing.T) {
	needData(t)
	for _, c := range loadSuite(astar.Eight) {
		var expanded [2]int
		for i := range expanded {
			s := astar.Searcher[astar.Point]{Graph: c.grid, Plain: true, Weight: float64(1 + i)}
			for j, q := range c.queries {
				path := must(s.Search(ctx, q[0], q[1]))
				if expanded[i] += path.Expanded; path.Cost > s.Weight*(c.lengths[j]+0.006) {
					t.Errorf("%s %v: cost %v at Weight %v, best %v", c.name, q, path.Cost, s.Weight, c.lengths[j])
				}
			}
		}
		if expanded[1] >= expanded[0] {
			t.Errorf("%s: Weight 2 expands %d, exact search %d", c.name, expanded[1], expanded[0])
		}
	}
}

func TestPeersAgreeOnAGeneratedMap(t *testing.T) {
	for _, moves := range []astar.Moves{astar.Four, astar.Eight} {
		c := scattered(40, 0.2, moves, 30, 40)
		want, peers := answers(search("astar", c.grid, nil, c.queries), 30), []contender{gruidAStar(c), gonumOnDemand(c)}
		if moves == astar.Four {
			peers = append(peers, gruidJPS(c))
		}
		for _, peer := range peers {
			if got := answers(peer, 30); !slices.EqualFunc(got, want, func(a, b float64) bool { return a == b || math.Abs(a-b) < 1e-9 }) {
				t.Errorf("%s on %v: %v, want %v", peer.name, moves, got, want)
			}
		}
	}
}

func TestRoadsAgreeWithDijkstra(t *testing.T) {
	needData(t)
	for name, load := range map[string]func() roads{"Luxembourg": luxembourg, "Bremen": bremen, "Rome": rome, "Moscow": loadMoscow} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := load()
			network, random := r.network(), rand.New(rand.NewPCG(1, 1))
			ready, heuristics := prepared(network), []astar.Heuristic[int]{nil, must(network.Landmarks(ctx, astar.LandmarkOptions{}))}
			if r.places != nil {
				heuristics = append(heuristics, astar.MetricOver(astar.Euclidean, r.position))
			}
			var edges []*astar.Edge[int] // by number
			for _, list := range r.edges {
				for i := range list {
					edges = append(edges, &list[i])
				}
			}
			// After 1,000 pairs the traffic starts: everywhere at once, then a little at a time.
			for i, pair := range r.randomPairs(200) {
				for changes := map[bool]int{true: len(edges), false: 5}[i == 100]; i >= 100 && changes > 0; changes-- {
					edge := random.IntN(len(edges))
					if edges[edge].Cost *= 0.5 + 2*random.Float64(); random.IntN(2000) == 0 {
						edges[edge].Cost = math.Inf(1)
					}
					check(errors.Join(network.SetEdgeCost(edge, edges[edge].Cost), ready.SetEdgeCost(edge, edges[edge].Cost)))
				}
				truth := r.dijkstra(pair[0])
				for j := range 10 {
					goal := random.IntN(len(truth))
					for _, got := range []float64{costOf(astar.Search(ready, pair[0], goal, nil)), costOf(astar.Search(network, pair[0], goal, heuristics[j%len(heuristics)]))} {
						if want := truth[goal]; got != want && !(math.Abs(got-want) <= 1e-12*min(got, want)) {
							t.Fatalf("%d to %d, query %d: cost %v, want %v", pair[0], goal, i, got, want)
						}
					}
				}
			}
		})
	}
}

func TestTenBestAgreeWithGonum(t *testing.T) {
	needData(t)
	r := rome()
	if ours, theirs := tenBest(r, r.randomPairs(5)); !slices.Equal(answers(ours, 5), answers(theirs, 5)) {
		t.Errorf("the costs come to %v, want %v", answers(ours, 5), answers(theirs, 5))
	}
}

func TestKorfBoards(t *testing.T) {
	needData(t)
	s, boards := astar.Searcher[uint64]{Graph: astar.GraphFunc[uint64](slides), Heuristic: astar.HeuristicFunc[uint64](displacement)}, loadBoards(easiestBoards)
	for _, p := range boards {
		if moves := must(s.Deepen(ctx, p.board, solvedBoard)).Cost; moves != p.moves || len(boards) != 20 {
			t.Errorf("board %s of %d: %v moves, want %v", p.number, len(boards), moves, p.moves)
		}
	}
	for _, p := range loadBoards(easiestBoards[:6]) {
		states := map[uint64]bool{}
		moves := must(astar.Search(s.Graph, p.board, solvedBoard, astar.HeuristicFunc[uint64](func(board, goal uint64) float64 {
			states[board] = true
			return displacement(board, goal)
		}))).Cost
		perState := retained(func() *astar.Searcher[uint64] {
			return warmed(s.Graph, s.Heuristic, [][2]uint64{{p.board, solvedBoard}})
		}) / float64(len(states))
		if t.Logf("board %s: %d states, %.1f bytes each", p.number, len(states), perState); moves != p.moves || perState > 80 {
			t.Errorf("board %s: want %v moves in at most 80 bytes a state", p.number, p.moves)
		}
	}
}

func TestRobotMapsHaveTheirFreeCells(t *testing.T) {
	needData(t)
	for name, want := range map[string]int{"depot": 179_481, "warehouse": 1_422_292, "100by100_10": 3_586_940} {
		if free := strings.Count(loadRobot(name).Draw(nil), "."); free != want {
			t.Errorf("%s has %d free cells, want %d", name, free, want)
		}
	}
}

func TestTerrainPairs(t *testing.T) {
	needData(t)
	for _, c := range loadTerrain() {
		for i, got := range answers(search("", c.grid, nil, c.queries), len(c.queries)) {
			if math.Abs(got-c.lengths[i]) > 1e-6 {
				t.Errorf("%s %v: cost %v, want %v", c.name, c.queries[i], got, c.lengths[i])
			}
		}
	}
}

func TestAnyAngleLengths(t *testing.T) {
	needData(t)
	file := dataPath("anyangle/AcrosstheCape.map")
	cape := must(astar.ReadMap(bytes.NewReader(must(os.ReadFile(file))), astar.Eight))
	queries := map[*astar.Grid][]anyAngleQuery{}
	for _, row := range readRows(file+".scen", "version") {
		queries[cape] = append(queries[cape], parseAnyAngle(row[4:]))
	}
	for _, c := range loadSuite(astar.Eight) {
		queries[c.grid] = suiteLengths(c.name)
	}
	count := 0
	for g, list := range queries {
		for _, q := range list {
			if err := q.check(g); err != nil {
				t.Error(err)
			}
			count++
		}
	}
	if count != 201+240 {
		t.Errorf("there are %d lengths", count)
	}
}

func TestPublishedFleets(t *testing.T) {
	needData(t)
	for _, name := range fleetMaps {
		job := loadFleet(name, 1000)
		if sum, bound := job.sumOfCosts(job.solve(0)), job.yardstick()(); sum < bound {
			t.Errorf("%s: the sum of costs is %d, below the lower bound of %d", name, sum, bound)
		}
	}
	for _, best := range fleetOptima {
		job := loadFleet(best.name, best.units)
		if sum := job.sumOfCosts(job.solve(1000)); sum < best.sum || float64(sum) > 1.03*float64(best.sum) {
			t.Errorf("%+v: the sum of costs is %d", best, sum)
		}
	}
}
