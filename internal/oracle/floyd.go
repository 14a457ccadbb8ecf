package oracle

import (
	"github.com/astar/astar"
)

// FloydWarshall returns the distances between all cells of a 4×4 grid, numbered row by row.
func FloydWarshall(edges [16][]astar.Edge[point]) (d [16][16]float64) {
	for a := range d {
		for b := range d {
			d[a][b] = inf
		}
		d[a][a] = 0
		for _, e := range edges[a] {
			d[a][4*e.To.Y+e.To.X] = e.Cost
		}
	}
	for via := range d {
		for a := range d {
			for b := range d {
				d[a][b] = min(d[a][b], d[a][via]+d[via][b])
			}
		}
	}
	return d
}
