package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/astar/astar"
)

// Published lengths are rounded to as few as two decimals.
const lengthTolerance = 0.006

// checkScenarios runs every row on its map.
func (o options) checkScenarios(file string, data []byte, out io.Writer) error {
	if o.moves != 0 && o.moves != astar.Eight || o.png != "" || o.from != nil || o.to != nil || o.unit.Size != 0 || o.unit.Radius != 0 {
		return errors.New("a scenario file sets its own moves, unit and ends, and makes no picture")
	}
	rows, err := astar.ReadScenarios(bytes.NewReader(data))
	if err != nil {
		return err
	}
	worlds, err := o.loadWorlds(filepath.Dir(file), mapPaths(string(data)), rows, astar.Eight)
	if err != nil {
		return err
	}
	// Some multi-agent files have 0 for every length.
	hasLengths := slices.ContainsFunc(rows, func(row astar.Scenario) bool { return row.Length != 0 })
	if len(rows) > 0 && !hasLengths {
		return o.solveRows(filepath.Base(file), rows, worlds, out)
	}
	matched := 0
	for i, row := range rows {
		if err := o.checkRow(worlds[i].gridFor(row), row); err != nil {
			fmt.Fprintf(out, "row %d, from %v to %v, published length %v: %v\n", i+1, row.Start, row.Goal, row.Length, err)
		} else {
			matched++
		}
	}
	fmt.Fprintf(out, "%s: %d of %d rows match\n", filepath.Base(file), matched, len(rows))
	if matched < len(rows) {
		return errors.New("some rows do not match")
	}
	return nil
}

func (o options) checkRow(grid *astar.Grid, row astar.Scenario) error {
	unreachable := row.Length == 0 && row.Start != row.Goal
	for _, h := range o.heuristics {
		s := astar.Searcher[astar.Point]{Graph: grid, Heuristic: h, Plain: o.plain}
		path, err := s.Search(context.Background(), row.Start, row.Goal)
		switch {
		case unreachable && noRoute(err):
		case err != nil:
			return err
		case math.Abs(path.Cost-row.Length) > lengthTolerance:
			return fmt.Errorf("found %v", path.Cost)
		}
	}
	return nil
}

// solveRows runs rows that have no lengths. One with no route is listed, but is
// no failure: a length of 0 may mean just that.
func (o options) solveRows(name string, rows []astar.Scenario, worlds []*world, out io.Writer) error {
	solved := 0
	total := 0.0
	for i, row := range rows {
		s := astar.Searcher[astar.Point]{Graph: worlds[i].gridFor(row), Heuristic: o.heuristics[0], Plain: o.plain}
		path, err := s.Search(context.Background(), row.Start, row.Goal)
		switch {
		case noRoute(err):
			fmt.Fprintf(out, "row %d, from %v to %v: %v\n", i+1, row.Start, row.Goal, err)
		case err != nil:
			return fmt.Errorf("row %d: %w", i+1, err)
		default:
			solved++
			total += path.Cost
		}
	}
	fmt.Fprintf(out, "%s: %d of %d rows solved, at a total cost of %.8g; every length is 0, so there is nothing to compare\n",
		name, solved, len(rows), total)
	return nil
}

func noRoute(err error) bool {
	return errors.Is(err, astar.ErrNoPath) || errors.Is(err, astar.ErrBlocked)
}

// A world is a map, as units on land and on water see it. The format lets a
// unit cross water, but not enter it from land.
type world struct {
	land  *astar.Grid
	water *astar.Grid // nil if -costs prices W, which makes it land
}

func (w *world) gridFor(row astar.Scenario) *astar.Grid {
	if w.water != nil && w.water.Cost(row.Start) == 1 && w.water.Cost(row.Goal) == 1 {
		return w.water
	}
	return w.land
}

// loadWorlds returns the world of each row, reading each map once.
func (o options) loadWorlds(folder string, paths []string, rows []astar.Scenario, moves astar.Moves) ([]*world, error) {
	loaded := map[string]*world{}
	var worlds []*world
	for i, row := range rows {
		path := paths[i]
		if loaded[path] == nil {
			w, err := o.loadWorld(folder, path, moves)
			if err != nil {
				return nil, fmt.Errorf("row %d: %s: %w", i+1, row.Map, err)
			}
			loaded[path] = w
		}
		if size := loaded[path].land.Bounds().Size(); size != astar.Pt(row.Width, row.Height) {
			return nil, fmt.Errorf("row %d is for a %d×%d map, but %s is %d×%d", i+1, row.Width, row.Height, row.Map, size.X, size.Y)
		}
		worlds = append(worlds, loaded[path])
	}
	return worlds, nil
}

func (o options) loadWorld(folder, path string, moves astar.Moves) (*world, error) {
	data, err := findMap(folder, path)
	if err != nil {
		return nil, err
	}
	land, err := astar.ReadMapWithCosts(bytes.NewReader(data), moves, o.costs)
	if err != nil {
		return nil, err
	}
	wall := math.Inf(1)
	afloat := map[rune]float64{'W': 1, '.': wall, 'G': wall, 'S': wall, 'E': wall}
	for letter := range o.costs {
		if unicode.ToUpper(letter) == 'W' {
			return &world{land: land}, nil
		}
		afloat[letter] = wall
	}
	water, err := astar.ReadMapWithCosts(bytes.NewReader(data), moves, afloat)
	if err != nil {
		return nil, err
	}
	return &world{land: land, water: water}, nil
}

// mapPaths returns the map of each row of a valid file as it is written, folders and all.
func mapPaths(text string) (paths []string) {
	var lines []string
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(strings.TrimPrefix(line, "\ufeff")); line != "" {
			lines = append(lines, line)
		}
	}
	for _, line := range lines[1:] {
		for range 7 { // the numbers after it
			line = strings.TrimSpace(line[:strings.LastIndexFunc(line, unicode.IsSpace)])
		}
		path := strings.TrimSpace(line[strings.IndexFunc(line, unicode.IsSpace):])
		paths = append(paths, filepath.FromSlash(strings.ReplaceAll(path, `\`, "/")))
	}
	return paths
}

// findMap looks for a map by its path from the scenario's folder, then by its
// name in that folder, and then by its path from each folder above.
func findMap(folder, path string) ([]byte, error) {
	folder, err := filepath.Abs(folder)
	if err != nil {
		return nil, err
	}
	places := []string{filepath.Join(folder, path), filepath.Join(folder, filepath.Base(path))}
	for ; filepath.Dir(folder) != folder; folder = filepath.Dir(folder) {
		places = append(places, filepath.Join(filepath.Dir(folder), path))
	}
	for _, file := range places {
		if data, err := os.ReadFile(file); err == nil {
			return data, nil
		} else if !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
	}
	return nil, fmt.Errorf("the map is neither beside the scenario nor at %s from there or a folder above", path)
}
