package field

import (
	"cmp"
	"slices"

	"github.com/astar/astar/internal/graph"
	"github.com/astar/astar/internal/num"
	"github.com/astar/astar/internal/search"
)

// This file finds out whether the bound of a repaired field leaves any node out.

// seekRim looks at one more node, to see if the bound leaves any out. It reports whether that is settled.
func (r *fieldRepair) seekRim() (settled bool, err error) {
	found := false
	switch {
	case len(r.tooDear) > 0:
		last := len(r.tooDear) - 1
		found, err = r.isJustOutside(r.tooDear[last])
		r.tooDear = r.tooDear[:last+num.OneIf(found)]
	case r.unscanned > 0:
		found, err = r.scanForRim()
	default:
		r.extent = search.WholeGraph
		return true, nil
	}
	r.extent = search.ToTheBound
	return found && err == nil, err
}

// isJustOutside reports whether a node is left out for its cost alone.
func (r *fieldRepair) isJustOutside(id int32) (bool, error) {
	if !r.isLeftOut(id) || r.origins.Has(id) {
		return r.isLeftOut(id), nil
	}
	err := r.readArcs(id, inward)
	return err == nil && slices.ContainsFunc(r.arcs, func(a graph.Arc) bool { return !r.isLeftOut(a.To) }), err
}

// scanForRim sees whether one more node has an edge to a node that is left out. It
// starts with the one that had last time, and goes from the dearest to the cheapest.
func (r *fieldRepair) scanForRim() (found bool, err error) {
	id := graph.None
	if r.base == nil {
		id = r.changed.Members[r.unscanned-1]
	} else if r.base.Costs[r.base.rim] < num.Inf {
		id, err = r.locate(r.base.rim)
	}
	if id != graph.None && err == nil {
		err = r.readArcs(id, outward)
		found = err == nil && !r.isLeftOut(id) && slices.ContainsFunc(r.arcs, func(a graph.Arc) bool { return r.isLeftOut(a.To) })
	}
	if found {
		return true, nil
	}
	r.unscanned--
	if r.base != nil {
		r.base.rim = cmp.Or(r.base.rim, int32(len(r.base.Costs))) - 1
	}
	return false, err
}
