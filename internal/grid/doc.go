// Package grid says which steps a unit may take on a grid, and what they cost.
//
// It hides how cells and edges are stored, how a view derives its own terrain for a
// big or round unit, and how that and the connected regions follow edits.
package grid
