package astar_test

import (
	"testing"

	"github.com/astar/astar"
)

func TestParseGrid(t *testing.T) {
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
