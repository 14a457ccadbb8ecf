package astar

import (
	"context"

	"github.com/astar/astar/internal/estimate"
	"github.com/astar/astar/internal/fault"
	"github.com/astar/astar/internal/graph"
	"github.com/astar/astar/internal/num"
	"github.com/astar/astar/internal/task"
	"github.com/astar/astar/internal/threshold"
)

// bothEnds is bidirectional Dijkstra search. A second tree grows from the goals
// against the edges, and the two take turns in the ordinary loop. Once their least
// open costs add up to that of the best path through a node they share, no other
// path can beat it.
type bothEnds struct {
	request *request
	inner   engine // for both trees

	meeting
	second   searchTree
	maxNodes int // for the two together

	turn, waiting *searchTree
	turnEnds      int     // expansions
	waitingLeast  float64 // the least g among the open nodes of the waiting tree
	ranDry        *searchTree

	visited graph.IDSet
	arcs    []graph.Arc
}

// A witness is a space whose reverse edges are the user's, and so may be wrong.
type witness interface {
	// checkFrontier returns an error if the nodes that a tree has left open, or one
	// other that it has not expanded, show that the graph is not undirected.
	checkFrontier(ctx context.Context, tree *searchTree, unexpanded int32) error
	// agreesInReverse reports whether each step of a path costs the same by the reverse edges.
	agreesInReverse(trail []int32) bool
	// forget lets go of all nodes but the ends.
	forget()
}

// bind gives the solver its request, and the engine that both trees use.
func (b *bothEnds) bind(r *request, inner engine) {
	b.request = r
	b.inner = inner
}

func (b *bothEnds) applies() bool {
	return b.request.isFirstTry() && b.request.guide.Kind == estimate.ByDefault && !b.request.closest
}

// setUpWork is for opening the goals, which a search from the starts alone is spared.
func (b *bothEnds) setUpWork() int {
	if r := b.request; r.startCount <= r.goalCount {
		return max(r.startCount+r.goalCount-threshold.CrowdOfEnds, 0)
	}
	return 0
}

// solve leaves the last word to the search from the start alone, if it meets a limit or bad data.
func (b *bothEnds) solve(ctx context.Context, s *search) (result, error) {
	if s.expander == nil {
		if stop := b.begin(ctx, s); stop != nil {
			return s.conclude(ctx, stop)
		}
	}
	found, err := b.finish(ctx, s, b.run(ctx, s.expander))
	if w, ok := s.space.(witness); ok && err == errFallBack {
		w.forget() // or the nodes of the second tree would take as much room again as the limit allows
	}
	return found, err
}

func (b *bothEnds) begin(ctx context.Context, s *search) error {
	s.use(b.inner)
	s.policy.meets = true
	s.policy.weight = 1
	s.policy.neverReopens = false
	s.policy.testsEvery = true
	if s.hopeless == nil {
		if err := s.makeRoom(ctx, &b.second); err != nil {
			return err
		}
	}
	if err := s.openStarts(ctx); err != nil {
		return err
	}
	b.open(&s.tree, s.goals, s.space.size())
	return nil
}

func (b *bothEnds) finish(ctx context.Context, s *search, stop error) (result, error) {
	w, hasWitness := s.space.(witness)
	if stop == nil && hasWitness {
		stop = w.checkFrontier(ctx, &b.second, graph.None)
	}
	switch {
	case stop == task.ErrPaused || stop != nil && stop == ctx.Err() || s.edited():
		return s.nothing(), stop
	case stop != nil:
		return s.nothing(), errFallBack
	case b.provedNoPath():
		return s.nothing(), fault.ErrNoPath
	case b.cost > s.tree.budget && s.bound < num.Inf:
		return s.nothing(), fault.LimitReached("MaxCost", s.bound)
	case b.cost == num.Inf: // it overflows
		return s.nothing(), errFallBack
	}
	trail := b.trail()
	cost, exact, err := b.costOf(trail, s.space)
	switch {
	case err != nil:
		return s.nothing(), err
	case hasWitness && !w.agreesInReverse(trail):
		return s.nothing(), errFallBack
	case cost > s.bound && !exact.Fits(s.bound, len(trail)):
		return s.nothing(), fault.LimitReached("MaxCost", s.bound)
	}
	return result{trail, cost, s.tree.Expanded}, nil
}

