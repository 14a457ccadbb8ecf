package astar

import (
	"github.com/astar/astar/internal/container"
	"github.com/astar/astar/internal/geom"
)

// A guideKind says where a search's estimates come from.
type guideKind uint8

const (
	noGoal      guideKind = iota // Dijkstra's algorithm, with nothing to aim at
	byDefault                    // the best that the graph knows to be safe
	byMetric                     // a Metric or MetricOver, which a graph may scale
	byLandmarks                  // that are not stale
	byUser                       // taken at its word
)

// A guide is a search's heuristic, as far as that can be told without knowing its nodes.
type guide struct {
	kind         guideKind
	asksEachGoal bool // an estimate takes time in proportion to the number of goals
	needsAiming  bool // the caller has some set-up to do
	landmarks    *landmarkTable

	// A metric guides the search if kind is byMetric. Otherwise it may still measure closeness.
	hasMetric bool
	metric    geom.Metric
	metricKey container.Serial // the same for the same metric and positions
}

// measuresCloseness reports whether Closest has anything to go by.
func (g *guide) measuresCloseness() bool {
	return g.kind == byUser || g.hasMetric && g.metric != geom.Zero
}
