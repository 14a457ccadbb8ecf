package fleet

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/astar/astar/internal/container"
	"github.com/astar/astar/internal/fault"
	"github.com/astar/astar/internal/graph"
	"github.com/astar/astar/internal/nodetable"
)

// This file has the graph as a fleet or a crowd sees it. It is read only as far as the units
// need it, so a short job on a large or endless graph is cheap.

// A roadmap is the part of a graph that some units have looked at. It asks the graph about
// each node once in an epoch, and numbers the nodes afresh in the order met. After a failure,
// err is set and the nodes not yet read have no edges.
type roadmap struct {
	ctx           context.Context
	appendArcs    arcReader
	otherDiagonal func(from, to int32) (a, b int32) // by the graph's numbers; nil if edges never cross
	err           error

	ids     []int32              // by node: its number in the graph
	numbers container.PagedTable // the reverse, plus one

	exits         []exit
	entrances     []entrance
	exitSpans     []exitSpan   // by node
	entranceSpans []graph.Span // by node, or unread
	latestExit    []int32      // by node: where in exits the last edge to it was put, or none
	sources       [][4]int32   // by node: where its entrances are from, padded with itself; or notListed

	epoch      uint32                              // exits that were read in another may have changed; never 0
	replaced   int                                 // exits that are no longer any node's
	onNewExits func(node int32, before graph.Span) // may be nil

	unitCost    float64 // the cost that has a weight of 1
	uneven      bool    // some entrance has another weight
	weightTotal uint64  // of the bits of the entrances' weights

	maxCost   float64 // of a route
	maxNodes  int
	allowance // for the units' distances

	arcs    []graph.Arc // scratch
	workers []*measurer // the first serves the caller's goroutine
}

// defaultTableBytes is how much memory the units' distances may take by default.
const defaultTableBytes = 1 << 31

func newRoadmap(ctx context.Context, arcs arcReader, otherDiagonal func(from, to int32) (a, b int32)) *roadmap {
	return &roadmap{
		ctx:           ctx,
		appendArcs:    arcs,
		otherDiagonal: otherDiagonal,
		epoch:         1,
		maxNodes:      nodetable.MaxNodes,
		allowance:     allowance{math.MaxInt64, defaultTableBytes},
		workers:       []*measurer{{}},
	}
}

// An exitSpan says where a node's exits are, and when they were read.
type exitSpan struct {
	graph.Span
	epoch uint32 // 0 if never
}

// notListed stands for entrances that are unread, or more than four.
var notListed = [4]int32{graph.None}

var unread = graph.Span{Count: math.MaxUint32}

// An entrance is an edge into a node.
type entrance struct {
	from   int32
	weight float32
}

// An exit is an edge from a node.
type exit struct {
	cost    float64
	weight  float32
	to      int32
	crosses diagonal // the ends of the other diagonal, or none
}

// A diagonal is the two ends of one, or none.
type diagonal struct{ a, b int32 }

var noCrossing = diagonal{graph.None, graph.None}

func (m *roadmap) size() int { return len(m.ids) }

func (m *roadmap) fail(err error) { m.err = cmp.Or(m.err, err) }

// poll reports whether the work may go on.
func (m *roadmap) poll() bool {
	if m.err == nil {
		m.err = m.ctx.Err()
	}
	return m.err == nil
}

// find is number for a node that has one, and gives none for the rest.
func (m *roadmap) find(id int32) int32 { return int32(m.numbers.AtOrZero(id)) - 1 }

// number returns the node that stands for one of the graph's.
func (m *roadmap) number(id int32) int32 {
	if id == graph.None {
		return graph.None
	}
	m.numbers.Cover(int(id) + 1)
	if known := m.find(id); known != graph.None {
		return known
	}
	m.ids = container.Push(m.ids, id)
	m.exitSpans = container.Push(m.exitSpans, exitSpan{})
	m.entranceSpans = container.Push(m.entranceSpans, unread)
	m.sources = container.Push(m.sources, notListed)
	m.latestExit = container.Push(m.latestExit, graph.None)
	m.numbers.Set(id, uint32(m.size()))
	if m.size() > m.maxNodes {
		m.fail(fault.LimitReached("MaxNodes", m.maxNodes))
	}
	return int32(m.size() - 1)
}

// read returns the graph's edges at a node, valid until the next call.
func (m *roadmap) read(node int32, backward bool) []graph.Arc {
	if !m.poll() {
		return nil
	}
	m.arcs, m.err = m.appendArcs(m.arcs[:0], m.ids[node], backward)
	if m.err != nil {
		return nil
	}
	return m.arcs
}

