package astar

// This file is the engine that goes cell by cell.

func (s *gridSpace) expand(f *frontier, id int32) error {
	t := s.t
	if t.nearEdge(id) || s.sweeps {
		return s.expandNearEdge(f, id)
	}
	around, costs, flat, here := t.around[id], t.costs, s.flat, s.unit
	if s.ruled && !s.memo.untouchedAround(t, id, here*float64(oneIf(flat))) {
		costs, flat = s.memo.places.costs, false
		around &= t.openAround(costs, id)
	}
	if !flat {
		here = costs[id]
	}
	soFar, worth := f.wayTo(id), t.legal[around]
	switch arrival := f.records[id].arrival(); {
	case s.pruning != nil && arrival < anyDirection && soFar.g < s.prunesBelow && (flat || t.evenAround(costs, id, around)):
		s.relaxFlat(f, id, soFar, s.pruning.onward[around][arrival&7], here, false)
	case flat || s.request.backward:
		s.relaxFlat(f, id, soFar, worth&s.siftFlat(f, id, soFar, here), here, !f.tiesByLength)
	default:
		p := t.point(id)
		for worth &= s.sift(f, id, soFar, costs); worth != 0; worth &= worth - 1 {
			d := firstOf(worth)
			to := id + t.offsets[d]
			if w := soFar.then(d, t.stepCost(d, costs[to]), int(t.wholeLengths[d])); f.betters(to, w) {
				f.relax(to, id, w, s.estimateAt(to, p.Add(steps[d])))
			}
		}
	}
	return s.fault()
}

// relaxFlat takes some steps that all pay for the same cost. If sure, each is
// known to be an improvement.
func (s *gridSpace) relaxFlat(f *frontier, id int32, soFar label, worth directions, cost float64, sure bool) {
	t := s.t
	p, ways := t.point(id), [2]label{soFar.then(0, cost, straightLength), soFar.then(0, t.stepCost(4, cost), int(t.wholeLengths[4]))}
	for ; worth != 0; worth &= worth - 1 {
		d := firstOf(worth)
		to, w := id+t.offsets[d], ways[d>>2]
		if w.tag = d; !sure && f.seen(to) && !f.betters(to, w) {
			continue
		}
		if q := p.Add(steps[d]); s.simple {
			f.relax(to, id, w, s.linearEstimate(q))
		} else {
			f.relax(to, id, w, s.estimateAt(to, q))
		}
	}
}

// mightImprove returns 1 unless a way of this rank is sure to be no better than
// the record's. It does not branch, so that answers can be packed into a mask.
func (r *record) mightImprove(rankOfWay int64, generation uint32) int {
	return oneIf(r.mark < generation) | oneIf(rankOfWay < orderedBits(r.g))
}

// sift returns the neighbours that a step might improve. Testing them all before
// acting on any lets their cache misses overlap, and saves mispredicted branches.
func (s *gridSpace) sift(f *frontier, id int32, soFar label, costs []float64) directions {
	above, left, below := int(id-s.t.stride-1), int(id-1), int(id+s.t.stride-1)
	r0, r1, r2 := f.records[above:above+3], f.records[left:left+3], f.records[below:below+3]
	c0, c1, c2 := costs[above:above+3], costs[left:left+3], costs[below:below+3]
	generation, diagonal, tie := f.generation, s.t.lengths[4], s.tieRanks
	might := func(r *record, step float64) int { return r.mightImprove(orderedBits(soFar.g+step)-tie, generation) }
	likely := might(&r1[2], c1[2]) | might(&r2[1], c2[1])<<1 | might(&r1[0], c1[0])<<2 | might(&r0[1], c0[1])<<3
	if s.t.moves != Four {
		likely |= might(&r2[2], float64(diagonal*c2[2]))<<4 | might(&r2[0], float64(diagonal*c2[0]))<<5 |
			might(&r0[0], float64(diagonal*c0[0]))<<6 | might(&r0[2], float64(diagonal*c0[2]))<<7
	}
	return directions(likely)
}

// siftFlat is sift where every step pays for the same cost.
func (s *gridSpace) siftFlat(f *frontier, id int32, soFar label, cost float64) directions {
	above, left, below := int(id-s.t.stride-1), int(id-1), int(id+s.t.stride-1)
	r0, r1, r2 := f.records[above:above+3], f.records[left:left+3], f.records[below:below+3]
	g, generation := orderedBits(soFar.g+(cost+soFar.carry))-s.tieRanks, f.generation
	likely := r1[2].mightImprove(g, generation) | r2[1].mightImprove(g, generation)<<1 |
		r1[0].mightImprove(g, generation)<<2 | r0[1].mightImprove(g, generation)<<3
	if s.t.moves != Four {
		g = orderedBits(soFar.g+(s.t.stepCost(4, cost)+soFar.carry)) - s.tieRanks
		likely |= r2[2].mightImprove(g, generation)<<4 | r2[0].mightImprove(g, generation)<<5 |
			r0[0].mightImprove(g, generation)<<6 | r0[2].mightImprove(g, generation)<<7
	}
	return directions(likely)
}

func (s *gridSpace) expandNearEdge(f *frontier, id int32) error {
	s.relaxAll(f, id, s.stepsAt(id))
	return s.fault()
}

func (s *gridSpace) relaxAll(f *frontier, id int32, arcs []arc) {
	soFar := f.wayTo(id)
	for _, a := range arcs {
		w := soFar.plus(a.cost)
		// A portal counts as one step.
		w.tag, w.length = direction(a.tag), w.length+s.t.wholeLengths[a.tag&7]
		if f.betters(a.to, w) {
			f.relax(a.to, id, w, s.estimate(a.to))
		}
	}
}

func (s *gridSpace) path(f *frontier, trail []int32) ([]Point, float64, error) {
	cells, cost := make([]Point, len(trail)), f.records[trail[0]].g
	for i, id := range trail {
		cells[i] = s.t.point(id)
		entered := s.t.costs[id]
		if s.ruled {
			entered = s.memo.cost(id)
		}
		if d := f.records[id].arrival(); d == byEdge {
			cost += cheapestTo(s.stepsAt(trail[i-1]), id).cost
		} else if i > 0 {
			cost += s.t.stepCost(d, entered)
		}
	}
	return cells, cost, nil
}
