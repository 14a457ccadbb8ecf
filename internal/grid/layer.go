package grid

import (
	"image"
	"maps"
	"slices"

	"github.com/astar/astar/internal/editlog"
	"github.com/astar/astar/internal/task"
)

// A layer is a terrain derived from a grid's: either under Fixed rules, or as a
// body finds it. The grid does not know of it. It catches up with edits when used.
type layer struct {
	base *Terrain

	// For a layer of Fixed rules:
	rules  []rule
	faulty map[int32]bool // cells where a rule gave an invalid cost
	bodies bodyCache      // the layers of bodies that stand on this one

	// For a layer of a body:
	body   *body
	source *layer // the layer of Fixed rules that it stands on, if any

	editlog.Lazy
	memory  task.BackgroundAllocation
	terrain *Terrain
	builder editlog.Builder
}

// newLayer returns one that is yet to be built: of a shape, or if that is plain, of some Fixed rules.
func newLayer(base *Terrain, source *layer, rules []rule, unit Shape) *layer {
	l := &layer{base: base, source: source, rules: rules}
	if !unit.plain() {
		l.body = newBody(unit, base)
	}
	l.builder = &layerBuilder{layer: l}
	return l
}

// sound reports whether the layer's costs can be read as they stand.
func (l *layer) sound() bool {
	if l == nil || !l.Current(l.base.Log) || len(l.faulty) > 0 {
		return false
	}
	return l.source == nil || l.source.sound()
}

// fault returns the error of the first cell whose rule gave an invalid cost.
func (l *layer) fault() error {
	if l == nil || len(l.faulty) == 0 {
		return nil
	}
	id := slices.Min(slices.Collect(maps.Keys(l.faulty)))
	_, err := applyRules(l.rules, l.base.Point(id), l.base.Costs[id], "Fixed rule")
	return err
}

// need brings the layer up to date. Concurrent searches may call it.
func (l *layer) need(c task.Checkpoint) error {
	if l.Current(l.base.Log) {
		return nil
	}
	if l.source != nil {
		if err := l.source.need(c); err != nil {
			return err
		}
	}
	if err := l.memory.Await(c, len(l.base.Costs), l.allocate); err != nil {
		return err
	}
	return l.Lazy.Need(c, l.base.Log, l.builder)
}

func (l *layer) allocate() {
	t := blankTerrain(l.base.Width, l.base.Height, l.base.Moves)
	t.bare = l.base
	t.ForBody = l.body != nil && !l.body.Point()
	l.terrain = t
}

// ground returns the terrain that a body stands on.
func (l *layer) ground() *Terrain {
	if l.source != nil {
		return l.source.terrain
	}
	return l.base
}

// affectedBy returns the positions whose cost or steps may depend on some edited cells.
func (l *layer) affectedBy(edited image.Rectangle) image.Rectangle {
	extent := CellRect(image.Point{})
	if l.body != nil {
		extent = l.body.sight
	}
	area := image.Rectangle{
		Min: edited.Min.Sub(extent.Max).Add(image.Pt(1, 1)),
		Max: edited.Max.Sub(extent.Min),
	}
	if l.body != nil && l.base.edges != nil {
		area = area.Inset(-1) // a step depends on the cells it enters and passes
	}
	return area.Intersect(l.base.Bounds())
}
