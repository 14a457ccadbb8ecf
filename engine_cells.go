package astar

import "cmp"

// cellEngine searches a Grid cell by cell.
type cellEngine struct {
	*gridSpace
	flat     bool    // all open cells cost the same
	flatCost float64 // and this is it; else 0
	tieSlack int64   // how much dearer a path may look, in the last place, and still tie

	straightens bool
	weighted    bool
}

// widestRise bounds the span of f that the queue's ring covers, in cheapest steps.
const widestRise = 64

func (e *cellEngine) prepare(s *gridSpace, p *plan, tree *searchTree) {
	t := s.t
	costs := t.costRanges.all()
	*e = cellEngine{gridSpace: s, flat: t.even(), weighted: tree.weight > 1}
	// The user's heuristic may keep the search out of cells that a line would cross.
	e.straightens = t.moves.hex() && p.fastPaths && s.request.guide.kind != byUser
	if e.flat {
		e.flatCost = costs.least
	}
	if tree.tiesByLength {
		e.tieSlack = 2 * noise
	}
	// One step raises f by less than this many cheapest steps.
	rise := min(2*(costs.most/t.cheapestStep()+tree.weight), widestRise)
	tree.queue.setWidth(ringSize / rise / t.cheapestStep())
}

func (e *cellEngine) expand(tree *searchTree, id int32) error {
	s := e.gridSpace
	t := s.t
	if t.nearEdge(id) || s.sweeps {
		s.relaxSteps(tree, id, s.stepsAt(id))
		return s.finishExpansion(tree)
	}
	around := t.around[id]
	costs := t.costs
	flat := e.flat
	cost := e.flatCost
	if s.dynamic && !s.memo.untouchedAround(t, id, cost) {
		costs = s.memo.positions.costs
		around &= t.openAround(costs, id)
		flat = false
	}
	if !flat {
		cost = costs[id]
	}
	here := tree.labelOf(id)
	switch {
	case s.rulesSteps:
		e.relaxRuled(tree, id, here, t.legal[around], costs)
	case flat || s.request.backward: // a step backward pays for the cell that it leaves
		e.relaxFlat(tree, id, here, t.legal[around]&e.siftFlat(tree, id, here, cost), cost, !tree.tiesByLength)
	default:
		e.relaxUneven(tree, id, here, t.legal[around]&e.sift(tree, id, here, costs), costs)
	}
	return s.finishExpansion(tree)
}

// relaxFlat takes some steps that all pay for the same cost. If sure, each is
// known to be an improvement.
func (e *cellEngine) relaxFlat(tree *searchTree, id int32, here label, taken directions, cost float64, sure bool) {
	if taken == 0 {
		return
	}
	s := e.gridSpace
	t := s.t
	p := t.point(id)
	for rest := taken; rest != 0; rest &= rest - 1 {
		d := firstOf(rest)
		to := id + t.offsets[d]
		there := here.then(d, t.stepCost(d, cost), int(t.wholeLengths[d]))
		if !sure && !tree.improvesOrShortens(to, there) {
			continue
		}
		if s.simple { // which is inlined
			tree.relax(to, id, there, s.linearEstimate(p.Add(steps[d])))
		} else {
			tree.relax(to, id, there, s.estimateAt(to, p.Add(steps[d])))
		}
	}
}

func (e *cellEngine) relaxUneven(tree *searchTree, id int32, here label, taken directions, costs []float64) {
	s := e.gridSpace
	t := s.t
	p := t.point(id)
	for rest := taken; rest != 0; rest &= rest - 1 {
		d := firstOf(rest)
		to := id + t.offsets[d]
		there := here.then(d, t.stepCost(d, costs[to]), int(t.wholeLengths[d]))
		if tree.improvesOrShortens(to, there) {
			tree.relax(to, id, there, s.estimateAt(to, p.Add(steps[d])))
		}
	}
}

// relaxRuled asks the Step rules about those of some steps that might improve a cell.
func (e *cellEngine) relaxRuled(tree *searchTree, id int32, here label, taken directions, costs []float64) {
	s := e.gridSpace
	t := s.t
	if tree.backward {
		taken &= e.siftFlat(tree, id, here, costs[id])
	} else {
		taken &= e.sift(tree, id, here, costs)
	}
	p := t.point(id)
	for rest := taken; rest != 0; rest &= rest - 1 {
		d := firstOf(rest)
		to := id + t.offsets[d]
		q := p.Add(steps[d])
		cost := costs[cellEntered(id, to, tree.backward)]
		tail, head := p, q
		if tree.backward {
			tail, head = q, p
		}
		step, err := s.view.stepCost(tail, head, t.step(id, d, cost).cost)
		if err != nil {
			s.invalid = cmp.Or(s.invalid, err)
			return
		}
		there := here.then(d, step, int(t.wholeLengths[d]))
		switch {
		case step == infinity || !tree.improvesOrShortens(to, there):
		case s.simple: // which is inlined
			tree.relax(to, id, there, s.linearEstimate(q))
		default:
			tree.relax(to, id, there, s.estimateAt(to, q))
		}
	}
}

