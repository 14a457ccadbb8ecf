package network

import (
	"slices"

	"github.com/astar/astar/internal/cch"
	"github.com/astar/astar/internal/editlog"
	"github.com/astar/astar/internal/estimate"
	"github.com/astar/astar/internal/fault"
	"github.com/astar/astar/internal/geom"
	"github.com/astar/astar/internal/graph"
	"github.com/astar/astar/internal/num"
	"github.com/astar/astar/internal/search"
	"github.com/astar/astar/internal/task"
)

// Space searches a network on its flat arrays.
type Space struct {
	request   *search.Request
	network   *Network
	rule      *Rule // or nil
	editsSeen uint64

	components  []int32 // of the starts, sorted
	inHierarchy bool    // there is one, and it has the ends
	answered    bool    // by the hierarchy

	// The estimate is by one of these, or the user's.
	positions    []geom.Position // by node
	boxes        estimate.GoalBoxes
	landmarks    estimate.LandmarkAim
	byPotentials bool
	toGoals      cch.Potentials

	lookBackAt int                // expansions
	upstream   graph.BreadthFirst // nodes known to lead to a goal

	roads      roadEngine
	both       search.BothEnds
	solverList []search.Solver
	engineList []search.Engine
}

func NewSpace() *Space {
	s := new(Space)
	s.roads = roadEngine{s, true}
	s.solverList = []search.Solver{&hierarchySolver{Space: s}, &s.both}
	s.engineList = []search.Engine{&s.roads, &roadEngine{s, false}}
	return s
}

func (s *Space) Solvers() []search.Solver { return s.solverList }
func (s *Space) Engines() []search.Engine { return s.engineList }

// Bind takes a network as it is now.
func (s *Space) Bind(r *search.Request, n *Network, rule *Rule) {
	s.request = r
	s.network = n
	s.rule = rule
	s.editsSeen = n.Log.Count
	s.both.Bind(r, &s.roads)
}

// Release lets go of the network.
func (s *Space) Release() {
	s.network = nil
	s.rule = nil
	s.positions = nil
	s.toGoals.Release()
	s.landmarks.Release()
}

func (s *Space) Size() int                      { return s.network.Size() }
func (s *Space) Alike(int32) (first, end int32) { return 0, 0 }
func (s *Space) Pause(*search.Tree) bool        { return s.rule != nil }

// Screen sees at once if no edge joins the ends.
func (s *Space) Screen() error {
	r := s.request
	s.answered = false
	s.byPotentials = false
	s.components = s.components[:0]
	for _, start := range r.Starts {
		s.components = append(s.components, s.network.ComponentOf(start.ID))
	}
	slices.Sort(s.components)
	if len(r.Goals) > 0 && !slices.ContainsFunc(r.Goals, s.joined) {
		r.Hopeless = fault.ErrNoPath
	}
	return nil
}

func (s *Space) joined(node graph.End) bool {
	_, found := slices.BinarySearch(s.components, s.network.ComponentOf(node.ID))
	return found
}

func (s *Space) DropCutOff(_ task.Checkpoint, nodes []graph.End) ([]graph.End, error) {
	return slices.DeleteFunc(nodes, func(node graph.End) bool { return !s.joined(node) }), nil
}

func (s *Space) Survey(task.Checkpoint) (search.Traits, error) {
	r := s.request
	s.inHierarchy = r.Hopeless == nil && s.hierarchyHas(r.Starts) && s.hierarchyHas(r.Goals)
	return search.Traits{Dynamic: s.rule != nil}, nil
}

// hierarchyHas reports whether the network is prepared and its hierarchy has some ends.
func (s *Space) hierarchyHas(nodes []graph.End) bool {
	h := s.network.Prepared
	isNew := func(e graph.End) bool { return !h.Has(e.ID) }
	return h != nil && (h.Has(int32(s.Size()-1)) || !slices.ContainsFunc(nodes, isNew))
}

