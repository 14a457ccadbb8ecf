// Route finds a path on a built-in map, a text drawing, a Moving AI .map, or a
// .pgm or .png occupancy map; or it checks every row of a .scen file against its
// published length. With -fleet, it moves the units of a .scen file all at once.
// For a ROS map's .yaml file, see examples/robot.
//
//	go run ./examples/route [flags] [file ...]
package main

import (
	"bytes"
	"cmp"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/astar/astar"
)

type options struct {
	moves      astar.Moves                    // 0 leaves it to the kind of file
	heuristics []astar.Heuristic[astar.Point] // nil in it is the library's choice
	from, to   *astar.Point
	plain      bool
	png        string
	costs      map[rune]float64
	freeThresh float64
	negate     bool
	unit       astar.Rules

	fleet, rounds int
	gif           string
}

func main() {
	if err := run(os.Args[1:], os.Stdout); err != nil && !errors.Is(err, flag.ErrHelp) {
		fmt.Fprintln(os.Stderr, "route:", err)
		os.Exit(1)
	}
}

func run(args []string, out io.Writer) error {
	o := options{heuristics: []astar.Heuristic[astar.Point]{nil}}
	flags := flag.NewFlagSet("route [flags] [drawing | .map | .scen | .pgm | .png] ...", flag.ContinueOnError)
	flags.Func("moves", "four, eight, eightcutcorners or eightsqueeze, with +unitdiagonals for diagonals of 1;\n"+
		"or hexoddrows, hexevenrows, hexoddcolumns or hexevencolumns (default four for a drawing or a fleet, else eight)", o.setMoves)
	flags.Func("heuristic", "zero, manhattan, chebyshev, euclidean, octile or all (default the best for the moves)", o.setHeuristic)
	flags.Func("from", "the start, as `x,y` (default S, or a cell of a .map's largest region)", pointFlag(&o.from))
	flags.Func("to", "the goal, as `x,y` (default G, or the cell farthest from the start)", pointFlag(&o.to))
	flags.Func("costs", "what a .map's letters cost, as in `T=1.5,W=4,S=inf`", o.setCosts)
	flags.Float64Var(&o.freeThresh, "free-thresh", 0.196, "the greatest `occupancy` of a free pixel")
	flags.BoolVar(&o.negate, "negate", false, "dark pixels are the free ones")
	flags.IntVar(&o.unit.Size, "size", 0, "the side of a square unit, in `cells`")
	flags.Float64Var(&o.unit.Radius, "radius", 0, "the radius of a round unit, in `cells`")
	flags.BoolVar(&o.plain, "plain", false, "expand cell by cell, never jump")
	flags.StringVar(&o.png, "png", "", "draw what each heuristic explores, side by side, in this `file`; implies -plain")
	flags.IntVar(&o.fleet, "fleet", 0, "move this many `units`, from the first rows of a .scen file, without collisions")
	flags.IntVar(&o.rounds, "rounds", 0, "improve a fleet's paths this many `times`")
	flags.StringVar(&o.gif, "gif", "", "animate a fleet in this `file`")
	if err := flags.Parse(args); err != nil {
		return err
	}
	isOther := func(file string) bool { return !strings.EqualFold(filepath.Ext(file), ".scen") }
	switch {
	case o.fleet < 0 || o.fleet == 0 && (o.rounds != 0 || o.gif != ""):
		return errors.New("a fleet needs -fleet, with 1 or more units")
	case o.fleet > 0 && (flags.NArg() == 0 || slices.ContainsFunc(flags.Args(), isOther)):
		return errors.New("a fleet needs a .scen file")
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
	var grid *astar.Grid
	switch moves := cmp.Or(o.moves, astar.Eight); strings.ToLower(filepath.Ext(file)) {
	case ".scen":
		if o.fleet > 0 {
			return o.solveFleet(file, data, out)
		}
		return o.checkScenarios(file, data, out)
	case ".map":
		grid, err = astar.ReadMapWithCosts(bytes.NewReader(data), moves, o.costs)
	case ".pgm", ".png":
		grid, err = o.readOccupancy(file, data, moves)
	case ".yaml", ".yml":
		return errors.New("a ROS map has a command of its own: go run -C examples/robot . /path/to/map.yaml")
	default:
		return o.solveDrawing(string(data), out)
	}
	if err != nil {
		return err
	}
	return o.solveMap(grid, out)
}

func (o *options) setCosts(list string) error {
	o.costs = map[rune]float64{}
	for item := range strings.SplitSeq(strings.ReplaceAll(list, " ", ""), ",") {
		letter, number, _ := strings.Cut(item, "=")
		cost, err := strconv.ParseFloat(number, 64)
		if err != nil || len(letter) != 1 {
			return fmt.Errorf("want a letter, = and a cost, not %q", item)
		}
		o.costs[rune(letter[0])] = cost
	}
	return nil
}

func (o *options) setMoves(name string) error {
	for _, m := range []astar.Moves{astar.Four, astar.Eight, astar.EightCutCorners, astar.EightSqueeze,
		astar.HexOddRows, astar.HexEvenRows, astar.HexOddColumns, astar.HexEvenColumns} {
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
