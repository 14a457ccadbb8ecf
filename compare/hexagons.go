package main

import (
	"github.com/astar/astar"
)

// compareHexagons reads the suite and terrain as hexagons.
func compareHexagons() {
	t := table{title: "The suite as squares and as hexagons", slowdown: true}
	for _, c := range loadSuite(astar.Eight) {
		contenders := []contender{search("Eight", c.grid, nil, c.queries)}
		for _, moves := range []astar.Moves{astar.HexOddRows, astar.HexEvenColumns} {
			contenders = append(contenders, checked(moves.String()[3:], c.rebuilt(moves, unchanged)))
		}
		t.time(c.name, len(c.queries), contenders...)
	}
	t.finish()

	t = table{title: "Terrain as hexagons"}
	for _, c := range loadTerrain() {
		c = c.rebuilt(astar.HexOddRows, unchanged)
		t.time(c.name, len(c.queries), plain(c.grid, c.queries), checked("Default", c))
	}
	t.finish()
}
