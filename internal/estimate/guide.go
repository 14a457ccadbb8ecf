package estimate

import (
	"github.com/astar/astar/internal/container"
	"github.com/astar/astar/internal/geom"
)

// A Kind says where a search's estimates come from.
type Kind uint8

const (
	NoGoal      Kind = iota // Dijkstra's algorithm, with nothing to aim at
	ByDefault               // the best that the graph knows to be safe
	ByMetric                // a Metric or MetricOver, which a graph may scale
	ByLandmarks             // that are not stale
	ByUser                  // taken at its word
)

// A Guide is a search's heuristic, as far as that can be told without knowing its nodes.
type Guide struct {
	Kind         Kind
	AsksEachGoal bool // an estimate takes time in proportion to the number of goals
	NeedsAiming  bool // the caller has some set-up to do
	Landmarks    *LandmarkTable

	// A metric guides the search if kind is ByMetric. Otherwise it may still measure closeness.
	HasMetric bool
	Metric    geom.Metric
	MetricKey container.Serial // the same for the same metric and positions
}

// MeasuresCloseness reports whether Closest has anything to go by.
func (g *Guide) MeasuresCloseness() bool {
	return g.Kind == ByUser || g.HasMetric && g.Metric != geom.Zero
}
