package gridsearch

import (
	"image"
	"math"
	"slices"

	"github.com/astar/astar/internal/graph"
	"github.com/astar/astar/internal/grid"
	"github.com/astar/astar/internal/num"
)

// A Pose is the twin of the public type.
type Pose struct {
	Cell    image.Point
	Heading int
}

// A TurningGrid is a grid with a cost for turning.
type TurningGrid struct {
	Grid *grid.Grid
	Turn func(degrees int) float64
}

// EachStep visits the open steps from a pose.
func (g *TurningGrid) EachStep(from Pose, visit func(to Pose, cost float64)) {
	t := g.Grid.Terrain()
	if from.Heading != 0 && !slices.Contains(compass(t, nil), from.Heading) {
		return
	}
	var room [8]graph.Arc
	for _, step := range g.Grid.AppendSteps(room[:0], from.Cell) {
		to := Pose{t.EndOf(from.Cell, step), from.Heading}
		if d := t.StepBetween(from.Cell, to.Cell); d != grid.AnyDirection {
			to.Heading = t.Moves.Heading(from.Cell, d)
			step.Cost += g.turnCost(from.Heading, to.Heading)
		}
		if step.Cost != num.Inf {
			visit(to, step.Cost)
		}
	}
}

// turnCost returns NaN for a cost that is negative.
func (g *TurningGrid) turnCost(from, to int) float64 {
	if from == 0 || from == to {
		return 0
	}
	if cost := g.Turn(num.Abs(grid.TurnBetween(from, to))); cost >= 0 {
		return cost
	}
	return math.NaN()
}

// compass appends the headings that steps have, in order.
func compass(t *grid.Terrain, headings []int) []int {
	first := len(headings)
	for _, heading := range t.Headings[0] {
		if heading != 0 {
			headings = append(headings, int(heading))
		}
	}
	slices.Sort(headings[first:])
	return headings
}
