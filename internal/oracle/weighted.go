package oracle

import (
	"math"
	"slices"

	"github.com/astar/astar"
)

// LinePrice cuts a point's line wherever it crosses the lattice, and prices each piece by
// the cheapest cell that holds it. It is +Inf through a wall, or between two that meet.
func (p Plane) LinePrice(a, b vec) (total float64) {
	shares := []float64{0, 1}
	for _, axis := range [2][2]float64{{a.X, b.X}, {a.Y, b.Y}} {
		for line := math.Floor(min(axis[0], axis[1])) + 1; line < max(axis[0], axis[1]); line++ {
			shares = append(shares, (line-axis[0])/(axis[1]-axis[0]))
		}
	}
	slices.Sort(shares)
	at := func(share float64) vec { return vec{X: a.X + share*(b.X-a.X), Y: a.Y + share*(b.Y-a.Y)} }
	for i, share := range shares[1:] {
		if share-shares[i] < 1e-12 {
			continue
		}
		end := at(share)
		if corner := pt(int(math.Round(end.X)), int(math.Round(end.Y))); share < 1-1e-12 && p.pinched(corner) &&
			apart(end, vec{X: float64(corner.X), Y: float64(corner.Y)}) < 1e-12 {
			return inf
		}
		middle := at((shares[i] + share) / 2)
		cheapest := inf
		for _, x := range []float64{math.Floor(middle.X), math.Ceil(middle.X) - 1} {
			for _, y := range []float64{math.Floor(middle.Y), math.Ceil(middle.Y) - 1} {
				cheapest = min(cheapest, p.Cost(pt(int(x), int(y))))
			}
		}
		if cheapest == inf {
			return inf
		}
		total += cheapest * (share - shares[i]) * apart(a, b)
	}
	return total
}

// Cheapest searches the straight lines between all the corners and centres of cells, from
// the centre of one. It returns the cost of each position.
func (p Plane) Cheapest(from vec) map[vec]float64 {
	var nodes []vec
	for y := range len(p.Costs) + 1 {
		for x := range len(p.Costs[0]) + 1 {
			if !p.pinched(pt(x, y)) {
				nodes = append(nodes, vec{X: float64(x), Y: float64(y)})
			}
			if p.Cost(pt(x, y)) < inf {
				nodes = append(nodes, vec{X: float64(x) + 0.5, Y: float64(y) + 0.5})
			}
		}
	}
	return EdgesFunc[vec](func(a vec) (edges []astar.Edge[vec]) {
		for _, b := range nodes {
			edges = append(edges, astar.Edge[vec]{To: b, Cost: p.LinePrice(a, b)})
		}
		return edges
	}).Distances(from)
}
