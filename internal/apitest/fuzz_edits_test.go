package apitest

import (
	"slices"
	"testing"

	"github.com/astar/astar"
	"github.com/astar/astar/internal/oracle"
)

// FuzzGridEdits reads three bytes at a time as an edit or a query.
func FuzzGridEdits(f *testing.F) {
	for seed := range 8 {
		random, script := seeded(seed), make([]byte, 240)
		for i := range script {
			script[i] = byte(random.Uint32())
		}
		f.Add(byte(seed), byte(3+seed*9), byte(9-seed), script)
	}
	f.Fuzz(func(t *testing.T, rule, width, height byte, script []byte) {
		m := oracle.RandomModel(seeded(0), 1+int(width)%70, 1+int(height)%10, oracle.SquareMoves[int(rule)%len(oracle.SquareMoves)], 0, []float64{1})
		g, searcher := m.Grid(), new(astar.Searcher[point])
		var landmarks []astar.Heuristic[point]
		for op := range slices.Chunk(script[:min(len(script)/3*3, 600)], 3) {
			p := pt(int(op[1])%len(m.Costs[0]), int(op[2])%len(m.Costs))
			switch kind := op[0] % 16; {
			case kind < 12:
				m.Set(g, p, []float64{inf, inf, inf, inf, inf, inf, inf, 1, 1, 1, 0.5, 3}[kind])
			case kind == 12:
				landmarks = []astar.Heuristic[point]{must(g.Landmarks(ctx, astar.LandmarkOptions{Count: 2}))}
			case len(m.OpenCells()) > 0:
				gridSubject(m, g, landmarks...).checkRandomQuery(t, seeded(int(op[1])<<8|int(op[2])), searcher)
			}
		}
	})
}

// FuzzNetworkEdits reads three bytes at a time as a new edge or a query.
func FuzzNetworkEdits(f *testing.F) {
	f.Add([]byte("\x01\x00\x01\x02\x01\x02\x00\x02\x01\x07\x00\x00\x08\x00\x02\x05\x02\x03\x09\x01\x03\x03\x03\x00\x08\x04\x04"))
	f.Fuzz(func(t *testing.T, script []byte) {
		g := make(oracle.Lists, 16)
		network, searcher := g.Network(), new(astar.Searcher[int])
		heuristics := []astar.Heuristic[int]{astar.MetricOver(astar.Euclidean, func(n int) (x, y int) { return n % 4, n / 4 })}
		for op := range slices.Chunk(script[:min(len(script)/3*3, 300)], 3) {
			switch kind, from, to := op[0]%10, int(op[1]%16), int(op[2]%16); {
			case kind < 7:
				cost := []float64{0, 1, 1, 0.1, 2.5, 1e4, inf}[kind]
				g[from] = append(g[from], astar.Edge[int]{To: to, Cost: cost})
				ok(network.AddEdge(from, to, cost))
			case kind == 7:
				heuristics = append(heuristics[:1], must(network.Landmarks(ctx, astar.LandmarkOptions{Count: 2})))
			default:
				listsSubject(g, network, heuristics...).checkRandomQuery(t, seeded(int(op[1])<<8|int(op[2])), searcher)
			}
		}
	})
}
