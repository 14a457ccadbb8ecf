package gridsearch

import (
	"fmt"
	"image"
	"slices"

	"github.com/astar/astar/internal/container"
	"github.com/astar/astar/internal/editlog"
	"github.com/astar/astar/internal/estimate"
	"github.com/astar/astar/internal/fault"
	"github.com/astar/astar/internal/graph"
	"github.com/astar/astar/internal/grid"
	"github.com/astar/astar/internal/num"
	"github.com/astar/astar/internal/search"
	"github.com/astar/astar/internal/task"
)

// PoseSpace searches a TurningGrid, and is its own engine. It leaves the cells to a Space, and
// gives each cell that it meets a block of numbers, one for each heading and the first for none.
type PoseSpace struct {
	request     *search.Request
	cells       *Space
	cellRequest search.Request
	engineList  []search.Engine

	headings []int       // by slot in a block
	slots    [2][8]int32 // by Moves.Shift and direction
	turns    [9][9]float64
	// By the slots of two poses on one cell: how much dearer the second must be for
	// the first to do as well wherever they go next.
	handicaps [9][9]float64
	prunes    bool

	blockOf []int32 // by cell: one more than the index of its block, or 0
	blocks  []poseBlock
	arcs    []graph.Arc
}

type poseBlock struct {
	cell     int32
	cheapest int32 // of its poses so far, or none
	h        search.Estimate
}

// width returns the numbers in a block.
func (s *PoseSpace) width() int32 { return int32(len(s.headings)) }

func NewPoseSpace() *PoseSpace {
	s := &PoseSpace{cells: NewSpace()}
	s.engineList = []search.Engine{s}
	return s
}

func (s *PoseSpace) Solvers() []search.Solver { return nil }
func (s *PoseSpace) Engines() []search.Engine { return s.engineList }

// Bind takes a grid as it is now. It keeps the numbers given out since the last release.
func (s *PoseSpace) Bind(r *search.Request, g *TurningGrid) error {
	s.request = r
	t := g.Grid.Terrain()
	s.blockOf = container.Extend(s.blockOf, len(t.Costs))
	s.mirror()
	if err := s.cells.bindUnder(&s.cellRequest, &r.Invalid, g.Grid); err != nil {
		return err
	}
	return s.priceTurns(g, t)
}

// mirror gives the cells the request as it is now, apart from its ends.
func (s *PoseSpace) mirror() {
	r := s.request
	c := &s.cellRequest
	*c = search.Request{Settings: r.Settings, Backward: r.Backward, Starts: c.Starts, Goals: c.Goals, GoalCount: r.GoalCount, Hopeless: c.Hopeless}
	switch r.Guide.Kind {
	case estimate.ByMetric:
		c.Guide = estimate.Guide{Kind: estimate.ByMetric, Metric: r.Guide.Metric}
	case estimate.NoGoal, estimate.ByUser:
		c.Guide.Kind = estimate.NoGoal
	default:
		c.Guide.Kind = estimate.ByDefault
	}
}

func (s *PoseSpace) priceTurns(g *TurningGrid, t *grid.Terrain) error {
	s.headings = compass(t, append(s.headings[:0], 0))
	for shift, byDirection := range t.Headings {
		for d, heading := range byDirection {
			s.slots[shift][d] = int32(slices.Index(s.headings, int(heading)))
		}
	}
	// Headings are evenly spaced, so the turns from the first are all that there are.
	count := len(s.headings) - 1
	var byGap [8]float64
	for gap := 1; gap <= count/2; gap++ {
		degrees := gap * 360 / count
		cost := g.Turn(degrees)
		if !(cost >= 0) {
			return fmt.Errorf("%w: a turn of %d degrees costs %v", fault.ErrInvalidCost, degrees, cost)
		}
		byGap[gap] = cost
		byGap[count-gap] = cost
	}
	for from := 1; from <= count; from++ {
		for to := 1; to <= count; to++ {
			s.turns[from][to] = byGap[num.Abs(to-from)]
		}
	}
	for first := range s.headings {
		for second := range s.headings {
			most := 0.0
			for to := 1; to <= count; to++ {
				if s.turns[first][to] > s.turns[second][to] {
					most = max(most, s.turns[first][to]-s.turns[second][to])
				}
			}
			s.handicaps[first][second] = most
		}
	}
	return nil
}

func (s *PoseSpace) Release() {
	s.cells.Release()
	for _, block := range s.blocks {
		s.blockOf[block.cell] = 0
	}
	s.blocks = s.blocks[:0]
}

// firstPose returns the number of the first pose of a cell.
func (s *PoseSpace) firstPose(cell int32) int32 {
	if s.blockOf[cell] == 0 {
		s.blocks = container.Push(s.blocks, poseBlock{cell: cell, cheapest: graph.None})
		s.blockOf[cell] = int32(len(s.blocks))
	}
	return (s.blockOf[cell] - 1) * s.width()
}

// room returns how many records to make. It doubles up to just what the whole grid
// needs, as smaller steps would leave more garbage than the records themselves take.
func (s *PoseSpace) room() int {
	cells := s.cells.Size()
	for cells/2 >= len(s.blocks) && cells > 1 {
		cells /= 2
	}
	return cells * len(s.headings)
}

