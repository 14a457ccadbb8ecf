package astar

import (
	"errors"
	"fmt"
	"image"
	"image/color"
	"io"
	"reflect"

	"github.com/astar/astar/internal/format"
	"github.com/astar/astar/internal/grid"
)

// This file reads and writes maps. docs/formats.md describes each format.

// ParseGrid reads a text drawing with one row on each line: # is a wall, . and
// * are open, S is the start and G the goal. A drawing with no G may have E
// for its goal. Case, indents and blank lines do not matter. An end that is not
// drawn is returned as (-1, -1).
//
// Spaces or tabs may set the cells apart, as in "S . G". In a drawing with no
// dots, spaces or a spreadsheet's empty cells may be the floor instead, as in
// "S    G". A drawing that could be read either way is refused.
func ParseGrid(drawing string, moves Moves) (g *Grid, start, goal Point, err error) {
	cells, start, goal, err := format.ParseGrid(drawing, grid.Moves(moves))
	g, err = loaded(cells, err)
	return g, start, goal, err
}

// Draw returns the grid as a drawing that [ParseGrid] reads, with path, which
// may be nil, marked S * * G. Hexagons are staggered. Costs and edges are not
// shown, nor points off the grid.
func (g *Grid) Draw(path []Point) string { return format.Draw(g.inner(), path) }

// ReadMap reads a grid in the .map format of the Moving AI benchmarks: the
// header lines "type octile", "height H", "width W" and "map", then H rows of
// W letters. The letters . G S E are open, and @ O T W are walls.
//
// That is the map for a unit on land. The format lets a unit cross water (W),
// but not enter it from land. For a scenario with both ends on water, use
// [ReadMapWithCosts] with W at 1 and . G S E at +Inf.
//
// Line endings, a byte order mark, blank lines, spacing, case and the order of
// the lines before "map" do not matter. Anything else is refused with its line.
func ReadMap(r io.Reader, moves Moves) (*Grid, error) { return ReadMapWithCosts(r, moves, nil) }

// ReadMapWithCosts is [ReadMap] with your own cost for some letters, in either
// case; +Inf is a wall. They may be letters of your own, from ASCII. Those that
// you leave out keep their usual cost.
func ReadMapWithCosts(r io.Reader, moves Moves, costs map[rune]float64) (*Grid, error) {
	return loaded(format.ReadMap(r, grid.Moves(moves), costs))
}

// Scenario is one query of a Moving AI .scen file.
type Scenario struct {
	Bucket        int
	Map           string // the base name of the map file
	Width, Height int    // of the map
	Start, Goal   Point

	// Length is the published cost under [Eight], rounded to as few as two
	// decimals. 0 with Start ≠ Goal means that there is no path, unless every
	// row has 0: some multi-agent files give no lengths. Between two cells of
	// water, it is the cost over water; see [ReadMap].
	Length float64
}

// ReadScenarios reads a Moving AI .scen file: the line "version 1", which may
// be left out, then rows of bucket, map, width, height, start x and y, goal x and
// y, and length. Tabs or spaces part the fields, and a map's name may hold spaces.
// It is as lenient as [ReadMap].
func ReadScenarios(r io.Reader) ([]Scenario, error) {
	rows, err := format.ReadScenarios(r)
	var scenarios []Scenario
	for _, row := range rows {
		scenarios = append(scenarios, Scenario(row))
	}
	return scenarios, err
}

// GridFromImage returns a grid with a cell for each pixel, the top left one at
// (0, 0). The function cost prices a colour; +Inf is a wall.
//
// A nil cost reads a robot's occupancy map, as Occupancy(0.196, false) does: a
// pixel lighter than grey 205 of 255 is open, and 205 itself is unknown space.
func GridFromImage(img image.Image, moves Moves, cost func(color.Color) float64) (*Grid, error) {
	v := reflect.ValueOf(img)
	nilPointer := v.Kind() == reflect.Pointer && v.IsNil()
	if img == nil || nilPointer {
		return nil, errors.New("astar: image is nil")
	}
	if cost == nil {
		cost, _ = Occupancy(0.196, false)
	}
	b := img.Bounds()
	return loaded(grid.Build(b.Dx(), b.Dy(), grid.Moves(moves), func(p Point) float64 { return cost(img.At(b.Min.X+p.X, b.Min.Y+p.Y)) }))
}

