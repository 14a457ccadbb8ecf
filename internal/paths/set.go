package paths

import (
	"fmt"
	"math/big"
	"slices"

	"github.com/astar/astar/internal/fault"
	"github.com/astar/astar/internal/graph"
)

// A Set is all the cheapest paths of a query. Listing and counting them is easy but for
// cycles that cost nothing, which a path must not go all the way round. They are kept apart
// in strongly connected components, and only those are searched.
type Set struct {
	// After the nodes come the source, which leads to every start, and the sink,
	// which every goal leads to.
	next  graph.AdjacencyLists // a step is an index in next.all
	costs []float64            // by step
	Cost  float64

	// The strongly connected components, in reverse topological order: a step
	// between two goes to the lower number.
	components  graph.AdjacencyLists
	componentOf []int32
}

func (p *Set) source() int32 { return int32(p.next.Size() - 2) }
func (p *Set) sink() int32   { return int32(p.next.Size() - 1) }

func (p *Set) acyclic() bool { return p.components.Size() == p.next.Size() }

// EachPath yields the nodes of each path, which are valid until the next, and its cost.
func (p *Set) EachPath(yield func(nodes []int32, cost float64) bool) {
	var nodes []int32
	isSink := func(v int32) bool { return v == p.sink() }
	p.newWalker().walk(p.source(), isSink, func(steps []int32) bool {
		nodes = nodes[:0]
		cost := 0.0
		for _, step := range steps {
			cost += p.costs[step]
			nodes = append(nodes, p.next.All[step])
		}
		return yield(nodes[:len(nodes)-1], cost)
	})
}

// NodesOnPaths reports for each node whether a path visits it. Name is for the error.
func (p *Set) NodesOnPaths(name func(v int32) string) ([]bool, error) {
	if p.acyclic() {
		return slices.Repeat([]bool{true}, p.next.Size()), nil
	}
	w := p.newWalker()
	isEntry := p.entries()
	onPath := make([]bool, p.next.Size())
	for component := range int32(p.components.Size()) {
		members := p.components.Of(component)
		finished := w.markPassable(members, isEntry, onPath)
		if !finished {
			return nil, tooManyPaths(name(members[0]))
		}
	}
	return onPath, nil
}

// entries marks the nodes that have a step into them from another component.
func (p *Set) entries() []bool {
	isEntry := make([]bool, p.next.Size())
	for v := range int32(p.next.Size()) {
		for _, to := range p.next.Of(v) {
			if p.componentOf[to] != p.componentOf[v] {
				isEntry[to] = true
			}
		}
	}
	return isEntry
}

// Count returns the exact number of paths. Name is for the error.
func (p *Set) Count(name func(v int32) string) (*big.Int, error) {
	w := p.newWalker()
	counts := pathCounts{byNode: make([]*big.Int, p.next.Size())}
	counts.byNode[p.source()] = big.NewInt(1)
	for component := int32(p.components.Size()) - 1; component >= 0; component-- {
		for _, v := range p.components.Of(component) {
			if counts.byNode[v] == nil || v == p.sink() {
				continue
			}
			if finished := p.passCountOn(v, &counts, w); !finished {
				return nil, tooManyPaths(name(v))
			}
			counts.release(v)
		}
	}
	return counts.byNode[p.sink()], nil
}

// passCountOn adds v's count to the end of each path from v out of its component.
func (p *Set) passCountOn(v int32, counts *pathCounts, w *walker) (finished bool) {
	count := counts.byNode[v]
	component := p.componentOf[v]
	if len(p.components.Of(component)) == 1 {
		for _, to := range p.next.Of(v) {
			counts.add(to, count)
		}
		return true
	}
	isOutside := func(u int32) bool { return p.componentOf[u] != component }
	return w.walk(v, isOutside, func(steps []int32) bool {
		lastStep := steps[len(steps)-1]
		counts.add(p.next.All[lastStep], count)
		return !w.exhausted()
	})
}

func tooManyPaths(name string) error {
	return fmt.Errorf("%w: there are too many ways through the cycles that cost nothing at %s", fault.ErrLimit, name)
}

