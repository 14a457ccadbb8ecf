package graph

// A Table is a distance matrix, by start and then goal.
type Table struct {
	Costs [][]float64

	// If there is a Value, Sums has its total along each path.
	Value func(edge int) float64
	Sums  [][]float64
}
