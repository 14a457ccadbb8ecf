package search

import (
	"context"

	"github.com/astar/astar/internal/estimate"
	"github.com/astar/astar/internal/fault"
	"github.com/astar/astar/internal/graph"
	"github.com/astar/astar/internal/num"
	"github.com/astar/astar/internal/task"
	"github.com/astar/astar/internal/threshold"
)

// BothEnds is bidirectional Dijkstra search. A second tree grows from the goals
// against the edges, and the two take turns in the ordinary loop. Once their least
// open costs add up to that of the best path through a node they share, no other
// path can beat it.
type BothEnds struct {
	request *Request
	inner   Engine // for both trees

	meeting
	second   Tree
	maxNodes int // for the two together

	turn, waiting *Tree
	turnEnds      int     // expansions
	waitingLeast  float64 // the least g among the open nodes of the waiting tree
	ranDry        *Tree

	visited graph.IDSet
	arcs    []graph.Arc
}

// A witness is a space whose reverse edges are the user's, and so may be wrong.
type witness interface {
	// CheckFrontier returns an error if the nodes that a tree has left open, or one
	// other that it has not expanded, show that the graph is not undirected.
	CheckFrontier(ctx context.Context, tree *Tree, unexpanded int32) error
	// AgreesInReverse reports whether each step of a path costs the same by the reverse edges.
	AgreesInReverse(trail []int32) bool
	// Forget lets go of all nodes but the ends.
	Forget()
}

// Bind gives the solver its request, and the engine that both trees use.
func (b *BothEnds) Bind(r *Request, inner Engine) {
	b.request = r
	b.inner = inner
}

func (b *BothEnds) Applies() bool {
	return b.request.IsFirstTry() && b.request.Guide.Kind == estimate.ByDefault && !b.request.Closest
}

// SetUpWork is for opening the goals, which a search from the starts alone is spared.
func (b *BothEnds) SetUpWork() int {
	if r := b.request; r.StartCount <= r.GoalCount {
		return max(r.StartCount+r.GoalCount-threshold.CrowdOfEnds, 0)
	}
	return 0
}

// Solve leaves the last word to the search from the start alone, if it meets a limit or bad data.
func (b *BothEnds) Solve(ctx context.Context, s *Search) (Result, error) {
	if s.Expander == nil {
		if stop := b.begin(ctx, s); stop != nil {
			return s.Conclude(ctx, stop)
		}
	}
	found, err := b.finish(ctx, s, b.run(ctx, s.Expander))
	if w, ok := s.Space.(witness); ok && err == ErrFallBack {
		w.Forget() // or the nodes of the second tree would take as much room again as the limit allows
	}
	return found, err
}

func (b *BothEnds) begin(ctx context.Context, s *Search) error {
	s.use(b.inner)
	s.Policy.Meets = true
	s.Policy.Weight = 1
	s.Policy.NeverReopens = false
	s.Policy.TestsEvery = true
	if s.Hopeless == nil {
		if err := s.MakeRoom(ctx, &b.second); err != nil {
			return err
		}
	}
	if err := s.openStarts(ctx); err != nil {
		return err
	}
	b.open(&s.Tree, s.Goals, s.Space.Size())
	return nil
}

func (b *BothEnds) finish(ctx context.Context, s *Search, stop error) (Result, error) {
	w, hasWitness := s.Space.(witness)
	if stop == nil && hasWitness {
		stop = w.CheckFrontier(ctx, &b.second, graph.None)
	}
	switch {
	case stop == task.ErrPaused || stop != nil && stop == ctx.Err() || s.Edited():
		return s.Nothing(), stop
	case stop != nil:
		return s.Nothing(), ErrFallBack
	case b.provedNoPath():
		return s.Nothing(), fault.ErrNoPath
	case b.cost > s.Tree.Budget && s.Bound < num.Inf:
		return s.Nothing(), fault.LimitReached("MaxCost", s.Bound)
	case b.cost == num.Inf: // it overflows
		return s.Nothing(), ErrFallBack
	}
	trail := b.trail()
	cost, exact, err := b.costOf(trail, s.Space)
	switch {
	case err != nil:
		return s.Nothing(), err
	case hasWitness && !w.AgreesInReverse(trail):
		return s.Nothing(), ErrFallBack
	case cost > s.Bound && !exact.Fits(s.Bound, len(trail)):
		return s.Nothing(), fault.LimitReached("MaxCost", s.Bound)
	}
	return Result{trail, cost, s.Tree.Expanded}, nil
}

