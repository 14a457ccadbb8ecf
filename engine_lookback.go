package astar

import (
	"cmp"
	"context"
	"math"
)

// A lookBack is a small search from the goals of a grid, against the steps. No
// estimate knows that a goal is ringed by a rule or dear to enter, so without it a
// search would cover the whole map before it took the last step, or gave up.
//
// It numbers its cells by hashing, so that its memory follows its work.
type lookBack struct {
	space *gridSpace
	jumps bool // the main search does
	dueAt int  // expansions of the main search
	cells nodeTable[Point]
	tree  searchTree
	arcs  []arc
}

const (
	firstLookBack = 2048 // expansions; then whenever they have doubled
	lookBackShare = 64   // expansions of the main search for each of its own
)

func (l *lookBack) reset(s *gridSpace, p *plan) {
	l.space = s
	l.jumps = p.engine == jumpPoints
	// Jumps take no notice of dynamic rules, so their costs are not those that it would find.
	wanted := p.fastPaths && !(l.jumps && (s.dynamic || s.rulesSteps))
	l.cells.reset()
	l.dueAt = math.MaxInt
	if goals := len(s.ends.goals); wanted && goals > 0 && goals < math.MaxInt32/lookBackShare {
		l.dueAt = max(firstLookBack, goals*lookBackShare)
	}
}

// finishExpansion returns any reason to stop, and looks back if that is due.
func (s *gridSpace) finishExpansion(tree *searchTree) error {
	if tree.expanded >= s.lookBack.dueAt {
		return s.lookBack.advance(tree)
	}
	return s.invalid
}

// advance looks further back, and acts on what it sees.
func (l *lookBack) advance(forward *searchTree) error {
	s := l.space
	if len(l.cells.nodes) == 0 {
		l.openGoals()
	}
	l.tree.allow(l.dueAt/lookBackShare - l.tree.expanded)
	l.dueAt += min(l.dueAt, math.MaxInt-l.dueAt)
	stop := l.tree.run(context.Background(), l, nil)
	if err := s.fault(); err != nil || l.tree.overflowed() {
		return err
	}

	met := false
	best := infinity // of the paths through a cell that both searches have seen
	for number, p := range l.cells.nodes {
		if id := s.t.id(p); forward.seen(id) {
			met = true
			best = min(best, forward.records[id].g+l.tree.records[number].g)
		}
	}
	if stop == errExhausted && !met {
		return l.giveUp()
	}
	switch r := s.request; {
	case r.guide.kind == byUser: // whose estimates may be inconsistent
	case forward.counted() && !l.jumps: // which have a fallback
	case best < min(r.bound, forward.budget) && (forward.weight == 1 || !l.jumps):
		if l.outsideCostsOver(forward, best) {
			l.narrow(forward)
		}
	case best > withDrift(r.bound) && !r.closest && forward.weight == 1 && l.outsideCostsOver(forward, withDrift(r.bound)):
		return limitReached("MaxCost", r.bound)
	}
	return nil
}

func (l *lookBack) openGoals() {
	p := dijkstra
	p.neverReopens = true
	l.tree.reset(&p, 0)
	l.tree.expanded = 0
	for _, goal := range l.space.ends.goals {
		if number := l.number(goal.id); l.tree.improves(number, goal.cost) {
			l.tree.open(number, goal.cost, estimate{})
		}
	}
}

func (l *lookBack) number(id int32) int32 {
	number := l.cells.intern(l.space.t.point(id))
	l.tree.cover(len(l.cells.nodes))
	return number
}

func (l *lookBack) expand(tree *searchTree, number int32) (err error) {
	s := l.space
	l.arcs, err = s.appendArcs(l.arcs[:0], s.t.id(l.cells.node(number)), true)
	for i, a := range l.arcs {
		l.arcs[i].to = l.number(a.to)
	}
	tree.relaxAll(number, l.arcs, func(int32) estimate { return estimate{} })
	return err
}

// giveUp is for when every cell that leads to a goal is known, and none is a start.
// Closest then looks for stand-ins among the rest.
func (l *lookBack) giveUp() error {
	s := l.space
	if !s.request.closest {
		return ErrNoPath
	}
	for _, p := range l.cells.nodes {
		s.cutOff.add(s.t.id(p))
	}
	s.ends.goals = s.ends.goals[:0]
	s.ends.hopeless = cmp.Or(s.ends.hopeless, ErrNoPath)
	s.standIns = false
	return errOutOfReach
}

// outsideCostsOver reports whether every path on from an open cell outside the area
// looked at costs more than so much. It must enter by an open cell of the look back,
// and so costs more than its f by at least the least error of an estimate at those.
func (l *lookBack) outsideCostsOver(forward *searchTree, cost float64) bool {
	s := l.space
	leastError := infinity
	for number, p := range l.cells.nodes {
		if l.tree.isOpen(int32(number)) {
			leastError = min(leastError, l.tree.records[number].g-s.estimate(s.t.id(p)).cost)
		}
	}
	return forward.queue.peek(forward.records)+leastError > clearlyAbove(cost)
}

// narrow drops the open cells outside the area looked at. Under Weight, the best path
// known is then good enough, and the search goes on from all that it has seen of the area, without Weight.
func (l *lookBack) narrow(forward *searchTree) {
	s := l.space
	weighted := forward.weight > 1
	forward.weight = 1
	forward.neverReopens = false
	forward.queue.drain()
	for number, p := range l.cells.nodes {
		id := s.t.id(p)
		wanted := l.tree.isClosed(int32(number)) && forward.isOpen(id)
		if weighted {
			wanted = forward.seen(id) // as rounding may hide which of them lie on that path
		}
		if wanted {
			path := forward.labelOf(id)
			path.tag = forward.records[id].tag()
			forward.relax(id, forward.records[id].parent, path, s.estimate(id))
		}
	}
}
