package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"

	"github.com/astar/astar"
)

// Published lengths are rounded to as few as two decimals.
const lengthTolerance = 0.006

// checkScenarios runs every row on its map, which must be in the same folder.
func (o options) checkScenarios(file string, data []byte, out io.Writer) error {
	if o.moves != 0 && o.moves != astar.Eight || o.png != "" || o.from != nil || o.to != nil {
		return errors.New("a scenario file sets its own moves and ends, and makes no picture")
	}
	rows, err := astar.ReadScenarios(bytes.NewReader(data))
	if err != nil {
		return err
	}
	grids, matched := map[string]*astar.Grid{}, 0
	s := astar.Searcher[astar.Point]{Plain: o.plain}
	for i, row := range rows {
		if grids[row.Map] == nil {
			if grids[row.Map], err = loadMap(filepath.Join(filepath.Dir(file), row.Map)); err != nil {
				return fmt.Errorf("row %d: %s: %w", i+1, row.Map, err)
			}
		}
		if size := grids[row.Map].Bounds().Size(); size != astar.Pt(row.Width, row.Height) {
			return fmt.Errorf("row %d is for a %d×%d map, but %s is %d×%d", i+1, row.Width, row.Height, row.Map, size.X, size.Y)
		}
		s.Graph = grids[row.Map]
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

func loadMap(file string) (*astar.Grid, error) {
	data, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	return astar.ReadMap(bytes.NewReader(data), astar.Eight)
}
