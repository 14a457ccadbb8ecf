package implicit

import (
	"math"

	"github.com/astar/astar/internal/fault"
	"github.com/astar/astar/internal/graph"
	"github.com/astar/astar/internal/num"
	"github.com/astar/astar/internal/search"
	"github.com/astar/astar/internal/threshold"
)

// This file searches breadth first from the goals, against the edges, while a long search
// goes on. If they are in a sealed room, that soon proves that there is no path. The reverse
// edges are the user's and may be wrong, so it is trusted with nothing more.

// A lookBack is how far that has got.
type lookBack struct {
	lookBackAt int // expansions
	lookedBack int // nodes
	sealed     bool

	// Once the goals seem sealed in, the nodes whose edges are checked for twins.
	checked, toCheck int
}

func (s *Space) resetLookBack(tree *search.Tree) {
	r := s.request
	s.lookBack = lookBack{lookBackAt: math.MaxInt}
	wanted := s.kind.Reversible && r.AllowsShortCuts() && !r.FellBack && !r.Closest && !tree.Backward && !tree.Meets
	if goals := len(r.Goals); wanted && goals > 0 && goals < math.MaxInt32/threshold.LookBackShare {
		s.lookBackAt = max(threshold.FirstLookBack, goals*threshold.LookBackShare)
	}
}

// advanceLookBack catches up with its share of the work.
func (s *Space) advanceLookBack(tree *search.Tree) error {
	s.lookBackAt = math.MaxInt
	if s.lookedBack == 0 {
		// Looking back asks an undirected graph for its forward edges, which would mislead one that offers each node once.
		if s.kind.Undirected && !s.offersAgain(tree) {
			return nil
		}
		s.nodes.BeginLookBack(s.request.Goals)
	}
	for !s.sealed {
		if s.lookedBack >= tree.Expanded/threshold.LookBackShare {
			s.lookBackAt = tree.Expanded + threshold.LookBackShare
			return nil
		}
		known, valid := s.nodes.LookBackFrom(s.lookedBack)
		s.lookedBack++
		s.sealed = s.lookedBack == known
		// A bad edge is for the search to report, if it ever comes there.
		if !valid || s.sealed && s.hasSeenLookedBack(tree) {
			return nil
		}
	}
	if !s.kind.Undirected {
		return fault.ErrNoPath
	}
	return s.confirmSealed(tree)
}

func (s *Space) hasSeenLookedBack(tree *search.Tree) bool {
	for i := range s.lookedBack {
		if id := s.nodes.FindLookedBack(i); id != graph.None && int(id) < len(tree.Records) && tree.Seen(id) {
			return true
		}
	}
	return false
}

// confirmSealed looks for a one-way edge among all the nodes met so far. If there is one,
// another may lead into the room, so the search goes on. It checks a few nodes at a time.
func (s *Space) confirmSealed(tree *search.Tree) error {
	if s.toCheck == 0 {
		s.toCheck = s.nodes.NumberLookedBack()
	}
	for end := min(s.checked+threshold.LookBackShare, s.toCheck); s.checked < end; s.checked++ {
		id := s.nodes.Numbered(s.checked)
		s.arcs = s.nodes.AppendKnown(s.arcs[:0], id)
		for _, a := range s.arcs {
			if a.Cost < num.Inf && s.nodes.EdgeCost(a.To, id, 0, false) == num.Inf {
				return nil
			}
		}
	}
	if s.checked == s.toCheck {
		return fault.ErrNoPath
	}
	s.lookBackAt = tree.Expanded + 1
	return nil
}
