package cch

import (
	"cmp"
	"math"
	"slices"
	"sync"

	"github.com/astar/astar/internal/container"
	"github.com/astar/astar/internal/graph"
	"github.com/astar/astar/internal/num"
	"github.com/astar/astar/internal/task"
)

// This file adds up a second value along the paths that EachPair finds. Those paths have most of
// their shortcut arcs in common. So they are all noted first, and then each arc is summed once.

// A Summer serves one call of EachPair.
type Summer struct {
	h     *Hierarchy
	value func(edge int32) (float64, error)
	err   error

	climbs []climb
	needed rankedSet // of unpackings
	queue  []uint32  // those that have been added to it
	arcs   []subpath // by rank in that set
	upward UpwardSearcher
}

// A climb is the path between the origin of an upward search and one of its ancestors.
type climb struct {
	subpath
	origin int32  // by rank
	below  int32  // the climb that is one arc shorter; none if this has no arcs
	arc    uint32 // the unpacking of that arc
}

// A subpath is a part of a cheapest path, and has no loop.
type subpath struct {
	sum, cost           float64
	firstStep, lastStep roughCost // 0 if there are none
}

// A roughCost is the high bits of a cost, so it is rounded down and keeps its order.
type roughCost uint32

func roughly(cost float64) roughCost { return roughCost(math.Float64bits(cost) >> 32) }

// A Path is one that a Summer has noted, as two climbs.
type Path struct{ up, down int32 }

// summers holds the idle ones, for their scratch memory.
var summers = sync.Pool{New: func() any { return new(Summer) }}

// NewSummer is for a hierarchy that is up to date. The caller must release it.
func (h *Hierarchy) NewSummer(value func(edge int32) (float64, error)) *Summer {
	s := summers.Get().(*Summer)
	s.h = h
	s.value = value
	s.climbs = s.climbs[:0]
	s.queue = s.queue[:0]
	s.needed.reset(len(h.unpackings))
	return s
}

func (s *Summer) Release() {
	s.h = nil
	s.value = nil
	s.err = nil
	summers.Put(s)
}

// Note takes a path whose cost is finite.
func (s *Summer) Note(m Meeting) Path {
	depth := m.depth()
	return Path{s.climbTo(m.up, Up, depth), s.climbTo(m.down, Down, depth)}
}

func (s *Summer) climbTo(search *upwardSearch, direction int, depth int32) int32 {
	if int(depth) < len(search.climbs) && search.climbs[depth] != graph.None {
		return search.climbs[depth]
	}
	for len(search.climbs) <= int(depth) {
		search.climbs = append(search.climbs, graph.None)
	}
	c := climb{origin: search.ancestors[len(search.ancestors)-1], below: graph.None}
	if arrival := search.via[depth]; arrival.shortcut() != graph.None {
		c.below = s.climbTo(search, direction, arrival.tailDepth())
		c.arc = unpackingIndex(arrival.shortcut(), direction)
		if s.needed.add(c.arc) == 1 {
			s.queue = append(s.queue, c.arc)
		}
	}
	search.climbs[depth] = int32(len(s.climbs))
	s.climbs = container.Push(s.climbs, c)
	return search.climbs[depth]
}

// AddUp comes after all the paths have been noted.
func (s *Summer) AddUp(c task.Checkpoint) error {
	s.addLowerArcs()
	s.arcs = container.Extend(s.arcs, len(s.queue))
	// An arc is made of arcs with lower numbers.
	for rank, index := range s.needed.ranked() {
		s.arcs[rank] = s.sumArc(index)
		if rank%1024 == 0 {
			s.err = cmp.Or(s.err, c.Err())
		}
		if s.err != nil {
			return s.err
		}
	}
	for i := range s.climbs {
		s.sumClimb(&s.climbs[i])
	}
	return s.err
}

// addLowerArcs adds all that the needed arcs unpack to. Like unpack, it goes level
// by level and without branching, so that the cache misses overlap.
func (s *Summer) addLowerArcs() {
	count := len(s.queue)
	for done := 0; done < count; {
		level := count
		s.queue = container.Extend(s.queue, count+2*(level-done)+1)
		queue := s.queue
		for _, index := range queue[done:level] {
			u := s.h.unpackings[index]
			first, second := index, index // which is there already
			if u.isTriangle() {
				first, second = u.first, u.second
			}
			queue[count] = first
			count += s.needed.add(first)
			queue[count] = second
			count += s.needed.add(second)
		}
		done = level
	}
	s.queue = s.queue[:count]
}

func (s *Summer) sumArc(index uint32) subpath {
	u := s.h.unpackings[index]
	if !u.isTriangle() {
		return s.step(u.edge(), u.edgeCost())
	}
	first, second := &s.arcs[s.needed.rankOf(u.first)], &s.arcs[s.needed.rankOf(u.second)]
	if !mayLoop(first, second) {
		return join(first, second)
	}
	return s.withoutLoops(s.h.endsOfUnpacking(index))
}

func (s *Summer) sumClimb(c *climb) {
	if c.below == graph.None {
		return
	}
	first, second := &s.climbs[c.below].subpath, &s.arcs[s.needed.rankOf(c.arc)]
	from, to := c.origin, s.h.heads[c.arc/2]
	if c.arc%2 == Down {
		first, second = second, first
		from, to = to, from
	}
	c.subpath = join(first, second)
	if mayLoop(first, second) {
		c.subpath = s.withoutLoops(from, to)
	}
}

// Sum comes after AddUp.
func (s *Summer) Sum(p Path) (float64, error) {
	up, down := &s.climbs[p.up], &s.climbs[p.down]
	if !mayLoop(&up.subpath, &down.subpath) {
		return up.sum + down.sum, nil
	}
	whole := s.withoutLoops(up.origin, down.origin)
	return whole.sum, s.err
}

func (s *Summer) step(edge int32, cost float64) subpath {
	var value float64
	value, s.err = s.value(edge)
	return subpath{value, cost, roughly(cost), roughly(cost)}
}

func join(a, b *subpath) subpath {
	return subpath{a.sum + b.sum, a.cost + b.cost, a.firstStep, b.lastStep}
}

// mayLoop is for two subpaths end to end. They can make a loop only if that costs next to
// nothing, and it would take the step on each side of where they meet.
func mayLoop(a, b *subpath) bool {
	return max(a.lastStep, b.firstStep) <= roughly((a.cost+b.cost)*num.Negligible)
}

// withoutLoops goes step by step along the route that a query gives between two ranks.
func (s *Summer) withoutLoops(from, to int32) (whole subpath) {
	if s.err != nil {
		return whole
	}
	at := s.h.NodeAt[from]
	nodes, steps, _ := s.h.Route(&s.upward, graph.End{ID: at}, graph.End{ID: s.h.NodeAt[to]})
	for i := 0; i < len(nodes) && s.err == nil; i++ {
		step := s.step(s.h.Network.Out.Cheapest(at, nodes[i]).Tag, steps[i])
		whole = join(&whole, &step)
		whole.firstStep = roughly(steps[0])
		at = nodes[i]
	}
	return whole
}

// endsOfUnpacking returns the ranks that one direction of an arc goes from and to.
func (h *Hierarchy) endsOfUnpacking(index uint32) (from, to int32) {
	shortcut := int32(index / 2)
	next, _ := slices.BinarySearch(h.firstArc, shortcut+1)
	tail, head := int32(next-1), h.heads[shortcut]
	if index%2 == Down {
		return head, tail
	}
	return tail, head
}
