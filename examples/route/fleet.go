package main

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"

	"github.com/astar/astar"
)

// solveFleet moves the units of a scenario's first rows all at once.
func (o options) solveFleet(file string, data []byte, out io.Writer) error {
	moves := cmp.Or(o.moves, astar.Four) // as in the multi-agent benchmarks
	if moves >= astar.HexOddRows || o.png != "" || o.from != nil || o.to != nil {
		return errors.New("a fleet takes square cells and its ends from the scenario, and is drawn by -gif")
	}
	rows, err := astar.ReadScenarios(bytes.NewReader(data))
	if err != nil {
		return err
	}
	if o.fleet > len(rows) {
		return fmt.Errorf("-fleet is %d, but there are only %d rows", o.fleet, len(rows))
	}
	rows = rows[:o.fleet]
	worlds, err := o.loadWorlds(filepath.Dir(file), mapPaths(string(data)), rows, moves)
	if err != nil {
		return err
	}
	if i := slices.IndexFunc(worlds, func(w *world) bool { return w != worlds[0] }); i >= 0 {
		return fmt.Errorf("row %d is for another map than row 1", i+1)
	}
	grid, err := worlds[0].land.With(o.unit)
	if err != nil {
		return err
	}
	var starts, goals []astar.Point
	for _, row := range rows {
		starts = append(starts, row.Start)
		goals = append(goals, row.Goal)
	}
	s := astar.Searcher[astar.Point]{Graph: grid}
	paths, err := s.Fleet(context.Background(), starts, goals, astar.FleetOptions{Rounds: o.rounds})
	if err != nil {
		return err
	}
	total := 0
	last := 0
	for _, path := range paths {
		total += len(path.Nodes) - 1
		last = max(last, len(path.Nodes)-1)
	}
	fmt.Fprintf(out, "%s: %d units take %d ticks in all, and the last arrives at tick %d\n", filepath.Base(file), len(paths), total, last)
	if o.gif == "" {
		return nil
	}
	return writeAnimation(o.gif, grid, paths, last)
}
