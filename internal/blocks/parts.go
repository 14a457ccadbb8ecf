package blocks

import (
	"math"
	"slices"

	"github.com/astar/astar/internal/geom"
	"github.com/astar/astar/internal/grid"
	"github.com/astar/astar/internal/num"
	"github.com/astar/astar/internal/threshold"
)

// This file splits a block into parts, and links each to those beside it.
//
// A part is some cells of one block that can all reach each other without leaving it. So
// the links between parts allow a route just if the grid has a path, and a path runs through
// the parts of any route. Each part stands on one cheap cell, its centre, and a link costs what
// the best path from one centre to the next does.

// A partition holds the parts of one block.
type partition struct {
	*partCells
	centres []centre // by part
}

type centre struct {
	id   int32
	size int32 // of its part, in cells
}

// partCells are kept apart, as their size is one that the allocator has a class for.
type partCells struct {
	partOf   [cells]uint8 // of each open cell
	toCentre [cells]roughCost
}

// A roughCost is the high half of a float32, which is good to one part in 256.
type roughCost uint16

func roughly(cost float64) roughCost {
	const dearest = math.MaxFloat32 / 2
	return roughCost((math.Float32bits(float32(min(cost, dearest))) + 1<<15) >> 16)
}

func (c roughCost) value() float64 { return float64(math.Float32frombits(uint32(c) << 16)) }

// A link leads from one part to another.
type link struct {
	block    int32
	cost     roughCost
	from, to uint8 // parts
}

// A linkList holds the links from one block, in order of the part that they leave.
type linkList []link

// A builder works out blocks. It is one goroutine's scratch.
type builder struct {
	flood flood
	built int // partitions and lists of links
	exits []exit
	links []link
}

func (b *builder) hasDoneAChunk() bool { return b.built*cells >= threshold.Chunk }

// An exit is a step out of a part, with the cost from the centre up to its end.
type exit struct {
	cost float64
	to   int32
	from uint8
}

// partitionOf returns that of a block, and works it out if need be.
func (b *builder) partitionOf(m *blockMap, block int32) *partition {
	known := m.blocks[block].parts.Load()
	if known == nil {
		known = b.split(m, block)
		m.blocks[block].parts.Store(known)
	}
	return known
}

// linksOf is the same for its links.
func (b *builder) linksOf(m *blockMap, block int32) linkList {
	known := m.blocks[block].links.Load()
	if known == nil {
		links := b.link(m, block)
		known = &links
		m.blocks[block].links.Store(known)
	}
	return *known
}

// A part reaches as far as this many steps at the cost of its centre. So a road is a part by
// itself, and ground that is very dear to cross divides two.
const reach = 1.5 * side

// split takes one centre after another, and gives each the cells near it that are left.
func (b *builder) split(m *blockMap, block int32) *partition {
	t := m.terrain
	f := &b.flood
	f.enter(m, block)
	b.built++
	p := &partition{partCells: new(partCells)}
	var room [cells]uint8
	left := f.appendOpenCells(room[:0])
	mayBeOneWay := slices.ContainsFunc(left, func(cell uint8) bool { return t.IsIrregular(f.idOf(cell)) })
	for len(left) > 0 {
		origin := b.bestCentre(left)
		f.allow(left)
		f.run(origin, true, reach*goingAt(t, f.idOf(origin)))
		for _, cell := range f.closed {
			p.toCentre[cell] = roughly(f.costs[cell])
		}
		if mayBeOneWay {
			f.allow(f.closed)
			f.run(origin, false, num.Inf)
		}
		var taken [cells]bool
		for _, cell := range f.closed {
			p.partOf[cell] = uint8(len(p.centres))
			taken[cell] = true
		}
		p.centres = append(p.centres, centre{f.idOf(origin), int32(len(f.closed))})
		left = slices.DeleteFunc(left, func(cell uint8) bool { return taken[cell] })
	}
	return p
}

// goingAt returns the least that it costs to enter a cell, which may be by a road of edges.
func goingAt(t *grid.Terrain, id int32) float64 {
	least := t.Costs[id]
	for _, edge := range t.OpenEdgesInto(id) {
		least = min(least, edge.Cost)
	}
	return least
}

// bestCentre picks a cheap cell near the middle.
func (b *builder) bestCentre(among []uint8) (best uint8) {
	const middle = (side - 1) / 2.0
	const doubling = 2 * side // the distance from the middle that counts as much as twice the cost
	least := num.Inf
	best = among[0]
	for _, cell := range among {
		offCentre := geom.Hypot(float64(cell%side)-middle, float64(cell/side)-middle)
		cost := max(goingAt(b.flood.blocks.terrain, b.flood.idOf(cell)), num.Tiny)
		if score := cost * (doubling + offCentre); score < least {
			least = score
			best = cell
		}
	}
	return best
}

// listExits floods each part of a block from its centre.
func (b *builder) listExits(m *blockMap, block int32) {
	p := b.partitionOf(m, block)
	f := &b.flood
	f.enter(m, block)
	b.built++
	b.exits = b.exits[:0]
	var room [2][cells]uint8
	open := f.appendOpenCells(room[0][:0])
	for part, centre := range p.centres {
		members := room[1][:0]
		for _, cell := range open {
			if p.partOf[cell] == uint8(part) {
				members = append(members, cell)
			}
		}
		f.allow(members)
		_, origin := m.locate(centre.id)
		f.run(origin, false, num.Inf)
		for _, a := range f.exits {
			b.exits = append(b.exits, exit{a.Cost, a.To, uint8(part)})
		}
	}
}

// link finds the cheapest way from each centre of a block to those of the parts beside it.
func (b *builder) link(m *blockMap, block int32) linkList {
	b.listExits(m, block)
	b.links = b.links[:0]
	first := 0 // of the links from the present part
	for _, e := range b.exits {
		if first < len(b.links) && b.links[first].from != e.from {
			first = len(b.links)
		}
		other, cell := m.locate(e.to)
		beyond := b.partitionOf(m, other)
		found := link{other, roughly(e.cost + beyond.toCentre[cell].value()), e.from, beyond.partOf[cell]}
		at := slices.IndexFunc(b.links[first:], func(l link) bool { return l.block == found.block && l.to == found.to })
		if at < 0 {
			b.links = append(b.links, found)
		} else if known := &b.links[first+at]; found.cost < known.cost {
			known.cost = found.cost
		}
	}
	return slices.Clone(b.links)
}
