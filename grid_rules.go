package astar

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"sync/atomic"
)

// Rules adapt a shared [Grid] to one unit or one query. They can only raise a
// cost or close a cell, so any heuristic that is safe on the grid stays safe.
type Rules struct {
	// Cost, if set, is given an open cell and its cost, and returns that cost
	// or more; +Inf closes the cell. Less, or NaN, gives [ErrInvalidCost]. Its
	// answers may change between searches but not during one.
	Cost func(p Point, cost float64) float64

	// Fixed says that Cost depends only on its arguments. The view then
	// remembers its answers and is as fast as a grid of its own, so keep it
	// rather than make one for each search.
	Fixed bool

	// Size is the side of a square unit in cells; 0 means 1. The unit's
	// position is its top left cell. It needs every cell it covers to be open,
	// and pays for the dearest.
	Size int

	// Radius makes the unit a disc about the centre of its cell, in cells. It
	// may touch but never overlap a closed cell or the edge of the grid, standing
	// or moving, and pays for the cell under its centre.
	Radius float64
}

// With returns a view of g under r, in O(1). The view shares g's cells, so an
// edit to either shows in both. On a view of a view, both Cost functions apply
// in turn, and the larger Size or Radius.
//
// The first search with a given Size or Radius works out where the unit fits,
// which takes as much memory as the grid. The grid keeps that for the 8 values
// used last, for all its views to share, and it follows edits locally.
func (g *Grid) With(r Rules) (*Grid, error) {
	if g.Bounds().Empty() {
		return nil, errNilGraph
	}
	old := cmp.Or(g.view(), &view{})
	unit := shape{max(old.shape.size, r.Size, 1), max(old.shape.radius, r.Radius)}
	switch {
	case r.Size < 0:
		return nil, fmt.Errorf("astar: Rules.Size is %d; it must be 0 or more", r.Size)
	case !(r.Radius >= 0):
		return nil, fmt.Errorf("astar: Rules.Radius is %v; it must be 0 or more", r.Radius)
	case unit.size > 1 && unit.radius > 0:
		return nil, fmt.Errorf("astar: a unit cannot have both a Size of %d and a Radius of %v", unit.size, unit.radius)
	}
	if err := unit.checkOn(g.terrain().moves); err != nil {
		return nil, err
	}
	rules, fixed, costed := old.rules, old.fixed, old.costed
	if r.Cost != nil {
		if rules = append(slices.Clip(rules), r.Cost); r.Fixed && fixed == len(old.rules) {
			fixed, costed = len(rules), nil
		}
	}
	if rules == nil && unit.point() {
		return g, nil
	}
	return gridOf(g.level, newView(g.terrain(), costed, rules, fixed, unit)), nil
}

type rule = func(p Point, cost float64) float64

// A view applies rules to a terrain in three stages. The first two are
// remembered in layers; the third is asked anew by each search.
type view struct {
	base   *terrain
	rules  []rule
	fixed  int    // how many rules, from the first, are Fixed
	costed *layer // 1: the base under those, if there are any
	shape  shape
	shaped atomic.Pointer[layer] // 2: where the unit fits on that
	// 3: the rules that are not Fixed

	// Only newView names these, so a program with no views links no layers.
	bodyLayer func(*bodyCache, *view) *layer
	update    func(*layer, checkpoint) error
}

func newView(base *terrain, costed *layer, rules []rule, fixed int, unit shape) *view {
	if costed == nil && fixed > 0 {
		costed = &layer{base: base, rules: rules[:fixed]}
	}
	return &view{
		base: base, rules: rules, fixed: fixed, costed: costed, shape: unit,
		bodyLayer: (*bodyCache).layerFor, update: (*layer).need,
	}
}

// over returns the same rules over another terrain; nil stays nil.
func (v *view) over(base *terrain) *view {
	if v == nil {
		return nil
	}
	return newView(base, nil, v.rules, v.fixed, v.shape)
}

