package anyangle

import (
	"cmp"
	"errors"
	"image"
	"math"
	"slices"

	"github.com/astar/astar/internal/fault"
	"github.com/astar/astar/internal/grid"
	"github.com/astar/astar/internal/num"
	"github.com/astar/astar/internal/threshold"
)

// This file decides where to look for the gaps in which a disc fits, but not at the centre of any cell.

// forDisc goes by the centres of cells, which is quick, unless such a gap may be a better way.
func (r *router) forDisc() (Path, error) {
	path, err := r.smoothed()
	if err != nil && err != fault.ErrNoPath {
		return path, err
	}
	bound := num.Inf
	if err == nil {
		bound = path.Cost
	}
	better, searchErr := r.throughGaps(bound)
	path.Expanded += better.Expanded
	switch {
	case searchErr != nil:
		return Path{Expanded: path.Expanded}, searchErr
	case better.Nodes != nil && better.Cost < bound:
		return Path{better.Nodes, better.Cost, path.Expanded}, nil
	}
	return path, err
}

// throughGaps returns no nodes if it finds no reason to leave the centres, which cost so much.
func (r *router) throughGaps(bound float64) (Path, error) {
	if bound < num.Inf && r.t.Moves.Distance(r.from.cell(), r.to.cell()) <= threshold.ShortDiscRoute {
		return r.overTangents(nil, bound)
	}
	guide, err := r.slimSteps(nil)
	if guide != nil {
		guide, err = r.slimSteps(r.whereDiscFits()) // which is slower, and less often deceived
	}
	if guide == nil {
		return Path{}, err
	}
	near, err := r.overTangents(r.corridorOf(guide), num.Inf)
	if err != nil || near.Nodes != nil {
		return near, err
	}
	anywhere, err := r.overTangents(nil, bound)
	anywhere.Expanded += near.Expanded
	return anywhere, err
}

func (r *router) overTangents(within map[image.Point]bool, bound float64) (Path, error) {
	search := tangentSearch{router: r, bound: bound, within: within}
	nodes, cost, err := search.run()
	return Path{nodes, cost, search.expanded}, err
}

// slimSteps returns the path of a disc so much smaller that it fits at the centre nearest to
// wherever this one does. So it finds every gap, and some that are too narrow. The path is
// nil unless it is well worth a look. The rule may be nil.
func (r *router) slimSteps(rule func(from, to image.Point, cost float64) float64) ([]image.Point, error) {
	const halfDiagonal = 0.75
	const worthwhile = 0.95 // of the cost, which is more than a smaller disc gains on corners alone
	own := r.grid
	// Discs of nearly the same size then share one layer.
	slim := own.Remembered(max(math.Floor(4*(r.shape.Radius-halfDiagonal))/4, 0))
	if rule != nil {
		slim, _ = slim.With(grid.Rules{Step: rule}) // which cannot fail
	}
	if err := r.use(Lines{slim}); err != nil {
		return nil, err
	}
	nearest := func(v Vec) []image.Point { return []image.Point{r.t.Clamp(v.cell())} }
	path, err := r.findSteps(nearest(r.from), nil, nearest(r.to), nil)
	var cells []image.Point
	if errors.Is(err, fault.ErrNoPath) {
		err = nil
	} else if err == nil && path.Cost < worthwhile*r.stepsCost {
		cells = r.t.Points(path.IDs)
	}
	if err := cmp.Or(err, r.use(own)); err != nil {
		return nil, err
	}
	return cells, nil
}

// whereDiscFits returns a Step rule that bars the cells in which the disc's centre can be nowhere.
func (r *router) whereDiscFits() func(from, to image.Point, cost float64) float64 {
	t := r.t
	ground := r.view.Ground()
	radius := r.shape.Radius
	hasRoom := map[image.Point]bool{}
	var walls []image.Point
	return func(_, to image.Point, cost float64) float64 {
		if t.IsOpen(t.ID(to)) {
			return cost
		}
		if _, known := hasRoom[to]; !known {
			walls = walls[:0]
			grid.EachCell(grid.CellRect(to).Inset(-int(radius)-1), func(p image.Point) {
				if !p.In(ground.Bounds()) || !ground.IsOpen(ground.ID(p)) {
					walls = append(walls, p)
				}
			})
			hasRoom[to] = mayFitIn(Vec{float64(to.X), float64(to.Y)}, 1, radius, walls)
		}
		if hasRoom[to] {
			return cost
		}
		return num.Inf
	}
}

// mayFitIn reports false only if a disc overlaps a wall wherever its centre is in a square.
func mayFitIn(topLeft Vec, side, radius float64, walls []image.Point) bool {
	const finest = 1.0 / 16
	// The distance to a wall is convex, so it is greatest at a corner of the square.
	coversAll := func(wall image.Point) bool {
		dx := max(float64(wall.X)-topLeft.X, topLeft.X+side-float64(wall.X+1), 0)
		dy := max(float64(wall.Y)-topLeft.Y, topLeft.Y+side-float64(wall.Y+1), 0)
		return length(dx, dy) < radius
	}
	if slices.ContainsFunc(walls, coversAll) {
		return false
	}
	half := float64(side / 2)
	return side <= finest || slices.ContainsFunc([]Vec{{}, {X: half}, {Y: half}, {half, half}}, func(offset Vec) bool {
		return mayFitIn(Vec{topLeft.X + offset.X, topLeft.Y + offset.Y}, half, radius, walls)
	})
}

// corridorOf returns the vertices near a path.
func (r *router) corridorOf(path []image.Point) map[image.Point]bool {
	const spare = 4 // cells beyond the disc, to get round what the smaller one passes
	near := map[image.Point]bool{}
	for _, cell := range path {
		grid.EachCell(grid.CellRect(cell).Inset(-int(r.shape.Radius)-spare), func(v image.Point) { near[v] = true })
	}
	return near
}
