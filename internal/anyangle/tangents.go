package anyangle

import (
	"image"
	"math"
	"slices"

	"github.com/astar/astar/internal/geom"
	"github.com/astar/astar/internal/grid"
	"github.com/astar/astar/internal/heap"
	"github.com/astar/astar/internal/num"
	"github.com/astar/astar/internal/task"
)

// A tangentSearch is A* on the visibility graph of the walls grown by the disc's radius. Each
// corner grows into a quarter of a polygon. Checking a line is slow, so it queues lines and
// not nodes, and checks each only when its turn comes.
type tangentSearch struct {
	*router
	bound    float64               // the cost to beat
	within   map[image.Point]bool  // the corners that it may go round; nil for all
	seen     map[Vec][]image.Point // those of them in sight of a point
	scale    float64               // of the estimate
	scan     sightScan
	nodes    []tangentNode // the start, the goal, and then the others as they are met
	arcs     map[arcKey]int32
	hidden   []int32 // the nodes that the sight table does not know of
	lines    []tangentLine
	open     heap.Heap[float64]
	expanded int
}

// An arcKey is a vertex, and the quadrant that its arc bulges into.
type arcKey struct {
	vertex image.Point
	q      quadrant
}

type tangentNode struct {
	at     Vec
	centre Vec              // of its arc
	sides  [2]geom.Position // the ways along the polygon; zero if it is on none
	side   int              // its place along the arc

	closed, tooTight bool
	parent           int32
	g                float64
}

type tangentLine struct {
	from, to int32
	g        float64 // at its end, once it has been checked; else NaN
}

// arcNodes is the corners of a quarter polygon. With 8, it is under 0.5% wider than the circle.
const arcNodes = 8

// arcOutline holds those for a radius of 1, and one more beyond each end.
var arcOutline = func() (outline [arcNodes + 2]geom.Position) {
	const halfTurn = 45.0 / arcNodes
	_, narrowest := geom.SinCos(halfTurn)
	for i := range outline {
		sin, cos := geom.SinCos(float64(2*i-1) * halfTurn)
		outline[i] = geom.Position{X: cos / narrowest, Y: sin / narrowest}
	}
	return outline
}()

// run returns no nodes if there is no route within the bound.
func (s *tangentSearch) run() (nodes []Vec, cost float64, err error) {
	ground := s.view.Ground()
	s.scan = sightScan{table: sightOf(ground), anyCorner: true}
	if err := s.scan.table.Need(task.Checkpoint{Ctx: s.ctx}, ground.Log, s.scan.table); err != nil {
		return nil, 0, err
	}
	s.scale = min(ground.CostRange().Least, num.Vast)
	if s.t.Fit(geom.Euclidean).Undercuts.Exist() {
		s.scale = 0
	}
	s.arcs = map[arcKey]int32{}
	s.seen = map[Vec][]image.Point{}
	s.nodes = []tangentNode{{at: s.from, centre: s.from, parent: -1}, {at: s.to, centre: s.to}}
	s.listHidden()
	s.open.Restart(false)
	s.expand(startVertex)
	for s.open.Len() > 0 && s.ctx.Err() == nil {
		item, _, _ := s.open.Pop()
		line := s.lines[item]
		to := &s.nodes[line.to]
		switch {
		case to.closed || to.tooTight:
		case math.IsNaN(line.g):
			s.check(line)
		default:
			to.g = line.g
			to.parent = line.from
			if line.to == goalVertex {
				nodes = s.route()
				return nodes, s.priceRoute(nodes), nil
			}
			s.expand(line.to)
		}
	}
	return nil, 0, s.ctx.Err()
}

// listHidden adds the ends of fences and of portals, and the corners that a rule makes.
func (s *tangentSearch) listHidden() {
	addArcs := func(v image.Point) {
		for q := range quadrant(4) {
			if _, known := s.arcs[arcKey{v, q}]; !known {
				first := s.arcAt(arcKey{v, q})
				for i := range int32(arcNodes) {
					s.hidden = append(s.hidden, first+i)
				}
			}
		}
	}
	s.view.Ground().EachEdge(func(from, to image.Point, cost float64) {
		if step := to.Sub(from); cost == num.Inf && (step.X == 0 || step.Y == 0) {
			end := image.Pt(max(from.X, to.X), max(from.Y, to.Y))
			addArcs(end)
			addArcs(end.Add(image.Pt(num.Abs(step.Y), num.Abs(step.X))))
		}
	})
	listed := map[image.Point]bool{}
	s.t.EachEdge(func(from, to image.Point, cost float64) {
		for _, p := range [2]image.Point{from, to} {
			if cost < num.Inf && !listed[p] {
				listed[p] = true
				s.hidden = append(s.hidden, int32(len(s.nodes)))
				s.nodes = append(s.nodes, tangentNode{at: centreOf(p), centre: centreOf(p)})
			}
		}
	})
	if !s.view.Dynamic() {
		return
	}
	grid.EachCell(image.Rectangle{Min: image.Pt(1, 1), Max: s.t.Bounds().Max}, func(v image.Point) {
		closed := 0
		for q := range quadrant(4) {
			closed += num.OneIf(!(s.view.GroundCost(faceIn(v, q)) < num.Inf))
		}
		if closed == 1 && s.scan.table.corners[s.t.ID(v)] == 0 {
			addArcs(v)
		}
	})
}