// rowsAround returns the three rows of three that have a cell at their centre.
func rowsAround[T record | float64](cells []T, id, stride int32) (above, level, below *[3]T) {
	return (*[3]T)(cells[id-stride-1:]), (*[3]T)(cells[id-1:]), (*[3]T)(cells[id+stride-1:])
}

// sift returns the neighbours that a step might improve. Testing them all before
// acting on any lets their cache misses overlap, and saves mispredicted branches.
func (e *cellEngine) sift(tree *searchTree, id int32, here label, costs []float64) directions {
	t := e.t
	r0, r1, r2 := rowsAround(tree.records, id, t.stride)
	c0, c1, c2 := rowsAround(costs, id, t.stride)
	generation := tree.generation
	slack := e.tieSlack
	might := func(r *record, step float64) int { return r.mightImprove(orderedBits(here.g+step)-slack, generation) }
	likely := might(&r1[2], c1[2]) | might(&r2[1], c2[1])<<1 | might(&r1[0], c1[0])<<2 | might(&r0[1], c0[1])<<3
	if t.moves != Four {
		diagonal := t.lengths[firstDiagonal]
		likely |= might(&r2[2], float64(diagonal*c2[2]))<<4 | might(&r2[0], float64(diagonal*c2[0]))<<5 |
			might(&r0[0], float64(diagonal*c0[0]))<<6 | might(&r0[2], float64(diagonal*c0[2]))<<7
	}
	return directions(likely)
}

// siftFlat is sift where every step pays for the same cost.
func (e *cellEngine) siftFlat(tree *searchTree, id int32, here label, cost float64) directions {
	t := e.t
	r0, r1, r2 := rowsAround(tree.records, id, t.stride)
	generation := tree.generation
	g := orderedBits(here.g+(cost+here.carry)) - e.tieSlack
	likely := r1[2].mightImprove(g, generation) | r2[1].mightImprove(g, generation)<<1 |
		r1[0].mightImprove(g, generation)<<2 | r0[1].mightImprove(g, generation)<<3
	if t.moves != Four {
		g = orderedBits(here.g+(t.stepCost(firstDiagonal, cost)+here.carry)) - e.tieSlack
		likely |= r2[2].mightImprove(g, generation)<<4 | r2[0].mightImprove(g, generation)<<5 |
			r0[0].mightImprove(g, generation)<<6 | r0[2].mightImprove(g, generation)<<7
	}
	return directions(likely)
}

func (e *cellEngine) path(tree *searchTree, trail []int32) ([]Point, float64, error) {
	t := e.t
	cells := make([]Point, len(trail))
	for i, id := range trail {
		cells[i] = t.point(id)
	}
	cost := tree.records[trail[0]].g
	if e.straightens {
		return e.straightened(cells, cost)
	}
	for i, id := range trail[1:] {
		cost += e.costOfStep(cells[i], cells[i+1], tree.records[id].arrival())
	}
	return cells, cost, nil
}

// costOfStep returns the cost of a step that the move rule allows.
func (e *cellEngine) costOfStep(from, to Point, d direction) float64 {
	t := e.t
	if d == byEdge {
		return cheapestTo(e.stepsAt(t.id(from)), t.id(to)).cost
	}
	entered := t.costs[t.id(to)]
	if e.dynamic {
		entered = e.memo.cost(t.id(to))
	}
	if e.rulesSteps {
		return e.ruledCost(from, to, t.stepCost(d, entered))
	}
	return t.stepCost(d, entered)
}

// costOnHexagons returns the cost of any step, or +Inf. With no corners to pass, only
// edges and the cell entered can bar one.
func (e *cellEngine) costOnHexagons(from, to int32) float64 {
	t := e.t
	d := east
	if t.nearEdge(from) || e.sweeps {
		d = byEdge
	} else if !t.isOpen(to) {
		return infinity
	}
	return e.costOfStep(t.point(from), t.point(to), d)
}

// straightened is path on hexagons, where so many paths tie that most stray far from the line.
func (e *cellEngine) straightened(cells []Point, cost float64) ([]Point, float64, error) {
	t := e.t
	s := &e.straightener
	s.t = t
	s.ruled = e.dynamic || e.rulesSteps
	if s.anyStep == nil {
		s.anyStep = e.costOnHexagons
	}
	if s.read(cells) == len(cells)-1 { // unless a rule has changed
		s.straighten(cells)
	}
	s.t = nil
	if e.weighted { // so that a line may cross another part of the path
		cells = withoutLoops(cells, t.id, &e.visited)
	}
	for i, p := range cells[1:] {
		cost += e.costOnHexagons(t.id(cells[i]), t.id(p))
	}
	return cells, cost, nil
}

// mightImprove returns 1 unless a g with these ordered bits is sure to be no better
// than the record's. It does not branch, so that answers can be packed into a mask.
func (r *record) mightImprove(g int64, generation uint32) int {
	return oneIf(r.mark < generation) | oneIf(g < orderedBits(r.g))
}
