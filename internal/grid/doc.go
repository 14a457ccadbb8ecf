// Package grid says which steps a unit may take on a grid, and what they cost.
//
// It hides how cells and edges are stored, how a view derives its own terrain for a
// big or round unit, and how that and the connected regions follow edits.
//
// Only steps.go says which steps are allowed and what they cost; body.go says where a big or round
// unit fits.
//
// A cell takes 9 bytes for its cost and open neighbours, which an edit updates at once, 8 for marks
// if there are any edges, and 4 for its region. Opening a cell merges regions. Closing one searches
// 512 cells for a split, or else leaves the regions unknown; on a large grid a search works them
// out only if it finds no goal soon. A view's layer is a second grid, in which the positions that
// can see an edit are derived again.
package grid
