package paths

import (
	"slices"

	"github.com/astar/astar/internal/graph"
)

// A walker searches a Set for simple paths: those that visit no node twice.
type walker struct {
	next        *graph.AdjacencyLists
	componentOf []int32
	visited     []bool             // the nodes of the path so far
	probe       graph.BreadthFirst // for canLeave
	work        int                // steps looked at
}

func (p *Set) newWalker() *walker {
	return &walker{next: &p.next, componentOf: p.componentOf, visited: make([]bool, p.next.Size())}
}

// exhausted reports whether it is time to give up, as the simple paths through a
// component may be exponentially many.
func (w *walker) exhausted() bool {
	const mostWork = 1 << 24
	return w.work >= mostWork
}

func (w *walker) sameComponent(a, b int32) bool { return w.componentOf[a] == w.componentOf[b] }

// walk yields the steps of each simple path from a node to the first that isEnd
// accepts, depth first. It reports whether yield let it finish.
func (w *walker) walk(from int32, isEnd func(v int32) bool, yield func(steps []int32) bool) bool {
	path := []int32{from}
	steps := []int32{w.next.First[from] - 1} // the last one tried from each node of path
	w.visited[from] = true
	onFirstPath := true // which meets no dead end
	for ; len(path) > 0; w.work++ {
		last := len(path) - 1
		v := path[last]
		steps[last]++
		if triedAll := steps[last] == w.next.First[v+1]; triedAll {
			w.visited[v] = false
			path = path[:last]
			steps = steps[:last]
			continue
		}

		to := w.next.All[steps[last]]
		if isEnd(to) {
			onFirstPath = false
			if yield(steps) {
				continue
			}
			for _, v := range path {
				w.visited[v] = false
			}
			return false
		}
		deadEnd := w.visited[to] || !onFirstPath && w.sameComponent(v, to) && !w.canLeave(to)
		if !deadEnd {
			w.visited[to] = true
			path = append(path, to)
			steps = append(steps, w.next.First[to]-1)
		}
	}
	return true
}

// canLeave reports whether unvisited nodes lead from a node out of its component.
func (w *walker) canLeave(from int32) bool {
	w.probe.Reset()
	w.probe.Add(from)
	for v := range w.probe.All() {
		for _, to := range w.next.Of(v) {
			w.work++
			if !w.sameComponent(from, to) {
				return true
			}
			if !w.visited[to] {
				w.probe.Add(to)
			}
		}
	}
	return false
}

// markPassable marks the members of a component that some simple path through it
// visits. It returns false if that was too much work.
func (w *walker) markPassable(members []int32, isEntry, onPath []bool) (finished bool) {
	if len(members) == 1 {
		onPath[members[0]] = true
		return true
	}
	twoWay := w.isTwoWay(members)
	for _, target := range w.passableIfTwoWay(members, isEntry) {
		if twoWay {
			onPath[target] = true
		}
		for _, v := range members {
			if isEntry[v] && !onPath[target] {
				w.markPathVia(v, target, onPath)
			}
		}
		if w.exhausted() {
			return false
		}
	}
	return true
}

// markPathVia looks for a simple path from v through target and out of their
// component. If there is one, it marks the nodes as far as target.
func (w *walker) markPathVia(v, target int32, onPath []bool) (found bool) {
	w.visited[v] = true
	found = w.canLeave(target)
	if found && v != target {
		found = slices.ContainsFunc(w.next.Of(v), func(to int32) bool {
			worthTrying := !w.visited[to] && w.sameComponent(v, to) && !w.exhausted()
			return worthTrying && w.markPathVia(to, target, onPath)
		})
	}
	w.visited[v] = false
	if found {
		onPath[v] = true
	}
	return found
}

// isTwoWay reports whether each step within a component has one that goes back.
func (w *walker) isTwoWay(members []int32) bool {
	type step struct{ from, to int32 }
	steps := map[step]bool{}
	for _, v := range members {
		for _, to := range w.next.Of(v) {
			if w.sameComponent(v, to) {
				steps[step{v, to}] = true
			}
		}
	}
	for s := range steps {
		if !steps[step{s.to, s.from}] {
			return false
		}
	}
	return true
}

// In the undirected graph of one component, these stand for all that comes before
// it and all that comes after.
const beforeComponent, afterComponent int32 = -1, -2

// passableIfTwoWay returns the members of a component that a simple path through
// it could visit if its steps had no direction. They are the biconnected component
// (Hopcroft and Tarjan) of an extra edge from beforeComponent to afterComponent.
func (w *walker) passableIfTwoWay(members []int32, isEntry []bool) (passable []int32) {
	neighbours := w.undirected(members, isEntry)
	depths := map[int32]int{beforeComponent: 1}
	var visit func(v int32, depth int) (lowPoint int)
	visit = func(v int32, depth int) int {
		depths[v] = depth
		lowPoint := depth
		for _, next := range neighbours[v] {
			if depths[next] != 0 {
				lowPoint = min(lowPoint, depths[next])
				continue
			}
			count := len(passable)
			passable = append(passable, next)
			childLowPoint := visit(next, depth+1)
			if childLowPoint >= depth {
				passable = passable[:count] // v is a cut vertex, and this subtree a dead end
			}
			lowPoint = min(lowPoint, childLowPoint)
		}
		return lowPoint
	}
	visit(afterComponent, 2) // as if by the extra edge
	return passable
}

// undirected returns the neighbours of each member of a component, in either direction.
func (w *walker) undirected(members []int32, isEntry []bool) map[int32][]int32 {
	neighbours := map[int32][]int32{}
	link := func(a, b int32) {
		neighbours[a] = append(neighbours[a], b)
		neighbours[b] = append(neighbours[b], a)
	}
	for _, v := range members {
		if isEntry[v] {
			link(v, beforeComponent)
		}
		for _, to := range w.next.Of(v) {
			if w.sameComponent(v, to) {
				link(v, to)
			} else {
				link(v, afterComponent)
			}
		}
	}
	return neighbours
}
