package gridsearch

import (
	"github.com/astar/astar/internal/grid"
	"github.com/astar/astar/internal/num"
)

// This file applies the rule of prune.go to hexagons.

// A hexWindow is a hexagon and its neighbours, which are in the order of hexHeadings.
type hexWindow struct {
	centre   float64
	exits    grid.Directions // the headings that the centre may take
	costs    [6]float64
	ordinary [6]grid.Directions // the headings from each neighbour that no edge has changed
}

// evenHexWindow has some open neighbours, which all cost the same as the centre.
func evenHexWindow(open grid.Directions) *hexWindow {
	w := &hexWindow{centre: 1, exits: open & (hexRuns | hexSweeps)}
	for i, h := range hexHeadings {
		w.ordinary[i] = grid.AllDirections
		w.costs[i] = num.Inf
		if h.In(open) {
			w.costs[i] = 1
		}
	}
	return w
}

// pruneHexagon returns the headings worth taking from the centre. The only detours go
// round the ring, one way or the other.
func pruneHexagon(w *hexWindow) (result onward) {
	clear, precise := margins(w.centre, w.costs[:])
	step := func(h heading, entered float64) detour {
		return detour{entered, 2*grid.StraightLength + uint32(num.OneIf(h.In(hexSweeps)))}
	}
	for parent := range hexHeadings {
		arrival := hexHeadings[(parent+3)%6]
		if w.costs[parent] == num.Inf || !arrival.In(w.ordinary[parent]) {
			continue
		}
		worthTaking := w.exits &^ hexHeadings[parent].Bit()
		toCentre := step(arrival, w.centre)
		for _, turn := range [2]int{1, 5} {
			var round detour
			for at := parent; at != (parent+3)%6; at = (at + turn) % 6 {
				next := (at + turn) % 6
				h := hexHeadings[(next+turn)%6]
				if w.costs[next] == num.Inf || !h.In(w.ordinary[at]) {
					break
				}
				round = round.then(step(h, w.costs[next]))
				if round.prunes(toCentre.then(step(hexHeadings[next], w.costs[next])), clear, precise) {
					worthTaking &^= hexHeadings[next].Bit()
				}
			}
		}
		result[arrival] = worthTaking
	}
	return result
}