// arcAt returns the first node of an arc.
func (s *tangentSearch) arcAt(key arcKey) int32 {
	first, known := s.arcs[key]
	if known {
		return first
	}
	first = int32(len(s.nodes))
	s.arcs[key] = first
	radius := s.shape.Radius + 0x1p-24 // so that rounding never puts it in the wall
	signs := geom.PositionOfPoint(key.q.signs())
	centre := Vec{float64(key.vertex.X), float64(key.vertex.Y)}
	for i := range arcNodes {
		p := arcOutline[i+1]
		node := tangentNode{centre: centre, side: i}
		node.at = Vec{centre.X + float64(radius*p.X*signs.X), centre.Y + float64(radius*p.Y*signs.Y)}
		for way, next := range [2]geom.Position{arcOutline[i], arcOutline[i+2]} {
			node.sides[way] = geom.Position{X: (next.X - p.X) * signs.X, Y: (next.Y - p.Y) * signs.Y}
		}
		s.nodes = append(s.nodes, node)
	}
	return first
}

func (s *tangentSearch) expand(from int32) {
	s.nodes[from].closed = true
	s.expanded++
	node := s.nodes[from]
	s.offer(from, goalVertex)
	for _, to := range s.hidden {
		s.offer(from, to)
	}
	if node.at != node.centre && node.side > 0 {
		s.offer(from, from-1)
	}
	if node.at != node.centre && node.side < arcNodes-1 {
		s.offer(from, from+1)
	}
	// A disc that goes from one corner to another covers the line between them.
	for _, corner := range s.cornersSeenFrom(node.centre) {
		s.offerArcs(from, corner)
	}
}

// cornersSeenFrom looks only once for all the nodes round a corner.
func (s *tangentSearch) cornersSeenFrom(v Vec) []image.Point {
	corners, known := s.seen[v]
	if known {
		return corners
	}
	eye := geom.Position{X: v.X, Y: v.Y}
	for q := range quadrant(4) {
		origin := originOf(eye, q)
		for _, o := range s.scan.lookAround(eye, q) {
			corner := s.scan.table.vertexAt(origin, q, o)
			if s.within == nil || s.within[corner] {
				corners = append(corners, corner)
			}
		}
	}
	s.seen[v] = corners
	return corners
}

func (s *tangentSearch) offerArcs(from int32, corner image.Point) {
	for rest := s.scan.table.corners[s.t.ID(corner)]; rest != 0; rest &= rest - 1 {
		first := s.arcAt(arcKey{corner, quadrant(grid.FirstOf(rest)) ^ 2})
		for i := range int32(arcNodes) {
			s.offer(from, first+i)
		}
	}
}

// offer queues a line by the least that it can cost, if it is tangent at both ends. The start
// may be within a polygon, and so have no tangent to it.
func (s *tangentSearch) offer(from, to int32) {
	a, b := &s.nodes[from], &s.nodes[to]
	dx, dy := b.at.X-a.at.X, b.at.Y-a.at.Y
	if !b.closed && !b.tooTight && a.isTangent(dx, dy) && (b.isTangent(dx, dy) || from == startVertex) {
		s.push(tangentLine{from, to, math.NaN()}, a.g+float64(s.scale*length(dx, dy)))
	}
}

// isTangent reports whether a line through a node has the polygon all on one side.
func (n *tangentNode) isTangent(dx, dy float64) bool {
	const slack = 0x1p-20
	a := float64(dx*n.sides[0].Y) - float64(dy*n.sides[0].X)
	b := float64(dx*n.sides[1].Y) - float64(dy*n.sides[1].X)
	return a*b >= 0 || min(math.Abs(a), math.Abs(b)) <= slack*max(math.Abs(a), math.Abs(b))
}

func (s *tangentSearch) push(line tangentLine, g float64) {
	at := s.nodes[line.to].at
	if f := g + float64(s.scale*length(s.to.X-at.X, s.to.Y-at.Y)); f < s.bound {
		s.open.Offer(heap.Entry[float64]{Priority: f, Item: int32(len(s.lines))})
		s.lines = append(s.lines, line)
	}
}

// check queues a line again at its true cost, if the disc can take it.
func (s *tangentSearch) check(line tangentLine) {
	from, to := &s.nodes[line.from], &s.nodes[line.to]
	if s.grid.checkPosition(to.at, "") != nil || s.checkEnd(to.at, "") != nil {
		to.tooTight = true
		return
	}
	cost, _ := s.priceLeg(from.at, to.at)
	line.g = from.g + cost + float64(s.floor()*length(to.at.X-from.at.X, to.at.Y-from.at.Y))
	s.push(line, line.g)
}

func (s *tangentSearch) route() (nodes []Vec) {
	for i := goalVertex; i >= 0; i = s.nodes[i].parent {
		nodes = append(nodes, s.nodes[i].at)
	}
	slices.Reverse(nodes)
	return slices.Compact(nodes)
}
