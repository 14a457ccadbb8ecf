package astar

import (
	"context"
	"errors"
	"image"
	"slices"

	"github.com/astar/astar/internal/editlog"
	"github.com/astar/astar/internal/graph"
	"github.com/astar/astar/internal/gridsearch"
	"github.com/astar/astar/internal/num"
	"github.com/astar/astar/internal/search"
)

// Pose is a node of the graph that [Grid.Poses] returns.
type Pose struct {
	Cell Point

	// Heading is that of the last step, in degrees clockwise: 90 is right, 180 down
	// and 360 up. Diagonals lie between, and the steps of hexagons are 60 apart, from
	// 30 in rows and from 60 in columns. At a start or a goal, 0 is any heading.
	Heading int
}

// Poses returns g as a graph in which turning has a cost, for vehicles, pipes and the
// edges of diagrams. A step that changes the heading costs turn(degrees) more, where
// degrees is from 1 to 180; +Inf forbids that turn. Going straight on adds nothing. A
// unit cannot turn on the spot, and keeps its heading through a portal.
//
// The graph follows edits to g, and a nil heuristic is as good as on g. A search gives
// [ErrInvalidCost] if a turn's cost is negative or NaN, and [ErrOutOfBounds] for a
// heading that no step has. If you wrap this graph in your own, a goal's Heading of 0
// no longer means any: list a goal for each heading.
func (g *Grid) Poses(turn func(degrees int) float64) Graph[Pose] {
	return &poseGraph{gridsearch.TurningGrid{Grid: g.inner(), Turn: turn}}
}

type poseGraph struct{ turning gridsearch.TurningGrid }

func (g *poseGraph) AppendEdges(dst []Edge[Pose], from Pose) []Edge[Pose] {
	if g.edits() != nil && g.turning.Turn != nil {
		g.turning.EachStep(gridsearch.Pose(from), func(to gridsearch.Pose, cost float64) { dst = append(dst, Edge[Pose]{Pose(to), cost}) })
	}
	return dst
}

func (g *poseGraph) is(other Graph[Pose]) bool { return other == Graph[Pose](g) }
func (g *poseGraph) edits() *editlog.Log       { return g.turning.Grid.EditLog() }
func (g *poseGraph) size() int                 { return g.turning.Grid.Size() }
func (g *poseGraph) reversible() bool          { return true }
func (g *poseGraph) isNumbered()               {}

func (g *poseGraph) bind(c *session[Pose]) (nodeSource[Pose], search.Space, error) {
	if c.cells == nil {
		c.cells = &poseNodes{space: gridsearch.NewPoseSpace()}
	}
	source := c.cells.(*poseNodes)
	source.bounds = g.turning.Grid.Bounds()
	if g.turning.Turn == nil {
		return source, source.space, errors.New("astar: the turn function of Poses is nil")
	}
	return source, source.space, source.space.Bind(&c.core.Request, &g.turning)
}

// poseNodes is the source for a poseGraph.
type poseNodes struct {
	space   *gridsearch.PoseSpace
	bounds  image.Rectangle
	targets []Point
}

func (p *poseNodes) locate(n Pose, role string) (int32, error) {
	return p.space.Locate(gridsearch.Pose(n), role)
}

func (p *poseNodes) Node(id int32) Pose       { return Pose(p.space.Node(id)) }
func (p *poseNodes) lasting() []Pose          { return nil }
func (p *poseNodes) release()                 { p.space.Release() }
func (p *poseNodes) isOffTheGrid(n Pose) bool { return !n.Cell.In(p.bounds) }

func (p *poseNodes) nodes(ids []int32) []Pose {
	poses := make([]Pose, len(ids))
	for i, id := range ids {
		poses[i] = p.Node(id)
	}
	return poses
}

func (p *poseNodes) aimClosest(goals []Pose, costs []float64) []Pose {
	p.targets = p.targets[:0]
	for i, goal := range goals {
		if graph.CostAt(costs, i) < num.Inf {
			p.targets = append(p.targets, goal.Cell)
		}
	}
	p.space.SetTargets(p.targets)
	return goals
}

func (p *poseNodes) Flatten(ctx context.Context, _ []int32) (numbering[Pose], int, func(int32) int32) {
	flat, size, number := p.space.Flatten(ctx)
	return flatPoses{flat}, size, number
}

// flatPoses is the numbering of a field of poses.
type flatPoses struct{ flat gridsearch.PoseNumbering }

func (n flatPoses) Find(p Pose) int32 { return n.flat.Find(gridsearch.Pose(p)) }
func (n flatPoses) Node(i int32) Pose { return Pose(n.flat.Node(i)) }

func (p *poseNodes) arrivalFinder() func(Pose) []Pose {
	headings := p.space.HeadingsOfSteps()
	return func(goal Pose) (poses []Pose) {
		if goal.Heading != 0 && slices.Contains(headings, goal.Heading) {
			return []Pose{{Cell: goal.Cell}}
		}
		for i := 0; goal.Heading == 0 && i < len(headings); i++ {
			poses = append(poses, Pose{goal.Cell, headings[i]})
		}
		return poses
	}
}
