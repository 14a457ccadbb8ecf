package astar

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"sync/atomic"

	"github.com/astar/astar/internal/editlog"
	"github.com/astar/astar/internal/fault"
	"github.com/astar/astar/internal/graph"
	"github.com/astar/astar/internal/num"
	"github.com/astar/astar/internal/task"
)

// Rules is the twin of the public type.
type gridRules struct {
	Cost               func(p Point, cost float64) float64
	Fixed              bool
	Step               func(from, to Point, cost float64) float64
	Size               int
	Radius             float64
	Margin, MarginCost float64
}

// With returns a view of g, or g itself if the rules change nothing.
func (g *cellGrid) With(r gridRules) (*cellGrid, error) {
	old := cmp.Or(g.view(), &view{})
	unit, err := old.shape.grownBy(r)
	if err != nil {
		return nil, err
	}
	if err := unit.checkOn(g.terrain().moves); err != nil {
		return nil, err
	}
	v := &view{base: g.terrain(), rules: old.rules, fixed: old.fixed, costed: old.costed, shape: unit, stepRules: old.stepRules}
	v.newLayer = newLayer
	if r.Step != nil {
		v.stepRules = append(slices.Clip(old.stepRules), r.Step)
	}
	if r.Cost != nil {
		v.rules = append(slices.Clip(old.rules), r.Cost)
		// A Fixed rule cannot be remembered if a dynamic one comes before it.
		if r.Fixed && !old.dynamic() {
			v.fixed = len(v.rules)
			v.costed = v.newCostedLayer()
		}
	}
	if v.rules == nil && v.stepRules == nil && unit == (shape{size: 1}) {
		return g, nil
	}
	return gridOf(g.level, v), nil
}

// A rule is the Cost function of some Rules.
type rule = func(p Point, cost float64) float64

// A stepRule is the Step function of some Rules.
type stepRule = func(from, to Point, cost float64) float64

// A view applies rules to a terrain in four stages: the Fixed rules, the shape of
// the unit, the dynamic rules and the Step rules. The first two are remembered in
// layers; the others are asked anew by each search.
type view struct {
	base   *terrain
	rules  []rule
	fixed  int    // how many rules, from the first, are Fixed; the rest are dynamic
	costed *layer // the base under the Fixed rules; nil if there are none
	shape  shape
	shaped atomic.Pointer[layer] // where the unit fits on that; nil until first used

	stepRules []stepRule

	// This is always newLayer. As a field, it lets a program that makes no view link none of that code.
	newLayer func(base *terrain, source *layer, rules []rule, unit shape) *layer
}

// newCostedLayer returns an unbuilt layer for the Fixed rules, or nil if there are none.
func (v *view) newCostedLayer() *layer {
	if v.fixed == 0 {
		return nil
	}
	return v.newLayer(v.base, nil, v.rules[:v.fixed], shape{})
}

// over returns the same rules over another terrain; nil stays nil.
func (v *view) over(base *terrain) *view {
	if v == nil {
		return nil
	}
	moved := &view{base: base, rules: v.rules, fixed: v.fixed, shape: v.shape, stepRules: v.stepRules, newLayer: v.newLayer}
	moved.costed = moved.newCostedLayer()
	return moved
}

// dynamic reports whether some Cost rule must be asked anew by each search.
func (v *view) dynamic() bool { return v != nil && v.fixed < len(v.rules) }

// rulesCosts reports whether there is a Cost rule.
func (v *view) rulesCosts() bool { return v.rules != nil }

// rulesSteps reports whether there is a Step rule.
func (v *view) rulesSteps() bool { return v != nil && v.stepRules != nil }

// top returns the last layer, or nil if there is none.
func (v *view) top() *layer {
	if v.shape.plain() {
		return v.costed
	}
	if l := v.shaped.Load(); l != nil {
		return l
	}
	cache := &v.base.bodies
	if v.costed != nil {
		cache = &v.costed.bodies
	}
	v.shaped.CompareAndSwap(nil, cache.layerFor(v))
	return v.shaped.Load()
}

// settled returns the terrain of g under all but its dynamic rules, up to date.
func (g *cellGrid) settled(c task.Checkpoint) (*terrain, error) {
	if v := g.view(); v != nil {
		return v.settled(c)
	}
	return g.terrain(), nil
}

