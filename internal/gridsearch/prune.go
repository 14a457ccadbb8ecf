package gridsearch

import (
	"sync"

	"github.com/astar/astar/internal/grid"
	"github.com/astar/astar/internal/num"
)

// Pruning rests on one rule. Having stepped from a parent to a cell, the search
// need not step on to a neighbour that the parent can reach by a detour within
// the window, if the detour is cheaper, or as cheap and shorter, or as cheap
// and as short but ends in a run rather than a sweep. The best last step into a
// cell is thus never pruned, so every cell keeps a cheapest path.

// A window holds the costs of a cell's neighbours, by direction, and then its own.
type window [9]float64

// windowCentre is the index of the cell itself.
const windowCentre = 8

// onward holds the headings worth taking from a cell, by the heading of arrival.
type onward [8]grid.Directions

// ring lists the neighbours clockwise. The diagonal ones have odd indexes.
var ring = [8]grid.Direction{0, 4, 1, 5, 2, 6, 3, 7}

func ringIndex(d grid.Direction) int { return int(d&3)<<1 | int(d>>2&1) }

// ringSteps holds the direction from one cell of the ring to another close by, by their indexes.
var ringSteps = func() (table [8][8]grid.Direction) {
	for i, from := range ring {
		for j, to := range ring {
			table[i][j] = grid.DirectionOf(grid.Steps[to].Sub(grid.Steps[from])) & 7
		}
	}
	return table
}()

// A detour is a path within a window, from the parent.
type detour struct {
	cost float64
	// Of two that cost the same, the one with the lesser tie is preferred. It is twice
	// the length, and one more if the last step is in a direction of sweeping.
	tie uint32
}

// then returns a detour with one more step.
func (a detour) then(step detour) detour { return detour{a.cost + step.cost, a.tie&^1 + step.tie} }

func (a *detour) improve(b detour) {
	if b.cost < a.cost || b.cost == a.cost && b.tie < a.tie {
		*a = b
	}
}

// prunes reports whether a detour makes the path through the centre needless,
// given the gain that is clear and the cost below which sums are precise.
func (a detour) prunes(through detour, clear, precise float64) bool {
	gap := num.OrderedBits(through.cost) - num.OrderedBits(a.cost)
	if num.Abs(gap) <= num.ShortSumNoise {
		return through.cost < precise && a.tie < through.tie
	}
	return gap > num.Noise && through.cost-a.cost > clear
}

// margins returns what prunes needs to know of a window.
func margins(centre float64, neighbours []float64) (clear, precise float64) {
	costs := num.NoCosts
	costs.Add(centre)
	for _, cost := range neighbours {
		costs.Add(cost)
	}
	// Equal sums prove a tie only if no cell is so cheap as to be lost in rounding.
	return max(centre, costs.LeastPositive) * num.ClearGain, costs.LeastPositive / num.FinestStep
}

// stepInto returns a detour of one step, into a cell of some cost.
func stepInto(s *grid.Stepping, d grid.Direction, entered float64) detour {
	return detour{s.StepCost(d, entered), 2*s.WholeLengths[d&7] + uint32(num.OneIf(d.In(sweeps(s.Moves))))}
}

// prune returns the directions worth taking from the centre of a window. Barred
// lists, for each cell of the window, the ordinary steps that edges take away.
func prune(s *grid.Stepping, w *window, barred *[9]grid.Directions) (result onward) {
	var around grid.Directions
	for d := range grid.Direction(8) {
		if w[d] < num.Inf {
			around |= d.Bit()
		}
	}
	legal := s.Legal[around]
	exits := legal &^ barred[windowCentre]
	clear, precise := margins(w[windowCentre], w[:windowCentre])
	var outward [8]detour
	for i, d := range ring {
		outward[i] = stepInto(s, d, w[d])
	}
	road := ringRoadOf(s, w, barred, around)
	for parent, back := range ring {
		arrival := back.Opposite()
		if !back.In(legal) || arrival.In(barred[back]) {
			continue
		}
		best := road.bestDetours(parent)
		toCentre := stepInto(s, arrival, w[windowCentre])
		for rest := exits &^ back.Bit(); rest != 0; rest &= rest - 1 {
			d := grid.FirstOf(rest)
			if i := ringIndex(d); !best[i].prunes(toCentre.then(outward[i]), clear, precise) {
				result[arrival] |= d.Bit()
			}
		}
	}
	return result
}