// weigh turns a cost into the weight that steers units. Weights take half the memory.
// They are positive, so that even free edges lead somewhere, and their sums never overflow.
func (m *roadmap) weigh(cost float64) float32 {
	const least, most = 0x1p-60, 0x1p90
	m.unitCost = cmp.Or(m.unitCost, cost)
	switch cost {
	case 0:
		return least
	case m.unitCost:
		return 1
	}
	return float32(min(max(cost/m.unitCost, least), most))
}

// typicalWeight returns about the geometric mean of the weights so far, as the bits
// of a float rise with its logarithm. It goes by the entrances, and is 1 if none has been read.
func (m *roadmap) typicalWeight() float32 {
	if len(m.entrances) == 0 {
		return 1
	}
	return math.Float32frombits(uint32(m.weightTotal / uint64(len(m.entrances))))
}

// exitsOf returns the cheapest edge from a node to each of its neighbours.
func (m *roadmap) exitsOf(node int32) []exit {
	if m.exitSpans[node].epoch != m.epoch {
		m.readExits(node)
	}
	s := m.exitSpans[node]
	return m.exits[s.First : s.First+s.Count]
}

func (m *roadmap) readExits(node int32) {
	id := m.ids[node]
	arcs := m.read(node, false)
	if m.err != nil {
		return
	}
	first := len(m.exits)
	for _, a := range arcs {
		e := exit{cost: a.Cost, weight: m.weigh(a.Cost), to: m.number(a.To), crosses: noCrossing}
		if m.otherDiagonal != nil {
			left, right := m.otherDiagonal(id, a.To)
			e.crosses = diagonal{m.number(left), m.number(right)}
		}
		switch parallel := int(m.latestExit[e.to]); {
		case e.to == node:
		case parallel < first || parallel >= len(m.exits) || m.exits[parallel].to != e.to:
			m.latestExit[e.to] = int32(len(m.exits))
			m.exits = container.Push(m.exits, e)
		case e.cost < m.exits[parallel].cost:
			m.exits[parallel] = e
		}
	}
	m.keepExits(node, first)
}

// keepExits gives a node the exits from first on, unless it has just the same already.
func (m *roadmap) keepExits(node int32, first int) {
	s := &m.exitSpans[node]
	s.epoch = m.epoch
	before := s.Span
	if slices.Equal(m.exits[first:], m.exits[s.First:s.First+s.Count]) {
		m.exits = m.exits[:first]
		return
	}
	m.replaced += int(before.Count)
	s.Span = graph.Span{First: uint32(first), Count: uint32(len(m.exits) - first)}
	if m.onNewExits != nil {
		m.onNewExits(node, before)
	}
}

func (m *roadmap) readEntrances(node int32) {
	first := len(m.entrances)
	for _, a := range m.read(node, true) {
		e := entrance{m.number(a.To), m.weigh(a.Cost)}
		m.entrances = container.Push(m.entrances, e)
		m.weightTotal += uint64(math.Float32bits(e.weight))
		m.uneven = m.uneven || e.weight != 1
	}
	entrances := m.entrances[first:]
	m.entranceSpans[node] = graph.Span{First: uint32(first), Count: uint32(len(entrances))}
	if len(entrances) <= len(notListed) {
		m.sources[node] = [4]int32{node, node, node, node}
		for i, e := range entrances {
			m.sources[node][i] = e.from
		}
	}
}

// entrancesOf is for a node that has been read.
func (m *roadmap) entrancesOf(node int32) []entrance {
	s := m.entranceSpans[node]
	return m.entrances[s.First : s.First+s.Count]
}

// exitTo returns the edge from one node to another, or nil.
func (m *roadmap) exitTo(from, to int32) *exit {
	exits := m.exitsOf(from)
	for i := range exits {
		if exits[i].to == to {
			return &exits[i]
		}
	}
	return nil
}

// costOf adds up the edges that a route takes.
func (m *roadmap) costOf(route []int32) float64 {
	cost := 0.0
	for tick, node := range route[1:] {
		if node != route[tick] {
			cost += m.exitTo(route[tick], node).cost
		}
	}
	return cost
}

// waitWeight is what a tick of waiting counts for: as much as the cheapest step that
// could be taken instead, so that a unit would rather wait than pace about.
func waitWeight(exits []exit) float32 {
	least := float32(math.MaxFloat32)
	for i := range exits {
		if exits[i].weight < least {
			least = exits[i].weight
		}
	}
	return least
}