// settled returns the terrain of the top layer, up to date. If a Fixed rule gave
// an invalid cost, it returns that error as well.
func (v *view) settled(c task.Checkpoint) (*terrain, error) {
	l := v.top()
	if l == nil {
		return v.base, nil
	}
	if err := l.need(c); err != nil {
		return nil, err
	}
	return l.terrain, v.costed.fault()
}

// ready returns the terrain under all the Cost rules if it can be read as it stands, or else nil.
func (v *view) ready() *terrain {
	if top := v.top(); !v.dynamic() && top.sound() {
		return top.terrain
	}
	return nil
}

// cost returns what it costs the unit to stand at p, which is on the grid.
func (v *view) cost(p Point) (float64, error) {
	if v.shape.plain() {
		return v.cellCost(p)
	}
	l := v.top()
	if !v.dynamic() && l.sound() {
		return l.terrain.costs[v.base.id(p)], nil
	}
	return l.body.cost(v.base, p, v.dearest)
}

// dearest is a dearestFunc for the cells under all the Cost rules.
func (v *view) dearest(first Point, count int) (most float64, err error) {
	if v.rules == nil {
		return v.base.dearest(first, count)
	}
	if !v.dynamic() && v.costed.sound() {
		return v.costed.terrain.dearest(first, count)
	}
	for i := 0; i < count && most < num.Inf; i++ {
		cost, err := v.cellCost(first.Add(Pt(i, 0)))
		if err != nil {
			return cost, err
		}
		most = max(most, cost)
	}
	return most, nil
}

// groundCost is cellCost for any cell. It is +Inf off the grid, and NaN for a bad rule.
func (v *view) groundCost(p Point) float64 {
	if !p.In(v.base.bounds()) {
		return num.Inf
	}
	cost, _ := v.cellCost(p)
	return cost
}

// cellCost returns the cost of one cell under all the rules.
func (v *view) cellCost(p Point) (float64, error) {
	id := v.base.id(p)
	dynamicRules := v.rules[v.fixed:]
	if v.costed.sound() {
		return applyRules(dynamicRules, p, v.costed.terrain.costs[id], "rule")
	}
	cost, err := applyRules(v.rules[:v.fixed], p, v.base.costs[id], "Fixed rule")
	if err != nil {
		return cost, err
	}
	return applyRules(dynamicRules, p, cost, "rule")
}

// applyRules passes a cell's cost through each rule in turn. If one does not keep
// or raise it, the result is NaN and an error that names the kind of rule.
func applyRules(rules []rule, p Point, cost float64, kind string) (float64, error) {
	for _, rule := range rules {
		if cost == num.Inf {
			break
		}
		raised := rule(p, cost)
		if !(raised >= cost) {
			return math.NaN(), loweredCell(kind, p, cost, raised)
		}
		cost = math.Abs(raised) // not -0
	}
	return cost, nil
}

func loweredCell(kind string, p Point, cost, lowered float64) error {
	return fmt.Errorf("%w: a %s changes cell %v from %v to %v; it may only raise a cost",
		fault.ErrInvalidCost, kind, p, cost, lowered)
}

// cellsAffectedBy lists the cells whose steps may depend on some edits, or on some cells that
// a rule now prices otherwise. It returns false if they are more than most.
func (g *cellGrid) cellsAffectedBy(edits []editlog.Edit, named []graph.End, backward bool, cells *graph.IDSet, most int) bool {
	base := g.terrain()
	var body *layer
	if v := g.view(); v != nil && !v.shape.plain() {
		body = v.top()
	}
	var areas editedAreas
	add := func(id int32) {
		if body != nil { // whose areas overlap much, and so are merged
			areas.add(base.point(id))
		} else {
			areas = append(areas, cellRect(base.point(id)))
		}
	}
	if len(edits)+len(named) > most {
		return false
	}
	for _, e := range edits {
		add(e.Node)
		if e.Detail != e.Node {
			add(e.Detail)
		}
	}
	for _, cell := range named {
		add(cell.ID)
	}
	for _, area := range areas {
		if body != nil {
			area = body.affectedBy(area).Inset(-1)
		}
		area = area.Inset(-1).Intersect(base.bounds())
		if len(cells.Members)+cellCount(area) > most {
			return false
		}
		eachCell(area, func(p Point) { cells.Add(base.id(p)) })
	}
	if base.hasEdges() {
		for _, id := range cells.Members { // but not those that it adds
			for _, edge := range base.edges.at(id, backward) {
				cells.Add(edge.To)
			}
		}
	}
	return true
}
