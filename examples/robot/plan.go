package main

import (
	"errors"
	"fmt"
	"math"

	"github.com/astar/astar"
)

// plan returns the smoothed waypoints of a robot whose radius is in metres.
func (m *rosMap) plan(from, to position, radius float64) ([]astar.Point, error) {
	robot, err := m.grid.With(astar.Rules{Radius: m.inCells(radius)})
	if err != nil {
		return nil, fmt.Errorf("a radius of %v m: %w", radius, err)
	}
	start, err := m.place(robot, from, radius)
	if err != nil {
		return nil, fmt.Errorf("the start %w", err)
	}
	goal, err := m.place(robot, to, radius)
	if err != nil {
		return nil, fmt.Errorf("the goal %w", err)
	}
	path, err := astar.Search(robot, start, goal, nil)
	if errors.Is(err, astar.ErrNoPath) {
		return nil, fmt.Errorf("no route from %v to %v for a robot of radius %v m", from, to, radius)
	}
	if err != nil {
		return nil, err
	}
	return robot.Smooth(path.Nodes)
}

// place returns the cell at p, or says why the robot cannot stand there.
func (m *rosMap) place(robot *astar.Grid, p position, radius float64) (astar.Point, error) {
	cell, onMap := m.cell(p)
	if !onMap {
		return cell, fmt.Errorf("%v is off the map, which is %s", p, m.extent())
	}
	if robot.Cost(cell) != wall {
		return cell, nil
	}
	cause := fmt.Sprintf("is too near a wall or the map's edge for a radius of %v m", radius)
	if m.grid.Cost(cell) == wall {
		cause = "is in occupied or unknown space"
	}
	nearest, found := robot.Nearest(cell)
	if !found {
		return cell, fmt.Errorf("%v %s; the robot fits nowhere that it could get to", p, cause)
	}
	return cell, fmt.Errorf("%v %s; the robot fits at %v", p, cause, m.centre(nearest))
}

// length returns the metres along the straight legs between waypoints.
func (m *rosMap) length(waypoints []astar.Point) float64 {
	cells := 0.0
	for i := 1; i < len(waypoints); i++ {
		leg := waypoints[i].Sub(waypoints[i-1])
		cells += math.Hypot(float64(leg.X), float64(leg.Y))
	}
	return cells * m.resolution
}
