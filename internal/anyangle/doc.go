// Package anyangle finds and shortens routes that need not follow the steps of a grid.
// It hides the tracing of lines, and the visibility graph of corners with its cache.
//
// On even ground a shortest route is a taut string, which bends only at corners of walls. So
// corners.go runs A* on their visibility graph, and from each follows only the lines that wrap
// round its wall. What a corner sees is found by shadow casting (shadow.go) and kept, in at most 30
// bytes a cell, or 82 on uneven ground. After an edit, a corner looks again if the cell may be in
// its sight. A square unit is a point among walls grown by its size.
//
// On uneven ground, patches.go adds the vertices on the borders between costs, and a line of sight
// stays within one cost. The search is exact on a graph that does not depend on the start, which is
// why a unit that asks again always arrives.
//
// A disc takes the route over its positions, smoothed. If that is short, or a slimmer disc has a
// clearly cheaper one, tangents.go also searches the tangents to the corners, grown by the radius.
// That is slow, so gaps.go keeps it near the slimmer disc's path, unless the disc cannot get
// through there.
package anyangle
