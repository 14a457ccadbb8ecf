package scene

import (
	"bytes"
	"compress/flate"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/astar/astar"
)

// mostInALink is the number of cells that keeps a link short enough to paste.
const mostInALink = 64 * 64

// A link is the JSON of this, compressed.
type shared struct {
	Rows        []string
	Start, Goal astar.Point
	Settings    Settings
}

func (s *Scene) link() string {
	if len(s.rows)*len(s.rows[0]) > mostInALink {
		return ""
	}
	state := shared{Start: s.start, Goal: s.goal, Settings: s.settings}
	for _, row := range s.rows {
		state.Rows = append(state.Rows, string(row))
	}
	// None of this can fail, as it writes plain data to memory.
	var packed bytes.Buffer
	w, _ := flate.NewWriter(&packed, flate.BestSpeed)
	_, _ = json.NewEncoder(w).Encode(state), w.Close()
	return base64.RawURLEncoding.EncodeToString(packed.Bytes())
}

func (s *Scene) followLink(link string) error {
	var state shared
	unpacked := io.LimitReader(flate.NewReader(base64.NewDecoder(base64.RawURLEncoding, strings.NewReader(link))), 8*mostInALink)
	err := json.NewDecoder(unpacked).Decode(&state)
	w := world{start: state.Start, goal: state.Goal}
	for _, row := range state.Rows {
		if w.rows = append(w.rows, []byte(row)); strings.Trim(row, string([]byte{plain, wall, mud, road})) != "" {
			err = errors.New("its map has an unknown letter")
		}
	}
	if err == nil {
		err = s.adopt(w, state.Settings)
	}
	if err != nil {
		return fmt.Errorf("the link is damaged: %w", err)
	}
	return nil
}

// program returns Go source that repeats the first panel's search.
func (s *Scene) program() string {
	var rows strings.Builder
	for _, row := range s.rows {
		fmt.Fprintf(&rows, "\t\t[]byte(%q),\n", row)
	}
	heuristic := "nil"
	if heuristics[s.settings.Heuristic] != nil {
		heuristic = "astar." + s.settings.Heuristic
	}
	return fmt.Sprintf(programText, &rows, costOf(mud), costOf(road), strings.ReplaceAll(s.settings.Moves, "|", "|astar."),
		s.settings.Size, heuristic, s.settings.Weight, s.start.X, s.start.Y, s.goal.X, s.goal.Y)
}

const programText = `package main

import (
	"context"
	"fmt"
	"log"
	"math"

	"github.com/astar/astar"
)

func main() {
	rows := [][]byte{
%s	}
	costs := map[byte]float64{'.': 1, '#': math.Inf(1), 'm': %v, 'r': %v}
	grid, err := astar.GridFromMatrix(rows, astar.%s, func(letter byte) float64 { return costs[letter] })
	if err != nil {
		log.Fatal(err)
	}
	unit, err := grid.With(astar.Rules{Size: %d})
	if err != nil {
		log.Fatal(err)
	}
	// Plain goes cell by cell, as the page shows. Leave it out for speed.
	s := astar.Searcher[astar.Point]{Graph: unit, Heuristic: %s, Weight: %v, Plain: true}
	path, err := s.Search(context.Background(), astar.Pt(%d, %d), astar.Pt(%d, %d))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%%scost %%.6g, %%d expanded\n", grid.Draw(path.Nodes), path.Cost, path.Expanded)
}
`