// ruled reports whether some rule is not Fixed.
func (v *view) dynamic() bool { return v != nil && v.fixed < len(v.rules) }

// top returns the last layer, or nil if there is none.
func (v *view) top() *layer {
	if v.shape.point() {
		return v.costed
	}
	l := v.shaped.Load()
	if l == nil {
		cache := &v.base.bodies
		if v.costed != nil {
			cache = &v.costed.bodies
		}
		v.shaped.CompareAndSwap(nil, v.bodyLayer(cache, v))
		l = v.shaped.Load()
	}
	return l
}

// settled returns the terrain of g under all that is remembered, up to date.
func (g *Grid) settled(p checkpoint) (*terrain, error) {
	if v := g.view(); v != nil {
		return v.settled(p)
	}
	return g.terrain(), nil
}

func (v *view) settled(p checkpoint) (*terrain, error) {
	l := v.top()
	if l == nil {
		return v.base, nil
	}
	if err := v.update(l, p); err != nil {
		return nil, err
	}
	return l.terrain, v.costed.fault()
}

func applyRules(rules []rule, p Point, cost float64, kind string) (float64, error) {
	for _, rule := range rules {
		if cost == infinity {
			break
		}
		raised := rule(p, cost)
		if !(raised >= cost) {
			return math.NaN(), fmt.Errorf("%w: a %s changes cell %v from %v to %v; it may only raise a cost",
				ErrInvalidCost, kind, p, cost, raised)
		}
		cost = math.Abs(raised) // not -0
	}
	return cost, nil
}

// cellCost returns the cost of one cell under all the rules.
func (v *view) cellCost(p Point) (cost float64, err error) {
	if id := v.base.id(p); v.costed.sound() {
		cost = v.costed.terrain.costs[id]
	} else if cost, err = applyRules(v.rules[:v.fixed], p, v.base.costs[id], "Fixed rule"); err != nil {
		return cost, err
	}
	return applyRules(v.rules[v.fixed:], p, cost, "rule")
}

// cost returns what it costs the unit to stand at p, which is on the grid.
func (v *view) cost(p Point) (float64, error) {
	if v.shape.point() {
		return v.cellCost(p)
	}
	l := v.top()
	if !v.dynamic() && l.sound() {
		return l.terrain.costs[v.base.id(p)], nil
	}
	return l.body.cost(v.base, p, v.cellCost)
}

// appendSteps appends the steps from a cell. A bad rule shows as a cost of NaN.
func (v *view) appendSteps(dst []arc, from Point) []arc {
	t, fault := v.settled(checkpoint{})
	id := t.id(from)
	if fault == nil && !v.dynamic() {
		return t.appendSteps(dst, id, false)
	}
	if fault != nil {
		t = v.base // in the layers, a cell at fault is a wall
	}
	var known [9]arc
	asked := known[:0]
	cost := func(id int32) float64 {
		for _, a := range asked {
			if a.to == id {
				return a.cost
			}
		}
		cost, _ := v.cost(t.point(id))
		asked = append(asked, arc{cost: cost, to: id})
		return cost
	}
	if cost(id) == infinity {
		return dst
	}
	around := t.stillOpen(id, cost)
	return t.appendStepsOver(dst, cost, id, around, v.grazing(from, t.legal[around], v.cellCost), false)
}

// sweeps reports whether the unit overlaps cells during a step that it does not at either end.
func (v *view) sweeps() bool { return v.shape.radius > 0 && v.top().body.swept != nil }

// grazing returns those of some steps on which a disc would overlap a cell that the rules close.
func (v *view) grazing(from Point, among directions, cellCost func(Point) (float64, error)) directions {
	if !v.sweeps() {
		return 0
	}
	return v.top().body.grazing(v.base, from, among, func(p Point) bool {
		cost, _ := cellCost(p)
		return cost < infinity
	})
}
