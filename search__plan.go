package astar

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/astar/astar/internal/estimate"
	"github.com/astar/astar/internal/graph"
	"github.com/astar/astar/internal/num"
	"github.com/astar/astar/internal/task"
	"github.com/astar/astar/internal/threshold"
)

// This file chooses how to search, and sets that up.

// survey does the slow part of set-up, unless that has been done for this attempt.
func (s *search) survey(ctx context.Context) (err error) {
	if s.surveyed {
		return nil
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	s.traits, err = s.space.survey(s.checkpoint(ctx))
	if err == nil && s.guide.NeedsAiming && s.guide.Kind != estimate.NoGoal {
		err = s.caller.aimGuide(s.checkpoint(ctx))
	}
	s.surveyed = err == nil
	return err
}

// choose takes the first solver or engine that applies. Ahead of a solver with much
// to set up, it tries the next for about as long.
func (s *search) choose() {
	s.scoutsFor = 0
	solvers := s.space.solvers()
	for s.chosen = s.passed; s.chosen < len(solvers); s.chosen++ {
		candidate := solvers[s.chosen]
		if !candidate.applies() {
			continue
		}
		work := candidate.setUpWork()
		if work == 0 || s.scouted {
			s.solver = candidate
			return
		}
		s.scoutsFor = cmp.Or(s.scoutsFor, work)
	}
	s.chooseEngine()
}

func (s *search) chooseEngine() {
	engines := s.space.engines()
	first := len(s.space.solvers())
	s.chosen = max(s.passed, first)
	for !engines[s.chosen-first].applies() {
		s.chosen++
	}
	s.use(engines[s.chosen-first])
}

// use turns the settings into a policy for an engine.
func (s *search) use(e engine) {
	kind := s.guide.Kind
	p := &s.policy
	*p = policy{
		weight:       s.weight,
		budget:       num.WithDrift(s.bound),
		maxExpanded:  min(cmp.Or(s.maxExpanded, math.MaxInt), cmp.Or(s.scoutsFor, math.MaxInt)),
		maxNodes:     cmp.Or(s.maxNodes, math.MaxInt),
		pollEvery:    dijkstra.pollEvery,
		checkAt:      cmp.Or(s.traits.checkAt, math.MaxInt),
		testsEvery:   s.testsGoals || s.closest,
		tracksChange: s.watched,
		backward:     s.backward,
		unguided:     kind == estimate.NoGoal,
		spendsBudget: s.closest,
		// With consistent estimates Weight keeps its bound without reopening, but a
		// budget still needs every improvement.
		neverReopens: kind == estimate.NoGoal || kind != estimate.ByUser && s.weight > 1 && s.bound == num.Inf,
	}
	if kind == estimate.ByUser || p.tracksChange || p.testsEvery {
		p.pollEvery = 1 // an expansion may take any time
	} else if s.traits.dynamic {
		p.pollEvery = 8
	}
	s.unguided = s.isCrowded(threshold.CrowdOfGoals)
	s.engine = e
	e.adjust(p)
}

// plan surveys the graph afresh and chooses an engine, for a driver that runs the loop itself.
func (s *search) plan(ctx context.Context) error {
	s.surveyed = false
	if err := s.survey(ctx); err != nil {
		return err
	}
	s.chooseEngine()
	return nil
}

// prepare is plan, and also opens the starts.
func (s *search) prepare(ctx context.Context) error {
	if err := s.plan(ctx); err != nil {
		return err
	}
	return s.openStarts(ctx)
}

// openStarts readies the tree and the engine, and opens the starts.
func (s *search) openStarts(ctx context.Context) error {
	tree := &s.tree
	s.markGoals()
	if s.hopeless != nil && !s.closest {
		tree.reset(&s.policy, 0)
		return errExhausted
	}
	if err := s.makeRoom(ctx, tree); err != nil {
		return err
	}
	tree.reset(&s.policy, s.space.size())
	expander, err := s.engine.prepare(s.checkpoint(ctx), tree)
	if err != nil {
		return err
	}
	s.expander = s.traced(expander)
	for _, start := range s.starts {
		if tree.improves(start.ID, start.Cost) {
			tree.open(start.ID, start.Cost, s.space.estimate(start.ID))
			s.considerClosest(start.ID)
		}
		if err := cmp.Or(s.invalid, ctx.Err()); err != nil {
			return err
		}
	}
	return nil
}

func (s *search) markGoals() {
	marked := &s.tree.goals
	// Queries often share a long list of goals.
	if !slices.EqualFunc(marked.Members, s.goals, func(id int32, goal graph.End) bool { return id == goal.ID }) {
		marked.Reset()
		for _, goal := range s.goals {
			marked.Add(goal.ID)
		}
	}
	if graph.AnyCost(s.goals) {
		s.goalCosts = graph.LeastCosts(s.goals)
	}
}

type pendingArrays struct {
	task.BackgroundAllocation
	arrays nodeArrays
}

// MakeRoom finds records for a large graph.
func (s *search) makeRoom(ctx context.Context, tree *searchTree) error {
	size := s.space.size()
	if size < threshold.Background || size <= len(tree.records) {
		return nil
	}
	if s.room == nil {
		s.room = new(pendingArrays)
	}
	room := s.room
	withLengths := s.policy.tiesByLength
	if err := room.Await(s.checkpoint(ctx), size, func() { room.arrays.reserve(size, withLengths) }); err != nil {
		return err
	}
	tree.nodeArrays = room.arrays
	s.room = nil
	return nil
}

// traced returns an expander that also calls Trace, if that is set.
func (s *search) traced(inner expander) expander {
	if !s.watched {
		return inner
	}
	s.tracer = tracer{inner, s}
	return &s.tracer
}

// tracer is an expander that reports what another one does.
type tracer struct {
	inner  expander
	search *search
}

func (t *tracer) expand(tree *searchTree, id int32) error {
	expanded := change{node: id, g: tree.records[id].g, h: t.search.space.estimate(id).cost}
	tree.changes = tree.changes[:0]
	err := t.inner.expand(tree, id)
	t.search.caller.show(expanded, tree.changes)
	return err
}
