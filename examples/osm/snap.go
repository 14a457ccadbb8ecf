package main

import (
	"fmt"
	"math"
	"slices"
)

// A spot is some share of the way along a segment.
type spot struct {
	segment int
	share   float64
}

// A place is where a position meets the roads.
type place struct {
	spots []spot  // one for each direction, and at a junction for each road
	gap   float64 // metres from the position
}

// snap returns the nearest place on a road that is usable in some direction.
func (r *router) snap(p position, maxGap float64, usable func(segment int) bool) (place, error) {
	const aMillimetre = 0.001
	wanted := func(s *stretch) bool { return slices.ContainsFunc(s.segments, usable) }
	roughGap := r.index.roughGap(p, wanted)
	if math.IsInf(roughGap, 1) {
		return place{}, fmt.Errorf("no usable road is near %v", p)
	}
	flat := planeAt(p)
	best := place{gap: math.Inf(1)}
	for _, s := range r.index.around(p, min(roughGap, maxGap)) {
		if !wanted(s) {
			continue
		}
		share, gap := flat.nearest(s.a, s.b)
		if gap < best.gap-aMillimetre {
			best.gap = gap
			best.spots = best.spots[:0]
		}
		if gap <= best.gap+aMillimetre {
			best.spots = r.appendSpots(best.spots, s, share)
		}
	}
	if best.gap > maxGap {
		return place{}, fmt.Errorf("%v is too far from the roads: the nearest in the main network is about %s away, and -max-snap is %s",
			p, distance(min(best.gap, roughGap)), distance(maxGap))
	}
	return best, nil
}

// appendSpots adds a point of a stretch, once for each direction.
func (r *router) appendSpots(spots []spot, s *stretch, share float64) []spot {
	for _, i := range s.segments {
		here := spot{i, share}
		if r.segments[i].from != s.from {
			here.share = 1 - share
		}
		if !slices.Contains(spots, here) {
			spots = append(spots, here)
		}
	}
	return spots
}
