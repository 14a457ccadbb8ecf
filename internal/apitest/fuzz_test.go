package apitest

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/astar/astar"
)

func addSeeds(f *testing.F, clean string) {
	for _, text := range append(asSaved(clean), "", clean[:len(clean)/2], clean+clean) {
		f.Add(text)
	}
}

// wallsAndCells counts a text's letters without regard to its layout.
func wallsAndCells(text, walls, open string) (counts [2]int) {
	for _, letter := range text {
		if strings.ContainsRune(walls, letter) {
			counts[0]++
		}
		if strings.ContainsRune(walls+open, letter) {
			counts[1]++
		}
	}
	return counts
}

func FuzzReadMap(f *testing.F) {
	addSeeds(f, cleanMap)
	f.Fuzz(func(t *testing.T, text string) {
		g, err := astar.ReadMap(strings.NewReader(text), astar.Eight)
		if err != nil {
			wantError(t, err, nil, "line ")
			return
		}
		_, body, _ := strings.Cut(strings.ToLower(text), "map")
		if got, want := wallsAndCells(g.Draw(nil), "#", "."), wallsAndCells(body, "@otw", ".gse"); got != want {
			t.Errorf("read %v walls and cells, but the text has %v", got, want)
		}
	})
}

func FuzzParseGrid(f *testing.F) {
	addSeeds(f, cleanDrawing)
	addSeeds(f, "S  #\n#  G\n")
	addSeeds(f, "S\t\t#\n#\t\tG\n")
	f.Fuzz(func(t *testing.T, text string) {
		g, start, goal, err := astar.ParseGrid(text, astar.Four)
		if err != nil {
			wantError(t, err, nil, "line ")
			return
		}
		drawn := g.Draw([]point{start, goal})
		again, start2, goal2 := parse(drawn, astar.Four)
		if again.Draw(nil) != g.Draw(nil) || start2 != start || goal2 != goal || strings.Count(drawn, "#") != strings.Count(text, "#") ||
			strings.Contains(text, ".") && wallsAndCells(drawn, "#", ".SG") != wallsAndCells(text, "#", ".*SGEsge") {
			t.Errorf("drawn as %q", drawn)
		}
	})
}

func FuzzReadScenarios(f *testing.F) {
	addSeeds(f, cleanScenarios)
	f.Fuzz(func(t *testing.T, text string) {
		rows, err := astar.ReadScenarios(strings.NewReader(text))
		if err != nil {
			wantError(t, err, nil, "line ")
			return
		}
		clean := "version 1\n"
		for _, r := range rows {
			clean += fmt.Sprintf("%d\tmaps/%s\t%d\t%d\t%d\t%d\t%d\t%d\t%v\n", r.Bucket, r.Map, r.Width, r.Height, r.Start.X, r.Start.Y, r.Goal.X, r.Goal.Y, r.Length)
		}
		if again, err := astar.ReadScenarios(strings.NewReader(clean)); err != nil || !slices.Equal(rows, again) {
			t.Errorf("%v is written and read back as %v, %v", rows, again, err)
		}
	})
}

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
		m := randomModel(seeded(0), 1+int(width)%70, 1+int(height)%10, allMoves[int(rule)%len(allMoves)], 0, []float64{1})
		g, searcher := m.grid(), new(astar.Searcher[point])
		var landmarks []astar.Heuristic[point]
		for op := range slices.Chunk(script[:min(len(script)/3*3, 600)], 3) {
			p := pt(int(op[1])%len(m.costs[0]), int(op[2])%len(m.costs))
			switch kind := op[0] % 16; {
			case kind < 12:
				m.set(g, p, []float64{inf, inf, inf, inf, inf, inf, inf, 1, 1, 1, 0.5, 3}[kind])
			case kind == 12:
				landmarks = []astar.Heuristic[point]{must(g.Landmarks(ctx, astar.LandmarkOptions{Count: 2}))}
			case len(m.openCells()) > 0:
				m.subject(g, landmarks...).checkRandomQuery(t, seeded(int(op[1])<<8|int(op[2])), searcher)
			}
		}
	})
}

// FuzzNetworkEdits reads three bytes at a time as a new edge or a query.
func FuzzNetworkEdits(f *testing.F) {
	f.Add([]byte("\x01\x00\x01\x02\x01\x02\x00\x02\x01\x07\x00\x00\x08\x00\x02\x05\x02\x03\x09\x01\x03\x03\x03\x00\x08\x04\x04"))
	f.Fuzz(func(t *testing.T, script []byte) {
		g := make(lists, 16)
		network, searcher := g.network(), new(astar.Searcher[int])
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
				g.subject(network, heuristics...).checkRandomQuery(t, seeded(int(op[1])<<8|int(op[2])), searcher)
			}
		}
	})
}
