package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math"

	"github.com/astar/astar"
)

const builtinMap = `
S . . # . . . . . .
. . . # . . . . . .
. . . # . . # . . .
. . . # . . # . . .
. . . . . . # . . .
. . . # . . # # # .
. . . # . . . . . .
. . . . . . . . . G`

const widestDrawing = 100 // cells

func (o options) solveDrawing(drawing string, out io.Writer) error {
	grid, start, goal, err := astar.ParseGrid(drawing, cmp.Or(o.moves, astar.Four))
	if err != nil {
		return err
	}
	if grid, err = grid.With(o.unit); err != nil {
		return err
	}
	if o.from == nil && start.X < 0 || o.to == nil && goal.X < 0 {
		return errors.New("the drawing needs an S and a G, or give -from and -to")
	}
	return o.solve(grid, *cmp.Or(o.from, &start), *cmp.Or(o.to, &goal), out)
}

func (o options) solveMap(grid *astar.Grid, out io.Writer) error {
	grid, err := grid.With(o.unit)
	if err != nil {
		return err
	}
	s := astar.Searcher[astar.Point]{Graph: grid}
	if o.from == nil {
		from := cellOfLargestRegion(grid)
		o.from = &from
	}
	if o.to == nil {
		field, err := s.FieldFrom(context.Background(), math.Inf(1), *o.from)
		if err != nil {
			return err
		}
		o.to = new(astar.Point)
		for *o.to = range field.All() {
		}
	}
	return o.solve(grid, *o.from, *o.to, out)
}

func cellOfLargestRegion(grid *astar.Grid) (best astar.Point) {
	size, s, most := grid.Bounds().Size(), astar.Searcher[astar.Point]{Graph: grid}, 0
	seen := make([]bool, size.X*size.Y)
	for i := range seen {
		if p := astar.Pt(i%size.X, i/size.X); !seen[i] && !math.IsInf(grid.Cost(p), 1) {
			region, err := s.FieldFrom(context.Background(), math.Inf(1), p)
			if err != nil {
				return p // the search will say why
			}
			count := 0
			for cell := range region.All() {
				seen[cell.Y*size.X+cell.X], count = true, count+1
			}
			if count > most {
				best, most = p, count
			}
		}
	}
	return best
}

func (o options) solve(grid *astar.Grid, start, goal astar.Point, out io.Writer) error {
	var panels []panel
	for i, h := range o.heuristics {
		var explored []astar.Point
		s := astar.Searcher[astar.Point]{Graph: grid, Heuristic: h, Plain: o.plain}
		if o.png != "" {
			s.Trace = func(step astar.Step[astar.Point]) { explored = append(explored, step.Node) }
		}
		path, err := s.Search(context.Background(), start, goal)
		if err != nil {
			return fmt.Errorf("from %v to %v: %w", start, goal, err)
		}
		if i == 0 && grid.Bounds().Dx() <= widestDrawing {
			fmt.Fprint(out, grid.Draw(path.Nodes))
		} else if i == 0 && o.png == "" {
			fmt.Fprintln(out, "The map is too wide to print; -png draws it.")
		}
		if h != nil {
			fmt.Fprintf(out, "%v: ", h)
		}
		fmt.Fprintf(out, "from %v to %v, cost %.8g, %d steps, %d expanded\n", start, goal, path.Cost, len(path.Nodes)-1, path.Expanded)
		if o.png != "" {
			picture, err := grid.Image(path.Nodes, explored, max(320/max(grid.Bounds().Dx(), grid.Bounds().Dy()), 1))
			if err != nil {
				return err
			}
			name := "default"
			if h != nil {
				name = fmt.Sprint(h)
			}
			panels = append(panels, panel{picture, fmt.Sprint(name, " ", path.Expanded)})
		}
	}
	if o.png == "" {
		return nil
	}
	return writeSideBySide(o.png, panels)
}
