package blocks

import (
	"github.com/astar/astar/internal/graph"
	"github.com/astar/astar/internal/heap"
	"github.com/astar/astar/internal/num"
)

// A corridor is the parts on a route, and those by which a detour adds least to its cost.
// It is therefore narrow along a road, and wide where the planner could hardly choose.
type corridor struct {
	parts   graph.IDSet
	detours heap.Heap[float64] // the parts that may come next, by what they add
}

// The cells that a corridor has for detours. It needs some however short it is, since the
// planner knows least about the ends.
const (
	sparePerCell = 0.7 // of the route
	leastSpare   = 20 * cells
)

// markCorridor spreads from the route against the links, by Dijkstra's algorithm.
func (p *Planner) markCorridor() {
	c := &p.corridor
	c.parts.Reset()
	c.detours.Clear()
	route := p.tree.WalkBack(p.best)
	size := 0
	for _, number := range route {
		c.parts.Add(number)
		size += int(p.parts[number].size)
	}
	for _, number := range route {
		p.listDetoursInto(number, 0)
	}
	for spare := leastSpare + int(sparePerCell*float64(size)); spare > 0 && c.detours.Len() > 0; {
		item, added, _ := c.detours.Pop()
		number := int32(item)
		c.parts.Add(number)
		spare -= int(p.parts[number].size)
		if p.tree.IsClosed(number) { // so that its links are known
			p.listDetoursInto(number, added)
		}
	}
}

// listDetoursInto offers the parts beside one that adds so much to the route.
func (p *Planner) listDetoursInto(number int32, added float64) {
	c := &p.corridor
	for _, out := range p.linksFrom(number) {
		other := p.numberOf(out.block, out.to)
		if c.parts.Has(other) {
			continue
		}
		more := added
		if p.tree.Seen(other) { // as all are but those beyond the goal
			more += max(p.tree.Distance(other)+p.costBack(out, number)-p.tree.Distance(number), 0)
		} else {
			more += 2 * out.cost.value()
		}
		if !c.detours.Contains(int(other)) {
			c.detours.Push(int(other), num.Inf)
		}
		c.detours.DecreaseKey(int(other), more)
	}
}

// costBack returns that of the twin of a link from a part, or else that of the link itself.
func (p *Planner) costBack(out link, from int32) float64 {
	if other := p.numberOf(out.block, out.to); p.tree.IsClosed(other) {
		for _, back := range p.linksFrom(other) {
			if p.numberOf(back.block, back.to) == from {
				return back.cost.value()
			}
		}
	}
	return out.cost.value()
}

// InCorridor reports whether an open cell is on or near the route.
func (p *Planner) InCorridor(id int32) bool {
	block, cell := p.blocks.locate(id)
	return p.met.Has(block) && p.corridor.parts.Has(p.firstPart[block]+int32(p.builder.partitionOf(p.blocks, block).partOf[cell]))
}
