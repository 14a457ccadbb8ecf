package main

import (
	"math/rand/v2"
	"slices"

	"github.com/astar/astar"
)

// plainPIBT is the standard method for units that keep getting jobs (Okumura and others, 2022), on flat
// arrays with Four moves. The oldest job goes first, and each job has one breadth-first search of the map.
type plainPIBT struct {
	stride    int32
	blank     []int32   // by cell: unseen, or closed
	steps     [][]int32 // by unit and cell: to its goal
	queue     []int32
	at, to    []int32 // by unit
	now, next []int32 // by cell: the unit, or nobody
	order     []int32
	random    rand.PCG
}

const (
	unseenCell = 1<<31 - 1
	closedCell = -1
	nobody     = -1
)

func newPlainPIBT(grid *astar.Grid, open, starts []astar.Point) *plainPIBT {
	size := grid.Bounds().Size()
	p := &plainPIBT{stride: int32(size.X + 2), to: make([]int32, len(starts))}
	cells := int(p.stride) * (size.Y + 2)
	p.blank = slices.Repeat([]int32{closedCell}, cells)
	for _, cell := range open {
		p.blank[p.index(cell)] = unseenCell
	}
	p.queue = make([]int32, cells)
	p.now = slices.Repeat([]int32{nobody}, cells)
	p.next = slices.Clone(p.now)
	for i, start := range starts {
		p.at = append(p.at, p.index(start))
		p.now[p.index(start)] = int32(i)
		p.steps = append(p.steps, make([]int32, cells))
		p.order = append(p.order, int32(i))
	}
	return p
}

func (p *plainPIBT) index(cell astar.Point) int32 { return int32(cell.Y+1)*p.stride + int32(cell.X+1) }

func (p *plainPIBT) position(unit int) astar.Point {
	return astar.Pt(int(p.at[unit]%p.stride)-1, int(p.at[unit]/p.stride)-1)
}

func (p *plainPIBT) setGoal(unit int, goal astar.Point) {
	steps := p.steps[unit]
	copy(steps, p.blank)
	steps[p.index(goal)] = 0
	p.queue[0] = p.index(goal)
	for head, tail := 0, 1; head < tail; head++ {
		cell := p.queue[head]
		for _, next := range [4]int32{cell - 1, cell + 1, cell - p.stride, cell + p.stride} {
			if steps[next] == unseenCell {
				steps[next] = steps[cell] + 1
				p.queue[tail] = next
				tail++
			}
		}
	}
	place := slices.Index(p.order, int32(unit))
	p.order = append(slices.Delete(p.order, place, place+1), int32(unit))
}

func (p *plainPIBT) tick() {
	for i := range p.to {
		p.to[i] = nobody
	}
	for _, unit := range p.order {
		if p.to[unit] == nobody {
			p.move(unit, nobody)
		}
	}
	for _, cell := range p.at {
		p.now[cell] = nobody
	}
	for unit, cell := range p.to {
		p.now[cell] = int32(unit)
		p.next[cell] = nobody
	}
	p.at, p.to = p.to, p.at
}

// move tries the cells nearest the goal first, then those that are empty, and breaks ties at random.
func (p *plainPIBT) move(unit, pushedFrom int32) bool {
	here := p.at[unit]
	cells := [5]int32{here, here - 1, here + 1, here - p.stride, here + p.stride}
	var ranks [5]uint64
	lots := p.random.Uint64()
	for k, cell := range cells {
		ranks[k] = uint64(uint32(p.steps[unit][cell]))<<32 | lots>>(12*k)&0xfff<<3 | uint64(k)
		if p.now[cell] != nobody {
			ranks[k] |= 1 << 31
		}
	}
	for range cells {
		k := min(ranks[0], ranks[1], ranks[2], ranks[3], ranks[4]) & 7
		ranks[k] = 1<<64 - 1
		cell := cells[k]
		if p.blank[cell] == closedCell || p.next[cell] != nobody || cell == pushedFrom {
			continue
		}
		p.to[unit] = cell
		p.next[cell] = unit
		if other := p.now[cell]; other == nobody || p.to[other] != nobody || p.move(other, here) {
			return true
		}
	}
	p.to[unit] = here
	p.next[here] = unit
	return false
}