func (s *PoseSpace) split(id int32) (block *poseBlock, slot int32) {
	index := int32(uint32(id) / uint32(s.width()))
	return &s.blocks[index], id - index*s.width()
}

func (s *PoseSpace) cellOf(id int32) int32 {
	block, _ := s.split(id)
	return block.cell
}

func (s *PoseSpace) Node(id int32) Pose {
	block, slot := s.split(id)
	return Pose{s.cells.t.Point(block.cell), s.headings[slot]}
}

func (s *PoseSpace) Size() int                    { return len(s.blocks) * len(s.headings) }
func (s *PoseSpace) Pause(tree *search.Tree) bool { return s.cells.Pause(tree) }

// SetTargets gives Closest the cells of the goals.
func (s *PoseSpace) SetTargets(goals []image.Point) { s.cells.SetTargets(goals) }

// Locate numbers a pose, as a Space does a cell.
func (s *PoseSpace) Locate(p Pose, role string) (int32, error) {
	slot := slices.Index(s.headings, p.Heading)
	if slot < 0 {
		return graph.None, fmt.Errorf("%w: %s %v has heading %d, but the headings on %v are %v, and 0 for any",
			fault.ErrOutOfBounds, role, p.Cell, p.Heading, s.cells.t.Moves, s.headings[1:])
	}
	cell, err := s.cells.Locate(p.Cell, role)
	if cell == graph.None {
		return graph.None, err
	}
	return s.firstPose(cell) + int32(slot), nil
}

func (s *PoseSpace) Alike(id int32) (first, end int32) {
	slot := id % s.width()
	if slot == 0 {
		return id + 1, id + s.width()
	}
	return id - slot, id - slot + 1
}

// withArrivals adds to some goals all the nodes that count as being at them.
func (s *PoseSpace) withArrivals(goals []graph.End) []graph.End {
	for _, goal := range goals { // but not those that it adds
		for id, stop := s.Alike(goal.ID); id < stop; id++ {
			goals = append(goals, graph.End{ID: id, Cost: goal.Cost})
		}
	}
	return goals
}

func (s *PoseSpace) cellsOf(cells, poses []graph.End) []graph.End {
	for _, pose := range poses {
		if pose.ID != graph.None {
			cells = append(cells, graph.End{ID: s.cellOf(pose.ID), Cost: pose.Cost})
		}
	}
	return cells
}

// keepOn keeps the poses that are on some cells.
func (s *PoseSpace) keepOn(poses, cells []graph.End) []graph.End {
	kept := &s.cells.visited
	kept.Reset()
	for _, cell := range cells {
		kept.Add(cell.ID)
	}
	return slices.DeleteFunc(poses, func(pose graph.End) bool { return pose.ID == graph.None || !kept.Has(s.cellOf(pose.ID)) })
}

func (s *PoseSpace) Screen() error {
	r := s.request
	s.mirror()
	c := &s.cellRequest
	c.Starts = s.cellsOf(c.Starts[:0], r.Starts)
	c.Goals = s.cellsOf(c.Goals[:0], r.Goals)
	c.Hopeless = r.Hopeless
	if err := s.cells.Screen(); err != nil {
		return err
	}
	r.Starts = s.keepOn(r.Starts, c.Starts)
	r.Goals = s.withArrivals(s.keepOn(r.Goals, c.Goals))
	if s.request.Backward {
		r.Starts = s.withArrivals(r.Starts)
	}
	r.Hopeless = c.Hopeless
	return nil
}

func (s *PoseSpace) Survey(c task.Checkpoint) (search.Traits, error) {
	s.mirror()
	found, err := s.cells.Survey(c)
	r := s.request
	if s.cellRequest.Hopeless != nil {
		r.Hopeless = s.cellRequest.Hopeless
		r.Goals = r.Goals[:0]
		for _, standIn := range s.cellRequest.Goals {
			r.Goals = append(r.Goals, graph.End{ID: s.firstPose(standIn.ID)})
		}
		r.Goals = s.withArrivals(r.Goals)
	}
	return found, err
}

func (s *PoseSpace) DropCutOff(c task.Checkpoint, nodes []graph.End) ([]graph.End, error) {
	cells, err := s.cells.DropCutOff(c, s.cellsOf(nil, nodes))
	return s.keepOn(nodes, cells), err
}

// Affected lists the poses on those cells.
func (s *PoseSpace) Affected(edits []editlog.Edit, named []graph.End, poses *graph.IDSet, most int) bool {
	cells := &s.cells.visited
	cells.Reset()
	if !s.cells.Affected(edits, s.cellsOf(nil, named), cells, most/len(s.headings)) {
		return false
	}
	for _, cell := range cells.Members {
		for slot := range s.width() {
			poses.Add(s.firstPose(cell) + slot)
		}
	}
	return true
}

// HeadingsOfSteps returns them in a new slice.
func (s *PoseSpace) HeadingsOfSteps() []int { return slices.Clone(s.headings[1:]) }
