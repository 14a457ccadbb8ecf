package blocks

import (
	"cmp"
	"math"

	"github.com/astar/astar/internal/container"
	"github.com/astar/astar/internal/graph"
	"github.com/astar/astar/internal/grid"
	"github.com/astar/astar/internal/num"
	"github.com/astar/astar/internal/search"
	"github.com/astar/astar/internal/task"
	"github.com/astar/astar/internal/threshold"
)

// A Planner runs A* over the parts of blocks, and marks a corridor round the route that it
// finds. Its memory serves the next search too.
type Planner struct {
	blocks  *blockMap
	builder builder
	guide   guide
	tree    search.Tree

	// The parts of a block get their numbers when the search first meets it.
	met       graph.IDSet
	firstPart []int32 // by block, once it is met
	parts     []part  // by number

	starts     []graph.End // still to be opened
	goals      []graph.End
	goalBlocks graph.IDSet
	goalTest   search.GoalFunc // arrive
	leastEntry float64         // the cost of the cheapest goal's cell
	best       int32
	bestCost   float64

	corridor corridor
}

type part struct {
	centre
	block int32
}

// A guide estimates the cost from a cell to the goals.
type guide interface {
	Estimate(cell int32) search.Estimate
}

// Suits reports whether a terrain's costs are within the range that blocks can hold.
func Suits(t *grid.Terrain) bool {
	const extreme = 1e30
	costs := t.CostRange()
	return costs.LeastPositive > 1/extreme && costs.LeastPositive < extreme
}

// Begin takes a request.
func (p *Planner) Begin(t *grid.Terrain, r *search.Request, g guide) {
	p.blocks = mapOf(t)
	p.blocks.update()
	p.guide = g
	p.met.Reset()
	p.firstPart = container.Extend(p.firstPart, len(p.blocks.blocks))
	p.parts = p.parts[:0]
	p.best = graph.None
	p.bestCost = num.Inf

	policy := search.Dijkstra
	policy.Unguided = false
	policy.TestsEvery = true
	policy.Uncarried = true
	policy.NeverReopens = true
	policy.PollEvery = 1
	policy.MaxExpanded = cmp.Or(r.MaxExpanded, math.MaxInt)
	// A route goes through the centres, and so costs more than its path.
	policy.Budget = min(2*r.Bound, math.MaxFloat64)
	p.tree.ResetMeter()
	p.tree.Reset(&policy, 0)
	p.starts = r.Starts
	p.listGoals(r.Goals)
}

func (p *Planner) listGoals(goals []graph.End) {
	p.goals = goals
	p.goalBlocks.Reset()
	p.leastEntry = num.Inf
	for _, goal := range goals {
		block, _ := p.blocks.locate(goal.ID)
		p.goalBlocks.Add(block)
		p.leastEntry = min(p.leastEntry, p.blocks.terrain.Costs[goal.ID])
	}
	if p.goalTest == nil {
		p.goalTest = p.arrive
	}
}

// openStarts returns ErrPaused once it has done a chunk of work.
func (p *Planner) openStarts() error {
	for ; len(p.starts) > 0; p.starts = p.starts[1:] {
		if p.builder.hasDoneAChunk() {
			return task.ErrPaused
		}
		number, toCentre := p.partAt(p.starts[0].ID)
		if cost := p.starts[0].Cost + toCentre; p.tree.Improves(number, cost) {
			p.tree.Open(number, cost, p.guide.Estimate(p.parts[number].id))
		}
	}
	return nil
}

// partAt returns the number of a cell's part, and the cost from the cell to its centre.
func (p *Planner) partAt(id int32) (number int32, toCentre float64) {
	block, cell := p.blocks.locate(id)
	known := p.builder.partitionOf(p.blocks, block)
	return p.numberOf(block, known.partOf[cell]), known.toCentre[cell].value()
}

func (p *Planner) numberOf(block int32, index uint8) int32 {
	if !p.met.Has(block) {
		p.meet(block)
	}
	return p.firstPart[block] + int32(index)
}

func (p *Planner) meet(block int32) {
	p.met.Add(block)
	p.firstPart[block] = int32(len(p.parts))
	for _, centre := range p.builder.partitionOf(p.blocks, block).centres {
		p.parts = append(p.parts, part{centre, block})
	}
	p.tree.Cover(len(p.parts))
}

// Run reports whether it has found a route. It may be stopped and called again.
func (p *Planner) Run(c task.Checkpoint) (found bool, err error) {
	for {
		p.builder.built = 0
		p.tree.Allow(threshold.Chunk / side)
		stop := p.openStarts()
		if stop == nil {
			stop = p.tree.Run(c.Ctx, p, p.goalTest)
		}
		if stop != task.ErrPaused {
			if err := c.Err(); err != nil || p.best == graph.None {
				return false, err
			}
			p.markCorridor()
			return true, nil
		}
		if err := c.Pass(); err != nil {
			return false, err
		}
	}
}

// arrive notes the goals in a part, and reports whether no other can beat the best.
func (p *Planner) arrive(number int32) bool {
	if block := p.parts[number].block; p.goalBlocks.Has(block) {
		for _, goal := range p.goals {
			if other, _ := p.blocks.locate(goal.ID); other == block {
				p.finishAt(goal, number)
			}
		}
	}
	return !num.Above(p.bestCost, p.tree.CurrentF())
}

// finishAt notes a goal, if it is in a part.
func (p *Planner) finishAt(goal graph.End, number int32) {
	own, toCentre := p.partAt(goal.ID)
	// What every goal costs to enter would only widen the search.
	lastSteps := toCentre + (p.blocks.terrain.Costs[goal.ID] - p.leastEntry)
	if total := p.tree.Records[number].G + lastSteps + goal.Cost; own == number && total < p.bestCost {
		p.best = number
		p.bestCost = total
	}
}

// linksFrom returns those of one part.
func (p *Planner) linksFrom(number int32) linkList {
	block := p.parts[number].block
	links := p.builder.linksOf(p.blocks, block)
	index := uint8(number - p.firstPart[block])
	for len(links) > 0 && links[0].from < index {
		links = links[1:]
	}
	for len(links) > 0 && links[len(links)-1].from > index {
		links = links[:len(links)-1]
	}
	return links
}

func (p *Planner) Expand(tree *search.Tree, number int32) error {
	here := tree.LabelOf(number)
	for _, l := range p.linksFrom(number) {
		to := p.numberOf(l.block, l.to)
		if there := here.Plus(l.cost.value()); tree.Improves(to, there.G) {
			tree.Relax(to, number, there, p.guide.Estimate(p.parts[to].id))
		}
	}
	if p.builder.hasDoneAChunk() {
		return task.ErrPaused
	}
	return nil
}

// Expanded counts the parts that the search has expanded.
func (p *Planner) Expanded() int { return p.tree.Expanded }

// Release lets go of the terrain.
func (p *Planner) Release() {
	p.blocks = nil
	p.starts = nil
	p.goals = nil
	p.builder.flood.blocks = nil
}
