package main

import (
	"math"
	"math/bits"
	"slices"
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

func (r roads) dijkstra(start, goal int) float64 {
	settled, queue := make([]bool, len(r.edges)), edgeHeap{{To: start}}
	for len(queue) > 0 {
		here := queue.pop()
		if here.To == goal {
			return here.Cost
		}
		if !settled[here.To] {
			settled[here.To] = true
			for _, e := range r.edges[here.To] {
				queue.push(astar.Edge[int]{To: e.To, Cost: here.Cost + e.Cost})
			}
		}
	}
	return math.Inf(1)
}

func TestRoadsAgreeWithDijkstra(t *testing.T) {
	needData(t)
	for name, r := range map[string]roads{
		"Luxembourg": luxembourg(),
		"Bremen":     loadDIMACS(dataPath("roads/bremen_time.gr"), 0),
		"Rome":       loadDIMACS(dataPath("roads/rome99.gr"), 1),
	} {
		network, unreachable := r.network(), 0
		heuristics := []astar.Heuristic[int]{nil, must(network.Landmarks(ctx, astar.LandmarkOptions{}))}
		if r.places != nil {
			heuristics = append(heuristics, astar.MetricOver(astar.Euclidean, r.position))
		}
		for _, pair := range r.randomPairs(1000) {
			want := r.dijkstra(pair[0], pair[1])
			if math.IsInf(want, 1) {
				unreachable++
			}
			for i, h := range heuristics {
				if got := costOf(astar.Search(network, pair[0], pair[1], h)); got != want && !(math.Abs(got-want) <= 1e-10*min(got, want)) {
					t.Fatalf("%s %v, heuristic %d: cost %v, want %v", name, pair, i, got, want)
				}
			}
		}
		t.Logf("%s: 1000 pairs agree, %d of them unreachable", name, unreachable)
	}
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

// A fifteen-puzzle board holds the tile at square i in bits 4i to 4i+3.
const solvedBoard uint64 = 0xfedcba9876543210

func squaresApart(a, b int) float64 {
	return astar.Manhattan.Estimate(astar.Pt(a%4, a/4), astar.Pt(b%4, b/4))
}

func slides(dst []astar.Edge[uint64], board uint64) []astar.Edge[uint64] {
	gap := bits.TrailingZeros64(^(board|board>>1|board>>2|board>>3)&0x1111111111111111) / 4
	for square := range 16 {
		if tile := board >> (4 * square) & 15; squaresApart(square, gap) == 1 {
			dst = append(dst, astar.Edge[uint64]{To: board ^ tile<<(4*square) ^ tile<<(4*gap), Cost: 1})
		}
	}
	return dst
}

func TestKorfBoards(t *testing.T) {
	needData(t)
	solved := 0
	for _, row := range readRows(dataPath("puzzle/korf100.txt"), "#") {
		if len(row) == 0 || !slices.Contains([]string{"79", "12", "42", "55", "97", "19"}, row[0]) {
			continue
		}
		var board uint64
		for square, tile := range row[1:17] {
			board |= uint64(number(tile)) << (4 * square)
		}
		states := map[uint64]bool{}
		displacement := astar.HeuristicFunc[uint64](func(board, _ uint64) (sum float64) {
			states[board] = true
			for square := range 16 {
				if tile := int(board >> (4 * square) & 15); tile != 0 {
					sum += squaresApart(square, tile)
				}
			}
			return sum
		})
		moves := must(astar.Search(astar.GraphFunc[uint64](slides), board, solvedBoard, displacement)).Cost
		perState := retained(func() *astar.Searcher[uint64] {
			return warmed(astar.GraphFunc[uint64](slides), displacement, [][2]uint64{{board, solvedBoard}})
		}) / float64(len(states))
		if moves != number(row[17]) || perState > 80 {
			t.Errorf("board %s: want %s moves in at most 80 bytes a state", row[0], row[17])
		}
		t.Logf("board %s: %v moves, %d states, %.1f bytes each", row[0], moves, len(states), perState)
		solved++
	}
	if solved != 6 {
		t.Errorf("found %d of the 6 boards", solved)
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
