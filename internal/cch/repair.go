package cch

import (
	"github.com/astar/astar/internal/graph"
	"github.com/astar/astar/internal/heap"
	"github.com/astar/astar/internal/threshold"
)

// This file follows a few edits without a full customization.

// repairSome does one chunk of a repair. An arc depends only on arcs with lower
// numbers, so the lowest pending one goes first.
func (h *Hierarchy) repairSome() (done bool) {
	stop := h.repairWork + 4*threshold.Chunk
	for h.pending.Len() > 0 && h.repairWork < stop {
		item, shortcut, _ := h.pending.Pop()
		tail := int32(item)
		// Leaving the sets lets an edit queue the arc again before this repair is over.
		inDoubt := h.inDoubt.Remove(shortcut)
		improved := h.improved.Remove(shortcut)
		changed := false
		if inDoubt {
			changed = h.recompute(tail, shortcut)
		}
		if changed || improved {
			h.propagate(tail, shortcut)
		}
	}
	if h.pending.Len() == 0 {
		h.endRepair()
		return true
	}
	// Give up only once the repair has taken as long as a full customization would, so
	// that giving up at most doubles the time.
	const repairSlowdown = 4 // a triangle takes at least this many times as long in a repair
	if int64(h.repairWork) > h.customizationWork()/repairSlowdown {
		h.Restart()
	}
	return false
}

// customizationWork returns the work of a full customization, in triangles. Roads
// have so few of those that the passes over the nodes and arcs take most of the time.
func (h *Hierarchy) customizationWork() int64 {
	eachStage := workPerNode*int64(len(h.NodeAt)) + int64(len(h.heads))
	return customizationStages*eachStage + int64(h.triangles)
}

func (h *Hierarchy) endRepair() {
	h.pending.Restart(false)
	h.inDoubt.Reset()
	h.improved.Reset()
	h.repairWork = 0
}

// enqueue makes an arc pending, for a reason that is h.inDoubt or h.improved.
func (h *Hierarchy) enqueue(reason *graph.IDSet, tail, shortcut int32) {
	if !h.inDoubt.Has(shortcut) && !h.improved.Has(shortcut) {
		h.pending.Offer(heap.Entry[int32]{Priority: shortcut, Item: tail})
	}
	reason.Add(shortcut)
}

// recompute customizes one arc afresh from its edges and its lower triangles,
// and reports whether higher arcs could tell the difference.
func (h *Hierarchy) recompute(tail, shortcut int32) (changed bool) {
	before := h.weightsOf(shortcut)
	head := h.heads[shortcut]
	out := &h.Network.Out
	h.closeArcs(shortcut, shortcut+1)
	h.offerEdge(shortcut, Up, out.Cheapest(h.NodeAt[tail], h.NodeAt[head]))
	h.offerEdge(shortcut, Down, out.Cheapest(h.NodeAt[head], h.NodeAt[tail]))
	for _, v := range h.lower.Of(tail) {
		if toHead := h.findArc(v, head); h.heads[toHead] == head {
			toTail := h.findArc(v, tail)
			h.offerTriangle(shortcut, Up, toTail, toHead)
			h.offerTriangle(shortcut, Down, toHead, toTail)
		}
		h.repairWork++
	}
	return h.weightsOf(shortcut) != before
}

// arcWeights is all that a higher arc reads of a lower one.
type arcWeights struct {
	upCost, downCost   float64
	upEdges, downEdges int32
}

func (h *Hierarchy) weightsOf(shortcut int32) arcWeights {
	return arcWeights{
		upCost:    h.costs[Up][shortcut],
		downCost:  h.costs[Down][shortcut],
		upEdges:   h.unpackings[unpackingIndex(shortcut, Up)].edges(),
		downEdges: h.unpackings[unpackingIndex(shortcut, Down)].edges(),
	}
}

// propagate offers again each triangle that has a changed arc as a lower side,
// and queues the arcs that this improves or puts in doubt.
func (h *Hierarchy) propagate(tail, changed int32) {
	first, end := h.arcsOf(tail)
	for other := first; other < end; other++ {
		if other == changed {
			continue
		}
		low, high := min(changed, other), max(changed, other)
		across := h.findArc(h.heads[low], h.heads[high])
		for direction, sides := range [2][2]int32{Up: {low, high}, Down: {high, low}} {
			descent, ascent := sides[0], sides[1]
			improved := h.offerTriangle(across, direction, descent, ascent)
			if improved {
				h.enqueue(&h.improved, h.heads[low], across)
				continue
			}
			held := &h.unpackings[unpackingIndex(across, direction)]
			usesTriangle := held.isTriangle() && held.first == unpackingIndex(descent, Down)
			if !usesTriangle {
				continue
			}
			sameCost := h.costs[direction][across] == h.costs[Down][descent]+h.costs[Up][ascent]
			firstEdges, secondEdges := h.unpackings[held.first].edges(), h.unpackings[held.second].edges()
			sameEdges := held.detail == firstEdges && held.edges() == firstEdges+secondEdges
			if !sameCost || !sameEdges {
				h.enqueue(&h.inDoubt, h.heads[low], across)
			}
		}
	}
	h.repairWork += int(end - first)
}
