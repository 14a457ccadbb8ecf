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
