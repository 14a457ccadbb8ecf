package astar

import (
	"math"
	"slices"

	"github.com/astar/astar/internal/graph"
	"github.com/astar/astar/internal/grid"
	"github.com/astar/astar/internal/num"
)

// A Pose is the twin of the public type.
type gridPose struct {
	Cell    Point
	Heading int
}

// A turningGrid is a grid with a cost for turning.
type turningGrid struct {
	grid *grid.Grid
	turn func(degrees int) float64
}

// eachStep visits the open steps from a pose.
func (g *turningGrid) eachStep(from gridPose, visit func(to gridPose, cost float64)) {
	t := g.grid.Terrain()
	if from.Heading != 0 && !slices.Contains(compass(t, nil), from.Heading) {
		return
	}
	var room [8]graph.Arc
	for _, step := range g.grid.AppendSteps(room[:0], from.Cell) {
		to := gridPose{t.EndOf(from.Cell, step), from.Heading}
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
func (g *turningGrid) turnCost(from, to int) float64 {
	if from == 0 || from == to {
		return 0
	}
	if cost := g.turn(num.Abs(grid.TurnBetween(from, to))); cost >= 0 {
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
