package main

import (
	"math"

	"github.com/paulmach/orb"
	"github.com/paulmach/orb/quadtree"
)

// markerSpacing is the most metres between markers. A quadtree holds only points,
// so a long stretch needs several to be found from anywhere beside it.
const markerSpacing = 40

// A marker is a point on a stretch.
type marker struct {
	stretch  *stretch
	position position
	point    orb.Point
}

// Point makes a marker an orb.Pointer.
func (m *marker) Point() orb.Point { return m.point }

// A roadIndex finds the stretches near a position.
type roadIndex struct {
	plane plane
	tree  *quadtree.Quadtree
}

func newRoadIndex(stretches []stretch) (*roadIndex, error) {
	index := &roadIndex{plane: planeAt(stretches[0].a)}
	var markers []*marker
	var bound orb.Bound
	for i := range stretches {
		s := &stretches[i]
		count := 1 + int(earth.Estimate(s.a, s.b)/markerSpacing)
		for piece := range count {
			middle := s.a.toward(s.b, (float64(piece)+0.5)/float64(count))
			m := &marker{stretch: s, position: middle, point: index.pointAt(middle)}
			markers = append(markers, m)
			bound = bound.Extend(m.point)
		}
	}
	index.tree = quadtree.New(bound)
	for _, m := range markers {
		err := index.tree.Add(m)
		if err != nil {
			return nil, err
		}
	}
	return index, nil
}

func (index *roadIndex) pointAt(p position) orb.Point {
	x, y := index.plane.flatten(p)
	return orb.Point{x, y}
}

// roughGap returns the metres from p to some point of a wanted stretch that is about
// the nearest, or +Inf if none is wanted.
func (index *roadIndex) roughGap(p position, wanted func(*stretch) bool) float64 {
	found := index.tree.Matching(index.pointAt(p), func(candidate orb.Pointer) bool {
		return wanted(candidate.(*marker).stretch)
	})
	if found == nil {
		return math.Inf(1)
	}
	return earth.Estimate(p, found.(*marker).position)
}

// around returns every stretch within some metres of p, and a few more. It may
// return one several times.
func (index *roadIndex) around(p position, metres float64) []*stretch {
	height := metres + markerSpacing/2 + 1
	// The index's plane is stretched from east to west at other latitudes than its own.
	width := height * index.plane.metresPerLon / planeAt(p).metresPerLon
	centre := index.pointAt(p)
	box := orb.Bound{
		Min: orb.Point{centre.X() - width, centre.Y() - height},
		Max: orb.Point{centre.X() + width, centre.Y() + height},
	}
	markers := index.tree.InBound(make([]orb.Pointer, 0, 16), box)
	stretches := make([]*stretch, len(markers))
	for i, m := range markers {
		stretches[i] = m.(*marker).stretch
	}
	return stretches
}
