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
	grids, matched := map[string]*astar.Grid{}, 0
	s := astar.Searcher[astar.Point]{Plain: o.plain}
	for i, path := range mapPaths(string(data)) {
		row := rows[i]
		if grids[path] == nil {
			if grids[path], err = o.loadMap(filepath.Dir(file), path); err != nil {
				return fmt.Errorf("row %d: %s: %w", i+1, row.Map, err)
			}
		}
		if size := grids[path].Bounds().Size(); size != astar.Pt(row.Width, row.Height) {
			return fmt.Errorf("row %d is for a %d×%d map, but %s is %d×%d", i+1, row.Width, row.Height, row.Map, size.X, size.Y)
		}
		s.Graph = grids[path]
		if err := o.checkRow(&s, row); err != nil {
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

func (o options) checkRow(s *astar.Searcher[astar.Point], row astar.Scenario) error {
	unreachable := row.Length == 0 && row.Start != row.Goal
	for _, s.Heuristic = range o.heuristics {
		path, err := s.Search(context.Background(), row.Start, row.Goal)
		switch {
		case unreachable && (errors.Is(err, astar.ErrNoPath) || errors.Is(err, astar.ErrBlocked)):
		case err != nil:
			return err
		case math.Abs(path.Cost-row.Length) > lengthTolerance:
			return fmt.Errorf("found %v", path.Cost)
		}
	}
	return nil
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

// loadMap looks for a map by its path from the scenario's folder, then by its
// name in that folder, and then by its path from each folder above.
func (o options) loadMap(folder, path string) (*astar.Grid, error) {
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
			return astar.ReadMapWithCosts(bytes.NewReader(data), astar.Eight, o.costs)
		} else if !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
	}
	return nil, fmt.Errorf("the map is neither beside the scenario nor at %s from there or a folder above", path)
}
