package network

import (
	"errors"
	"maps"
	"slices"
	"sync"

	"github.com/astar/astar/internal/container"
	"github.com/astar/astar/internal/digraph"
	"github.com/astar/astar/internal/editlog"
	"github.com/astar/astar/internal/estimate"
	"github.com/astar/astar/internal/geom"
	"github.com/astar/astar/internal/graph"
	"github.com/astar/astar/internal/num"
	"github.com/astar/astar/internal/task"
	"github.com/astar/astar/internal/threshold"
)

// This file scales a metric to the costs of a network, so that it never overestimates.

// A locator gives the fixed position of each node.
type locator interface {
	Position(id int32) (geom.Position, error)
}

// A locatorFunc makes a locator of a function.
type locatorFunc func(id int32) (geom.Position, error)

func (f locatorFunc) Position(id int32) (geom.Position, error) { return f(id) }

// ScaleOf returns the greatest factor by which a guide's metric may be multiplied.
func (n *Network) ScaleOf(c task.Checkpoint, g *estimate.Guide, nodes locatorFunc) (float64, error) {
	m, err := n.scaleMetric(c, g, nodes)
	if err != nil {
		return 0, err
	}
	return m.scale(), nil
}

// scaleMetric returns a guide's metric, fitted to the network as it is now.
func (n *Network) scaleMetric(c task.Checkpoint, g *estimate.Guide, nodes locator) (*scaledMetric, error) {
	const bytesPerNode = 36
	cache := &n.metrics
	cache.Lock()
	m := cache.kept.Get(g.MetricKey)
	if m == nil {
		m = &scaledMetric{metric: g.Metric, network: &n.Store}
		cache.kept.MakeRoom(g.MetricKey, bytesPerNode*int64(n.Size()+1))
		cache.kept.Put(g.MetricKey, m)
	}
	cache.Unlock()
	return m, m.catchUp(c, nodes)
}

// scaledMetric is a metric fitted to the edge costs of a Network. By the
// triangle inequality, no path has a lower ratio of cost to distance than the
// edge with the lowest, so the metric times that ratio never overestimates.
type scaledMetric struct {
	metric geom.Metric

	editlog.Lazy
	network   *digraph.Store
	positions []geom.Position // by node
	ratios    []float64       // by node: the lowest ratio among the edges that leave it
	least     num.CostTree    // over ratios
	rated     int             // how many nodes have had their ratio worked out
	changed   []int32         // of those, the ones edited since
}

// scale returns the greatest factor by which the metric may be multiplied.
func (m *scaledMetric) scale() float64 {
	if least := m.least.All().Least; least < num.Inf {
		return least
	}
	return 1 // no open edge covers any distance
}

// catchUp does not keep the locator, which is the user's. If that is nil, it fails on a new node.
func (m *scaledMetric) catchUp(c task.Checkpoint, nodes locator) error {
	if m.Current(&m.network.Log) {
		return nil
	}
	return m.Need(c, &m.network.Log, &metricBuilder{m, nodes})
}

type metricBuilder struct {
	*scaledMetric
	nodes locator
}

var errNoPositions = errors.New("no positions")

// Restart forgets the ratios. It keeps the positions, which never change.
func (m *scaledMetric) Restart() {
	m.rated = 0
	m.changed = m.changed[:0]
}

// Follow notes the nodes whose ratios the edits have put out of date.
func (m *scaledMetric) Follow(edits []editlog.Edit) bool {
	for _, e := range edits {
		if e.Node != graph.None && int(e.Node) < m.rated {
			m.changed = append(m.changed, e.Node)
		}
	}
	return true
}

// Advance does one chunk of the work: the positions first, and then the ratios.
func (m *metricBuilder) Advance() (done bool, err error) {
	located, err := m.locateSome()
	if !located {
		return false, err
	}
	if size := m.network.Size(); len(m.ratios) <= size {
		room := size + size/4 + 1 // so that not every new node starts the work again
		m.ratios = slices.Repeat([]float64{num.Inf}, room)
		m.least = num.EmptyCostTree(room)
		m.Restart()
	}
	return m.rateSome(), nil
}

// locateSome finds the positions of one chunk of nodes.
func (m *metricBuilder) locateSome() (done bool, err error) {
	for work := 0; len(m.positions) < m.network.Size(); work++ {
		if work == threshold.Chunk {
			return false, nil
		}
		if m.nodes == nil {
			return false, errNoPositions
		}
		p, err := m.nodes.Position(int32(len(m.positions)))
		if err != nil {
			return false, err
		}
		m.positions = append(m.positions, p)
	}
	return true, nil
}

// rateSome works out the ratios of one chunk of nodes, the edited ones first.
func (m *scaledMetric) rateSome() (done bool) {
	for range threshold.Chunk {
		switch last := len(m.changed) - 1; {
		case last >= 0:
			m.rate(m.changed[last])
			m.changed = m.changed[:last]
		case m.rated < m.network.Size():
			m.rate(int32(m.rated))
			m.rated++
		default:
			return true
		}
	}
	return false
}

// rate works out the ratio of one node.
func (m *scaledMetric) rate(id int32) {
	least := num.Inf
	for _, a := range m.network.Out.Of(id) {
		ratio := a.Cost / m.metric.Between(m.positions[id], m.positions[a.To])
		if ratio < least { // unlike min, this skips the NaN of 0/0
			least = ratio
		}
	}
	old := m.ratios[id]
	m.ratios[id] = least
	m.least.Update(m.ratios, int(id), old)
}

// CloneFor copies a metric that is up to date, for a clone of its network.
func (m *scaledMetric) CloneFor(network *digraph.Store) *scaledMetric {
	clone := &scaledMetric{
		metric:    m.metric,
		network:   network,
		positions: slices.Clip(m.positions),
		ratios:    slices.Clone(m.ratios),
		least:     slices.Clone(m.least),
		rated:     m.rated,
	}
	clone.MarkCurrent(&network.Log)
	return clone
}

// metricCache holds the metrics in use on a network.
type metricCache struct {
	sync.Mutex
	kept container.WorkingSet[container.Serial, *scaledMetric]
}

// copyFrom copies the metrics of another network, for its clone.
func (c *metricCache) copyFrom(other *metricCache, clone *digraph.Store) {
	other.Lock()
	c.kept.Extra = other.kept.Extra
	entries := maps.Clone(other.kept.Entries)
	other.Unlock()
	for key, e := range entries {
		if e.Value.catchUp(task.Checkpoint{}, nil) == nil { // or else a search of the clone starts afresh
			c.kept.Put(key, e.Value.CloneFor(clone))
		}
	}
}
