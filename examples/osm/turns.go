package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/paulmach/osm"
)

// A segment is one direction of a road between two of its nodes.
type segment struct {
	way             *osm.Way
	from, to        osm.NodeID
	metres, seconds float64
}

// A restriction forbids a car to go on in some ways after a run of segments.
type restriction struct {
	run  []int
	onto osm.WayID
	only bool // it must go onto that way, rather than must not
}

// A state is a node of the network: a car is at the end of a segment. Where a
// restriction spans several segments, the ones before matter too.
type state struct {
	segment int
	run     string // the longest run just driven that begins a restriction, if longer than one
}

// roadMap says where a car may go next.
type roadMap struct {
	segments     []segment
	leaving      map[osm.NodeID][]int
	restrictions map[int][]restriction // by their last segment
	runs         map[string][]int      // every beginning of a restriction's run
}

func newRoadMap(data *extract) *roadMap {
	m := &roadMap{leaving: map[osm.NodeID][]int{}, restrictions: map[int][]restriction{}, runs: map[string][]int{}}
	onWay := map[osm.WayID][]int{}
	for _, way := range data.roads {
		forward, backward := directionsOn(way)
		add := func(from, to osm.NodeID, allowed bool) {
			a, hasA := data.positions[from] // an extract may cut a way short
			b, hasB := data.positions[to]
			if metres := earth.Estimate(a, b); allowed && hasA && hasB && from != to {
				m.leaving[from], onWay[way.ID] = append(m.leaving[from], len(m.segments)), append(onWay[way.ID], len(m.segments))
				m.segments = append(m.segments, segment{way, from, to, metres, metres / speedOn(way)})
			}
		}
		for i := 1; i < len(way.Nodes); i++ {
			add(way.Nodes[i-1].ID, way.Nodes[i].ID, forward)
			add(way.Nodes[i].ID, way.Nodes[i-1].ID, backward)
		}
	}
	for _, relation := range data.restrictions {
		m.restrict(relation, onWay)
	}
	return m
}

func (m *roadMap) restrict(relation *osm.Relation, onWay map[osm.WayID][]int) {
	ways, viaNode := map[string][]osm.WayID{}, osm.NodeID(0)
	for _, member := range relation.Members {
		if member.Type == osm.TypeWay {
			ways[member.Role] = append(ways[member.Role], osm.WayID(member.Ref))
		} else if member.Role == "via" {
			viaNode = osm.NodeID(member.Ref)
		}
	}
	// follow goes on along the via ways until the run can turn onto a way.
	var follow func(run []int, onto osm.WayID)
	follow = func(run []int, onto osm.WayID) {
		last := m.segments[run[len(run)-1]]
		if ways["via"] == nil && last.to == viaNode || len(run) > 1 && slices.ContainsFunc(onWay[onto], func(i int) bool {
			return m.segments[i].from == last.to
		}) {
			m.add(restriction{run, onto, strings.HasPrefix(restrictionOf(relation), "only_")})
			return
		}
		for _, next := range m.leaving[last.to] {
			if s := m.segments[next]; slices.Contains(ways["via"], s.way.ID) && s.to != last.from && !slices.Contains(run, next) {
				follow(append(slices.Clip(run), next), onto)
			}
		}
	}
	for _, from := range ways["from"] {
		for _, onto := range ways["to"] {
			for _, first := range onWay[from] {
				follow([]int{first}, onto)
			}
		}
	}
}

func (m *roadMap) add(r restriction) {
	last := r.run[len(r.run)-1]
	m.restrictions[last] = append(m.restrictions[last], r)
	for end := 2; end <= len(r.run); end++ {
		m.runs[fmt.Sprint(r.run[:end])] = r.run[:end]
		if last := r.run[end-2]; r.only { // the via ways are then compulsory too
			m.restrictions[last] = append(m.restrictions[last], restriction{r.run[:end-1], m.segments[r.run[end-1]].way.ID, true})
		}
	}
}

// next returns the states that may follow one. A car turns back only at a dead end.
func (m *roadMap) next(s state) (states []state) {
	here, driven := m.segments[s.segment], []int{s.segment}
	if s.run != "" {
		driven = m.runs[s.run]
	}
	onward := m.leaving[here.to]
	deadEnd := !slices.ContainsFunc(onward, func(i int) bool { return m.segments[i].to != here.from })
	for _, i := range onward {
		back := m.segments[i].to == here.from
		if back && !deadEnd || slices.ContainsFunc(m.restrictions[s.segment], func(r restriction) bool {
			// From a way onto itself means turning back, not driving on.
			onto := m.segments[i].way.ID == r.onto && (back || r.onto != here.way.ID || r.only)
			return len(r.run) <= len(driven) && slices.Equal(r.run, driven[len(driven)-len(r.run):]) && onto != r.only
		}) {
			continue
		}
		after := state{segment: i}
		for run := append(slices.Clip(driven), i); len(m.runs) > 0 && len(run) > 1 && after.run == ""; run = run[1:] {
			if key := fmt.Sprint(run); m.runs[key] != nil {
				after.run = key
			}
		}
		states = append(states, after)
	}
	return states
}