// open adds a second tree to one whose starts are open.
func (b *bothEnds) open(first *searchTree, goals []graph.End, size int) {
	p := first.policy
	p.backward = true
	b.second.reset(&p, size)
	b.meeting = meeting{trees: [2]*searchTree{first, &b.second}, node: graph.None, cost: num.Inf}
	for _, tree := range b.trees {
		tree.join(&b.meeting)
	}
	for _, goal := range goals {
		if b.second.improves(goal.ID, goal.Cost) {
			b.second.open(goal.ID, goal.Cost, searchEstimate{})
		}
	}
	b.maxNodes = p.maxNodes
	b.turnEnds = 0
	b.ranDry = nil
}

// run is searchTree.run for the two. The first tree's meter counts for both.
func (b *bothEnds) run(ctx context.Context, graph expander) error {
	whole := b.trees[0].Meter
	defer func() { b.trees[0].Meter = whole }()
	for {
		if whole.Expanded >= b.turnEnds {
			b.changeTurn(whole.Expanded)
		}
		tree := b.turn
		tree.Expanded = whole.Expanded
		tree.allow(min(whole.PauseAt, b.turnEnds) - whole.Expanded)
		tree.maxNodes = b.maxNodes - b.waiting.reached
		stop := tree.run(ctx, graph, b)
		whole.Expanded = tree.Expanded
		if stop == errExhausted {
			b.ranDry = tree
			return nil
		}
		if stop != task.ErrPaused || whole.Expanded >= whole.PauseAt {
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
	b.waitingLeast = b.waiting.leastF()
	if b.waitingLeast == num.Inf {
		b.ranDry = b.waiting
	}
}

func (b *bothEnds) arrive(id int32) bool {
	least := b.turn.records[id].g + b.waitingLeast
	return least >= b.cost || least > b.turn.budget
}

// provedNoPath reports whether one tree holds all that it can reach, and has not met the other.
func (b *bothEnds) provedNoPath() bool {
	return b.node == graph.None && b.ranDry != nil && b.ranDry.overBudget == 0
}

// trail returns the nodes of the best path. The two halves could share one only
// on a cycle that costs next to nothing, which is left out.
func (b *bothEnds) trail() []int32 {
	trail := b.trees[0].walkBack(b.node)
	for id := b.second.records[b.node].parent; id != graph.None; id = b.second.records[id].parent {
		trail = append(trail, id)
	}
	b.trees[0].trail = trail
	return graph.WithoutLoops(trail, &b.visited)
}

// costOf adds up a trail by the forward edges, with the costs of its ends. If that
// is not what the two trees made it, the edges disagree, and the error is errFallBack.
func (b *bothEnds) costOf(trail []int32, s space) (cost float64, exact num.Label, err error) {
	cost = b.trees[0].records[trail[0]].g
	exact = num.Label{G: cost}
	for i, to := range trail[1:] {
		b.arcs, err = s.appendArcs(b.arcs[:0], trail[i], false)
		step := graph.CheapestTo(b.arcs, to).Cost
		if err != nil || step == num.Inf {
			return 0, num.Label{}, errFallBack
		}
		cost += step
		exact = exact.Plus(step)
	}
	goalCost := b.second.records[trail[len(trail)-1]].g
	exact = exact.Plus(goalCost)
	if num.Above(exact.G, b.cost) || num.Above(b.cost, exact.G) {
		return 0, num.Label{}, errFallBack
	}
	return cost + goalCost, exact, nil
}
