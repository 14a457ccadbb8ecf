package main

import (
	"slices"

	"github.com/paulmach/osm"
)

// A state is a node of the network: a car is at the end of a segment.
type state struct {
	segment int

	// Where a restriction spans several segments, the ones before matter too. This is
	// the key of the longest run just driven that begins one, if longer than a segment.
	run string

	// The car has come from an open road onto one for destination traffic, so it
	// should finish before it meets an open road again.
	arriving bool
}

// A turn is an edge of the network. Going straight on is a turn too.
type turn struct {
	from, to state
	at       osm.NodeID
	penalty  float64 // seconds that count in choosing a route, but not in its time
	toll     bool
}

// throughPenalty keeps a car from cutting through roads for destination traffic.
// They are not closed outright, as some streets can be reached in no other way.
const throughPenalty = 24 * 60 * 60

// turnsFrom returns the turns that a car may make.
func (m *roadMap) turnsFrom(s state) []turn {
	here := m.segments[s.segment]
	gate := m.barriers[here.to]
	driven := []int{s.segment}
	if s.run != "" {
		driven = m.runs[s.run]
	}
	var turns []turn
	for _, i := range m.leaving[here.to] {
		next := m.segments[i]
		if !m.mayTurn(driven, next) {
			continue
		}
		t := turn{
			from: s,
			at:   here.to,
			to: state{
				segment:  i,
				run:      m.runAfter(driven, i),
				arriving: next.access == destination && (s.arriving || here.access == open),
			},
			toll: next.toll || gate.toll,
		}
		cutsThroughRoad := s.arriving && next.access == open
		cutsThroughGate := gate.access == destination && here.access == open && next.access == open
		if cutsThroughRoad || cutsThroughGate {
			t.penalty = throughPenalty
		}
		turns = append(turns, t)
	}
	return turns
}

// mayTurn reports whether a car that has driven some segments may go on to another.
func (m *roadMap) mayTurn(driven []int, next segment) bool {
	last := driven[len(driven)-1]
	here := m.segments[last]
	back := next.to == here.from
	if m.barriers[here.to].access == closed {
		return back
	}
	compulsory := false
	for _, r := range m.restrictions[last] {
		if !r.binds(driven) {
			continue
		}
		if r.names(here, next) != r.only {
			return false
		}
		compulsory = compulsory || r.only
	}
	// A car turns back only where it has to.
	return !back || compulsory || m.isDeadEnd(here)
}

func (m *roadMap) isDeadEnd(s segment) bool {
	for _, i := range m.leaving[s.to] {
		if m.segments[i].to != s.from {
			return false
		}
	}
	return true
}

// runAfter returns the run of the state that follows from driving one more segment.
func (m *roadMap) runAfter(driven []int, next int) string {
	if len(m.runs) == 0 {
		return ""
	}
	run := append(slices.Clip(driven), next)
	for ; len(run) > 1; run = run[1:] {
		key := runKey(run)
		if m.runs[key] != nil {
			return key
		}
	}
	return ""
}
