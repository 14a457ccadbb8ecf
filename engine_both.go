package astar

import (
	"context"
)

// bothEnds is bidirectional Dijkstra search. A second tree grows from the goals
// against the edges, and the two take turns in the ordinary loop. Once their least
// open costs add up to that of the best path through a node they share, no other
// path can beat it.
type bothEnds struct {
	meeting
	second   searchTree
	maxNodes int // for the two together

	turn, waiting *searchTree
	turnEnds      int     // expansions
	waitingLeast  float64 // the least g among the open nodes of the waiting tree
	ranDry        *searchTree

	visited idSet
	arcs    []arc
}

// open adds a second tree to one whose starts are open.
func (b *bothEnds) open(first *searchTree, goals []end, size int) {
	p := first.policy
	p.backward = true
	b.second.reset(&p, size)
	b.meeting = meeting{trees: [2]*searchTree{first, &b.second}, node: none, cost: infinity}
	for _, tree := range b.trees {
		tree.join(&b.meeting)
	}
	for _, goal := range goals {
		if b.second.improves(goal.id, goal.cost) {
			b.second.open(goal.id, goal.cost, estimate{})
		}
	}
	b.maxNodes = p.maxNodes
	b.turnEnds = 0
	b.ranDry = nil
}

// run is searchTree.run for the two. The first tree's meter counts for both.
func (b *bothEnds) run(ctx context.Context, graph expander) error {
	whole := b.trees[0].meter
	defer func() { b.trees[0].meter = whole }()
	for {
		if whole.expanded >= b.turnEnds {
			b.changeTurn(whole.expanded)
		}
		tree := b.turn
		tree.expanded = whole.expanded
		tree.allow(min(whole.pauseAt, b.turnEnds) - whole.expanded)
		tree.maxNodes = b.maxNodes - b.waiting.reached
		stop := tree.run(ctx, graph, b)
		whole.expanded = tree.expanded
		if stop == errExhausted {
			b.ranDry = tree
			return nil
		}
		if stop != errPaused || whole.expanded >= whole.pauseAt {
			return stop
		}
	}
}

// changeTurn lets the smaller tree grow, so that the two never hold much more than
// twice what either would alone.
func (b *bothEnds) changeTurn(expanded int) {
	const share = 16 // of the work so far
	b.turn, b.waiting = b.trees[0], b.trees[1]
	if b.waiting.reached < b.turn.reached {
		b.turn, b.waiting = b.waiting, b.turn
	}
	b.turnEnds = expanded + 1 + expanded/share
	b.waitingLeast = b.waiting.queue.peek(b.waiting.records)
	if b.waitingLeast == infinity {
		b.ranDry = b.waiting
	}
}

func (b *bothEnds) arrive(id int32) bool {
	least := b.turn.records[id].g + b.waitingLeast
	return least >= b.cost || least > b.turn.budget
}

// provedNoPath reports whether one tree holds all that it can reach, and has not met the other.
func (b *bothEnds) provedNoPath() bool {
	return b.node == none && b.ranDry != nil && b.ranDry.overBudget == 0
}

// trail returns the nodes of the best path. The two halves could share one only
// on a cycle that costs next to nothing, which is left out.
func (b *bothEnds) trail() []int32 {
	trail := b.trees[0].walkBack(b.node)
	for id := b.second.records[b.node].parent; id != none; id = b.second.records[id].parent {
		trail = append(trail, id)
	}
	b.trees[0].trail = trail
	return withoutLoops(trail, func(id int32) int32 { return id }, &b.visited)
}

// costOf adds up a trail by the forward edges, with the costs of its ends. If that
// is not what the two trees made it, the edges disagree, and the error is errFallBack.
func (b *bothEnds) costOf(trail []int32, appendArcs func([]arc, int32, bool) ([]arc, error)) (cost float64, exact label, err error) {
	cost = b.trees[0].records[trail[0]].g
	exact = label{g: cost}
	for i, to := range trail[1:] {
		b.arcs, err = appendArcs(b.arcs[:0], trail[i], false)
		step := cheapestTo(b.arcs, to).cost
		if err != nil || step == infinity {
			return 0, label{}, errFallBack
		}
		cost += step
		exact = exact.plus(step)
	}
	goalCost := b.second.records[trail[len(trail)-1]].g
	exact = exact.plus(goalCost)
	if above(exact.g, b.cost) || above(b.cost, exact.g) {
		return 0, label{}, errFallBack
	}
	return cost + goalCost, exact, nil
}
