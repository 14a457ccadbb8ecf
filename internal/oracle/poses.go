package oracle

import (
	"math"

	"github.com/astar/astar"
)

// heading returns that of a step between neighbours, from where their centres lie.
func (m Model) heading(from, to point) int {
	ax, ay := m.Centre(from)
	bx, by := m.Centre(to)
	return (int(math.Round(math.Atan2(bx-ax, ay-by)*180/math.Pi))+359)%360 + 1
}

// PoseOracle gives the steps between poses, where turn prices a turn in degrees.
func (m Model) PoseOracle(turn func(int) float64) EdgesFunc[pose] {
	steps := m.Oracle()
	return func(from pose) (edges []astar.Edge[pose]) {
		for _, step := range steps(from.Cell) {
			edge := astar.Edge[pose]{To: pose{Cell: step.To, Heading: from.Heading}, Cost: step.Cost}
			if m.adjacent(from.Cell, step.To) {
				edge.To.Heading = m.heading(from.Cell, step.To)
			}
			if degrees := (edge.To.Heading - from.Heading + 360) % 360; from.Heading != 0 && degrees != 0 {
				edge.Cost += turn(min(degrees, 360-degrees))
			}
			if edge.Cost < inf {
				edges = append(edges, edge)
			}
		}
		return edges
	}
}

// Poses lists the cells of a model with every heading, and with none.
func (m Model) Poses(cells []point) (poses []pose) {
	for _, p := range cells {
		poses = append(poses, pose{Cell: p, Heading: 0})
		for i := range 9 {
			if to := p.Add(pt(i%3-1, i/3-1)); m.adjacent(p, to) {
				poses = append(poses, pose{Cell: p, Heading: m.heading(p, to)})
			}
		}
	}
	return poses
}
