// Package geom measures distances in the plane, on hexagons and on the globe, between
// points and between boxes. It hides the formulas, which give the same bits on every platform.
package geom