// Aim readies the estimates. It may be stopped and called again.
func (s *Space) Aim(c task.Checkpoint) error {
	r := s.request
	switch g := &r.Guide; {
	case s.byPotentials:
		if err := s.network.Prepared.Update(c); err != nil {
			return err
		}
		s.toGoals.Aim(s.network.Prepared, cch.Up, r.Goals)
	case g.Kind == estimate.ByMetric:
		m, err := s.network.scaleMetric(c, g, r.Caller)
		if err != nil {
			return err
		}
		s.positions = m.positions
		s.boxes.Reset(g.Metric, m.scale())
		for _, goal := range r.Goals {
			s.boxes.Add(estimate.Target{Position: s.positions[goal.ID], Cost: goal.Cost})
		}
		if len(r.Starts) > 0 {
			s.boxes.Group(s.positions[r.Starts[0].ID])
		}
	case g.Kind == estimate.ByLandmarks:
		s.landmarks.Aim(g.Landmarks, r.FirstStart(), r.Goals, r.Closest)
	}
	return nil
}

func (s *Space) HasRemoteness() bool { return s.request.Guide.MeasuresCloseness() }

func (s *Space) Remoteness(id int32) float64 {
	if s.request.Guide.Kind == estimate.ByMetric {
		return s.boxes.Nearest(s.positions[id], num.Inf)
	}
	return s.request.Caller.Remoteness(id)
}

func (s *Space) Estimate(id int32) (h search.Estimate) {
	if s.byPotentials {
		return search.Estimate{Cost: s.toGoals.Of(id)}
	}
	switch s.request.Guide.Kind {
	case estimate.ByUser:
		h.Cost = s.request.AskUser(id)
	case estimate.ByMetric:
		h.Cost, _ = s.boxes.Estimate(s.positions[id])
	case estimate.ByLandmarks:
		h.Cost = s.landmarks.Bound(id)
	}
	return h
}

// edited reports whether a callback has changed the network, whose arrays may
// then no longer match the tree's.
func (s *Space) edited() bool { return s.network.Log.Count != s.editsSeen }

// costOf returns the cost of an arc under any rule; +Inf after a fault.
func (s *Space) costOf(a graph.Arc) float64 {
	if s.rule == nil {
		return a.Cost
	}
	return s.ruledCost(a)
}

func (s *Space) ruledCost(a graph.Arc) float64 {
	cost, bad := s.rule.Cost(a)
	if bad != nil {
		s.refuse(bad)
		return num.Inf
	}
	return cost
}

func (s *Space) refuse(bad *loweredEdge) {
	s.request.Refuse(bad.ErrorOn(s.network, s.request.Caller.Name))
}

// cheapestStep returns the first of the cheapest edges from one node to another.
func (s *Space) cheapestStep(from, to int32) graph.Arc {
	best, bad := s.rule.CheapestTo(s.network.Out.Of(from), to)
	if bad != nil {
		s.refuse(bad)
	}
	return best
}

func (s *Space) AppendArcs(dst []graph.Arc, id int32, backward bool) ([]graph.Arc, error) {
	if s.edited() {
		return dst, fault.ErrChanged
	}
	for _, a := range s.network.EdgesFor(backward).Of(id) {
		a.Cost = s.costOf(a)
		if a.Cost < num.Inf {
			dst = append(dst, a)
		}
	}
	return dst, s.request.Invalid
}

// Affected lists the ends of the edges that have been edited, or that a rule may now
// price otherwise at the nodes named. They are never too many.
func (s *Space) Affected(edits []editlog.Edit, named []graph.End, nodes *graph.IDSet, _ int) bool {
	for _, e := range edits {
		if e.Node != graph.None {
			nodes.Add(e.Node)
			nodes.Add(s.network.Edges[e.Detail].To)
		}
	}
	for _, node := range named {
		nodes.Add(node.ID)
		for _, a := range s.network.EdgesFor(s.request.Backward).Of(node.ID) {
			nodes.Add(a.To)
		}
	}
	return true
}