// Occupancy returns a cost for [GridFromImage] from the free_thresh and negate
// of a ROS map's YAML file. A pixel's occupancy runs from 0 for white to 1 for
// black, or the other way with negate. It is open, at cost 1, if it is fully
// opaque and its occupancy is at most freeThresh; all else is a wall. A colour
// counts as the grey of its Rec. 601 luma, as in Nav2.
//
// ROS counts rows from the bottom, and a grid from the top.
func Occupancy(freeThresh float64, negate bool) (func(color.Color) float64, error) {
	if !(freeThresh >= 0 && freeThresh <= 1) {
		return nil, fmt.Errorf("astar: free_thresh is %v; it must be from 0 to 1", freeThresh)
	}
	return func(c color.Color) float64 { return format.OccupancyCost(c, freeThresh, negate) }, nil
}

// ReadPGM reads a greyscale image in the Netpbm PGM format, binary (P5) or text
// (P2), as most robot maps are saved. Pass it to [GridFromImage]. An image too
// large for a grid gives [ErrLimit]; memory follows the pixels actually read.
//
// A file with more or fewer pixels than its header says is refused. Blank space
// may follow the last pixel, as may comments in a text file. Of a sequence of
// Netpbm images, the first is read.
func ReadPGM(r io.Reader) (image.Image, error) { return format.ReadPGM(r) }

// Image draws the grid with each cell as a square of scale pixels, or a hexagon
// that far from its neighbours, with a transparent margin. Walls are
// dark and open cells run from white to brown as their cost rises. Explored
// cells, which [Searcher.Trace] can collect, are tinted blue. The path is red,
// from a green start to a purple goal. From scale 4, a closed step is a dark
// line. Either slice may be nil.
func (g *Grid) Image(path, explored []Point, scale int) (image.Image, error) {
	if g.Bounds().Empty() {
		return nil, errNilGraph
	}
	return format.Picture(&g.cells, path, explored, scale)
}

// MarshalBinary returns the grid's size, move rule, costs and edges, and a
// view's Size or Radius, in a form that is the same on every platform and that
// later releases will read. A view with any other rule cannot be saved.
func (g *Grid) MarshalBinary() ([]byte, error) {
	if g.Bounds().Empty() {
		return nil, errNilGraph
	}
	return format.MarshalGrid(&g.cells)
}

// UnmarshalBinary loads what [Grid.MarshalBinary] returned. It is an edit of every
// cell: views follow it, landmarks go stale and a paused search ends. The rules
// of g itself become those that were saved.
//
// Data that is truncated, damaged or of a later version is refused with its
// cause, and g is left as it was.
func (g *Grid) UnmarshalBinary(data []byte) error {
	if g == nil {
		return errNilGraph
	}
	other, err := loaded(format.UnmarshalGrid(data))
	if err != nil {
		return err
	}
	g.cells.ReplaceWith(&other.cells)
	return nil
}

// WritePrepared saves the slow part of [Network.Prepare], for
// [Network.ReadPrepared]. It holds neither nodes nor costs, takes 4 bytes a
// node, and is in a form that is the same on every platform and that later
// releases will read.
func (n *Network[N]) WritePrepared(w io.Writer) error {
	switch {
	case n != n.base():
		return n.checkOwn("WritePrepared")
	case !n.Prepared():
		return errors.New("astar: the network is not prepared; call Prepare")
	case w == nil:
		return errors.New("astar: the writer is nil")
	}
	return format.WritePrepared(w, &n.roads)
}

// ReadPrepared prepares n from what [Network.WritePrepared] wrote, in a fraction
// of the time. First add the same nodes and edges in the same order; their
// costs may differ. It reads no more than was written.
//
// Data that is truncated, damaged, of a later version or from another network
// is refused with its cause, and n is left as it was.
func (n *Network[N]) ReadPrepared(r io.Reader) error {
	if err := n.checkOwn("ReadPrepared"); err != nil {
		return err
	}
	if r == nil {
		return errors.New("astar: the reader is nil")
	}
	return format.ReadPrepared(r, &n.roads)
}
