package apitest

import (
	"strings"
	"testing"

	"github.com/astar/astar"
	"github.com/astar/astar/internal/oracle"
)

func TestParseGrid(t *testing.T) {
	t.Parallel()
	for _, text := range append(asSaved(cleanDrawing), "s.#\n*.g", "S\t.\t#\n..G") {
		g, start, goal, err := astar.ParseGrid(text, astar.Four)
		if err != nil || g.Draw([]point{start, pt(0, 1), pt(9, 9), goal}) != cleanDrawing {
			t.Errorf("%q reads as %q, %v", text, g.Draw([]point{start, goal}), err)
		}
	}
	if _, start, goal := parse("..", astar.Four); start != pt(-1, -1) || goal != pt(-1, -1) {
		t.Errorf("missing ends are %v and %v", start, goal)
	}
	for text, cause := range map[string]string{
		" \n": "empty", "S.\n\n.": "line 3: ragged", "S.\n. x": "line 2, column 3: unknown letter 'x'",
		"SS": "line 1: a second S", "G\nG": "line 2: a second G", "S.\r.G": "column 3",
	} {
		_, _, _, err := astar.ParseGrid(text, astar.Four)
		wantError(t, err, nil, cause)
	}
}

func TestAMazeMayEndAtE(t *testing.T) {
	t.Parallel()
	for _, text := range append(asSaved("S.#\n..E\n"), "s.#\n*.e", "S . #\n. . E", "S\t\t#\n\t\te") {
		g, start, goal, err := astar.ParseGrid(text, astar.Four)
		if err != nil || g.Draw([]point{start, pt(0, 1), goal}) != cleanDrawing {
			t.Errorf("%q reads as %q, %v", text, g.Draw([]point{start, goal}), err)
		}
	}
	for _, moves := range oracle.EveryMoves {
		drawing := must(astar.NewGrid(4, 3, moves)).Draw([]point{pt(0, 0), pt(3, 1)})
		if _, _, goal := parse(strings.ReplaceAll(drawing, "G", "E"), moves); goal != pt(3, 1) {
			t.Errorf("%v: the goal is %v", moves, goal)
		}
	}
	for text, cause := range map[string]string{
		"SE\n.e": "line 2: a second E",
		"SE\n.G": "line 1, column 2: unknown letter 'E'; want one of .SG*#",
		"Sg\n.e": "line 2, column 2: unknown letter 'e'; want one of .SG*#",
	} {
		_, _, _, err := astar.ParseGrid(text, astar.Four)
		wantError(t, err, nil, cause)
	}
}

func TestSpacesAsFloor(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]string{
		"S    G":                 "S....G",
		"s  #/#  g":              "S..#/#..G",
		"\t\tS  #/\t\t#  G/\t":   "S..#/#..G",
		"  S  #\r/\r/  #  G\r/":  "S..#/#..G",
		"S\t\t\t#/#\t\t\tG":      "S..#/#..G",
		"S\t#\t/\t\t/\t#\tG":     "S#./.../.#G",
		"#####/#S # /#  G/#####": "#####/#S.#./#..G./#####",
		"S##/   /##G":            "S##/.../##G",
		"S#/ G":                  "S#/.G",
		"S** #/# *G#":            "S...#/#..G#",
		"S . G":                  "S.G",
		"S G":                    "SG",
		"S  .  G":                "S.G",
		"S  *  G":                "S.G",
		"S # #/* * G":            "S##/..G",
		"S\t#/#\tG":              "S#/#G",
		"S  . ./. . G":           "S../..G",
	} {
		g, start, goal := parse(text, astar.Four)
		if got := strings.NewReplacer(" ", "", "\n", "/").Replace(g.Draw([]point{start, goal})); got != want+"/" {
			t.Errorf("%q reads as %q, want %q", text, got, want)
		}
	}
	for _, text := range []string{"S.  G", "S. G\n....", "# # #\nS   G", "S\t\t.\tG", "S  # \n#### \nG    ", "\tS\t\t#\n\t#\t\tG", "S\t\t##"} {
		_, _, _, err := astar.ParseGrid(text, astar.Four)
		wantError(t, err, nil, "line", "spaces")
	}
}

func TestWhatDrawWritesReadsBack(t *testing.T) {
	t.Parallel()
	for seed := range trials(1100) {
		random := seeded(seed)
		m := oracle.RandomModel(random, 1+random.IntN(5), 1+random.IntN(4), oracle.EveryMoves[seed%len(oracle.EveryMoves)], random.Float64(), []float64{1})
		g, open := m.Grid(), m.OpenCells()
		if back, _, _ := parse(g.Draw(open[:random.IntN(len(open)+1)]), m.Moves); back.Bounds() != g.Bounds() || back.Draw(nil) != g.Draw(nil) {
			t.Fatalf("%v:\n%sreads as\n%s", m.Moves, g.Draw(nil), back.Draw(nil))
		}
	}
}
