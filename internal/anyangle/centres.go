package anyangle

import (
	"image"
	"slices"

	"github.com/astar/astar/internal/fault"
	"github.com/astar/astar/internal/geom"
	"github.com/astar/astar/internal/grid"
	"github.com/astar/astar/internal/num"
	"github.com/astar/astar/internal/search"
	"github.com/astar/astar/internal/task"
)

// This file finds a route by a search of the cells and Smooth. It serves hexagons, discs, and
// routes that a rule has touched.

// smoothed is AnyAngle by way of the centres of cells.
func (r *router) smoothed() (Path, error) {
	starts, startCosts, err := r.centresNear(r.from, "start")
	if err != nil {
		return Path{}, err
	}
	goals, goalCosts, err := r.centresNear(r.to, "goal")
	if err != nil {
		return Path{}, err
	}
	var path search.Result
	err = fault.ErrNoPath
	if len(starts) > 0 && len(goals) > 0 {
		path, err = r.findSteps(starts, startCosts, goals, goalCosts)
	}
	r.stepsCost = path.Cost
	if err == fault.ErrNoPath { // there may still be room between the centres
		r.stepsCost = num.Inf
		if cost := r.legCost(r.from, r.to); cost < num.Inf {
			return Path{slices.Compact([]Vec{r.from, r.to}), cost, path.Expanded}, nil
		}
	}
	if err != nil {
		return Path{Expanded: path.Expanded}, err
	}
	waypoints, err := r.grid.Smooth(task.Checkpoint{Ctx: r.ctx}, r.t.Points(path.IDs))
	if err == nil && r.shape.Radius > 0 && r.isEven() {
		waypoints, err = r.shortenForDisc(waypoints)
	}
	if err != nil {
		return Path{Expanded: path.Expanded}, err
	}
	route := r.joinEnds(waypoints)
	route.Expanded = path.Expanded
	return route, nil
}

// cuttingNoCorner returns a view on which a diagonal needs both cells beside it.
func (g Lines) cuttingNoCorner() Lines {
	careful, _ := g.With(grid.Rules{Step: func(from, to image.Point, cost float64) float64 { // which cannot fail
		isStep := grid.DirectionOf(to.Sub(from)) != grid.AnyDirection
		if isStep && !(g.IsOpen(image.Pt(from.X, to.Y)) && g.IsOpen(image.Pt(to.X, from.Y))) {
			return num.Inf
		}
		return cost
	}})
	return Lines{careful}
}

func (r *router) findSteps(starts []image.Point, startCosts []float64, goals []image.Point, goalCosts []float64) (search.Result, error) {
	if len(starts) == 1 && len(goals) == 1 { // so that the path is that of Search
		startCosts = nil
		goalCosts = nil
	}
	if err := r.begin(starts, startCosts, goals, goalCosts); err != nil {
		return search.Result{}, err
	}
	return r.search.Finish(r.ctx)
}

func (r *router) isAtCentre(end Vec) bool { return end == centreOf(end.cell()) || r.t.Moves.Hex() }

// checkEnd returns an error unless the unit fits at an end.
func (r *router) checkEnd(end Vec, role string) error {
	cost, badRule := r.grid.CheckedCost(r.t.Clamp(end.cell()))
	if badRule == nil && (r.isAtCentre(end) && cost == num.Inf || !r.isAtCentre(end) && !r.fitsAt(end)) {
		return blockedAt(end, role)
	}
	return badRule
}

// centresNear returns the cells whose centres the unit can go straight to from an end,
// or come from, and what that costs.
func (r *router) centresNear(end Vec, role string) (cells []image.Point, costs []float64, err error) {
	if err := r.checkEnd(end, role); err != nil {
		return nil, nil, err
	}
	if own := r.t.Clamp(end.cell()); r.isAtCentre(end) {
		return []image.Point{own}, []float64{0}, nil
	}
	for _, cell := range positionsAround(nil, geom.Position{X: end.X - 0.5, Y: end.Y - 0.5}) {
		from, to := end, centreOf(cell)
		if role == "goal" {
			from, to = to, from
		}
		if !r.grid.IsOpen(cell) {
			continue
		}
		if cost, byEdge := r.priceLeg(from, to); cost < num.Inf {
			if role == "start" && !byEdge {
				// Priced as a step is, going on from partway along one beats going back.
				cost = r.tollsOn(from, to) + float64(length(to.X-from.X, to.Y-from.Y)*(r.grid.Cost(cell)+r.floor()))
			}
			cells = append(cells, cell)
			costs = append(costs, cost)
		}
	}
	return cells, costs, nil
}

