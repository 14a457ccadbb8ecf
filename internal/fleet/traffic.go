package fleet

import (
	"slices"

	"github.com/astar/astar/internal/container"
	"github.com/astar/astar/internal/graph"
)

// This file counts the routes of a crowd along each edge, and makes busy edges dearer, as in
// "Traffic Flow Optimisation for Lifelong Multi-Agent Path Finding" (Chen and others, 2024).

// A lane is an exit of the roadmap as a route search sees it.
type lane struct {
	to    int32   // by the graph's number
	price float32 // its weight, and a toll for the traffic
}

// A flow is the traffic on a lane.
type flow struct {
	with, against int32 // the routes that take it, and those that come the other way
	width         width
}

// A width says whether units can pass each other at an edge.
type width int8

const (
	unmeasured width = iota
	wide             // two or three other edges lead round it
	narrow
)

// The tolls for each route on a lane. Half or twice as much changes the jobs done by a few percent.
const (
	narrowWith    = 0.002
	narrowAgainst = 1
	wideWith      = 0.01
	wideAgainst   = 0.1
)

// toll is a share of the lane's weight. On a narrow lane, units that meet must back out, and a queue grows
// faster than the traffic. On a wide one they only step aside.
func (f flow) toll() float32 {
	with := float32(f.with)
	against := float32(f.against)
	if f.width == narrow {
		return float32(float32(narrowWith*with)*with) + float32(narrowAgainst*against)
	}
	return float32(wideWith*with) + float32(wideAgainst*against)
}

// traffic has a lane for each exit of a roadmap. Its counts only steer, so they may fall
// short where edges have come and gone.
type traffic struct {
	roadmap *roadmap
	lanes   []lane
	flows   []flow
	broken  graph.IDSet // the nodes that have lost an exit which a route takes
	widths  []laneWidth // scratch
}

func newTraffic(m *roadmap) *traffic {
	t := &traffic{roadmap: m}
	m.onNewExits = t.addLanes
	return t
}

// addLanes follows the new exits of a node, and keeps the counts of those that it had before.
func (t *traffic) addLanes(node int32, before graph.Span) {
	m := t.roadmap
	for _, e := range m.exits[len(t.lanes):] {
		t.lanes = container.Push(t.lanes, lane{to: m.ids[e.to], price: e.weight})
		t.flows = container.Push(t.flows, flow{})
	}
	for old := before.First; old < before.First+before.Count; old++ {
		if i := t.indexOf(node, m.exits[old].to); i != noLane {
			t.adjust(i, t.flows[old].with, t.flows[old].against)
		} else if t.flows[old].with > 0 {
			t.broken.Add(node)
		}
	}
}

const noLane = -1

// indexOf returns where the lane from one node to another is, or noLane. It reads nothing.
func (t *traffic) indexOf(from, to int32) int {
	s := t.roadmap.exitSpans[from]
	for i := int(s.First); i < int(s.First+s.Count); i++ {
		if t.roadmap.exits[i].to == to {
			return i
		}
	}
	return noLane
}

// lanesAt returns the lanes from a node of the graph, or false if no unit has looked at it.
func (t *traffic) lanesAt(id int32) ([]lane, bool) {
	m := t.roadmap
	node := m.find(id)
	if node == graph.None || m.exitSpans[node].epoch == 0 {
		return nil, false
	}
	if m.exitSpans[node].epoch != m.epoch {
		m.readExits(node)
	}
	s := m.exitSpans[node]
	return t.lanes[s.First : s.First+s.Count], true
}

// count adds a change to the traffic along a route whose exits have been read.
func (t *traffic) count(route []reached, change int32) {
	for k := 1; k < len(route); k++ {
		if i := t.indexOf(route[k-1].node, route[k].node); i != noLane {
			t.adjust(i, change, 0)
		}
		if i := t.indexOf(route[k].node, route[k-1].node); i != noLane {
			t.adjust(i, 0, change)
		}
	}
}

func (t *traffic) adjust(i int, with, against int32) {
	f := &t.flows[i]
	f.with = max(f.with+with, 0)
	f.against = max(f.against+against, 0)
	weight := t.roadmap.exits[i].weight
	t.lanes[i].price = weight + float32(weight*f.toll())
}

// measureWidths finds the width of each lane of a route, both ways. If the roadmap fails, it sets none.
func (t *traffic) measureWidths(route []reached) {
	t.widths = t.widths[:0]
	for k := 1; k < len(route); k++ {
		from, to := route[k-1].node, route[k].node
		if i := t.indexOf(from, to); i != noLane && t.flows[i].width == unmeasured {
			t.widths = append(t.widths, laneWidth{from, to, t.widthOf(from, to)})
		}
	}
	if t.roadmap.err != nil {
		return
	}
	for _, w := range t.widths {
		for _, i := range [...]int{t.indexOf(w.from, w.to), t.indexOf(w.to, w.from)} {
			if i != noLane {
				t.flows[i].width = w.width
			}
		}
	}
}

type laneWidth struct {
	from, to int32
	width    width
}

func (t *traffic) widthOf(from, to int32) width {
	m := t.roadmap
	closesLoop := func(e exit) bool { return e.to == to || e.to != from && m.exitTo(to, e.to) != nil }
	for _, side := range m.exitsOf(from) {
		if side.to != to && slices.ContainsFunc(m.exitsOf(side.to), closesLoop) {
			return wide
		}
	}
	return narrow
}

// isNarrow reports whether a route has shown an edge to be so.
func (t *traffic) isNarrow(from, to int32) bool {
	i := t.indexOf(from, to)
	return i != noLane && t.flows[i].width == narrow
}
