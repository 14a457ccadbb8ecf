package scene

import (
	"fmt"
	"strings"

	"github.com/astar/astar"
)

// copyProgram writes Go source that repeats the first panel's result.
func (s *Scene) copyProgram() error {
	s.release()
	ending, err := s.currentExhibits()[0].program(s)
	if err != nil {
		return err
	}
	var rows, costs strings.Builder
	for _, row := range s.rows {
		fmt.Fprintf(&rows, "\t\t[]byte(%q),\n", row)
	}
	for _, letter := range []byte{plain, mud, road, woods, swamp, water} {
		if hasAny(s.rows, letter) {
			fmt.Fprintf(&costs, ", %q: %v", letter, grounds[letter].cost)
		}
	}
	moves := "astar." + strings.ReplaceAll(s.settings.Moves, "|", "|astar.")
	imports := ""
	if strings.Contains(ending, "rand.") {
		imports = "\t\"math/rand/v2\"\n"
	}
	s.copied = fmt.Sprintf(programText, imports, &rows, &costs, moves, s.settings.Size, ending)
	return nil
}

func goPoint(p astar.Point) string { return fmt.Sprintf("astar.Pt(%d, %d)", p.X, p.Y) }

func goPoints(points []astar.Point) string {
	var elements strings.Builder
	for _, p := range points {
		fmt.Fprintf(&elements, "\t\t%s,\n", goPoint(p))
	}
	return "[]astar.Point{\n" + elements.String() + "\t}"
}

const programText = `package main

import (
	"context"
	"fmt"
	"log"
	"math"
%s
	"github.com/astar/astar"
)

func main() {
	rows := [][]byte{
%s	}
	costs := map[byte]float64{'#': math.Inf(1)%s}
	grid, err := astar.GridFromMatrix(rows, %s, func(letter byte) float64 { return costs[letter] })
	if err != nil {
		log.Fatal(err)
	}
	unit, err := grid.With(astar.Rules{Size: %d})
	if err != nil {
		log.Fatal(err)
	}
%s}
`