// tollsOn returns the excess of a leg between neighbouring cells.
func (r *router) tollsOn(from, to Vec) float64 {
	l := r.grid.lineOf(from.cell(), to.cell())
	l.touches = true
	if toll := l.excessBetween(from.cell(), to.cell()); toll < num.Inf {
		return toll
	}
	return 0
}

// joinEnds makes a route of the waypoints between two centres. It goes straight from
// each end to as late a waypoint as it can for no more.
func (r *router) joinEnds(waypoints []image.Point) Path {
	var nodes []Vec
	var legs []float64 // the cost from each node to the next
	for i, p := range waypoints {
		nodes = append(nodes, centreOf(p))
		if i > 0 {
			legs = append(legs, r.grid.LineCost(waypoints[i-1:i+1]))
		}
	}
	if r.t.Moves.Hex() {
		nodes = slices.Concat([]Vec{r.from}, nodes[1:max(len(nodes)-1, 1)], []Vec{r.to})
		return Path{Nodes: slices.Compact(nodes), Cost: num.Sum(legs)}
	}
	if r.to != nodes[len(nodes)-1] {
		legs = append(legs, r.legCost(nodes[len(nodes)-1], r.to))
		nodes = append(nodes, r.to)
		for i := 0; i < len(legs)-1; i++ {
			if cost := r.legCost(nodes[i], r.to); cost < num.Inf && !num.Exceeds(cost, num.Sum(legs[i:])) {
				nodes = append(nodes[:i+1], r.to)
				legs = append(legs[:i], cost)
			}
		}
	}
	if r.from != nodes[0] {
		if len(nodes) > 1 && liesOn(r.from, nodes[0], nodes[1]) && !r.isPortal(nodes[0], nodes[1]) { // so that it does not turn back
			legs[0] *= length(nodes[1].X-r.from.X, nodes[1].Y-r.from.Y) / length(nodes[1].X-nodes[0].X, nodes[1].Y-nodes[0].Y)
			if cost, _ := r.priceLeg(r.from, nodes[1]); cost < num.Inf {
				legs[0] = cost
			}
			nodes[0] = r.from
			return Path{Nodes: slices.Compact(nodes), Cost: num.Sum(legs)}
		}
		toFirst, _ := r.priceLeg(r.from, nodes[0])
		legs = slices.Insert(legs, 0, toFirst)
		nodes = slices.Insert(nodes, 0, r.from)
		for i := len(legs); i > 1; i-- {
			if cost := r.legCost(r.from, nodes[i]); cost < num.Inf && !num.Exceeds(cost, num.Sum(legs[:i])) {
				nodes = slices.Delete(nodes, 1, i)
				legs = slices.Replace(legs, 0, i, cost)
				break
			}
		}
	}
	return Path{Nodes: slices.Compact(nodes), Cost: num.Sum(legs)}
}

// isPortal reports whether a leg between two centres goes by an edge, and not to a neighbour.
func (r *router) isPortal(from, to Vec) bool {
	_, byEdge := r.priceLeg(from, to)
	return byEdge && !r.t.Adjacent(from.cell(), to.cell())
}

// shortenForDisc returns waypoints no dearer than some. The shortest route over the
// lattice of a disc's positions goes round each wall on the right side, which a path
// of steps may not. It only keeps a little too far off.
func (r *router) shortenForDisc(waypoints []image.Point) ([]image.Point, error) {
	first, last := waypoints[:1], waypoints[len(waypoints)-1:]
	if len(waypoints) <= 2 {
		return waypoints, nil
	}
	start, goal := routeEnd{Position: geom.PositionOfPoint(first[0])}, routeEnd{Position: geom.PositionOfPoint(last[0])}
	err := r.searchBetween(&r.corners, start, goal, first, last)
	if err == fault.ErrNoPath { // the path squeezes through on a diagonal
		return waypoints, nil
	}
	if err != nil {
		return nil, err
	}
	taut, err := r.grid.Smooth(task.Checkpoint{Ctx: r.ctx}, slices.Concat(first, r.t.Points(r.corners.bends(&r.search.Tree)), last))
	if err != nil || r.grid.LineCost(taut) < r.grid.LineCost(waypoints) {
		return taut, err
	}
	return waypoints, nil
}
