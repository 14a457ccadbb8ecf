package main

import "github.com/paulmach/osm"

// A segment is one direction of a road between two of its nodes.
type segment struct {
	way             *osm.Way
	from, to        osm.NodeID
	metres, seconds float64
	access          access
	toll            bool
}

// A stretch is the road between two nodes, in whichever directions it has.
type stretch struct {
	a, b     position
	segments []int
	from     osm.NodeID // the node at a
}

// A roadMap holds the roads of an extract, cut into numbered segments.
type roadMap struct {
	positions map[osm.NodeID]position
	barriers  map[osm.NodeID]barrier
	segments  []segment
	stretches []stretch // on land only, as a drive cannot begin or end at sea
	leaving   map[osm.NodeID][]int
	onWay     map[osm.WayID][]int

	restrictions map[int][]restriction // by their last segment
	runs         map[string][]int      // every beginning of a restriction's run, by runKey
}

func newRoadMap(data *extract) *roadMap {
	m := &roadMap{
		positions:    data.positions,
		barriers:     data.barriers,
		leaving:      map[osm.NodeID][]int{},
		onWay:        map[osm.WayID][]int{},
		restrictions: map[int][]restriction{},
		runs:         map[string][]int{},
	}
	for _, way := range data.roads {
		m.addWay(way, data.length(way))
	}
	for _, relation := range data.restrictions {
		m.addRelation(relation)
	}
	return m
}

// A lane is what a way's tags say of one direction along it.
type lane struct {
	direction direction
	speed     float64
	access    access
	toll      bool
}

// lanesOf returns the directions in which some car may drive a way.
func lanesOf(tags osm.Tags, metres float64) []lane {
	var lanes []lane
	for _, d := range []direction{forward, backward} {
		access := accessOn(tags, d)
		if access != closed {
			lanes = append(lanes, lane{d, speedOn(tags, d, metres), access, tollOn(tags, d)})
		}
	}
	return lanes
}

func (m *roadMap) addWay(way *osm.Way, wayMetres float64) {
	lanes := lanesOf(way.Tags, wayMetres)
	onLand := !isFerry(way.Tags)
	for i := 1; i < len(way.Nodes); i++ {
		from := way.Nodes[i-1].ID
		to := way.Nodes[i].ID
		a, hasA := m.positions[from]
		b, hasB := m.positions[to]
		if !hasA || !hasB || from == to { // an extract may cut a way short
			continue
		}
		metres := earth.Estimate(a, b)
		here := stretch{a: a, b: b, from: from}
		for _, l := range lanes {
			s := segment{
				way:     way,
				from:    from,
				to:      to,
				metres:  metres,
				seconds: metres * 3.6 / l.speed,
				access:  l.access,
				toll:    l.toll,
			}
			if l.direction == backward {
				s.from, s.to = s.to, s.from
			}
			number := m.addSegment(s)
			here.segments = append(here.segments, number)
		}
		if onLand {
			m.stretches = append(m.stretches, here)
		}
	}
}

// addSegment returns the number that it gives s.
func (m *roadMap) addSegment(s segment) int {
	number := len(m.segments)
	m.segments = append(m.segments, s)
	m.leaving[s.from] = append(m.leaving[s.from], number)
	m.onWay[s.way.ID] = append(m.onWay[s.way.ID], number)
	return number
}
