package blocks

import (
	"image"

	"github.com/astar/astar/internal/graph"
	"github.com/astar/astar/internal/grid"
	"github.com/astar/astar/internal/heap"
	"github.com/astar/astar/internal/num"
)

// A flood is Dijkstra's algorithm within one block, on arrays that are no larger than that.
type flood struct {
	blocks *blockMap
	block  int32
	first  int32 // the terrain's number for cell 0

	// The least known costs. The flood keeps out of a cell whose cost is negative.
	costs [cells]float64
	open  heap.Heap[int64]

	closed []uint8     // the cells that it has reached, nearest first
	exits  []graph.Arc // the steps that lead off those, each with the cost up to its end
	arcs   []graph.Arc
}

const keptOut = -1

// inward lists, for each cell of a block, the directions that stay in it.
var inward = func() (table [cells]grid.Directions) {
	for cell := range table {
		for d, step := range grid.Steps {
			if image.Pt(cell%side, cell/side).Add(step).In(image.Rect(0, 0, side, side)) {
				table[cell] |= grid.Direction(d).Bit()
			}
		}
	}
	return table
}()

func (f *flood) enter(m *blockMap, block int32) {
	f.blocks = m
	f.block = block
	f.first = m.terrain.ID(m.areaOf(block).Min)
	f.open.Reserve(cells)
}

func (f *flood) idOf(cell uint8) int32 {
	return f.first + int32(cell/side)*f.blocks.terrain.Stride + int32(cell%side)
}

// allow lets the next flood into just these cells.
func (f *flood) allow(allowed []uint8) {
	for cell := range f.costs {
		f.costs[cell] = keptOut
	}
	for _, cell := range allowed {
		f.costs[cell] = num.Inf
	}
}

func (f *flood) appendOpenCells(dst []uint8) []uint8 {
	t := f.blocks.terrain
	grid.EachCell(f.blocks.areaOf(f.block), func(p image.Point) {
		if t.IsOpen(t.ID(p)) {
			dst = append(dst, uint8(p.Y%side*side+p.X%side))
		}
	})
	return dst
}

// run spreads from a cell, or against the steps towards it, as far as a bound.
func (f *flood) run(origin uint8, backward bool, bound float64) {
	t := f.blocks.terrain
	f.closed = f.closed[:0]
	f.exits = f.exits[:0]
	f.open.Clear()
	f.relax(origin, 0)
	for f.open.Len() > 0 && f.open.Least().Priority <= num.OrderedBits(bound) {
		cell := uint8(f.open.Least().Item)
		f.open.RemoveAt(0)
		f.closed = append(f.closed, cell)
		id := f.idOf(cell)
		here := f.costs[cell]
		ordinary := t.Legal[t.Around[id]]
		if t.IsIrregular(id) {
			ordinary, f.arcs = t.SplitSteps(f.arcs[:0], id, backward)
			f.takeArcs(here)
		}
		for rest := ordinary; rest != 0; rest &= rest - 1 {
			d := grid.FirstOf(rest)
			to := id + t.Offsets[d]
			cost := here + t.StepCost(d, t.Costs[grid.CellEntered(id, to, backward)])
			next := uint8(int(cell) + grid.Steps[d].Y*side + grid.Steps[d].X)
			switch {
			case !d.In(inward[cell]) || f.costs[next] == keptOut:
				f.exits = append(f.exits, graph.Arc{Cost: cost, To: to})
			case cost < f.costs[next]:
				f.relax(next, cost)
			}
		}
	}
}

func (f *flood) takeArcs(here float64) {
	for _, a := range f.arcs {
		a.Cost += here
		switch block, next := f.blocks.locate(a.To); {
		case block != f.block || f.costs[next] == keptOut:
			f.exits = append(f.exits, a)
		case a.Cost < f.costs[next]:
			f.relax(next, a.Cost)
		}
	}
}

func (f *flood) relax(cell uint8, cost float64) {
	f.costs[cell] = cost
	f.open.Offer(heap.Entry[int64]{Priority: num.OrderedBits(cost), Item: int32(cell)})
}
