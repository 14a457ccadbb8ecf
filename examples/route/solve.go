package main

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"image/draw"
	"image/png"
	"io"
	"math"
	"os"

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
	if o.from == nil && start.X < 0 || o.to == nil && goal.X < 0 {
		return errors.New("the drawing needs an S and a G, or give -from and -to")
	}
	return o.solve(grid, *cmp.Or(o.from, &start), *cmp.Or(o.to, &goal), out)
}

func (o options) solveMap(data []byte, out io.Writer) error {
	grid, err := astar.ReadMap(bytes.NewReader(data), cmp.Or(o.moves, astar.Eight))
	if err != nil {
		return err
	}
	if o.from == nil {
		o.from = new(cellOfLargestRegion(grid))
	}
	if o.to == nil {
		region := regionOf(grid, *o.from)
		o.to = &region[len(region)-1]
	}
	return o.solve(grid, *o.from, *o.to, out)
}

// regionOf lists p and the cells it reaches, nearest first.
func regionOf(grid *astar.Grid, p astar.Point) []astar.Point {
	cells, seen := []astar.Point{p}, map[astar.Point]bool{p: true}
	for i := 0; i < len(cells); i++ {
		for _, e := range grid.AppendEdges(nil, cells[i]) {
			if !seen[e.To] {
				cells, seen[e.To] = append(cells, e.To), true
			}
		}
	}
	return cells
}

func cellOfLargestRegion(grid *astar.Grid) (best astar.Point) {
	size, seen, most := grid.Bounds().Size(), map[astar.Point]bool{}, 0
	for i := range size.X * size.Y {
		if p := astar.Pt(i%size.X, i/size.X); !seen[p] && !math.IsInf(grid.Cost(p), 1) {
			region := regionOf(grid, p)
			for _, cell := range region {
				seen[cell] = true
			}
			if len(region) > most {
				best, most = p, len(region)
			}
		}
	}
	return best
}

func (o options) solve(grid *astar.Grid, start, goal astar.Point, out io.Writer) error {
	var panels []image.Image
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
			panel, err := grid.Image(path.Nodes, explored, max(320/max(grid.Bounds().Dx(), grid.Bounds().Dy()), 1))
			if err != nil {
				return err
			}
			panels = append(panels, panel)
		}
	}
	if o.png == "" {
		return nil
	}
	return writeSideBySide(o.png, panels)
}

func writeSideBySide(file string, panels []image.Image) error {
	const gap = 12
	size := panels[0].Bounds().Size()
	sheet := image.NewRGBA(image.Rect(0, 0, len(panels)*(size.X+gap)-gap, size.Y))
	for i, panel := range panels {
		draw.Draw(sheet, panel.Bounds().Add(image.Pt(i*(size.X+gap), 0)), panel, image.Point{}, draw.Src)
	}
	var encoded bytes.Buffer
	if err := png.Encode(&encoded, sheet); err != nil {
		return err
	}
	return os.WriteFile(file, encoded.Bytes(), 0o666)
}
