package matrix

import (
	"slices"

	"github.com/astar/astar/internal/graph"
	"github.com/astar/astar/internal/num"
)

// A numberedSpace gives its edges numbers, which a caller can give values.
type numberedSpace interface {
	StepValue(from, to int32, value func(edge int) float64) (float64, error)
}

// sumsAlong adds up a value along each path of the flood that has just found some costs.
func (l *lineSearch) sumsAlong(costs []float64, value func(edge int) float64) ([]float64, error) {
	space := l.Space.(numberedSpace)
	sums := slices.Repeat([]float64{num.Inf}, len(costs))
	sumTo := map[int32]float64{} // as the paths form a tree
	var branch []int32
	for j, other := range l.others {
		if costs[j] == num.Inf {
			continue
		}
		branch = branch[:0]
		for id := other.ID; l.Tree.Records[id].Parent != graph.None; id = l.Tree.Records[id].Parent {
			if _, known := sumTo[id]; known {
				break
			}
			branch = append(branch, id)
		}
		for _, id := range slices.Backward(branch) {
			parent := l.Tree.Records[id].Parent
			from, to := parent, id
			if l.byColumn {
				from, to = to, from
			}
			step, err := space.StepValue(from, to, value)
			if err != nil {
				return nil, err
			}
			sumTo[id] = sumTo[parent] + step
		}
		sums[j] = sumTo[other.ID]
	}
	return sums, nil
}