// pathCounts holds how many paths from the source enter a component at each node.
// The numbers can be huge, so the memory of each is reused once it is passed on.
type pathCounts struct {
	byNode []*big.Int // nil for none
	spare  []*big.Int
}

func (c *pathCounts) add(v int32, count *big.Int) {
	if c.byNode[v] == nil {
		c.byNode[v] = c.zero()
	}
	c.byNode[v].Add(c.byNode[v], count)
}

func (c *pathCounts) zero() *big.Int {
	last := len(c.spare) - 1
	if last < 0 {
		return new(big.Int)
	}
	reused := c.spare[last]
	c.spare = c.spare[:last]
	return reused.SetInt64(0)
}

func (c *pathCounts) release(v int32) {
	c.spare = append(c.spare, c.byNode[v])
	c.byNode[v] = nil
}

// dropDeadEnds finishes a set whose steps are in place. It keeps the nodes between
// the source and the sink, with their components, and returns their former numbers.
func (p *Set) dropDeadEnds() (kept []int32) {
	p.components = componentsBetween(&p.next, p.source(), p.sink())
	p.componentOf = slices.Repeat([]int32{graph.None}, p.next.Size())
	for component := range int32(p.components.Size()) {
		for _, v := range p.components.Of(component) {
			p.componentOf[v] = component
		}
	}
	if p.componentOf[p.source()] == graph.None {
		return nil
	}
	kept = make([]int32, 0, len(p.components.All))
	for v, component := range p.componentOf {
		if component != graph.None {
			kept = append(kept, int32(v))
		}
	}
	if len(kept) == p.next.Size() {
		return kept
	}
	numbers := slices.Repeat([]int32{graph.None}, p.next.Size())
	for number, v := range kept {
		numbers[v] = int32(number)
	}
	p.renumberSteps(kept, numbers)
	p.renumberComponents(kept, numbers)
	return kept
}

// putWaysOutFirst orders the steps from each node on a cycle, so that taking the
// first step every time leads to the sink. A first path then needs no search.
func (p *Set) putWaysOutFirst() {
	if p.acyclic() {
		return
	}
	previous := graph.ListsOf(p.next.Size(), func(yield func(v, w int32)) {
		for v := range int32(p.next.Size()) {
			for _, to := range p.next.Of(v) {
				yield(to, v)
			}
		}
	})
	var upstream graph.BreadthFirst
	upstream.Add(p.sink())
	for to := range upstream.All() {
		for _, v := range previous.Of(to) {
			isNew := upstream.Add(v)
			if isNew && len(p.components.Of(p.componentOf[v])) > 1 {
				first := p.next.First[v]
				step := first + int32(slices.Index(p.next.Of(v), to))
				p.next.All[first], p.next.All[step] = p.next.All[step], p.next.All[first]
				p.costs[first], p.costs[step] = p.costs[step], p.costs[first]
			}
		}
	}
}

// renumberSteps keeps the steps among the kept nodes. numbers holds the new
// number of each node, or none.
func (p *Set) renumberSteps(kept, numbers []int32) {
	next := graph.AdjacencyLists{First: make([]int32, 1, len(kept)+1)}
	var costs []float64
	for _, v := range kept {
		for step := p.next.First[v]; step < p.next.First[v+1]; step++ {
			if to := numbers[p.next.All[step]]; to != graph.None {
				next.All = append(next.All, to)
				costs = append(costs, p.costs[step])
			}
		}
		next.First = append(next.First, int32(len(next.All)))
	}
	p.next = next
	p.costs = costs
}

// renumberComponents gives the members of the components their new numbers.
func (p *Set) renumberComponents(kept, numbers []int32) {
	members := make([]int32, len(kept))
	for i, v := range p.components.All {
		members[i] = numbers[v]
	}
	componentOf := make([]int32, len(kept))
	for number, v := range kept {
		componentOf[number] = p.componentOf[v]
	}
	// The clone lets go of the room that was made for all the nodes.
	p.components = graph.AdjacencyLists{First: slices.Clone(p.components.First), All: members}
	p.componentOf = componentOf
}
