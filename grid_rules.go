package astar

import (
	"fmt"
	"math"
	"slices"
)

// Rules adapt a shared [Grid] to one unit or one query. They can only raise a
// cost or close a cell, so any heuristic that is safe on the grid stays safe.
type Rules struct {
	// Cost, if set, is given an open cell and its cost, and returns that cost
	// or more; +Inf closes the cell. Less, or NaN, gives [ErrInvalidCost]. Its
	// answers may change between searches but not during one.
	Cost func(p Point, cost float64) float64

	// Size is the side of a square unit in cells; 0 means 1. The unit's
	// position is its top left cell. It needs every cell it covers to be open,
	// and pays for the dearest.
	Size int
}

// With returns a view of g under r, in O(1). The view shares g's cells, so an
// edit to either shows in both. On a view of a view, both Cost functions apply
// in turn, and the larger Size.
func (g *Grid) With(r Rules) (*Grid, error) {
	if g.Bounds().Empty() {
		return nil, errNilGraph
	}
	if r.Size < 0 {
		return nil, fmt.Errorf("astar: Rules.Size is %d; it must be 0 or more", r.Size)
	}
	combined := rules{size: 1}
	if g.rules != nil {
		combined = *g.rules
	}
	combined.size = max(combined.size, r.Size)
	if r.Cost != nil {
		combined.costs = append(slices.Clip(combined.costs), r.Cost)
	}
	if combined.size == 1 && combined.costs == nil {
		return g, nil
	}
	return &Grid{g.terrain, &combined}, nil
}

type rules struct {
	size  int
	costs []func(Point, float64) float64
}

// cost returns what it costs the unit to stand at p, which is on the grid.
func (r *rules) cost(t *terrain, p Point) (float64, error) {
	if r.size > t.width-p.X || r.size > t.height-p.Y {
		return infinity, nil
	}
	dearest := 0.0
	for y := p.Y; y < p.Y+r.size; y++ {
		for x := p.X; x < p.X+r.size; x++ {
			cost := t.costs[t.id(Pt(x, y))]
			for _, rule := range r.costs {
				if cost == infinity {
					break
				}
				raised := rule(Pt(x, y), cost)
				if !(raised >= cost) {
					return math.NaN(), fmt.Errorf("%w: a rule changes cell %v from %v to %v; it may only raise a cost",
						ErrInvalidCost, Pt(x, y), cost, raised)
				}
				cost = raised
			}
			if cost == infinity {
				return infinity, nil
			}
			if cost > dearest {
				dearest = cost
			}
		}
	}
	return dearest, nil
}
