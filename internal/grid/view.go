package grid

import (
	"cmp"
	"fmt"
	"image"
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
type Rules struct {
	Cost               func(p image.Point, cost float64) float64
	Fixed              bool
	Step               func(from, to image.Point, cost float64) float64
	Size               int
	Radius             float64
	Margin, MarginCost float64
}

// With returns a view of g, or g itself if the rules change nothing.
func (g *Grid) With(r Rules) (*Grid, error) {
	old := cmp.Or(g.View(), &View{})
	unit, err := old.Shape.grownBy(r)
	if err != nil {
		return nil, err
	}
	if err := unit.CheckOn(g.Terrain().Moves); err != nil {
		return nil, err
	}
	v := &View{base: g.Terrain(), rules: old.rules, fixed: old.fixed, costed: old.costed, Shape: unit, stepRules: old.stepRules}
	v.newLayer = newLayer
	if r.Step != nil {
		v.stepRules = append(slices.Clip(old.stepRules), r.Step)
	}
	if r.Cost != nil {
		v.rules = append(slices.Clip(old.rules), r.Cost)
		// A Fixed rule cannot be remembered if a dynamic one comes before it.
		if r.Fixed && !old.Dynamic() {
			v.fixed = len(v.rules)
			v.costed = v.newCostedLayer()
		}
	}
	if v.rules == nil && v.stepRules == nil && unit == (Shape{Size: 1}) {
		return g, nil
	}
	return gridOf(g.level, v), nil
}

// Remembered returns a view without the rules that are asked anew. A disc gets another radius.
func (g *Grid) Remembered(radius float64) *Grid {
	old := g.View()
	v := &View{base: old.base, rules: old.rules[:old.fixed], fixed: old.fixed, costed: old.costed, Shape: old.Shape, newLayer: old.newLayer}
	v.Shape.Radius = radius
	if v.fixed == 0 {
		v.rules = nil
	}
	if v.rules == nil && v.Shape.plain() {
		return g.Bare()
	}
	return gridOf(g.level, v)
}

// Ground returns the terrain under the Fixed rules, before any shape. The view must be settled.
func (v *View) Ground() *Terrain {
	if v.costed != nil {
		return v.costed.terrain
	}
	return v.base
}

// A rule is the Cost function of some Rules.
type rule = func(p image.Point, cost float64) float64

// A stepRule is the Step function of some Rules.
type stepRule = func(from, to image.Point, cost float64) float64

// A View applies rules to a terrain in four stages: the Fixed rules, the shape of
// the unit, the dynamic rules and the Step rules. The first two are remembered in
// layers; the others are asked anew by each search.
type View struct {
	base   *Terrain
	rules  []rule
	fixed  int    // how many rules, from the first, are Fixed; the rest are dynamic
	costed *layer // the base under the Fixed rules; nil if there are none
	Shape  Shape
	shaped atomic.Pointer[layer] // where the unit fits on that; nil until first used

	stepRules []stepRule

	// This is always newLayer. As a field, it lets a program that makes no view link none of that code.
	newLayer func(base *Terrain, source *layer, rules []rule, unit Shape) *layer
}

// newCostedLayer returns an unbuilt layer for the Fixed rules, or nil if there are none.
func (v *View) newCostedLayer() *layer {
	if v.fixed == 0 {
		return nil
	}
	return v.newLayer(v.base, nil, v.rules[:v.fixed], Shape{})
}

// over returns the same rules over another terrain; nil stays nil.
func (v *View) over(base *Terrain) *View {
	if v == nil {
		return nil
	}
	moved := &View{base: base, rules: v.rules, fixed: v.fixed, Shape: v.Shape, stepRules: v.stepRules, newLayer: v.newLayer}
	moved.costed = moved.newCostedLayer()
	return moved
}

// Dynamic reports whether some Cost rule must be asked anew by each search.
func (v *View) Dynamic() bool { return v != nil && v.fixed < len(v.rules) }

// RulesCosts reports whether there is a Cost rule.
func (v *View) RulesCosts() bool { return v.rules != nil }

// RulesSteps reports whether there is a Step rule.
func (v *View) RulesSteps() bool { return v != nil && v.stepRules != nil }

// top returns the last layer, or nil if there is none.
func (v *View) top() *layer {
	if v.Shape.plain() {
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

// Settled returns the terrain of g under all but its dynamic rules, up to date.
func (g *Grid) Settled(c task.Checkpoint) (*Terrain, error) {
	if v := g.View(); v != nil {
		return v.Settled(c)
	}
	return g.Terrain(), nil
}

// Settled returns the terrain of the top layer, up to date. If a Fixed rule gave
// an invalid cost, it returns that error as well.
func (v *View) Settled(c task.Checkpoint) (*Terrain, error) {
	l := v.top()
	if l == nil {
		return v.base, nil
	}
	if err := l.need(c); err != nil {
		return nil, err
	}
	return l.terrain, v.costed.fault()
}

// Ready returns the terrain under all the Cost rules if it can be read as it stands, or else nil.
func (v *View) Ready() *Terrain {
	if top := v.top(); !v.Dynamic() && top.sound() {
		return top.terrain
	}
	return nil
}

// Cost returns what it costs the unit to stand at p, which is on the grid.
func (v *View) Cost(p image.Point) (float64, error) {
	if v.Shape.plain() {
		return v.cellCost(p)
	}
	l := v.top()
	if !v.Dynamic() && l.sound() {
		return l.terrain.Costs[v.base.ID(p)], nil
	}
	return l.body.cost(v.base, p, v.Dearest)
}

// Dearest is a dearestFunc for the cells under all the Cost rules.
func (v *View) Dearest(first image.Point, count int) (most float64, err error) {
	if v.rules == nil {
		return v.base.dearest(first, count)
	}
	if !v.Dynamic() && v.costed.sound() {
		return v.costed.terrain.dearest(first, count)
	}
	for i := 0; i < count && most < num.Inf; i++ {
		cost, err := v.cellCost(first.Add(image.Pt(i, 0)))
		if err != nil {
			return cost, err
		}
		most = max(most, cost)
	}
	return most, nil
}

// GroundCost is cellCost for any cell. It is +Inf off the grid, and NaN for a bad rule.
func (v *View) GroundCost(p image.Point) float64 {
	if !p.In(v.base.Bounds()) {
		return num.Inf
	}
	cost, _ := v.cellCost(p)
	return cost
}

// cellCost returns the cost of one cell under all the rules.
func (v *View) cellCost(p image.Point) (float64, error) {
	id := v.base.ID(p)
	dynamicRules := v.rules[v.fixed:]
	if v.costed.sound() {
		return applyRules(dynamicRules, p, v.costed.terrain.Costs[id], "rule")
	}
	cost, err := applyRules(v.rules[:v.fixed], p, v.base.Costs[id], "Fixed rule")
	if err != nil {
		return cost, err
	}
	return applyRules(dynamicRules, p, cost, "rule")
}

// applyRules passes a cell's cost through each rule in turn. If one does not keep
// or raise it, the result is NaN and an error that names the kind of rule.
func applyRules(rules []rule, p image.Point, cost float64, kind string) (float64, error) {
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

func loweredCell(kind string, p image.Point, cost, lowered float64) error {
	return fmt.Errorf("%w: a %s changes cell %v from %v to %v; it may only raise a cost",
		fault.ErrInvalidCost, kind, p, cost, lowered)
}

// CellsAffectedBy lists the cells whose steps may depend on some edits, or on some cells that
// a rule now prices otherwise. It returns false if they are more than most.
func (g *Grid) CellsAffectedBy(edits []editlog.Edit, named []graph.End, backward bool, cells *graph.IDSet, most int) bool {
	base := g.Terrain()
	var body *layer
	if v := g.View(); v != nil && !v.Shape.plain() {
		body = v.top()
	}
	var areas EditedAreas
	add := func(id int32) {
		if body != nil { // whose areas overlap much, and so are merged
			areas.Add(base.Point(id))
		} else {
			areas = append(areas, CellRect(base.Point(id)))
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
		area = area.Inset(-1).Intersect(base.Bounds())
		if len(cells.Members)+CellCount(area) > most {
			return false
		}
		EachCell(area, func(p image.Point) { cells.Add(base.ID(p)) })
	}
	if base.HasEdges() {
		for _, id := range cells.Members { // but not those that it adds
			for _, edge := range base.edges.at(id, backward) {
				cells.Add(edge.To)
			}
		}
	}
	return true
}
