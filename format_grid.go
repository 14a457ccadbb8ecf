package astar

import (
	"cmp"
	"encoding/binary"
	"errors"
	"maps"
	"math"
	"slices"
)

var gridFrame = frame{"astargrd", 1, "saved grid"}

// longestStoredRun bounds the cells of a run, so that a few bytes cannot stand
// for a vast grid.
const longestStoredRun = 1 << 12

// MarshalBinary returns the grid's size, move rule, costs and edges, and a
// view's Size or Radius, in a form that is the same on every platform and that
// later releases will read. A view with a Cost function cannot be saved.
func (g *Grid) MarshalBinary() ([]byte, error) {
	if g.Bounds().Empty() {
		return nil, errNilGraph
	}
	t, v := g.terrain(), cmp.Or(g.view(), &view{})
	if v.rules != nil {
		return nil, errors.New("astar: a view cannot save its Cost function; save the grid that it was made from")
	}
	var palette, runs []byte
	places, run, previous := map[float64]int{}, 0, 0.0
	endRun := func() {
		place, known := places[previous]
		if !known {
			place, palette = len(places), appendCost(palette, previous)
			places[previous] = place
		}
		// Doubling leaves a bit to say that a length follows.
		if run == 1 {
			runs = binary.AppendUvarint(runs, uint64(2*place))
		} else {
			runs = binary.AppendUvarint(binary.AppendUvarint(runs, uint64(2*place+1)), uint64(run-2))
		}
		run = 0
	}
	eachCell(t.bounds(), func(p Point) {
		cost := t.costs[t.id(p)]
		if run > 0 && cost != previous || run == longestStoredRun {
			endRun()
		}
		run, previous = run+1, cost
	})
	endRun()

	data := gridFrame.begin()
	for _, n := range []int{int(t.moves), t.width, t.height, min(max(v.shape.size, 1), math.MaxInt32)} {
		data = binary.AppendUvarint(data, uint64(n))
	}
	data = binary.AppendUvarint(appendCost(data, v.shape.radius), uint64(len(places)))
	data = append(append(data, palette...), runs...)

	var edges []byte
	count, cells := 0, cellNumbering(t.bounds())
	if t.edges != nil {
		for _, from := range slices.Sorted(maps.Keys(t.edges.out)) {
			for _, a := range t.edges.out[from] {
				edges = binary.AppendUvarint(edges, uint64(cells.find(t.point(from))))
				edges = binary.AppendUvarint(edges, uint64(cells.find(t.point(a.to))))
				edges, count = appendCost(edges, a.cost), count+1
			}
		}
	}
	return seal(append(binary.AppendUvarint(data, uint64(count)), edges...)), nil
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
	loaded, err := readGrid(data)
	if err != nil {
		return gridFrame.fault(err)
	}
	if g.level != nil {
		history := g.edits()
		history.note(func(w *watcher) { w.replaced = true })
		loaded.terrain().log = history
		*g.level = *loaded.level
		loaded.level = g.level
	}
	*g = *loaded
	return nil
}

func readGrid(data []byte) (*Grid, error) {
	r, err := gridFrame.open(data)
	if err != nil {
		return nil, err
	}
	moves := Moves(r.number(math.MaxUint8, "the move rule"))
	width, height := r.number(math.MaxInt32, "the width"), r.number(math.MaxInt32, "the height")
	unit := Rules{Size: r.number(math.MaxInt32, "the unit's size"), Radius: r.cost()}
	if err := cmp.Or(r.err, checkGrid(width, height, moves)); err != nil {
		return nil, err
	}
	palette := make([]float64, r.number(len(r.rest)/8, "the number of costs"))
	for i := range palette {
		palette[i] = r.cost()
	}
	readRun := func(r *bodyReader) (place, length int) {
		code := r.number(2*len(palette)-1, "a cell's cost")
		if code%2 == 0 {
			return code / 2, 1
		}
		return code / 2, 2 + r.number(longestStoredRun-2, "a run of cells")
	}

	// Check everything before making room for the cells.
	runs, left := *r, width*height
	for left > 0 && r.err == nil {
		_, length := readRun(r)
		left -= length
	}
	type storedEdge struct {
		from, to int
		cost     float64
	}
	edges := make([]storedEdge, r.number(len(r.rest)/10, "the number of edges"))
	for i := range edges {
		edges[i] = storedEdge{r.number(width*height-1, "an edge"), r.number(width*height-1, "an edge"), r.cost()}
	}
	if err := r.finish(); err != nil || left != 0 {
		return nil, cmp.Or(err, errDamaged)
	}

	place, length := 0, 0
	g, err := loadGrid(width, height, moves, func(Point) float64 {
		if length == 0 {
			place, length = readRun(&runs)
		}
		length--
		return palette[place]
	})
	for _, e := range edges {
		err = cmp.Or(err, g.SetEdge(Pt(e.from%width, e.from/width), Pt(e.to%width, e.to/width), e.cost))
	}
	if err != nil {
		return nil, err
	}
	return g.With(unit)
}
