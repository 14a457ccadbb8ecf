package search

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
func (s *Search) survey(ctx context.Context) (err error) {
	if s.surveyed {
		return nil
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	s.traits, err = s.Space.Survey(s.Checkpoint(ctx))
	if err == nil && s.Guide.NeedsAiming && s.Guide.Kind != estimate.NoGoal {
		err = s.Caller.AimGuide(s.Checkpoint(ctx))
	}
	s.surveyed = err == nil
	return err
}

// An aimedSpace has set-up to do before it can estimate.
type aimedSpace interface {
	Aim(c task.Checkpoint) error
}

// Aim readies the space's estimates for a query that has begun. It is for a driver with a loop of its own.
func (s *Search) Aim(ctx context.Context) error {
	if err := s.survey(ctx); err != nil {
		return err
	}
	if space, ok := s.Space.(aimedSpace); ok && s.Hopeless == nil {
		return space.Aim(s.Checkpoint(ctx))
	}
	return nil
}

// choose takes the first solver or engine that applies. Ahead of a solver with much
// to set up, it tries the next for about as long.
func (s *Search) choose() {
	s.scoutsFor = 0
	solvers := s.Space.Solvers()
	for s.chosen = s.passed; s.chosen < len(solvers); s.chosen++ {
		candidate := solvers[s.chosen]
		if !candidate.Applies() {
			continue
		}
		work := candidate.SetUpWork()
		if work == 0 || s.scouted {
			s.solver = candidate
			return
		}
		s.scoutsFor = cmp.Or(s.scoutsFor, work)
	}
	s.chooseEngine()
}

func (s *Search) chooseEngine() {
	engines := s.Space.Engines()
	first := len(s.Space.Solvers())
	s.chosen = max(s.passed, first)
	for !engines[s.chosen-first].Applies() {
		s.chosen++
	}
	s.use(engines[s.chosen-first])
}

// use turns the settings into a policy for an engine.
func (s *Search) use(e Engine) {
	kind := s.Guide.Kind
	p := &s.Policy
	*p = Policy{
		Weight:       s.Weight,
		Budget:       num.WithDrift(s.Bound),
		MaxExpanded:  min(cmp.Or(s.MaxExpanded, math.MaxInt), cmp.Or(s.scoutsFor, math.MaxInt)),
		MaxNodes:     cmp.Or(s.MaxNodes, math.MaxInt),
		PollEvery:    Dijkstra.PollEvery,
		CheckAt:      cmp.Or(s.traits.CheckAt, math.MaxInt),
		TestsEvery:   s.TestsGoals || s.Closest,
		TracksChange: s.Watched,
		Backward:     s.Backward,
		Unguided:     kind == estimate.NoGoal,
		SpendsBudget: s.Closest,
		// With consistent estimates Weight keeps its bound without reopening, but a
		// budget still needs every improvement.
		NeverReopens: kind == estimate.NoGoal || kind != estimate.ByUser && s.Weight > 1 && s.Bound == num.Inf,
	}
	if kind == estimate.ByUser || p.TracksChange || p.TestsEvery {
		p.PollEvery = 1 // an expansion may take any time
	} else if s.traits.Dynamic {
		p.PollEvery = 8
	}
	s.Unguided = s.IsCrowded(threshold.CrowdOfGoals)
	s.engine = e
	e.Adjust(p)
}

// Plan surveys the graph afresh and chooses an engine, for a driver that runs the loop itself.
func (s *Search) Plan(ctx context.Context) error {
	s.surveyed = false
	if err := s.survey(ctx); err != nil {
		return err
	}
	s.chooseEngine()
	return nil
}

// Prepare is Plan, and also opens the starts.
func (s *Search) Prepare(ctx context.Context) error {
	if err := s.Plan(ctx); err != nil {
		return err
	}
	return s.openStarts(ctx)
}

// openStarts readies the tree and the engine, and opens the starts.
func (s *Search) openStarts(ctx context.Context) error {
	tree := &s.Tree
	s.markGoals()
	if s.Hopeless != nil && !s.Closest {
		tree.Reset(&s.Policy, 0)
		return ErrExhausted
	}
	if err := s.MakeRoom(ctx, tree); err != nil {
		return err
	}
	tree.Reset(&s.Policy, s.Space.Size())
	expander, err := s.engine.Prepare(s.Checkpoint(ctx), tree)
	if err != nil {
		return err
	}
	s.Expander = s.Traced(expander)
	for _, start := range s.Starts {
		if tree.Improves(start.ID, start.Cost) {
			tree.Open(start.ID, start.Cost, s.Space.Estimate(start.ID))
			s.considerClosest(start.ID)
		}
		if err := cmp.Or(s.Invalid, ctx.Err()); err != nil {
			return err
		}
	}
	return nil
}

func (s *Search) markGoals() {
	marked := &s.Tree.Goals
	// Queries often share a long list of goals.
	if !slices.EqualFunc(marked.Members, s.Goals, func(id int32, goal graph.End) bool { return id == goal.ID }) {
		marked.Reset()
		for _, goal := range s.Goals {
			marked.Add(goal.ID)
		}
	}
	if graph.AnyCost(s.Goals) {
		s.goalCosts = graph.LeastCosts(s.Goals)
	}
}

type pendingArrays struct {
	task.BackgroundAllocation
	arrays nodeArrays
}

// MakeRoom finds records for a large graph.
func (s *Search) MakeRoom(ctx context.Context, tree *Tree) error {
	size := s.Space.Size()
	if size < threshold.Background || size <= len(tree.Records) {
		return nil
	}
	if s.room == nil {
		s.room = new(pendingArrays)
	}
	room := s.room
	withLengths := s.Policy.TiesByLength
	if err := room.Await(s.Checkpoint(ctx), size, func() { room.arrays.reserve(size, withLengths) }); err != nil {
		return err
	}
	tree.nodeArrays = room.arrays
	s.room = nil
	return nil
}

// Traced returns an expander that also calls Trace, if that is set.
func (s *Search) Traced(inner Expander) Expander {
	if !s.Watched {
		return inner
	}
	s.tracer = tracer{inner, s}
	return &s.tracer
}

// tracer is an expander that reports what another one does.
type tracer struct {
	inner  Expander
	search *Search
}

func (t *tracer) Expand(tree *Tree, id int32) error {
	expanded := Change{Node: id, G: tree.Records[id].G, H: t.search.Space.Estimate(id).Cost}
	tree.changes = tree.changes[:0]
	err := t.inner.Expand(tree, id)
	t.search.Caller.Show(expanded, tree.changes)
	return err
}
