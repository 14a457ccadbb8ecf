package astar

import (
	"context"
	"math"
)

// flood is Dijkstra's algorithm: the loop of A* with no goal and no estimate.
// It visits each node as it is closed, until none is open.
func (f *frontier) flood(ctx context.Context, expand func(*frontier, int32) error, visit func(id int32)) error {
	for f.allow(math.MaxInt); ; {
		id, err := f.takeBest(ctx)
		if err == errExhausted {
			return nil
		} else if err != nil {
			return err
		}
		if err := f.close(id); err != nil {
			return err
		}
		visit(id)
		if err := expand(f, id); err != nil {
			return err
		}
	}
}

// distance returns the cost of the best known way to a node, or +Inf.
func (f *frontier) distance(id int32) float64 {
	if r := &f.records[id]; r.mark >= f.generation {
		return r.g
	}
	return infinity
}
