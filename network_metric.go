package astar

import (
	"maps"
	"slices"
	"sync"

	"github.com/astar/astar/internal/threshold"
)

// This file scales a metric to the costs of a network, so that it never overestimates.

// scaleMetric returns a metric, fitted to the network as it is now.
func (n *Network[N]) scaleMetric(c checkpoint, key serial, metric Metric, positionOf func(N) position) (*scaledMetric[N], error) {
	const bytesPerNode = 36
	cache := &n.metrics
	cache.Lock()
	m := cache.kept.get(key)
	if m == nil {
		m = &scaledMetric[N]{metric: metric, positionOf: positionOf, network: n}
		cache.kept.makeRoom(key, bytesPerNode*int64(n.size()+1))
		cache.kept.put(key, m)
	}
	cache.Unlock()
	return m, m.catchUp(c)
}

// scaledMetric is a metric fitted to the edge costs of a Network. By the
// triangle inequality, no path has a lower ratio of cost to distance than the
// edge with the lowest, so the metric times that ratio never overestimates.
type scaledMetric[N comparable] struct {
	metric     Metric
	positionOf func(N) position

	lazy
	network   *Network[N]
	positions []position // by node
	ratios    []float64  // by node: the lowest ratio among the edges that leave it
	least     costTree   // over ratios
	rated     int        // how many nodes have had their ratio worked out
	changed   []int32    // of those, the ones edited since
}

// scale returns the greatest factor by which the metric may be multiplied.
func (m *scaledMetric[N]) scale() float64 {
	if least := m.least.all().least; least < infinity {
		return least
	}
	return 1 // no open edge covers any distance
}

func (m *scaledMetric[N]) catchUp(c checkpoint) error { return m.need(c, &m.network.log, m) }

// restart forgets the ratios. It keeps the positions, which never change.
func (m *scaledMetric[N]) restart() {
	m.rated = 0
	m.changed = m.changed[:0]
}

// follow notes the nodes whose ratios the edits have put out of date.
func (m *scaledMetric[N]) follow(edits []edit) bool {
	for _, e := range edits {
		if e.node != none && int(e.node) < m.rated {
			m.changed = append(m.changed, e.node)
		}
	}
	return true
}

// advance does one chunk of the work: the positions first, and then the ratios.
func (m *scaledMetric[N]) advance() (done bool, err error) {
	located, err := m.locateSome()
	if !located {
		return false, err
	}
	if size := m.network.size(); len(m.ratios) <= size {
		room := size + size/4 + 1 // so that not every new node starts the work again
		m.ratios = slices.Repeat([]float64{infinity}, room)
		m.least = emptyCostTree(room)
		m.restart()
	}
	return m.rateSome(), nil
}

// locateSome finds the positions of one chunk of nodes.
func (m *scaledMetric[N]) locateSome() (done bool, err error) {
	for work := 0; len(m.positions) < m.network.size(); work++ {
		if work == threshold.Chunk {
			return false, nil
		}
		node := m.network.table.nodes[len(m.positions)]
		p := m.positionOf(node)
		if !p.valid() {
			return false, invalidPosition(node, p, m.metric)
		}
		m.positions = append(m.positions, p)
	}
	return true, nil
}

// rateSome works out the ratios of one chunk of nodes, the edited ones first.
func (m *scaledMetric[N]) rateSome() (done bool) {
	for range threshold.Chunk {
		switch last := len(m.changed) - 1; {
		case last >= 0:
			m.rate(m.changed[last])
			m.changed = m.changed[:last]
		case m.rated < m.network.size():
			m.rate(int32(m.rated))
			m.rated++
		default:
			return true
		}
	}
	return false
}

// rate works out the ratio of one node.
func (m *scaledMetric[N]) rate(id int32) {
	least := infinity
	for _, a := range m.network.out.of(id) {
		ratio := a.cost / m.metric.between(m.positions[id], m.positions[a.to])
		if ratio < least { // unlike min, this skips the NaN of 0/0
			least = ratio
		}
	}
	old := m.ratios[id]
	m.ratios[id] = least
	m.least.update(m.ratios, int(id), old)
}

// cloneFor copies a metric that is up to date, for a clone of its network.
func (m *scaledMetric[N]) cloneFor(network *Network[N]) *scaledMetric[N] {
	clone := &scaledMetric[N]{
		metric:     m.metric,
		positionOf: m.positionOf,
		network:    network,
		positions:  slices.Clip(m.positions),
		ratios:     slices.Clone(m.ratios),
		least:      slices.Clone(m.least),
		rated:      m.rated,
	}
	clone.markCurrent(&network.log)
	return clone
}

// metricCache holds the metrics in use on a network.
type metricCache[N comparable] struct {
	sync.Mutex
	kept workingSet[serial, *scaledMetric[N]]
}

// copyFrom copies the metrics of another network, for its clone.
func (c *metricCache[N]) copyFrom(other *metricCache[N], clone *Network[N]) {
	other.Lock()
	c.kept.extra = other.kept.extra
	entries := maps.Clone(other.kept.entries)
	other.Unlock()
	for key, e := range entries {
		if e.value.catchUp(checkpoint{}) == nil { // or else a search of the clone will meet the same error
			c.kept.put(key, e.value.cloneFor(clone))
		}
	}
}
