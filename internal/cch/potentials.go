package cch

import (
	"slices"

	"github.com/astar/astar/internal/container"
	"github.com/astar/astar/internal/graph"
	"github.com/astar/astar/internal/num"
)

// Potentials are the exact costs between some ends and any node, worked out only as they
// are asked for (CH-Potentials, after Strasser and Zeitz). A node's is the least, over
// its arcs, of the arc and the potential of its head.
type Potentials struct {
	h         *Hierarchy
	direction int // along the arcs from a node: up for costs to the ends, down for those from them

	// Only the pages of ranks that have been met take memory, so a caller may hold many.
	pageAt  []int32 // by page: where it starts in entries; 0, a blank one, if it has not been met
	pages   []int32 // those that have
	entries []potential

	chain []int32
	tops  []int // where each end's part of chain stops
}

const potentialsInAPage = 32

// A potential is 0 for a node not met, above that once it is final, and below that
// while it is only the cost of the best path down to an end.
type potential int64

func finalPotential(bits int64) potential { return potential(bits + 1) }
func seedPotential(bits int64) potential  { return potential(^bits) }

func (p potential) isFinal() bool  { return p > 0 }
func (p potential) final() float64 { return num.FromOrderedBits(int64(p) - 1) }

// seed returns ordered bits, which are those of +Inf for a node not met.
func (p potential) seed() int64 {
	if p == 0 {
		return num.OrderedBits(num.Inf)
	}
	return ^int64(p)
}

// at may be written to only if the rank has been met.
func (p *Potentials) at(rank int32) *potential {
	return &p.entries[uint32(p.pageAt[uint32(rank)/potentialsInAPage])+uint32(rank)%potentialsInAPage]
}

func (p *Potentials) meet(rank int32) {
	if page := rank / potentialsInAPage; p.pageAt[page] == 0 {
		p.pageAt[page] = int32(len(p.entries))
		p.pages = append(p.pages, page)
		p.entries = append(p.entries, make([]potential, potentialsInAPage)...)
	}
}

// Release lets go of the hierarchy.
func (p *Potentials) Release() { p.h = nil }

// Aim starts afresh, with one upward search from all the ends at once. The hierarchy
// must be up to date, and hold them.
func (p *Potentials) Aim(h *Hierarchy, direction int, ends []graph.End) {
	p.h = h
	p.direction = direction
	for _, page := range p.pages {
		p.pageAt[page] = 0
	}
	p.pages = p.pages[:0]
	p.pageAt = container.Extend(p.pageAt, len(h.NodeAt)/potentialsInAPage+1)
	p.entries = container.Extend(p.entries, potentialsInAPage)[:potentialsInAPage]

	p.chain = p.chain[:0]
	p.tops = append(p.tops[:0], 0)
	for _, e := range ends {
		rank := h.RankOf[e.ID]
		for v := rank; v != graph.None && *p.at(v) == 0; v = h.ParentOf(v) {
			p.meet(v)
			*p.at(v) = seedPotential(num.OrderedBits(num.Inf))
			p.chain = append(p.chain, v)
		}
		p.tops = append(p.tops, len(p.chain))
		*p.at(rank) = max(*p.at(rank), seedPotential(num.OrderedBits(e.Cost)))
	}
	// Each end's ancestors stop below an earlier one's, so the last must go first.
	for i := len(ends); i > 0; i-- {
		for _, v := range p.chain[p.tops[i-1]:p.tops[i]] {
			p.seedHeads(v)
		}
	}
}

func (p *Potentials) seedHeads(v int32) {
	cost := num.FromOrderedBits(p.at(v).seed())
	first, end := p.h.arcsOf(v)
	arcCosts := p.h.costs[1-p.direction][first:end]
	for i, head := range p.h.heads[first:end] {
		entry := p.at(head)
		*entry = max(*entry, seedPotential(num.OrderedBits(cost+arcCosts[i]))) // a seed falls as its cost rises
	}
}

// Of returns the potential of a node, by the network's id.
func (p *Potentials) Of(id int32) float64 {
	h := p.h
	if int(id) >= len(h.RankOf) { // it was added since, and so has no edges
		return num.Inf
	}
	rank := h.RankOf[id]
	p.chain = p.chain[:0]
	for v := rank; v != graph.None && !p.at(v).isFinal(); v = h.ParentOf(v) {
		p.chain = append(p.chain, v)
	}
	for _, v := range slices.Backward(p.chain) {
		p.meet(v)
		least := p.at(v).seed()
		first, end := h.arcsOf(v)
		arcCosts := h.costs[p.direction][first:end]
		for i, head := range h.heads[first:end] {
			least = min(least, num.OrderedBits(arcCosts[i]+p.at(head).final()))
		}
		*p.at(v) = finalPotential(least)
	}
	return p.at(rank).final()
}

// GoalPotentials holds those for the goals that Estimate is being asked about.
type GoalPotentials struct {
	byGoal container.WorkingSet[int32, *datedPotentials]
}

type datedPotentials struct {
	Potentials
	cursor uint64 // in the network's log
}

// To returns the potentials for a goal, on a hierarchy that is up to date.
func (g *GoalPotentials) To(goal int32, h *Hierarchy) *Potentials {
	p := g.byGoal.Get(goal)
	if p != nil && p.h == h && p.cursor == h.Network.Log.Count {
		return &p.Potentials
	}
	if p == nil {
		const usualBytes = 1 << 20
		p = g.byGoal.MakeRoom(goal, usualBytes)
		if p == nil {
			p = new(datedPotentials)
		}
		g.byGoal.Put(goal, p)
	}
	p.cursor = h.Network.Log.Count
	p.Aim(h, Up, []graph.End{{ID: goal}})
	return &p.Potentials
}