// open adds a second tree to one whose starts are open.
func (b *BothEnds) open(first *Tree, goals []graph.End, size int) {
	p := first.Policy
	p.Backward = true
	b.second.Reset(&p, size)
	b.meeting = meeting{trees: [2]*Tree{first, &b.second}, node: graph.None, cost: num.Inf}
	for _, tree := range b.trees {
		tree.join(&b.meeting)
	}
	for _, goal := range goals {
		if b.second.Improves(goal.ID, goal.Cost) {
			b.second.Open(goal.ID, goal.Cost, Estimate{})
		}
	}
	b.maxNodes = p.MaxNodes
	b.turnEnds = 0
	b.ranDry = nil
}

// run is Tree.run for the two. The first tree's meter counts for both.
func (b *BothEnds) run(ctx context.Context, graph Expander) error {
	whole := b.trees[0].Meter
	defer func() { b.trees[0].Meter = whole }()
	for {
		if whole.Expanded >= b.turnEnds {
			b.changeTurn(whole.Expanded)
		}
		tree := b.turn
		tree.Expanded = whole.Expanded
		tree.Allow(min(whole.PauseAt, b.turnEnds) - whole.Expanded)
		tree.MaxNodes = b.maxNodes - b.waiting.Reached
		stop := tree.Run(ctx, graph, b)
		whole.Expanded = tree.Expanded
		if stop == ErrExhausted {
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
func (b *BothEnds) changeTurn(expanded int) {
	const share = 16 // of the work so far
	b.turn, b.waiting = b.trees[0], b.trees[1]
	if b.waiting.Reached < b.turn.Reached {
		b.turn, b.waiting = b.waiting, b.turn
	}
	b.turnEnds = expanded + 1 + expanded/share
	b.waitingLeast = b.waiting.LeastF()
	if b.waitingLeast == num.Inf {
		b.ranDry = b.waiting
	}
}

func (b *BothEnds) arrive(id int32) bool {
	least := b.turn.Records[id].G + b.waitingLeast
	return least >= b.cost || least > b.turn.Budget
}

// provedNoPath reports whether one tree holds all that it can reach, and has not met the other.
func (b *BothEnds) provedNoPath() bool {
	return b.node == graph.None && b.ranDry != nil && b.ranDry.OverBudget == 0
}

// trail returns the nodes of the best path. The two halves could share one only
// on a cycle that costs next to nothing, which is left out.
func (b *BothEnds) trail() []int32 {
	trail := b.trees[0].WalkBack(b.node)
	for id := b.second.Records[b.node].Parent; id != graph.None; id = b.second.Records[id].Parent {
		trail = append(trail, id)
	}
	b.trees[0].Trail = trail
	return graph.WithoutLoops(trail, &b.visited)
}

// costOf adds up a trail by the forward edges, with the costs of its ends. If that
// is not what the two trees made it, the edges disagree, and the error is ErrFallBack.
func (b *BothEnds) costOf(trail []int32, s Space) (cost float64, exact num.Label, err error) {
	cost = b.trees[0].Records[trail[0]].G
	exact = num.Label{G: cost}
	for i, to := range trail[1:] {
		b.arcs, err = s.AppendArcs(b.arcs[:0], trail[i], false)
		step := graph.CheapestTo(b.arcs, to).Cost
		if err != nil || step == num.Inf {
			return 0, num.Label{}, ErrFallBack
		}
		cost += step
		exact = exact.Plus(step)
	}
	goalCost := b.second.Records[trail[len(trail)-1]].G
	exact = exact.Plus(goalCost)
	if num.Above(exact.G, b.cost) || num.Above(b.cost, exact.G) {
		return 0, num.Label{}, ErrFallBack
	}
	return cost + goalCost, exact, nil
}