// A ringRoad holds the steps that avoid the centre of a window. They go by turn, clockwise
// first, and then by the index in the ring of the cell left. A closed one costs +Inf.
type ringRoad struct {
	next, skipping [2][8]detour // to the next cell, and diagonally to the one after
	fenced         bool
}

var ringTurns = [2]int{1, -1}

func ringRoadOf(s *grid.Stepping, w *window, barred *[9]grid.Directions, around grid.Directions) (road ringRoad) {
	step := func(i, hop int, allowed bool) detour {
		j := (i + hop) & 7
		d := ringSteps[i][j]
		if !allowed || d.In(barred[ring[i]]) {
			return detour{cost: num.Inf}
		}
		return stepInto(s, d, w[ring[j]])
	}
	for way, turn := range ringTurns {
		for i := range ring {
			road.next[way][i] = step(i, turn, true)
			if i&1 == 0 {
				skipped := ring[(i+turn)&7]
				road.skipping[way][i] = step(i, 2*turn, s.Moves != grid.Four && s.Moves.Passes(skipped.In(around), true))
			}
		}
	}
	road.fenced = *barred != [9]grid.Directions{}
	return road
}

// bestDetours returns the best path from the parent to each cell of the ring. It
// relaxes the steps once clockwise and once anticlockwise.
func (r *ringRoad) bestDetours(parent int) (best [8]detour) {
	for i := range best {
		best[i].cost = num.Inf
	}
	best[parent&7] = detour{}
	for way, turn := range ringTurns {
		for n, i := 0, parent&7; n < 7; n, i = n+1, (i+turn)&7 {
			here := best[i]
			best[(i+turn)&7].improve(here.then(r.next[way][i]))
			if i&1 == 0 {
				best[(i+2*turn)&7].improve(here.then(r.skipping[way][i]))
			}
			if r.fenced { // so that a corner may be reached only from its far side
				best[(i-turn)&7].improve(here.then(r.next[1-way][i]))
			}
		}
	}
	return best
}

// An evenGround holds the pruning of every even window, by the headings of its
// open neighbours. The length of diagonals makes no difference to it.
type evenGround struct {
	onward [256]onward
	sweeps [256][4]jump
}

// evenGrounds holds one for each move rule, built on first use and shared by all grids.
// The first serves all hexagons.
var evenGrounds [grid.EightSqueeze + 1]struct {
	sync.Once
	*evenGround
}

func evenGroundFor(moves grid.Moves) *evenGround {
	shared := &evenGrounds[0]
	if !moves.Hex() {
		shared = &evenGrounds[moves.Corners()]
	}
	shared.Do(func() { shared.evenGround = newEvenGround(moves) })
	return shared.evenGround
}

func newEvenGround(moves grid.Moves) *evenGround {
	e := new(evenGround)
	s := grid.NewStepping(moves.Corners(), 3)
	for around := range 256 {
		w := window{windowCentre: 1}
		for d := range grid.Direction(8) {
			w[d] = num.Inf
			if d.In(grid.Directions(around)) {
				w[d] = 1
			}
		}
		if moves.Hex() {
			e.onward[around] = pruneHexagon(evenHexWindow(grid.Directions(around)))
		} else {
			e.onward[around] = prune(&s, &w, new([9]grid.Directions))
		}
		e.sweeps[around] = e.onward[around].sweepFlags(moves)
	}
	return e
}

// sweepFlags says what each sweep does at a cell whose window is even.
func (o *onward) sweepFlags(moves grid.Moves) (flags [4]jump) {
	for rest := sweeps(moves); rest != 0; rest &= rest - 1 {
		d := grid.FirstOf(rest)
		a, b := branches(moves, d)
		natural := d.Bit() | a.Bit() | b.Bit()
		forced := o[d] &^ natural
		switch {
		case forced != 0:
			flags[d&3] = sweepStops
		case d.In(o[d]):
			flags[d&3] = sweepGoesOn
		default:
			flags[d&3] = sweepEnds
		}
	}
	return flags
}
