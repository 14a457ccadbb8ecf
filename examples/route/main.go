// Route finds a path on a built-in map, a text drawing or a Moving AI .map, or
// checks every row of a .scen file against its published length.
//
//	go run ./examples/route [flags] [file ...]
package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/astar/astar"
)

type options struct {
	moves      astar.Moves                    // 0 leaves it to the kind of file
	heuristics []astar.Heuristic[astar.Point] // nil in it is the library's choice
	from, to   *astar.Point
	plain      bool
	png        string
}

func main() {
	if err := run(os.Args[1:], os.Stdout); err != nil && !errors.Is(err, flag.ErrHelp) {
		fmt.Fprintln(os.Stderr, "route:", err)
		os.Exit(1)
	}
}

func run(args []string, out io.Writer) error {
	o := options{heuristics: []astar.Heuristic[astar.Point]{nil}}
	flags := flag.NewFlagSet("route [flags] [drawing | file.map | file.scen] ...", flag.ContinueOnError)
	flags.Func("moves", "four, eight, eightcutcorners or eightsqueeze; add +unitdiagonals for diagonals of 1\n"+
		"(default four for a drawing, eight for a .map)", o.setMoves)
	flags.Func("heuristic", "zero, manhattan, chebyshev, euclidean, octile or all (default the best for the moves)", o.setHeuristic)
	flags.Func("from", "the start, as `x,y` (default S, or a cell of a .map's largest region)", pointFlag(&o.from))
	flags.Func("to", "the goal, as `x,y` (default G, or the cell farthest from the start)", pointFlag(&o.to))
	flags.BoolVar(&o.plain, "plain", false, "expand cell by cell, never jump")
	flags.StringVar(&o.png, "png", "", "draw what each heuristic explores, side by side, in this `file`; implies -plain")
	if err := flags.Parse(args); err != nil {
		return err
	}
	if flags.NArg() == 0 {
		return o.solveDrawing(builtinMap, out)
	}
	for _, file := range flags.Args() {
		if err := o.handle(file, out); err != nil {
			return fmt.Errorf("%s: %w", file, err)
		}
	}
	return nil
}

func (o options) handle(file string, out io.Writer) error {
	data, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	switch strings.ToLower(filepath.Ext(file)) {
	case ".scen":
		return o.checkScenarios(file, data, out)
	case ".map":
		return o.solveMap(data, out)
	}
	return o.solveDrawing(string(data), out)
}

func (o *options) setMoves(name string) error {
	for _, m := range []astar.Moves{astar.Four, astar.Eight, astar.EightCutCorners, astar.EightSqueeze} {
		for _, m := range []astar.Moves{m, m | astar.UnitDiagonals} {
			if strings.EqualFold(strings.ReplaceAll(name, "+", "|"), m.String()) {
				o.moves = m
				return nil
			}
		}
	}
	return errors.New("unknown move rule")
}

func (o *options) setHeuristic(name string) error {
	o.heuristics = nil
	for _, m := range []astar.Metric{astar.Zero, astar.Manhattan, astar.Chebyshev, astar.Euclidean, astar.Octile} {
		if strings.EqualFold(name, m.String()) || strings.EqualFold(name, "all") {
			o.heuristics = append(o.heuristics, m)
		}
	}
	if o.heuristics == nil {
		return errors.New("unknown heuristic")
	}
	return nil
}

func pointFlag(p **astar.Point) func(string) error {
	return func(text string) error {
		*p = new(astar.Point)
		if _, err := fmt.Sscanf(text+"\n", "%d,%d\n", &(*p).X, &(*p).Y); err != nil {
			return errors.New("want x,y")
		}
		return nil
	}
}
