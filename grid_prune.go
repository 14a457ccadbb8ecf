package astar

import "sync"

// Jump search rests on one rule. Having stepped from a parent to a cell, it
// need not step on to a neighbour that the parent can reach another way within
// the 3×3 window, if that way is cheaper, or as cheap and shorter, or as cheap
// and as short but ends in a run rather than a sweep. The best last step into a
// cell is thus never pruned, so every cell keeps a cheapest path.

// A window holds the costs of a cell's neighbours, by direction, and then its own.
type window [9]float64

// onward holds the directions worth taking from a cell, by direction of arrival.
type onward [8]directions

// sweeps returns the directions that a path takes first, where it has a choice.
func sweeps(moves Moves) directions {
	if moves == Four {
		return east.bit() | west.bit()
	}
	return diagonals
}

// branches returns the two runs that leave each cell of a sweep.
func (d direction) branches() (direction, direction) {
	if d < 4 {
		return south, north
	}
	return d.sides()
}

// ring lists the neighbours clockwise.
var ring = [8]direction{0, 4, 1, 5, 2, 6, 3, 7}

// A detour is a way round the ring.
type detour struct {
	cost   float64
	length uint32
	swept  bool // its last step is in a direction of sweeping
}

func (a detour) beatsEqual(b detour) bool {
	return a.length < b.length || a.length == b.length && !a.swept && b.swept
}

// clearGain is the share of the cheapest cell that a detour must save to count
// as cheaper, so that the search's own sums are sure to agree.
const clearGain = 0x1p-12

// prune works out a window. Barred lists, for each of its cells, the ordinary
// steps that edges take away.
func (s *stepping) prune(w *window, barred *[9]directions) (result onward) {
	var around directions
	costs := noCosts
	for d, cost := range w {
		if costs.add(cost); d < 8 && cost < infinity {
			around |= direction(d).bit()
		}
	}
	exits := s.legal[around]
	then := func(from detour, d direction, entered float64) detour {
		return detour{from.cost + s.stepCost(d, entered), from.length + s.wholeLengths[d], d.in(sweeps(s.moves))}
	}
	for parent, back := range ring {
		arrival := back.turn(2)
		if !back.in(exits) || arrival.in(barred[back]) {
			continue
		}
		var best [8]detour
		for i := range best {
			best[i].cost = infinity
		}
		best[parent] = detour{}
		for _, turn := range [2]int{1, -1} {
			for n := range 7 {
				i := (parent + n*turn) & 7
				for _, hop := range [3]int{turn, 2 * turn, -turn} {
					j := (i + hop) & 7
					if abs(hop) == 2 && (i&1 == 1 || s.moves == Four || !s.moves.passes(ring[(i+turn)&7].in(around), true)) {
						continue
					}
					if ringSteps[i][j].in(barred[ring[i]]) {
						continue
					}
					next := then(best[i], ringSteps[i][j], w[ring[j]])
					if next.cost < best[j].cost || next.cost == best[j].cost && next.beatsEqual(best[j]) {
						best[j] = next
					}
				}
			}
		}
		for i, d := range ring {
			through := then(then(detour{}, arrival, w[8]), d, w[d])
			gain := through.cost - best[i].cost
			telling := through.cost < costs.leastPositive/finestStep
			cheaper := gain > costs.leastPositive*clearGain && above(through.cost, best[i].cost)
			tied := telling && abs(orderedBits(through.cost)-orderedBits(best[i].cost)) <= 2
			if d.in(exits&^barred[8]) && i != parent && !cheaper && !(tied && best[i].beatsEqual(through)) {
				result[arrival] |= d.bit()
			}
		}
	}
	return result
}

// ringSteps holds the direction from one place on the ring to another close by.
var ringSteps = func() (table [8][8]direction) {
	for i, from := range ring {
		for j, to := range ring {
			table[i][j] = directionOf(steps[to].Sub(steps[from])) & 7
		}
	}
	return table
}()

// evenGround is the pruning of every window whose open cells cost the same, by
// its open neighbours. The length of diagonals makes no difference to it.
type evenGround struct {
	onward [256]onward
	sweeps [256][4]jump
}

var evenGrounds [EightSqueeze + 1]struct {
	sync.Once
	*evenGround
}

func evenGroundFor(moves Moves) *evenGround {
	shared := &evenGrounds[moves.corners()]
	shared.Do(func() {
		e, s := new(evenGround), newStepping(moves.corners(), 0)
		for around := range 256 {
			w := window{8: 1}
			for d := range direction(8) {
				if w[d] = infinity; d.in(directions(around)) {
					w[d] = 1
				}
			}
			e.onward[around] = s.prune(&w, new([9]directions))
			e.sweeps[around] = e.onward[around].sweepFlags(moves)
		}
		shared.evenGround = e
	})
	return shared.evenGround
}

// sweepFlags says what each sweep does at a cell whose window is even.
func (o *onward) sweepFlags(moves Moves) (flags [4]jump) {
	for rest := sweeps(moves); rest != 0; rest &= rest - 1 {
		d := firstOf(rest)
		if a, b := d.branches(); o[d]&^(d.bit()|a.bit()|b.bit()) != 0 {
			flags[d&3] = sweepStops
		} else if d.in(o[d]) {
			flags[d&3] = sweepGoesOn
		}
	}
	return flags
}
