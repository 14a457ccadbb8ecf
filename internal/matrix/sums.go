package matrix

import (
	"fmt"
	"math"
	"slices"

	"github.com/astar/astar/internal/fault"
	"github.com/astar/astar/internal/graph"
	"github.com/astar/astar/internal/num"
	"github.com/astar/astar/internal/search"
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

func checkSums(s *search.Search, starts, goals []graph.End, sums [][]float64) error {
	for i, row := range sums {
		if j := slices.IndexFunc(row, math.IsNaN); j >= 0 {
			from, to := s.Caller.Name(starts[i].ID), s.Caller.Name(goals[j].ID)
			return fmt.Errorf("%w: the values from %s to %s add +Inf to -Inf", fault.ErrInvalidCost, from, to)
		}
	}
	return nil
}
